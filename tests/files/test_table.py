"""Tables as people save them give what the clean file gives, or an error that names the cause."""

import gzip
import io
import logging

import numpy as np
import openpyxl
import pandas as pd
import pytest

import rbridge_dendro as rd

LABELS = ["NA", "007", "São Paulo", "Oslo"]
CLEAN = pd.DataFrame(
    [[1.5, 20, -3], [2.25, np.nan, 4], [0.5, 21, 1e-3], [7, 22, np.nan]], LABELS, ["x", "y", "z"]
)
BODY = "NA,1.5,20,-3\n007,2.25,NA,4\nSão Paulo,0.5,21,1e-3\nOslo,7,22,\n"
TEXT = "city,x,y,z\n" + BODY
SPACED = TEXT.replace("São Paulo", '"São Paulo"').replace("22,", "22,NA").replace(",", "   ")
FORMS = {
    "clean": TEXT,
    "pandas": CLEAN.to_csv(),
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "semicolons and points": TEXT.replace(",", ";"),
    "tabs": TEXT.replace(",", "\t"),
    "tabs and decimal commas": TEXT.replace(",", "\t").replace(".", ","),
    "quoted decimal commas": TEXT.replace("1.5", '"1,5"')
    .replace("2.25", '"2,25"')
    .replace("0.5", '"0,5"'),
    "bars": TEXT.replace(",", "|"),
    "runs of spaces": SPACED,
    "indented": "  " + SPACED.replace("\n", " \n  "),
    "printed by pandas": CLEAN.to_string(),
    "space after comma": TEXT.replace(",", ", "),
    "header one short": "x,y,z\n" + BODY,
    "byte-order mark": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "no final newline": TEXT.rstrip("\n"),
    "empty rows": "\n" + TEXT.replace("\n", "\n\n,,,\n  \n"),
    "trailing empty columns": TEXT.replace("\n", ",,\n"),
    "trailing separator in the rows only": "city,x,y,z\n" + BODY.replace("\n", ",\n"),
    "leading empty column": "," + TEXT.replace("\n", "\n,"),
    "title": "Cities of the world\n" + TEXT,
    "padded title and blank row": "Cities,,,\n,,,\n" + TEXT,
    "title with a comma": "Cities, 1973\nMade by,hand\n" + TEXT,
    "title over spaces": "The cities of the world in 1973\n" + SPACED,
    "title as wide as the header": "Cities of the world\n\n" + SPACED,
    "comments": "# cities and their sizes\n# more\n" + SPACED,
}


def read(text, **options):
    return rd.read_table(io.BytesIO(text.encode()), **options)


def assert_clean(table):
    pd.testing.assert_frame_equal(table, CLEAN, check_exact=True)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(form):
    assert_clean(read(FORMS[form]))


@pytest.mark.parametrize("title", ["", "Cities\n"])
def test_no_header(title):
    table = read(title + BODY)
    assert list(table.columns) == ["V2", "V3", "V4"]
    assert_clean(table.set_axis(CLEAN.columns, axis=1))


def test_sources(tmp_path, monkeypatch):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(TEXT.encode()))
    assert_clean(rd.read_table(tmp_path / "t.csv.gz"))
    assert_clean(rd.read_table(io.StringIO(TEXT)))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert_clean(rd.read_table("-"))


def test_workbooks(tmp_path):
    path = tmp_path / "t.xlsx"
    CLEAN.to_excel(path, sheet_name="cities", startrow=2, startcol=1)
    book = openpyxl.load_workbook(path)
    book["cities"]["A1"] = "A title"
    book.create_sheet("notes", 0).append(["Read me"])
    book.save(path)
    assert_clean(rd.read_table(path))
    other = book.create_sheet("other")
    for row in (["a", "b"], [1, 2], [3, "#DIV/0!"], [4, 5]):
        other.append(row)
    book.save(path)
    assert_clean(rd.read_table(path, sheet="cities"))
    for sheet, message in ((None, "--sheet"), ("no", "no sheet"), ("other", "line 3.*#DIV/0!")):
        with pytest.raises(rd.InputError, match=message):
            rd.read_table(path, sheet=sheet)


def test_a_formula_saved_without_its_value_is_not_a_missing_number(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, None], [3, "=A3*2"], [4, 5], [6, 7]):
        book.active.append(row)
    book.active["B2"].number_format = "0.0"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(rd.InputError, match=r"line 3, column 'b' holds '=A3\*2'"):
        rd.read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize("reader", [rd.read_table, rd.read_dist])
def test_a_binary_file_is_not_taken_for_another_encoding(reader):
    with pytest.raises(rd.InputError, match="not a text file"):
        reader(io.BytesIO(b"\x93NUMPY\x01\x00"))


def test_numbers_have_the_bits_of_r_without_extended_precision(monkeypatch):
    monkeypatch.setattr("rbridge_dendro.files.numbers._HAS_EXTENDED", False)
    table = read("x\n105.351661\n-105.351661\n1e300\nNA\n12\n")
    expected = [105.35166100000001, -105.35166100000001, 1e300, np.nan, 12]
    np.testing.assert_array_equal(table["x"], expected)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding):
    with pytest.raises(rd.InputError, match="--encoding"):
        rd.read_table(io.BytesIO(TEXT.encode(encoding)))
    assert_clean(rd.read_table(io.BytesIO(TEXT.encode(encoding)), encoding=encoding))


@pytest.mark.parametrize(
    ("text", "labels", "values"),
    [
        ("1 2\n3 4\n5 6\n", None, [[1, 2], [3, 4], [5, 6]]),
        ("1,2,3\n3,2,1\n5,5,4\n", None, [[1, 2, 3], [3, 2, 1], [5, 5, 4]]),
        ("1,5 2,5\n3,5 4\n", None, [[1.5, 2.5], [3.5, 4]]),
        ("1\t2 3\n4\t5 6\n", None, [[1, 2, 3], [4, 5, 6]]),
        ("1.5,\n2,3\n4,5\n", None, [[1.5, np.nan], [2, 3], [4, 5]]),
        ("0.5\n2\n", None, [[0.5], [2]]),
        ("x\n1\n2\n", None, [[1], [2]]),
        ("1 2 3\n", None, [[1, 2, 3]]),
        ("# x y\n1 2\n3 4\n", None, [[1, 2], [3, 4]]),
        ("a,b\nTRUE,Inf\nFALSE,1\n", None, [[1, np.inf], [0, 1]]),
        (",0,1\n0,5,6\n1,7,8\n", ["0", "1"], [[5, 6], [7, 8]]),
        ('"1","2"\n5,6\n7,8\n', None, [[5, 6], [7, 8]]),
        ("code,x\n007,1\n010,2\n", ["007", "010"], [[1], [2]]),
        ("id,x\n17,1\n4,2\n", ["17", "4"], [[1], [2]]),
        ('"","n","x"\n"1","a",5\n"2","b",6\n', ["a", "b"], [[5], [6]]),
        (",n,x\n7,a,5\n3,b,6\n", ["a", "b"], [[5], [6]]),
        ('"plot","x"\n"101",5\n"102",6\n', ["101", "102"], [[5], [6]]),
        ("x y\n1 2 3\n2 4 5\n", ["1", "2"], [[2, 3], [4, 5]]),
        ("day;x\n01.02.2020;1\n02.02.2020;3\n", ["01.02.2020", "02.02.2020"], [[1], [3]]),
        ("x,y\ntrue,2\nfalse,3\n", None, [[1, 2], [0, 3]]),
        ("x,y\n1,0\n0,1\n1,1\n", None, [[1, 0], [0, 1], [1, 1]]),
        ("n,x\na,1\nb,2\nTotal,9\n", ["a", "b", "Total"], [[1], [2], [9]]),
        ("x,y,name\n1,2,a\n3,4,b\n", ["a", "b"], [[1, 2], [3, 4]]),
        ("n,x\na;b;c,1\nd;e;f,2\n", ["a;b;c", "d;e;f"], [[1], [2]]),
        ("Sample 1\t2\nSample 2\t3\n", ["Sample 1", "Sample 2"], [[2], [3]]),
        ('n,x\n"a\nb",1\n#2,2\n', ["a\nb", "#2"], [[1], [2]]),
        (f"n,x\n{'é' * 99},0.{'0' * 40}5\nb,2\n", ["é" * 99, "b"], [[5e-41], [2]]),
        (
            "x y\nRome 1 2\nOslo 1 3\nNew York 3 4\n",
            ["Rome", "Oslo", "New York"],
            [[1, 2], [1, 3], [3, 4]],
        ),
    ],
)
def test_layouts(text, labels, values):
    table = read(text)
    np.testing.assert_array_equal(table, values)
    assert list(table.index) == (labels or list(range(len(values))))


@pytest.mark.parametrize(
    ("text", "message", "options", "first_row"),
    [
        ("land,1990,1991\na,1.5,2\nb,3,4\n", "--header", {"header": True}, [1.5, 2]),
        ("0,1\n0.5,2.5\n1.5,3.5\n", "--no-header", {"header": False}, [0, 1]),
        ("a\tb\n1,234\t2\n5,678\t3\n", "--decimal", {"decimal": ","}, [1.234, 2]),
        ("a;b\n1.234;2\n5.678;3\n", "--decimal", {"decimal": "."}, [1.234, 2]),
        ("n,x,kind\na,1,u\nb,2,v\n", "'kind'.*--drop", {"drop": "kind"}, [1]),
        ("n,x,kind\na,1,u\nb,2,v\n", "'kind'", {"columns": [2], "labels": "kind"}, [1]),
        ("a b\nx y\n1 2\n3 4\n", "line 2", {"skip": 1}, [1, 2]),
        ("gene,0,6\na,1,2\nb,3,4\n", "--header", {"header": True}, [1, 2]),
        ("nm,410,400,420\na,.1,.2,.3\nb,.2,.1,.4\n", "--header", {"header": True}, [0.1, 0.2, 0.3]),
        ("1.5 2 3 4 5 6\n2 1 2 1 2 1\n", "--header", {"header": True}, [2, 1, 2, 1, 2, 1]),
        ("land,2020,2010\na,5,6\nb,3,4\n", "--header", {"header": True}, [5, 6]),
        (",0.5,1.5\n0,5,6\n1,3,4\n", "--header", {"header": True}, [5, 6]),
        ("0,1\n5,6\n3,4\n", "--header", {"header": True}, [5, 6]),
        ("x\n1,5\n2,25\n", "--sep", {"sep": ";"}, [1.5]),
        ("Results\n1,5\n2,25\n", "--skip 1", {"skip": 1}, [1, 5]),
        ("x,y\n1.5,2,3\n2.5,4,5\n", "--labels 1", {"labels": 1}, [2, 3]),
        ("n,id,x\na,7,1\nb,9,2\n", "'id' seems to identify", {"drop": "id"}, [1]),
        ("n,id,x\na,7,1\nb,9,2\n", "--columns", {"columns": ["id", "x"]}, [7, 1]),
        ("n,zip,x\na,01234,1\nb,90210,2\n", "'zip' seems", {"drop": "zip"}, [1]),
        ("sample,x\n101,1\n107,2\n", "'sample' seems", {"labels": "sample"}, [1]),
        ("No,x\n1,3\n2,1\n3,4\n4,1\n5,5\n", "--labels none", {"labels": False}, [1, 3]),
        ("n,x,y,Total\na,1,2,3\nb,3,5,8\n", "'Total' is the total", {"drop": "Total"}, [1, 2]),
        ("a:b\n1:2\n3:4\n", "--sep", {"sep": ":"}, [1, 2]),
    ],
)
def test_doubt_is_an_error_that_an_option_settles(text, message, options, first_row):
    with pytest.raises(rd.InputError, match=message):
        read(text)
    assert read(text, **options).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("21", "n/a"), "line 4, column 'y' holds 'n/a'"),
        (TEXT.replace("1.5", "oops"), "line 2, column 'x' holds 'oops'"),
        (BODY.replace("1.5", "oops"), "line 1, column 2 holds 'oops'"),
        ("x,y\n1,2\noops,3\n4,5\n", "line 3, column 'x' holds 'oops'"),
        ("n,x\na,oops\nb,1\nc,2\n", "line 2, column 'x' holds 'oops'"),
        ("x,y\n10%,2\n20%,3\n", "holds '10%'"),
        ("n,x,y\na,1 234,2\nb,1 500,3\nc,7,1\nd,8,1\ne,9,1\n", "thousands"),
        ("n;x;y\na;1\xa0234;2\nb;1\xa0500;3\n", "thousands"),
        ("a;b\n1.5;2\n2,5;3\n", "one decimal mark"),
        ("1 2 3\n\n4 5\n6 7 8\n", "line 3 has 2 fields, but the table has 3"),
        ("1 2\n4 5 6\n6 7 8\n", "line 1 has 2 fields"),
        ("1,2\n4,5,6\n6,7,8\n", "line 1 has 2 fields"),
        ("1 2\n" * 50 + "1 2 3\n", "line 51 has 3 fields"),
        ("x,y\n1,2,3\n" + "1,2\n" * 9, "line 2 has 3 fields"),
        ('n,x,y\n"a\nb",1,2\nc,3\n', "line 4 has 2 fields"),
        ('n,x\na,1\n"b,2\nc,3\n', "quote on line 3"),
        ("n,x\na,1\nb,2\nTotal,3\n", "line 4 is the total"),
        ("n,x\na,1\nb,2\nTotal:,3\nSD,0.7\n", "line 4 is the total"),
        ("n,x\nTotal,3\na,1\nb,2\n", "line 2 is the total or mean of the rows below"),
        ("n,x\na,1\nb,3\nc,4\nMean,2.67\n", "line 5 is the total or mean"),
        ("n,x,y\na,1,2\nb,3,5\nAll,4,7\n", "line 4 is the total"),
        ("x,y\n1,2\n3,5\n4,4\n8,11\n", "line 5 is the total"),
        ("x,y\n1,n/a\n2,n/a\n3,4\n", "line 2, column 'y' holds 'n/a'"),
        ("x,y\n1,<0.1\n2,<0.1\n3,0.4\n", "line 2, column 'y' holds '<0.1'"),
        ("x,y\n1.5,2\noops,3\n", "line 3, column 'x' holds 'oops'"),
        ("a 1\nb 3 5\nc 4 4\n", "line 1 has 2 fields"),
        ("x,y\n", "no rows"),
        (" \n,,\n", "no data"),
        ("PK\x03\x04junk", "not a readable .xlsx"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(rd.InputError, match=message):
        read(text)


def test_a_long_file_is_read_whole_across_blocks(monkeypatch):
    monkeypatch.setattr("rbridge_dendro.files.cells._MOST_BLOCK_BYTES", 100)
    points = np.random.default_rng(0).integers(-9999, 9999, (70, 2)) / 8
    lines = [f"p{row} {x} {y}\n" for row, (x, y) in enumerate(points.tolist())]
    table = read("".join(lines))
    np.testing.assert_array_equal(table, points)
    assert table.index[-1] == "p69"
    for row in range(30, 40):
        with pytest.raises(rd.InputError, match=f"line {row + 1} has 4 fields"):
            read("".join([*lines[:row], "p 1 2 3\n", *lines[row : row + 9]]))


@pytest.mark.parametrize("first", ["a", '5" disk'])
def test_blocks_do_not_end_within_quotes(monkeypatch, first):
    monkeypatch.setattr("rbridge_dendro.files.cells._MOST_BLOCK_BYTES", 20)
    table = read(f"n,x\n{first},1\n" + '"b\n7,8\nc",2\n\n' * 20)
    assert list(table.index) == [first] + ["b\n7,8\nc"] * 20


def test_row_names_do_not_become_data_when_another_column_gives_the_labels(caplog):
    with caplog.at_level(logging.INFO, "rbridge_dendro"):
        table = read(",kind,x\n1,u,5\n2,u,6\n", labels="kind")
    assert table.to_numpy().tolist() == [[5], [6]]
    assert "in place of the row names" in caplog.text


def test_what_was_read_is_logged(caplog):
    with caplog.at_level(logging.INFO, "rbridge_dendro"):
        read("A title\n" + TEXT)
    told = "4 rows and 3 columns, labels from column 1 (city), 2 missing values, after 1 title line"
    assert told in caplog.text


@pytest.mark.parametrize("sep", [",", " "])
@pytest.mark.parametrize("first", [0, 1])
def test_row_numbers_are_no_data_without_a_header_either(sep, first):
    table = pd.DataFrame({"x": [3.5, 1, 4, 1, 5, 9]}, index=range(first, first + 6))
    text = table.to_csv(sep=sep, header=False)
    with pytest.raises(rd.InputError, match="column 1 seems to identify the rows"):
        rd.read_table(io.StringIO(text))
    assert (
        rd.read_table(io.StringIO(text), labels=1).to_numpy().tolist() == table.to_numpy().tolist()
    )
    assert rd.read_table(io.StringIO(text), labels=False).shape == (6, 2)


def test_points_on_a_line_are_no_row_numbers():
    assert rd.read_table(io.StringIO("".join(f"{i} 2 0\n" for i in range(9)))).shape == (9, 3)

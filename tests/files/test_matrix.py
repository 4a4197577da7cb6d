"""A matrix of distances is found however it is laid out."""

import io

import pandas as pd
import pytest

import rbridge_dendro as rd
from rbridge_dendro.files.content import read_content

VALUES = [1.5, 2, 3, 4, 5, 6]
SQUARE = "a,0,1.5,2,3\nb,1.5,0,4,5\nc,2,4,0,6\nd,3,5,6,0\n"
BARE = "0 1.5 2 3\n1.5 0 4 5\n2 4 0 6\n3 5 6 0\n"
LABELLED = {
    "square": ",a,b,c,d\n" + SQUARE,
    "named corner": "city,a,b,c,d\n" + SQUARE,
    "header one short": "a,b,c,d\n" + SQUARE,
    "title": "Road distances, km\n\n,a,b,c,d\n" + SQUARE,
    "row labels only": SQUARE,
    "header only": "a b c d\n" + BARE,
    "decimal commas": (",a,b,c,d\n" + SQUARE).replace(",", ";").replace(".", ","),
    "columns in another order": ",b,a,c,d\na,1.5,0,2,3\nb,0,1.5,4,5\nc,4,2,0,6\nd,5,3,6,0\n",
    "lower": ",a,b,c,d\na,0,,,\nb,1.5,0,,\nc,2,4,0,\nd,3,5,6,0\n",
    "lower, zeros above": ",a,b,c,d\na,0,0,0,0\nb,1.5,0,0,0\nc,2,4,0,0\nd,3,5,6,0\n",
    "lower, no diagonal": ",a,b,c,d\na,,,,\nb,1.5,,,\nc,2,4,,\nd,3,5,6,\n",
    "lower, ragged": "a 0\nb 1.5 0\nc 2 4 0\nd 3 5 6 0\n",
    "lower, ragged, no diagonal": "a\nb 1.5\nc 2 4\nd 3 5 6\n",
    "lower, as R prints it": "  a b c\nb 1.5\nc 2 4\nd 3 5 6\n",
    "lower, no last column": "city,a,b,c\na,,,\nb,1.5,,\nc,2,4,\nd,3,5,6\n",
    "PHYLIP": "   4\n" + SQUARE.replace(",", "  "),
    "PHYLIP, lower": "4\na\nb 1.5\nc 2 4\nd 3 5 6\n",
    "upper": ",a,b,c,d\na,0,1.5,2,3\nb,,0,4,5\nc,,,0,6\nd,,,,0\n",
    "upper, no diagonal": ",a,b,c,d\na,,1.5,2,3\nb,,,4,5\nc,,,,6\nd,,,,\n",
    "upper, no last row": ",a,b,c,d\na,,1.5,2,3\nb,,,4,5\nc,,,,6\n",
    "upper, trimmed": ",b,c,d\na,1.5,2,3\nb,,4,5\nc,,,6\n",
    "upper, ragged": "a 0 1.5 2 3\nb 0 4 5\nc 0 6\nd 0\n",
    "upper, ragged, no diagonal": "a 1.5 2 3\nb 4 5\nc 6\nd\n",
}
UNLABELLED = {
    "square": BARE,
    "lower": "0\n1.5 0\n2 4 0\n3 5 6 0\n",
    "lower, no diagonal": "1.5\n2,4\n3,5,6\n",
    "upper, no diagonal": "1.5 2 3\n4 5\n6\n",
    "upper, padded": ",1.5,2,3\n,,4,5\n,,,6\n,,,\n",
}


@pytest.mark.parametrize("reader", [rd.read_dist, read_content])
@pytest.mark.parametrize("form", LABELLED)
def test_labelled_forms(form, reader):
    assert reader(io.StringIO(LABELLED[form])) == rd.as_dist(VALUES, list("abcd"))


@pytest.mark.parametrize("reader", [rd.read_dist, read_content])
@pytest.mark.parametrize("form", UNLABELLED)
def test_unlabelled_forms(form, reader):
    assert reader(io.StringIO(UNLABELLED[form])) == rd.as_dist(VALUES)


@pytest.mark.parametrize("options", [{}, {"index": False}])
def test_pandas_default_names_are_not_distances(options):
    text = rd.as_dist(VALUES).to_frame().to_csv(**options)
    assert read_content(io.StringIO(text)) == rd.as_dist(VALUES, list("0123"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("c,2,4", "c,2,9"), "not symmetric: between 'b' and 'c'"),
        (SQUARE.replace("c,2,4", "c,2,far"), "line 3, column 3 holds 'far'"),
        (",a,b,c,d\n" + SQUARE + "Source: an atlas\n", "with line 6"),
        (",a,b,c,d\n" + SQUARE + "Max,3,5,6,6\n", "with line 6"),
        ("1 2\n" * 9, "9 rows and 2 columns"),
        ("b 1.5\nc 2 4\nd 3 5 6\n", "label of one object is missing"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(rd.InputError, match=message):
        rd.read_dist(io.StringIO(text))


@pytest.mark.parametrize("slip", ["9", "far"])
def test_a_slip_does_not_turn_distances_into_observations(slip):
    with pytest.raises(rd.InputError, match=r"not symmetric|holds 'far'"):
        read_content(io.StringIO(BARE.replace("2 4 0", f"2 {slip} 0")))


def test_a_square_of_observations_stays_a_table():
    assert isinstance(read_content(io.StringIO("x,y,z\n0,2,3\n4,5,6\n7,8,9\n")), pd.DataFrame)


def test_missing_values_that_form_a_triangle_do_not_make_distances():
    table = read_content(io.StringIO("n,x,y,z\na,1,NA,NA\nb,2,3,NA\nc,4,5,6\n"))
    assert list(table.columns) == ["x", "y", "z"]


def test_a_square_in_doubt_is_refused():
    text = ",a,b,c\na,1,0.2,0.3\nb,0.2,1,0.5\nc,0.3,0.5,1\n"
    with pytest.raises(rd.InputError, match="--similarities"):
        read_content(io.StringIO(text))
    assert read_content(io.StringIO(text), distances=True).values.tolist() == [0.2, 0.3, 0.5]


@pytest.mark.parametrize(
    "text", ["  a b c\nb 0\nc 0 0\nd 0 0 0\n", ",b,c,d\na,0,0,0\nb,,0,0\nc,,,0\n"]
)
def test_zeros_beside_the_diagonal_lose_no_object(text):
    assert rd.read_dist(io.StringIO(text)) == rd.as_dist([0] * 6, list("abcd"))

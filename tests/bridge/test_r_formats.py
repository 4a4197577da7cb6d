"""R's files, tested on what R wrote and with no R present."""

import gzip
import pickle
import struct
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal
from support.live_r import FIXTURES
from support.mutation import mutations
from support.trees import random_tree

import rbridge_dendro as rd
from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.bridge.schema import counterpart, to_neutral
from rbridge_dendro.bridge.serialize import serialize
from rbridge_dendro.bridge.unserialize import unserialize
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import RValue

OBJECTS = rd.read_rds(FIXTURES / "objects.rds")
HEADER = b"X\n" + struct.pack(">iii", 2, 0x40202, 0x20300)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "x.rds"


@pytest.fixture
def there_and_back(path):
    def trip(obj):
        path.unlink(missing_ok=True)
        rd.write_rds(obj, path)
        return rd.read_rds(path)

    return trip


def as_bytes(obj):
    data = bytearray()
    serialize(to_neutral(obj), data.extend)
    return bytes(data)


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("compress", ["none", "gzip", "bzip2", "xz"])
def test_vectors_and_tables_as_r_wrote_them(version, compress):
    v = rd.read_rds(FIXTURES / f"vectors-{version}-{compress}.rds")
    expected = {
        "falling": [8, 7, 6, 5, 4, 3, 2, 1],
        "doubles": [3, 4, 5],
        "wrapped": [1.5, 2.5],
        "with_na": [1, pd.NA],
        "deferred": ["100000", None, "3"],
        "deferred_doubles": [
            *("0.1", "1e+05", "123456.7", "1e-04", None, "NaN", "-Inf", "0.333333333333333")
        ],
        "flags": [True, pd.NA],
        "empty": [],
        "complex": [1j, 2],
        "raw": [1, 2],
        "text": ["Zürich", "Genève", "東京", None, "NA"],
        "matrix": [[1, 3, 5], [2, 4, 6]],
    }
    assert {name: v[name].tolist() for name in expected} == expected
    assert (v["number"], v["nothing"], v["named"].to_dict()) == (2.5, None, {"a": 1, "b": 2})
    assert v["factor"].equals(pd.Categorical(["low", None, "high"], ["low", "high"], ordered=True))
    assert v["named_matrix"].loc["Alaska", "Assault"] == 263
    assert v["frame"]["Species"].to_dict() == {1: "setosa", 51: "versicolor"}
    assert_frame_equal(v["automatic"], pd.DataFrame({"x": [0.5, None], "y": ["a", None]}))
    assert v["nested"] == [1, {"tree": OBJECTS["hclust"]}]
    assert v["half_named"].to_dict() == {"a": 1, "": OBJECTS["two"]}


def test_trees_have_their_types_and_labels():
    assert OBJECTS["hclust"] == rd.hclust(rd.dist(rd.datasets.usarrests()[:8]))
    assert OBJECTS["eurodist"] == rd.datasets.eurodist()
    for name in ("encodings", "encoded_leaves"):
        assert OBJECTS[name].labels.fillna("?").tolist() == ["Zürich", "Genève", "東京", "?", "NA"]
    assert OBJECTS["by_hand"].labels.tolist() == ["x", "y", "x"]
    assert OBJECTS["by_hand"].order.tolist() == [0, 1, 2]
    assert OBJECTS["unlabelled"].labels is None
    assert (OBJECTS["minkowski"].method, OBJECTS["minkowski"].p) == ("minkowski", 3)
    assert (type(OBJECTS["agnes"]), OBJECTS["agnes"].method) == (rd.Agnes, "ward")
    assert OBJECTS["diana"].labels.tolist() == [f"s{i}" for i in range(1, 25)]


@pytest.mark.parametrize("name", OBJECTS)
def test_pickling_keeps_all_that_r_needs(name, there_and_back):
    obj = OBJECTS[name]
    assert as_bytes(pickle.loads(pickle.dumps(obj))) == as_bytes(obj)
    assert there_and_back(obj) == obj


@pytest.mark.parametrize("name", [name for name in OBJECTS if name != "one"])
def test_what_came_from_r_never_overrides_a_change(name, there_and_back):
    obj = OBJECTS[name]
    if isinstance(obj, rd.Dist):
        count, changed = obj.size, [obj / 7, replace(obj, method="other", p=1.5)]
    else:
        count, changed = obj.n_leaves, [replace(obj, node_heights=obj.node_heights + 0.5)]
    changed += [obj.with_labels([f"new {i}" for i in range(count)]), obj.with_labels(None)]
    for other in changed:
        assert there_and_back(other) == other


@pytest.mark.parametrize("version", [2, 3])
def test_a_workspace_yields_its_trees_and_says_what_it_left(version):
    with pytest.warns(UserWarning, match=r"passed over twice \(function\), loop .*fit \(lm\)"):
        objects = rd.read_rdata(FIXTURES / f"workspace-{version}.RData")
    assert list(objects) == ["tree", "mixed", "dates"]
    assert objects["tree"] == objects["mixed"]["tree"] == OBJECTS["hclust"]
    assert repr(objects["mixed"]["f"]) == "<R function>"
    assert objects["dates"]["day"].tolist() == [pd.Timestamp("2020-02-29"), pd.NaT]
    assert objects.passed_over["pointer"] == "externalptr"
    assert ("endless" in objects.passed_over) == (version == 3)
    assert pickle.loads(pickle.dumps(objects)).passed_over == objects.passed_over


@pytest.mark.parametrize("seed", range(20))
def test_round_trips(seed, path):
    tree = random_tree(seed)
    objects = {
        "binary": rd.as_hclust(tree),
        "dend": rd.reorder(rd.as_dendrogram(tree, seed / 20), np.arange(tree.n_leaves) % 3),
        "d": rd.ultrametric(tree),
        "parts": list(rd.cut(tree.with_labels(None), 1).lower),
        "upper": rd.cut(rd.as_dendrogram(tree.with_labels(None), 0.1), 1).upper,
    }
    options = ([False, "gzip", "bzip2", "xz"][seed % 4], 2 + seed % 3 // 2)
    rd.write_rds(objects, path, *options)
    assert rd.read_rds(path) == objects
    rd.write_rdata(objects, path, *options)
    assert rd.read_rdata(path) == objects


def test_tables_round_trip(there_and_back):
    frame = pd.DataFrame(
        {
            "whole": [1, 2],
            "gaps": pd.array([1, None], "Int64"),
            "flag": pd.array([None, True], "boolean"),
            "text": ["é", None],
            "kind": pd.Categorical(["b", "a"], ["b", "a"]),
            "when": pd.to_datetime(["2020-01-02 03:04:05.25", None]).as_unit("us"),
        },
        index=["x", "y"],
    )
    assert_frame_equal(there_and_back(frame), frame)
    assert_series_equal(there_and_back(frame["whole"]), frame["whole"], check_names=False)
    assert there_and_back(np.array([2**31, -(2**31)])).tolist() == [2**31, -(2**31)]
    cube = np.arange(24.0).reshape(2, 3, 4)
    assert np.array_equal(there_and_back(cube), cube)
    large = rd.as_dist(np.random.default_rng(0).random(600 * 599 // 2))
    assert there_and_back(large) == large


def test_deep_lists_and_the_limit_of_nesting(there_and_back, path):
    nested = []
    for _ in range(40_000):
        nested = [nested]
    back, depth = there_and_back(nested), 0
    while back:
        back, depth = back[0], depth + 1
    assert depth == 40_000
    path.write_bytes(HEADER + struct.pack(">ii", r.LIST, 1) * 250_010)
    with pytest.raises(rd.TooLargeError, match="250,000 levels"):
        rd.read_rds(path)


def test_an_mdendro_linkage_is_read(there_and_back):
    """The object is assembled here from mdendro 2's field names, not written by mdendro."""
    fields = {
        "call": None,
        "digits": 1,
        "merger": RValue(r.LIST, [f.integers([-1, -2, -3]), f.integers([1, -4])]),
        "height": f.doubles([1, 7]),
        "range": f.doubles([1, 0]),
        "order": f.integers([1, 2, 3, 4]),
        "coph": to_neutral(rd.as_dist([1, 1, 7, 1, 7, 7], list("abcd"))),
        "binary": False,
        "cor": 0.9,
        "sdr": 0.75,
        "ac": 0.6,
        "cc": 0.7,
        "tb": 0.8,
    }
    tree = there_and_back(f.named_list(fields, "linkage"))
    assert [row.tolist() for row in tree.merger] == [[-1, -2, -3], [1, -4]]
    assert (tree.digits, tree.sdr, tree.similarity, tree.range.tolist()) == (1, 0.75, False, [1, 0])
    assert rd.ultrametric(tree) == counterpart(fields["coph"])
    assert there_and_back(tree) == rd.as_dendrogram(tree)
    falling = fields | {"height": f.doubles([0.9, 0.1])}
    assert there_and_back(f.named_list(falling, "linkage")).similarity
    for method, similarity in (("arithmetic", True), ("centroid", False)):
        named = RValue(r.PAIRLIST, [RValue(r.SYMBOL, "method"), method, None])
        call = RValue(r.CALL, [None, RValue(r.SYMBOL, "linkage"), named])
        tree = there_and_back(f.named_list(falling | {"call": call}, "linkage"))
        assert tree.similarity == similarity


def spoiled(name, **changes):
    value = to_neutral(OBJECTS[name])
    if "names" in value.attributes:
        return f.named_list(f.elements(value) | changes, *value.texts("class"))
    return RValue(value.kind, value.data, value.attributes | changes)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (spoiled("inversion", merge=f.integers([[-1, -2], [-1, 1]])), "merge is not a tree"),
        (spoiled("inversion", merge=f.integers([[-1, 2], [-3, -2]])), "merge is not a tree"),
        (spoiled("inversion", merge=None), "merge must be a matrix"),
        (spoiled("inversion", height=1.0), "height has 1 values"),
        (spoiled("inversion", height="a"), "height must be numeric"),
        (spoiled("inversion", height=f.doubles([1, np.nan])), "height 1 is nan"),
        (spoiled("inversion", order=f.integers([1, 1, 2])), "order must list"),
        (spoiled("inversion", labels="a"), "labels has 1 values"),
        (spoiled("agnes", ac=None), "ac must be numeric"),
        (spoiled("agnes", order=f.integers(range(1, 25))), "order is not"),
        (spoiled("eurodist", Size=20), "Size is 20"),
        (spoiled("eurodist", Size=1e300), "Size is 1e"),
        (spoiled("eurodist", Labels="a"), "Labels has 1"),
        (spoiled("plain", members=3), "members is 3"),
        (spoiled("plain", height=None), "height is missing"),
        (spoiled("plain", midpoint="a"), "midpoint must be numeric"),
        (RValue(r.LIST, [1], {"class": "dendrogram"}), "neither a list of branches"),
        (RValue(r.LIST, [], {"class": "lm"}), "class 'lm'"),
        ({"trees": [spoiled("eurodist", Size=None)]}, r"element \['trees'\]\[0\].*Size"),
    ],
)
def test_wrong_contents_name_the_file_and_the_field(value, message, there_and_back):
    with pytest.raises(rd.InputError, match=rf"x\.rds.*{message}"):
        there_and_back(value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "not a file of R"),
        (gzip.compress(b"a,b\n1,2\n"), "not a file of R"),
        (b"\x28\xb5\x2f\xfd....", "zstd"),
        ((FIXTURES / "ascii.rds").read_bytes(), "ascii = FALSE"),
        ((FIXTURES / "workspace-3.RData").read_bytes(), "use read_rdata"),
        (b"X\n" + struct.pack(">iii", 4, 0, 0), "version 4"),
        (HEADER + struct.pack(">ii", r.DOUBLE, 2**31 - 1), "truncated"),
        (HEADER + struct.pack(">iiq", r.LIST, -1, 2**50), "truncated"),
        (HEADER + struct.pack(">ii", r.STRING, -7), "negative length"),
        (HEADER + struct.pack(">ii", 254, 254), "more data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_and_corrupt_files(content, message, path):
    path.write_bytes(content)
    with pytest.raises(rd.InputError, match=rf"x\.rds.*{message}"):
        rd.read_rds(path)


@pytest.mark.parametrize("compress", ["none", "gzip", "bzip2", "xz"])
def test_truncated_and_damaged_files(compress, tmp_path):
    whole = (FIXTURES / f"vectors-3-{compress}.rds").read_bytes()
    contents = [whole[:size] for size in (*range(0, len(whole), 37), len(whole) - 1)]
    if compress != "none":
        contents += [whole[:at] + b"\x55\xaa" + whole[at + 2 :] for at in range(20, 1000, 37)]
    for number, content in enumerate(contents):
        (damaged := tmp_path / f"{number}.rds").write_bytes(content)
        with pytest.raises(rd.InputError, match=damaged.name):
            rd.read_rds(damaged)


def test_other_paths(tmp_path):
    for wrong in (tmp_path / "absent.rds", tmp_path):
        with pytest.raises(rd.InputError, match="cannot read"):
            rd.read_rds(wrong)
    with pytest.raises(rd.InputError, match="use read_rds"):
        rd.read_rdata(FIXTURES / "objects.rds")
    with pytest.raises(rd.InputTypeError, match="object comes first"):
        rd.write_rds("tree.rds", OBJECTS["two"])


SEEDS = {
    **{name: as_bytes(OBJECTS[name]) for name in ("by_hand", "encodings", "whole", "agnes_bare")},
    **{name: as_bytes(OBJECTS[name]) for name in ("bare", "merged_numbers", "encoded_leaves")},
    "vectors": (FIXTURES / "vectors-3-none.rds").read_bytes(),
    "workspace": gzip.decompress((FIXTURES / "workspace-3.RData").read_bytes())[5:],
}


@pytest.mark.parametrize("name", SEEDS)
def test_mutations_are_read_or_refused(name):
    refused = 0
    for data in mutations(SEEDS[name], count=100 if len(SEEDS[name]) > 2000 else 400):
        try:
            obj = counterpart(unserialize(data))
            repr(obj)
            as_bytes(obj)
        except rd.RBridgeError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(
    ("obj", "message"),
    [
        (["fine", "a\0b"], "NUL"),
        ("\udc80", "Unicode"),
        ({"a": [object()]}, r"\['a'\]\[0\]: a object cannot"),
        (pd.DataFrame({"a": [1, 2]}, index=["x", "x"]), "repeated"),
        (pd.DataFrame({"a": [1, "b"]}), "column 'a'"),
        (np.array([2**60]), "exactly"),
        (10**400, "exactly"),
    ],
    ids=lambda value: "",
)
def test_a_failed_write_leaves_the_old_file(obj, message, path):
    path.write_bytes(b"old")
    with pytest.raises(rd.RBridgeError, match=message):
        rd.write_rds(obj, path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_a_list_that_contains_itself(path):
    loop = []
    loop.append(loop)
    with pytest.raises(rd.InputError, match="contains itself"):
        rd.write_rds(loop, path)


@pytest.mark.parametrize("cluster", [rd.agnes, rd.diana])
def test_agnes_and_diana_keep_their_metric(cluster, path):
    tree = cluster(rd.dist(rd.datasets.usarrests(), "manhattan"))
    rd.write_rds(tree, path)
    assert rd.read_rds(path).dist_method == "manhattan"


def test_a_result_that_holds_a_tree_is_a_dict_that_keeps_its_class():
    tree = rd.hclust(rd.datasets.eurodist())
    result = counterpart(f.named_list({"hclust": to_neutral(tree), "nboot": 9}, "pvclust"))
    assert result == {"hclust": tree, "nboot": 9}
    result = pickle.loads(pickle.dumps(result))
    del result["nboot"]
    back = to_neutral(result)
    assert (back.texts("class"), back.texts("names")) == (["pvclust"], ["hclust"])


@pytest.mark.parametrize(
    ("time", "unit", "r_class", "number"),
    [
        ("1969-12-30", "D", "Date", -2),
        ("1970-01-02", "s", "Date", 1),
        ("1970-01-02", "us", "POSIXct", 86_400),
        ("1970-01-01T00:01", "s", "POSIXct", 60),
    ],
)
def test_whole_days_in_a_coarse_unit_are_dates(time, unit, r_class, number):
    times = np.array([time, "NaT"], f"datetime64[{unit}]")
    vector = to_neutral(times)
    assert (vector.class_name, vector.array[0]) == (r_class, number)
    np.testing.assert_array_equal(counterpart(vector), times)

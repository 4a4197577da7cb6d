"""Newick in and out. ape's own output is among the recorded cases."""

import numpy as np
import pandas as pd
import pytest
from support.mutation import mutations
from support.trees import random_tree

import rbridge_dendro as rd

APE = "(d:2.833333333,(c:1.25,(a:0.5,b:0.5):0.75):1.583333333);"


def test_heights_are_halved_as_in_ape():
    tree = rd.hclust(rd.dist(pd.Series({"a": 0, "b": 1, "c": 3, "d": 7})), "average")
    assert rd.to_newick(tree) == APE
    dend = rd.from_newick(APE)
    assert dend.labels.tolist() == ["d", "c", "a", "b"]
    assert dend.leaf_heights.tolist() == [0, 0, 0, 0]
    np.testing.assert_allclose(dend.node_heights, tree.height, rtol=1e-9)


@pytest.mark.parametrize("seed", range(25))
def test_round_trip(seed):
    tree = random_tree(seed, fewest_children=1 + seed % 2)
    text = rd.to_newick(tree, digits=17)
    back = rd.from_newick(text)
    assert rd.cophenetic(back) == rd.cophenetic(rd.as_dendrogram(tree))
    assert rd.to_newick(back, digits=17) == text


def test_text_as_other_programs_write_it():
    text = (
        "\ufeff[&R] ( 'it''s [a]' : 1 ,\r\n (a_b:5E-1[&x='1'], [c] 'x,y':.5)0.95:0.5 )top:0.0 ;\n"
    )
    dend = rd.from_newick(text)
    assert dend.labels.tolist() == ["it's [a]", "a_b", "x,y"]
    assert (dend.label, dend[1].label, dend.height) == ("top", "0.95", 2)
    assert rd.to_newick(dend) == "('it''s [a]':1,(a_b:0.5,'x,y':0.5)0.95:0.5)top;"


def test_uneven_leaves_missing_lengths_and_missing_labels():
    assert rd.from_newick("(a:1,b:3);").leaf_heights.tolist() == [4, 0]
    assert rd.from_newick("((a,b),c);").heights.tolist() == [0, 0, 0, 1, 2]
    assert rd.from_newick("((,),);").labels is None
    assert rd.from_newick("a;").label == "a"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "semicolon"),
        ("(a,b)", "semicolon"),
        ("((a,b);", "never closed"),
        ("(a,b));", "outside"),
        ("a,b;", "outside"),
        ("(a,b)(c,d);", "comma"),
        ("(a(b,c));", "comma"),
        ("(a,b);(c,d);", "one tree"),
        ("('a,b);", "quote"),
        ("(a[,b);", "comment"),
        ("(a:1,b);", "some branches"),
        ("(a:x,b:1);", "not a number"),
        ("(a:nan,b:1);", "missing"),
        ("(a:1e308,b:1);", "too large"),
        (b"(a,b);", "must be a str"),
    ],
)
def test_bad_text(text, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.from_newick(text)


def test_mutations_are_read_or_refused():
    seed = b"[c]((a:1,'b''c':1)x:2.5e0,(d:3,e:-0.5,f:3[k]):0.5,g:3.5)r;"
    read = 0
    for data in mutations(seed, 1500, b"(),:;'[] e-.0\n"):
        try:
            dend = rd.from_newick(data.decode("latin1"))
        except rd.InputError:
            continue
        assert rd.from_newick(rd.to_newick(dend)).members == dend.members
        read += 1
    assert 100 < read < 1400


def test_heights_do_not_drift_along_a_chain():
    points = np.random.default_rng(0).normal(size=(500, 3))
    dend = rd.as_dendrogram(rd.hclust_points(points, "single"))
    back = rd.from_newick(rd.to_newick(dend, digits=17))
    np.testing.assert_array_equal(back.walk.heights, dend.walk.heights)


def test_rounded_lengths_keep_ties_and_make_no_inversion():
    tied = rd.from_newick("(((a:1,b:1):2.000000001,c:3):0,d:3.000000002);")
    assert tied.node_heights.tolist() == [2, 6, 6]
    close = rd.from_newick("((a:3.000000002,b:3.000000002):1e-12,c:3);")
    assert close.node_heights.tolist() == [6.000000004, 6.000000004]

"""What the pictures show. Their coordinates are compared with R's among the recorded cases."""

import io
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.colors import to_hex

import rbridge_dendro as rd
from rbridge_dendro.plotting.labels import SMALLEST_FONT, Labels
from rbridge_dendro.plotting.style import INK, PALETTE, RED

POINTS = np.array([0.0, 1, 3, 7, 12])


@pytest.fixture(autouse=True)
def no_window():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture
def tree():
    return rd.hclust(rd.dist(POINTS)).with_labels(list("abcde"))


def shown(ax, which=0):
    return [artist for artist in ax.artists if isinstance(artist, Labels)][which].shown()


def line_ends(ax):
    """For each colour, the last point of each of its lines."""
    ends = {}
    for lines in ax.collections:
        points = np.concatenate([path.vertices for path in lines.get_paths()])
        last = points[np.flatnonzero(np.isnan(points[:, 0])) - 1]
        ends.setdefault(to_hex(lines.get_color()[0]), []).extend(map(tuple, last.tolist()))
    return ends


@pytest.mark.parametrize("convert", [lambda t: t, rd.as_dendrogram, rd.rev])
def test_labels_stand_in_leaf_order(tree, convert):
    texts = shown(rd.plot(convert(tree)))
    assert [text.get_text() for text in texts] == list(rd.labels(convert(tree)))
    assert [text.get_position()[0] for text in texts] == [1, 2, 3, 4, 5]


def test_a_linkage_matrix_is_numbered_from_one(tree):
    ax = plt.subplot()
    assert rd.plot(rd.to_scipy(tree), ax=ax) is ax
    assert [int(text.get_text()) for text in shown(ax)] == (tree.order + 1).tolist()


def test_horizontal_has_its_root_on_the_left(tree):
    upright, lying = rd.plot(tree), rd.plot(tree, horiz=True)
    assert line_ends(lying)[INK] == [(y, x) for x, y in line_ends(upright)[INK]]
    assert lying.xaxis_inverted()
    corners = rd.rect_hclust(tree, 2).ax.collections[-1].get_paths()[0].vertices
    assert (corners[:, 0].max(), corners[:, 1].min()) == (8.5, pytest.approx(0.66))


@pytest.mark.parametrize("cut", [{"k": 2}, {"h": 5}])
def test_branches_are_coloured_by_cluster(tree, cut):
    ends = line_ends(rd.plot(tree, hang=-1, **cut))
    assert sorted(ends[PALETTE[0]]) == [(1, 0), (1.75, 3), (2, 0), (2.5, 1), (3, 0)]
    assert sorted(ends[PALETTE[1]]) == [(4, 0), (4.5, 5), (5, 0)]


def test_a_dendrogram_keeps_the_colours_of_r(tree):
    edges = {0: {"col": "green"}, 1: {"col": 2}, 2: {"col": ["blue", "grey50"], "lty": 2}}
    dend = rd.as_dendrogram(tree).with_attribute("edgePar", edges)
    dend = dend.with_attribute("nodePar", {2: {"lab.col": "#123456", "pch": 19}})
    ax = rd.plot(dend.with_attribute("edgetext", {5: "97%"}))
    ends = line_ends(ax)
    assert [ends[c] for c in ("#00ff00", "#df536b", "#7f7f7f")] == [[(2, 0)], [(3, 0)], [(1, 0)]]
    assert shown(ax)[0].get_color() == "#123456"
    assert ax.lines[0].get_xydata().tolist() == [[1, 0]]
    assert ax.texts[0].get_text() == "97%"


def test_a_fusion_range_is_a_band():
    band = rd.plot(rd.linkage(rd.dist([0, 1, 2, 9]), "complete")).collections[0]
    assert band.get_paths()[0].get_extents().intervaly.tolist() == [1, 2]
    assert band.get_paths()[0].get_extents().width == 2


def test_similarities_fall_towards_the_root():
    tree = rd.linkage(rd.as_dist([0.9, 0.2, 0.4]), "complete", type_prox="similarity")
    ax = rd.plot(tree)
    assert ax.yaxis_inverted()
    assert ax.get_ylabel() == "Similarity"
    assert sorted(y for _, y in line_ends(ax)[INK]) == [0.9, 1, 1, 1]
    assert sorted(map(len, rd.rect_hclust(tree, h=0.5))) == [1, 2]
    assert rd.plot_fusion_levels(tree).xaxis_inverted()


def test_many_labels_are_thinned_and_come_back_on_zooming():
    chain = rd.hclust_points(np.cumsum(np.arange(20_000.0)), "single")
    ax = rd.plot(chain, hang=-1)
    ax.figure.savefig(io.BytesIO())
    texts = shown(ax)
    boxes = [text.get_window_extent() for text in texts]
    assert len(texts) > 50
    assert texts[0].get_fontsize() >= SMALLEST_FONT
    assert not any(a.overlaps(b) for a, b in pairwise(boxes))
    ax.set_xlim(0.5, 30.5)
    assert [text.get_text() for text in shown(ax)] == [str(20_000 - i) for i in range(30)]


@pytest.mark.parametrize("horiz", [False, True])
def test_thinned_labels_clear_the_leaves_that_hang_beside_them(horiz):
    big = rd.hclust_points(np.random.default_rng(0).normal(size=(2000, 3)))
    ax = rd.plot(big, horiz=horiz)
    along = slice(None, None, -1 if horiz else 1)
    tips = np.array(line_ends(ax)[INK])[:, along]
    starts = np.array([text.get_position() for text in shown(ax)])[:, along]
    reach = (starts[1, 0] - starts[0, 0]) / 2
    assert reach > 2
    for place, height in starts:
        assert height <= tips[np.abs(tips[:, 0] - place) < reach, 1].min()


def test_a_missing_label_is_blank_as_in_r(tree):
    texts = shown(rd.plot(tree.with_labels(["NA", None, "nan", "d", np.nan])))
    assert sorted(text.get_text() for text in texts) == ["", "", "NA", "d", "nan"]


def test_labels_and_titles_are_text(tree):
    text = r"$\nonsense{$"
    odd = tree.with_labels([text, *"bcde"])
    frame = rd.datasets.usarrests().head(3).rename(index={"Alaska": text}, columns={"Murder": text})
    figures = [
        rd.plot(odd, main=text).figure,
        rd.tanglegram(odd, odd, main_left=text),
        rd.heatmap(frame, main=text),
        rd.plot_modes(rd.mode_cluster(frame, 100, 1)).figure,
    ]
    for figure in figures:
        with plt.rc_context({"svg.fonttype": "none"}):
            figure.savefig(svg := io.StringIO(), format="svg")
        assert f">{text}</text>" in svg.getvalue()


def test_one_leaf_and_level_fusions_can_be_drawn(tree):
    for odd in (rd.as_dendrogram(tree)[0, 0], rd.hclust(rd.dist([1, 1, 1]))):
        assert len(shown(rd.plot(odd))) == odd.n_leaves


def test_boxes_return_their_members(tree):
    boxes = rd.rect_hclust(tree, k=2, ax=rd.plot(tree))
    assert [box.to_dict() for box in boxes] == [{"a": 0, "b": 1, "c": 2}, {"d": 3, "e": 4}]
    assert to_hex(boxes.ax.collections[-1].get_edgecolor()[0]) == RED


def test_the_largest_jump_is_marked(tree):
    ax = rd.plot_fusion_levels(tree)
    assert ax.lines[0].get_xydata().tolist() == [[1, 5], [3, 4], [5, 3], [12, 2]]
    assert ax.collections[0].get_segments()[0].tolist() == [[5, 2], [12, 2]]
    assert ax.texts[0].get_text() == "largest jump: 2 clusters"


def test_descplot_reaches_infinity():
    ax = rd.descplot(rd.datasets.eurodist(), par_method=[np.inf, 0, 1, -np.inf])
    x, y = ax.lines[0].get_data()
    np.testing.assert_allclose(y, [0.7842797, 0.7419569, 0.7279432, 0.735041], rtol=1e-6)
    assert np.isfinite(x).all()
    assert [label.get_text() for label in ax.get_xticklabels()] == ["-∞", "0", "1", "∞"]


def test_a_tanglegram_marks_what_differs(tree):
    other = rd.hclust(rd.dist(POINTS[::-1]), "single").with_labels(list("edcba"))
    left, middle, right = rd.tanglegram(tree, other).axes
    assert line_ends(left)[RED] == [(5, 4.5)]  # Only complete linkage joins d and e.
    assert [height for height, _ in line_ends(right)[RED]] == [4]
    places = {text.get_text(): text.get_position()[1] for text in shown(right)}
    assert [y for _, y in line_ends(middle)[PALETTE[0]]] == [places[name] for name in "abc"]
    assert RED not in line_ends(rd.tanglegram(tree, rd.rev(tree)).axes[0])


def test_the_numbered_leaves_of_newick_are_their_rows(tree):
    bare = tree.with_labels(None)
    back = rd.from_newick(rd.to_newick(bare))
    left, middle, _ = rd.tanglegram(bare, back).axes
    assert RED not in line_ends(left)
    assert [y for _, y in line_ends(middle)[PALETTE[0]]] == [2, 3, 1, 4, 5]
    assert rd.heatmap(np.eye(5), back).row_ind.tolist() == bare.order.tolist()
    with pytest.raises(rd.InputError, match="another order"):
        rd.heatmap(np.eye(5), back.with_labels(list("21345")))
    with pytest.raises(rd.InputError, match="False for no tree"):
        rd.heatmap(np.eye(5), np.nan)


def test_heatmap_cells_follow_their_labels():
    x = rd.datasets.usarrests().head(6)
    figure = rd.heatmap(x, colv=False, scale="column")
    ax = figure.axes[0]
    rows, columns = ([text.get_text() for text in shown(ax, which)] for which in (0, 1))
    assert (rows, columns) == (list(x.index[figure.row_ind]), list(x.columns))
    np.testing.assert_array_equal(ax.images[0].get_array(), rd.scale(x).loc[rows, columns])
    own = rd.hclust(rd.dist(x), "single")
    np.testing.assert_array_equal(rd.heatmap(x, own).row_ind, own.order)


def test_modes_lie_over_the_noise():
    points = [[0, 0], [0, 1], [50, 9], [9, 0], [9, 1]]
    ax = rd.plot_modes(rd.mode_cluster(points, 1, 1))
    assert [line.get_xydata().tolist() for line in ax.lines] == [
        points[2:3],
        points[:2],
        points[3:],
    ]
    assert [text.get_text() for text in ax.texts] == ["1", "2"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: rd.plot(t, k=2, h=1), "not both"),
        (lambda t: rd.plot(t, k=9), "between 1 and 5"),
        (lambda t: rd.plot(t, ["a"]), "1 entries for 5"),
        (lambda t: rd.plot(t, k=2, colors=["blurple"]), "not a colour"),
        (lambda t: rd.plot(t, rd.cutree(t, 2)[::-1]), "another order"),
        (lambda t: rd.plot(t, ax=3), "Axes"),
        (lambda t: rd.rect_hclust(t, 2), "call plot first"),
        (lambda t: rd.rect_hclust(t), "either k"),
        (lambda t: rd.rect_hclust(t, 2, which=3), "between 1 and 2"),
        (lambda t: rd.tanglegram(t, t.with_labels(list("abcdx"))), "only a has 'e'"),
        (lambda t: rd.heatmap(np.eye(3), t), "5 leaves"),
        (lambda t: rd.heatmap([[1, 2]]), "two rows"),
        (lambda t: rd.heatmap(np.eye(3), cmap="nope"), "cmap"),
        (lambda t: rd.plot_modes(t), "mode_cluster"),
    ],
)
def test_bad_input_is_refused_before_a_figure_opens(tree, call, message):
    with pytest.raises(rd.RBridgeError, match=message):
        call(tree)
    assert not plt.get_fignums()

"""Each picture from the call to a finished PNG, beside scipy's and R's."""

import io
import sys

import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import dendrogram

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed, timed_in_r

plt.switch_backend("agg")


def points(rows, columns=5):
    return np.random.default_rng(rows).normal(size=(rows, columns))


def rendered(draw):
    def work():
        result = draw()
        plt.gcf().savefig(io.BytesIO(), format="png")  # plt.savefig would draw it twice.
        plt.close("all")
        return result

    return work


def in_r(setup, call, answer, **arrays):
    work = f"{{png(tempfile(), 1400, 520); drawn <- {call}; dev.off(); drawn}}"
    return timed_in_r(setup, work, answer, **arrays)


def bench_plot():
    sys.setrecursionlimit(10_000)
    for n in (50, 2_000):
        tree = rd.hclust_points(points(n), "average")
        z = rd.to_scipy(tree)
        yield race(
            f"plot, {n:,} leaves",
            rendered(lambda tree=tree: rd.plot(tree)),
            {"scipy": rendered(lambda z=z: dendrogram(z)["leaves"])},
            lambda _, leaves, tree=tree: np.array_equal(tree.order, leaves),
            target=2 if n > 50 else None,
        )
    for shape, x in (("leaves", points(20_000)), ("in a chain", np.arange(20_000.0).cumsum())):
        tree = rd.hclust_points(x, "single")
        for name, draw in (
            ("plot", lambda tree=tree: rd.plot(tree)),
            ("plot, hang=-1, k=5", lambda tree=tree: rd.plot(tree, hang=-1, k=5)),
            ("plot_fusion_levels", lambda tree=tree: rd.plot_fusion_levels(tree, None)),
        ):
            yield Row(f"{name}, 20,000 {shape}", timed(rendered(draw))[0], "limit", 2, 1)


def bench_boxes():
    for n, target in ((50, None), (10_000, 2)):
        x = points(n)
        tree = rd.hclust_points(x, "ward.D2")
        ours, boxes = timed(rendered(lambda tree=tree: rd.rect_hclust(tree, 6, ax=rd.plot(tree))))
        setup = 'h <- hclust(dist(x), "ward.D2")'
        peer, members = in_r(setup, "{plot(h); rect.hclust(h, 6)}", "unlist(result)", x=x)
        require(np.array_equal(np.concatenate(boxes) + 1, members), "the boxes differ from R's")
        yield Row(f"plot and rect_hclust, {n:,} leaves", ours, "R", peer, target)


def bench_heatmap():
    for shape, target in (((30, 10), None), ((3_000, 100), 2)):
        x = points(*shape)
        ours, figure = timed(rendered(lambda x=x: rd.heatmap(x)))
        peer, rows = in_r("", "heatmap(x)", "result$rowInd", x=x)
        require(np.array_equal(figure.row_ind + 1, rows), "the order differs from R's")
        yield Row("heatmap, {:,} x {:,}".format(*shape), ours, "R", peer, target)


def bench_tanglegram():
    for n, target in ((30, None), (500, 2)):
        x = points(n)
        a, b = rd.hclust_points(x, "average"), rd.hclust_points(x, "complete")
        ours, _ = timed(rendered(lambda a=a, b=b: rd.tanglegram(a, b)))
        setup = 'd <- lapply(c("average", "complete"), \\(m) as.dendrogram(hclust(dist(x), m)))'
        call = "dendextend::tanglegram(d[[1]], d[[2]])"
        peer, order = in_r(setup, call, "order.dendrogram(result[[2]])", x=x)
        require(np.array_equal(b.order + 1, order), "the order differs from dendextend's")
        yield Row(f"tanglegram, {n:,} leaves", ours, "dendextend", peer, target)


def bench_others():
    x = points(200_000, 2) + 8 * np.random.default_rng(0).integers(0, 3, (200_000, 2))
    modes = rd.mode_cluster(x, 0.1, 10)
    yield race(
        "plot_modes, 200,000 points",
        rendered(lambda: sum(len(line.get_xdata()) for line in rd.plot_modes(modes).lines)),
        {"scatter": rendered(lambda: len(plt.scatter(*x.T, 1, modes.labels).get_offsets()))},
        np.equal,
    )
    d, powers = rd.dist(points(1_000)), np.arange(-5.0, 6)
    yield race(
        "descplot, 1,000 objects and 11 powers",
        rendered(lambda: rd.descplot(d, par_method=powers).lines[0].get_ydata()),
        {"descval alone": lambda: rd.descval(d, par_method=powers)},
        np.array_equal,
        target=None,
    )

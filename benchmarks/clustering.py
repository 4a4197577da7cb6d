"""`scale`, `dist`, `hclust`, `hclust_points`, `cutree` and `cophenetic` beside their peers."""

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from scipy.stats import gmean, zscore

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed, timed_in_r

PEER_METHODS = {
    "single": "single",
    "complete": "complete",
    "average": "average",
    "mcquitty": "weighted",
    "ward.D2": "ward",
    "centroid": "centroid",
    "median": "median",
}
PEER_METRICS = {
    "euclidean": "euclidean",
    "manhattan": "cityblock",
    "maximum": "chebyshev",
    "canberra": "canberra",
    "binary": "jaccard",
    "minkowski": "minkowski",
}
SQUARED_BY_PEERS = ("centroid", "median")


def normal(n, width):
    return np.random.default_rng(n + width).normal(size=(n, width))


def awkward_tables(n):
    rng = np.random.default_rng(n)
    wide = normal(n, 200)
    return {
        "Likert": rng.integers(1, 6, (n, 6)).astype(float),
        "duplicates": normal(n // 40, 5)[rng.integers(0, n // 40, n)],
        "200 columns": wide,
        "200 columns, sorted by norm": wide[np.argsort(-np.linalg.norm(wide, axis=1))],
        "chain": np.cumsum(1 + np.arange(n) / n)[::-1, None],
        "one decimal": normal(n, 3).round(1),
    }


def against_linkage(title, d, method, target, peers=("fastcluster",)):
    """Peers square the distances for centroid and median, so we are given them squared."""
    squared = method in SQUARED_BY_PEERS
    ours, theirs = d**2 if squared else d, d.values.copy()
    linkage = {"fastcluster": fastcluster.linkage, "scipy": hierarchy.linkage}
    return race(
        title,
        lambda: rd.hclust(ours, method),
        {name: lambda name=name: linkage[name](theirs, PEER_METHODS[method]) for name in peers},
        lambda tree, z: np.allclose(tree.height, z[:, 2] ** 2 if squared else z[:, 2], rtol=1e-9),
        target,
    )


def large_hclust(n):
    d, rows = rd.dist(normal(n, 10)), []
    for method in PEER_METHODS:
        rows.append(against_linkage(f"`hclust` {method}, n = {n:,}", d, method, 2))
        yield rows[-1]
    ours, peer = gmean([[row.ours, row.peer] for row in rows])
    yield Row(f"geometric mean, n = {n:,}", ours, "fastcluster", peer, 3)


def bench_hclust():
    yield from large_hclust(10_000)


def bench_hclust_large():
    yield from large_hclust(20_000)


def bench_hclust_small():
    d = rd.dist(normal(50, 10))
    yield Row("`hclust` average, n = 50", timed(lambda: rd.hclust(d, "ave"))[0], "limit", 3e-4, 1)
    for n in (500, 2000, 5000):
        d = rd.dist(normal(n, 10))
        for method in ("single", "complete", "average", "ward.D2", "centroid"):
            title = f"`hclust` {method}, n = {n:,}"
            yield against_linkage(title, d, method, 1, ("fastcluster", "scipy"))


def bench_hclust_awkward(n=4000):
    """fastcluster breaks ties its own way, so here R alone judges the answer."""
    for shape, x in awkward_tables(n).items():
        d = rd.dist(x)
        for method in ("single", "average", "ward.D2", "centroid", "median"):
            title = f"`hclust` {method}, {shape}, n = {n:,}"
            ours = d**2 if method in SQUARED_BY_PEERS else d
            our_time, tree = timed(lambda ours=ours, method=method: rd.hclust(ours, method))
            r_time, answer = timed_in_r(
                f'd <- structure(d, Size = {n}L, class = "dist")',
                f'hclust(d, "{method}")',
                "result$merge, result$height",
                d=ours,
            )
            same = np.array_equal(answer, np.r_[tree.merge.ravel("F"), tree.height])
            require(same, f"{title}: the answer differs from R's")
            yield Row(title, our_time, "R", r_time, 5)
            values, name = d.values.copy(), PEER_METHODS[method]
            peer, _ = timed(lambda values=values, name=name: fastcluster.linkage(values, name))
            yield Row(title, our_time, "fastcluster", peer, 1.5)


def against_linkage_vector(title, x, method, target):
    return race(
        f"`hclust_points` {method}, {title}",
        lambda: rd.hclust_points(x, method),
        {"fastcluster": lambda: fastcluster.linkage_vector(x, PEER_METHODS[method])},
        lambda tree, z: np.allclose(tree.height, z[:, 2], rtol=1e-9),
        target,
    )


def bench_points():
    for n, width in ((10_000, 10), (10_000, 3), (3000, 200)):
        yield against_linkage_vector(f"{n:,} x {width}", normal(n, width), "single", 2)
        yield against_linkage_vector(f"{n:,} x {width}", normal(n, width), "ward.D2", 1)
    for shape in ("Likert", "duplicates", "chain"):
        yield against_linkage_vector(f"{shape}, 10,000", awkward_tables(10_000)[shape], "single", 2)


def bench_points_large():
    yield against_linkage_vector("200,000 x 3", normal(200_000, 3), "single", 2)
    yield against_linkage_vector("one decimal, 50,000 x 3", normal(50_000, 3).round(1), "single", 2)


def against_pdist(x, metric, target=2, p=None):
    x = x > 0 if metric == "binary" else x
    options = {"p": p} if p else {}
    return race(
        f"`dist` {metric}{f' p = {p}' if p else ''}, {x.shape[0]:,} x {x.shape[1]:,}",
        lambda: rd.dist(x, metric, **options),
        {"scipy": lambda: pdist(x, PEER_METRICS[metric], **options)},
        lambda d, values: np.allclose(d.values[::7], values[::7], rtol=1e-12, atol=0),
        target,
    )


def bench_dist():
    yield against_pdist(normal(10_000, 10), "euclidean")
    yield against_pdist(normal(5000, 100), "euclidean", 4)
    for n, width in ((500, 10), (1000, 10), (10_000, 2), (200, 20_000)):
        yield against_pdist(normal(n, width), "euclidean")
    for metric in ("manhattan", "maximum", "canberra", "binary"):
        yield against_pdist(normal(10_000, 10), metric)
        yield against_pdist(normal(3000, 100), metric)
    for p in (3, 1.5, 2.7):
        yield against_pdist(normal(3000, 10), "minkowski", p=p)


def bench_dist_missing():
    x = normal(5000, 20)
    x[np.random.default_rng(0).random(x.shape) < 0.1] = np.nan
    frame = pd.DataFrame(x, index=[f"row {i}" for i in range(len(x))])
    ours, d = timed(lambda: rd.dist(frame))
    peer, answer = timed_in_r("", "dist(x)", "result", x=x)
    require(np.array_equal(d.values, answer), "dist with missing values differs from R's")
    yield Row("`dist` of a labelled frame with missing values, 5,000 x 20", ours, "R", peer)


def bench_tables():
    for n, width in ((100_000, 20), (500, 5000), (1_000_000, 1)):
        x = normal(n, width)
        peers = {"scipy": lambda x=x: zscore(x, ddof=1)}
        yield race(f"`scale`, {n:,} x {width:,}", lambda x=x: rd.scale(x), peers, np.allclose)
    frame = pd.DataFrame(normal(100_000, 20))
    peers = {"pandas": lambda: (frame - frame.mean()) / frame.std()}
    yield race("`scale` of a frame, 100,000 x 20", lambda: rd.scale(frame), peers, np.allclose)
    d = rd.dist(normal(5000, 3))
    square, values = squareform(d.values), d.values.copy()
    peers = {"scipy": lambda: squareform(square)}
    yield race("`as_dist`, n = 5,000", lambda: rd.as_dist(square), peers, np.array_equal)
    peers = {"scipy": lambda: squareform(values)}
    yield race("`Dist.to_frame`, n = 5,000", d.to_frame, peers, np.array_equal)


def bench_trees(n=10_000):
    for shape, x in (("normal", normal(n, 10)), ("chain", awkward_tables(n)["chain"])):
        tree = rd.hclust_points(x, "single" if shape == "chain" else "average")
        peers = {"scipy": lambda z=rd.to_scipy(tree): hierarchy.cophenet(z)}  # noqa: B008
        title = f"`cophenetic`, {shape}, n = {n:,}"
        yield race(title, lambda tree=tree: rd.cophenetic(tree), peers, np.array_equal)
        ours, cuts = timed(lambda tree=tree: rd.cutree(tree, range(2, 11)))
        peer, answer = timed_in_r(
            "storage.mode(merge) <- 'integer'; tree <- list(merge = merge, height = height)",
            "cutree(tree, 2:10)",
            "result",
            merge=tree.merge,
            height=tree.height,
        )
        require(np.array_equal(cuts.to_numpy().ravel("F"), answer), "cutree differs from R's")
        yield Row(f"`cutree`, nine values of k, {shape}, n = {n:,}", ours, "R", peer, 3)
    ours, levels = timed(lambda: rd.max_fusion_level(tree))
    peer, answer = timed_in_r(
        "",
        "{ r <- data.frame(h, n_clust = (length(h) + 1):2, diff = c(NA, diff(h)));"
        " r$n_clust[which.max(r$diff)] }",
        "result",
        h=tree.height,
    )
    require(answer[0] in levels.n_clust, "max_fusion_level differs from R's")
    yield Row(f"`max_fusion_level`, n = {n:,}", ours, "R", peer)

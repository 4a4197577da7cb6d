"""`linkage`, the measures, `descval`, `agnes`, `diana` and the `measures` command."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import fastcluster
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

import rbridge_dendro as rd
from benchmarks.clustering import awkward_tables, normal
from benchmarks.harness import Row, race, require, timed, timed_in_r

METHODS = [
    *((name, 0) for name in ("single", "complete", "arithmetic", "geometric", "harmonic")),
    ("versatile", 2.5),
    ("ward", 0),
    ("centroid", 0),
    ("flexible", -0.25),
]
MEASURES_SCRIPT = """
import sys, fastcluster, pandas as pd
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist
d = pdist(pd.read_csv(sys.argv[1]))
print("cor")
for method in ("single", "complete", "average", "ward"):
    print(cophenet(fastcluster.linkage(d, method), d)[0])
"""


def untied_heights(d, method, par):
    """The heights by other means, which holds where nothing ties."""
    if method == "flexible":
        return rd.agnes(d, "gaverage", par).node_heights
    if method == "geometric":
        return np.exp(rd.hclust(np.log(d), "average").height)
    if method in ("arithmetic", "harmonic", "versatile"):
        power = {"arithmetic": 1, "harmonic": -1}.get(method, par)
        return np.abs(rd.hclust(np.sign(power) * d**power, "average").height) ** (1 / power)
    if method == "centroid":
        return np.sqrt(rd.hclust(d**2, "centroid").height)
    return rd.hclust(d, "ward.D2" if method == "ward" else method).height


def linkage_rows(title, x, methods, tied, target=1.0):
    """Every method runs against fastcluster's average linkage. Tied trees must survive reversal."""
    d, reversed_d = rd.dist(x), rd.dist(x[::-1]) if tied else None
    values = d.values.copy()
    peer, _ = timed(lambda: fastcluster.linkage(values, "average"), warm_up=False)
    for method, par in methods:
        build = partial(rd.linkage, method=method, par_method=par)
        build(d.values[:3])
        ours, tree = timed(partial(build, d), warm_up=False)
        if tied:
            agree = np.array_equal(tree.height, build(reversed_d).height)
        else:
            heights = np.repeat(tree.height, tree.arity - 1)
            agree = np.allclose(heights, untied_heights(d, method, par), rtol=1e-9)
        require(agree, f"linkage {method} on {title}: the heights are wrong")
        work = f"`linkage` {method}, {title}, n = {len(x):,}"
        yield Row(work, ours, "fastcluster average", peer, target)


def bench_linkage():
    for n in (5000, 10_000):
        yield from linkage_rows("continuous", normal(n, 10), METHODS, tied=False)
        likert = np.random.default_rng(n).integers(1, 6, (n, 10)).astype(float)
        yield from linkage_rows("Likert", likert, METHODS, tied=True)


def bench_linkage_shapes():
    for n in (50, 500):
        yield from linkage_rows("continuous", normal(n, 10), [("arithmetic", 0)], False, None)
    methods = [("single", 0), ("arithmetic", 0), ("ward", 0)]
    for title, x in awkward_tables(5000).items():
        yield from linkage_rows(title, x, methods, tied=True)


def bench_measures():
    for n in (100, 2000, 10_000):
        d = rd.dist(normal(n, 10))
        tree = rd.hclust(d, "average")
        z, values, ultr = rd.to_scipy(tree), d.values.copy(), rd.ultrametric(tree)
        yield race(
            f"`measures`, n = {n:,}",
            partial(rd.measures, tree, d),
            {"scipy cophenet(Z, d)": partial(hierarchy.cophenet, z, values)},
            lambda ours, theirs: np.isclose(ours["cor"], theirs[0], rtol=1e-9),
            10 if n > 100 else None,
        )
        if n == 2000:
            for name, peer in {
                "cor": lambda d, u: np.corrcoef(d, u)[0, 1],
                "mae": lambda d, u: np.abs(d - u).sum() / np.abs(d).sum(),
                "sdr": lambda d, u: np.ptp(u) / np.ptp(d),
            }.items():
                ours, theirs = (
                    partial(getattr(rd, name), d, ultr),
                    partial(peer, values, ultr.values),
                )
                yield race(f"`{name}`, n = {n:,}", ours, {"NumPy": theirs}, np.isclose)
    yield race(
        f"`ntb`, n = {n:,}",
        partial(rd.ntb, z),
        {"a walk over scipy's to_tree": partial(walked_ntb, z)},
        np.isclose,
    )


def walked_ntb(z):
    def balance(shares):
        return -np.mean(shares * np.log2(shares) + (1 - shares) * np.log2(1 - shares))

    inner = hierarchy.to_tree(z, rd=True)[1][len(z) + 1 :]
    chain = balance(1 / np.arange(2, len(z) + 2))
    return (balance(np.array([v.left.count / v.count for v in inner])) - chain) / (1 - chain)


def bench_descval():
    d, powers = rd.dist(normal(2000, 10)), (0.5, 1, 2)

    def by_powers():
        for power in powers:
            z = fastcluster.linkage(d.values**power, "average")
            z[:, 2] **= 1 / power
            yield hierarchy.cophenet(z, d.values)[0]

    yield race(
        "`descval`, three powers, n = 2,000",
        lambda: rd.descval(d, par_method=powers),
        {"fastcluster and scipy": lambda: list(by_powers())},
        np.allclose,
    )


def against_r(title, x, method, target):
    d = rd.dist(x)
    call = f'agnes(d, method = "{method}", keep.diss = FALSE)' if method else "diana(d)"
    ours, tree = timed(partial(rd.agnes, d, method) if method else partial(rd.diana, d))
    setup = f'library(cluster); d <- structure(d, Size = {d.size}L, class = "dist")'
    peer, answer = timed_in_r(setup, call, "result$order, result$height", d=d.values)
    work = f"`agnes` {method}" if method else "`diana`"
    require(np.array_equal(np.r_[tree.order + 1, tree.height], answer), f"{work} differs from R's")
    return Row(f"{work}, {title}, n = {d.size:,}", ours, "R cluster", peer, target)


def bench_agnes_and_diana():
    for method in ("average", "ward", None):
        yield against_r("continuous", normal(200, 10), method, 2)
        yield against_r("continuous", normal(2000, 10), method, 10)
    for method in ("average", None):
        yield against_r("Likert", awkward_tables(2000)["Likert"], method, 10)
    for title in ("duplicates", "200 columns"):
        yield against_r(title, awkward_tables(1000)[title], None, 10)


def bench_command():
    def correlations(*arguments):
        run = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
        return pd.read_csv(io.BytesIO(run.stdout))["cor"]

    command = "-m", "rbridge_dendro", "measures", "-m", "single,complete,arithmetic,linkage:ward"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for n in (50, 5000):
            pd.DataFrame(normal(n, 4), columns=list("abcd")).to_csv(path, index=False)
            yield race(
                f"measures command, four methods, n = {n:,}",
                partial(correlations, *command, path),
                {
                    "fastcluster and scipy script": partial(
                        correlations, "-c", MEASURES_SCRIPT, path
                    )
                },
                np.allclose,
                2 if n > 50 else None,
            )

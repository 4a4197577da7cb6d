"""`compare`, `tie_report` and their commands, beside doing the same with scipy, pandas or R."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed
from rbridge_dendro.parity.cases import fixtures_folder


def points(n, tied=False):
    rng = np.random.default_rng(n)
    return rng.integers(1, 6, (n, 6)).astype(float) if tied else rng.normal(size=(n, 10))


def cophenetic_correlation(a, b):
    return np.corrcoef(cophenet(a), cophenet(b))[0, 1]


def command(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


def bench_trees():
    """The peer gives the correlation alone; ours is the whole report."""
    for n in (50, 1000, 5000):
        d = rd.dist(points(n))
        for methods in (("complete", "average"), ("single", "ward.D2")):
            a, b = (rd.to_scipy(rd.hclust(d, method)) for method in methods)
            yield race(
                f"compare, {' with '.join(methods)}, n = {n:,}",
                lambda a=a, b=b: rd.compare(a, b).correlation,
                {"scipy cophenet": lambda a=a, b=b: cophenetic_correlation(a, b)},
                np.isclose,
            )


def bench_large_trees():
    """Comparing two trees must take less time than scipy takes to build one, at its quickest."""
    x = pd.DataFrame(points(10_000)).rename(index="row {}".format)
    d = rd.dist(x)
    building, _ = timed(lambda: linkage(d.values, "single"), warm_up=False)
    tree, shuffled = rd.hclust(d), rd.hclust_points(x.sample(frac=1, random_state=0))
    others = {
        "the same with its rows shuffled": (shuffled, "reordered", ()),
        "the same without labels": (rd.to_scipy(shuffled), "different", ("row-order",)),
        "a chain-like tree": (rd.hclust(d, "single"), "different", ()),
    }
    for name, (other, verdict, causes) in others.items():
        seconds, report = timed(lambda other=other: rd.compare(tree, other))
        require((report.verdict, report.causes) == (verdict, causes), name)
        yield Row(f"compare, n = 10,000, {name}", seconds, "scipy linkage", building)
    seconds, _ = timed(lambda: rd.testing.assert_parity(tree, shuffled))
    yield Row("assert_parity, n = 10,000", seconds, "scipy linkage", building)


def bench_diagnosis():
    """The peer is trial and error: cluster by each of scipy's methods and look for a match."""
    methods = ("single", "complete", "average", "weighted", "centroid", "median", "ward")
    for n in (200, 4000):
        for cause, ours, tied in (("method", "ward.D", False), ("ties", "ward.D2", True)):
            d = rd.dist(points(n, tied))
            tree, z = rd.hclust(d, ours), linkage(d.values, "ward")
            yield race(
                f"compare with dist, cause {cause}, n = {n:,}",
                lambda tree=tree, z=z, d=d: rd.compare(tree, z, dist=d).causes,
                {
                    "scipy, each method": lambda z=z, d=d: [
                        m for m in methods if np.allclose(linkage(d.values, m), z)
                    ]
                },
                lambda causes, matches, cause=cause: (causes, matches) == ((cause,), ["ward"]),
            )


def bench_distances_and_clusters():
    for n in (500, 5000):
        d = rd.dist(points(n))
        near = d * (1 + 1e-12)
        yield race(
            f"compare distances, n = {n:,}",
            lambda d=d, near=near: rd.compare(d, near).ok,
            {"np.allclose": lambda d=d, near=near: np.allclose(d.values, near.values, 1e-9, 0)},
            lambda ours, theirs: ours and theirs,
        )
    for n in (1000, 1_000_000):
        a = np.random.default_rng(0).integers(0, 20, n)
        yield race(
            f"compare clusters, n = {n:,}",
            lambda a=a: rd.compare(a, 20 - a).ok,
            {"scikit-learn adjusted Rand": lambda a=a: adjusted_rand_score(a, 20 - a) == 1},
            lambda ours, theirs: ours and theirs,
        )


def shuffles_change_clusters(d, k):
    square, generator = squareform(d.values), np.random.default_rng(0)
    clusters = fcluster(linkage(d.values, "average"), k, "maxclust")
    changed = 0
    for order in (generator.permutation(d.size) for _ in range(20)):
        z = linkage(squareform(square[np.ix_(order, order)], checks=False), "average")
        changed += adjusted_rand_score(clusters[order], fcluster(z, k, "maxclust")) != 1
    return changed > 0


def bench_tie_report():
    for n, tied in ((150, True), (2000, True), (2000, False)):
        d = rd.dist(points(n, tied))
        yield race(
            f"tie_report, {'tied' if tied else 'continuous'}, n = {n:,}",
            lambda d=d: rd.tie_report(d, "average", 4).clusters_changed > 0,
            {"scipy, 20 shuffles": lambda d=d: shuffles_change_clusters(d, 4)},
            lambda ours, theirs: ours == theirs,
        )


def bench_commands():
    script = (
        "import sys, numpy as np; from scipy.cluster.hierarchy import cophenet; "
        "print(f'{np.corrcoef([cophenet(np.load(p)) for p in sys.argv[1:]])[0, 1]:.7g}')"
    )
    with tempfile.TemporaryDirectory() as folder:
        for n in (50, 10_000):
            paths = [Path(folder, f"{method}.npy") for method in ("complete", "average")]
            for path in paths:
                np.save(path, rd.to_scipy(rd.hclust_points(points(n), path.stem)))
            yield race(
                f"rbridge-dendro compare, n = {n:,}",
                lambda paths=paths: command("-m", "rbridge_dendro", "compare", *paths).stdout,
                {"a scipy script": lambda paths=paths: command("-c", script, *paths).stdout},
                lambda report, correlation: correlation and correlation in report,
            )


def bench_conformance():
    """There is no peer, so pytest running the same cases stands in."""
    tests = fixtures_folder().parent / "tests" / "parity" / "test_recorded.py"
    yield race(
        "rbridge-dendro conformance",
        lambda: command("-m", "rbridge_dendro", "conformance").returncode,
        {"pytest": lambda: command("-m", "pytest", "-q", tests).returncode},
        lambda ours, theirs: ours == theirs == 0,
        target=None,
    )

"""Mode clustering beside DBSCAN and HDBSCAN, whose core clusters and tree are the same."""

import io
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree
from sklearn.cluster import DBSCAN

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed, timed_in_r


def blobs(n, width=3, n_blobs=300):
    """Gaussian blobs of unit spread, with a fifth of the points as uniform noise."""
    rng = np.random.default_rng(0)
    side = 25 * n_blobs ** (1 / width)
    centres = rng.uniform(0, side, (n_blobs, width))
    points = centres[rng.integers(n_blobs, size=n)] + rng.normal(size=(n, width))
    noise = rng.random(n) < 0.2
    points[noise] = rng.uniform(0, side, (noise.sum(), width))
    return points


def volume(n):
    """A smooth random volume in which `n` voxels, a twelfth of all, are above 0."""
    side = round((12 * n) ** (1 / 3))
    values = gaussian_filter(np.random.default_rng(0).normal(size=(side,) * 3), side / 50)
    return values - np.partition(values, -n - 1, axis=None)[-n - 1]


def voxels(n):
    return np.ascontiguousarray(2.0 * np.argwhere(volume(n) > 0))


def renumbered(labels):
    return pd.factorize(np.append(0, labels))[0][1:]


def core_clusters(points, radius, threshold):
    model = DBSCAN(eps=radius, min_samples=threshold + 1).fit(points)
    labels = np.zeros(len(points), int)
    labels[model.core_sample_indices_] = model.labels_[model.core_sample_indices_] + 1
    return labels


def same_clusters(found, labels):
    return np.array_equal(found.labels, renumbered(labels))


def against_dbscan(name, points, radius, threshold, target=2.0):
    ours = partial(rd.mode_cluster, points, radius, threshold)
    peers = {"scikit-learn DBSCAN": partial(core_clusters, points, radius, threshold)}
    return race(f"mode_cluster, {len(points):,} {name}", ours, peers, same_clusters, target)


def peak_bytes(work):
    work()
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def bench_cluster():
    for n in (200_000, 1_000_000):
        for name, points, *cut in [
            ("in blobs", blobs(n, n_blobs=n // 700), 0.8, 10),
            ("voxels", voxels(n), 2, 4),
        ]:
            size = peak_bytes(partial(rd.mode_cluster, points, *cut)) / n
            require(size < 200, f"{name}: {size:.0f} bytes a point")
            yield against_dbscan(f"{name} ({size:.0f} bytes a point)", points, *cut, target=10)


def bench_shapes():
    yield against_dbscan("in blobs", blobs(100, n_blobs=3), 1.5, 4)
    yield against_dbscan("in blobs", blobs(5000, n_blobs=10), 0.8, 10)
    yield against_dbscan("in 2-D", blobs(200_000, 2), 0.3, 10)
    yield against_dbscan("in 5-D", blobs(50_000, 5, 50), 1.3, 10)
    yield against_dbscan("in 10-D", blobs(20_000, 10, 20), 2.5, 10)
    yield against_dbscan("in 50-D", blobs(10_000, 50, 20), 8.5, 10)
    yield against_dbscan("with an outlier", np.vstack([blobs(200_000), [1e15] * 3]), 0.8, 10)
    yield against_dbscan("with a huge radius", blobs(5000), 1e6, 10)
    yield against_dbscan("copies", np.ones((5000, 3)), 1, 10)
    points = blobs(200_000)
    ours, found = timed(partial(rd.mode_cluster, points, 0.8, 10))
    call = "dbscan::dbscan(x, 0.8, 11, borderPoints = FALSE)"
    peer, labels = timed_in_r("", call, "result$cluster", x=points)
    require(same_clusters(found, labels), "the clusters differ from R's")
    yield Row("mode_cluster, 200,000 in blobs", ours, "R dbscan", peer)


def bench_density():
    def counted(points, radius):
        return KDTree(points).query_ball_point(points, radius, return_length=True, workers=-1) > 5

    for name, points, radius in [("in blobs", blobs(200_000), 0.8), ("voxels", voxels(200_000), 2)]:
        ours, peer = partial(rd.dense_points, points, radius, 5), partial(counted, points, radius)
        yield race(f"dense_points, 200,000 {name}", ours, {"scipy KDTree": peer}, np.array_equal)


def bench_rules():
    """No other program has these at this size. Each may take ten times as long as "nn"."""
    for name, points, *cut in [
        ("in blobs", blobs(200_000), 0.8, 10),
        ("voxels", voxels(200_000), 2, 4),
    ]:
        cluster = partial(rd.mode_cluster, points, *cut)
        plain, found = timed(cluster)
        title = f"200,000 {name}, {found.n_clusters} clusters"
        for rule in ("rj", "everitt"):
            ours, merged = timed(partial(cluster, merge=rule))
            require(np.array_equal(merged.dense, found.dense), f"{rule} changes the dense points")
            yield Row(f"{rule}, {title}", ours, "our nn", plain, 0.1)
        for between in ("centroid", "nn"):
            ours, ratio = timed(partial(found.variance_ratio, between))
            require(0 < ratio < np.inf, f"the {between} ratio is {ratio}")
            yield Row(f"{between} ratio, {title}", ours, "our nn", plain, 0.1)


def bench_tree():
    from fast_hdbscan.cluster_trees import mst_to_linkage_tree
    from fast_hdbscan.hdbscan import compute_minimum_spanning_tree

    def peer_tree(points):
        edges = compute_minimum_spanning_tree(points, min_samples=10)[0]
        return mst_to_linkage_tree(edges[np.argsort(edges[:, 2])])

    def same_heights(tree, linkage):  # The peer works in single precision.
        return np.allclose(tree.height, linkage[:, 2], rtol=1e-4, atol=1e-4)

    peer_tree(blobs(500))
    for name, points in [
        ("in blobs", blobs(2000)),
        ("in blobs", blobs(200_000)),
        ("voxels", voxels(200_000)),
        ("in 10-D", blobs(20_000, 10, 20)),
    ]:
        ours, peers = (
            partial(rd.mode_tree, points, 10),
            {"fast_hdbscan": partial(peer_tree, points)},
        )
        yield race(f"mode_tree, {len(points):,} {name}", ours, peers, same_heights, 1)


def bench_sweep():
    points, radii = blobs(50_000, n_blobs=75), [0.6, 0.7, 0.8, 0.9, 1.0]

    def one_by_one():
        return [core_clusters(points, radius, 10) for radius in radii]

    peers = {"scikit-learn DBSCAN at 5 radii": one_by_one}
    yield race(
        "mode_sweep, 50,000 in blobs, 5 radii",
        lambda: list(rd.mode_sweep(points, 10, radii)),
        peers,
        lambda ours, theirs: all(map(same_clusters, ours, theirs)),
    )
    yield race(
        "mode_surface, 50,000 in blobs, 5 radii, with both ratios",
        partial(rd.mode_surface, points, radii, 10),
        peers,
        lambda ours, theirs: ours["n_clusters"].tolist() == [labels.max() for labels in theirs],
    )
    tree_time, tree = timed(partial(rd.mode_tree, points, 10))
    ours, table = timed(lambda: rd.mode_sweep(points, 10).to_frame())
    last = table.iloc[-1]
    require(last["n_clusters"] == rd.cutree(tree, h=last["radius"]).max(), "the last cut differs")
    yield Row(f"mode_sweep, Wishart's {len(table):,} radii", ours, "our mode_tree", tree_time, 0.5)


TEXT_SCRIPT = """
import sys, pandas as pd
from sklearn.cluster import DBSCAN
table = pd.read_csv(sys.argv[1], sep=" ", header=None)
model = DBSCAN(eps=0.8, min_samples=11).fit(table)
table["cluster"] = model.labels_ + 1
table.iloc[model.core_sample_indices_].to_csv(sys.stdout, index=False)
"""
VOLUME_SCRIPT = """
import sys, nibabel as nib, numpy as np
from sklearn.cluster import DBSCAN
image = nib.load(sys.argv[1])
indices = np.argwhere(image.get_fdata() > 0)
model = DBSCAN(eps=2, min_samples=5).fit(nib.affines.apply_affine(image.affine, indices))
labels, core = np.zeros(image.shape, np.int32), model.core_sample_indices_
labels[tuple(indices[core].T)] = model.labels_[core] + 1
nib.Nifti1Image(labels, image.affine).to_filename(sys.argv[2])
"""


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def bench_command():
    import nibabel as nib

    command = partial(python, "-m", "rbridge_dendro", "modecluster")

    def same_column(*runs):
        return np.array_equal(*(pd.read_csv(io.BytesIO(run.stdout))["cluster"] for run in runs))

    with tempfile.TemporaryDirectory() as folder:
        text, image, ours, theirs = (Path(folder, n) for n in ("p.txt", "v.nii", "a.nii", "b.nii"))
        for n in (2000, 1_000_000):
            np.savetxt(text, blobs(n, n_blobs=n // 700), "%.6f")
            yield race(
                f"modecluster, {n:,} points of text",
                partial(command, text, "-r", 0.8, "-t", 10),
                {"pandas and scikit-learn script": partial(python, "-c", TEXT_SCRIPT, text)},
                same_column,
                2 if n > 2000 else None,
            )
        nib.Nifti1Image(volume(1_000_000), np.diag([2, 2, 2, 1])).to_filename(image)
        yield race(
            "modecluster, 1,000,000 voxels of NIfTI",
            partial(command, image, "--above", 0, "-r", 2, "-t", 4, "-o", ours),
            {
                "nibabel and scikit-learn script": partial(
                    python, "-c", VOLUME_SCRIPT, image, theirs
                )
            },
            lambda *_: np.array_equal(nib.load(ours).dataobj, nib.load(theirs).dataobj),
        )

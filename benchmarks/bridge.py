"""Dendrograms, R's files, rpy2, Newick, scipy and scikit-learn, each beside its peer."""

import subprocess
import tempfile
import warnings
from functools import cache
from pathlib import Path

import fastcluster
import numpy as np
from scipy.cluster import hierarchy

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed, timed_in_r

# R's copy of the tree that `tree(n)` gives.
R_TREE = """
tree <- structure(list(merge = matrix(as.integer(merge), ncol = 2), height = height,
                       order = as.integer(order), labels = paste0("row ", seq_along(order))),
                  class = "hclust")
rm(merge, order)
"""
R_DEND = R_TREE + "dend <- as.dendrogram(tree)\n"


def points(n):
    return np.random.default_rng(n).normal(size=(n, 4))


@cache
def tree(n, method="ward"):
    z = fastcluster.linkage_vector(points(n), method)
    return rd.from_scipy(z, [f"row {i + 1}" for i in range(n)])


def fresh(obj):
    """A copy that has cached nothing."""
    return obj.with_labels(obj.labels)


def beside_r(work, ours, answer, r_setup, r_work, r_answer, of=None, target=2.0, **arrays):
    if of is not None:
        arrays |= {"merge": of.merge, "height": of.height, "order": of.order + 1}
    our_time, result = timed(ours)
    r_time, expected = timed_in_r(r_setup, r_work, r_answer, **arrays)
    require(np.array_equal(answer(result), expected), f"{work}: the answer differs from R's")
    return Row(work, our_time, "R", r_time, target)


def leaves(dend):
    return rd.order_dendrogram(dend) + 1


def operations(n, method):
    source, wts = tree(n, method), points(n)[:, 0]
    dend, h = rd.as_dendrogram(source), np.quantile(source.height, 0.95)
    size = f"{n:,} leaves, {method}"
    yield beside_r(
        f"as_dendrogram, {size}",
        lambda: rd.as_dendrogram(fresh(source)),
        leaves,
        *(R_TREE, "as.dendrogram(tree)", "order.dendrogram(result)", source),
        target=50 if n >= 10_000 else 2,
    )
    calls = {
        "as_hclust": (
            rd.as_hclust,
            lambda t: t.merge.ravel("F"),
            "as.hclust(dend)",
            "result$merge",
        ),
        "rev": (rd.rev, leaves, "rev(dend)", "unlist(result)"),
        "reorder": (lambda d: rd.reorder(d, wts), leaves, "reorder(dend, wts)", "unlist(result)"),
        "merge": (lambda d: rd.merge(d, d), leaves, "merge(dend, dend)", "unlist(result)"),
        "cut": (
            lambda d: rd.cut(d, h),
            lambda parts: [branch.members for branch in parts.lower],
            *("cut(dend, h)$lower", "sapply(result, nobs)"),
        ),
        "cut, with every branch built": (
            lambda d: list(rd.cut(d, h).lower),
            lambda lower: [branch.members for branch in lower],
            *("cut(dend, h)$lower", "sapply(result, nobs)"),
        ),
        "labels": (rd.labels, lambda x: [len(x)], "labels(dend)", "length(result)"),
        "outline": (
            rd.Dendrogram.outline,
            lambda text: [text.count("\n") + 1],
            *("{ sink('out'); str(dend); sink() }", "length(readLines('out'))"),
        ),
    }
    for name, (call, answer, *in_r) in calls.items():
        work = f"{name}, {size}"
        # R hands out branches that already exist, so building them all has no target.
        given = {"wts": wts, "h": [h], "target": None if "every branch" in name else 2}
        yield beside_r(work, lambda c=call: c(fresh(dend)), answer, R_DEND, *in_r, source, **given)


def bench_small_dendrograms():
    yield from operations(150, "single")


def bench_large_dendrograms():
    yield from operations(10_000, "ward")


def bench_dist_files():
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.rds"), Path(folder, "theirs.rds")
        for n, compress in ((300, True), (5000, False), (5000, True)):
            d, flag = rd.dist(points(n)), str(compress).upper()
            size = f"dist of {n:,}, {'gzip' if compress else 'uncompressed'}"
            yield beside_r(
                f"write_rds, {size}",
                lambda d=d, compress=compress: rd.write_rds(d, ours, compress),
                lambda _: [1],
                "d <- dist(x)",
                f"saveRDS(d, '{theirs}', compress = {flag})",
                f"identical(c(readRDS('{ours}')), c(d))",
                target=1,
                x=points(n),
            )
            yield beside_r(
                f"read_rds, {size}",
                lambda: rd.read_rds(theirs),
                np.asarray,
                *("", f"readRDS('{theirs}')", "result"),
                target=1,
            )


def bench_tree_files():
    import rdata.parser
    import rdata.unparser

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for n in (200, 20_000):
            source, path = tree(n), Path(folder, "tree.rds")
            for name, obj in {"hclust": source, "dend": rd.as_dendrogram(source)}.items():
                size = f"{type(obj).__name__} of {n:,}"
                rd.write_rds(obj, path)
                subprocess.run(
                    ["Rscript", "-e", f"saveRDS(readRDS('{path}'), '{path}')"], check=True
                )
                read_time, read = timed(lambda path=path: rd.read_rds(path))
                require(read == obj, f"{size} changed on its way through R")
                peer_time, parsed = timed(lambda p=path: rdata.parser.parse_file(p), warm_up=False)
                target = 20 if name == "dend" and n > 200 else 2
                yield Row(f"read_rds, {size}", read_time, "rdata", peer_time, target)
                r_time, _ = timed_in_r("", f"readRDS('{path}')", "1")
                yield Row(f"read_rds, {size}", read_time, "R", r_time, None)
                copy = Path(folder, "copy.rds")
                write_time, _ = timed(lambda obj=obj, copy=copy: rd.write_rds(fresh(obj), copy))
                peer_time, _ = timed(
                    lambda c=copy, p=parsed: rdata.unparser.unparse_file(c, p), warm_up=False
                )
                yield Row(f"write_rds, {size}", write_time, "rdata", peer_time, min(target, 5))
                r_time, _ = timed_in_r(f"x <- readRDS('{path}')", "saveRDS(x, 'copy')", "1")
                yield Row(f"write_rds, {size}", write_time, "R", r_time, None)


def bench_workspaces():
    with tempfile.TemporaryDirectory() as folder:
        path, objects = Path(folder, "a.RData"), {"tree": tree(2000), "d": rd.dist(points(2000))}
        yield beside_r(
            "write_rdata, hclust and dist of 2,000",
            lambda: rd.write_rdata(objects, path),
            lambda _: objects["d"].values,
            *(f"load('{path}')", "save(tree, d, file = 'copy')", "d"),
            target=1,
        )
        yield beside_r(
            "read_rdata, hclust and dist of 2,000",
            lambda: rd.read_rdata(path),
            lambda read: read["tree"].height,
            *("", f"load('{path}')", "tree$height"),
            target=1,
        )


def walked(node):
    """What people write with rpy2 alone: the attributes of every node."""
    rows, pending = [], [node]
    while pending:
        node = pending.pop()
        rows.append({name: node.do_slot(name)[0] for name in node.list_attrs()})
        pending.extend(() if "leaf" in rows[-1] else list(node)[::-1])
    return rows


def bench_rpy2():
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri

    for n in (200, 10_000):
        dend = rd.as_dendrogram(tree(n))
        in_r = rd.to_r(dend)
        yield race(
            f"from_r, dendrogram of {n:,}",
            lambda in_r=in_r: rd.from_r(in_r),
            {"a walk through rpy2": lambda in_r=in_r: walked(in_r)},
            lambda ours, rows: ours.walk.heights.tolist() == [row["height"] for row in rows],
        )
        flat = rd.to_r(tree(n))
        yield race(
            f"to_r, dendrogram of {n:,}",
            lambda dend=dend: rd.to_r(fresh(dend)),
            {"as.dendrogram in R": lambda flat=flat: robjects.r["as.dendrogram"](flat)},
            lambda ours, theirs: robjects.r["identical"](ours, theirs)[0],
        )
    d = rd.dist(points(5000))
    in_r = rd.to_r(d)
    # Both sides of these two are one copy of the values, so they can only be level.
    yield race(
        "from_r, dist of 5,000",
        lambda: rd.from_r(in_r),
        {"a bare copy": lambda: np.array(in_r.memoryview())},
        np.array_equal,
        target=None,
    )
    yield race(
        "to_r, dist of 5,000",
        lambda: rd.to_r(d),
        {"numpy2ri": lambda: numpy2ri.converter.py2rpy(d.values)},
        lambda ours, theirs: np.array_equal(ours.memoryview(), theirs.memoryview()),
        target=None,
    )


def bench_newick():
    with tempfile.TemporaryDirectory() as folder:
        for n in (200, 10_000):
            source = tree(n).with_labels([f"t{i}" for i in range(n)])
            text, path = rd.to_newick(source), Path(folder, "tree.tre")
            path.write_text(text + "\n")
            setup = f"library(ape); text <- readLines('{path}')"
            yield beside_r(
                f"to_newick, {n:,} leaves",
                lambda source=source: rd.to_newick(fresh(source)),
                lambda ours, text=text: [ours == text],
                f"{R_TREE}tree$labels <- paste0('t', 1:{n} - 1); {setup}",
                *("write.tree(as.phylo(tree))", "result == text", source),
            )
            yield beside_r(
                f"from_newick, {n:,} leaves",
                lambda text=text: rd.from_newick(text),
                lambda dend: [int(label[1:]) for label in dend.labels],
                *(setup, "read.tree(text = text)", "as.integer(substring(result$tip.label, 2))"),
            )


def sklearn_recipe(model):
    """The linkage matrix as users of scikit-learn build it, counting leaves in a loop."""
    sizes = [1] * model.n_leaves_
    for left, right in model.children_:
        sizes.append(sizes[left] + sizes[right])
    return np.column_stack([model.children_, model.distances_, sizes[model.n_leaves_ :]])


def bench_scipy():
    from sklearn.cluster import AgglomerativeClustering

    for n in (200, 10_000):
        z = rd.to_scipy(tree(n))
        yield race(
            f"from_scipy, {n:,} leaves",
            lambda z=z: rd.from_scipy(z),
            {"scipy to_tree": lambda z=z: hierarchy.to_tree(z)},
            lambda ours, root: ours.order.tolist() == root.pre_order(),
        )
        yield race(
            f"to_scipy, {n:,} leaves",
            lambda n=n: rd.to_scipy(fresh(tree(n))),
            {
                "scipy from_mlab_linkage": lambda z=z: hierarchy.from_mlab_linkage(
                    z[:, :3] + [1, 1, 0]
                )
            },
            np.array_equal,
            target=None,
        )
        model = AgglomerativeClustering(linkage="single", compute_distances=True).fit(points(n))
        yield race(
            f"from_sklearn, {n:,} leaves",
            lambda model=model: rd.from_sklearn(model),
            {"a Python loop": lambda model=model: sklearn_recipe(model)},
            lambda ours, z: np.array_equal(rd.to_scipy(ours), z),
        )

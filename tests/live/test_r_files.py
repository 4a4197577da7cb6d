"""R judges what is written to its files, and the operations on dendrograms."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from support.live_r import FIXTURES, run_r

import rbridge_dendro as rd
from rbridge_dendro.parity.cases import Grade
from rbridge_dendro.parity.recorded import bridge as recorded


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The fixtures, made afresh by this R from another seed."""
    folder = tmp_path_factory.mktemp("made")
    subprocess.run(["Rscript", FIXTURES / "make.R", "7"], cwd=folder, check=True)
    return folder


def test_fresh_cases_are_bit_equal(made):
    outcomes = {str(case): case.outcome() for case in recorded.cases(made)}
    assert len(outcomes) > 150
    assert {k: v for k, v in outcomes.items() if v.grade != Grade.BIT_EQUAL} == {}


def test_objects_come_back_identical_in_every_format(made):
    objects = rd.read_rds(made / "objects.rds")
    for version in (2, 3):
        for compress in (False, "gzip", "bzip2", "xz"):
            rd.write_rds(objects, made / f"back-{version}-{compress}.rds", compress, version)
            rd.write_rdata(objects, made / f"back-{version}-{compress}.RData", compress, version)
    rd.write_rds(rd.read_rds(made / "vectors-3-gzip.rds"), made / "vectors.rds")
    run_r(
        """
        objects <- readRDS("objects.rds")
        stopifnot(length(Sys.glob("back-*")) == 16)
        for (file in Sys.glob("back-*.rds")) same(readRDS(file), objects)
        for (file in Sys.glob("back-*.RData")) same(mget(load(file, e <- new.env()), e), objects)
        vectors <- readRDS("vectors-3-gzip.rds")
        vectors$raw <- 1:2
        same(readRDS("vectors.rds"), vectors)
        """,
        made,
    )


def test_operations_give_identical_dendrograms(made):
    objects = rd.read_rds(made / "objects.rds")
    rd.write_rds([recorded.result(r, objects) for r in recorded.records(made)], made / "ours.rds")
    run_r(
        """
        theirs <- readRDS("results.rds")
        trees <- vapply(theirs, inherits, NA, "dendrogram")
        same(setNames(readRDS("ours.rds"), seq_along(theirs))[trees],
             setNames(theirs, seq_along(theirs))[trees])
        """,
        made,
    )


def test_functions_models_and_environments_in_a_list_survive(tmp_path):
    run_r(
        """
        e <- new.env(); e$self <- e; e$step <- 2; lockBinding("step", e)
        f <- compiler::cmpfun(function(x, ...) { for (i in 1:2) x <- x + step; x })
        environment(f) <- e
        saveRDS(list(f = f, e = e, fit = lm(dist ~ speed, cars), class = getClass("numeric"),
                     call = quote(a[, 1]$b(c = NULL)), primitive = sum, own = stats::cutree),
                "a.rds")
        """,
        tmp_path,
    )
    rd.write_rds(rd.read_rds(tmp_path / "a.rds"), tmp_path / "b.rds")
    run_r(
        """
        a <- readRDS("a.rds"); b <- readRDS("b.rds")
        same(b[-(1:2)], a[-(1:2)])
        stopifnot(b$f(1) == 5, identical(b$e$self, environment(b$f)), bindingIsLocked("step", b$e))
        """,
        tmp_path,
    )


def test_trees_within_the_results_of_packages_are_read_and_go_back(tmp_path):
    run_r(
        """
        tree <- hclust(eurodist); dend <- as.dendrogram(tree)
        drawn <- structure(list(name = "layout"), class = c("gtable", "grob"))
        map <- structure(list(tree_row = tree, tree_col = NA, gtable = drawn), class = "pheatmap")
        deep <- structure(list(call = list(t = list(tree = tree))), class = "HCPC")
        pair <- dendextend::dendlist(dend, rev(dend))
        days <- data.frame(day = as.Date(c("1960-02-29", NA)),
                           time = as.POSIXct(c("2020-01-01", NA), tz = "UTC"))
        twins <- cluster::agnes(USArrests, metric = "manhattan", keep.diss = FALSE)
        pruned <- dendextend::prune(dend, "Rome")
        save(map, deep, pair, days, twins, pruned, file = "a.RData")
        """,
        tmp_path,
    )
    objects = rd.read_rdata(tmp_path / "a.RData")
    tree = rd.hclust(rd.datasets.eurodist())
    assert objects["map"]["tree_row"] == objects["deep"]["call"]["t"]["tree"] == tree
    assert objects["twins"].dist_method == "manhattan"
    rd.write_rdata({**objects, "parts": rd.cut(objects["pruned"], 1500)}, tmp_path / "b.RData")
    run_r(
        """
        theirs <- mget(load("a.RData")); theirs$parts <- cut(pruned, 1500)
        same(mget(load("b.RData")), theirs)
        """,
        tmp_path,
    )


def test_trees_built_in_python_equal_rs_and_work_there(tmp_path):
    d = rd.dist(rd.scale(rd.datasets.usarrests()))
    tree = rd.hclust(d, "ward.D2")
    dend = rd.as_dendrogram(tree, hang=0.1)
    ours = {
        "d": d,
        "tree": tree,
        "dend": dend,
        "back": rd.as_hclust(dend),
        "groups": rd.cutree(tree, 4),
        "missing": rd.dist([[1, np.nan], [np.nan, 2], [3, 4]]),
        "unlabelled": rd.hclust(rd.as_dist([1.0, 3.0, 2.0])),
        "agnes": rd.agnes(d, "ward"),
        "diana": rd.diana(d),
        "multi": rd.linkage(rd.dist(pd.Series([0, 1, 2, 9], list("abcd"))), "single"),
        "red": dend.with_attribute("edgePar", {0: {"col": "red", "lwd": [1, 2.5]}}),
    }
    rd.write_rds(ours, tmp_path / "ours.rds")
    run_r(
        """
        ours <- readRDS("ours.rds"); pdf(NULL)
        d <- dist(scale(USArrests)); tree <- hclust(d, "ward.D2"); dend <- as.dendrogram(tree, 0.1)
        theirs <- list(d, tree, dend, as.hclust(dend), cutree(tree, 4),
                       dist(rbind(c(1, NA), c(NA, 2), 3:4)),
                       hclust(structure(c(1, 3, 2), Size = 3L, class = "dist")))
        same(ours[1:7], lapply(theirs, uncalled))
        twins <- list(cluster::agnes(d, method = "ward"), cluster::diana(d))
        same(lapply(ours[8:9], uncalled), lapply(twins, uncalled))
        for (x in ours[c("tree", "back", "agnes", "diana", "multi", "red")]) { print(x); plot(x) }
        plot(ours$tree)
        same(list(rect.hclust(ours$tree, 3), cutree(ours$tree, h = 5), as.dendrogram(ours$tree),
                  cophenetic(ours$tree), cutree(as.hclust(ours$agnes), 3),
                  dendextend::color_branches(ours$dend, k = 3), dendextend::cutree(ours$dend, 3)),
             list(rect.hclust(tree, 3), cutree(tree, h = 5), as.dendrogram(tree),
                  cophenetic(tree), cutree(as.hclust(twins[[1]]), 3),
                  dendextend::color_branches(dend, k = 3), dendextend::cutree(dend, 3)))
        stopifnot(sort(lengths(unclass(ours$multi))) == c(1, 3),
                  as.matrix(cophenetic(ours$multi))["a", c("b", "c", "d")] == c(1, 1, 7))
        edges <- unlist(dendextend::get_leaves_edgePar(ours$red)[labels(dend) == "Alabama"], FALSE)
        same(edges, list(col = "red", lwd = c(1, 2.5)))
        """,
        tmp_path,
    )


def test_the_deepest_chain_that_r_saves(tmp_path):
    run_r(
        """
        leaf <- function(i) structure(i, members = 1L, height = 0, label = i, leaf = TRUE)
        d <- leaf(1L)
        for (i in 2:20000) {
          d <- list(leaf(i), d)
          attributes(d) <- list(members = i, height = i + 0, midpoint = 0.5)
        }
        class(d) <- "dendrogram"
        saveRDS(d, "chain.rds", compress = FALSE)
        """,
        tmp_path,
    )
    chain = rd.read_rds(tmp_path / "chain.rds")
    assert (chain.order == np.arange(20_000)[::-1]).all()
    rd.write_rds(chain, tmp_path / "back.rds")
    run_r('same(list(unlist(readRDS("back.rds"))), list(20000:1))', tmp_path)


def test_ape_reads_our_newick_and_we_read_apes(tmp_path):
    tree = rd.hclust(rd.datasets.eurodist(), "average").with_labels(None)
    (tmp_path / "ours.tre").write_text(rd.to_newick(tree, digits=17))
    run_r(
        """
        tree <- hclust(eurodist, "average"); tree$labels <- NULL
        stopifnot(all.equal(ape::read.tree("ours.tre"), ape::as.phylo(tree), tolerance = 1e-15))
        set.seed(1); ape::write.tree(ape::rcoal(30), "level.tre")
        ape::write.tree(ape::rtree(30), "uneven.tre")
        level <- ape::read.tree("level.tre"); uneven <- ape::read.tree("uneven.tre")
        saveRDS(list(as.dist(cophenetic(level)), ape::node.depth.edgelength(uneven)[1:30]),
                "ape.rds")
        """,
        tmp_path,
    )
    distances, depths = rd.read_rds(tmp_path / "ape.rds")
    level, uneven = (
        rd.from_newick((tmp_path / f).read_text()) for f in ("level.tre", "uneven.tre")
    )
    assert level.labels.equals(distances.labels)
    np.testing.assert_allclose(rd.ultrametric(level).values, distances.values, rtol=1e-9)
    np.testing.assert_allclose((uneven.height - uneven.leaf_heights) / 2, depths, rtol=1e-12)
    assert rd.to_newick(uneven) == (tmp_path / "uneven.tre").read_text().strip()

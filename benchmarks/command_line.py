"""Reading and writing files, and whole commands from start to finish."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

import rbridge_dendro as rd
from benchmarks.harness import Row, race, require, timed, timed_in_r
from rbridge_dendro.files.objects import save

OURS = [sys.executable, "-m", "rbridge_dendro"]
SCIPY_CLUSTER = """
import sys, pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
x = pd.read_csv(sys.argv[1], index_col=0)
pd.Series(fcluster(linkage(x, "average"), 4, "maxclust"), x.index).to_csv(sys.stdout)
"""
R_CLUSTER = """
x <- read.csv(commandArgs(TRUE)[1], row.names = 1)
write.csv(cutree(hclust(dist(x), "average"), 4))
"""
R_CONVERT = """
files <- commandArgs(TRUE)
saveRDS(as.dist(read.csv(files[1], row.names = 1)), files[2])
"""


def run(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


def table(rows, columns):
    values = np.random.default_rng(rows).normal(size=(rows, columns)).round(6)
    return pd.DataFrame(values, index=[f"s{row}" for row in range(rows)]).add_prefix("x")


def close(ours, theirs):
    return np.allclose(np.asarray(ours), np.asarray(theirs), rtol=1e-12, atol=0)


def same_clusters(*outputs):
    ours, theirs = (pd.read_csv(io.BytesIO(out)).iloc[:, 1].factorize()[0] for out in outputs)
    return np.array_equal(ours, theirs)


def bench_start_up():
    """The README's first command may take twice as long as importing its peers."""
    peer, _ = timed(lambda: run(sys.executable, "-c", "import pandas, scipy.cluster.hierarchy"))
    first_command = [*OURS, "cluster", "usarrests", "--scale", "-m", "ward.D2"]
    for work, command, target in (
        ("import rbridge_dendro", [sys.executable, "-c", "import rbridge_dendro"], 1),
        ("--help", [*OURS, "--help"], 1),
        ("cluster usarrests", first_command, 0.5),
    ):
        ours, _ = timed(lambda command=command: run(*command))
        yield Row(work, ours, "import pandas, scipy.cluster.hierarchy", peer, target)

    def first_time_ever():
        with tempfile.TemporaryDirectory() as empty:
            run("env", f"NUMBA_CACHE_DIR={empty}", *first_command)

    yield Row("cluster usarrests, compiling", timed(first_time_ever, False)[0], "limit", 8, 1)


def bench_commands():
    """Small inputs measure only the start-up, and so have no target."""
    with tempfile.TemporaryDirectory() as folder:
        path, out, r_out = (Path(folder, name) for name in ("x.csv", "d.rds", "r.rds"))
        for rows, target in ((200, None), (12_000, 2)):
            table(rows, 10).to_csv(path)
            peers = {
                "pandas and scipy": lambda: run(sys.executable, "-c", SCIPY_CLUSTER, path),
                "Rscript": lambda: run("Rscript", "-e", R_CLUSTER, path),
            }
            yield race(
                f"cluster, {rows:,} x 10",
                lambda: run(*OURS, "cluster", path, "-m", "average", "-k", 4),
                peers,
                same_clusters,
                target,
            )
        for rows, target in ((100, None), (2_000, 2)):
            save(rd.dist(table(rows, 3)), path)
            yield race(
                f"convert, distances of {rows:,} from CSV to .rds",
                lambda: run(*OURS, "convert", path, out),
                {"Rscript": lambda: run("Rscript", "-e", R_CONVERT, path, r_out)},
                lambda *_: rd.read_rds(out) == rd.read_rds(r_out),
                target,
            )


def beside_r_and_pandas(work, read, r_call, with_pandas, target=2):
    """The reader is built on pandas and does more, so pandas is shown without a target."""
    ours, result = timed(read)
    in_r, numbers = timed_in_r("", r_call, "unlist(result, use.names = FALSE)")
    require(np.array_equal(np.asarray(result).ravel("F"), numbers), f"{work}: not R's bits")
    yield Row(work, ours, "R", in_r, target)
    yield race(work, read, {"pandas": with_pandas}, close, target=None)


def bench_read():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.csv")
        for rows, columns, target in ((50, 4, None), (100_000, 10, 2), (200, 5_000, 2)):
            table(rows, columns).to_csv(path)
            yield from beside_r_and_pandas(
                f"read_table, {rows:,} x {columns:,}",
                lambda: rd.read_table(path),
                f'read.csv("{path}", row.names = 1)',
                lambda: pd.read_csv(path, index_col=0),
                target,
            )
        table(1_000_000, 3).to_csv(path, sep=" ", header=False, index=False)
        yield from beside_r_and_pandas(
            "read_table, 1,000,000 points between spaces",
            lambda: rd.read_table(path),
            f'read.table("{path}")',
            lambda: pd.read_csv(path, sep=r"\s+", header=None),
        )
        save(rd.dist(table(1_500, 3)), path)
        yield from beside_r_and_pandas(
            "read_dist, 1,500 objects",
            lambda: rd.read_dist(path),
            f'as.dist(read.csv("{path}", row.names = 1))',
            lambda: squareform(pd.read_csv(path, index_col=0), checks=False),
        )
        book = Path(folder, "x.xlsx")
        table(5_000, 10).to_excel(book)
        peers = {"pandas": lambda: pd.read_excel(book, index_col=0)}
        yield race(
            "read_table, .xlsx of 5,000 x 10", lambda: rd.read_table(book), peers, close, None
        )


def bench_write():
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.csv"), Path(folder, "theirs.csv")
        d = rd.dist(table(800, 3))
        yield race(
            "distances of 800 to CSV",
            lambda: save(d, ours),
            {"pandas": lambda: d.to_frame().to_csv(theirs)},
            lambda *_: close(rd.read_dist(ours), rd.read_dist(theirs)),
        )
        d, archive, bare = rd.dist(table(5_000, 3)), Path(folder, "d.npz"), Path(folder, "b.npz")
        yield race(
            "write_npz and read_npz, distances of 5,000",
            lambda: (rd.write_npz(d, archive), rd.read_npz(archive).values)[1],
            {"NumPy": lambda: (np.savez(bare, d=d.values), np.load(bare)["d"])[1]},
            np.array_equal,
            target=None,
        )

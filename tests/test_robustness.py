"""Threads, forks, Ctrl-C, progress bars and read-only installs."""

import _thread
import io
import multiprocessing
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.tables import table

import rbridge_dendro as rd
from rbridge_dendro.runtime import progress, threads
from rbridge_dendro.runtime.atomic import atomic_path

POINTS = table("one decimal", 3000, seed=0)


def whole_analysis(_=None):
    d = rd.dist(rd.scale(POINTS))
    tree = rd.hclust(d, "average")
    return [
        tree,
        rd.hclust_points(POINTS, "single"),
        rd.linkage(round(d, 2)),
        rd.cophenetic(tree).values[::97].tolist(),
        rd.measures(tree, d).to_dict(),
        rd.mode_cluster(POINTS, 0.15, 8),
    ]


@pytest.fixture(scope="module")
def on_one_thread():
    rd.set_threads(1)
    try:
        return whole_analysis()
    finally:
        rd.set_threads(None)


@pytest.mark.parametrize("count", [2, 5])
def test_any_thread_count_gives_the_same(count, on_one_thread, monkeypatch):
    monkeypatch.setenv("RBRIDGE_DENDRO_THREADS", str(count))
    assert whole_analysis() == on_one_thread


def test_calls_from_several_threads_give_the_same(on_one_thread):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(whole_analysis, range(4))) == [on_one_thread] * 4


@pytest.mark.parametrize("start", sorted({"fork"} & set(multiprocessing.get_all_start_methods())))
def test_calls_after_a_fork_give_the_same(start, on_one_thread):
    whole_analysis()
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert pool.apply_async(whole_analysis).get(timeout=120) == on_one_thread


def test_the_thread_limit_holds(monkeypatch):
    monkeypatch.setenv("RBRIDGE_DENDRO_THREADS", "1")
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    assert rd.hclust(rd.dist(POINTS), "average").n_leaves == len(POINTS)


def test_a_bad_thread_limit_is_named(monkeypatch):
    with pytest.raises(rd.InputError, match="count must be a whole number"):
        rd.set_threads(0)
    monkeypatch.setenv("RBRIDGE_DENDRO_THREADS", "many")
    with pytest.raises(rd.InputError, match="RBRIDGE_DENDRO_THREADS"):
        rd.dist(POINTS)


def test_a_failed_task_stops_the_rest():
    started = []

    def work(task):
        started.append(task)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        threads.run_tasks(work, range(1000), "work")
    assert len(started) <= threads.thread_count()


def test_ctrl_c_reaches_a_watched_kernel():
    def work(signals):
        _thread.interrupt_main()
        while not signals[threads.STOP]:
            pass

    with pytest.raises(KeyboardInterrupt):
        threads.run_watched(work, 1, 10**12, "work")


def test_progress_is_drawn_only_on_request(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", io.StringIO())
    rd.hclust([1, 2, 3])
    assert sys.stderr.getvalue() == ""
    with rd.show_progress():
        rd.hclust([1, 2, 3])
    assert "hclust" in sys.stderr.getvalue()


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def write_and_fail(path):
        with atomic_path(path) as scratch:
            scratch.write_text("new")
            raise OSError(28, "No space left on device")

    (tmp_path / "tree").write_text("old")
    with pytest.raises(rd.InputError, match="No space left"):
        write_and_fail(tmp_path / "tree")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def installed_copy(tmp_path):
    skip = shutil.ignore_patterns("__pycache__")
    return shutil.copytree(Path(rd.__file__).parent, tmp_path / "rbridge_dendro", ignore=skip)


def run_beside(package, code, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
    command = [sys.executable, "-c", f"import rbridge_dendro as rd; {code}"]
    return subprocess.check_output(
        command, cwd=package.parent, env=inherited | variables, text=True
    ).strip()


def test_runs_where_no_cache_can_be_written(installed_copy):
    """Files stand in the way of the cache folders, since permissions do not stop root."""
    for folder in list(installed_copy.glob("**/")):
        (folder / "__pycache__").touch()
    blocked = str(installed_copy / "__pycache__")
    code = "print(rd.dist([0, 3]).values)"
    assert run_beside(installed_copy, code, HOME=blocked, XDG_CACHE_HOME=blocked) == "[3.]"
    assert not list(installed_copy.parent.glob("**/*.nbi"))


def test_an_upgrade_of_a_helper_is_not_hidden_by_the_cache(installed_copy):
    source = "from rbridge_dendro.runtime.jit import helper, kernel\n"
    (installed_copy / "outer.py").write_text(
        f"{source}from rbridge_dendro.inner import inner\n@kernel\ndef outer(): return inner()"
    )
    for answer in ("1", "22"):
        (installed_copy / "inner.py").write_text(f"{source}@helper\ndef inner(): return {answer}")
        code = "from rbridge_dendro.outer import outer; print(outer())"
        assert run_beside(installed_copy, code) == answer


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys; print(sorted({'numba', 'pandas', 'scipy', 'rpy2'} & set(sys.modules)))"
    assert run_beside(Path(rd.__file__).parent, code) == "[]"

"""What all commands share: help, start-up, pipes and interrupts."""

import os
import subprocess
import sys

import pytest

import rbridge_dendro as rd
from rbridge_dendro.cli import main

COMMANDS = ["cluster", "measures", "modecluster", "convert", "compare", "conformance"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_has_an_example(command, capsys):
    assert main(["--help"]) == 0
    assert f"\n  {command} " in capsys.readouterr().out
    assert main([command, "--help"]) == 0
    assert f"rbridge-dendro {command}" in capsys.readouterr().out.partition("Example")[2]


def test_an_unknown_command_is_one_line(capsys):
    assert main(["clutser"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "rbridge_dendro", "cluster", "-", "-k", "2"]
    done = subprocess.run(command, input=b"1 2\n3 4\n9 9\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 141
    assert done.stderr == b"standard input: read 3 rows and 2 columns, no labels, no header\n"


def test_cluster_imports_no_more_than_it_needs():
    code = (
        "import sys; from rbridge_dendro.cli import main; main(['cluster', 'usarrests']);"
        "sys.exit(' '.join({'matplotlib', 'openpyxl', 'tqdm'} & set(sys.modules)) or None)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_interrupt_is_quiet_and_leaves_the_old_file(tmp_path, monkeypatch, capsys):
    def interrupt(file, **_):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr("numpy.savez", interrupt)
    (tmp_path / "d.npz").write_text("old")
    assert main(["convert", "eurodist", str(tmp_path / "d.npz")]) == 130
    assert capsys.readouterr() == ("", "")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_shown_only_on_a_terminal(tmp_path, monkeypatch, capsys, terminal):
    monkeypatch.setattr("rbridge_dendro.runtime.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    rd.datasets.usarrests().to_csv(tmp_path / "a.csv")
    assert main(["cluster", str(tmp_path / "a.csv")]) == 0
    assert ("%|" in capsys.readouterr().err) == terminal


def test_an_interrupt_does_not_wait_for_a_thread_that_cannot_stop():
    code = """
import signal, sys, threading
from rbridge_dendro.cli import app

def run(_):
    threading.Thread(target=threading.Event().wait).start()
    signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
app._run = run
sys.exit(app.main())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, b"")


def test_closed_streams_give_no_traceback():
    line = f'"{sys.executable}" -m rbridge_dendro cluster - <&- >&-'
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "error: standard input: there is no data in it\n")


def test_an_output_whose_links_loop_is_refused(tmp_path, capsys):
    (tmp_path / "d.csv").symlink_to("d.csv")
    assert main(["convert", "eurodist", str(tmp_path / "d.csv")]) == 2
    assert "loop" in capsys.readouterr().err

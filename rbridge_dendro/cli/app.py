"""Finding the command, and turning whatever stops it into a message and an exit status."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from rbridge_dendro.errors import RBridgeError
from rbridge_dendro.runtime.progress import show_progress

PROGRAM = "rbridge-dendro"
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141
_OBJECTS_PER_COLLECTION = 1_000_000
_SECONDS_TO_UNWIND = 0.5

# Each is the click command of that name in the module of that name, imported only when it is run.
_COMMANDS = {
    "cluster": "Cluster a table or a distance matrix as R does.",
    "measures": "Tabulate how well several methods fit the data.",
    "modecluster": "Find dense clusters of points, and leave the noise out.",
    "convert": "Convert a tree or distances to another file format.",
    "compare": "Say whether two results agree, and if not, why.",
    "conformance": "Check this installation against R's results.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rbridge_dendro", message="%(prog)s %(version)s")
def _program() -> None:
    """R's hierarchical clustering, exact to the last bit.

    Results go to standard output and messages to standard error. The exit status is 0 on success,
    1 when a comparison finds a difference, and 2 on bad input.

    \b
    Example:
      rbridge-dendro cluster usarrests --scale --method ward.D2
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, by default that of this process, and return its exit status."""
    if arguments is None:
        _prepare_process()
    try:
        with _messages_on_stderr(), show_progress(sys.stderr.isatty()):
            status = _run(sys.argv[1:] if arguments is None else list(arguments))
            sys.stdout.flush()
            return status
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return BAD_INPUT
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else PROGRAM
        return _fail(f"{error.format_message()} See {command} --help.")
    except click.ClickException as error:
        return _fail(error.format_message())
    except BrokenPipeError:
        _abandon_output()
        return PIPE_CLOSED
    except RBridgeError as error:
        return _fail(str(error))
    except OSError as error:
        _abandon_output()
        return _fail(f"{error.filename or 'the output'}: {error.strerror or error}")
    except MemoryError:
        return _fail("there is not enough memory for this input")
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED


def _prepare_process() -> None:
    # Looking for cycles among all that the imports create takes much of a short run.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # Closed by the caller, as with >&-.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(*_: Any) -> None:
    """Unwind, which removes unfinished files, but do not wait for a thread that is compiling."""
    deadline = threading.Timer(_SECONDS_TO_UNWIND, os._exit, [INTERRUPTED])
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _run(arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Labels must not depend on the locale.
    try:
        with _program.make_context(PROGRAM, arguments) as context:
            _program.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0


def _fail(message: str) -> int:
    click.echo("error: " + " ".join(map(str.strip, message.splitlines())), err=True)
    return BAD_INPUT


def _abandon_output() -> None:
    """Keep Python from trying once more, at exit, to write what cannot be written."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _messages_on_stderr() -> Iterator[None]:
    """Show the library's notes and warnings as plain lines."""

    def show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
        click.echo(f"warning: {message}", err=True)

    log, handler = logging.getLogger("rbridge_dendro"), logging.StreamHandler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", UserWarning)
            warnings.showwarning = show_warning
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)

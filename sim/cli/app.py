"""The `ubongo` command: its list of subcommands, and how errors leave the program.

Each subcommand is the function `command` of a module in `commands`. Those modules import heavy libraries
inside that function, so that `ubongo --help` is instant.
"""

import os
import sys
import warnings
from typing import Annotated

import typer

from sim.cli.commands import (
    boards,
    calibrate,
    check,
    compare,
    dataset,
    demo,
    export,
    fit,
    generate,
    host,
    lab,
    play,
    render,
    replay,
    rescore,
    settle,
    solve,
    stats,
    tallest,
    tournament,
    view,
)
from sim.cli.commands import print as printing
from sim.cli.output import complain, show_warning
from sim.cli.parsing import Command, Group
from sim.cli.streams import OutputLost, watched_streams
from sim.support.errors import InputWarning, SolverError, UbongoError

_READER_GONE = 141  # what a shell reports for any program whose pipe was closed, as by `head`
_PANELS = {
    "Play": (play, host, replay, demo),
    "Boards, pieces and your own box": (boards, solve, generate, calibrate, printing, export),
    "Explore stability": (view, check, settle, tallest, lab, render),
    "Tower-height statistics": (stats, compare, rescore, tournament, fit),
    "Machine learning": (dataset,),
}

app = typer.Typer(
    cls=Group,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _modules in _PANELS.items():
    for _module in _modules:
        _name = _module.__name__.rpartition(".")[2]
        app.command(_name, cls=Command, rich_help_panel=_panel)(_module.command)


@app.callback(invoke_without_command=True)
def _bare(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Play Ubongo Junior 3-D and Mini, explore why towers stand, and measure how high they get.

    Without a command, this opens the game.
    """
    if version:
        from importlib.metadata import version as version_of

        print(f"ubongo-sim {version_of('ubongo-sim')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play.open_game_or_demo()


def main() -> None:
    # The matrices here are tiny, and idle BLAS threads would spin on the cores that workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with watched_streams(), warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = show_warning
            _run()
    except OutputLost as lost:
        if isinstance(lost.cause, BrokenPipeError):
            sys.exit(_READER_GONE)
        with watched_streams():
            complain(f"standard output cannot be written ({lost.cause.strerror}). Send it somewhere else.")
        sys.exit(2)


def _run() -> None:
    try:
        app(prog_name="ubongo")
    except UbongoError as error:
        complain(error)
        sys.exit(1 if isinstance(error, SolverError) else 2)

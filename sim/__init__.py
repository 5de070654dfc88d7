"""A simulator of Ubongo Junior 3-D and Ubongo Mini. Lengths are in cubes, angles in degrees.

>>> import sim
>>> sim.check("good-tower").verdict
'stands'

The names here are the public interface, and docs/python.md describes them. Each loads when it is
first used, so that `import sim` is instant. The modules behind them may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from sim.support.shown import Shown as _Shown

if TYPE_CHECKING:
    from sim.bots.builders import Builder as Builder
    from sim.bots.demo import demo as demo
    from sim.bots.playing import new_match as new_match
    from sim.bots.playing import play_game as play_game
    from sim.draw.formats.datasets import Dataset as Dataset
    from sim.draw.formats.datasets import dataset as dataset
    from sim.draw.formats.export import export as _export
    from sim.draw.paper.printing import save_pdf as save_pdf
    from sim.draw.paper.sheet import save_sheet as _save_sheet
    from sim.draw.reports.lab_report import save_report as save_report
    from sim.draw.reports.stats_report import stats_report as stats_report
    from sim.draw.still.picture import render as _render
    from sim.draw.still.snapshots import Snapshot as Snapshot
    from sim.draw.still.snapshots import snapshot as _snapshot
    from sim.game.box import Box as Box
    from sim.game.decks import deck as deck
    from sim.game.decks import find_puzzle as find_puzzle
    from sim.game.generate import generate as generate
    from sim.game.generate import generate_deck as generate_deck
    from sim.game.puzzles import Puzzle as Puzzle
    from sim.game.rules import Game as Game
    from sim.game.saved import load_game as load_game
    from sim.game.saved import save_game as save_game
    from sim.game.searches import count_covers as count_covers
    from sim.game.searches import difficulty as difficulty
    from sim.game.searches import hint as _hint
    from sim.game.searches import solve as solve
    from sim.game.searches import solve_standing as solve_standing
    from sim.game.searches import tallest as tallest
    from sim.game.setup import Seat as Seat
    from sim.game.setup import Setup as Setup
    from sim.library.calls import on_scene as _on_scene
    from sim.match.match import Match as Match
    from sim.match.moves import Move as Move
    from sim.parts.board import Board as Board
    from sim.parts.editions import Edition as Edition
    from sim.parts.giraffe import Giraffe as Giraffe
    from sim.parts.pieces import Piece as Piece
    from sim.parts.pieces import PieceSet as PieceSet
    from sim.parts.placed import Placed as Placed
    from sim.parts.scene import Scene as Scene
    from sim.puzzle.cover import narrowed as narrowed
    from sim.search.hint import Hint as Hint
    from sim.search.tallest import Tallest as Tallest
    from sim.server.host import Host as Host
    from sim.server.host import host as host
    from sim.study.calibration import Calibration as Calibration
    from sim.study.calibration import calibrate as calibrate
    from sim.study.fitting.fit import Fit as Fit
    from sim.study.fitting.fit import fit as fit
    from sim.study.frontier import Frontier as Frontier
    from sim.study.frontier import frontier as frontier
    from sim.study.lab import Lab as Lab
    from sim.study.lab import lab as _lab
    from sim.study.runs.comparing import compare as compare
    from sim.study.runs.scales import rescore as rescore
    from sim.study.runs.stats import replay_round as replay_round
    from sim.study.runs.stats import stats as stats
    from sim.study.tournaments.tournament import Tournament as Tournament
    from sim.study.tournaments.tournament import tournament as tournament
    from sim.support.errors import IllegalMove as IllegalMove
    from sim.support.errors import InputError as InputError
    from sim.support.errors import SolverError as SolverError
    from sim.support.errors import UbongoError as UbongoError
    from sim.tower.collision.hand import Hand as Hand
    from sim.tower.collision.resting import lower as _lower
    from sim.tower.dynamics.push import Push as Push
    from sim.tower.dynamics.settle import Settled as Settled
    from sim.tower.dynamics.settle import settle as _settle
    from sim.tower.verdict.check import Check as Check
    from sim.tower.verdict.check import check as _check
    from sim.viewer.sandbox.start import view as view
    from sim.viewer.start import play as play
    from sim.viewer.start import watch as watch

    check = _on_scene(_check)
    export = _on_scene(_export)
    hint = _on_scene(_hint)
    lab = _on_scene(_lab)
    lower = _on_scene(_lower)
    render = _on_scene(_render)
    save_sheet = _on_scene(_save_sheet)
    settle = _on_scene(_settle)
    snapshot = _on_scene(_snapshot)

_HOMES = {
    "parts.board": ("Board",),
    "parts.editions": ("Edition",),
    "support.errors": ("IllegalMove", "InputError", "SolverError", "UbongoError"),
    "parts.giraffe": ("Giraffe",),
    "parts.pieces": ("Piece", "PieceSet"),
    "parts.placed": ("Placed",),
    "parts.scene": ("Scene",),
    "puzzle.cover": ("narrowed",),
    "tower.collision.hand": ("Hand",),
    "tower.verdict.check": ("Check", "check"),
    "tower.dynamics.settle": ("Settled", "settle"),
    "tower.dynamics.push": ("Push",),
    "search.hint": ("Hint",),
    "tower.collision.resting": ("lower",),
    "search.tallest": ("Tallest",),
    "game.box": ("Box",),
    "game.decks": ("deck", "find_puzzle"),
    "game.generate": ("generate", "generate_deck"),
    "game.puzzles": ("Puzzle",),
    "game.rules": ("Game",),
    "game.saved": ("load_game", "save_game"),
    "game.searches": ("count_covers", "difficulty", "hint", "solve", "solve_standing", "tallest"),
    "game.setup": ("Seat", "Setup"),
    "match.match": ("Match",),
    "match.moves": ("Move",),
    "bots.builders": ("Builder",),
    "bots.demo": ("demo",),
    "bots.playing": ("new_match", "play_game"),
    "study.calibration": ("Calibration", "calibrate"),
    "study.frontier": ("Frontier", "frontier"),
    "study.lab": ("Lab", "lab"),
    "study.runs.stats": ("replay_round", "stats"),
    "draw.still.picture": ("render",),
    "draw.reports.lab_report": ("save_report",),
    "draw.reports.stats_report": ("stats_report",),
    "draw.paper.printing": ("save_pdf",),
    "draw.paper.sheet": ("save_sheet",),
    "draw.formats.export": ("export",),
    "draw.still.snapshots": ("Snapshot", "snapshot"),
    "draw.formats.datasets": ("Dataset", "dataset"),
    "study.tournaments.tournament": ("Tournament", "tournament"),
    "study.fitting.fit": ("Fit", "fit"),
    "study.runs.comparing": ("compare",),
    "study.runs.scales": ("rescore",),
    "server.host": ("Host", "host"),
    "viewer.sandbox.start": ("view",),
    "viewer.start": ("play", "watch"),
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_HOME_OF)


if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        thing = getattr(import_module(f"sim.{_HOME_OF[name]}"), name)
        if not isinstance(thing, type):
            from sim.library.calls import public

            thing = public(thing, name)
        return globals().setdefault(name, thing)


def _html_of(thing: _Shown) -> str | None:
    from sim.library.notebook import html_of  # only a notebook asks, so nothing else loads what draws

    return html_of(thing)


_Shown._draw = _html_of


def __dir__() -> list[str]:
    return list(__all__)

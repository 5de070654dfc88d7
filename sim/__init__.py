"""A simulator of Ubongo Junior 3-D and Ubongo Mini. Lengths are in cubes, angles in degrees.

The names here are the public interface, and docs/python.md describes them. Each loads when it is
first used, so that `import sim` is instant. The modules behind them may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim.bots.builders import Builder
    from sim.bots.demo import demo
    from sim.bots.playing import play_game
    from sim.draw.formats.export import export
    from sim.draw.paper.printing import save_pdf
    from sim.draw.paper.sheet import save_sheet
    from sim.draw.reports.lab_report import save_report
    from sim.draw.reports.stats_report import stats_report
    from sim.draw.still.picture import render
    from sim.game.decks import deck, find_puzzle
    from sim.game.generate import generate, generate_deck
    from sim.game.saved import load_game, save_game
    from sim.game.setup import Seat, Setup
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.errors import IllegalMove, InputError, SolverError, UbongoError
    from sim.parts.giraffe import Giraffe
    from sim.parts.pieces import PieceSet
    from sim.parts.placed import Placed
    from sim.parts.scene import Scene
    from sim.puzzle.cover import count_covers, narrowed, solve
    from sim.puzzle.difficulty import difficulty
    from sim.search.build_order import solve_standing
    from sim.search.hint import hint
    from sim.search.tallest import tallest
    from sim.study.frontier import frontier
    from sim.study.lab import lab
    from sim.study.runs.stats import replay_round, stats
    from sim.tower.collision.hand import Hand
    from sim.tower.dynamics.settle import settle
    from sim.tower.verdict.check import check
    from sim.viewer.play.start import play, watch
    from sim.viewer.sandbox.start import view

_HOMES = {
    "parts.board": ("Board",),
    "parts.editions": ("Edition",),
    "parts.errors": ("IllegalMove", "InputError", "SolverError", "UbongoError"),
    "parts.giraffe": ("Giraffe",),
    "parts.pieces": ("PieceSet",),
    "parts.placed": ("Placed",),
    "parts.scene": ("Scene",),
    "puzzle.cover": ("count_covers", "narrowed", "solve"),
    "puzzle.difficulty": ("difficulty",),
    "search.hint": ("hint",),
    "tower.verdict.check": ("check",),
    "tower.collision.hand": ("Hand",),
    "tower.dynamics.settle": ("settle",),
    "search.build_order": ("solve_standing",),
    "search.tallest": ("tallest",),
    "bots.playing": ("play_game",),
    "bots.builders": ("Builder",),
    "game.decks": ("deck", "find_puzzle"),
    "bots.demo": ("demo",),
    "game.generate": ("generate", "generate_deck"),
    "game.saved": ("load_game", "save_game"),
    "game.setup": ("Seat", "Setup"),
    "study.frontier": ("frontier",),
    "study.lab": ("lab",),
    "study.runs.stats": ("replay_round", "stats"),
    "draw.formats.export": ("export",),
    "draw.reports.lab_report": ("save_report",),
    "draw.still.picture": ("render",),
    "draw.paper.printing": ("save_pdf",),
    "draw.paper.sheet": ("save_sheet",),
    "draw.reports.stats_report": ("stats_report",),
    "viewer.play.start": ("play", "watch"),
    "viewer.sandbox.start": ("view",),
}
__all__ = [
    "Board",
    "Builder",
    "Edition",
    "Giraffe",
    "Hand",
    "IllegalMove",
    "InputError",
    "PieceSet",
    "Placed",
    "Scene",
    "Seat",
    "Setup",
    "SolverError",
    "UbongoError",
    "check",
    "count_covers",
    "deck",
    "demo",
    "difficulty",
    "export",
    "find_puzzle",
    "frontier",
    "generate",
    "generate_deck",
    "hint",
    "lab",
    "load_game",
    "narrowed",
    "play",
    "play_game",
    "render",
    "replay_round",
    "save_game",
    "save_pdf",
    "save_report",
    "save_sheet",
    "settle",
    "solve",
    "solve_standing",
    "stats",
    "stats_report",
    "tallest",
    "view",
    "watch",
]


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"sim.{module}"), name)
    raise AttributeError(f"module 'sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)

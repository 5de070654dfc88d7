"""What a run is to play, and which board, builder and seed each of its rounds gets.

The variants are all combinations of the things that are compared. A *deal* is one round of each
variant, all with the same random numbers and, within a level, the same board.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import msgspec
import numpy as np

from sim.bots.builders import BUILDERS, Builder
from sim.bots.building import HOURGLASS
from sim.bots.specs import Recipe, recipe_of
from sim.game.decks import LEVELS, Puzzle, deck, find_puzzle, level_of, tower_rows
from sim.parts import limits
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError, suggest
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.parts.progress import Progress
from sim.parts.scene import Scene, require_between
from sim.parts.scene_file import PieceRow
from sim.tower.dynamics.settle import Engine

MOST_VARIANTS = 1000
ENGINES: tuple[Engine, ...] = ("auto", "bullet")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that decides a run's rows. Two runs with equal settings differ only in length."""

    seed: int
    engine: Engine
    editions: tuple[str, ...]
    levels: tuple[int, ...]  # empty when `boards` are given
    boards: tuple[str, ...]
    builders: dict[str, str]  # name: its parameters, and for a user's class a digest of its file
    hand_errors: tuple[float, ...]  # cubes; empty for each builder's own
    frictions: tuple[float, ...]
    hourglasses: tuple[float, ...]  # seconds
    giraffe: tuple[float, ...]
    pieces: str | None  # a digest of the user's own piece set

    @property
    def variants(self) -> int:
        lists = self.editions, self.levels, self.builders, self.hand_errors, self.frictions, self.hourglasses
        return prod(len(values) or 1 for values in lists)


class DealtBoard(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A board as a run stores it, so that the run does not depend on the shipped decks."""

    edition: str
    board: str
    id: str | None
    level: int | None
    difficulty: float | None
    best_height: float | None
    base_pieces: int
    tower: tuple[PieceRow, ...]

    @property
    def puzzle(self) -> Puzzle:
        known = {
            key: getattr(self, key) for key in ("id", "level", "difficulty", "best_height", "base_pieces")
        }
        return Puzzle(Board.parse(self.board), self.edition, rows=self.tower, **known)


class Task(NamedTuple):
    """One round, with all that a worker on another machine needs for it."""

    round: int
    deal: int
    seed: int
    card: DealtBoard
    player: Recipe | Builder
    hand_error: float | None
    friction: float
    hourglass: float
    engine: Engine
    giraffe: Giraffe
    pieces: PieceSet | None

    @property
    def builder(self) -> Builder:
        builder = self.player.builder() if isinstance(self.player, Recipe) else self.player
        if self.hand_error is None:
            return builder
        twist = builder.twist * self.hand_error / builder.slip if builder.slip else builder.twist
        return replace(builder, slip=self.hand_error, twist=min(twist, 90))

    @property
    def scene(self) -> Scene:
        edition = Edition.of(self.card.edition, self.pieces)
        return replace(Scene.on(Board.parse(self.card.board), edition), friction=self.friction)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    players: tuple[Recipe | Builder, ...]
    puzzles: tuple[Puzzle, ...]
    pieces: PieceSet | None

    def cards(self, progress: Progress | None = None) -> list[DealtBoard]:
        """Each board in each edition. The best tower of one that no deck has is searched for here."""
        pairs, cards = list(product(self.settings.editions, self.puzzles)), []
        for edition, puzzle in pairs:
            if puzzle.edition != edition or self.pieces is not None or not puzzle.rows:
                puzzle = _studied(puzzle, Edition.of(edition, self.pieces))
            level = puzzle.level if isinstance(puzzle.level, int) else None
            known = puzzle.difficulty, puzzle.best_height, puzzle.base_pieces, puzzle.rows
            cards.append(DealtBoard(edition, str(puzzle.board), puzzle.id, level, *known))
            if progress is not None:
                progress(len(cards), len(pairs))
        return cards


@dataclass(frozen=True)
class Dealer:
    plan: Plan
    cards: Sequence[DealtBoard]

    @cached_property
    def _variants(self) -> list[tuple[list[DealtBoard], Recipe | Builder, float | None, float, float]]:
        settings, piles = self.plan.settings, []
        for edition, level in product(settings.editions, settings.levels or [None]):
            pile = [card for card in self.cards if card.edition == edition and level in (None, card.level)]
            # Going round a shuffled pile gives every board its turn before any has a second.
            piles.append([pile[n] for n in np.random.default_rng(settings.seed).permutation(len(pile))])
        errors = settings.hand_errors or [None]
        return list(product(piles, self.plan.players, errors, settings.frictions, settings.hourglasses))

    def task(self, number: int) -> Task:
        settings, (deal, variant) = self.plan.settings, divmod(number, len(self._variants))
        pile, *rest = self._variants[variant]
        shared = settings.engine, Giraffe(settings.giraffe), self.plan.pieces
        return Task._make((number, deal, settings.seed, pile[deal % len(pile)], *rest, *shared))


def _studied(puzzle: Puzzle, edition: Edition) -> Puzzle:
    from sim.puzzle.cover import why_no_cover
    from sim.puzzle.difficulty import difficulty
    from sim.search.tallest import tallest

    best = tallest(puzzle.board, edition, keep_on_interrupt=False)
    if best is None:
        reason = why_no_cover(puzzle.board, edition) or "No cover of it stands."
        raise InputError(
            f"the board {str(puzzle.id or puzzle.board)[:60]} has no {edition.name} base. {reason} "
            "Choose another board."
        )
    return replace(
        puzzle,
        difficulty=difficulty(puzzle.board, edition),
        best_height=float(best.height),
        base_pieces=best.base_pieces,
        rows=tower_rows(best.scene),
    )


def _digest(thing: object) -> str:
    return hashlib.sha256(repr(thing).encode("utf-8", "replace")).hexdigest()[:16]


def _described(player: Recipe | Builder) -> str:
    if isinstance(player, Builder):
        return repr(player)
    return repr(player.builder()) + (f" from {player.file} ({_digest(player.source)})" if player.file else "")


def _checked(what: str, values: Sequence[float], least: float, most: float) -> tuple[float, ...]:
    for value in values:
        require_between(what, value, least, most)
    return tuple(dict.fromkeys(map(float, values)))


def plan_of(
    *,
    seed: int = 0,
    engine: str = "auto",
    editions: Sequence[str] = (),
    levels: Sequence[int | str] = (),
    boards: Sequence[str | Board] = (),
    builders: Sequence[str | Builder] = (),
    hand_errors: Sequence[float] = (),
    frictions: Sequence[float] = (),
    hourglasses: Sequence[float] = (),
    giraffe: Giraffe | None = None,
    pieces: PieceSet | None = None,
) -> Plan:
    """Check a request. What is left empty is all levels, all shipped builders, or the usual value."""
    require_between("the seed", seed, 0, 2**63)
    chosen = next((name for name in ENGINES if name == engine.strip().lower()), None)
    if chosen is None:
        raise InputError(f"no engine is called {engine[:40]!r}. {suggest(engine, ENGINES)}")
    if boards and levels:
        raise InputError("a run takes its boards from --board or from --level. Leave one of them out.")
    puzzles = list(dict.fromkeys(Puzzle(b) if isinstance(b, Board) else find_puzzle(b) for b in boards))
    names = tuple(
        dict.fromkeys(Edition.of(e).name for e in editions or [p.edition for p in puzzles] or ["junior"])
    )
    if any(Edition.of(name).flat for name in names):
        raise InputError("Mini has no towers to measure. Use the edition junior or adult.")
    numbers = (
        () if boards else tuple(dict.fromkeys(int(level_of("junior", n)) for n in levels or LEVELS["junior"]))
    )
    # Editions that are compared share the adults' boards, since not every Junior area takes two storeys.
    puzzles += [
        puzzle for level in numbers for puzzle in deck("adult" if "adult" in names else "junior", level)
    ]
    players = tuple(
        dict.fromkeys(b if isinstance(b, Builder) else recipe_of(b) for b in builders or BUILDERS)
    )
    if len({player.name for player in players}) < len(players):
        raise InputError("two builders have the same name. Rename one, like eager:slip=0.1:name=shaky.")
    settings = Settings(
        seed=seed,
        engine=chosen,
        editions=names,
        levels=numbers,
        boards=tuple(puzzle.id or str(puzzle.board) for puzzle in puzzles if boards),
        builders={player.name: _described(player) for player in players},
        hand_errors=_checked("the hand error in cubes", hand_errors, 0, 2),
        frictions=_checked("friction", frictions or [Scene().friction], 0, limits.FRICTION),
        hourglasses=_checked("the hourglass in seconds", hourglasses or [HOURGLASS], 1, 3600),
        giraffe=(giraffe or Giraffe.standard()).lines,
        pieces=None if pieces is None else _digest(pieces),
    )
    if settings.variants > MOST_VARIANTS:
        raise InputError(
            f"a run compares at most {MOST_VARIANTS} combinations, not {settings.variants}. Split it."
        )
    return Plan(settings, players, tuple(puzzles), pieces)

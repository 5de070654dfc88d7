"""What a run is to play, and which board, builder and seed each of its rounds gets.

The variants are all combinations of the things that are compared. A *deal* is one round of each
variant, all with the same random numbers and, within a level, the same board.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any, NamedTuple

import msgspec
import numpy as np

from sim.bots.builders import BUILDERS, Builder
from sim.game.box import Box
from sim.game.decks import deck, find_puzzles
from sim.game.grading import is_playable, worked_out
from sim.game.puzzles import Puzzle, level_of
from sim.game.setup import LONGEST_SECONDS, USUAL_HOURGLASS
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow
from sim.study.campaigns.campaign import MOST_SEED
from sim.study.players import Player, builder_of, digest, identity, players_from
from sim.support import arguments, limits
from sim.support.errors import InputError, suggest
from sim.support.numbers import checked_seed
from sim.support.progress import Progress
from sim.tower.dynamics.release import Engine

MOST_VARIANTS = 1000
ENGINES: tuple[Engine, ...] = ("auto", "bullet")
_MOST_HAND_ERROR = 2.0  # cubes
_MOST_TWIST = 90.0  # degrees

_board = lru_cache(maxsize=1024)(Board.parse)  # reading a drawing costs a tenth of a round


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that the user decides about a run's rows. Two runs with equal settings differ only in length."""

    seed: int
    engine: Engine
    editions: tuple[str, ...]
    levels: tuple[int, ...]  # empty when the boards are not dealt by level
    boards: tuple[str, ...]  # empty for the shipped decks
    builders: dict[str, str]  # by name, the identity of each
    hand_errors: tuple[float, ...]  # cubes; empty for each builder's own
    frictions: tuple[float, ...]
    hourglasses: tuple[float, ...]  # seconds
    giraffe: tuple[float, ...]
    pieces: str | None  # a digest of the user's own piece set
    cube_mm: float = 20.0
    bevel: float | None = None  # cubes; None in a run from before there were bevels

    @property
    def values(self) -> dict[str, Sequence[Any]]:
        """For each column of the rows that may be compared, the values that were asked for."""
        return {
            "builder": list(self.builders),
            "level": self.levels,
            "edition": self.editions,
            "hand_error": self.hand_errors,
            "friction": self.frictions,
            "hourglass": self.hourglasses,
        }

    @property
    def variants(self) -> int:
        return prod(len(values) for values in self.values.values() if values)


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

    @staticmethod
    def of(puzzle: Puzzle) -> "DealtBoard":
        return DealtBoard(
            edition=puzzle.edition,
            board=str(puzzle.board),
            id=puzzle.id,
            level=puzzle.level if isinstance(puzzle.level, int) else None,
            difficulty=puzzle.difficulty,
            best_height=None if puzzle.best_height is None else float(puzzle.best_height),
            base_pieces=puzzle.base_pieces,
            tower=puzzle.rows,
        )

    def puzzle(self, box: Box) -> Puzzle:
        return Puzzle(
            _board(self.board),
            self.edition,
            id=self.id,
            level=self.level,
            difficulty=self.difficulty,
            best_height=self.best_height,
            base_pieces=self.base_pieces,
            rows=self.tower,
            built_with=box.edition(self.edition),
        )


class Task(NamedTuple):
    """One round, with all that a worker on another machine needs for it."""

    round: int
    deal: int
    seed: int
    card: DealtBoard
    player: Player
    hand_error: float | None
    friction: float
    hourglass: float
    engine: Engine
    box: Box  # without its boards

    @property
    def builder(self) -> Builder:
        builder = builder_of(self.player)
        if self.hand_error is None:
            return builder
        twist = builder.twist * self.hand_error / builder.slip if builder.slip else builder.twist
        return replace(builder, slip=self.hand_error, twist=min(twist, _MOST_TWIST))

    @property
    def scene(self) -> Scene:
        """The empty board."""
        empty = Scene.on(_board(self.card.board), self.box.edition(self.card.edition))
        return replace(empty, friction=self.friction)


@dataclass(frozen=True)
class Plan:
    settings: Settings
    players: tuple[Player, ...]
    puzzles: tuple[Puzzle, ...]
    box: Box

    def cards(self, progress: Progress | None = None) -> list[DealtBoard]:
        """Each board in each edition. The best tower of one that no deck has is searched for here."""
        editions = [self.box.edition(name) for name in self.settings.editions]
        cards: dict[str, list[DealtBoard]] = {edition.name: [] for edition in editions}
        for done, puzzle in enumerate(self.puzzles, 1):
            versions = [worked_out(puzzle, edition) for edition in editions]
            for edition, version in zip(editions, versions, strict=True):
                if self.settings.boards and not is_playable(version):
                    raise _no_base(puzzle, edition)
                # A shipped board that the user's own pieces cannot fill is left out.
                if all(map(is_playable, versions)):
                    cards[edition.name].append(DealtBoard.of(replace(version, level=versions[0].level)))
            if progress is not None:
                progress(done, len(self.puzzles))
        dealt = [card for pile in cards.values() for card in pile]
        for level in self.settings.levels:
            if not any(card.level == level for card in dealt):
                which = "in the box" if self.settings.boards else "that these pieces can fill"
                raise InputError(f"there is no board of level {level} {which}. Choose another level.")
        return dealt


def _no_base(puzzle: Puzzle, edition: Edition) -> InputError:
    from sim.puzzle.cover import why_no_cover

    reason = why_no_cover(puzzle.board, edition) or "No cover of it stands."
    return InputError(
        f"the board {puzzle.label[:60]} has no {edition.name} base. {reason} Choose another board."
    )


class _Variant(NamedTuple):
    pile: list[DealtBoard]
    player: Player
    hand_error: float | None
    friction: float
    hourglass: float


@dataclass(frozen=True)
class Dealer:
    plan: Plan
    cards: Sequence[DealtBoard]

    @cached_property
    def _variants(self) -> list[_Variant]:
        settings = self.plan.settings
        piles = []
        for edition, level in product(settings.editions, settings.levels or [None]):
            pile = [card for card in self.cards if card.edition == edition and level in (None, card.level)]
            # Going round a shuffled pile gives every board its turn before any has a second.
            piles.append([pile[n] for n in np.random.default_rng(settings.seed).permutation(len(pile))])
        errors = settings.hand_errors or [None]
        combinations = product(piles, self.plan.players, errors, settings.frictions, settings.hourglasses)
        return [_Variant(*combination) for combination in combinations]

    @cached_property
    def _box(self) -> Box:
        return msgspec.structs.replace(self.plan.box, puzzle_rows=())

    def task(self, number: int) -> Task:
        deal, place = divmod(number, len(self._variants))
        variant = self._variants[place]
        return Task(
            round=number,
            deal=deal,
            seed=self.plan.settings.seed,
            card=variant.pile[deal % len(variant.pile)],
            player=variant.player,
            hand_error=variant.hand_error,
            friction=variant.friction,
            hourglass=variant.hourglass,
            engine=self.plan.settings.engine,
            box=self._box,
        )


def plan_of(
    *,
    seed: object = 0,
    engine: object = "auto",
    editions: object = None,
    levels: object = None,
    boards: object = None,
    builders: object = None,
    hand_errors: object = None,
    frictions: object = None,
    hourglasses: object = None,
    box: Box | None = None,
) -> Plan:
    """Check a request, in which anything to compare is one value, several, or their text.

    What is left out is all levels, all shipped builders, or the box's own value.
    """
    box = Box.of(box)
    named = _named_puzzles(boards, box)
    names = _edition_names(editions, named, box)
    asked_levels = _whole(arguments.words("level", levels))
    numbers = tuple(dict.fromkeys(int(level_of("junior", str(level))) for level in asked_levels))
    if named and numbers:
        raise InputError("a run takes its boards from --board or from --level. Leave one of them out.")
    # Editions that are compared share the adults' boards, since not every Junior area takes two storeys.
    hardest = max(map(Edition.of, names), key=lambda edition: edition.storeys)
    own = named or box.puzzles_of(hardest)
    if not own and len(names) > 1:
        own = box.puzzles_of(min(map(Edition.of, names), key=lambda edition: edition.storeys))
    if not own:
        numbers = numbers or tuple(map(int, hardest.levels))
    players = _players(builders)
    settings = Settings(
        seed=checked_seed(seed, MOST_SEED),
        engine=_engine(engine),
        editions=names,
        levels=numbers,
        boards=tuple(map(_board_identity, own)),
        builders={player.name: identity(player) for player in players},
        hand_errors=arguments.numbers("--hand-error", hand_errors, 0, _MOST_HAND_ERROR),
        frictions=arguments.numbers("--friction", frictions, 0, limits.FRICTION) or (box.friction,),
        hourglasses=arguments.numbers("--hourglass", hourglasses, 1, LONGEST_SECONDS) or (USUAL_HOURGLASS,),
        giraffe=box.giraffe.lines,
        pieces=digest(box.edition().pieces) if box.piece_rows else None,
        cube_mm=box.cube_mm,
        bevel=box.bevel,
    )
    if settings.variants > MOST_VARIANTS:
        raise InputError(
            f"a run compares at most {MOST_VARIANTS} combinations, not {settings.variants}. Split it."
        )
    puzzles = own or tuple(puzzle for level in numbers for puzzle in deck(hardest, level))
    return Plan(settings, players, puzzles, box)


def _whole(levels: list[object]) -> list[object]:
    """numpy's 2.0 is level 2."""
    return [int(level) if isinstance(level, float) and level.is_integer() else level for level in levels]


def _engine(given: object) -> Engine:
    for engine in ENGINES:
        if engine == str(given).strip().lower():
            return engine
    raise InputError(f"no engine is called {str(given)[:40]!r}. {suggest(str(given), ENGINES)}")


def _named_puzzles(boards: object, box: Box) -> tuple[Puzzle, ...]:
    names = arguments.several("board", boards)
    return tuple(dict.fromkeys(puzzle for name in names for puzzle in find_puzzles(name, box)))


def _edition_names(given: object, named: Sequence[Puzzle], box: Box) -> tuple[str, ...]:
    asked = arguments.words("edition", given) or [puzzle.edition for puzzle in named]
    if not asked:
        only_adults = box.puzzles_of("adult") and not box.puzzles_of("junior")
        asked = ["adult" if only_adults else "junior"]
    editions = [Edition.of(edition) for edition in asked]
    if any(edition.flat for edition in editions):
        raise InputError("Mini has no towers to measure. Use the edition junior or adult.")
    return tuple(dict.fromkeys(edition.name for edition in editions))


def _board_identity(puzzle: Puzzle) -> str:
    """An id says it all only for a shipped board."""
    if puzzle.id is None:
        return str(puzzle.board)
    if puzzle in deck(puzzle.edition):
        return puzzle.id
    level = "" if puzzle.level is None else f" (level {puzzle.level})"
    return f"{puzzle.id} {puzzle.board}{level}"


def _players(given: object) -> tuple[Player, ...]:
    players: dict[str, Player] = {}
    for item in arguments.several("builder", given) or BUILDERS:
        for player in players_from(item):
            if players.setdefault(player.name, player) != player:
                raise InputError(
                    "two builders have the same name. Rename one, like eager:slip=0.1:name=shaky."
                )
    return tuple(players.values())

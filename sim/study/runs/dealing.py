"""Which board, builder and luck each round of a run gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec
import numpy as np

from sim.bots.builders import Builder
from sim.game.box import Box
from sim.game.grading import worked_out
from sim.game.puzzles import Puzzle
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow
from sim.study.players import Player, builder_of
from sim.study.runs.settings import BOX_COLUMNS, WHOLE_SET, Settings, Variant
from sim.support.ranges import Figure, drawn, ends
from sim.tower.dynamics.release import Engine

_MOST_TWIST = 90.0  # degrees

_board = lru_cache(maxsize=1024)(Board.parse)  # reading a drawing costs a tenth of a round


class DealtBoard(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A board as a run stores it, so that the run does not depend on the shipped decks."""

    edition: str
    board: str
    id: str | None
    level: int | None
    difficulty: float | None
    best_height: float | None
    base_pieces: int
    tower: tuple[PieceRow, ...]  # empty if the pieces of its box give it no base
    upper_bound: float | None = None
    box: int = 0  # the number of its box among the run's
    pile: int = 0  # the number of its --board, if those are compared
    needs: tuple[str, ...] = ()  # of the pieces that the run leaves out, those without which it has no base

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
            upper_bound=None if puzzle.upper_bound is None else float(puzzle.upper_bound),
        )

    @property
    def name(self) -> str:
        return self.id or self.board.replace("#", "x")

    def puzzle(self, box: Box) -> Puzzle:
        return Puzzle(
            _board(self.board),
            self.edition,
            id=self.id,
            level=self.level,
            difficulty=self.difficulty,
            best_height=self.best_height,
            upper_bound=self.upper_bound,
            base_pieces=self.base_pieces,
            rows=self.tower,
            built_with=box.edition(self.edition),
        )


def lacking(edition: Edition, piece: str) -> Edition:
    if piece == WHOLE_SET:
        return edition
    return replace(edition, pieces=edition.pieces.without([edition.pieces[piece]]))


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
    bevel: Figure | None = None  # in place of the box's
    without: str = WHOLE_SET

    @property
    def builder(self) -> Builder:
        builder = builder_of(self.player, (self.seed, self.deal))
        if self.hand_error is None:
            return builder
        twist = builder.twist * self.hand_error / builder.slip if builder.slip else builder.twist
        return replace(builder, slip=self.hand_error, twist=min(twist, _MOST_TWIST))

    @property
    def edition(self) -> Edition:
        edition = lacking(self.box.edition(self.card.edition), self.without)
        if self.bevel is None:
            return edition
        return replace(edition, bevel=drawn(self.bevel, "bevel", (self.seed, self.deal)))

    @property
    def scene(self) -> Scene:
        """The empty board."""
        return replace(Scene.on(_board(self.card.board), self.edition), friction=self.friction)

    @property
    def puzzle(self) -> Puzzle:
        """A best tower for other pieces or another bevel takes a search, so it is made only if needed."""
        puzzle, own, builder = self.card.puzzle(self.box), self.box.edition(self.card.edition), self.builder
        # One tower serves a whole range of bevels: the one that stands with the greatest.
        bluntest = own if self.bevel is None else replace(own, bevel=ends(self.bevel)[1])
        dealt = lacking(bluntest, self.without)
        if dealt != own and (builder.studied or type(builder) is not Builder):
            return _studied(puzzle, own, dealt)
        return replace(puzzle, built_with=bluntest)


@lru_cache(maxsize=2048)
def _studied(puzzle: Puzzle, _built_with: Edition | None, edition: Edition) -> Puzzle:
    return worked_out(puzzle, edition)


@dataclass(frozen=True)
class Dealer:
    settings: Settings
    boxes: Sequence[Box]
    cards: Sequence[DealtBoard]

    @cached_property
    def _piles(self) -> list[list[DealtBoard]]:
        """By variant. Going round a shuffled pile gives every board its turn before any has a second."""
        piles = []
        for variant in self.settings.variants:
            place = self.settings.place
            wanted = variant["edition"], place(variant, *BOX_COLUMNS), place(variant, "board")
            pile = [
                card
                for card in self.cards
                if (card.edition, card.box, card.pile) == wanted
                and variant.get("level") in (None, card.level)
            ]
            piles.append([pile[n] for n in np.random.default_rng(self.settings.seed).permutation(len(pile))])
        return piles

    @cached_property
    def _bare_boxes(self) -> list[Box]:
        return [msgspec.structs.replace(box, puzzle_rows=()) for box in self.boxes]

    def box(self, variant: Variant) -> Box:
        return self._bare_boxes[self.settings.place(variant, *BOX_COLUMNS)]

    def pile(self, number: int) -> list[DealtBoard]:
        """The boards from which the round with this number gets its own."""
        return self._piles[number % len(self._piles)]

    def task(self, players: Sequence[Player], number: int) -> Task:
        variant, pile = self.settings.variant_of(number), self.pile(number)
        box, deal = self.box(variant), number // len(self._piles)
        luck = self.settings.seed, deal
        return Task(
            round=number,
            deal=deal,
            seed=self.settings.seed,
            card=pile[deal % len(pile)],
            player=players[self.settings.place(variant, "builder")],
            hand_error=drawn(variant["hand_error"], "slip", luck) if "hand_error" in variant else None,
            friction=drawn(variant.get("friction", box.friction), "friction", luck),
            hourglass=drawn(variant["hourglass"], "hourglass", luck),
            engine=variant.get("engine", self.settings.engine),
            box=box,
            bevel=variant.get("bevel"),
            without=variant.get("without", WHOLE_SET),
        )

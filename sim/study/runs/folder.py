"""A run on disk: run.json says what it is, and the journal has one record for each round."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import msgspec

from sim.game.box import Box
from sim.game.decks import deck
from sim.game.grading import worked_out
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.parts.scene_file import read_rows
from sim.study.campaigns.campaign import JOURNAL as JOURNAL
from sim.study.campaigns.campaign import MOST_TASKS, Campaign, CampaignHead
from sim.study.campaigns.parquet import refresh_csv, write_parquet
from sim.study.runs.dealing import Dealer, DealtBoard
from sim.study.runs.plan import Plan
from sim.study.runs.rounds import ReleaseRow, RoundRecord, Row
from sim.study.runs.settings import Settings
from sim.study.runs.version_one import FirstHead, same_builders
from sim.support.errors import InputError
from sim.support.files import FileName

HEAD = "run.json"
Moment = Literal["pieces", "falling", "fallen"]
_COLUMN_OF = {"board": "pile"}  # the rows have the area under `board`


class RunHead(CampaignHead, frozen=True):
    """`box` is None in a run of version 1, which knew its pieces only by their digest."""

    settings: Settings
    box: Box | None
    cards: tuple[DealtBoard, ...]
    other_boxes: tuple[Box, ...] = ()  # those that are compared with `box`
    asked: int = 0  # the rounds that were last asked for; stored from format version 3 on


class _Version(msgspec.Struct):
    version: int


class Run(Campaign[RunHead, RoundRecord]):
    FORMAT = "ubongo-run"
    VERSION = 3
    NOUN = "run"
    UNIT = "round"
    COMMAND = "ubongo stats"
    HEAD = HEAD
    MADE = ("rounds.parquet", "releases.parquet", "rounds.csv", "report.html")
    head_form = RunHead
    record_form = RoundRecord

    @classmethod
    def read_head(cls, text: str) -> RunHead:
        if cls.read_as(text, _Version).version > 1:
            return cls.read_as(text, RunHead)
        first = cls.read_as(text, FirstHead)
        return RunHead(first.format, first.version, first.settings, first.provenances, None, first.cards)

    @classmethod
    def played(cls, folder: FileName) -> "Run":
        """The run in a folder, if it has a round to tell of."""
        run = cls.open(folder)
        run.round(0)
        return run

    def pools(self, settings: Settings) -> bool:
        """Whether it deals from one pile the boards that these settings compare, as versions 1 and 2 did."""
        return "board" in settings.choices and "board" not in self.head.settings.choices

    def differences(self, settings: Any) -> list[str]:
        own, asked = self.head.settings.choices, settings.choices
        excused = {"choices", "board"} if self.pools(settings) else {"choices"}
        if self.head.version == 1:
            excused.add("bevel")
            if same_builders(self.head.settings.builders, settings.builders):
                excused.add("builders")
        chosen = [one for one in own | asked if [*own.get(one, {}).items()] != [*asked.get(one, {}).items()]]
        return [name for name in dict.fromkeys(super().differences(settings) + chosen) if name not in excused]

    def ask_for(self, rounds: int, plan: Plan) -> None:
        """Note how long it is to be. Boards of version 1 stay, and get towers that stand in the box."""
        if rounds <= len(self) and self.head.asked <= len(self):
            return
        head = self.head
        if head.version == 1:
            cards = []
            for card in head.cards:
                puzzle = worked_out(card.puzzle(plan.boxes[0]), plan.boxes[0].edition(card.edition))
                cards.append(msgspec.structs.replace(DealtBoard.of(puzzle), level=card.level))
            settings = msgspec.structs.replace(plan.settings, choices={})
            head = msgspec.structs.replace(head, settings=settings, box=plan.boxes[0], cards=tuple(cards))
        self.head = msgspec.structs.replace(head, version=self.VERSION, asked=rounds)
        self.save_head()

    def unfinished(self) -> str | None:
        """A sentence that says so, if the run was stopped or is still being played."""
        played, asked = len(self), self.head.asked
        if played >= asked and (asked or (self.folder / self.MADE[0]).exists()):
            return None
        if not asked and not (self.folder / ".lock").exists():  # only its head and journal were handed on
            return None
        rounds = f"{played:,} of its {asked:,} rounds" if asked else f"{played:,} rounds so far"
        return f"The run {self.folder} is unfinished: it has {rounds}. The same `{self.COMMAND}` goes on."

    def number_of(self, record: RoundRecord) -> int:
        return record.row.round

    def write_files(self, wanted: int, csv: bool) -> None:
        settings = self.head.settings
        chosen = {_COLUMN_OF.get(column, column): column for column in settings.choices}
        drawn = dict.fromkeys(one for own in settings.ranges.values() for one in own if one != "slip")
        figures = {
            f"builder_{one}" if one in (*Row.__struct_fields__, *chosen) else one: one for one in drawn
        }
        more: list[Any] = [(name, str, "") for name in chosen]
        form = msgspec.defstruct("Row", more + [(name, float | None, None) for name in figures], bases=(Row,))

        def rows() -> Iterator[msgspec.Struct]:
            for record in self.records(0, wanted):
                names = map(settings.variant_of(record.row.round).get, chosen.values())
                yield form(*msgspec.structs.astuple(record.row), *names, *map(record.drawn.get, drawn))

        write_parquet(self.folder / "rounds.parquet", form, rows())
        releases = (release for one in self.records(0, wanted) for release in one.releases)
        write_parquet(self.folder / "releases.parquet", ReleaseRow, releases)
        refresh_csv(self.folder / "rounds.csv", form, rows(), csv)

    @cached_property
    def dealer(self) -> Dealer:
        settings = self.head.settings
        first = self.head.box or Box(cube_mm=settings.cube_mm, giraffe=Giraffe(settings.giraffe))
        return Dealer(settings, (first, *self.head.other_boxes), self.head.cards)

    def box_of(self, number: int) -> Box:
        """That of the round with this number."""
        return self.dealer.box(self.head.settings.variant_of(number))

    @property
    def giraffe(self) -> Giraffe:
        return Giraffe(self.head.settings.giraffe)

    @cached_property
    def height_bound(self) -> float:
        """Cubes that no tower of level pieces tops: each piece on its end, one upon another."""
        sets = (box.edition().pieces for box in self.dealer.boxes)
        return float(max(sum(max(piece.shape.size) for piece in pieces) for pieces in sets))

    def bound_on(self, card: DealtBoard) -> float:
        """The same on a correct base of one board. For runs of versions 1 and 2, the decks have it."""
        return card.upper_bound or self._shipped_bounds.get((card.edition, card.board)) or self.height_bound

    @cached_property
    def _shipped_bounds(self) -> dict[tuple[str, str], float | None]:
        if self.head.settings.pieces or self.head.other_boxes:
            return {}
        puzzles = (puzzle for edition in self.head.settings.editions for puzzle in deck(edition))
        return {(puzzle.edition, str(puzzle.board)): puzzle.upper_bound for puzzle in puzzles}

    def scene(self, record: RoundRecord, moment: Moment = "pieces") -> Scene:
        """A round as it stood at the end, or just before or after its first fall."""
        row = record.row
        if moment != "pieces" and not getattr(record, moment):
            cause = "Nothing fell in it. Choose a round whose row has `collapsed`."
            if row.collapsed:
                cause = "The release that played it did not keep those poses. Play the run in a new folder."
            raise InputError(f"{self.folder}: round {row.round} has no tower from before a fall. {cause}")
        # Stored poses name the shipped pieces, and spell out any others.
        shipped = Edition.of(row.edition)
        pieces = read_rows(list(getattr(record, moment)), shipped.pieces)
        cube_mm = self.box_of(row.round).cube_mm
        edition = replace(shipped, friction=row.friction, cube_mm=cube_mm, bevel=row.bevel)
        when = ", just before it fell" if moment == "falling" else ""
        note = f"Round {row.round} of a run: {row.builder} on {row.board_id or row.board}{when}."
        return replace(Scene.on(Board.parse(row.board), edition, pieces), note=note)

    def round(self, number: int) -> RoundRecord:
        record = next(self.records(number), None) if 0 <= number < MOST_TASKS else None
        if record is None:
            raise InputError(
                f"{self.folder}: there is no round {number}. The run has {len(self)} rounds, numbered from 0."
            )
        return record

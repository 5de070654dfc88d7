"""A run on disk: run.json says what it is, and the journal has one record for each round."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from sim.game.box import Box
from sim.game.grading import worked_out
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.parts.scene_file import read_rows
from sim.study.campaigns.campaign import JOURNAL as JOURNAL
from sim.study.campaigns.campaign import MOST_TASKS, Campaign, CampaignHead
from sim.study.campaigns.parquet import refresh_csv, write_parquet
from sim.study.runs.plan import DealtBoard, Plan, Settings
from sim.study.runs.rounds import ReleaseRow, RoundRecord, Row
from sim.study.runs.version_one import FirstHead, same_builders
from sim.support.errors import InputError

HEAD = "run.json"


class RunHead(CampaignHead, frozen=True):
    """`box` is None in a run of version 1, which knew its pieces only by their digest."""

    settings: Settings
    box: Box | None
    cards: tuple[DealtBoard, ...]


class _Version(msgspec.Struct):
    version: int


class Run(Campaign[RunHead, RoundRecord]):
    FORMAT = "ubongo-run"
    VERSION = 2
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

    def differences(self, settings: Any) -> list[str]:
        differences = super().differences(settings)
        if self.head.version == 1:
            excused = {"bevel"}
            if same_builders(self.head.settings.builders, settings.builders):
                excused.add("builders")
            return [name for name in differences if name not in excused]
        return differences

    def bring_up_to_date(self, plan: Plan) -> None:
        """Before a run of version 1 gets new rounds. Its boards stay, with towers that stand in the box."""
        if self.head.version == self.VERSION:
            return
        cards = []
        for card in self.head.cards:
            puzzle = worked_out(card.puzzle(plan.box), plan.box.edition(card.edition))
            cards.append(msgspec.structs.replace(DealtBoard.of(puzzle), level=card.level))
        self.head = RunHead(
            self.FORMAT, self.VERSION, plan.settings, self.head.provenances, plan.box, tuple(cards)
        )

    def number_of(self, record: RoundRecord) -> int:
        return record.row.round

    def write_files(self, wanted: int, csv: bool) -> None:
        write_parquet(self.folder / "rounds.parquet", Row, (one.row for one in self.records(0, wanted)))
        releases = (release for one in self.records(0, wanted) for release in one.releases)
        write_parquet(self.folder / "releases.parquet", ReleaseRow, releases)
        refresh_csv(self.folder / "rounds.csv", Row, (one.row for one in self.records(0, wanted)), csv)

    @property
    def giraffe(self) -> Giraffe:
        return Giraffe(self.head.settings.giraffe)

    @cached_property
    def height_bound(self) -> float:
        """Cubes that no tower of level pieces tops: each piece on its end, one upon another."""
        pieces = Box.of(self.head.box).edition().pieces
        return float(sum(max(piece.shape.size) for piece in pieces))

    def varies(self, column: str) -> bool:
        if column == "model":
            return len({provenance.model for provenance in self.head.provenances}) > 1
        return len(self.head.settings.values[column]) > 1

    def scene(self, record: RoundRecord, fallen: bool = False) -> Scene:
        """A round as it stood at the end, or just after its first fall."""
        row = record.row
        # Stored poses name the shipped pieces, and spell out any others.
        shipped = Edition.of(row.edition)
        pieces = read_rows(list(record.fallen if fallen else record.pieces), shipped.pieces)
        edition = replace(shipped, friction=row.friction, cube_mm=self.head.settings.cube_mm, bevel=row.bevel)
        note = f"Round {row.round} of a run: {row.builder} on {row.board_id or row.board}."
        return replace(Scene.on(Board.parse(row.board), edition, pieces), note=note)

    def round(self, number: int) -> RoundRecord:
        record = next(self.records(number), None) if 0 <= number < MOST_TASKS else None
        if record is None:
            raise InputError(
                f"{self.folder}: there is no round {number}. The run has {len(self)} rounds, numbered from 0."
            )
        return record

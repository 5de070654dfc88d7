"""A run on disk: run.json says what it is, and the journal has one record for each round."""

from dataclasses import replace

import msgspec

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.files import write_text
from sim.parts.scene import Scene
from sim.parts.scene_file import read_rows
from sim.study.jobs.job import JOURNAL, MOST_TASKS, Job, JobHead
from sim.study.jobs.parquet import refresh_csv, write_parquet
from sim.study.jobs.stints import Stint
from sim.study.runs.plan import DealtBoard, Settings
from sim.study.runs.rounds import Record, ReleaseRow, Row

HEAD = "run.json"
__all__ = ["HEAD", "JOURNAL", "Run"]


class RunHead(JobHead, frozen=True):
    settings: Settings
    cards: tuple[DealtBoard, ...]


class _Versions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    from_round: int
    versions: dict[str, str]


class _StoredHead(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    settings: Settings
    played_with: tuple[_Versions, ...]
    cards: tuple[DealtBoard, ...]


class Run(Job[RunHead, Record]):
    FORMAT = "ubongo-run"
    VERSION = 1
    NOUN = "run"
    UNIT = "round"
    COMMAND = "ubongo stats"
    HEAD = HEAD
    MADE = ("rounds.parquet", "releases.parquet", "rounds.csv", "report.html")
    head_form = RunHead
    record_form = Record

    @classmethod
    def read_head(cls, text: str) -> RunHead:
        stored = cls.read_as(text, _StoredHead)
        stints = tuple(Stint(one.from_round, 1, one.versions) for one in stored.played_with)
        return RunHead(stored.format, stored.version, stored.settings, stints, stored.cards)

    def save_head(self) -> None:
        head = self.head
        played_with = tuple(_Versions(stint.first, stint.versions) for stint in head.stints)
        stored = _StoredHead(head.format, head.version, head.settings, played_with, head.cards)
        write_text(self.folder / HEAD, msgspec.json.encode(stored).decode() + "\n")

    def number_of(self, record: Record) -> int:
        return record.row.round

    def write_files(self, wanted: int, csv: bool) -> None:
        write_parquet(self.folder / "rounds.parquet", Row, (one.row for one in self.records(0, wanted)))
        releases = (release for one in self.records(0, wanted) for release in one.releases)
        write_parquet(self.folder / "releases.parquet", ReleaseRow, releases)
        refresh_csv(self.folder / "rounds.csv", Row, (one.row for one in self.records(0, wanted)), csv)

    def scene(self, record: Record, fallen: bool = False) -> Scene:
        """A round as it stood at the end, or just after its first fall."""
        row = record.row
        edition = Edition.of(row.edition)
        pieces = read_rows(list(record.fallen if fallen else record.pieces), edition.pieces)
        note = f"Round {row.round} of a run: {row.builder} on {row.board_id or row.board}."
        return replace(Scene.on(Board.parse(row.board), edition, pieces), friction=row.friction, note=note)

    def round(self, number: int) -> Record:
        record = next(self.records(number), None) if 0 <= number < MOST_TASKS else None
        if record is None:
            raise InputError(
                f"{self.folder}: there is no round {number}. The run has {len(self)} rounds, numbered from 0."
            )
        return record

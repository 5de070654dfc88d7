"""A run on disk. run.json says what it is, and journal.jsonl has one line for each round, in order.

The journal is the run: the tables and the report are made from it, and a kill can only tear its last line.
"""

import platform
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import filelock
import msgspec

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.errors import InputError, located
from sim.parts.files import read_text, refusing, write_text
from sim.parts.scene import Scene
from sim.parts.scene_file import read_rows
from sim.parts.toml_io import require_version
from sim.study.runs.plan import DealtBoard, Settings
from sim.study.runs.rounds import Record

VERSION = 1
HEAD, JOURNAL = "run.json", "journal.jsonl"
MADE = ("rounds.parquet", "releases.parquet", "rounds.csv", "report.html")
_FORMAT = "ubongo-run"
_LIBRARIES = ("ubongo-sim", "pybullet", "highspy", "numpy", "numba")
_MOST_BYTES = 100_000_000


class Versions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    from_round: int
    versions: dict[str, str]


class _Mark(msgspec.Struct, frozen=True):
    format: str
    version: int


class Head(_Mark, frozen=True, forbid_unknown_fields=True):
    settings: Settings
    played_with: tuple[Versions, ...]
    cards: tuple[DealtBoard, ...]


def _versions() -> dict[str, str]:
    here = {"python": platform.python_version(), "platform": f"{platform.system()} {platform.machine()}"}
    return {name: version(name) for name in _LIBRARIES} | here


def _checksum(record: bytes) -> bytes:
    return b'{"crc":"%08x","record":' % zlib.crc32(record)


@dataclass
class Run:
    folder: Path
    head: Head

    @staticmethod
    def open(folder: str | Path) -> "Run":
        path = Path(folder, HEAD)
        if not path.exists():
            raise InputError(f"{folder}: this holds no run. Name the --out folder of `ubongo stats`.")
        with located(path):
            text = read_text(path, _MOST_BYTES)
            try:
                mark = msgspec.json.decode(text, type=_Mark)
                if mark.format != _FORMAT:
                    raise msgspec.DecodeError("it has another format")
                require_version(mark.version, VERSION)
                return Run(Path(folder), msgspec.json.decode(text, type=Head))
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(
                    f"this is not a run, or it is damaged ({error}). Use another folder."
                ) from None

    @staticmethod
    def found(folder: Path, settings: Settings) -> "Run | None":
        """The run in `folder`, or None if one may be started there. Anything else is refused untouched."""
        if not (folder / HEAD).exists():
            if taken := [name for name in (JOURNAL, *MADE) if (folder / name).exists()]:
                raise InputError(
                    f"{folder}: its {taken[0]} is of no run, and would be lost. Use another folder."
                )
            return None
        run = Run.open(folder)
        if differences := run.head.settings.differences(settings):
            if next(run._lines(), None) is None:  # it failed before its first round, so nothing is lost
                return None
            raise InputError(
                f"{folder}: this holds a run with other settings ({', '.join(differences)}; see its {HEAD}). "
                "Repeat those settings to go on with it, or use another folder."
            )
        return run

    @staticmethod
    def start(folder: Path, settings: Settings, cards: Iterable[DealtBoard]) -> "Run":
        run = Run(folder, Head(_FORMAT, VERSION, settings, (), tuple(cards)))
        run.note_versions(0)
        return run

    def note_versions(self, from_round: int) -> None:
        """Rounds repeat exactly only with the same libraries, so a change of those is written down."""
        before = self.head.played_with
        if not before or before[-1].versions != _versions():
            self.head = msgspec.structs.replace(
                self.head, played_with=(*before, Versions(from_round, _versions()))
            )
            text = msgspec.json.encode(self.head).decode()
            for start in ('"settings":', '"played_with":', '"cards":', '{"edition":'):
                text = text.replace(start, f"\n{start}")
            write_text(self.folder / HEAD, text + "\n")

    def _lines(self) -> Iterator[tuple[bytes, int]]:
        """The JSON of each whole record, and where its line ends."""
        path, start, end = self.folder / JOURNAL, len(_checksum(b"")), 0
        if not path.exists():
            return
        try:
            with path.open("rb") as file:
                for number, line in enumerate(file, 1):
                    if not line.endswith(b"\n"):
                        return
                    record, end = line.rstrip()[start:-1], end + len(line)
                    if not line.startswith(_checksum(record)):
                        raise InputError(
                            f"{path}: line {number} is damaged. Delete it and the lines after it; "
                            "the same `ubongo stats` command then plays those rounds again."
                        )
                    yield record, end
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}). Check its permissions.") from None

    def __len__(self) -> int:
        return sum(1 for _ in self._lines())

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[Record]:
        decoder = msgspec.json.Decoder(Record)
        for number, (line, _) in islice(enumerate(self._lines()), start, stop):
            if (record := decoder.decode(line)).row.round != number:
                raise InputError(
                    f"{self.folder / JOURNAL}: line {number + 1} holds the wrong round, {record.row.round}. "
                    "Delete it and the lines after it; `ubongo stats` then plays those rounds again."
                )
            yield record

    def append(self, records: Iterable[bytes]) -> Iterator[None]:
        """Write each record as it comes, and yield after each."""
        path, whole = self.folder / JOURNAL, max((end for _, end in self._lines()), default=0)
        with refusing(path):
            file = path.open("ab", buffering=0)
            file.truncate(whole)
        with file:
            for record in records:
                line = _checksum(record) + record + b"}\n"
                with refusing(path):
                    while line:
                        line = line[file.write(line) :]
                yield

    def scene(self, record: Record, fallen: bool = False) -> Scene:
        """A round as it stood at the end, or just after its first fall."""
        row, edition = record.row, Edition.of(record.row.edition)
        pieces = read_rows(list(record.fallen if fallen else record.pieces), edition.pieces)
        note = f"Round {row.round} of a run: {row.builder} on {row.board_id or row.board}."
        return replace(Scene.on(Board.parse(row.board), edition, pieces), friction=row.friction, note=note)

    def round(self, number: int) -> Record:
        record = next(self.records(number), None) if 0 <= number < 2**62 else None
        if record is None:
            raise InputError(
                f"{self.folder}: there is no round {number}. The run has {len(self)} rounds, numbered from 0."
            )
        return record


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep a second run out of it."""
    lock = filelock.FileLock(folder / ".lock")
    with refusing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            raise InputError(f"{folder}: another run is writing here. Wait, or use another folder.") from None
    try:
        yield
    finally:
        lock.release()

"""A campaign in a folder. Its head says what it is, and its journal has one record for each task, in order.

The journal is the campaign: every other file is made from it. Runs, tournaments and data sets are campaigns.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import filelock
import msgspec

from sim.study.campaigns.journal import Journal
from sim.study.campaigns.provenance import MODEL, Provenance, change_between, versions_here
from sim.study.campaigns.workers import Backend
from sim.support.errors import InputError, located
from sim.support.files import FileName, read_text, refusing, write_text
from sim.support.json_io import read_versioned
from sim.support.numbers import require_between, whole_number
from sim.support.progress import Progress

JOURNAL = "journal.jsonl"
MOST_SEED = 2**63
MOST_TASKS = 1_000_000_000
_MOST_HEAD_BYTES = 100_000_000


class CampaignHead(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A subclass gives `settings` its type. Two campaigns with equal settings differ only in length."""

    format: str
    version: int
    settings: Any
    provenances: tuple[Provenance, ...] = msgspec.field(name="stints")


class Throughput(NamedTuple):
    """`new` tasks were done in `seconds` of wall time."""

    new: int
    seconds: float

    @property
    def per_second(self) -> float:
        return round(self.new / self.seconds, 2) if self.new else 0.0


HeadT = TypeVar("HeadT", bound=CampaignHead)
RecordT = TypeVar("RecordT", bound=msgspec.Struct)
TaskT = TypeVar("TaskT")
FormT = TypeVar("FormT")


class Campaign(ABC, Generic[HeadT, RecordT]):
    """A subclass sets the constants, and says how its records are numbered and which files they make."""

    FORMAT: ClassVar[str]  # "ubongo-run"
    VERSION: ClassVar[int]
    NOUN: ClassVar[str]  # "run"
    UNIT: ClassVar[str]  # "round"
    COMMAND: ClassVar[str]  # "ubongo stats"
    HEAD: ClassVar[str]  # "run.json"
    MADE: ClassVar[tuple[str, ...]]  # the files and folders that are made from the journal
    BATCH: ClassVar[int] = 4  # tasks in one message to a worker
    head_form: type[HeadT]
    record_form: type[RecordT]

    def __init__(self, folder: Path, head: HeadT) -> None:
        self.folder = folder
        self.head = head
        self.journal = Journal(folder / JOURNAL, self.COMMAND)

    @abstractmethod
    def number_of(self, record: RecordT) -> int: ...

    @abstractmethod
    def write_files(self, wanted: int, csv: bool) -> None:
        """Make the files of rows from the first `wanted` records, or from as many as there are."""

    def keep(self, result: Any) -> RecordT:
        """The record of a result that is none itself. Override this to store pictures beside the journal."""
        record: RecordT = result
        return record

    def differences(self, settings: Any) -> list[str]:
        """The settings that differ from this one's. Order counts, since it decides who gets which task."""
        encode = msgspec.json.encode
        own = self.head.settings
        return [
            name
            for name in own.__struct_fields__
            if encode(getattr(own, name)) != encode(getattr(settings, name))
        ]

    @classmethod
    def read_head(cls, text: str) -> HeadT:
        """Override this to migrate the heads of earlier versions."""
        return cls.read_as(text, cls.head_form)

    @classmethod
    def read_as(cls, text: str, form: type[FormT]) -> FormT:
        what = f"a {cls.NOUN}"
        return read_versioned(
            text, form, format=cls.FORMAT, newest=cls.VERSION, what=what, remedy="Use another folder."
        )

    def save_head(self) -> None:
        entries = [
            f'"{field.encode_name}":{msgspec.json.encode(getattr(self.head, field.name)).decode()}'
            for field in msgspec.structs.fields(self.head)
        ]
        write_text(self.folder / self.HEAD, "{" + ",\n".join(entries) + "}\n")

    @classmethod
    def open(cls, folder: FileName) -> Self:
        path = Path(folder, cls.HEAD)
        if not path.exists():
            raise InputError(f"{folder}: this holds no {cls.NOUN}. Name the --out folder of `{cls.COMMAND}`.")
        with located(path):
            return cls(Path(folder), cls.read_head(read_text(path, _MOST_HEAD_BYTES)))

    @classmethod
    def found(cls, folder: Path, settings: Any) -> Self | None:
        """The campaign in `folder`, or None if one may start there. Anything else is refused untouched."""
        if folder.exists() and not folder.is_dir():
            raise InputError(
                f"{folder}: this is a file, and a {cls.NOUN} needs a folder. Give --out another name."
            )
        present = [name for name in (JOURNAL, *cls.MADE) if (folder / name).exists()]
        if not (folder / cls.HEAD).exists():
            if present:
                raise InputError(
                    f"{folder}: its {present[0]} is of no {cls.NOUN}, and would be lost. Use another folder."
                )
            return None
        campaign = cls.open(folder)
        if present and JOURNAL not in present:
            raise InputError(
                f"{folder}: its {JOURNAL} is gone, so this {cls.NOUN} cannot go on, and its {present[0]} "
                "would be lost. Put the journal back, or use another folder."
            )
        differences = campaign.differences(settings)
        if not differences:
            return campaign
        has_results = (
            any(name in cls.MADE for name in present) or next(iter(campaign.journal), None) is not None
        )
        if not has_results:  # it failed before its first record, so nothing is lost
            return None
        raise InputError(
            f"{folder}: this holds a {cls.NOUN} with other settings ({', '.join(differences)}; "
            f"see its {cls.HEAD}). Repeat those settings to go on with it, or use another folder."
        )

    @classmethod
    def usual_folder(cls, stem: str, settings: Any) -> Path:
        """The first of `stem`, `stem-2` and so on that is free or holds this very campaign."""
        for number in count(1):
            folder = Path(stem if number == 1 else f"{stem}-{number}")
            with suppress(InputError):
                if not folder.exists() or cls.found(folder, settings) is not None:
                    break
        return folder

    @classmethod
    @contextmanager
    def resumed(
        cls, folder: Path, settings: Any, prepare: Callable[[], dict[str, Any]] = dict
    ) -> Iterator[Self]:
        """The campaign in `folder`, or a new one there, locked against other writers.

        `prepare` gives a new head's further fields. It may take long or refuse, so it runs before
        the folder is made.
        """
        further = prepare() if cls.found(folder, settings) is None else None
        with locked(folder):
            campaign = cls.found(folder, settings)
            if campaign is None:
                further = prepare() if further is None else further
                campaign = cls(folder, cls.head_form(cls.FORMAT, cls.VERSION, settings, (), **further))
                campaign.save_head()
            yield campaign

    @classmethod
    def checked_count(cls, given: object) -> int:
        what = f"the number of {cls.UNIT}s"
        wanted = whole_number(what, given)
        require_between(what, wanted, 1, MOST_TASKS)
        return wanted

    def __len__(self) -> int:
        return len(self.journal)

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[RecordT]:
        decoder = msgspec.json.Decoder(self.record_form)
        for number, line in islice(enumerate(self.journal), start, stop):
            try:
                record = decoder.decode(line)
            except msgspec.DecodeError:
                raise self.journal.damaged(number + 1, f"holds no {self.UNIT}") from None
            if self.number_of(record) != number:
                fault = f"holds the wrong {self.UNIT}, {self.number_of(record)}"
                raise self.journal.damaged(number + 1, fault)
            yield record

    def extend(
        self,
        wanted: int,
        work: Callable[[TaskT], Any],
        task_of: Callable[[int], TaskT],
        backend: Backend,
        *,
        csv: bool = False,
        progress: Progress | None = None,
        details: dict[str, str] | None = None,
    ) -> Throughput:
        """Bring the campaign to `wanted` records and write its files, after Ctrl-C too.

        `work(task_of(number))` makes one record. `work` and the tasks are pickled for the workers.
        """
        wanted = self.checked_count(wanted)
        missing = range(len(self), wanted)
        began = time.perf_counter()
        try:
            if missing:
                with backend.started(len(missing)) as pool, self.journal.appending() as append:
                    provenance = Provenance(missing.start, MODEL, versions_here(), details or {})
                    self._note(provenance, backend.notify)
                    results = pool.results(partial(_encoded, work), map(task_of, missing), self.BATCH)
                    for done, result in enumerate(results, 1):
                        append(
                            result if isinstance(result, bytes) else msgspec.json.encode(self.keep(result))
                        )
                        if progress is not None:
                            progress(done, len(missing))
        except KeyboardInterrupt:
            if len(self):
                self.write_files(wanted, csv)
            raise
        throughput = Throughput(len(missing), time.perf_counter() - began)
        self.write_files(wanted, csv)
        return throughput

    def _note(self, provenance: Provenance, notify: Callable[[str], None]) -> None:
        provenances = [earlier for earlier in self.head.provenances if earlier.first < provenance.first]
        change = change_between(provenances[-1], provenance, self.UNIT) if provenances else None
        if change is not None:
            notify(f"{self.folder}: {change}")
        if change is not None or not provenances:
            provenances.append(provenance)
        if tuple(provenances) != self.head.provenances:
            self.head = msgspec.structs.replace(self.head, provenances=tuple(provenances))
            self.save_head()


def _encoded(work: Callable[[TaskT], Any], task: TaskT) -> Any:
    """A record is encoded where it is made: once it was pickled, msgspec no longer omits a default of 1.0."""
    result = work(task)
    return msgspec.json.encode(result) if isinstance(result, msgspec.Struct) else result


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep a second writer out of it."""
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

"""A campaign's journal: one line of JSON with a checksum for each record, in order.

Lines are only ever appended, so a kill can tear no more than the last one.
"""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sim.support.errors import InputError
from sim.support.files import refusing


def _opening(record: bytes) -> bytes:
    return b'{"crc":"%08x","record":' % zlib.crc32(record)


@dataclass(frozen=True)
class Journal:
    """`command` is the one that writes this journal, for the advice in messages."""

    path: Path
    command: str

    def __iter__(self) -> Iterator[bytes]:
        return (record for record, _ in self._lines())

    def __len__(self) -> int:
        return sum(1 for _ in self._lines())

    def damaged(self, line: int, fault: str = "is damaged") -> InputError:
        return InputError(
            f"{self.path}: line {line} {fault}. Delete it and the lines after it; "
            f"the same `{self.command}` command then does that work again."
        )

    def _lines(self) -> Iterator[tuple[bytes, int]]:
        """The JSON of each whole record, and the offset at which its line ends."""
        if not self.path.exists():
            return
        start = len(_opening(b""))
        end = 0
        try:
            with self.path.open("rb") as file:
                for number, line in enumerate(file, 1):
                    if not line.endswith(b"\n"):
                        return
                    record = line.rstrip()[start:-1]
                    if not line.startswith(_opening(record)):
                        raise self.damaged(number)
                    end += len(line)
                    yield record, end
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot be read ({error.strerror}). Check its permissions."
            ) from None

    @contextmanager
    def appending(self) -> Iterator[Callable[[bytes], None]]:
        """Drop a torn last line, and yield a function that writes one more record at once."""
        whole = max((end for _, end in self._lines()), default=0)
        with refusing(self.path):
            file = self.path.open("ab", buffering=0)

        def append(record: bytes) -> None:
            line = _opening(record) + record + b"}\n"
            with refusing(self.path):
                while line:
                    written = file.write(line)
                    line = line[written:]

        with file:
            with refusing(self.path):
                file.truncate(whole)
            yield append

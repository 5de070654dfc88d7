"""Standard output and error that may be closed, full, or a pipe whose reader has gone."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any, TextIO, cast


class OutputLost(Exception):
    """Standard output cannot be written. It is no OSError, so that nothing takes it for a file's fault."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(cause)
        self.cause = cause


class _Watched:
    """A stream that fails once at most. If it is not `needed`, it fails without a word."""

    def __init__(self, stream: TextIO, needed: bool) -> None:
        self._stream, self._needed = stream, needed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watching():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._watching():
            self._stream.flush()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes what is left when it ends, and would complain a second time.
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._needed:
                raise OutputLost(error) from None


@contextmanager
def watched_streams() -> Iterator[None]:
    """Inside, a failure of standard output raises `OutputLost`, and one of standard error is passed over."""
    _fill_closed_descriptors()
    with Path(os.devnull).open("w") as nowhere:
        streams = [stream or nowhere for stream in (sys.stdout, sys.stderr)]
        for stream in streams:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a name in any script must not stop an old console
        out = cast(TextIO, _Watched(streams[0], needed=True))
        with redirect_stdout(out), redirect_stderr(cast(TextIO, _Watched(streams[1], needed=False))):
            try:
                yield
            finally:
                out.flush()


def _fill_closed_descriptors() -> None:
    """Or else the next file to be opened would become standard output, and be printed into."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)  # this takes the lowest free number

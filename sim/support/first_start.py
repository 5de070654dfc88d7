"""The wait for loops that are not compiled yet: saying so, and putting the other cores to work."""

import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sim.support.worker import Worker, in_a_worker

Step = Callable[[], object]  # it uses some loops, and must pickle

_LESS_URGENT = 10  # niceness, for each step after the first
_waiting: list[Step] = []
_started: set[Step] = set()
_numbers = itertools.count(1)
_only_once = threading.Lock()


@contextmanager
def compiling_beside(*steps: Step) -> Iterator[None]:
    """If a loop has to be compiled inside, each step starts in a process of its own. The first is urgent.

    The steps only fill the cache, so no result depends on them.
    """
    _waiting[:] = steps if (os.cpu_count() or 1) > 1 else ()
    try:
        yield
    finally:
        _waiting.clear()


def start_helpers() -> None:
    for number, step in enumerate(_waiting):
        if step not in _started:
            _started.add(step)
            threading.Thread(target=_help, args=(step, _LESS_URGENT if number else 0), daemon=True).start()


def _help(step: Step, niceness: int) -> None:
    worker = Worker(niceness)
    with suppress(Exception):  # it will fail again where it is needed, and be reported there
        worker.wait_for(step)
    worker.stop()


@contextmanager
def announced() -> Iterator[None]:
    """A line on the terminal, which goes away again."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    line = f"Compiling inner loop {next(_numbers)}. Only the first start after installing needs this."
    _tell(f"{line}\r")
    try:
        yield
    finally:
        _tell(f"{' ' * len(line)}\r")


def cannot_keep(cause: str) -> None:
    if _only_once.acquire(blocking=False):
        _tell(
            f"ubongo: warning: compiled loops cannot be kept ({cause}), so every start is slow. "
            "Set NUMBA_CACHE_DIR to a folder that you may write to, on a disk with room.\n"
        )


def _tell(text: str) -> None:
    if sys.stderr is not None and not in_a_worker():  # whoever waits for a worker shows that itself
        with suppress(OSError, ValueError):
            sys.stderr.write(text)
            sys.stderr.flush()

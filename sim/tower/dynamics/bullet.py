"""pybullet without its banner, and connections to it that are used again."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import Any

from sim.support.errors import InputError

# Standard output belongs to the whole process. Two threads that swapped it at once would leave it swapped.
_SWAPPING = threading.RLock()


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):  # a stream that is full, closed or missing
            stream.flush()
    with suppress(OSError, TypeError, AttributeError):
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)


@contextmanager
def silenced() -> Iterator[None]:
    """Drop what C code prints, which passes by `sys.stdout` and `sys.stderr`."""
    with _SWAPPING:
        _flush()
        saved = {}
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            for stream in (1, 2):
                with suppress(OSError):  # a program without a console has neither
                    saved[stream] = os.dup(stream)
                    os.dup2(nowhere.fileno(), stream)
        try:
            yield
        finally:
            _flush()
            for stream, copy in saved.items():
                os.dup2(copy, stream)
                os.close(copy)


@cache
def _module() -> Any:
    try:
        with silenced():
            return import_module("pybullet")
    except ImportError as error:
        raise InputError(
            f"letting a tower go needs pybullet, which cannot be loaded ({error}). "
            "The README says how to install it. Mini and `check` work without it."
        ) from None


class _LoadedLate:
    """Stands for the module until the first tower is let go, so that all else works without Bullet."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        found = getattr(_module(), name)
        setattr(self, name, found)
        return found


pybullet: Any = _LoadedLate()

_idle: list[int] = []


def borrow() -> int:
    """The id of an empty simulation. Connecting costs more than settling a small tower."""
    try:
        return _idle.pop()
    except IndexError:
        with silenced():
            client = int(pybullet.connect(pybullet.DIRECT))
        pybullet.resetSimulation(physicsClientId=client)  # so that a new one is exactly like a used one
        return client


def give_back(client: int) -> None:
    # A reset, unlike removing bodies, frees their shapes and lets the next run repeat exactly.
    pybullet.resetSimulation(physicsClientId=client)
    _idle.append(client)

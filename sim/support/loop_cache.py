"""Compiled loops on disk. Whatever goes wrong with them only means that a loop is compiled again."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from sim.support import first_start
from sim.support.errors import InputError
from sim.support.files import writing

_LONGEST_WAIT = 40.0  # seconds, for a process that compiles the same loop; it may have been suspended
_SEAL_BYTES = hashlib.sha256().digest_size


class LoopCache(FunctionCache):  # type: ignore[misc]
    """One sealed file for each signature of a function, in the folder that numba chooses.

    numba's own files share an index, trust what they hold, and watch only the function's own source.
    """

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        _source(function.__code__.co_filename)  # as it was imported, whatever an upgrade does to it later

    def holds(self, signature: Any, context: Any) -> bool:
        return self._read(signature, context.codegen()) is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # finished code needs numba's runtime, but none of its compiler
        code = self._read(signature, context.codegen())
        if code is not None:
            with suppress(Exception):  # unpickling can raise anything
                return self._impl.rebuild(context, pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        code = dumps(self._impl.reduce(result))
        try:
            self._impl.locator.ensure_cache_path()
            with writing(self._path(signature, result.codegen)) as draft:
                draft.write_bytes(self._seal(code) + code)
        except (InputError, OSError) as error:
            cause = getattr(error.__context__ or error, "strerror", None) or "not writable"
            first_start.cannot_keep(f"{self.cache_path}: {cause}")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Wait for any other process that is compiling this function, so that the work is done once."""
        from filelock import FileLock

        with ExitStack() as held:
            with suppress(OSError, NotImplementedError):  # a time-out is an OSError too
                path = Path(self.cache_path, f"{self._name_on_disk}.lock")
                held.enter_context(FileLock(path, timeout=_LONGEST_WAIT))
            yield

    @property
    def _name_on_disk(self) -> str:
        return f"{self._py_func.__module__.rpartition('.')[2]}.{self._py_func.__name__}"

    def _path(self, signature: Any, codegen: Any) -> Path:
        """Several Pythons, and machines with other processors, may share a folder."""
        variant = repr((signature, codegen.magic_tuple(), sys.version, numba.__version__))
        digest = hashlib.sha256(variant.encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._name_on_disk}-{digest}.loop")

    def _read(self, signature: Any, codegen: Any) -> bytes | None:
        try:
            data = self._path(signature, codegen).read_bytes()
        except OSError:
            return None
        seal, code = data[:_SEAL_BYTES], data[_SEAL_BYTES:]
        return code if seal == self._seal(code) else None

    def _seal(self, code: bytes) -> bytes:
        """A digest of the code, and of every compiled function and constant that went into it."""
        digest = hashlib.sha256(code)
        for part in _built_in(self._py_func, set()):
            digest.update(part)
        return digest.digest()


@cache
def _source(filename: str) -> bytes:
    try:
        return Path(filename).read_bytes()
    except OSError:
        return b""


def _built_in(value: Any, seen: set[int]) -> Iterator[bytes]:
    """What compiled code keeps of a global value: a function's source file, or a constant's contents."""
    value = getattr(value, "py_func", value)
    if inspect.isfunction(value):
        if id(value) in seen:
            return
        seen.add(id(value))
        yield _source(value.__code__.co_filename)
        for used in _globals_used(value):
            yield from _built_in(used, seen)
    elif isinstance(value, np.ndarray):
        yield value.tobytes()
    elif isinstance(value, tuple):
        for item in value:
            yield from _built_in(item, seen)
    elif isinstance(value, int | float | str | np.generic):
        yield repr(value).encode()


def _globals_used(function: Any) -> Iterator[Any]:
    """The globals that a function names, and those of its own package's modules, such as `kernel.LIST`."""
    names = sorted(_names_in(function.__code__))
    package = function.__module__.partition(".")[0]
    for name in names:
        value = function.__globals__.get(name)
        if not isinstance(value, ModuleType):
            yield value
        elif value.__name__.partition(".")[0] == package:
            yield from (vars(value).get(attribute) for attribute in names)


def _names_in(code: CodeType) -> set[str]:
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names_in(constant)
    return names

"""Compiling inner loops with numba, once for each installation.

Importing this module loads numba, which takes a third of a second. Import it only where a loop is compiled.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Compile on first use, and keep the result beside the source or else in the user's cache folder.

    The function releases the GIL, and divides by zero as numpy does.
    """
    return _compile(function, fastmath=False)


def compiled_fastmath(function: F) -> F:
    """Like `compiled`, but sums may be reordered, and no value may be NaN or infinite."""
    return _compile(function, fastmath=True)


def _compile(function: F, fastmath: bool) -> F:
    dispatcher = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    with suppress(RuntimeError):  # no folder can be written, so every run compiles
        dispatcher._cache = _Cache(function)
    return cast(F, dispatcher)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba watches only a function's own file, yet it builds in what the function takes from others.

    So the key of an entry also has a digest of every compiled function and constant that it reaches.
    """

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        digest = hashlib.sha256()
        for part in _built_in(self._py_func, set()):
            digest.update(part)
        return (*super()._index_key(signature, codegen), digest.hexdigest())


def _built_in(value: Any, seen: set[int]) -> Iterator[bytes]:
    """What compiled code keeps of a global value: a function's source file, or a constant's contents."""
    value = getattr(value, "py_func", value)
    if inspect.isfunction(value):
        if id(value) in seen:
            return
        seen.add(id(value))
        with suppress(OSError):
            yield Path(value.__code__.co_filename).read_bytes()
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

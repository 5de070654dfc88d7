"""Compiling inner loops with numba, once for each installation."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """Compile on first use, and keep the result beside the source or else in the user's cache folder."""
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither folder can be written, so every run compiles
        return cast(F, numba.njit(nogil=True, error_model="numpy")(function))

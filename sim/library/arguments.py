"""Turn what a user passes into what a function's annotation asks for, or say why that cannot be done.

A call takes what its command takes (a scene's name, a drawing, `tilt,shake`) and what numpy gives.
"""

import collections.abc
import math
import numbers
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import numpy as np

from sim.support.arguments import several
from sim.support.errors import InputError, suggest
from sim.support.numbers import checked_seed, read_numbers, real_number, whole_number

_LISTS = (collections.abc.Iterable, collections.abc.Collection, collections.abc.Sequence, list)
_WORDS = {bool: "True or False", int: "a whole number", float: "a number", str: "text", Path: "a Path"}


def coerced(name: str, value: Any, annotation: Any, cube_mm: float = 20.0) -> Any:
    """`value` as the parameter `name` wants it. Lengths in a giraffe's text are for cubes of `cube_mm`."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        value = value.item()
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    if isinstance(value, float) and math.isnan(value):
        raise InputError(f"{name} is a finite number, not nan. Change it.")
    if any(_is_a(value, kind) for kind in kinds):
        return value
    refusals = []
    for kind in kinds if value is not None else ():
        try:
            made = _made(name, value, kind, cube_mm)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            if made is not None:
                return made
    if refusals:
        raise refusals[-1]
    wanted = " or ".join(dict.fromkeys(_in_words(kind) for kind in kinds if kind is not NoneType))
    raise InputError(f"{name} is {wanted}, not {value!r:.60}. Change it.")


def _is_a(value: Any, kind: Any) -> bool:
    """Whether the value can be handed on as it is. What this cannot judge is left to the function."""
    origin = get_origin(kind) or kind
    if origin is Literal:
        return isinstance(value, str | int) and value in get_args(kind)
    if origin in _LISTS:
        return False  # its items are looked at
    if kind is Any or not isinstance(origin, type):
        return True
    if origin.__module__ == "typing" or getattr(origin, "_is_protocol", False):
        return hasattr(value, "write") if origin.__name__.endswith("IO") else True
    if origin in (int, float) and isinstance(value, bool):
        return False
    return isinstance(value, (int, float) if origin is float else origin)


def _made(name: str, value: Any, kind: Any, cube_mm: float) -> Any:
    """The value turned into that kind; None if it is nothing like one."""
    origin = get_origin(kind) or kind
    if origin in _LISTS:
        return _listed(name, value, get_args(kind)[0], cube_mm)
    if origin is tuple:
        return _row(name, value, get_args(kind), cube_mm)
    if origin is Literal:
        return _choice(name, value, get_args(kind))
    if kind is bool:
        return bool(value) if isinstance(value, int) else None
    if kind in (int, float) and isinstance(value, numbers.Number | str):
        return whole_number(name, value) if kind is int else real_number(name, value)
    if kind is Path and isinstance(value, os.PathLike):
        return Path(os.fsdecode(value))
    if kind is np.random.Generator and isinstance(value, int | np.random.SeedSequence):
        return np.random.default_rng(checked_seed(value) if isinstance(value, int) else value)
    if getattr(kind, "__module__", "").startswith("sim."):
        return _ours(value, kind, cube_mm)
    return None


def _listed(name: str, value: Any, kind: Any, cube_mm: float) -> list[Any]:
    if isinstance(value, str) and kind in (int, float):
        value = read_numbers(name, value)
    elif isinstance(value, str) and kind is str:
        value = [word.strip() for word in re.split("[,;]", value) if word.strip()]
    return [coerced(name, item, kind, cube_mm) for item in several(name, value)]


def _row(name: str, value: Any, kinds: tuple[Any, ...], cube_mm: float) -> tuple[Any, ...] | None:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return None
    items = several(name, value)
    if kinds[-1:] == (...,):
        kinds = kinds[:1] * len(items)
    if len(items) != len(kinds):
        return None
    return tuple(coerced(name, item, kind, cube_mm) for item, kind in zip(items, kinds, strict=True))


def _choice(name: str, value: Any, choices: tuple[Any, ...]) -> Any:
    if not isinstance(value, str):
        return None
    word = value.strip().lower()
    if word not in choices:
        raise InputError(f"no {name} is called {value[:40]!r}. {suggest(word, map(str, choices))}")
    return word


def _ours(value: Any, kind: Any, cube_mm: float) -> Any:
    """One of the simulator's own things from its name, its file, or a result that holds one."""
    named = isinstance(value, str | os.PathLike)
    match kind.__name__:
        case "Giraffe":
            return kind.of(value, cube_mm)
        case "Scene" if not named:
            held = (getattr(value, field, None) for field in ("scene", "tower"))
            return next((scene for scene in held if isinstance(scene, kind)), None)
        case "Scene" | "PieceSet" | "Box" if named:
            return kind.load(value)
        case "Game" if named:
            from sim.game.saved import load_game

            return load_game(os.fspath(value))
        case "Board" | "Puzzle" if named or hasattr(value, "rows") or hasattr(value, "squares"):
            from sim.game.decks import find_puzzle

            puzzle = find_puzzle(value)
            return puzzle.board if kind.__name__ == "Board" else puzzle
    return None


def _in_words(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return f"one of {', '.join(map(repr, get_args(kind)))}"
    if origin is Callable:
        return "a function"
    if origin is tuple and ... not in get_args(kind):
        return f"a list of {len(get_args(kind))}"
    if origin in (*_LISTS, tuple):
        return "a list"
    return _WORDS.get(origin, f"a {getattr(origin, '__name__', origin)}")

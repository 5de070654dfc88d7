"""Arguments that may be one value or several, as a command, a script or numpy gives them."""

import os
from collections.abc import Iterable

import numpy as np

from sim.game.box import Box
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.parts.scene import require_between
from sim.support.errors import InputError
from sim.support.numbers import read_numbers, real_number, whole_number

FileName = str | os.PathLike[str]
_MOST_SEED = 2**63


def several(given: object) -> list[object]:
    """A list of what was given. None is an empty one."""
    if given is None:
        return []
    if isinstance(given, np.ndarray):
        return list(given.ravel().tolist())
    if isinstance(given, Iterable) and not isinstance(given, str | bytes):
        return list(given)
    return [given]


def words(given: object) -> list[object]:
    """As `several`, and a text may hold several with commas between them."""
    found: list[object] = []
    for item in several(given):
        found += [word.strip() for word in item.split(",")] if isinstance(item, str) else [item]
    return found


def numbers(what: str, given: object, least: float, most: float) -> tuple[float, ...]:
    """The different numbers among those given, each checked."""
    found: list[float] = []
    for item in several(given):
        found += read_numbers(what, item) if isinstance(item, str) else [real_number(what, item)]
    for number in found:
        require_between(what, number, least, most)
    return tuple(dict.fromkeys(found))


def checked_seed(given: object) -> int:
    seed = whole_number("the seed", given)
    require_between("the seed", seed, 0, _MOST_SEED)
    return seed


def file_name(what: str, given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{what} is the name of a file or folder, not {given!r:.40}. Change it.")
    return str(os.fspath(given))


def box_with(
    box: Box | FileName | None,
    pieces: PieceSet | FileName | None = None,
    giraffe: object = None,
    bevel: float | None = None,
) -> Box:
    """The box, with whatever else is given winning over it."""
    found = Box.of(box)
    if pieces is not None and not isinstance(pieces, PieceSet):
        pieces = PieceSet.load(file_name("`pieces`", pieces))
    scale = None if giraffe is None else Giraffe.of(giraffe, found.cube_mm)
    return found.changed(pieces=pieces, giraffe=scale, bevel=bevel)

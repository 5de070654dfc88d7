"""Arguments that may be one value or several, as a command, a script or numpy gives them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from sim.support.errors import InputError
from sim.support.numbers import read_numbers, real_number, require_between

_MOST_ITEMS = 100_000


def several(what: str, given: object) -> list[Any]:
    """A list of what was given. None is an empty one."""
    if given is None:
        return []
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    items = list(islice(given, _MOST_ITEMS + 1))
    if len(items) > _MOST_ITEMS:
        raise InputError(f"{what} has at most {_MOST_ITEMS:,} items. Shorten it.")
    return items


def words(what: str, given: object) -> list[Any]:
    """As `several`, and a text may hold several with commas between them."""
    found: list[Any] = []
    for item in several(what, given.ravel() if isinstance(given, np.ndarray) else given):
        found += [word.strip() for word in item.split(",")] if isinstance(item, str) else [item]
    return found


def numbers(what: str, given: object, least: float, most: float) -> tuple[float, ...]:
    """The different numbers among those given, each checked."""
    found: list[float] = []
    for item in several(what, given):
        found += read_numbers(what, item) if isinstance(item, str) else [real_number(what, item)]
    for number in found:
        require_between(what, number, least, most)
    return tuple(dict.fromkeys(found))

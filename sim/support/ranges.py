"""A figure that is only known to lie in a range, written `LOW..HIGH`, and what a deal draws from it."""

import hashlib
import math
import re

import msgspec

from sim.support.arguments import several
from sim.support.errors import InputError, located
from sim.support.numbers import read_length, read_lengths, read_numbers, real_number, require_between

Luck = tuple[int, int]  # a seed, and the number of a deal or a game
_DIGITS = 6  # to which a draw is rounded
_LENGTH_DIGITS = 12  # so that 1.2mm is the very number 0.06
_UNIT = r"\s*(?:mm|cm|m|in|cubes?)"


class Range(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All numbers from `low` to `high`, or only the `whole` ones."""

    low: float
    high: float
    whole: bool = False

    def __post_init__(self) -> None:
        if not self.low < self.high:
            raise InputError(f"the range {self} does not rise. Write the lower end first, like 0.04..0.1.")

    def __format__(self, form: str) -> str:
        return str(self)

    def __str__(self) -> str:
        return f"{self.low:g}..{self.high:g}"

    def share(self, figure: str, luck: Luck) -> float:
        """How far up the range this deal lies, from 0 to 1. Equal ranges of one figure draw alike."""
        digest = hashlib.sha256(f"{luck} {figure} {self}".encode()).digest()
        return int.from_bytes(digest[:6]) / 2**48

    def at(self, share: float) -> float:
        if self.whole:
            return min(int(self.high), int(self.low + share * (self.high + 1 - self.low)))
        return min(self.high, max(self.low, round(self.low + share * (self.high - self.low), _DIGITS)))


Figure = float | Range


def drawn(value: Figure, figure: str, luck: Luck) -> float:
    return value.at(value.share(figure, luck)) if isinstance(value, Range) else value


def ends(value: Figure) -> tuple[float, float]:
    return (value.low, value.high) if isinstance(value, Range) else (value, value)


def has_unit(text: object) -> bool:
    return re.search(r"\d\s*(mm|cm|m|in)\b", str(text).lower()) is not None


def read_figure(what: str, text: str, cube_mm: float | None = None) -> Figure:
    """A number or a range. With `cube_mm` it is a length in cubes, and `1..3mm` is in mm at both ends."""
    low, dots, high = text.lower().partition("..")
    if dots:
        if not (low.strip() and high.strip()) or high.startswith(".") or ".." in high:
            raise InputError(f"{what} {text[:40]!r} is no range. Write both ends, like 0.04..0.1.")
        unit = re.search(rf"{_UNIT}\s*$", high)
        if unit and not re.search(_UNIT, low):
            low += unit[0]
        least, most = (ends(read_figure(what, end, cube_mm))[0] for end in (low, high))
        with located(what):
            return least if least == most else Range(least, most)
    return real_number(what, text) if cube_mm is None else read_length(what, text, cube_mm)


def read_figures(
    what: str, given: object, least: float, most: float, cube_mm: float | None = None
) -> tuple[Figure, ...]:
    """The different numbers and ranges among those given, each checked."""
    found: list[Figure] = []
    for item in several(what, given):
        if not isinstance(item, str):
            found.append(real_number(what, item))
        elif _has_decimal_commas(item, most):
            found.append(read_figure(what, item, cube_mm))
        elif ".." in item:
            words = re.split(";" if ";" in item else ",", item)
            found += [read_figure(what, word, cube_mm) for word in words if word.strip()]
        elif cube_mm is not None and re.search(rf"\d{_UNIT}", item.lower()):
            with located(what):
                found += [round(length, _LENGTH_DIGITS) for length in read_lengths(item, cube_mm)]
        else:
            found += read_numbers(what, item)
    for figure in found:
        for end in ends(figure):
            require_between(what, end, least, most)
    return tuple(dict.fromkeys(found))


def _has_decimal_commas(text: str, most: float) -> bool:
    """Whether a text such as `0,04..0,1` is one figure, because as a list it would make no sense."""
    words = re.sub(rf"{_UNIT}|\s", "", text.lower())
    if re.fullmatch(r"(\d*,\d+|0)\.\.\d*,\d+", words):
        return words.startswith(("0", ",")) or has_unit(text)  # 30,60..90,120 is a list of three
    pair = re.fullmatch(r"(\d*),(\d+)", words)
    if pair is None or re.search(rf"{_UNIT}\s*,", text.lower()):
        return False
    first, second = float(pair[1] or math.inf), float(pair[2])
    return first > 0 if has_unit(text) else most < 1 <= second

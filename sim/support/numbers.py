"""Numbers as people type them and as numpy gives them: decimal commas, lists, and lengths with a unit."""

import math
import numbers
import re
import warnings
from contextlib import suppress

from sim.support.errors import InputError, InputWarning

_MM_IN = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4}
_NUMBER = r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_UNIT = r"mm|cm|m|in|cubes?"
_LENGTH = re.compile(rf"({_NUMBER}) ?({_UNIT})?", re.ASCII)
_LONGEST_TEXT = 10_000  # characters


def whole_number(what: str, value: object) -> int:
    """A plain int from Python's or numpy's numbers, or from digits."""
    if isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d{1,30}\s*", value, re.ASCII):
        return int(value)
    if isinstance(value, str) and re.search(r"[.,]\d{3}\s*$", value):
        raise InputError(f"{what} is a whole number, and {value!r:.40} is not clear. Write only its digits.")
    number = value if isinstance(value, numbers.Integral) else real_number(what, value)
    if isinstance(number, bool) or (isinstance(number, float) and not number.is_integer()):
        raise InputError(f"{what} is a whole number, not {value!r:.40}. Change it.")
    return int(number)


def real_number(what: str, value: object) -> float:
    """A plain float from Python's or numpy's numbers, or from text with a decimal point or comma."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            return float(value)
    if isinstance(value, str) and re.fullmatch(_NUMBER, _plain(value), re.ASCII):
        return float(_plain(value).replace(",", "."))
    raise InputError(f"{what} is a finite number, not {value!r:.40}. Change it.")


def require_between(what: str, value: float, least: float, most: float) -> None:
    if not isinstance(value, float):
        value = real_number(what, value)
    if not least <= value <= most:
        raise InputError(f"{what} is a finite number from {least:g} to {most:g}, not {value:g}. Change it.")


def checked_seed(value: object, most: float = math.inf) -> int:
    seed = whole_number("the seed", value)
    require_between("the seed", seed, 0, most)
    return seed


def read_numbers(what: str, text: str) -> list[float]:
    """A list such as `0.3,0.5` or `0,3;0,5`. One that could be a single number is warned of."""
    items = _items(text)
    values = [real_number(what, item) for item in items]
    if re.fullmatch(r"0,\d+", _plain(text)):
        decimal = _plain(text).replace(",", ".")
        _warn(f"{what} {text} is read as two values, {items[0]} and {items[1]}. For one, write {decimal}.")
    return values


def read_slopes(what: str, text: str) -> list[float]:
    """Degrees from a list such as `24, 23.5°, 12.1cm/30cm`. The last is a book's rise over its length."""
    plain = re.sub(r" ?/ ?", "/", re.sub(r" ?(?:°|º|deg(?:rees?)?)", "", _plain(text)))
    if "." not in plain:  # a comma before one digit is a decimal comma: no reading of 5° follows one of 24°
        plain = re.sub(r"(?<![\d/])([2-8]\d|1[5-9]),(\d)(?=[,; ]|$)(?! ?[a-z])", r"\1.\2", plain)
        plain = re.sub(rf"(?<![\d/])(\d+),(\d ?(?:{_UNIT})?/)", r"\1.\2", plain)
        plain = re.sub(rf"(/\d+),(\d(?! ?(?:{_UNIT})?/|[\d.]))", r"\1.\2", plain)
    slopes = []
    for item in _items(plain):
        slopes.append(
            real_number(what, item) if re.fullmatch(_NUMBER, item, re.ASCII) else _slope(what, item)
        )
    return slopes


def _slope(what: str, item: str) -> float:
    rise, _, length = item.partition("/")
    both = _LENGTH.fullmatch(rise), _LENGTH.fullmatch(length)
    if both[0] is None or both[1] is None:
        raise InputError(f"{what}: {item[:40]!r} is no slope. Write one like 24 or 12.1cm/30cm.")
    unit = both[0][2] or both[1][2]  # one unit holds for both
    up, along = (real_number(what, one[1]) * _MM_IN.get(one[2] or unit, 1.0) for one in both if one)
    if not 0 < up < along:
        raise InputError(
            f"{what}: in {item[:40]}, the rise is not between 0 and the book's length. "
            "Write the rise first, as in 12.1cm/30cm."
        )
    return math.degrees(math.asin(up / along))


def is_lengths(text: str) -> bool:
    """Whether `read_lengths` is the right reader for this text, which might else be a file's name."""
    words = re.sub(rf"(?<=[\d.]) ?(?:{_UNIT})\b|(?<=\d)e(?=[-+]?\d)", "", _plain(text))
    return re.fullmatch(r"[-+\d.,; ]+", words.strip("[]()"), re.ASCII) is not None


def read_length(what: str, value: object, cube_mm: float) -> float:
    """One length in cubes, from a number of cubes or from text such as `0,06` or `1.2 mm`."""
    if not isinstance(value, str):
        return real_number(what, value)
    length = _LENGTH.fullmatch(_plain(value))
    if length is None:
        raise InputError(
            f"{what} is a finite number of cubes or a length such as 2mm, not {value!r:.40}. Change it."
        )
    number = real_number(what, length[1])
    return round(number * _MM_IN[length[2]] / cube_mm, 12) if length[2] in _MM_IN else number


def read_lengths(text: str, cube_mm: float) -> list[float]:
    """Lengths in cubes from a list such as `0, 9 cm, 170 mm`. A bare number is cubes."""
    lengths, bare, measured = [], [], []
    for item in _items(text):
        length = _LENGTH.fullmatch(item)
        if length is None:
            raise InputError(f"{item[:40]!r} is not a length. Write one like 4, 9 cm or 90 mm.")
        number, unit = real_number("a length", length[1]), length[2]
        if unit in _MM_IN:
            measured.append(unit)
            number = number * _MM_IN[unit] / cube_mm
        elif unit is None and number != 0:
            bare.append(item)
        lengths.append(number)
    if bare and measured:
        _warn(f"in {text.strip()!r}, {bare[0]} has no unit, so it means cubes and not {measured[0]}.")
    return lengths


def _plain(text: str) -> str:
    return " ".join(text[:_LONGEST_TEXT].lower().replace("−", "-").split())


def _items(text: str) -> list[str]:
    """The items of a list. A comma parts them unless something else does, and then it is a decimal comma."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"a list has at most {_LONGEST_TEXT:,} characters. Shorten it.")
    plain = re.sub(rf" (?=(?:{_UNIT})\b)", "", _plain(text)).strip("[]() ")
    words = [word for word in re.split(r",? |;|(?<=[a-z]),|,$", plain) if word]
    tight = [word for word in words if "," in word]
    could_be_decimals = "." not in plain and all(word.count(",") == 1 for word in tight)
    if tight and could_be_decimals and (len(words) > 1 or ";" in plain):
        has_units = all(word[-1].isalpha() for word in tight)
        if ";" in plain or ", " not in plain or has_units:
            return words
        _warn(f"in {text.strip()!r}, {tight[0]} is read as two numbers. For one, use a decimal point.")
    return [item for word in words for item in word.split(",") if item]


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=4)

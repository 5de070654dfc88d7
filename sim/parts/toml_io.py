"""Versioned TOML in, a checked msgspec Struct out, with errors in plain words."""

import math
import re
import tomllib
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from sim.parts.errors import InputError, NewerFormat, suggest

T = TypeVar("T")

_KINDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "array": "a list in square brackets",
    "object": "a table",
    "bool": "true or false",
}
_SPELLINGS = {"color": "colour"}
_DEEPEST = 12


def read_toml(text: str, form: type[T], newest: int = 1) -> T:
    """Parse `text` into `form`. Keys may be in any letter case; `version` is checked and dropped."""
    table = _cleaned(_parsed(text), "$", 0)
    if not table:
        raise InputError("the file is empty. Save it again, with at least the line `version = 1`.")
    require_version(table.pop("version", 1), newest)
    try:
        return msgspec.convert(table, form)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(str(error), form)) from None


read_table = read_toml


def looks_like_toml(text: str) -> bool:
    """Whether some line sets a key or opens a [[section]]. No drawing of a board has such a line."""
    keys = "version|edition|board|cube_mm|friction|bevel|giraffe|pieces|lines|cubes"
    return (
        re.search(rf"(?im)^[ \t]*+(?:\[\[? *+(?:puzzle|piece)s? *+\]|(?:{keys})[ \t]*+=)", text) is not None
    )


def require_version(version: object, newest: int) -> None:
    """Refuse a format version that this release does not know."""
    if type(version) is not int or version < 1:
        raise InputError(f"the version must be a whole number from 1. Write: version = {newest}")
    if version > newest:
        raise NewerFormat(
            f"format version {version} is newer than this program reads (version {newest}). "
            "Upgrade ubongo-sim."
        )


def _parsed(text: str) -> dict[str, Any]:
    # tomllib takes quadratic time and memory over a key with thousands of dots.
    if re.search(r"""(?m)^[ \t\[]*(?:[\w"' \t-]++\.){40}""", text):
        raise InputError("a key has too many dots. Use the keys that the manual lists.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Word processors and web pages swap in these; a file that parses as it is keeps them.
        plain = text.translate(str.maketrans("“”„‘’\u00a0−", '"""\'\' -'))  # noqa: RUF001
        if plain != text:
            return _parsed(plain)
        raise InputError(
            f"not valid TOML: {error}. Text needs straight quotes, and lists need commas and brackets."
        ) from None
    except (RecursionError, ValueError):
        raise InputError("not valid TOML: a value is nested too deeply or is too long. Shorten it.") from None


def _cleaned(value: Any, path: str, depth: int) -> Any:
    if depth > _DEEPEST:
        raise InputError(f"{_place(path)}the value is nested too deeply. Remove some brackets.")
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{_place(path)}{value} is not a finite number. Write an ordinary number.")
    if isinstance(value, int) and abs(value) >= 2**63:
        raise InputError(f"{_place(path)}the number is too large. Write a smaller one.")
    if isinstance(value, list):
        return [_cleaned(item, f"{path}[{n}]", depth + 1) for n, item in enumerate(value)]
    if isinstance(value, dict):
        table: dict[str, Any] = {}
        for typed, item in value.items():
            key = _SPELLINGS.get(typed.lower(), typed.lower())
            if key in table:
                raise InputError(
                    f"{_place(path)}{key!r} is spelt in two ways, which loses their order. Use one spelling."
                )
            table[key] = _cleaned(item, f"{path}.{key}", depth + 1)
        return table
    return value


def _place(path: str) -> str:
    """`$.piece[0].cubes[2]` as `piece 1, cubes 3: `."""
    steps = re.findall(r"\.(\w+)(?:\[(\d+)\])?", path)
    words = ", ".join(f"{key} {int(index) + 1}" if index else key for key, index in steps)
    return f"{words}: " if words else ""


def _keys(node: Any) -> Iterator[str]:
    for field in getattr(node, "fields", ()):
        yield field.encode_name
        yield from _keys(field.type)
    if hasattr(node, "item_type"):
        yield from _keys(node.item_type)


def _in_plain_words(message: str, form: type) -> str:
    cause, _, path = message.partition(" - at `")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        known = [key for key in _keys(msgspec.inspect.type_info(form)) if key != unknown[1]]
        remedy = suggest(unknown[1], known)
        if unknown[1] in {"version", *_keys(msgspec.inspect.type_info(form))}:
            remedy = "It belongs elsewhere: keys of the whole file go above the first [[table]]."
        return f"{_place(path)}unknown key {unknown[1][:60]!r}. {remedy}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        return f"{_place(path)}{missing[1]!r} is missing. Add it."
    if cause == "Expected `array`, got `object`":
        return f"{_place(path)}expected a list. Write a repeated table in double brackets, as [[piece]]."
    cause = re.sub(r"`(\w+)(?: \| null)?`", lambda kind: _KINDS.get(kind[1], kind[1]), cause)
    return f"{_place(path)}{cause[0].lower()}{cause[1:]}. Correct the value."

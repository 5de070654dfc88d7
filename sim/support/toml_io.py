"""Versioned TOML in, a checked msgspec Struct out, with errors in plain words."""

import math
import re
import tomllib
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import msgspec.inspect

from sim.support.errors import InputError, NewerFormat, suggest
from sim.support.files import require_no_markup

T = TypeVar("T")

_KINDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text in quotes",
    "array": "a list in square brackets",
    "object": "a section",
    "bool": "true or false",
}
_SPELLINGS = {"color": "colour"}
_OTHER_KINDS = (
    (r'\A\s*+\{\s*+"format": ?"ubongo-', "a saved game or a run, which `ubongo replay` opens"),
    (r"\A\s*+[{\[]", "JSON"),
    (r"(?m)^(?:import|from|def|class) \w", "Python"),
    (r"(?m)^(?:solid |v -?\d)", "a 3-D model"),
    (r"(?m)^(?=.*[xX#1■*])[xX#1■*.0□ /|_-]{2,}+$", "a drawing"),
    (r"(?m)\A---|^[ -]*+\w++:(?: |$)", "YAML"),
    (r"[,;\t]", "CSV"),
    (r"", "other text"),
)
_DEEPEST = 12


def read_toml(text: str, form: type[T], newest: int = 1, example: str = "`version = 1`") -> T:
    """Parse `text` into `form`. Keys may be in any letter case; `version` is checked and dropped."""
    values = _cleaned(_parsed(text, example), "$", 0)
    if not values:
        raise InputError("the file is empty. Save it again, with at least the line `version = 1`.")
    require_version(values.pop("version", 1), newest)
    try:
        return msgspec.convert(values, form)
    except msgspec.ValidationError as error:
        raise InputError(_in_plain_words(str(error), form)) from None


def looks_like_toml(text: str) -> bool:
    """Whether some line sets a key or opens a [[section]]. No drawing of a board has such a line."""
    keys = "version|edition|board|cube_mm|friction|bevel|density|giraffe|pieces|lines|cubes"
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


def _parsed(text: str, example: str) -> dict[str, Any]:
    require_no_markup(text)
    # tomllib takes quadratic time and memory over a key with thousands of dots.
    if re.search(r"""(?m)^[ \t\[]*(?:[\w"' \t-]++\.){40}""", text):
        raise InputError("a key has too many dots. Use the keys that the manual lists.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Word processors and web pages swap in these; a file that parses as it is keeps them.
        plain = text.translate(str.maketrans("“”„‘’\u00a0−", '"""\'\' -'))  # noqa: RUF001
        if plain != text:
            return _parsed(plain, example)
        raise InputError(_not_toml(text, str(error), example)) from None
    except (RecursionError, ValueError):
        raise InputError("not valid TOML: a value is nested too deeply or is too long. Shorten it.") from None


def _not_toml(text: str, cause: str, example: str) -> str:
    """What kind of file this is instead, or what is wrong with the line at which the parser stopped."""
    if not re.search(r"(?m)^[ \t]*+(?:[\w\"-]++[ \t]*+=|\[\[?[a-zA-Z]++\])", text):
        for pattern, kind in _OTHER_KINDS:
            if re.search(pattern, text):
                return f"this is {kind}, and a TOML file is needed here, with lines such as {example}."
    number = re.search(r"at line (\d+)", cause)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if "twice" in cause or "overwrite" in cause:
        remedy = "A key stands once. Begin each further piece or board with its own [[piece]] or [[puzzle]]."
    elif re.search(r"= *+\d++,\d", line):
        remedy = "Write a decimal point in place of the comma, and put a list in square brackets."
    elif re.search(r"= *+[\d.]++ *+[a-z]", line):
        remedy = 'Leave the unit out, or for a giraffe put all in quotes: giraffe = "0, 9 cm, 17 cm".'
    elif "\\" in line:
        remedy = "Write / in place of each backslash, also in the name of a file on Windows."
    elif re.match(r" *+\w++ *+:", line):
        remedy = "Write = between a key and its value."
    else:
        remedy = "Text needs straight quotes, and lists need commas and brackets."
    return f"not valid TOML: {cause}. {remedy}"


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
        values: dict[str, Any] = {}
        for typed, item in value.items():
            key = _SPELLINGS.get(typed.lower(), typed.lower())
            if key in values:
                raise InputError(
                    f"{_place(path)}{key!r} is spelt in two ways, which loses their order. Use one spelling."
                )
            values[key] = _cleaned(item, f"{path}.{key}", depth + 1)
        return values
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


def _named(kinds: str) -> str:
    return " or ".join(_KINDS.get(kind, kind) for kind in kinds.split(" | ") if kind != "null")


def _in_plain_words(message: str, form: type) -> str:
    cause, _, path = message.partition(" - at `")
    unknown = re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL)
    if unknown:
        known = [key for key in _keys(msgspec.inspect.type_info(form)) if key != unknown[1]]
        remedy = suggest(unknown[1], known)
        if unknown[1] in {"version", *_keys(msgspec.inspect.type_info(form))}:
            remedy = "It belongs elsewhere: keys of the whole file go above the first line in [[brackets]]."
        return f"{_place(path)}unknown key {unknown[1][:60]!r}. {remedy}"
    missing = re.fullmatch(r"Object missing required field `(.*)`", cause)
    if missing:
        return f"{_place(path)}{missing[1]!r} is missing. Add it."
    if cause == "Expected `array`, got `object`":
        return f"{_place(path)}expected a list. Write a repeated heading in double brackets, as [[piece]]."
    cause = re.sub(r"`([\w |]+)`", lambda kinds: _named(kinds[1]), cause)
    return f"{_place(path)}{cause[0].lower()}{cause[1:]}. Correct the value."

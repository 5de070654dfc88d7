"""Boards as nested lists: JSON, Python, or what numpy prints."""

import json
import re

from sim.parts.reading.drawings import read_drawings
from sim.parts.reading.grouping import Picture
from sim.parts.reading.marks import GAPS, RARE_SQUARES, SQUARES, cell_value, drawn
from sim.support.doubts import doubt, quoted
from sim.support.errors import InputError

Nested = str | list["Nested"]

_START = re.compile(
    r"""\s*+(?:\w++ *+= *+)?(?:[\w.]++\()?(?=\[\s*+(?:[\["']|[01](?!,\])|(?i:true|false))|\[?\s*+\{\s*+")"""
)
_END = re.compile(r"\s*+(?:, *+dtype=[\w<'.]++)?\)?[,;]?\s*+")
_TOKEN = re.compile(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|[^\s,:\[\]{}]++)(\s*+:)?|([\]}])|[,\s]""")
_ESCAPE = re.compile(r"(?:\\[n/]|\\u[0-9a-fA-F]{4})++")
_DEEPEST = 5  # the file, an object, its boards, their rows and their cells
_KEYS = ("board", "boards", "rows", "grid", "data")
_HOW = 'Write a list of rows, like [[1, 1, 1], [0, 1, 0]] or ["xxx", ".x."].'


def is_list(text: str) -> bool:
    return _START.match(text) is not None


def read_lists(text: str) -> list[Picture]:
    """Whatever its commas and quotes, the text is written again as one JSON list with only text in it."""
    end = max(text.rfind("]"), text.rfind("}")) + 1
    tidy = _TOKEN.sub(_in_json, _START.sub("", text[:end], 1))
    try:
        values = json.loads(re.sub(r",(?=[\]}])", "", f"[{tidy}]")) if _END.fullmatch(text, end) else []
    except ValueError:
        values = []
    except RecursionError:
        raise InputError(f"the lists are nested too deeply. {_HOW}") from None
    if not values:
        raise InputError(f"the list is not closed, or has text after it. {_HOW}")
    if all(
        isinstance(value, dict) for value in values
    ):  # one to a line, as `ubongo boards --json` prints them
        return [picture for value in values for picture in _boards(_inside(value, 1))]
    return _boards(_inside(values, 0))


def _in_json(token: re.Match[str]) -> str:
    word, colon, bracket = token.groups()
    if word:
        return json.dumps(_ESCAPE.sub(lambda sign: json.loads(f'"{sign[0]}"'), word.strip("\"'"))) + (
            ":" if colon else ","
        )
    return f"{bracket}," if bracket else ""


def _inside(value: object, depth: int) -> Nested:
    if depth > _DEEPEST:
        raise InputError(f"the lists are nested too deeply. {_HOW}")
    if not isinstance(value, dict):
        return [_inside(item, depth + 1) for item in value] if isinstance(value, list) else str(value)
    if value.get("format") in ("ubongo-game", "ubongo-run"):
        raise InputError("this is a saved game or a run, and no board. Open it with `ubongo replay`.")
    keys = [key for key in _KEYS if key in value]
    if len(keys) != 1:
        raise InputError(f'this JSON object needs one key such as "board" that holds the drawing. {_HOW}')
    if len(value) > 1:
        doubt("these keys are not used", *(quoted(key) for key in value if key not in keys))
    inner = _inside(value[keys[0]], depth + 1)
    return [inner] if isinstance(inner, str) else inner


def _boards(value: Nested) -> list[Picture]:
    """Texts are one row of cells or the lines of a drawing, and lists of cells are a matrix."""
    is_flat = all(isinstance(item, str) for item in value)
    if not is_flat and any(isinstance(item, str) for item in value):
        raise InputError(f"the list mixes single values with lists. {_HOW}")
    rows = [value] if is_flat else value
    texts = [cell for row in rows for cell in row if isinstance(cell, str)]
    are_drawn = set("".join(texts)) <= set(SQUARES + RARE_SQUARES + GAPS + " /|\n")
    are_cells = all(len(text) == 1 or cell_value(text.strip()) is not None for text in texts)
    if len(texts) == sum(map(len, rows)) and (are_cells or not are_drawn):
        return [_matrix([[str(cell).strip() for cell in row] for row in rows])]
    if is_flat:
        return read_drawings("\n".join(texts).split("\n"))
    return [picture for item in value for picture in _boards(item)]


def _matrix(rows: list[list[str]]) -> Picture:
    are_pairs = all(len(row) == 2 and all(re.fullmatch(r"-?\d+", cell) for cell in row) for row in rows)
    could_be_places = are_pairs and len(rows) > 1 and len(set(map(tuple, rows))) == len(rows)
    if could_be_places and (["0", "0"] in rows or any(cell_value(c) is None for row in rows for c in row)):
        raise InputError(f"these pairs could be the x and y of squares, or rows of two cells. {_HOW}")
    for y, row in enumerate(rows, 1):
        for x, cell in enumerate(row, 1):
            if cell_value(cell) is None:
                raise InputError(f"row {y}, cell {x}: {quoted(cell)} is neither a square nor a gap. {_HOW}")
    return ["".join(map(drawn, row)) for row in rows]

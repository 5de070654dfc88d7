"""Boards as nested lists: JSON, Python, or what numpy prints."""

import json
import re
from collections.abc import Iterator

from sim.parts.reading.drawings import read_drawings
from sim.parts.reading.grouping import Picture
from sim.parts.reading.marks import GAPS, RARE_SQUARES, SQUARES, cell_value, quoted
from sim.support.errors import InputError

Nested = str | list["Nested"]

_START = re.compile(r"\s*+(?:\w++ *+= *+)?(?:[\w.]++\()?(?=\[\s*+(?:[\[\"']|[01](?!,\])|(?i:true|false)))")
_END = re.compile(r"\s*+(?:, *+dtype=[\w<'.]++)?\)?;?\s*+")
_TOKEN = re.compile(r"""\[|\]|"[^"\n]*+"|'[^'\n]*+'|[^\s,\[\]]++""")
_DEEPEST = 4  # the file, its boards, their rows and their cells
_KEYS = ("board", "boards", "rows", "grid", "data")
_HOW = 'Write a list of rows, like [[1, 1, 1], [0, 1, 0]] or ["xxx", ".x."].'


def is_list(text: str) -> bool:
    return _START.match(text) is not None or re.match(r'\s*+\[?\s*+\{\s*+"', text) is not None


def read_lists(text: str) -> list[Picture]:
    start = _START.match(text)
    if start is None:
        return [picture for value in _json_values(text) for picture in _boards(_inside(value, 0))]
    end = text.rfind("]") + 1
    if not _END.fullmatch(text, end):
        raise InputError(f"the list is not closed, or has text after it. {_HOW}")
    lists = _parsed(text[start.end() : end])
    return _boards(lists[0] if len(lists) == 1 else lists)


def _json_values(text: str) -> Iterator[object]:
    """One JSON value, or one to a line as `ubongo boards --json` prints them."""
    decoder, place, text = json.JSONDecoder(), 0, text.strip()
    while place < len(text):
        try:
            value, place = decoder.raw_decode(text, place)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not valid JSON ({str(error)[:100]}). {_HOW}") from None
        yield value
        while text[place : place + 1].isspace():
            place += 1


def _inside(value: object, depth: int) -> Nested:
    if depth > _DEEPEST:
        raise InputError(f"the lists are nested too deeply. {_HOW}")
    if isinstance(value, dict):
        if value.get("format") in ("ubongo-game", "ubongo-run"):
            raise InputError("this is a saved game or a run, and no board. Open it with `ubongo replay`.")
        keys = [key for key in _KEYS if key in value]
        if len(keys) != 1:
            raise InputError(f'this JSON object needs one key such as "board" that holds the drawing. {_HOW}')
        inner = _inside(value[keys[0]], depth + 1)
        return [inner] if isinstance(inner, str) else inner
    if isinstance(value, list):
        return [_inside(item, depth + 1) for item in value]
    return str(value)


def _parsed(text: str) -> list[Nested]:
    open_lists: list[list[Nested]] = [[]]
    for token in _TOKEN.findall(text):
        if token == "[":
            open_lists.append([])
        elif token == "]" and len(open_lists) > 1:
            closed = open_lists.pop()
            open_lists[-1].append(closed)
        elif len(open_lists) == 1:
            raise InputError(f"{quoted(token)} stands outside the list. {_HOW}")
        else:
            open_lists[-1].append(token.strip("\"'"))
        if len(open_lists) > _DEEPEST:
            raise InputError(f"the lists are nested too deeply. {_HOW}")
    if len(open_lists) > 1:
        raise InputError(f"a list is not closed. {_HOW}")
    return open_lists[0]


def _boards(value: Nested) -> list[Picture]:
    texts = _texts(value)
    if texts is not None:
        return _one_row_or_drawing(texts)
    rows = [_texts(item) for item in value]
    cells = [cell for row in rows for cell in row or ()]
    # A matrix with one bad cell must be refused as a matrix, and not read as a list of drawings.
    if None not in rows and (all(map(_is_cell, cells)) or not all(map(_is_drawing, cells))):
        return [_matrix([row or [] for row in rows])]
    if any(isinstance(item, str) for item in value):
        raise InputError(f"the list mixes single values with lists. {_HOW}")
    return [picture for item in value for picture in _boards(item)]


def _texts(value: Nested) -> list[str] | None:
    texts = [item for item in value if isinstance(item, str)]
    return texts if len(texts) == len(value) else None


def _is_cell(text: str) -> bool:
    return cell_value(text.strip()) is not None or re.fullmatch(r"-?[2-9]|.", text) is not None


def _is_drawing(text: str) -> bool:
    return set(text.replace("\\n", "\n")) <= set(SQUARES + RARE_SQUARES + GAPS + " /|\n")


def _one_row_or_drawing(texts: list[str]) -> list[Picture]:
    if all(map(_is_cell, texts)) or not all(map(_is_drawing, texts)):
        return [_matrix([texts])]
    return read_drawings([line for text in texts for line in re.split(r"\n|\\n", text)])


def _matrix(rows: list[list[str]]) -> Picture:
    are_pairs = all(len(row) == 2 and all(re.fullmatch(r"-?\d+", cell) for cell in row) for row in rows)
    could_be_places = are_pairs and len(rows) > 1 and len(set(map(tuple, rows))) == len(rows)
    if could_be_places and (["0", "0"] in rows or any(cell_value(c) is None for row in rows for c in row)):
        raise InputError(f"these pairs could be the x and y of squares, or rows of two cells. {_HOW}")
    for y, row in enumerate(rows, 1):
        for x, cell in enumerate(row, 1):
            if cell_value(cell.strip()) is None:
                raise InputError(f"row {y}, cell {x}: {quoted(cell)} is neither a square nor a gap. {_HOW}")
    return ["".join("#" if cell_value(cell.strip()) else "." for cell in row) for row in rows]

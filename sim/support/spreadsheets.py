"""Rows of text cells from a workbook, or from CSV in any of its dialects."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from sim.support import limits
from sim.support.doubts import doubt, quoted
from sim.support.errors import InputError
from sim.support.files import decode, is_workbook, read_bytes

Cells = list[str]

SEPARATORS = ";\t,"  # the comma is last, because beside one of the others it is a decimal comma
_UNPACKED_TIMES = 50  # a workbook may unpack to this many times the limit of its file
_SAMPLED_LINES = 200


def read_spreadsheet(path: str | Path, most_bytes: int = limits.FILE_BYTES) -> dict[str, list[Cells]]:
    """The rows of each tab of an .xlsx workbook, or those of a CSV file as one tab without a name.

    Cells are stripped, rows may differ in length, and an empty row keeps its place.
    Errors leave the path out, so wrap the call in `reading(path)`.
    """
    data = read_bytes(path, most_bytes)
    if is_workbook(data):
        return read_workbook(data, most_bytes)
    text = decode(data)
    stated, text = stated_separator(text)
    separator = stated or _likeliest_separator(text.split("\n")[:_SAMPLED_LINES])
    return {"": split_cells(io.StringIO(text), separator)}


def stated_separator(text: str) -> tuple[str | None, str]:
    """The separator in a first line such as Excel's `sep=;`, and the text with that line left empty."""
    stated = re.match(r'(?i)"?sep=(.)"?[;,\t]*$', text.partition("\n")[0])
    return (stated[1], text[stated.end() :]) if stated else (None, text)


def split_cells(lines: Iterable[str], separator: str) -> list[Cells]:
    try:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise InputError(f"this cannot be read as CSV ({error}). Check that every quote is closed.") from None


def _likeliest_separator(lines: list[str]) -> str:
    """The first that parts most lines. With none there is one column, which may have decimal commas."""
    filled = [re.sub(r'"[^"]*"', "cell", line) for line in lines if line.strip()]
    for some, separator in product((filled, filled[-2:]), SEPARATORS + "|"):  # titles may outnumber the rows
        parted = [line for line in some if separator in line]
        only_decimals = separator == "," and all(re.fullmatch(r"\s*-?\d+,\d+\D*", line) for line in parted)
        if 2 * len(parted) > len(some) and not only_decimals:
            return separator
    return ";"


def read_workbook(data: bytes, most_bytes: int) -> dict[str, list[Cells]]:
    """The rows of each visible tab that has any, by its name. A formula gives the value saved with it."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > most_bytes * _UNPACKED_TIMES:
                raise InputError("the workbook is too large when it is unpacked. Use a smaller one.")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which hold no cells
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some programs state them wrongly
                    sheets[sheet.title] = _rows(sheet.iter_rows())
                else:
                    doubt("hidden tabs are left out", quoted(sheet.title))
            return {name: rows for name, rows in sheets.items() if any(map(any, rows))}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        cause = str(error)[:100] or type(error).__name__
        raise InputError(f"this workbook is damaged ({cause}). Save it again, as .xlsx or CSV.") from None


def _text(cell: Any) -> str:
    """A number keeps a unit that its format shows, as `0.0 "cm"` does."""
    if type(cell.value) in (int, float):
        unit = re.search(r'(?i)(?:"|\\) ?(c\\?m|m\\?m|m(?=")|in(?:ch(?:es)?)?|zoll)\b', cell.number_format)
        if unit:
            return f"{cell.value} " + unit[1].replace("\\", "")
    return "" if cell.value is None else str(cell.value).strip()


def _rows(values: Iterable[Iterable[Any]]) -> list[Cells]:
    rows, cells = [], 0
    for row in values:
        rows.append([_text(cell) for cell in row])
        cells += max(len(rows[-1]), 1)
        if cells > limits.SHEET_CELLS:
            raise InputError(f"a sheet has at most {limits.SHEET_CELLS:,} cells. Delete its unused rows.")
    return rows

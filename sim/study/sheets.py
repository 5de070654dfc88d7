"""Rows as CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sim.support.files import writing

Row = Mapping[str, object]


class DataTable(NamedTuple):
    columns: Sequence[str]
    rows: list[dict[str, Any]]


def data_table(form: Any, rows: Iterable[Iterable[object]]) -> DataTable:
    """Rows of the named tuple `form`, without the digits that are only rounding noise."""
    tidy = ([float(f"{cell:.7g}") if isinstance(cell, float) else cell for cell in row] for row in rows)
    return DataTable(form._fields, [dict(zip(form._fields, row, strict=True)) for row in tidy])


def inert(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front. Numbers stay numbers."""
    if isinstance(value, str) and (value.lstrip()[:1] in tuple("=+-@") or value[:1] in ("\t", "\r", "\n")):
        return "'" + value
    return str(value).lower() if isinstance(value, bool) else value


def write_csv(path: str | Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write UTF-8 row by row, and the file whole or not at all. A missing value is an empty cell."""
    with writing(path) as draft, draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
        _write(file, columns, rows)


def csv_text(columns: Sequence[str], rows: Iterable[Row]) -> str:
    text = io.StringIO()
    _write(text, columns, rows)
    return text.getvalue()


def _write(file: TextIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(file)
    writer.writerow(map(inert, columns))
    writer.writerows([inert(row.get(column)) for column in columns] for row in rows)

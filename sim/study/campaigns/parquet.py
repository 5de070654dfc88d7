"""Rows as Parquet, a batch at a time, so that memory does not grow with their number."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from sim.study.sheets import write_csv
from sim.support.files import writing

_ROWS_IN_A_BATCH = 4096
_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


def _schema(form: type[msgspec.Struct]) -> Any:
    columns = []
    for field in msgspec.structs.fields(form):
        alternatives = get_args(field.type)  # of `int | None`
        columns.append((field.name, _TYPES[alternatives[0] if alternatives else field.type]))
    return pa.schema(columns)


def write_parquet(path: Path, form: type[msgspec.Struct], rows: Iterable[msgspec.Struct]) -> None:
    """The fields of `form` are the columns: each an int, float, bool or str, or that or None."""
    schema = _schema(form)
    plain = map(msgspec.structs.asdict, rows)
    with writing(path) as draft, draft.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while True:
            batch = list(islice(plain, _ROWS_IN_A_BATCH))
            if not batch:
                return
            writer.write_table(pa.Table.from_pylist(batch, schema))


def refresh_csv(path: Path, form: type[msgspec.Struct], rows: Iterable[msgspec.Struct], wanted: bool) -> None:
    """Write the CSV if it is `wanted`, and also if it is there already, so that it never goes stale."""
    if wanted or path.exists():
        write_csv(path, form.__struct_fields__, map(msgspec.structs.asdict, rows))


def read_parquet(path: Path) -> Any:
    """A `pyarrow.Table`."""
    with path.open("rb") as file:
        return pq.read_table(file)

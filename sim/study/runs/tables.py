"""A run's journal as Parquet and CSV, a batch at a time."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, get_args

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from sim.parts.files import writing
from sim.study.runs.folder import Run
from sim.study.runs.rounds import ReleaseRow, Row
from sim.study.sheets import write_csv

_BATCH = 4096
_TYPES = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}


def _schema(form: type[msgspec.Struct]) -> Any:
    fields = msgspec.structs.fields(form)
    return pa.schema([(field.name, _TYPES[(get_args(field.type) or [field.type])[0]]) for field in fields])


def _write_parquet(path: Path, form: type[msgspec.Struct], rows: Iterable[msgspec.Struct]) -> None:
    schema, plain = _schema(form), map(msgspec.structs.asdict, rows)
    with writing(path) as draft, draft.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        while batch := list(islice(plain, _BATCH)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def write_tables(run: Run, rounds: int, csv: bool) -> None:
    """The first `rounds` rounds. A CSV that is there already is kept up to date too."""
    _write_parquet(run.folder / "rounds.parquet", Row, (record.row for record in run.records(0, rounds)))
    releases = (release for record in run.records(0, rounds) for release in record.releases)
    _write_parquet(run.folder / "releases.parquet", ReleaseRow, releases)
    if csv or (run.folder / "rounds.csv").exists():
        rows = (msgspec.structs.asdict(record.row) for record in run.records(0, rounds))
        write_csv(run.folder / "rounds.csv", Row.__struct_fields__, rows)


def read_rounds(run: Run) -> Any:
    with (run.folder / "rounds.parquet").open("rb") as file:
        return pq.read_table(file)

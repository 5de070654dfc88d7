"""What the commands for long campaigns share: their options, Ctrl-C, and figures with their intervals."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli.options import require_output
from sim.cli.output import console, plural, progress, say

if TYPE_CHECKING:
    from sim.study.intervals import Estimate

WorkersOption = Annotated[int | None, typer.Option(help="Local processes. By default one for each core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
PageOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a web page: a name with .html, or a folder.")
]
MEASURE_HEADS = ("", "height on a\ncorrect base", "gems", "correct\nbases", "rounds with\na fall")

_INTERRUPTED = 130  # the exit code after Ctrl-C


@contextmanager
def stoppable(folder: Path, unit: str) -> Iterator[None]:
    """After Ctrl-C, say that the campaign in `folder` can go on. `kill` stops it just as tidily."""
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        print(f"Stopped. {folder} keeps the finished {unit}s, and the same command goes on.", file=sys.stderr)
        raise typer.Exit(_INTERRUPTED) from None
    finally:
        signal.signal(signal.SIGTERM, usual)


@contextmanager
def stages() -> Iterator[Callable[[str], Callable[[float, float], None]]]:
    """Yield `begin(title)`, which replaces the progress bar of the stage before with a new one."""
    with ExitStack() as shown:

        def begin(title: str) -> Callable[[float, float], None]:
            shown.close()
            return shown.enter_context(progress(title))

        yield begin


def page_for(out: Path | None, name: str, *runs: Path | None) -> Path | None:
    """Where --out puts a page about these runs. It never replaces the report of one."""
    if out is None:
        return None
    from sim.draw.reports.page import page_in

    page = page_in(out, name)
    require_output(page, *(run / "report.html" for run in runs if run))
    return page


def throughput_text(new: int, seconds: float, unit: str) -> str:
    if not new:
        return f"No new {unit}s"
    return f"{plural(new, f'new {unit}')} at {new / seconds:.1f} a second"


def with_intervals(estimates: "dict[str, Estimate]") -> dict[str, Any]:
    """For JSON: each figure under its name, and all their `intervals` beside them."""
    values = {name: estimate.value for name, estimate in estimates.items()}
    return values | {"intervals": {name: estimate.span for name, estimate in estimates.items()}}


def cell(estimate: "Estimate", form: str) -> str:
    """Such as `61% (54–68)`. It has one plain space, so a narrow column breaks it before the bracket."""
    value, _, ends = estimate.text(form).partition(" ")
    signed = "+" in form or "−" in ends
    ends = ends.replace("%", "").replace(" to ", "\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}" if signed else "–")
    return f"{value} {ends}".strip()


def show_grid(heads: Sequence[str], sections: Iterable[Iterable[Sequence[str]]], words: int = 1) -> None:
    """The first `words` columns are text, and the others figures."""
    from rich import box
    from rich.table import Column, Table

    parts = [[list(row) for row in rows] for rows in sections]
    rows = [row for part in parts for row in part]
    widths = [
        max(len(line) for text in column for line in text.split("\n"))
        for column in zip(heads, *rows, strict=True)
    ]
    if sum(widths) + 2 * len(widths) > console().width:  # all intervals go below their figures, or none
        for row in rows:
            row[words:] = [text.replace(" (", "\n(") for text in row[words:]]
    columns = [Column(head, justify="left" if n < words else "right") for n, head in enumerate(heads)]
    grid = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for part in parts:
        for row in part:
            grid.add_row(*row)
        grid.add_section()
    say(grid)
    say()


def show_sentences(sentences: Iterable[str]) -> None:
    """Each as a paragraph that wraps between words."""
    from rich.text import Text

    for sentence in sentences:
        say(Text(sentence))
    say()

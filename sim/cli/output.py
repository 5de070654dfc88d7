"""What the commands share for printing: text for people, JSON for scripts, progress and errors."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import typer

from sim.support.errors import InputError

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, ConsoleRenderable, RenderResult

# What a terminal would obey, or what would turn the line's direction: all but the tab and the new line.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: object) -> str:
    """The text with a visible sign for each control character, which a user's file or name may hold."""
    return _CONTROLS.sub("\ufffd", str(text))


class _Harmless:
    """Whatever rich can show, with `harmless` text."""

    def __init__(self, shown: "ConsoleRenderable") -> None:
        self.shown = shown

    def __rich_console__(self, console: "Console", options: "ConsoleOptions") -> "RenderResult":
        for segment in console.render(self.shown, options):
            yield segment if segment.control else segment._replace(text=harmless(segment.text))


@cache
def console() -> "Console":
    """Markup is off, so that a name such as `[red]` stays text. Style with `rich.text.Text`."""
    from rich.console import Console, RenderHook

    class Filter(RenderHook):
        def process_renderables(self, renderables: "list[ConsoleRenderable]") -> "list[ConsoleRenderable]":
            return [_Harmless(renderable) for renderable in renderables]

    screen = Console(markup=False, highlight=False, emoji=False)
    screen.push_render_hook(Filter())
    return screen


def say(*things: Any, style: str | None = None) -> None:
    """Print for people. Plain lines are not wrapped, so that paths can be copied."""
    console().print(*things, style=style, soft_wrap=all(isinstance(thing, str) for thing in things))


def emit(record: dict[str, Any]) -> None:
    """Print one line of JSON."""
    print(json.dumps(record, allow_nan=False), flush=True)


def complain(error: object) -> None:
    print(f"ubongo: {harmless(error)}", file=sys.stderr)


def warn(message: object) -> None:
    """Say that something typed is doubtful or has no effect. The command goes on."""
    print(f"ubongo: warning: {harmless(message)}", file=sys.stderr)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """In place of `warnings.showwarning`: a line of our source means nothing to the user of a command."""
    warn(message)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def for_each(names: Iterable[str], handle: Callable[[str], None]) -> None:
    """Handle every input. Bad ones are reported as they come, and the exit code is then 2."""
    failed = False
    for name in names:
        try:
            handle(name)
        except InputError as error:
            complain(error)
            failed = True
    if failed:
        raise typer.Exit(2)


@contextmanager
def progress(title: str) -> Iterator[Callable[[float, float], None]]:
    """Yield `report(done, total)`, which moves a bar with the time left, on a terminal's standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    screen = Console(stderr=True)
    if not screen.is_terminal:  # an older rich ends even a disabled bar with an empty line
        yield lambda done, total: None
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(
        *columns,
        TimeRemainingColumn(),
        console=screen,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(harmless(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)

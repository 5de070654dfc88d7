"""A question in front of the screen, which gets no pointer or key until it is answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sim.viewer.gl.events import Rect
from sim.viewer.ui.lettering import LINE
from sim.viewer.ui.widgets import BAD, Action, Field, Spot, Style, Ui

_MARGIN = 26


class Answer(NamedTuple):
    text: str
    action: Action | None = None
    style: Style = "plain"


@dataclass
class Dialog:
    """Enter gives the "primary" answer, and Escape the first one, which should be harmless.

    An answer closes it. If the action raises an InputError, it stays open with that as its `problem`.
    `body` draws anything else, in a space of `body_height` between the text and the field.
    """

    title: str
    text: str = ""
    answers: Sequence[Answer] = (Answer("OK", None, "primary"),)
    field: Field | None = None
    body: Callable[[Ui, Rect], object] | None = None
    body_height: float = 0
    width: float = 560
    problem: str = ""

    def draw(self, ui: Ui, give: Callable[[Answer], object]) -> None:
        inner = self.width - 2 * _MARGIN
        text, problem = (
            len(ui.lines_of(words, inner, size)) * size * LINE + 12 if words else 0
            for words, size in ((self.text, 16), (self.problem, 14))
        )
        height = 2 * _MARGIN + 44 + text + self.body_height + (52 if self.field else 0) + problem + 50
        ui.box(ui.rect.inset(-2), "#1d1b2470")
        ui.spots[:] = [Spot("", ui.rect)]
        ui.panel(card := ui.rect.centred(self.width, height), radius=18)
        row = Rect(card.x + _MARGIN, card.y + _MARGIN, inner, 32)
        ui.label(row, self.title, 22, bold=True)
        ui.paragraph(row := row.moved(0, 44), self.text)
        row = row.moved(0, text)
        if self.body:
            self.body(ui, row._replace(height=self.body_height))
        row = row.moved(0, self.body_height)
        if self.field:
            ui.field(row._replace(height=40), self.field, self.title)
            ui.focus, row = self.field, row.moved(0, 52)
        ui.paragraph(row, self.problem, 14, BAD)
        right = row.right
        for answer in reversed(self.answers):
            width = max(104, ui.width_of(answer.text, 15, True) + 32)
            button = Rect(right - width, card.bottom - _MARGIN - 42, width, 42)
            ui.button(button, answer.text, partial(give, answer), answer.style)
            right = button.x - 10

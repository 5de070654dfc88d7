"""A question in front of the screen, which gets no pointer or key until it is answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sim.viewer.gl.events import Rect
from sim.viewer.ui.field import Field
from sim.viewer.ui.lettering import LINE
from sim.viewer.ui.widgets import BAD, Action, Spot, Style, Ui

_MARGIN = 24
_PICTURE, _BUTTON = 64, 56  # the heights of the heading and of the answers, in units
_TEXT, _PROBLEM = 18, 15  # sizes of letters


class Answer(NamedTuple):
    text: str
    action: Action | None = None
    style: Style = "plain"
    icon: str = ""

    @property
    def picture(self) -> str:
        """Without an `icon`, a tick stands for going ahead and a cross for turning back."""
        if self.icon:
            return self.icon
        if self.style == "danger":
            return "warning"
        return "done" if self.action or self.style == "primary" else "close"


@dataclass
class Dialog:
    """Enter gives the "primary" answer. Escape and the `closing_keys` give the first, a harmless one.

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
    icon: str = "help"
    closing_keys: tuple[str, ...] = ()

    def answer_to(self, key: str) -> Answer | None:
        if key == "enter":
            return next((answer for answer in self.answers if answer.style == "primary"), None)
        if self.answers and key in ("escape", *self.closing_keys):
            return self.answers[0]
        return None

    def draw(self, ui: Ui, give: Callable[[Answer], object]) -> None:
        widths = [max(130, ui.width_of(answer.text, 17, True) + _BUTTON + 24) for answer in self.answers]
        needed = sum(widths) + 10 * (len(widths) - 1)
        inner = min(max(self.width - 2 * _MARGIN, needed), ui.rect.width - 3 * _MARGIN)
        text = _height_of(ui, self.text, inner, _TEXT)
        problem = _height_of(ui, self.problem, inner, _PROBLEM)
        field = 56 if self.field else 0
        height = 2 * _MARGIN + _PICTURE + 16 + text + self.body_height + field + problem + _BUTTON
        card = ui.rect.centred(inner + 2 * _MARGIN, height)
        ui.box(ui.rect.inset(-2), "#10241890")
        ui.spots[:] = [Spot("", ui.rect)]
        ui.panel(card, radius=24)
        row = Rect(card.x + _MARGIN, card.y + _MARGIN, inner, _PICTURE)
        ui.icon(row._replace(width=_PICTURE), self.icon)
        title = row._replace(x=row.x + _PICTURE + 14, width=inner - _PICTURE - 14)
        ui.label(title, self.title, 26, bold=True)
        row = row.moved(0, _PICTURE + 10)
        ui.paragraph(row, self.text, _TEXT)
        row = row.moved(0, text)
        if self.body:
            self.body(ui, row._replace(height=self.body_height))
        row = row.moved(0, self.body_height)
        if self.field:
            ui.field(row._replace(height=44), self.field, self.title, size=_TEXT)
            ui.focus = self.field
        ui.paragraph(row.moved(0, field), self.problem, _PROBLEM, BAD)
        right, squeeze = row.right, min(1.0, inner / needed)
        for answer, width in zip(reversed(self.answers), reversed(widths), strict=True):
            button = Rect(right - squeeze * width, card.bottom - _MARGIN - _BUTTON, squeeze * width, _BUTTON)
            ui.button(button, answer.text, partial(give, answer), answer.style, icon=answer.picture, size=17)
            right = button.x - 10 * squeeze


def _height_of(ui: Ui, words: str, width: float, size: float) -> float:
    return len(ui.lines_of(words, width, size)) * size * LINE + 12 if words else 0

"""The help that F1 opens: the rules in three pictures, and the keys."""

import math
from collections.abc import Sequence
from functools import partial

from sim.support.language import N_, _
from sim.viewer.gl.events import Rect
from sim.viewer.play.pages import Pages
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import FAINT, MUTED, Ui

_TOWERS = (
    ("board", N_("Fill the white squares of your board.")),
    ("junior", N_("Build high before the sand runs out.")),
    ("gem", N_("The giraffe measures, and gives you gems.")),
)
_MINI = (
    ("card", N_("Cover the white squares of your card.")),
    ("clock", N_("The first to finish starts the count.")),
    ("trophy", N_("Beat the count to keep your card.")),
)
_RULES, _ROW = 110, 46  # heights in units
_COLUMNS, _MOST_ROWS = 2, 7


def dialog(flat: bool, gestures: Sequence[tuple[str, str]]) -> Dialog:
    rows = min(math.ceil(len(gestures) / _COLUMNS), _MOST_ROWS)
    body = partial(_draw, _MINI if flat else _TOWERS, Pages(gestures, max(rows * _COLUMNS, 1)))
    answers = [Answer(_("Close"), None, "primary")]
    height = _RULES + _ROW * rows + 8
    return Dialog(_("How to play"), "", answers, None, body, height, 930, closing_keys=("f1",))


def _draw(rules: Sequence[tuple[str, str]], gestures: Pages[tuple[str, str]], ui: Ui, room: Rect) -> None:
    for cell, (icon, text) in zip(room._replace(height=_RULES - 14).columns(3), rules, strict=True):
        ui.box(cell, FAINT, 14)
        ui.icon(cell._replace(width=cell.height).inset(10), icon)
        ui.paragraph(Rect(cell.x + cell.height, cell.y + 14, cell.width - cell.height - 8, 0), _(text))
    columns = room.moved(0, _RULES).columns(_COLUMNS, 14)
    for n, (keys, meaning) in enumerate(gestures.shown):
        column, row = divmod(n, gestures.on_a_page // _COLUMNS)
        line = columns[column].moved(0, row * _ROW)._replace(height=20)
        ui.label(line, keys, bold=True)
        ui.label(line.moved(0, 19), meaning, 16, MUTED)
    gestures.draw(ui, Rect(room.x, room.bottom + 6, 220, 56))

"""Files to pick from in a dialog, each scene with its picture."""

import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.draw.models import look
from sim.draw.models.model import Item, Model, Surface
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.files import exists
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.gl.stage import Stage
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import MUTED, WHITE, Ui, style_of

HEIGHT = 400
_COLUMNS, _ROWS = 7, 3
_LARGEST_SHOWN = 20_000  # bytes; reading a larger file for its picture would stall the window


class Group(NamedTuple):
    title: str
    icon: str
    names: list[str]


def found_in(folder: Path, name: str) -> str:
    """The folder's file of that name, or else the name, which may be that of a shipped scene."""
    return str(folder / name) if exists(folder / name) else name


def _figure(name: str) -> Item | None:
    """None for a file that is no scene."""
    try:
        if Path(name).is_file() and Path(name).stat().st_size > _LARGEST_SHOWN:
            return None
        return figure_of(Scene.load(name))
    except (InputError, OSError):
        return None


def figure_of(scene: Scene) -> Item | None:
    """The pieces and the board as one model, or None if there is neither."""
    items = [*look.piece_items(scene), *([look.board_item(scene.board)] if scene.board else [])]
    parts = [item.model.surface.posed(item.position, item.rotation) for item in items]
    return Item("board", "figure", Model(("figure", scene), Surface.joined(parts))) if parts else None


class Listing:
    """A page at a time. A click puts the name into the dialog's `field`."""

    def __init__(self, groups: list[Group], field: Field, stage: Stage, folder: Path) -> None:
        self.groups, self.field, self.stage, self.folder = groups, field, stage, folder
        self.group = next((n for n, group in enumerate(groups) if group.names), 0)
        self.page = 0
        self._figures: dict[str, Item | None] = {}

    def _turn_to(self, group: int, page: int = 0) -> None:
        self.group, self.page = group, page

    def _pick(self, name: str) -> None:
        self.field.text, self.field.selected = name, True

    def draw(self, ui: Ui, rect: Rect) -> None:
        titles = {n: group.title for n, group in enumerate(self.groups)}
        icons = {n: group.icon for n, group in enumerate(self.groups)}
        head = rect._replace(width=200 * len(self.groups), height=44)
        ui.choice(head, titles, self.group, self._turn_to, pictures=icons)
        names, grid = self.groups[self.group].names, Rect(rect.x, rect.y + 52, rect.width, rect.height - 62)
        cells = grid.cells(_COLUMNS, _ROWS, 6)
        pages = math.ceil(len(names) / len(cells))
        if pages > 1:
            turn = partial(self._turn_to, self.group, (self.page + 1) % pages)
            caption = _("Page {number} of {count}").format(number=self.page + 1, count=pages)
            ui.button(Rect(rect.right - 200, rect.y, 200, 44), caption, turn, icon="next", name="Page")
        shown = names[self.page * len(cells) :][: len(cells)]
        unread = next((name for name in shown if name not in self._figures), None)
        if unread is not None:  # one in each frame, so that the dialog opens at once
            self._figures[unread] = _figure(found_in(self.folder, unread))
        for cell, name in zip(cells, shown, strict=False):
            self._draw_cell(ui, cell, name)
        if not names:
            ui.label(
                grid, _("There is no .toml file in this folder. Type a path below."), 15, MUTED, "centre"
            )

    def _draw_cell(self, ui: Ui, cell: Rect, name: str) -> None:
        chosen, figure = name == self.field.text, self._figures.get(name)
        face = ui.button(cell, "", partial(self._pick, name), style_of(chosen), name=name)
        picture = Rect(face.x + 4, face.y + 3, face.width - 8, face.height - 24)
        if figure is not None:
            ui.picture(picture, figure.model.key, partial(self.stage.portrait, figure))
        elif name in self._figures:
            ui.icon(picture.inset(12), "new")
        words = Rect(face.x + 3, face.bottom - 22, face.width - 6, 20)
        ui.label(words, name, 13, WHITE if chosen else look.INK, "centre")

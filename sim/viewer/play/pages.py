"""A list that is too long for the window, shown a page at a time."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import Ui

T = TypeVar("T")


class Pages(Generic[T]):
    def __init__(self, entries: Sequence[T], on_a_page: int) -> None:
        self.entries, self.on_a_page = entries, on_a_page
        self._page = 0

    @property
    def count(self) -> int:
        return max(1, math.ceil(len(self.entries) / self.on_a_page))

    @property
    def page(self) -> int:
        """From 0. It stays in range when the list shrinks."""
        return min(self._page, self.count - 1)

    @property
    def shown(self) -> Sequence[T]:
        first = self.page * self.on_a_page
        return self.entries[first : first + self.on_a_page]

    def turn(self, by: int) -> None:
        self._page = min(max(self.page + by, 0), self.count - 1)

    def draw(self, ui: Ui, rect: Rect) -> None:
        """Two arrows with the page's number between them, unless there is one page only."""
        if self.count == 1:
            return
        back, number, onward = rect.columns(3, 4)
        ui.button(back, "", partial(self.turn, -1), icon="back", enabled=self.page > 0, tip=_("Page before"))
        ui.label(number, f"{self.page + 1}/{self.count}", 17, align="centre", bold=True)
        more = self.page < self.count - 1
        ui.button(onward, "", partial(self.turn, 1), icon="next", enabled=more, tip=_("Next page"))

"""What the pointer did, and the rectangles that it does it in. Units count from the top left corner."""

from typing import Literal, NamedTuple


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def moved(self, dx: float, dy: float) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def centred(self, width: float, height: float) -> "Rect":
        return self.inset((self.width - width) / 2, (self.height - height) / 2)

    def columns(self, count: int, gap: float = 8) -> list["Rect"]:
        width = (self.width - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x + n * (width + gap), self.y, width, self.height) for n in range(count)]

    def rows(self, count: int, gap: float = 8) -> list["Rect"]:
        height = (self.height - gap * (count - 1)) / max(count, 1)
        return [Rect(self.x, self.y + n * (height + gap), self.width, height) for n in range(count)]

    def cells(self, columns: int, rows: int, gap: float = 8) -> list["Rect"]:
        """In the order of reading."""
        return [cell for row in self.rows(rows, gap) for cell in row.columns(columns, gap)]


Kind = Literal["move", "press", "drag", "release", "scroll"]


class Pointer(NamedTuple):
    """(dx, dy) is the move since the last event, or for "scroll" the notches to the right and away.

    `dragged` says that the pointer has gone further from its press than a shaky click does; no "drag"
    comes before that. `on_widget` says that it is over a widget or a panel. A trackpad scrolls by
    many fractions of a notch, so `notches` says how many whole ones this event has completed, away from
    the user.
    """

    kind: Kind
    x: float
    y: float
    dx: float = 0.0
    dy: float = 0.0
    button: str = ""  # left, middle or right
    shift: bool = False
    dragged: bool = False
    on_widget: bool = False
    notches: int = 0

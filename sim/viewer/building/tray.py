"""The tray of spare pieces, and beside it the buttons that work the hand."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from sim.draw.models.look import INK, piece_item
from sim.room.view import HandView
from sim.support.language import N_, _, current_language
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.events import Rect
from sim.viewer.gl.stage import Stage
from sim.viewer.ui.widgets import ACCENT, HELP_HEIGHT, MUTED, WHITE, Spot, Ui, style_of

HEIGHT = 122
_SLOTS, _WIDEST_SLOT, _PAGER, _EDGE = 8, 116, 34, 8
_BUTTON = 54  # units across, with its gap
_FOLD = 34  # units across the button that unfolds the rest
_PAD, _EASY_PAD = 5 * _BUTTON + _FOLD, 4 * _BUTTON

# The spot's name, its picture, the key that does the same, and its tip.
_TURNS = (
    (
        ("spin", "spin", "right", N_("Spin (→)")),
        ("tip", "tip", "down", N_("Tip towards you (↓)")),
        ("roll", "turn", "x", N_("Roll to the right (X)")),
        ("tilt", "tilt", "ctrl+right", N_("Tilt a little to the right (Ctrl+→)")),
    ),
    (
        ("spin back", "spin-back", "left", N_("Spin back (←)")),
        ("tip back", "tip-back", "up", N_("Tip away from you (↑)")),
        ("roll back", "turn-left", "z", N_("Roll to the left (Z)")),
        ("tilt back", "tilt-back", "ctrl+left", N_("Tilt a little to the left (Ctrl+←)")),
    ),
)


def strip_of(ui: Ui, help_bar: bool = True) -> Rect:
    """Along the bottom edge, or just above the help bar."""
    return Rect(0, ui.rect.height - HELP_HEIGHT * help_bar - HEIGHT - 8, ui.rect.width, HEIGHT)


class Tray:
    """`press` hears of a piece that is pressed, and `use` of a button, by the key that does the same."""

    def __init__(
        self,
        picture: TowerPicture,
        stage: Stage,
        press: Callable[[int], object],
        use: Callable[[str], object],
    ) -> None:
        self.picture, self.stage, self.press, self.use = picture, stage, press, use
        self.page = 0
        self.unfolded = False  # it shows more than spin, tip and roll
        self.nudging = False  # a drag nudges a laid piece, and does not take it

    def slots(self) -> range:
        """The places in the tray that are on show. Each piece keeps its own, whether it is there or not."""
        count = len(self.picture.hand.tray) if self.picture.hand else 0
        first = self.page % max(math.ceil(count / _SLOTS), 1) * _SLOTS
        return range(first, min(first + _SLOTS, count))

    def draw(self, ui: Ui, strip: Rect) -> None:
        hand = self.picture.hand
        if hand is None:
            return
        count, pager = min(len(hand.tray), _SLOTS), _PAGER if len(hand.tray) > _SLOTS else 0
        fixed = pager + (_EASY_PAD if hand.easy else _PAD) + 3 * _EDGE
        slot = min(_WIDEST_SLOT, (strip.width - 2 * _EDGE - fixed) / max(count, 1))
        whole = strip.centred(count * slot + fixed, HEIGHT)
        ui.panel(whole)
        modes = hand.easy, self.picture.touching, self.nudging, self.page, self.unfolded
        state = self, whole, hand.tray, hand.chosen, hand.bevel, modes, current_language()
        ui.reuse("tray", state, partial(self._fill, ui, hand, whole.inset(_EDGE), slot, pager))

    def _fill(self, ui: Ui, hand: HandView, inner: Rect, slot: float, pager: float) -> None:
        for n, place in enumerate(self.slots()):
            self._draw_slot(ui, Rect(inner.x + n * slot, inner.y, slot - 4, inner.height), hand, place)
        width = _EASY_PAD if hand.easy else _PAD
        pad = Rect(inner.right - width, inner.y, width, inner.height)
        if pager:
            column = Rect(pad.x - pager - _EDGE, pad.y, pager, pad.height)
            for rect, icon, by in zip(column.rows(2, 4), ("up", "down"), (-1, 1), strict=True):
                turn = partial(setattr, self, "page", self.page + by)
                ui.button(rect, "", turn, icon=icon, tip=_("More pieces"), name=f"page {icon}")
        if hand.easy:
            self._draw_fits(ui, pad)
            return
        fold, pad = pad._replace(x=pad.right - _FOLD + 4, width=_FOLD - 4), pad._replace(width=width - _FOLD)
        icon, tip = ("minus", _("Fewer buttons")) if self.unfolded else ("plus", _("More buttons"))
        ui.button(fold, "", self._fold, icon=icon, tip=tip, name="more")
        if self.unfolded:
            self._draw_turns(ui, pad._replace(width=4 * _BUTTON - 4), _TURNS)
            self._draw_touch(ui, pad._replace(x=pad.right - _BUTTON, width=_BUTTON))
        else:
            self._draw_turns(ui, pad, [_TURNS[0][:3]])

    def _fold(self) -> None:
        self.unfolded, self.nudging = not self.unfolded, False

    def _draw_slot(self, ui: Ui, slot: Rect, hand: HandView, place: int) -> None:
        (lying, left, fallen), held, number = hand.tray[place], hand.chosen == place, place % _SLOTS + 1
        fallen = fallen and not (left or held)
        tip = _("Put it back") if held else _("Fetch it from the table") if fallen else ""
        name = lying.name or f"piece {number}"
        over = ui.spot(Spot(name, slot, press=partial(self.press, place), tip=tip, through=True))
        if held or (over and (left or fallen)):
            ui.box(slot, "#dcefe9" if held else "#efeadd", 10)
        if held:
            ui.box(slot, ACCENT, 10, outline=2)
        side = min(slot.width, slot.height) - 2
        portrait = partial(self.stage.portrait, piece_item(lying, bevel=hand.bevel))
        ui.picture(
            slot.centred(side, side), (lying.piece, hand.bevel), portrait, WHITE if left else "#ffffff30"
        )
        if held or fallen:
            ui.icon(slot.centred(44, 44), "put-back" if held else "fallen")
        corner = Rect(slot.x + 5, slot.y + 2, slot.width - 10, 16)
        if not hand.easy:
            ui.label(corner, str(number), 12, MUTED)
        if left > 1:
            ui.label(corner, f"×{left}", 12, INK, "right", True)

    def _button(self, ui: Ui, rect: Rect, name: str, icon: str, key: str, tip: str) -> None:
        enabled = self.picture.aim is not None
        ui.button(rect, "", partial(self.use, key), icon=icon, enabled=enabled, tip=tip, name=name)

    def _draw_turns(self, ui: Ui, pad: Rect, rows: Sequence[Sequence[tuple[str, str, str, str]]]) -> None:
        for row, turns in zip(pad.rows(len(rows), 4), rows, strict=True):
            for rect, (name, icon, key, tip) in zip(row.columns(len(turns), 4), turns, strict=True):
                self._button(ui, rect, name, icon, key, _(tip))

    def _draw_fits(self, ui: Ui, pad: Rect) -> None:
        back, onward = pad._replace(width=70), Rect(pad.x + 74, pad.y, pad.width - 74, pad.height)
        self._button(ui, back, "last fit", "turn-left", "shift+space", _("Last fit"))
        self._button(ui, onward, "next fit", "turn", "space", _("Next fit (Space, or a right click)"))

    def _draw_touch(self, ui: Ui, column: Rect) -> None:
        picture = self.picture
        if picture.aim is None:
            switch = partial(setattr, self, "nudging", not self.nudging)
            tip = _("Nudge: drag a laid piece without lifting it")
            ui.button(column, "", switch, style_of(self.nudging), icon="nudge", tip=tip, name="nudge")
            return
        upper, lower = column.rows(2, 4)
        if picture.touching:
            self._button(ui, upper, "lift", "lift", "v", _("Lift it again (V)"))
        else:
            self._button(ui, upper, "lower", "lower", "v", _("Lower it until it touches (V)"))
        self._button(ui, lower, "let go", "tap", "enter", _("Let go"))

"""The tray of spare pieces, and beside it the buttons that turn the held one."""

import math
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from sim.draw.models.look import INK, piece_item
from sim.match.aiming import next_target
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.viewer.building.site import Site
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import ACCENT, HELP_HEIGHT, MUTED, WHITE, Spot, Ui

if TYPE_CHECKING:
    from sim.viewer.building.controls import Controls

HEIGHT = 104
_SLOTS, _SLOT, _PAD, _PAGER = 8, 86, 256, 30
_TURNS = (
    (("↻ Spin", "left", "←"), ("↑ Tip", "up", "↑"), ("↶ Roll", "z", "Z")),
    (("↺ Spin", "right", "→"), ("↓ Tip", "down", "↓"), ("↷ Roll", "x", "X")),
)


def strip_of(ui: Ui) -> Rect:
    """Just above the help bar."""
    return Rect(0, ui.rect.height - HELP_HEIGHT - HEIGHT - 10, ui.rect.width, HEIGHT)


def page_of(place: Site, page: int) -> list[Piece]:
    """Each piece keeps its slot, whether it is there or not."""
    first = page % math.ceil(len(place.box) / _SLOTS) * _SLOTS
    return list(place.box)[first : first + _SLOTS]


def draw(ui: Ui, strip: Rect, controls: "Controls") -> None:
    place, pager = controls.place, _PAGER * (len(controls.place.box) > _SLOTS)
    whole = strip.centred(min(len(place.box), _SLOTS) * _SLOT + pager + _PAD + 26, HEIGHT)
    ui.panel(whole)
    hand, fits = place.hand, place.hand and place.hand.fits
    searched = fits and (fits.chosen, len(fits.found), fits.complete)
    state = controls, place, whole, controls.page, place.scene, hand, searched, place.box
    ui.reuse(
        "tray", (*state, place.easy, place.copies, place.locked), partial(_fill, ui, whole, controls, pager)
    )


def _fill(ui: Ui, whole: Rect, controls: "Controls", pager: float) -> None:
    place, spares = controls.place, controls.place.spares() + Counter(list(controls.place.fallen()))
    for n, piece in enumerate(page_of(place, controls.page)):
        slot = Rect(whole.x + 9 + n * _SLOT, whole.y + 8, _SLOT - 4, HEIGHT - 16)
        _draw_slot(ui, slot, controls, piece, n + 1, 0 if place.locked else spares[piece])
    pad = Rect(whole.right - _PAD - 9, whole.y + 8, _PAD, HEIGHT - 16)
    if pager:
        column = Rect(pad.x - pager - 8, pad.y, pager - 2, pad.height)
        for rect, text, by in zip(column.rows(2, 4), "▲▼", (-1, 1), strict=True):
            turn = partial(setattr, controls, "page", controls.page + by)
            ui.button(rect, text, turn, size=11, tip="More pieces")
    _draw_pad(ui, pad, controls)


def _draw_slot(ui: Ui, slot: Rect, controls: "Controls", piece: Piece, number: int, left: int) -> None:
    hand, name = controls.place.hand, piece.name or f"piece {number}"
    held = hand is not None and hand.held.piece == piece
    tip = "Put it back" if held else name if left else ""
    over = ui.spot(Spot(name, slot, press=partial(controls.press_tray, piece), tip=tip, through=True))
    if held or (over and left):
        ui.box(slot, "#dcefe9" if held else "#efeadd", 10)
    if held:
        ui.box(slot, ACCENT, 10, outline=2)
    ui.picture(
        slot.centred(76, 76),
        piece,
        lambda size: controls.window.stage.portrait(piece_item(Placed(piece, (0.0, 0.0, 0.0))), size),
        WHITE if left else "#ffffff70" if held else "#ffffff24",
    )
    corner = Rect(slot.x + 5, slot.y + 2, slot.width - 10, 16)
    ui.label(corner, str(number), 11, MUTED)
    if left > 1:
        ui.label(corner, f"×{left}", 12, INK, "right", True)


def _draw_pad(ui: Ui, pad: Rect, controls: "Controls") -> None:
    hand = controls.place.hand
    if controls.place.easy:
        words, buttons = pad.rows(2, 4)
        fits, said = hand and hand.fits, "Easy mode"
        if fits and fits.found:
            said = f"Fit {fits.chosen + 1} of {len(fits.found) if fits.complete else '…'}"
        elif fits and fits.complete:
            said = "No fit here"
        ui.label(words, said, 16, INK if hand else MUTED, "centre", True)
        steps = ("◀ Last fit", "shift+space"), ("Next fit ▶", "space")
        for rect, (text, key) in zip(buttons.columns(2, 4), steps, strict=True):
            ui.button(
                rect, text, partial(controls.key, key), enabled=bool(hand), tip="Space, or a right click"
            )
        return
    for row, turns in zip(pad.rows(2, 4), _TURNS, strict=True):
        for rect, (text, key, cap) in zip(row.columns(3, 4), turns, strict=True):
            ui.button(rect, text, partial(_turn_in_view, controls, key), enabled=bool(hand), tip=f"Key {cap}")


def _turn_in_view(controls: "Controls", key: str) -> None:
    """On its way to the button the pointer has dragged the ghost off the board, so bring that back."""
    controls.key(key)
    if hand := controls.place.hand:
        hand.aim(next_target(hand.scene))

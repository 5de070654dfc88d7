"""The sandbox as a child meets it: the pieces, undo, shake, a photo, and one button for the laboratory."""

from sim.support.language import _
from sim.viewer.building import tray
from sim.viewer.building.gestures import hints_for
from sim.viewer.gl.events import Rect
from sim.viewer.sandbox.panels import draw_tags
from sim.viewer.sandbox.workbench import Workbench
from sim.viewer.ui.widgets import Action, Ui

LEAST = (960, 720)
_GAP, _WIDTH, _HEIGHT = 10, 132, 104  # units: between the large buttons, and of each


def free_part(ui: Ui) -> Rect:
    """Where no button hides the table, with room on the right for the height."""
    side = _WIDTH + 2 * _GAP
    return Rect(side, _GAP, ui.rect.width - 2 * side, tray.strip_of(ui).y - _GAP)


def draw(ui: Ui, bench: Workbench, go_back: Action, take_photo: Action | None, laboratory: Action) -> None:
    """`take_photo` is None while there is nothing new to take one of."""
    scene, free = bench.picture.scene, free_part(ui)
    draw_tags(ui, bench, free)
    bench.controls.plans_at = free.x, free.y
    shows_keys = not bench.hand.easy
    bench.controls.draw(ui, tray.strip_of(ui, shows_keys))
    ui.button(Rect(_GAP, _GAP, 64, 64), "", go_back, icon="home", tip=_("Back"))
    corner = Rect(ui.rect.width - _WIDTH - _GAP, _GAP, _WIDTH, 72)
    ui.button(corner, _("Laboratory"), laboratory, icon="gear", size=16)
    buttons = (
        (_("Undo"), "undo", bench.undo if bench.history.can_undo(scene) else None),
        (_("Shake"), "shake", bench.shake if scene.pieces else None),
        (_("Photo"), "camera", take_photo),
    )
    for n, (text, icon, action) in enumerate(buttons):
        rect = Rect(_GAP, corner.bottom + 60 + n * (_HEIGHT + _GAP), _WIDTH, _HEIGHT)
        ui.button(rect, text, action, icon=icon, size=18)
    if shows_keys:
        ui.help_bar(hints_for(bench.picture))

"""What the help says about building by hand."""

from sim.support.language import _
from sim.viewer.building.tower_picture import TowerPicture


def gestures() -> list[tuple[str, str]]:
    """Every gesture and key of the hand and the camera, with what it does."""
    return [
        (_("Click or drag a piece"), _("take it from the tray or the tower")),
        ("1 … 8", _("take a piece from the tray")),
        (_("Click, Enter"), _("let go, exactly where the ghost is")),
        (_("Keep pressed, V"), _("lower it until it touches; V lifts it")),
        ("← →", _("spin a quarter turn")),
        ("↑ ↓", _("tip away from you or towards you")),
        ("Z X", _("roll to the left or the right")),
        (_("Space, right click"), _("next way round; in easy mode, next fit")),
        (_("Right drag, Ctrl + arrows"), _("tilt the held piece freely, or by 15°")),
        (", .", _("twist by 5° above the base (Shift: 1°)")),
        (_("Shift + arrows"), _("move the ghost one step")),
        (_("Right drag on the tower"), _("nudge a laid piece, as the arrows do")),
        ("Esc", _("put the piece back in the tray")),
        (_("Drag, W A S D"), _("look around (Shift: move sideways)")),
        (_("Scroll, + −"), _("zoom")),
        ("T F H", _("top, side and usual view")),
    ]


def hints_for(picture: TowerPicture) -> list[tuple[str, str]]:
    """For the help bar: what can be done just now, the most needed first."""
    looking = [(_("Drag"), _("look around")), (_("Scroll"), _("zoom"))]
    if picture.hand is None:
        return looking
    if picture.aim is None:
        can_nudge = picture.scene.pieces and not picture.hand.easy
        nudging = [(_("Right drag"), _("nudge a piece"))] if can_nudge else []
        views = [("T", _("from the top")), ("H", _("usual view"))]
        return [(_("Click a piece"), _("take it")), *nudging, *looking, *views]
    letting_go = _("Click"), _("let go")
    if picture.touching:
        return [letting_go, ("V", _("lift it again")), (_("Shift + arrows"), _("slide it")), *looking]
    put_back = "Esc", _("put back")
    if picture.hand.easy:
        return [letting_go, (_("Space, right click"), _("next fit")), put_back, *looking]
    turning = [("← →", _("spin")), ("↑ ↓", _("tip")), ("Z X", _("roll")), (_("Right drag"), _("tilt"))]
    return [letting_go, *turning, (_("Keep pressed"), _("touch first")), put_back, *looking]

"""The picture that a player waits in front of: the giraffe hops along a bar."""

import math

from sim.draw.models import icons
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import ACCENT, FAINT, MUTED, Ui

_USUAL_STEP = 4.0  # seconds; within a step the bar creeps on at this pace, without ever finishing it
_SLOW = 3.0  # seconds after which it says why it takes so long


def share_of(done: int, steps: int, seconds_in_step: float) -> float:
    """Of the whole work, from 0 to 1."""
    if done >= steps:
        return 1.0
    return (done + 1 - math.exp(-seconds_in_step / _USUAL_STEP)) / steps


def draw_progress(ui: Ui, share: float, seconds: float) -> None:
    x, y = ui.rect.middle
    ui.picture(Rect(x - 270, y - 270, 540, 180), "title", icons.title)
    card = Rect(x - 320, y + 40, 640, 150)
    ui.panel(card, radius=24)
    track = Rect(card.x + 40, card.y + 34, card.width - 80, 28)
    ui.box(track, FAINT, 14)
    filled = track._replace(width=28 + (track.width - 28) * share)
    ui.box(filled, ACCENT, 14)
    hop = 14 * abs(math.sin(5 * seconds))
    ui.face(Rect(filled.right - 70, track.y - 104 - hop, 112, 112), "giraffe")
    words = Rect(card.x + 12, track.bottom + 10, card.width - 24, 34)
    ui.label(words, _("Getting ready…"), 24, align="centre", bold=True)
    if seconds > _SLOW:
        ui.label(words.moved(0, 34), _("Only the first time takes this long."), 17, MUTED, "centre")

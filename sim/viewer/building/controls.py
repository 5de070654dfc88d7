"""How a person works a place: what the pointer and the keys mean. What is left over moves the camera."""

import math

import numpy as np

from sim.match.raycast import pick
from sim.parts.pieces import Piece
from sim.tower.collision.contacts import TABLE
from sim.viewer.building import tray
from sim.viewer.building.held_piece import HeldPiece
from sim.viewer.building.site import Site
from sim.viewer.gl.camera import Camera, Ray
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window

_TWISTS = {"comma": 5.0, "period": -5.0, "shift+comma": 1.0, "shift+period": -1.0}  # degrees
_TWISTS |= {"shift+less": 1.0, "shift+greater": -1.0}
_STEEP = math.sin(math.radians(58))
_AT_REST = 3.0  # units; a pointer that moves less does not undo what the keys have aimed

GESTURES = (
    ("Click or drag a piece", "take it from the tray or the tower"),
    ("1 to 8", "take a piece from the tray"),
    ("Click, Enter", "let go, exactly where the ghost is"),
    ("← →", "spin a quarter turn"),
    ("↑ ↓", "tip away from you or towards you"),
    ("Z X", "roll to the left or the right"),
    ("Space, right click", "next way round; in easy mode, next fit"),
    (", .", "twist by 5° above the base (Shift: 1°)"),
    ("Shift + arrows", "move the ghost one step"),
    ("Esc", "put the piece back in the tray"),
    ("Drag, W A S D", "look around (Shift: move sideways)"),
    ("Scroll, + −", "zoom"),
    ("T F H", "top, side and usual view"),
)


class Controls:
    """A screen passes on its `update`, `draw`, `pointer` and `key`. The camera's `update` stays its own."""

    def __init__(self, window: Window, camera: Camera, place: Site) -> None:
        self.window, self.camera, self.place = window, camera, place
        self.page = 0
        self._seen = (-1.0, -1.0)
        self._waiting: tuple[float, float] | None = None  # a move that has not been aimed at yet
        self._carrying = False  # the button is still down from the press that took the piece
        self._from_tray = self._keyed = False
        self._grabbed: int | None = None

    def _ray(self, x: float, y: float) -> Ray:
        start, along = self.camera.ray(x, y)
        return Ray(start - self.place.offset, along)

    def _piece_at(self, x: float, y: float) -> int | None:
        target = pick(self.place.live.shown.pieces, *self._ray(x, y))
        return None if target is None or target.piece == TABLE else target.piece

    def update(self, seconds: float) -> None:
        """Aim once for all the moves since the last frame, and update the place."""
        self._catch_up()
        self.place.from_above = bool(self.camera.axes[2, 2] > _STEEP)
        self.place.update(seconds)

    def _catch_up(self) -> None:
        at, self._waiting = self._waiting, None
        if at is not None and self.place.hand:
            self.place.hand.point(self._ray(*at))
        elif at is not None and not self.place.locked:
            self.place.hovered = self._piece_at(*at)

    def pointer(self, event: Pointer) -> None:
        place, at = self.place, (event.x, event.y)
        if event.kind == "drag" and self._grabbed is not None:
            self._carrying = self._take_grabbed()
        follows = event.kind in ("move", "press") or (event.kind == "drag" and self._carrying)
        if follows and math.dist(at, self._seen) >= _AT_REST * (event.kind == "press" or self._keyed):
            self._seen, self._waiting, self._keyed = at, at, False
        if event.kind == "press":
            grabs = event.button == "left" and not (
                place.hand or place.locked or event.shift or event.on_widget
            )
            self._grabbed = self._piece_at(*at) if grabs else None
        elif event.kind == "release":
            self._released(event)
        elif not follows:
            self.camera.pointer(event)

    def _released(self, event: Pointer) -> None:
        carrying, self._carrying = self._carrying, False
        self._catch_up()
        if carrying and event.dragged and event.on_widget:
            if not self._from_tray:
                self.place.put_back()
        elif carrying != event.dragged or event.on_widget:
            return  # the end of an orbit, or of the click that took the piece
        elif self._grabbed is not None:
            self._take_grabbed()
        elif self.place.hand and event.button == "left":
            self._let_go()
        elif self.place.hand and event.button == "right":
            self.place.hand.cycle()

    def _take_grabbed(self) -> bool:
        piece, self._grabbed, self._from_tray = self._grabbed, None, False
        if piece is None or piece >= len(self.place.scene.pieces) or self.place.locked:
            return False
        if not (taken := self.place.take(piece)):
            self.window.notify("That piece is held in. Take off the ones on top of it first.")
        return taken

    def _let_go(self) -> None:
        if not self.place.let_go() and (hand := self.place.hand) and hand.fits and not hand.fits.waiting:
            self.window.notify("It does not fit there. Point at an empty square, or at the top of the tower.")

    def press_tray(self, piece: Piece) -> None:
        hand = self.place.hand
        if hand and hand.held.piece == piece:
            self.place.put_back()
        else:
            self.place.take_spare(piece)
            self._carrying, self._from_tray = self.place.hand is not hand, True

    def key(self, name: str) -> bool:
        """Act on a key of the hand or the camera. Says whether it was the hand's."""
        self._catch_up()
        slots = tray.page_of(self.place, self.page)
        if name.isdigit() and 1 <= int(name) <= len(slots):
            self.place.take_spare(slots[int(name) - 1])
            self._waiting = self.window.ui.pointer if self._points_at_the_place() else None
        elif self.place.hand is None or not self._hand_key(self.place.hand, name):
            self.camera.key(name)
            return False
        return True

    def _points_at_the_place(self) -> bool:
        at, (low, high) = self.window.ui.pointer, self.place.room
        target = None if self.window.ui.spot_at(*at) else pick(self.place.scene.pieces, *self._ray(*at))
        return target is not None and bool(np.all((low < target.point[:2]) & (target.point[:2] < high)))

    def _hand_key(self, hand: HeldPiece, name: str) -> bool:
        (right, away), up = self.camera.grid_axes, np.array([0.0, 0.0, 1.0])
        axes = {"left": -up, "right": up, "up": -right, "down": right, "z": -away, "x": away}
        ways = {"shift+left": -right, "shift+right": right, "shift+up": away, "shift+down": -away}
        if name in ("space", "shift+space") or (name in axes and hand.easy):
            hand.cycle(-1 if name in ("shift+space", "left", "down", "z") else 1)
        elif name in axes:
            hand.turn(axes[name])
        elif name in ways:
            hand.nudge(ways[name])
            self._keyed = True
        elif name in _TWISTS:
            hand.twist(_TWISTS[name])
            if hand.ghost and not hand.ghost.lie.yaw and hand.held.lie.yaw:
                self.window.notify("A twist shows only above the base, and not in easy mode.")
        elif name == "enter":
            self._let_go()
        elif name in ("escape", "backspace", "delete"):
            self.place.put_back()
        else:
            return False
        return True

    def draw(self, ui: Ui, strip: Rect | None = None) -> None:
        """The tray and the buttons that turn the piece, centred in a strip of tray.HEIGHT, 1000 or wider."""
        if (hand := self.place.hand) and hand.ghost and any(hand.way_in):
            ui.arrow([self.camera.project(np.add(pose.position, self.place.offset)) for pose in hand.path()])
        tray.draw(ui, strip or tray.strip_of(ui), self)

    def hints(self) -> list[tuple[str, str]]:
        """For the help bar: what can be done just now."""
        looking = [("Drag", "look around"), ("Scroll", "zoom")]
        if self.place.locked:
            return looking
        if self.place.hand is None:
            return [("Click a piece", "take it"), *looking, ("T", "from the top"), ("H", "usual view")]
        turning = [("← →", "spin"), ("↑ ↓", "tip"), ("Z X", "roll"), (", .", "twist")]
        turning = [("Space or right click", "next fit")] if self.place.easy else turning
        return [("Click", "let go"), *turning, ("Esc", "put back"), *looking]

"""The keys that turn and move a held piece. Left, right and away are as the player sees them."""

import numpy as np

from sim.match import aiming
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.room.commands import HandCommand, HoldAs, MoveGhost, TurnPiece
from sim.room.tower_hand import AXES
from sim.viewer.gl.camera import Camera

TWISTS = {"comma": 5.0, "period": -5.0, "shift+comma": 1.0, "shift+period": -1.0}  # degrees
TWISTS |= {"shift+less": 1.0, "shift+greater": -1.0}
_TILT, _FINE_TILT = 15.0, 1.0  # degrees; three presses make a roof
_UP = np.array([0.0, 0.0, 1.0])


def way_of(arrow: str, camera: Camera) -> Floats | None:
    """The level direction of the grid that an arrow key points in."""
    right, away = camera.grid_axes
    return {"left": -right, "right": right, "up": away, "down": -away}.get(arrow)


def turning_axes(camera: Camera) -> dict[str, Floats]:
    """The axis about which each key turns a piece by a quarter."""
    right, away = camera.grid_axes
    return {"left": -_UP, "right": _UP, "up": -right, "down": right, "z": -away, "x": away}


def command_for(name: str, held: Placed, easy: bool, camera: Camera) -> HandCommand | None:
    axes = turning_axes(camera)
    held_down, _, last = name.rpartition("+")
    way = way_of(last, camera)
    if name in ("space", "shift+space") or (name in axes and easy):
        return TurnPiece("last" if name in ("shift+space", "left", "down", "z") else "next")
    if name in axes:
        return TurnPiece(max(AXES, key=lambda about: float(axes[name] @ AXES[about])))
    if name in TWISTS:
        return HoldAs(held.turned(aiming.about(_UP, TWISTS[name])))
    if way is None:
        return None
    if held_down == "shift":
        return MoveGhost(tuple(way.tolist()))
    degrees = _TILT if held_down == "ctrl" else _FINE_TILT
    return HoldAs(held.turned(aiming.about(np.cross(_UP, way), degrees)))  # its top goes that way

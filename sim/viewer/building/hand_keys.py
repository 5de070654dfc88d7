"""The keys that turn and move a held piece. Left, right and away are as the player sees them."""

import numpy as np

from sim.match.aim import Aim
from sim.parts.polycube import Floats
from sim.viewer.gl.camera import Camera

_TWISTS = {"comma": 5.0, "period": -5.0, "shift+comma": 1.0, "shift+period": -1.0}  # degrees
_TWISTS |= {"shift+less": 1.0, "shift+greater": -1.0}
_TILT, _FINE_TILT = 15.0, 1.0  # degrees; three presses make a roof
_UP = np.array([0.0, 0.0, 1.0])


def way_of(arrow: str, camera: Camera) -> Floats | None:
    """The level direction of the grid that an arrow key points in."""
    right, away = camera.grid_axes
    return {"left": -right, "right": right, "up": away, "down": -away}.get(arrow)


def twists(name: str) -> bool:
    return name in _TWISTS


def turning_axes(camera: Camera) -> dict[str, Floats]:
    """The axis about which each key turns a piece by a quarter."""
    right, away = camera.grid_axes
    return {"left": -_UP, "right": _UP, "up": -right, "down": right, "z": -away, "x": away}


def work(aim: Aim, name: str, camera: Camera) -> bool:
    """Act on a key, and say whether it was one of these."""
    axes = turning_axes(camera)
    held_down, _, last = name.rpartition("+")
    way = way_of(last, camera)
    if name in ("space", "shift+space") or (name in axes and aim.easy):
        aim.cycle(-1 if name in ("shift+space", "left", "down", "z") else 1)
    elif name in axes:
        aim.turn(axes[name])
    elif name in _TWISTS:
        aim.twist(_TWISTS[name])
    elif way is not None and held_down == "shift":
        aim.step(way)
    elif way is not None:
        aim.tilt(np.cross(_UP, way), _TILT if held_down == "ctrl" else _FINE_TILT)  # its top goes that way
    else:
        return False
    return True

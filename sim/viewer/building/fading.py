"""Which neighbour's tower is in the way of the one that the player builds."""

import numpy as np

from sim.match.raycast import Ray, piece_under
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera


def hides(camera: Camera, other: TowerPicture, mine: TowerPicture) -> bool:
    """Whether a piece of `other` is between the eye and the area or the tower of `mine`."""
    if other is mine or not other.scene.pieces:
        return False
    eye = camera.eye - other.offset
    towards_mine = np.subtract(mine.offset, other.offset)[:2]
    if towards_mine @ (eye[:2] - towards_mine) >= 0:
        return False  # the eye is on the far side of my picture, or level with it
    low, high = mine.extent
    x, y, _ = (low + high) / 2
    heights = np.linspace(0, high[2] + 1, 5).tolist()
    points = [(low[0], low[1], 0), (high[0], high[1], 0), *((x, y, z) for z in heights)]
    for along in np.add(points, mine.offset) - camera.eye:
        if piece_under(other.scene.pieces, Ray(eye, along / np.linalg.norm(along))) is not None:
            return True
    return False

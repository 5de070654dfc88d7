"""A player for the tests: it decides by looking at the table, and acts only by pointer and keys."""

from itertools import product

import numpy as np

from sim.match import aiming
from sim.match.raycast import pointed_at


def turn_keys(camera):
    (right, away), up = camera.grid_axes, np.array([0.0, 0.0, 1.0])
    return {"Left": -up, "Right": up, "Up": -right, "Down": right, "z": -away, "x": away}


def keys_to(camera, held, stance):
    """The fewest key presses that turn `held` to `stance`."""
    queue = [(held, [])]
    for turned, keys in queue:
        if turned.lie.stance == stance:
            return keys
        queue += [
            (aiming.quarter_turned(turned, axis), [*keys, key]) for key, axis in turn_keys(camera).items()
        ]
    raise AssertionError


def spots_for(camera, scene, placed, offset=(0, 0, 0)):
    """The places in the window at which the pointer puts a piece that is turned like `placed` just there."""
    sides = [
        (0, 0, -0.5),
        *((x, y, z) for x, y, z in product((0, 0.45, -0.45), (0, 0.45, -0.45), (-0.5, 0.3))),
    ]
    for side, centre in product(sides, sorted(placed.centres.tolist(), key=lambda centre: centre[2])):
        spot = camera.project(np.add(centre, side) + offset)
        start, along = camera.ray(*spot)
        if (target := pointed_at(scene, start - offset, along)) and camera.free.holds(*spot):
            ghost = aiming.aimed(scene, placed, target)
            if np.allclose(ghost.position, placed.position, atol=0.03):
                yield spot


def settle(user, controls):
    """Wait for the tower and the camera."""
    for _ in range(300):
        seen = controls.camera.matrix
        user.wait(0.1, 0.05)
        if controls.picture.board.at_rest and np.array_equal(seen, controls.camera.matrix):
            return
    raise AssertionError("the table never came to rest")


def lay(user, controls, placed):
    """Take the piece from the tray, turn it, point at its place and click. It looks around if it must."""
    camera, picture = controls.camera, controls.picture
    for _ in range(8):
        settle(user, controls)
        if spot := next(spots_for(camera, picture.scene, placed, picture.offset), None):
            break
        x, y = camera.free.x + 20, camera.free.y + 20
        user.drag((x, y), (x + 130, y))
    assert spot, f"there is nowhere to point for {placed.name} at {placed.cubes}"
    user.click(placed.name)
    user.key(*keys_to(camera, picture.aim.held, placed.lie.stance))
    user.click(spot)
    user.until(lambda: picture.board.at_rest)

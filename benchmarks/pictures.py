"""A 224 × 224 picture with depth and masks, beside pybullet's CPU renderer on the same meshes.

    python benchmarks/pictures.py

Both draw the table, the board and the eight bevelled pieces of a deck's best tower from the same side, and
take turns tower by tower. pybullet's meshes are loaded before its clock starts, and it draws no shadow and
smooths no edge. Our time includes the framing and the posing of the meshes.
Its camera is a long lens from far away, which is nearly our view without perspective. The overlap of the
two masks shows that they see the same.
"""

import argparse
import math
import statistics
import time
from dataclasses import replace

import numpy as np
import pybullet

from sim.draw.models.look import table_items
from sim.draw.still.snapshots import snapshot
from sim.game.decks import deck
from sim.parts.mesh import BEVEL
from sim.parts.rotation import quaternion_of

SIDE = 224
DISTANCE = 400.0  # cubes


def load(scene):
    """The scene's meshes as pybullet's bodies. Returns those of the pieces."""
    pybullet.resetSimulation()
    pieces = []
    for item in table_items(scene):
        corners, normals, colours = item.model.surface
        shape = pybullet.createVisualShape(
            pybullet.GEOM_MESH,
            vertices=corners.reshape(-1, 3).tolist(),
            indices=list(range(3 * len(corners))),
            normals=normals.reshape(-1, 3).tolist(),
            rgbaColor=[*colours[0], 1],
        )
        body = pybullet.createMultiBody(0, -1, shape, item.position, quaternion_of(item.rotation))
        if item.kind == "piece":
            pieces.append(body)
    return pieces


def camera_like(shot):
    """pybullet's view and projection for our picture."""
    right, down, away = shot.matrix[:, :3]
    zoom = np.linalg.norm(right)
    middle_depth = np.median(shot.depth[shot.pieces >= 0])
    target = np.linalg.solve(shot.matrix[:, :3], (SIDE / 2, SIDE / 2, middle_depth) - shot.matrix[:, 3])
    angle = 2 * math.degrees(math.atan(SIDE / 2 / zoom / DISTANCE))
    view = pybullet.computeViewMatrix(target - DISTANCE * away, target, -down / zoom)
    return view, pybullet.computeProjectionMatrixFOV(angle, 1, DISTANCE - 50, DISTANCE + 50)


def timed(call, *arguments, **options):
    """The least CPU seconds of three calls, and what the call gives."""
    seconds = []
    for _ in range(3):
        before = time.process_time()
        result = call(*arguments, **options)
        seconds.append(time.process_time() - before)
    return min(seconds), result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--towers", type=int, default=25)
    wanted = parser.parse_args().towers
    towers = [
        replace(puzzle.tower, bevel=BEVEL) for puzzle in deck("junior") if len(puzzle.tower.pieces) == 8
    ]
    assert pybullet.isNumpyEnabled(), "without numpy, pybullet spends its time on making lists"
    pybullet.connect(pybullet.DIRECT)
    snapshot(towers[0], SIDE)  # compiles, or loads what was compiled
    ours, theirs, overlaps = [], [], []
    for scene in towers[:: max(1, len(towers) // wanted)][:wanted]:
        seconds, shot = timed(snapshot, scene, SIDE)
        ours.append(seconds + timed(lambda shot=shot: shot.masks)[0])
        bodies = load(scene)
        seconds, picture = timed(
            pybullet.getCameraImage, SIDE, SIDE, *camera_like(shot), renderer=pybullet.ER_TINY_RENDERER
        )
        theirs.append(seconds)
        seen = np.isin(np.reshape(picture[4], (SIDE, SIDE)), bodies)
        overlaps.append((seen & (shot.pieces >= 0)).sum() / (seen | (shot.pieces >= 0)).sum())
    print(f"{len(ours)} towers, {SIDE} × {SIDE}, median CPU time")
    print(f"snapshot  {1000 * statistics.median(ours):5.1f} ms")
    print(f"pybullet  {1000 * statistics.median(theirs):5.1f} ms")
    ratios = np.divide(ours, theirs)
    print(
        f"ratio     {np.median(ratios):5.2f}, from {ratios.min():.2f} to {ratios.max():.2f} (target: under 1)"
    )
    print(f"the masks overlap by {statistics.median(overlaps):.0%}")


if __name__ == "__main__":
    main()

"""Hypothesis strategies and seeded makers of shapes, towers and damaged files."""

import numpy as np
from hypothesis import strategies as st

from sim import Edition, Placed, Scene
from sim.parts.polycube import NEIGHBOURS, Polycube
from sim.tower.collision.sweep import landing

ODD_BITS = [
    "",
    "-",
    "0",
    "9" * 30,
    "1e308",
    "nan",
    "inf",
    '"',
    "[",
    "]",
    "{",
    "}",
    "\n",
    "=",
    ".",
    ",",
    "true",
]


@st.composite
def polycubes(draw, most=12):
    cells = [(0, 0, 0)]
    for at, step in draw(st.lists(st.tuples(st.integers(0, 99), st.sampled_from(NEIGHBOURS)), max_size=most)):
        cells.append(tuple(np.add(cells[at % len(cells)], step).tolist()))
    return Polycube.of(set(cells))


@st.composite
def mangled(draw, text):
    """`text` with a few stretches replaced by what a slip of the hand or a bad disk leaves."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(ODD_BITS)) + text[at + draw(st.integers(0, 4)) :]
    return text


def dropped(seed, pieces=4, spread=0.4):
    """Junior pieces in any stance and yaw, each brought down from above near one spot."""
    rng, scene = np.random.default_rng(seed), Scene()
    for piece in rng.permutation(Edition.of("junior").pieces.pieces)[:pieces]:
        low = [stance for stance in piece.shape.orientations if stance.size[2] <= 2]
        stance = low[rng.integers(len(low))]
        corner = np.append(rng.normal(0, spread, 2), 0) - stance.centroid * (1, 1, 0)
        scene = scene.adding(landing(scene, Placed.lying(piece, stance, corner, rng.uniform(-45, 45))))
    return scene

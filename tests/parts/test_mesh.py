from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.parts.editions import Edition
from sim.parts.mesh import BEVEL, MOST_PLAY, mesh_of
from sim.parts.polycube import Polycube, connected_parts

SHIPPED = [piece for name in ("junior", "mini") for piece in Edition.of(name).pieces]
BLOCK = list(product(range(4), repeat=3))


@pytest.mark.parametrize("piece", SHIPPED, ids=lambda piece: piece.name)
def test_mass_properties_match_the_polycube(piece):
    mesh, shape = mesh_of(piece.shape), piece.shape
    assert mesh.is_volume
    assert 0.97 * len(shape) < mesh.volume < len(shape)
    assert mesh.center_mass == pytest.approx(0, abs=1e-3)
    per_cube = mesh.moment_inertia / mesh.volume * len(shape)
    assert per_cube == pytest.approx(shape.inertia, abs=0.01 * len(shape))
    assert mesh.bounds == pytest.approx(np.array([(0, 0, 0), shape.size]) - shape.centroid)


def test_one_cube_loses_exactly_its_bevels():
    mesh = mesh_of(Polycube.of([(0, 0, 0)]))
    assert len(mesh.faces) == 44
    assert mesh.volume == pytest.approx(1 - 6 * BEVEL**2 + 16 / 3 * BEVEL**3)


def test_a_solid_block_has_no_channels_or_hollows():
    mesh = mesh_of(Polycube.of(BLOCK))
    assert mesh.is_volume
    assert mesh.euler_number == 2


@settings(max_examples=25)
@given(st.sets(st.sampled_from(BLOCK), max_size=40), st.sampled_from([0, MOST_PLAY]))
def test_any_polycube_is_watertight(missing, play):
    """Among these are hollows, and cubes that meet only at an edge or a corner."""
    shape = Polycube.of(max(connected_parts(set(BLOCK) - missing), key=len))
    mesh = mesh_of(shape, play)
    assert mesh.is_volume
    assert 0.8 * len(shape) < mesh.volume < len(shape)
    assert mesh.extents == pytest.approx(np.subtract(shape.size, 2 * play))


def test_too_much_play_is_refused():
    with pytest.raises(ValueError, match="play"):
        mesh_of(SHIPPED[0].shape, 2 * MOST_PLAY)

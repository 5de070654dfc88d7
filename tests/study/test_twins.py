from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sim.parts.editions import Edition
from sim.study import twins
from sim.study.twins import contact_area, twin_towers
from sim.support.errors import InputError
from sim.tower.verdict.check import check

JUNIOR = Edition.standard("junior")


@cache
def pairs():
    return [twin_towers(JUNIOR, np.random.default_rng([7, n])) for n in range(12)]


def test_one_twin_stands_and_the_other_falls():
    for standing, falling in pairs():
        standing.require_possible()
        falling.require_possible()
        stands, falls = check(standing), check(falling)
        assert (stands.verdict, falls.verdict) == ("stands", "falls")
        assert stands.tilt_deg >= 0.5 and not stands.caught and not stands.needs_friction
        assert stands.height == falls.height


def test_twins_differ_by_one_level_shift_of_their_upper_part():
    for standing, falling in pairs():
        both = list(zip(standing.pieces, falling.pieces, strict=True))
        assert all((a.piece, a.quaternion) == (b.piece, b.quaternion) for a, b in both)
        shifts = np.array([np.subtract(a.position, b.position) for a, b in both]).round(9)
        assert len(np.unique(shifts, axis=0)) == 2
        assert not shifts[0].any() and not shifts[:, 2].any()
        assert np.linalg.norm(shifts[-1]) > 0.3


def test_width_does_not_give_the_label_away():
    def extents(scene):
        return np.ptp(np.concatenate([placed.centres for placed in scene.pieces]), axis=0)

    wider = np.array([extents(falling) - extents(standing) for standing, falling in pairs()])
    assert np.abs(wider).max() < 0.2


def test_a_coin_decides_which_twin_has_more_contact():
    for n, (standing, falling) in enumerate(pairs()):
        rng = np.random.default_rng([7, n])
        _count, coin = rng.integers(2, 9), rng.integers(2)
        assert (contact_area(falling) > contact_area(standing)) == coin


def test_the_towers_vary_in_their_number_of_pieces():
    assert len({len(standing.pieces) for standing, _ in pairs()}) >= 4


def test_without_friction_nothing_has_tilt_to_spare(monkeypatch):
    monkeypatch.setattr(twins, "_TOWER_TRIES", 3)
    with pytest.raises(InputError, match="friction"):
        twin_towers(replace(JUNIOR, friction=0.0), np.random.default_rng(0))

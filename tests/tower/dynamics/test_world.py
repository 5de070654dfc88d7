import math
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from blocks import block
from made_up import dropped

from sim import Board, Hand, Placed, Scene, check, settle
from sim.parts.pieces import Piece
from sim.parts.polycube import Polycube
from sim.tower.collision.sweep import fits, free_run, landing, untangled, way_in
from sim.tower.dynamics.bullet import silenced
from sim.tower.dynamics.release import release
from sim.tower.dynamics.settle import film
from sim.tower.dynamics.table_motion import Shake
from sim.tower.dynamics.tilt_shake import survives_shake, tilt_in_bullet
from sim.tower.dynamics.world import World
from sim.tower.statics.equilibrium import critical_tilt


@pytest.mark.parametrize("cube_mm", [5, 20, 80])
def test_a_piece_falls_as_fast_as_real_things_do(cube_mm):
    with World(Scene([block((1, 1, 1), (0, 0, 100))], cube_mm=cube_mm)) as world:
        world.step(20)
        metres = world.moved() * cube_mm / 1000
    assert metres == pytest.approx(9.81 * world.seconds**2 / 2, rel=0.06)


def test_bullet_tips_and_slides_where_theory_says():
    assert tilt_in_bullet(Scene.load("column"), 0, 9) == pytest.approx(9.46, abs=0.2)
    slab = Scene([block((4, 4, 1))], friction=0.3)
    assert tilt_in_bullet(slab, 90, 16) == pytest.approx(math.degrees(math.atan(0.3)), abs=0.3)


def test_a_shake_under_the_tilt_limit_does_nothing():
    column = Scene.load("column")
    assert survives_shake(column, Shake(0.15, 2, seconds=1))
    assert not survives_shake(column, Shake(0.4, 2, seconds=1))


def overturns_by_housner(cubes, g, hertz, seconds=2, step=2e-5):
    """A rigid 1 × 1 column that rocks from edge to edge, and keeps its angular momentum at each impact."""
    slender, pace = math.atan(1 / cubes), 3 * 490.5 / (2 * math.hypot(cubes, 1))
    angle = speed = 0.0
    for t in np.arange(0, seconds + 1, step).tolist():
        push = g * math.sin(math.tau * hertz * t) * (t < seconds)
        if angle or abs(push) > 1 / cubes:
            side = math.copysign(1, angle or push)
            speed += (
                step * pace * (push * math.cos(side * slender - angle) - math.sin(side * slender - angle))
            )
            angle += speed * step
            speed *= 1 - 1.5 * math.sin(slender) ** 2 * (angle * side < 0)
        if abs(angle) > 3 * slender:
            return True
    return False


@pytest.mark.parametrize(
    ("cubes", "g", "hertz", "falls"),
    [(6, 0.25, 2, True), (6, 0.35, 10, False), (6, 1, 10, True), (16, 0.08, 5, False), (16, 0.4, 5, True)],
)
def test_a_column_rocks_or_overturns_as_housner_says(cubes, g, hertz, falls):
    assert overturns_by_housner(cubes, g, hertz) == falls
    assert survives_shake(Scene([block((1, 1, cubes))]), Shake(g, hertz, seconds=2)) != falls


def test_a_slab_that_slides_away_in_a_shake_has_not_survived():
    assert not survives_shake(Scene([block((4, 4, 1))], friction=0.05), Shake(0.5, 1, seconds=1))


def test_a_standing_tower_comes_back_exactly_and_is_not_stepped_again():
    scene = Scene.load("overhang-holds")
    result = settle(scene)
    assert (result.stood, result.at_rest, result.scene, result.height) == (True, True, scene, 4)
    with World(scene) as world:
        world.advance(60)
        assert world.seconds < 0.5


def test_a_slow_topple_is_not_taken_for_rest():
    scene = Scene([block((2, 2, 1)), block((1, 1, 16), (1.501, 0.5, 1))])
    assert not settle(scene).stood


@pytest.mark.parametrize("degrees", [10, 10.5, 12, 15])
def test_a_fallen_piece_is_not_at_rest_in_mid_bounce(degrees):
    with World(Scene.load("column")) as world:
        world.tilt(degrees)
        world.advance(5)
        assert (world.at_rest, world.scene().pieces[0].top) == (True, pytest.approx(1, abs=1e-6))


def test_the_time_cap_is_told():
    result = settle(Scene.load("overhang-falls"), seconds=0.1)
    assert not result.at_rest
    assert result.seconds == pytest.approx(0.1, abs=0.004)


def test_bullet_and_statics_agree_on_clear_cases():
    tilts = {scene: critical_tilt(scene, 5) for scene in (dropped(seed, 2, 0.3) for seed in range(40))}
    clear = {scene: tilt is not None for scene, tilt in tilts.items() if tilt is None or tilt > 1}
    assert 5 < sum(clear.values()) < len(clear) - 5
    assert all(settle(scene).stood == stands for scene, stands in clear.items())


def test_a_collapse_repeats_exactly_reads_back_and_balances_on_its_real_contacts():
    results = [settle(dropped(seed, 6)) for seed in range(8)]
    assert sum(not placed.level for result in results for placed in result.scene.pieces) >= 4
    assert settle(dropped(0, 6)) == results[0]
    assert list(film(dropped(1, 6)))[-1] == results[1].scene
    back = [check(Scene.parse(result.scene.text())) for result in results]
    assert [one.height for one in back] == pytest.approx([result.height for result in results], abs=1e-5)
    assert sum(one.verdict != "falls" for one in back) >= 7


def test_a_scene_saved_in_mid_fall_reads_back():
    for seconds in (0.2, 0.3, 0.4, 0.5):
        assert len(Scene.parse(settle(dropped(3, 8), seconds=seconds).scene.text()).pieces) == 8
    untangled(Scene([block((2, 2, 2), (0, 0, -0.3)), block((2, 2, 2), (0.5, 0, 1))])).require_possible()


def test_a_piece_of_more_than_16_boxes_keeps_them_all():
    comb = Polycube.of([(x, 0, 0) for x in range(39)] + [(x, 0, 1) for x in range(0, 39, 2)])
    assert len(comb.boxes[0]) > 16
    teeth = [block((1, 1, 1), (x, 0, 2)) for x in (0, 20, 38)]
    assert settle(Scene([Placed.lying(Piece(None, comb, "#888888"), comb, (0, 0, 0)), *teeth])).stood


def test_auto_simulates_only_what_is_close_or_falls():
    safe, falls = Scene.load("overhang-holds"), Scene.load("overhang-falls")
    close = Scene([block((2, 2, 1)), block((1, 1, 4), (1.49, 0.5, 1))])
    assert [release(scene).simulated for scene in (safe, close, falls)] == [False, True, True]
    for scene in (safe, close, falls):
        assert replace(release(scene, whole_fall=True), simulated=True) == release(scene, "bullet")


def test_a_piece_lands_on_the_first_thing_under_it():
    scene = Scene([block((1, 1, 3)), block((1, 1, 1), (1, 0, 0))])
    bottoms = [landing(scene, block((1, 1, 1), (x, 0, 0))).bottom for x in (0.9, 1, 1.5, 2)]
    assert bottoms == pytest.approx([3, 1, 1, 0])
    assert landing(scene, block((1, 1, 1), (1, 0, 0), yaw=45)).bottom == pytest.approx(3)
    assert free_run(scene, block((1, 1, 1), (5, 0, 1)), (-1, 0, 0)) == pytest.approx(4)


def test_the_way_in_is_from_above_or_sideways_under_a_roof():
    roofed = Scene([block((1, 1, 1)), block((2, 1, 1), (0, 0, 1))])
    under = block((1, 1, 1), (1, 0, 0))
    assert way_in(roofed, block((1, 1, 1), (2, 0, 0))) == (0, 0)
    assert way_in(roofed, under) == (1, 0)
    walls = [block((1, 1, 1), corner) for corner in ((2, 0, 0), (1, 1, 0), (1, -1, 0))]
    assert way_in(roofed.with_pieces([*roofed.pieces, *walls]), under) is None


def test_a_hand_errs_as_stated_but_never_into_a_neighbour_or_in_the_base():
    rng, hand = np.random.default_rng(0), Hand(0.1, 3)
    scene = Scene.on(Board.parse("xxx/xxx/xxx"), pieces=[block((3, 3, 1))])
    aim = block((1, 1, 1), (1, 1, 1))
    placed = [hand.place(scene, aim, rng) for _ in range(200)]
    assert np.std([one.position[0] for one in placed]) == pytest.approx(0.1, rel=0.15)
    assert np.std([one.lie.yaw for one in placed]) == pytest.approx(3, rel=0.15)
    slot = scene.adding(block((1, 3, 1), (0, 0, 1))).adding(block((1, 3, 1), (2, 0, 1)))
    assert all(fits(slot, one := hand.place(slot, aim, rng)) and one.bottom < 1.01 for _ in range(30))
    assert hand.place(scene.with_pieces(()), scene.pieces[0], rng) == scene.pieces[0]
    assert hand.place(scene, aim.moved(9, 0, -5), rng).bottom == pytest.approx(0)


@pytest.mark.parametrize("first", [0.001, 0.004, 0.013, 0.02])
def test_time_always_passes_after_a_topple_a_shake_and_a_tilt(first):
    with World(Scene.load("overhang-falls"), toppling=True) as world:
        world.advance(first)
        world.shake(Shake(0.1, 2, seconds=1))
        world.advance(0.05)
        world.tilt(3)
        world.advance(0.2)
        assert world.seconds == pytest.approx(first + 0.25, abs=0.004)


def test_threads_that_settle_leave_standard_output_alone(capfd):
    def quietly(_):
        with silenced():
            time.sleep(0.002)
        return settle(Scene.load("column")).stood

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(quietly, range(12)))
    os.write(1, b"still here")
    assert capfd.readouterr().out == "still here"


def test_a_fall_that_is_ended_early_leaves_the_same_pieces_standing():
    falling = [
        scene for scene in (dropped(seed, 4, 0.3) for seed in range(40)) if critical_tilt(scene) is None
    ]
    pairs = [(release(scene), release(scene, whole_fall=True)) for scene in falling]
    assert sum(early.scene != whole.scene for early, whole in pairs) >= 3
    assert sum(early.moved != whole.moved for early, whole in pairs) <= 1
    for early, _ in pairs:
        early.scene.require_possible()

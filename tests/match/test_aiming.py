"""Where the hand puts a piece. No window is needed."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from builder import keys_to, spots_for

from sim.match import aiming
from sim.match.aim import Aim
from sim.match.raycast import Ray, Target, pick, pointed_at
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.polycube import ROTATIONS
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene
from sim.puzzle.placements import placements
from sim.search.build_order import standing_base
from sim.tower.collision.contacts import TABLE
from sim.tower.collision.sweep import DOWN, can_reach, fits, free_run
from sim.tower.statics.equilibrium import balances, bears
from sim.viewer.gl.camera import Camera

PIECES = Edition.of("junior").pieces
BOARD = Board.parse("xxx/xxx")
ROOM = np.array([(-9, -9), (9, 9)])
EAST = np.array([1.0, 0.0, 0.0])


def at(name, *cubes):
    return Placed.at(PIECES[name], cubes)


DOMINO = at("red-domino", (0, 0, 0), (0, 1, 0))
PILLAR = at("red-domino", (0, 0, 0), (0, 0, 1))
ARCH = at("red-twist", (0, 1, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1))  # it overhangs (1, 0, 0)


def camera_on(scene, angles=None):
    camera = Camera()
    camera.keep_in_sight([(-1, -1, 0), (scene.board.width + 1, scene.board.depth + 1, 7)])
    camera.look(*filter(None, [angles]))
    camera.update(0)
    return camera


def down_at(x, y):
    return Ray(np.array([x, y, 50.0]), np.array(DOWN))


def test_a_ray_meets_the_nearest_face_or_the_table():
    pieces = [DOMINO, PILLAR.moved(dx=3)]
    top = pick(pieces, *down_at(3.2, 0.7))
    assert (*top.point, *top.normal, top.piece) == pytest.approx((3.2, 0.7, 2, 0, 0, 1, 1))
    assert pick(pieces, *down_at(2.0, 0.5)).piece == TABLE
    side = pick(pieces, np.array([-5, 0.5, 0.5]), EAST)
    assert (side.piece, side.normal, side.cell) == (0, (-1, 0, 0), (-1, 0, 0))
    assert pick(pieces, np.array([-5, 0.5, 2.5]), EAST) is None


def test_the_camera_s_ray_goes_through_what_it_shows_there():
    camera = camera_on(Scene.on(BOARD))
    camera.move_table((20, 70), (0.3, 0))
    camera.update(0)
    x, y = camera.project(point := np.array([2.0, 1.0, 3.0]))
    start, along = camera.ray(x, y)
    assert np.linalg.norm(np.cross(point - start, along)) < 1e-9
    clip = camera.matrix @ [*point, 1]
    assert (clip[:2] / clip[3] * (640, -360) + (640, 360)) == pytest.approx((x, y))


def test_a_gap_behind_a_piece_can_be_pointed_at_though_its_floor_is_hidden():
    scene = Scene.on(Board.parse("x/x/x"), pieces=[DOMINO])
    start, along = np.array([0.5, -2.5, 5.9]), np.array([0, 1, -1]) / 2**0.5
    assert pick(scene.pieces, start, along).cell == (0, 3, 0)
    assert pointed_at(scene, start, along).cell == (0, 2, 0)


def test_pointing_just_above_the_tower_means_its_top():
    scene = Scene.on(Board.parse("x"), pieces=[PILLAR])
    camera = camera_on(scene)
    for above in (0.7, 1.5, 2.5):
        ray = camera.ray(*camera.project((0.5, 0.5, 2 + above)))
        assert pick(scene.pieces, *ray).piece == TABLE
        assert pointed_at(scene, *ray).point == pytest.approx((0.5, 0.5, 2), abs=0.01)
    assert pointed_at(scene, *camera.ray(*camera.project((3, 0.5, 2.5)))).piece == TABLE


def test_a_dot_that_shows_through_a_piece_means_its_hole():
    scene = Scene.on(Board.parse("x/x"), pieces=[PILLAR])
    ray = camera_on(scene, (0, 30)).ray(*camera_on(scene, (0, 30)).project((0.5, 1.5, 0)))
    assert pick(scene.pieces, *ray).piece == 0
    assert pointed_at(scene, *ray).cell == (0, 1, 0)


def test_a_pin_over_an_empty_square_means_that_square():
    scene = Scene.on(BOARD, "adult")
    camera = camera_on(scene)
    assert pointed_at(scene, *camera.ray(*camera.project((1.5, 0.5, 1.45)))).cell == (1, 0, 0)


@pytest.mark.parametrize("piece", list(PIECES), ids=lambda piece: piece.name)
def test_every_orientation_is_at_most_three_presses_away(piece):
    held, camera = Placed(piece, (0, 0, 0)), Camera()
    assert max(len(keys_to(camera, held, stance)) for stance in piece.shape.orientations) <= 3
    cycle = [turned.lie.stance for turned in aiming.orientations(held)]
    assert cycle[0] == piece.shape and sorted(map(repr, cycle)) == sorted(map(repr, piece.shape.orientations))


def test_the_base_snaps_and_draws_a_piece_into_the_area():
    twisted = DOMINO.turned(yaw_matrix(20))
    for x, y in product((0.1, 0.9), (0.1, 1.9)):
        assert aiming.aimed(Scene.on(BOARD), twisted, Target((x, y, 0))).cubes == DOMINO.cubes
    stray = aiming.aimed(Scene.on(BOARD), DOMINO, Target((4.2, 0.2, 0)))
    assert aiming.outside(Scene.on(BOARD), stray) == [(4, 0, 0), (4, 1, 0)]


def test_above_the_judged_storeys_a_piece_is_free_unless_snapping_is_on():
    held, target = PILLAR.turned(yaw_matrix(20)), Target((0.3, 0.8, 1.0), piece=0)
    free, snapped = (
        aiming.aimed(Scene.on(BOARD, pieces=[DOMINO]), held, target, snap) for snap in (False, True)
    )
    assert free.position == pytest.approx((0.3, 0.8, 2)) and free.lie.yaw == 20
    assert snapped.position == pytest.approx((0.5, 0.5, 2))
    second_storey = aiming.aimed(Scene.on(BOARD, "adult", [DOMINO]), held, target)
    assert (second_storey.cubes, second_storey.lie.yaw) == ([[0, 0, 1], [0, 0, 2]], 0)


def test_a_piece_is_tucked_under_an_overhang_but_not_into_a_closed_hole():
    lying = at("red-domino", (1, 0, 0), (2, 0, 0))
    hand = Aim(scene := Scene.on(BOARD, pieces=[ARCH]), lying, ROOM, easy=False, snap=False)
    hand.at(Target.under((1, 0, 0)))
    assert hand.ghost.cubes == lying.cubes and any(hand.way_in)
    walls = [lying.moved(-2), lying.moved(0, -1), lying.moved(2), lying.moved(1, 1)]
    walled = scene.with_pieces([ARCH, *walls])
    assert aiming.aimed(walled, lying, Target.under((1, 0, 0))).bottom == 2


def test_a_piece_can_be_pushed_out_over_the_edge_until_nothing_carries_it():
    plank = at("blue-ell", (0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 0, 1))
    hand = Aim(Scene(pieces=[PILLAR]), plank, ROOM, easy=False, snap=False)
    heights = {}
    for x in (0.5, 1.2, 1.6, 2.4, 2.6):
        hand.point(down_at(x, 0.5))
        heights[x] = hand.ghost.bottom
    assert heights == {0.5: 2, 1.2: 2, 1.6: 2, 2.4: 2, 2.6: 0}


def test_steps_are_whole_squares_in_the_base_and_fine_above_it():
    scene = Scene.on(BOARD, pieces=[DOMINO])
    assert aiming.stepped(scene, DOMINO.moved(dx=1), EAST).cubes == DOMINO.moved(dx=2).cubes
    assert aiming.stepped(scene, DOMINO.moved(dx=1), -EAST).cubes == DOMINO.moved(dz=1).cubes
    assert aiming.stepped(scene, DOMINO.moved(dz=1), EAST).position == pytest.approx((0.55, 1, 1.5))
    assert aiming.stepped(scene, DOMINO.moved(0.97, 0.2, 1), EAST).cubes == DOMINO.moved(dx=2).cubes


@pytest.mark.parametrize("seed", range(4))
def test_ghost_and_held_piece_never_overlap_anything(seed):
    rng = np.random.default_rng(seed)
    scene = Scene.on(BOARD, ("junior", "adult")[seed % 2])
    camera = camera_on(scene)
    for piece in PIECES:
        held = Placed.posed(piece, (1, 1, 30), ROTATIONS[rng.integers(24)].astype(float))
        hand = Aim(scene, held, ROOM, easy=False, snap=seed >= 2)
        for _ in range(8):
            hand.point(camera.ray(*camera.project(rng.uniform((-1, -1, 0), (4, 3, 3)))))
            twist = partial(hand.turn_to, hand.held.turned(yaw_matrix(13)))
            (hand.cycle, twist, partial(hand.step, EAST))[rng.integers(3)]()
            assert fits(scene, hand.hover)
            assert can_reach(scene, hand.ghost) and free_run(scene, hand.ghost, DOWN) < 1e-6
        scene = scene.adding(hand.ghost)
    scene.require_possible()


@pytest.mark.parametrize("edition", ["junior", "adult"])
def test_bases_that_can_be_built_can_be_built_by_pointing(edition):
    rng, views = np.random.default_rng(1), [(18 + turn, 38) for turn in (0, 90, 180, 270)]
    for _ in range(8):
        base = standing_base(Board.parse("xxx/xxx/.x."), edition, rng)
        for n, placed in enumerate(base.pieces):
            scene = base.with_pieces(base.pieces[:n])
            assert any(next(spots_for(camera_on(scene, view), scene, placed), None) for view in views)


@pytest.mark.parametrize("edition", ["junior", "adult", "mini"])
def test_easy_mode_offers_exactly_the_placements_that_fit_and_stay(edition):
    scene = Scene.on(Board.parse("xxxx/xxxx/xx.."), edition, [] if edition == "mini" else [ARCH.moved(dy=1)])
    piece = scene.edition.pieces["L4" if edition == "mini" else "blue-ell"]
    offered = [p for p in aiming.fitting_at(scene, Placed(piece, (0, 0, 0)), (2, 1, 0)) if p]
    expected = [
        p
        for p in placements(scene.board, piece, edition)
        if (2, 1, 0) in p.cells and can_reach(scene, p) and bears(scene.adding(p), 0.5)
    ]
    assert len(expected) > 3 and sorted(p.cubes for p in offered) == sorted(p.cubes for p in expected)


def test_easy_mode_means_a_near_gap_or_the_top_and_nothing_far_off():
    scene = Scene.on(BOARD, pieces=[PILLAR])
    assert aiming.easy_cell(scene, Target((3.6, 1.5, 0))) == (2, 1, 0)
    assert aiming.easy_cell(scene, Target((7, 1.5, 0))) is None
    assert aiming.easy_cell(scene, Target((0.5, 0, 1.5), (0, -1, 0), 0)) == (0, 0, 2)
    held = Placed(PIECES["blue-step"], (0, 0, 0))
    on_top = [p for p in aiming.fitting_at(scene, held, (0, 0, 2)) if p]
    assert on_top and all(balances(scene.adding(p)) for p in on_top)

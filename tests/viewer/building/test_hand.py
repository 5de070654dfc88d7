"""Building in the real window, by pointer and keys alone."""

import numpy as np
import pytest
from builder import lay, settle

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.viewer.sandbox.screen import Sandbox

PIECES = Edition.of("junior").pieces
BOARD = Board.parse("xxx/xxx")


def at(name, *cubes):
    return Placed.at(PIECES[name], cubes)


# The second piece has to be tucked under the first.
TOWER = [
    at("red-twist", (0, 1, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)),
    at("blue-ell", (0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)),
    at("red-domino", (0, 1, 1), (0, 0, 1)),
    at("green-hook", (0, 0, 2), (0, 1, 2), (1, 1, 2), (0, 0, 3), (0, 0, 4)),
    at("green-corner", (1, 1, 3), (0, 1, 3), (0, 1, 4)),
]


@pytest.fixture
def table(user):
    def start(*pieces, edition="junior"):
        return user.show(Sandbox(user.window, Scene.on(BOARD, edition, pieces)))

    return start


def colour_at(user, sandbox, point, shot=None):
    return np.array((shot or user.screenshot()).getpixel(sandbox.camera.project(point)))


def saved_and_checked(user, ubongo):
    user.click("Save")
    (record,) = ubongo("check", "tower.toml", "--json").records
    assert record["base_ok"] and len(Scene.load("tower.toml").pieces) == 5
    assert f"{record['height']:g} cubes" in user.ui.texts and user.says("Base correct")
    return record["height"]


def test_five_pieces_in_fewer_than_45_presses(user, table, ubongo):
    sandbox = table()
    for placed in TOWER:
        lay(user, sandbox.controls, placed)
    for laid, meant in zip(sandbox.picture.scene.pieces, TOWER, strict=True):
        assert np.array(laid.cubes) == pytest.approx(np.array(meant.cubes), abs=0.06)
    assert saved_and_checked(user, ubongo) == 5
    assert user.presses < 45, user.presses


def test_five_pieces_in_fewer_than_30_presses_in_easy_mode(user, table, ubongo):
    sandbox = table()
    picture = sandbox.picture
    user.click("Easy mode")
    for name in ("blue-ell", "green-corner", "yellow-tee", "blue-step", "red-domino"):
        user.click(name)
        top = (*picture.summit, picture.judgement.height)
        gaps = [(x + 0.5, y + 0.5, 0) for x, y, _ in picture.judgement.empty]
        user.click(sandbox.camera.project(gaps[0] if gaps else top))
        settle(user, sandbox.controls)
    assert saved_and_checked(user, ubongo) >= 5 and len(picture.judgement.tower) == 5
    assert user.presses < 30, user.presses


def test_easy_mode_cycles_through_fits_and_refuses_elsewhere(user, table):
    sandbox = table()
    user.key("e", "1")
    user.move(sandbox.camera.project((0.5, 0.5, 0)))
    seen = []
    for _ in range(4):
        seen.append(sandbox.picture.aim.ghost.cells)
        user.click(button="right")
    assert len(set(seen)) == 3 and seen[0] == seen[3] and all((0, 0, 0) in cells for cells in seen)
    user.click(sandbox.camera.project((-2.5, 0.5, 0)))
    assert user.says("It does not fit there") and sandbox.picture.aim and not sandbox.picture.scene.pieces


def test_the_ghost_shows_where_the_piece_lands_and_the_held_piece_casts_a_shadow(user, table):
    sandbox = table()
    bare = user.screenshot()
    user.click("red-domino")
    user.move(sandbox.camera.project((-2.5, 0.5, 0)))
    user.wait(1)
    ghost, shot = sandbox.picture.aim.ghost, user.screenshot()
    assert ghost.cubes == [[-3, 0, 0], [-3, 1, 0]]
    shade = [colour_at(user, sandbox, (-1.8, 1.5, 0), picture).sum() for picture in (bare, shot)]
    assert shade[1] < 0.9 * shade[0]
    user.move(sandbox.camera.project((2.5, 0.5, 0)))
    user.wait(1)
    ghost, spot = sandbox.picture.aim.ghost, (2.8, 0, 0.25)
    see_through = colour_at(user, sandbox, spot)
    user.click()
    settle(user, sandbox.controls)
    assert sandbox.picture.scene.pieces == (ghost,)
    solid = colour_at(user, sandbox, spot)
    assert solid[0] > 2 * solid[1] and see_through[0] > see_through[1] + 30 > solid[1] + 60


@pytest.mark.parametrize(("orbit", "right"), [(0, (1, 0, 0)), (-260, (0, 1, 0))])
def test_turns_are_animated_and_about_the_axes_that_the_player_sees(user, table, orbit, right):
    sandbox = table()
    user.drag((700, 100), (700 + orbit, 101), button="right")
    user.key("6")
    user.wait(1)
    hand = sandbox.hand
    before = hand.held.rotation
    user.key("x")
    assert hand.held.rotation @ before.T @ (0, 0, 1) == pytest.approx(right)  # the top goes to the right
    user.wait(1 / 30)
    assert sandbox.picture.held_shown.lie.lean > 10
    user.wait(1)
    assert sandbox.picture.held_shown.rotation == pytest.approx(hand.held.rotation)
    user.click("more")
    user.click("roll back")
    assert hand.held.rotation == pytest.approx(before)


def test_keys_alone_place_twist_and_nudge(user, table):
    sandbox = table(*TOWER[:3])
    user.key("4", "comma", "comma", "shift+period")
    start = sandbox.picture.aim.ghost
    user.key("shift+Left", "shift+Up", "shift+Up", "Return")
    laid = sandbox.picture.scene.pieces[-1]
    assert laid.lie.yaw == 9 and np.subtract(laid.position, start.position) == pytest.approx((-0.05, 0.1, 0))


def test_a_piece_can_be_dragged_in_moved_and_dragged_back(user, table):
    sandbox = table()
    picture, spot = sandbox.picture, sandbox.camera.project
    user.drag("red-domino", (500, 450), spot((0.5, 0.5, 0)))
    settle(user, sandbox.controls)
    assert picture.scene.pieces[0].cubes == [[0, 0, 0], [0, 1, 0]]
    user.drag(spot((0.5, 0.5, 1)), spot((2.5, 0.5, 0)))
    settle(user, sandbox.controls)
    assert [placed.cubes for placed in picture.scene.pieces] == [[[2, 0, 0], [2, 1, 0]]]
    user.drag(spot((2.5, 0.5, 1)), (500, 500), "blue-ell")
    assert not picture.scene.pieces and picture.aim is None
    user.key("ctrl+z", "ctrl+z")
    assert picture.scene.pieces[0].cubes == [[0, 0, 0], [0, 1, 0]]


def test_looking_around_with_a_piece_in_the_hand_does_not_drop_it(user, table):
    sandbox = table()
    user.click("blue-ell")
    angles, distance = sandbox.camera.angles, sandbox.camera.distance
    user.drag((600, 200), (700, 220))
    user.scroll(3)
    user.wait(1)
    assert (
        sandbox.picture.aim and sandbox.camera.angles != angles and sandbox.camera.distance < 0.9 * distance
    )
    user.key("Escape")
    assert sandbox.picture.aim is None and len(sandbox.hand.holding.in_tray()) == 8


def test_a_piece_falls_rests_for_good_and_can_be_taken_again(user, table):
    sandbox = table(at("red-domino", (1, 1, 0), (1, 1, 1)))
    picture = sandbox.picture
    user.click("blue-ell")
    user.move(sandbox.camera.project((1.5, 1.5, 2)))
    user.click(sandbox.camera.project((0.4, 1.5, 2)))
    assert picture.scene.pieces[1].bottom == pytest.approx(2)
    settle(user, sandbox.controls)
    rested = picture.scene
    assert rested.pieces[1].bottom < 0.1
    user.wait(5, 0.5)
    assert picture.scene is rested and picture.board.shown is rested
    user.click(sandbox.camera.project(max(rested.pieces[1].centres.tolist(), key=lambda centre: centre[2])))
    assert picture.aim.held.name == "blue-ell" and picture.aim.ghost.level and len(picture.scene.pieces) == 1


def test_marks_show_gaps_in_both_storeys_cubes_outside_and_a_correct_base(user, table):
    def is_pink(colour):
        return colour[0] > 150 and colour[2] > colour[1] + 30

    sandbox = table(*TOWER[:3], edition="adult")
    assert user.says("2 squares to fill") and is_pink(colour_at(user, sandbox, (2.5, 0.5, 1.45)))
    sandbox = table(TOWER[1].moved(dx=-1))
    assert user.says("1 cube outside") and is_pink(colour_at(user, sandbox, (-0.5, -0.02, 1.02)))
    assert is_pink(colour_at(user, sandbox, (2.5, 0.5, 0)))
    sandbox = table(*TOWER[:2])
    assert user.says("Base correct") and colour_at(user, sandbox, (1.5, -1.11, 0)).argmax() == 1


def test_pieces_differ_without_their_colours():
    from sim.draw.models.emblems import places_on, sheet
    from sim.draw.models.look import piece_model

    signs = np.asarray(sheet())
    for edition in ("junior", "mini"):
        prints = set()
        for piece in Edition.of(edition).pieces:
            u, v = (places_on(piece_model(piece.shape, piece.colour)).reshape(-1, 2).min(axis=0) * 4).astype(
                int
            )
            sign = signs[128 * v : 128 * v + 128, 128 * u : 128 * u + 128]
            assert sign.any()
            prints.add(sign.tobytes())
        assert len(prints) == 8


def test_a_fallen_piece_stays_in_sight_and_can_be_fetched_through_the_tray(user, table):
    sandbox = table(TOWER[0], TOWER[1].moved(-15, -6))
    picture, camera = sandbox.picture, sandbox.camera
    assert camera.free.holds(*camera.project(picture.scene.pieces[1].position))
    far = camera.distance
    user.click("red-twist")
    assert picture.aim is None
    user.click("blue-ell")
    user.wait(1)
    assert (
        picture.aim.held.name == "blue-ell" and len(picture.scene.pieces) == 1 and camera.distance < 0.7 * far
    )

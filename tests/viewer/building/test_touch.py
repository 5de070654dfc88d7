"""Blocks that touch, and pointing as a child does it, by pointer and keys alone."""

import math

import numpy as np
import pytest
from builder import keys_to, settle

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.viewer.sandbox.screen import Sandbox

PIECES = Edition.of("junior").pieces


def at(name, *cubes):
    return Placed.at(PIECES[name], cubes)


PILLAR = at("red-domino", (0, 0, 0), (0, 0, 1))
PLINTH = at("blue-ell", (0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0))
CORNER = at("green-corner", (0, 0, 1), (0, 0, 2), (1, 0, 2))  # a post on the left, and a beam to the right


@pytest.fixture
def table(user):
    def start(board, *pieces, edition="junior"):
        return user.show(
            Sandbox(user.window, Scene.on(Board.parse(board), Edition.standard(edition), pieces))
        )

    return start


def take_turned(user, sandbox, placed):
    user.click(placed.name)
    user.key(*keys_to(sandbox.camera, sandbox.picture.aim.held, placed.lie.stance))


@pytest.mark.parametrize("by", ["buttons", "drag"])
def test_a_roof_is_built_and_stands_where_its_ghost_was(user, table, by):
    sandbox = table("..x/xxx", PLINTH)
    picture, spot = sandbox.picture, sandbox.camera.project((1.5, 0.5, 1))
    take_turned(user, sandbox, CORNER)
    if by == "buttons":
        user.click("more")
        for _ in range(3):
            user.click("tilt")
    else:  # 5° short of the roof, so that the piece has to settle onto its second foot
        user.drag((500, 200), (580, 200), button="right")
    user.move(spot)
    ghost = picture.aim.ghost
    assert picture.aim.held.lie.lean == pytest.approx(45 if by == "buttons" else 40)
    assert ghost.lie.lean == pytest.approx(45, abs=0.5)
    user.click()
    settle(user, sandbox.controls)
    assert picture.scene.pieces[1].position == pytest.approx(ghost.position, abs=0.03)
    # A sharp roof is 3/√2 high, and the bevel takes 0.06/√2 from its feet and from its ridge.
    assert picture.judgement.height == pytest.approx(1 + (3 - 2 * 0.06) / math.sqrt(2), abs=0.02)


def test_a_piece_is_leant_against_a_wall(user, table):
    wall = at("blue-ell", (2, 0, 0), (2, 1, 0), (2, 2, 0), (2, 0, 1))
    sandbox = table("..x/..x/..x", wall)
    take_turned(user, sandbox, PILLAR)
    user.key("ctrl+Right", "ctrl+Right")
    user.drag((400, 130), (600, 130))  # to see the wall's left side
    settle(user, sandbox.controls)
    user.move(sandbox.camera.project((2, 0.5, 1)))
    ghost = sandbox.picture.aim.ghost
    user.click()
    settle(user, sandbox.controls)
    leaning = sandbox.picture.scene.pieces[1]
    assert 20 < leaning.lie.lean <= 45 and leaning.position == pytest.approx(ghost.position, abs=0.05)


def test_a_hook_is_hung_on_a_pillar(user, table):
    sandbox = table("x", PILLAR)
    hook = at("green-corner", (0, 0, 2), (1, 0, 2), (1, 0, 1))
    take_turned(user, sandbox, hook)
    user.click(sandbox.camera.project((1, 0.5, 1.5)))
    settle(user, sandbox.controls)
    assert sandbox.picture.scene.pieces[1].position == pytest.approx(hook.position, abs=0.25)
    assert sandbox.picture.judgement.height == pytest.approx(3, abs=0.15)


def test_a_piece_is_lowered_until_the_tower_answers_and_lifted_again(user, table):
    sandbox = table("x", PILLAR)
    picture, camera = sandbox.picture, sandbox.camera
    user.click("more")
    take_turned(user, sandbox, CORNER)
    user.move(camera.project((0.5, 0.5, 2)))
    with user.pressing():
        user.wait(1.2)
        assert picture.aim.touching.bottom == pytest.approx(2, abs=0.03) and len(picture.scene.pieces) == 1
        user.move(camera.project((0.5, 0.5, 4)))
    settle(user, sandbox.controls)
    assert (
        picture.aim.touching is None
        and picture.aim.held.name == "green-corner"
        and picture.scene.pieces == (PILLAR,)
    )
    user.move(camera.project((0.3, 0.5, 2)), seconds=0.1)
    user.wait(0.3)
    user.click("lower")
    user.wait(1)
    assert picture.touching
    user.click("let go")
    settle(user, sandbox.controls)
    assert picture.aim is None and picture.judgement.height == 4


def test_a_seesaw_dips_under_a_touching_piece_and_comes_back(user):
    post, plank = (
        PILLAR.moved(dx=1),
        at("blue-ell", (0, 0, 2), (1, 0, 2), (2, 0, 2), (0, 0, 3)).moved(dx=0.55),
    )
    sandbox = Sandbox(user.window, Scene.on(None, Edition.standard("junior"), [post, plank]))
    user.show(sandbox)
    take_turned(user, sandbox, CORNER)
    user.move(sandbox.camera.project((3.2, 0.5, 3)))
    user.key("v")
    user.wait(1)
    assert sandbox.turn.shown.pieces[1].lie.lean > 1
    user.key("v")
    settle(user, sandbox.controls)
    assert sandbox.picture.scene.pieces[1].position == pytest.approx(plank.position, abs=0.1)


@pytest.mark.parametrize("by", ["right drag", "button", "keys"])
def test_a_laid_piece_is_nudged_with_what_it_carries(user, table, by):
    post = PILLAR.moved(1, 0, 1)
    load = at("green-corner", (1, 0, 3), (1, 0, 4), (2, 0, 4)).moved(dx=-0.3)
    sandbox = table("..x/xxx", PLINTH, post, load)
    start, end = sandbox.camera.project((1.5, 0, 2)), sandbox.camera.project((2.1, 0, 2))
    if by == "keys":
        user.move(start)
        user.key(*["Right"] * 6)
    elif by == "button":
        user.click("more")
        user.click("nudge")
        user.drag(start, end)
    else:
        user.drag(start, end, button="right")
    settle(user, sandbox.controls)
    moves = [
        np.subtract(a.position, b.position)
        for a, b in zip(sandbox.picture.scene.pieces, (PLINTH, post, load), strict=True)
    ]
    assert np.array(moves) == pytest.approx(np.array([(0, 0, 0), (0.3, 0, 0), (0.3, 0, 0)]), abs=0.07)
    user.key("ctrl+z")
    assert sandbox.picture.scene.pieces == (PLINTH, post, load)


def test_an_adult_finds_a_hidden_hole_in_the_plans_and_fills_it(user, table):
    """The hole is in the second storey, under a lid and behind a wall."""
    pieces = (
        at("blue-ell", (0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)),
        at("green-corner", (0, 1, 0), (1, 1, 0), (0, 1, 1)),
        at("blue-ell", (0, 0, 1), (1, 0, 1), (2, 0, 1), (0, 0, 2)),
        at("green-corner", (1, 0, 2), (2, 0, 2), (1, 1, 2)),
    )
    sandbox = table("xxx/xxx", *pieces, edition="adult")
    picture = sandbox.picture
    shot = user.screenshot()
    squares = [spot for spot in user.ui.spots if spot.name.startswith("plan ")]
    holes = {spot.name for spot in squares if shot.getpixel(spot.rect.middle) == (0xF0, 0x14, 0x8C)}
    assert len(squares) == 12 and holes == {"plan 1 1 1", "plan 2 1 1"}
    take_turned(user, sandbox, at("red-domino", (0, 0, 0), (1, 0, 0)))
    user.move("plan 1 1 1")
    assert picture.faded and set(picture.aim.ghost.cells) == {(1, 1, 1), (2, 1, 1)}
    user.click()
    settle(user, sandbox.controls)
    assert user.says("Base correct")


def test_next_fit_can_be_reached_used_and_left_by_a_travelling_pointer(user, table):
    sandbox = table("xxx/xxx")
    picture, camera = sandbox.picture, sandbox.camera
    user.key("e")
    user.click("red-domino")
    user.move(camera.project((0.5, 1.5, 0)), seconds=0.3)
    user.wait(0.3)
    user.move("next fit", seconds=0.5)
    first = picture.aim.ghost
    user.click()
    second = picture.aim.ghost
    assert second != first and (0, 1, 0) in set(first.cells) & set(second.cells)
    user.move(camera.project(second.centres[-1]), seconds=0.5)
    user.wait(0.5)
    user.click()
    assert picture.scene.pieces == (second,)


def test_the_camera_keeps_still_while_a_piece_is_aimed(user, table):
    sandbox = table("x", PILLAR)
    take_turned(user, sandbox, CORNER)
    user.click(sandbox.camera.project((0.3, 0.5, 2)))
    user.key("6")
    user.wait(0.05)
    seen = sandbox.camera.project((0.5, 0.5, 4))
    user.wait(2)
    assert sandbox.camera.project((0.5, 0.5, 4)) == pytest.approx(seen)
    user.move("blue-ell")
    user.wait(2)
    assert math.dist(sandbox.camera.project((0.5, 0.5, 4)), seen) > 10


def test_a_double_click_on_the_tray_takes_the_piece_and_a_later_click_puts_it_back(user, table):
    picture = table("x").picture
    user.click("blue-ell")
    user.wait(0.2)
    user.click()
    assert picture.aim.held.name == "blue-ell"
    user.wait(1)
    user.click()
    assert picture.aim is None


def test_a_fallen_piece_is_not_shown_in_the_tray_too(user, table):
    def colourfulness(name):
        x, y, width, height = user.spot(name)
        pixels = np.asarray(user.screenshot().crop((x, y, x + width, y + height)), dtype=int)
        return (np.ptp(pixels, axis=2) > 80).sum()

    table("x", PILLAR)
    spare = colourfulness("blue-ell")
    table("x", PILLAR, PLINTH.moved(dx=4))
    assert colourfulness("blue-ell") < spare / 4

"""The sandbox's experiments, files and camera."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from builder import settle
from PIL import Image

from sim.game.decks import find_puzzle
from sim.match.aiming import about
from sim.match.sandbox import SandboxTurn
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.viewer.sandbox.screen import Sandbox
from sim.viewer.sandbox.workbench import STEP

POLE = Polycube.of((0, 0, z) for z in range(6))
COLUMN = Scene(pieces=[Placed.lying(Piece("pole", POLE, "#4aa0e6"), POLE, (0, 0, 0))])  # it tips at 9.46°
EMPTY = Scene.on(Board.parse("xxx/xxx"))


@pytest.fixture
def table(user):
    return lambda scene=EMPTY: user.show(Sandbox(user.window, scene))


def slide(user, name, share):
    track = user.spot(name).inset(9, 0)
    user.click((track.x + share * track.width, track.middle[1]))


def surveyed(user, sandbox):
    user.until(lambda: sandbox.surveyor.of(sandbox.subject))
    user.wait(0)


def test_a_column_bears_the_tilt_that_the_window_promises_and_undo_stands_it_up(user, table):
    sandbox = table(COLUMN)
    user.until(lambda: user.says("9.5° to spare"))
    for degrees, height in ((8.5, 6), (10.5, 1)):
        slide(user, "Tilt", (degrees / 45) ** (1 / 3))
        user.until(lambda: sandbox.picture.board.at_rest)
        assert sandbox.turn.tilted[0] == pytest.approx(degrees, abs=0.2)
        assert sandbox.picture.judgement.height == height
    user.click("Undo")
    assert sandbox.picture.scene == COLUMN and sandbox.turn.tilted[0] == 0
    user.click("Redo")
    assert sandbox.picture.judgement.height == 1


def test_without_friction_a_piece_slides_off_the_table_and_back_into_the_tray(user, table):
    sandbox = table(COLUMN)
    slide(user, "Friction", 0)
    slide(user, "Tilt", 0.55)
    user.until(lambda: sandbox.picture.board.at_rest)
    assert sandbox.picture.scene.friction == 0 and not sandbox.picture.scene.pieces
    assert sandbox.turn.spares[COLUMN.pieces[0].piece] == 1


def test_a_gentle_shake_leaves_the_column_and_a_hard_one_fells_it(user, table):
    sandbox = table(COLUMN)
    for share, height in ((0.1, 6), (1, 1)):
        slide(user, "Shaking", share)
        user.click("Shake")
        user.until(lambda: sandbox.picture.board.at_rest)
        assert sandbox.picture.judgement.height == height


def test_a_falling_scene_opens_paused_and_can_be_stepped_and_slowed(user, table):
    scene = COLUMN.with_pieces([COLUMN.pieces[0].moved(dz=10)])
    sandbox = table(scene)
    user.until(lambda: user.says("it falls when you press P"))

    def seconds_fallen():
        return (2 * (10 - sandbox.picture.board.shown.pieces[0].bottom) / scene.gravity) ** 0.5

    user.wait(1)
    assert seconds_fallen() == 0
    user.click("Step")
    user.key("n")
    assert seconds_fallen() == pytest.approx(2 * STEP, abs=0.001)
    user.key("m", "p")
    user.wait(1)
    assert seconds_fallen() == pytest.approx(2 * STEP + 0.1, abs=0.006)


def test_the_overlay_follows_the_held_piece_before_it_is_let_go(user, table):
    sandbox = table(COLUMN)
    user.key("o", "1", "Up")
    said = []
    for x in (0.5, 0.9, 1.2):
        user.move(sandbox.camera.project((x, 0.5, 6)))
        surveyed(user, sandbox)
        said.append(sandbox.overlay.found)
        assert user.says("Here: ")
    assert (
        said[0].tilt_deg == pytest.approx(np.degrees(np.arctan(1 / 8)), abs=0.2) and len(said[0].forces) == 2
    )
    assert said[1].tilt_deg < said[0].tilt_deg
    assert user.says("Here: Falls") and said[2].going == (1,) and sandbox.picture.scene == COLUMN
    user.key("Escape")
    surveyed(user, sandbox)
    assert user.says("tips here") and not user.says("0.47 N") and not user.says("Contact force")
    user.click("All marks")
    user.wait(0)
    assert user.says("0.47 N")  # 6 cubes of 8 g
    assert user.screenshot().getpixel(sandbox.camera.project((0.3, 0, 0))) == (255, 106, 0)


def test_extra_copies_save_and_open_again(user, table):
    sandbox = table()
    user.key("1", "Return", "1")
    assert sandbox.picture.aim is None
    user.click("Extra copies")
    user.key("1", "Return", "ctrl+s")
    built = sandbox.picture.scene
    user.click("Clear")
    user.click("Open")
    user.click("tower.toml")
    user.key("Return")
    assert [p.cubes for p in sandbox.picture.scene.pieces] == [p.cubes for p in built.pieces]
    assert [placed.name for placed in built.pieces] == ["red-domino"] * 2


def test_quick_clicks_each_turn_a_page_of_the_files(user, table):
    for number in range(50):
        Path(f"tower-{number}.toml").write_text("")
    table()
    user.click("Open")
    user.click("Page")
    user.click()
    assert user.says("Page 3 of 3")


def test_no_file_is_replaced_without_asking(user, table):
    for name in ("tower.toml", "tower.png"):
        Path(name).write_text("mine")
    table()
    user.key("1", "Return", "ctrl+s", "2", "Return", "ctrl+s", "ctrl+p", "ctrl+shift+s")
    user.type("tower")
    user.key("Return")
    assert user.says("exists already")
    user.key("Escape")
    assert sorted(path.name for path in Path().iterdir()) == [
        "tower-2.png",
        "tower-2.toml",
        "tower.png",
        "tower.toml",
    ]
    assert Path("tower.toml").read_text() == Path("tower.png").read_text() == "mine"
    assert len(Scene.load("tower-2.toml").pieces) == 2
    with Image.open("tower-2.png") as picture:
        assert picture.size == (1280, 720) and picture.getpixel((5, 715)) != (0x2B, 0x2A, 0x33)


def test_bad_files_are_reported_and_lose_nothing(user, table):
    Path("bad.toml").write_text("version = 1\nfriction = -1")
    sandbox = table(COLUMN)
    for opener, name, words in (
        ("ctrl+o", "bad.toml", "friction"),
        ("ctrl+shift+s", "no/x", "does not exist"),
    ):
        user.key(opener)
        user.type(name)
        user.key("Return")
        assert words in user.window.dialog.problem
        user.key("Escape")
    assert sandbox.picture.scene == COLUMN


@pytest.mark.parametrize(("answer", "files"), [("Save", ["tower.toml"]), ("Don’t save", [])])
def test_closing_asks_about_unsaved_work(user, table, answer, files):
    table()
    user.key("1", "Return")
    user.press_close()
    user.click("Keep building")
    assert not user.window.closed
    user.press_close()
    user.click(answer)
    assert user.window.closed and [path.name for path in Path().iterdir()] == files


def test_closing_asks_nothing_when_nothing_has_changed(user, table):
    table(COLUMN)
    user.press_close()
    assert user.window.closed


def test_a_board_is_dealt_typed_or_drawn_and_pieces_come_from_a_file(user, table):
    sandbox = table()
    for name in ("Board", "Adult", "Level 2", "Use it"):
        user.click(name)
    assert sandbox.picture.scene == Scene.on(find_puzzle("A2-01").board, Edition.standard("adult"))
    user.key("b")
    user.type("xx")
    for name in ("square 4 4", "Mini", "Use it"):
        user.click(name)
    assert sandbox.picture.scene == Scene.on(Board.parse(".x/xx"), "mini")
    rows = "".join(f'[[piece]]\nname = "p{n}"\ncubes = [[0, 0, 0]]\n' for n in range(10))
    Path("set.toml").write_text(f"version = 1\n{rows}")
    for name in ("Pieces", "set.toml", "Open", "page down", "p9"):
        user.click(name)
    assert sandbox.picture.aim.held.name == "p9" and sandbox.picture.scene.edition != Edition.of("mini")


def test_the_camera_keeps_a_tall_tower_in_sight_from_every_view(user, table):
    sandbox = table()
    sandbox.start(tower := find_puzzle("J1-01").tower)
    corners = np.concatenate([placed.centres for placed in tower.pieces])
    for key, upright in (("h", None), ("t", 1), ("f", 0)):
        user.key(key)
        settle(user, sandbox.controls)
        assert all(sandbox.camera.free.holds(*sandbox.camera.project(corner)) for corner in corners)
        assert upright is None or sandbox.camera.axes[2, 2] == pytest.approx(upright, abs=0.1)
    before = sandbox.camera.project((0, 0, 0))
    with user.holding("shift"):
        user.drag((700, 100), (760, 100))
    user.wait(0.1)
    assert sandbox.camera.project((0, 0, 0))[0] - before[0] == pytest.approx(60, abs=6)
    with user.holding("d"):
        user.wait(0.5)
    assert sandbox.camera.angles[0] == pytest.approx(50)


def test_meshes_are_uploaded_once(user, table):
    sandbox = table(COLUMN)
    user.window.frame()
    uploads = user.window.stage.uploads
    sandbox.set_tilt(5)
    for _ in range(5):
        user.wait(0.1)
        user.window.frame()
    assert user.window.stage.uploads == uploads > 0


def test_a_large_scene_comes_to_rest_without_a_linear_program_in_the_window(monkeypatch):
    monkeypatch.delattr("sim.tower.dynamics.world.statics_of")
    monkeypatch.delattr("sim.tower.dynamics.world.margin")
    scene = COLUMN.with_pieces(COLUMN.pieces[0].moved(dx=2 * n) for n in range(31))
    turn = SandboxTurn(scene)
    turn.reset(scene, let_go=True)
    assert not turn.at_rest
    for _ in range(1000):
        turn.advance(1 / 30)
    assert turn.at_rest and turn.scene == scene


def test_the_tilt_slider_has_every_tenth_of_a_degree_about_a_small_margin(user, table):
    sandbox, met = table(COLUMN), set()
    track = user.spot("Tilt")
    user.move((track.x, track.middle[1]))
    with user.pressing():
        for pixels in range(50, 70):
            user.move((track.x + pixels, track.middle[1]))
            met.add(sandbox.turn.tilted[0])
    assert {1.3, 1.4, 1.5, 1.6, 1.7} <= met


@pytest.mark.parametrize(("dx", "on_the_area"), [(0, True), (1, False), (5, False)])
def test_a_roof_that_stands_alone_on_the_area_is_a_tower(dx, on_the_area):
    corner = Edition.standard("junior").pieces["green-corner"]
    upright = Placed.lying(corner, Polycube.of([(0, 0, 0), (0, 0, 1), (1, 0, 1)]), (0, 0, 0))
    tilted = (upright.turned(about(np.array([0.0, 1.0, 0.0]), degrees)) for degrees in (45, -45))
    roof = min(tilted, key=lambda placed: placed.top - placed.bottom)
    roof = roof.moved(1.5 + dx - roof.position[0], 0.5 - roof.position[1], -roof.bottom)
    turn = SandboxTurn(replace(EMPTY, bevel=0.0).with_pieces([roof]))
    assert turn.fallen == (() if on_the_area else (0,))
    assert turn.judgement.height == pytest.approx(3 / 2**0.5 if on_the_area else 0, abs=0.01)

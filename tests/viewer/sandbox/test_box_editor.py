"""Drawing boards into one's own box, and the sandbox with a box."""

from pathlib import Path

from sim.game.box import Box
from sim.parts.scene import Scene
from sim.viewer.sandbox.box_editor import BoxEditor
from sim.viewer.sandbox.screen import Sandbox
from sim.viewer.sandbox.start import empty_scene

TYPED = '# Grandma\'s\ncube_mm = 22\nbevel = 0.04\n\n[[puzzle]]\nboard = "xx/xx"\n'


def draw(user, *squares):
    for x, y in squares:
        user.click(f"square {x} {y}")


def test_a_drawn_board_is_added_and_removed_and_the_typed_text_stays(user):
    Path("box.toml").write_text(TYPED)
    returned = []
    user.show(BoxEditor(user.window, lambda *done: returned.extend(done), Path("box.toml")))
    draw(user, (3, 3), (4, 3), (5, 3), (4, 2))
    user.click("Level 2")
    user.click("Done")
    user.click("Draw on")
    user.click("Into the box")
    user.until(lambda: user.says("2 boards in the box"))
    added = Box.load("box.toml").puzzles[1]
    assert (str(added.board), added.level) == ("###/.#.", 2) and Path("box.toml").read_text().startswith(
        TYPED
    )
    draw(user, (0, 0), (1, 0), (0, 1), (1, 1))
    user.key("Return")
    assert user.says("in the box already")
    user.click("Clear")
    draw(user, (0, 0), (1, 0), (2, 0))
    user.click("Mini")
    draw(user, (2, 0))
    user.key("Return")
    user.until(lambda: user.says("cannot be solved"))
    for name in ("OK", "Clear", "remove B-01", "Take it out", "Done"):
        user.click(name)
    assert [str(puzzle.board) for puzzle in Box.load(returned[0]).puzzles] == ["###/.#."]


def test_the_sandbox_starts_on_the_box_s_board_with_its_sizes(user):
    box = Box.parse(TYPED + '\n[[puzzle]]\nboard = "xxx/xxx"\n')
    sandbox = user.show(Sandbox(user.window, empty_scene(box), box=box))
    user.key("1", "Return")
    assert user.says("2.2 cm high") and str(sandbox.picture.scene.board) == "##/##"
    for name in ("Board", "My box", "My box", "Use it", "Don’t save"):
        user.click(name)
    assert str(sandbox.picture.scene.board) == "###/###" and sandbox.picture.scene.bevel == 0.04


def test_going_back_asks_about_building_but_not_about_shaking(user):
    left = []
    for keys, asks in ((["k"], False), (["1", "Return"], True)):
        sandbox = user.show(Sandbox(user.window, Scene.load("column"), back=lambda: left.append(True)))
        sandbox.shake_g = 0.6
        user.key(*keys)
        user.until(lambda: sandbox.unsaved and sandbox.picture.board.at_rest)  # noqa: B023
        user.click("Back")
        assert user.says("Save this tower?") == asks
    assert left == [True]


def test_a_drag_paints_or_wipes_every_square_on_its_way_and_a_shaky_click_only_one(user):
    editor = user.show(BoxEditor(user.window, print, Path("box.toml")))
    user.drag("square 0 3", "square 8 3", "square 8 5")
    assert editor.squares == {(x, 3) for x in range(9)} | {(8, 4), (8, 5)}
    user.drag("square 7 3", "square 0 3", "square 0 0")
    assert editor.squares == {(8, 3), (8, 4), (8, 5)}
    edge = user.spot("square 2 2").right, user.spot("square 2 2").middle[1]
    user.drag((edge[0] - 2, edge[1]), (edge[0] + 4, edge[1]))
    assert editor.squares == {(8, 3), (8, 4), (8, 5), (2, 2)}

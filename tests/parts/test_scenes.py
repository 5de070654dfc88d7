import errno
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from blocks import block
from hypothesis import given
from hypothesis import strategies as st
from made_up import mangled, polycubes

from sim import Board, Edition, InputError, Placed, Scene
from sim.parts.pieces import Piece
from sim.parts.rotation import matrix_of
from sim.parts.scene_file import shipped_scenes
from sim.support.files import free_stem, writing

JUNIOR = Edition.of("junior").pieces
TEXT = """version = 1
edition = "adult"
board = "xx"
friction = 0.4

[[piece]]
name = "green-corner"
cubes = [[0, 0, 0], [1, 0, 0], [0, 0, 1]]

[[piece]]
name = "red-domino"
cubes = [[0, 0, 2], [1, 0, 2]]
yaw = 90
density = 2
"""
numbers = st.floats(-50, 50)
quaternions = st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda q: np.linalg.norm(q) > 0.1)


def points(placed):
    return sorted(map(tuple, placed.centres.round(5) + 0.0))


def test_yaw_turns_anticlockwise_about_the_centroid():
    corner = Placed.at(JUNIOR["green-corner"], [[0, 0, 0], [1, 0, 0], [0, 1, 0]], yaw=90)
    assert corner.position == pytest.approx((5 / 6, 5 / 6, 0.5))
    assert np.allclose(points(corner), [(1 / 6, 0.5, 0.5), (7 / 6, 0.5, 0.5), (7 / 6, 1.5, 0.5)], atol=1e-4)


def test_a_scene_is_read():
    scene = Scene.parse(TEXT)
    assert (scene.edition.storeys, str(scene.board), scene.friction, scene.cube_mm) == (2, "##", 0.4, 20)
    assert points(scene.pieces[1]) == [(1, 0, 2.5), (1, 1, 2.5)]
    assert scene.pieces[1].mass == 4
    assert scene.newtons(1) == pytest.approx(0.008 * 9.81)
    assert Scene.parse('edition = "mini"').cube_mm == 13


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_scene_as_people_save_it(tmp_path, encoding):
    typed = "# Zoë\n" + TEXT.upper().replace("RED-DOMINO", "Red domino").replace('"XX"', "“XX”")
    path = tmp_path / "scene.toml"
    path.write_bytes(typed.replace("\n", "\r\n").encode(encoding))
    assert Scene.load(path) == Scene.parse(TEXT)


@given(
    polycubes(), st.tuples(numbers, numbers, st.floats(20, 50)), quaternions | numbers, st.text(max_size=9)
)
def test_what_is_written_reads_back(shape, position, turn, note):
    piece = Piece('it\'s "mine"', shape, "#123456")
    if isinstance(turn, float):
        placed = Placed.lying(piece, shape, position, yaw=7 * turn, density=0.5)
    else:
        placed = Placed.posed(piece, position, matrix_of(np.divide(turn, np.linalg.norm(turn))), 0.5)
    scene = Scene((placed,), Board.parse("x.x"), friction=0, cube_mm=7, note=note)
    back = Scene.parse(Scene.text(scene))
    assert back.with_pieces(()) == scene.with_pieces(())
    (read,) = back.pieces
    assert (read.name, read.piece.colour, read.density) == (piece.name, "#123456", 0.5)
    assert np.linalg.norm(read.centres[:, None] - placed.centres, axis=2).min(axis=1).max() < 1e-3


def test_an_extra_copy_is_written_with_a_label():
    domino = JUNIOR["red-domino"]
    scene = Scene([Placed.lying(domino, domino.shape, (x, 0, 0)) for x in (0, 1)])
    assert Scene.text(scene).count("name =") == 1
    assert Scene.parse(Scene.text(scene)) == scene


def test_a_quaternion_turns_the_cubes_as_they_are_written():
    text = '[[piece]]\nname = "red-domino"\ncubes = [[0,0,0],[0,0,1]]\n'
    text += "position = [0,0,5]\nquaternion = [0,1,0,1]"
    assert points(Scene.parse(text).pieces[0]) == [(-0.5, 0, 5), (0.5, 0, 5)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[0, 0, 2], [1, 0, 2]", "[0, 0, 1.5], [1, 0, 1.5]", "green-corner and red-domino overlap"),
        ("[0, 0, 2], [1, 0, 2]", "[5, 0, -0.5], [6, 0, -0.5]", "below the table"),
        ("[0, 0, 2], [1, 0, 2]", "[1e9, 0, 2]", "at most 10000"),
        ("red-domino", "green-corner", "already piece 1"),
        ("red-domino", "blue-ell", "not blue-ell in any orientation"),
        ("red-domino", "red-dominoe", "Did you mean 'red-domino'"),
        ("yaw = 90", "yaw = inf", "piece 2, yaw: inf is not a finite"),
        ("yaw = 90", 'yaw = "90"', "piece 2, yaw: expected a number"),
        ("yaw = 90", "jaw = 90", "Did you mean 'yaw'"),
        ("yaw = 90", "friction = 1", "belongs elsewhere"),
        ("yaw = 90", "position = [0, 0, 5]", "both 'position' and 'quaternion'"),
        ("yaw = 90", "position = [0, 0, 5]\nquaternion = [0, 0, 0, 0]", "no turn"),
        ("density = 2", "density = 0", "density is a finite number"),
        ("friction = 0.4", "friction = -1", "friction is a finite number"),
        ("version = 1", "version = 3", "newer than this program"),
        (TEXT, "# nothing", "the file is empty"),
        ('"adult"', '"family"', "'adult'"),
        ('"xx"', '"x?"', "board: line 1, column 2"),
        ('"xx"', "xx", "line 3"),
        ('"xx"', "[" * 5000, "nested too deeply"),
        ("friction", "a." * 50_000 + "b", "too many dots"),
        ("density = 2", "[[piece]]\ncubes = [[0, 0, 0]]\n" * 499, "at most 500 pieces"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_scene_names_its_fault(old, new, cause):
    with pytest.raises(InputError, match=cause):
        Scene.parse(TEXT.replace(old, new))


def test_a_mirrored_piece_is_called_that():
    cubes = [list(cell) for cell in JUNIOR["blue-step"].shape.mirrored().cells]
    with pytest.raises(InputError, match="mirror image of blue-step"):
        Scene.parse(f'[[piece]]\nname = "blue-step"\ncubes = {cubes}')


def test_only_a_true_overlap_of_turned_pieces_is_refused():
    def beside(x):
        return Scene([block((1, 1, 1)), block((1, 1, 1), (x, 0, 0), yaw=45)])

    beside(0.5 + 0.5**0.5).require_possible()
    with pytest.raises(InputError, match=r"overlap by 0\.107"):
        beside(1.1).require_possible()


@given(mangled(TEXT) | st.text(max_size=40))
def test_any_text_gives_a_scene_or_our_error(text):
    try:
        scene = Scene.parse(text)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert len(Scene.parse(Scene.text(scene)).pieces) == len(scene.pieces)


def test_every_shipped_scene_opens_and_says_what_it_shows():
    assert len(shipped_scenes()) >= 12
    assert all(len(Scene.load(name).note) > 20 for name in shipped_scenes())
    with pytest.raises(InputError, match="Did you mean 'harmonic'"):
        Scene.load("harmonik")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "kept.toml"
    path.write_text("old")
    with pytest.raises(InputError, match="disk is full"), writing(path) as draft:
        draft.write_text("ne")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.toml", "old")]
    assert free_stem(tmp_path, "kept", ".png", ".toml").name == "kept-2"


def test_the_bevel_is_saved_and_a_file_without_one_stays_sharp():
    sample = Scene.load(Path(__file__).parents[1] / "samples" / "v2" / "scene.toml")
    assert (sample.bevel, sample.edition.bevel, sample.top) == (0.06, 0.06, pytest.approx(2.0365, abs=1e-4))
    assert Scene.parse(sample.text()) == sample and sample.text().startswith("version = 2")
    sharp = Scene.load(Path(__file__).parents[1] / "samples" / "v1" / "scene.toml")
    assert sharp.bevel == 0 and sharp.text().startswith("version = 1") and "bevel" not in sharp.text()


def test_a_new_scene_has_what_its_edition_has():
    edition = replace(Edition.standard("adult"), friction=0.3, cube_mm=22.0)
    scene = Scene.on("xx", edition)
    assert (scene.friction, scene.cube_mm, scene.bevel, Scene.on("xx").bevel) == (0.3, 22, 0.06, 0)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import mangled, polycubes

from sim import Edition, Giraffe, InputError, PieceSet
from sim.parts.polycube import ROTATIONS, Polycube
from sim.parts.rotation import matrix_of, quaternion_of

JUNIOR = Edition.of("junior").pieces
A_SET = 'version = 1\n[[piece]]\nname = "V"\ncolour = "teal"\ncubes = [[5, 5, 5], [6, 5, 5], [5, 6, 5]]\n'


def test_the_eight_pieces():
    found = [(len(piece.shape), len(piece.shape.orientations), max(piece.shape.size)) for piece in JUNIOR]
    assert found == [
        (2, 3, 2),
        (4, 12, 2),
        (3, 12, 2),
        (5, 24, 3),
        (4, 24, 3),
        (5, 24, 3),
        (4, 12, 2),
        (5, 24, 3),
    ]


def test_the_twists_are_mirror_images_and_no_turn_makes_one_the_other():
    red, yellow = JUNIOR["red-twist"].shape, JUNIOR["yellow-twist"].shape
    assert red.mirrored() in yellow.orientations
    assert red not in yellow.orientations


def test_a_mini_tile_flips_by_turning():
    assert all(tile.shape.mirrored() in tile.shape.orientations for tile in Edition.of("mini").pieces)


def test_the_inertia_of_a_bar_is_the_textbook_one():
    bar = Polycube.of((x, 0, 0) for x in range(4))
    assert np.allclose(bar.inertia, np.diag([4 * 2 / 12, 4 * 17 / 12, 4 * 17 / 12]))


@given(polycubes())
def test_boxes_fill_the_shape_exactly(shape):
    middles, halves = shape.boxes
    inside = (np.abs(shape.centres[:, None] - middles) < halves).all(axis=2)
    assert (inside.sum(axis=1) == 1).all()
    assert (2 * halves).prod(axis=1).sum() == pytest.approx(len(shape))


def test_every_turn_survives_as_a_quaternion():
    assert len({turn.tobytes() for turn in ROTATIONS}) == 24
    assert all(np.allclose(matrix_of(quaternion_of(turn.astype(float))), turn) for turn in ROTATIONS)


def test_a_set_is_read_in_any_letter_case_and_with_curly_quotes():
    (piece,) = PieceSet.parse(A_SET)
    assert (piece.name, piece.colour, piece.shape.size) == ("V", "#008080", (2, 2, 1))
    typed = A_SET.replace("colour", "Color").replace("[[piece]]", "[[Piece]]").replace('"V"', "“V”")
    assert PieceSet.parse(typed) == PieceSet.parse(A_SET)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[5, 6, 5]", "[9, 9, 9]", "not all joined"),
        ("[5, 6, 5]", "[5, 5, 5]", "listed twice"),
        ("[5, 6, 5]", "[5, 6.5, 5]", "whole number of cubes"),
        ("[5, 6, 5]", "[5, 6]", "piece 1, cubes 3"),
        ("[5, 6, 5]", ", ".join(f"[{x}, 5, 5]" for x in range(7, 70)), "at most 64 cubes"),
        ("teal", "tealish", "not a colour"),
        ('name = "V"', "", "'name' is missing"),
        ("version = 1", A_SET, "used twice"),
        ("[[piece]]", "[piece]", "double brackets"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_set_names_its_fault(old, new, cause):
    with pytest.raises(InputError, match=cause):
        PieceSet.parse(A_SET.replace(old, new))


@given(mangled(A_SET) | st.text(max_size=40))
def test_any_text_gives_a_set_or_our_error(text):
    try:
        assert len(PieceSet.parse(text)) >= 1
    except InputError as error:
        assert str(error).endswith((".", "?"))


@pytest.mark.parametrize(
    ("height", "gems"), [(1, 1), (3.89, 1), (3.9, 2), (4, 2), (9.9, 4), (13, 5), (99, 5)]
)
def test_ruling_6_a_tower_just_below_a_line_ends_on_it(height, gems):
    assert Giraffe.standard().gems(height) == gems


def test_a_users_own_giraffe(tmp_path):
    (path := tmp_path / "tall.toml").write_text("version = 1\nlines = [2, 10]")
    assert Giraffe.find(str(path)) == Giraffe.find("2, 10")
    assert [Giraffe.find("2,10").gems(height) for height in (1, 2, 12)] == [0, 1, 2]
    for bad in ("4,2", "0,nan", "-1,2", "0,0"):
        with pytest.raises(InputError, match=r"rising heights|not a length"):
            Giraffe.find(bad)

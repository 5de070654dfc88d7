import numpy as np
import pytest
from blocks import block

from sim.draw.models.giraffe import BLUE, field_colours, gem_places, giraffe_model, scarf_length
from sim.draw.models.look import (
    AREA,
    CARD,
    CARD_MARGIN,
    board_item,
    giraffe_item,
    lively_giraffe,
    table_item,
    table_items,
)
from sim.draw.models.model import rgb
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene

SCENE = Scene([block((2, 1, 1)), block((1, 1, 3), (0.3, 0, 1), yaw=20)], Board.parse("xx"))


def test_pieces_are_drawn_where_they_are():
    drawn = [item for item in table_items(SCENE) if item.kind == "piece"]
    for item, placed in zip(drawn, SCENE.pieces, strict=True):
        assert np.array([item.vertices.min(0), item.vertices.max(0)]) == pytest.approx(
            placed.bounds, abs=0.03
        )


def test_a_moved_piece_needs_no_new_model():
    moved = SCENE.with_pieces([SCENE.pieces[0], SCENE.pieces[1].moved(0.1)])
    before, after = (
        {item.model for item in table_items(one, Giraffe.standard(), 4)} for one in (SCENE, moved)
    )
    assert before == after


def test_every_triangle_faces_the_way_of_its_normals():
    for item in table_items(SCENE, Giraffe.standard(), 4, [(0, 0, 0)], [(1, 1, 0)]):
        corners, normals, _ = item.surface
        facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        assert ((facing * normals.sum(axis=1)).sum(axis=1) > 0).all(), item.name


@pytest.mark.parametrize("lines", [(0, 4, 7, 10, 13), (0,), (2, 3, 50)])
def test_the_fields_begin_at_the_giraffes_lines(lines):
    giraffe = Giraffe(lines)
    corners, _, colours = giraffe_model(giraffe, scarf_length(giraffe)).surface
    assert field_colours(giraffe)[-1] == BLUE
    for line, colour in zip(lines, field_colours(giraffe), strict=True):
        assert corners[(colours == rgb(colour)).all(axis=1), :, 2].min() == pytest.approx(line)


def test_the_giraffe_outgrows_any_tower():
    assert all(scarf_length(Giraffe.standard(), height) > height for height in (0, 15.9, 16, 19, 500))


@pytest.mark.parametrize("gems", [1, 5, 20])
def test_a_fields_gems_fit_inside_it(gems):
    places = np.array(list(gem_places(gems, 1.3, 2)))
    assert len(np.unique(places, axis=0)) == gems
    assert (np.abs(places[:, :2]) + places[:, 2:] / 2 < (0.65, 1)).all()


def test_the_giraffe_in_two_parts_is_the_giraffe_in_one():
    stance = Giraffe.standard(), (3.0, 2.0, 0.0), 18.0, 40.0, "wince"
    parts = np.concatenate([item.surface.corners for item in lively_giraffe(*stance)])
    assert parts == pytest.approx(giraffe_item(*stance).surface.corners)


@pytest.mark.parametrize("yaw", [0, 90])
def test_the_giraffe_turns_its_head_towards_what_it_watches(yaw):
    def gaze(watching):
        _, head = lively_giraffe(
            Giraffe.standard(), (0, 0, 0), yaw=yaw, watching=tuple(yaw_matrix(yaw) @ watching)
        )
        return yaw_matrix(-yaw) @ head.rotation @ (-1, 0, 0)

    left, right, high = gaze((-6, -3, 0)), gaze((6, -3, 0)), gaze((-6, -3, 18))
    assert left[0] < right[0]
    assert left[2] < high[2] - 0.2
    assert max(left[1], right[1]) < 0  # its face stays in sight


def test_a_giraffe_that_only_watches_needs_no_new_picture():
    first, later = (lively_giraffe(Giraffe.standard(), (0, 0, 0), seconds=seconds) for seconds in (1, 2))
    assert first == later


@pytest.mark.parametrize("drawing", ["x", "xxx/.x.", "x" * 40])
def test_a_boards_art_stays_on_its_card_and_off_its_squares(drawing):
    board = Board.parse(drawing)
    corners, _, colours = board_item(board).surface
    art = corners[~(colours == rgb(AREA)).all(axis=1) & ~(colours == rgb(CARD)).all(axis=1)].reshape(-1, 3)
    outside = np.maximum(-art[:, :2], art[:, :2] - (board.width, board.depth)).max(axis=1)
    assert 0 < outside.min() < outside.max() < CARD_MARGIN
    assert art[:, 2].max() < 0


@pytest.mark.parametrize("size", [(5, 5), (40, 14), (3000, 3000)])
def test_no_leaf_lies_where_a_piece_can(size):
    item = table_item((0, 0), size)
    _, y, z = item.vertices.T
    assert (y[z >= 0] > size[1]).all()
    assert len(item.model.surface.corners) < 4000

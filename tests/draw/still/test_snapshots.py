import io

import numpy as np
import pytest
from blocks import block
from PIL import Image

from sim.draw.still.camera import angles_from, size_from
from sim.draw.still.picture import render
from sim.draw.still.snapshots import snapshot
from sim.parts.scene import Scene
from sim.support.errors import InputError

STEPS = Scene([block((4, 2, 1), colour="#ff0000"), block((2, 2, 2), (0, 0, 1), colour="#0000ff")])


def points_seen(shot):
    """The point of the scene behind each pixel that shows something, and that pixel's piece."""
    rows, columns = np.nonzero(np.isfinite(shot.depth))
    seen = np.stack([columns + 0.5, rows + 0.5, shot.depth[rows, columns]], axis=1)
    points = np.linalg.solve(shot.matrix[:, :3], (seen - shot.matrix[:, 3]).T).T
    return points, shot.pieces[rows, columns]


def test_from_above_depth_and_masks_are_those_of_the_blocks():
    shot = snapshot(STEPS, (120, 80), camera=(0, 90))
    low, high = shot.masks
    assert (shot.pixels.shape, shot.pixels.dtype) == ((80, 120, 3), np.uint8)
    zoom = shot.matrix[0, 0]
    assert [low.sum(), high.sum()] == pytest.approx([4 * zoom**2] * 2, rel=0.05)
    table, lower, upper = (np.median(shot.depth[mask]) for mask in (shot.pieces < 0, low, high))
    assert (table - lower, lower - upper) == pytest.approx((1.05, 2), abs=1e-3)
    assert [np.median(shot.pixels[mask], axis=0).argmax() for mask in (low, high)] == [0, 2]


@pytest.mark.parametrize("camera", [None, (-130, 5), (200, 60)])
@pytest.mark.parametrize("extras", [False, True])
def test_every_pixel_of_a_mask_lies_on_the_surface_of_its_piece(camera, extras):
    shot = snapshot(STEPS, 100, camera=camera, show_giraffe=extras, captions=extras)
    points, pieces = points_seen(shot)
    assert shot.depth.min() > 0
    for n, placed in enumerate(STEPS.pieces):
        low, high = placed.bounds
        outside = np.maximum(low - points[pieces == n], points[pieces == n] - high).max(axis=1)
        assert outside.max(initial=0) < 0.005
        assert outside.min(initial=0) > -0.015  # the hairline seams
    assert (pieces >= 0).any()


def test_the_scenes_own_bevel_is_drawn():
    def outline(bevel):
        cube = Scene([block((1, 1, 1))], bevel=bevel)
        return snapshot(cube, 400, camera=(0, 90), room=[(0, 0, 0), (1, 1, 1)]).masks.sum()

    assert outline(0.2) / outline(0) == pytest.approx(1 - 2 * 0.2**2, abs=0.005)


def test_a_sharp_piece_has_dark_seams_between_its_cubes():
    shot = snapshot(Scene([block((2, 1, 1), colour="#ffffff")]), 400, camera=(0, 90))
    across = shot.pixels[200, 150:250, 0]
    assert across.argmin() == pytest.approx(50, abs=3)
    assert across.min() < 0.7 * across.max()
    assert (across < 0.9 * across.max()).sum() < 0.04 * shot.matrix[0, 0]


def test_a_room_keeps_the_camera_and_the_depth_still():
    room = [(-1, -1, 0), (5, 3, 8)]
    empty, built = snapshot(Scene(), 64, room=room), snapshot(STEPS, 64, room=room)
    assert np.array_equal(empty.matrix, built.matrix)
    assert np.array_equal(empty.depth[built.pieces < 0], built.depth[built.pieces < 0])
    assert empty.masks.shape == (0, 64, 64)


def test_a_piece_that_is_out_of_sight_keeps_its_place_among_the_masks():
    scene = Scene([block((1, 1, 1), (9000, 0, 0)), block((2, 2, 3))])
    assert snapshot(scene, 48).masks.any(axis=(1, 2)).tolist() == [False, True]


@pytest.mark.parametrize(("format", "found"), [(None, "PNG"), ("JPG", "JPEG"), ("gif", "GIF")])
def test_a_picture_goes_to_an_open_file(format, found):
    render(STEPS, file := io.BytesIO(), size=(90, 70), format=format)
    with Image.open(file) as image:
        assert (image.format, image.size) == (found, (90, 70))


def test_an_open_file_gets_the_format_of_its_name(tmp_path):
    with (tmp_path / "a.webp").open("wb") as file:
        render(STEPS, file, size=32)
    assert (tmp_path / "a.webp").read_bytes()[8:12] == b"WEBP"


def test_sizes_and_angles_are_read_as_people_type_them():
    assert {size_from(size) for size in ("64x48", "64 × 48", "64,48", [64, 48.0], np.array([64, 48]))} == {
        (64, 48)
    }
    assert size_from(np.int64(32)) == size_from("32") == (32, 32)
    assert {angles_from(text) for text in ("-30.5,20", "-30,5; 20", "-30.5, 20", "-30,5 20")} == {(-30.5, 20)}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: snapshot(STEPS, 5000), "pixels"),
        (lambda: snapshot(STEPS, (1, 2, 3)), "640x480"),
        (lambda: snapshot(STEPS, camera=(0, -5)), "above the table"),
        (lambda: snapshot(STEPS, camera=(float("nan"), 5)), "angle"),
        (lambda: snapshot(STEPS, room=[(0, 0, 0), (-1, 1, 1)]), "lowest and highest"),
        (lambda: render(STEPS, io.StringIO()), "wb"),
        (lambda: render(STEPS, io.BytesIO(), format="svg"), "png"),
        (lambda: render(STEPS, "a.png", format="gif"), "does not end"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(InputError, match=words):
        call()

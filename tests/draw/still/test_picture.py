import numpy as np
import pytest
from blocks import block
from PIL import Image
from pypdf import PdfReader

from sim.draw.models.look import WRONG, table_items
from sim.draw.paper.sheet import save_sheet
from sim.draw.paper.steps import step_of
from sim.draw.still.camera import FROM_ABOVE, Camera
from sim.draw.still.framing import Framing
from sim.draw.still.picture import picture, render
from sim.draw.still.raster import paint
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.support.errors import InputError

CYAN = "#00ffff"  # nothing else in a picture comes near it


def cyan(image):
    red, green, blue = np.asarray(image.convert("RGB"), dtype=int).transpose(2, 0, 1)
    return (red < 0.5 * green) & (abs(green - blue) < 12) & (green > 110)


def test_the_nearer_piece_hides_the_other_and_shadows_the_table():
    scene = Scene([block((2, 2, 1), (0, 0, 1), colour=CYAN), block((2, 2, 1))])
    image = paint(table_items(scene), Camera(FROM_ABOVE, np.array([1, 1]), 20, (120, 120)))
    assert cyan(image).sum() == pytest.approx(40 * 40, rel=0.05)
    assert sum(image.getpixel((88, 55))) < 0.85 * sum(image.getpixel((20, 55)))


@pytest.mark.parametrize(
    "pieces",
    [
        [block((60, 1, 1), colour=CYAN)],
        [block((1, 60, 1), (-500, 300, 0), colour=CYAN)],
        [block((1, 1, 60), colour=CYAN)],
        [block((2, 2, 9), colour=CYAN), block((1, 1, 1), (9000, 0, 0))],
    ],
    ids=["wide", "deep and far from zero", "tall", "with a stray"],
)
def test_any_scene_is_framed_whole_and_large(pieces):
    rows, columns = np.nonzero(cyan(picture(Scene(pieces), (300, 300))))
    assert 0 < min(rows.min(), columns.min()) < max(rows.max(), columns.max()) < 299
    assert max(np.ptp(rows), np.ptp(columns)) > 80


def test_the_height_mark_points_at_the_field_that_scores():
    scene, giraffe = Scene([block((1, 1, 5))]), Giraffe((0, 2, 4))
    stage = Framing([scene], (300, 300), giraffe)
    mark = next(item for item in table_items(scene, giraffe, 5) if item.name == "height")
    assert mark.position[2] == 5
    x, y = stage.camera.pixels(np.add(mark.position, (0.03, 0, 0)))
    red, _, blue = picture(scene, (300, 300), giraffe).getpixel((round(x) + 1, round(y)))
    assert blue > 2 * red


def test_only_a_wrong_base_is_marked():
    def marked(board):
        pixels = np.asarray(
            picture(Scene([block((2, 1, 1))], Board.parse(board)), (400, 400), captions=False)
        )
        return (np.abs(pixels - np.array(list(bytes.fromhex(WRONG[1:])))).max(axis=2) < 60).sum()

    assert marked("xx") == 0
    assert marked("xxx") > 10
    assert marked("x") > 10


def test_mini_is_seen_from_above():
    rows, columns = np.nonzero(
        cyan(picture(Scene.on(None, "mini", [block((3, 1, 1), colour=CYAN)]), (200, 200)))
    )
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(3, rel=0.05)


def test_a_film_shows_the_fall(tmp_path):
    render(Scene([block((1, 1, 1), (0, 0, 3), colour=CYAN)]), tmp_path / "a.gif")
    heights = []
    with Image.open(tmp_path / "a.gif") as film:
        for frame in range(film.n_frames):
            film.seek(frame)
            heights.append(-np.nonzero(cyan(film))[0].mean())
    assert heights[0] > heights[3] > heights[5] > heights[-1]


def test_an_impossible_size_is_refused():
    with pytest.raises(InputError, match="pixels"):
        picture(Scene(), (0, 100))


TOWER = Scene(
    [block((2, 1, 1), name="foot"), block((1, 1, 2), (1.25, -0.1, 1), "$a_$", yaw=-12)], Board.parse("xx")
)


def test_a_step_gives_its_shift_and_turn():
    assert step_of(TOWER, 0).instruction.replace("\u00a0", " ") == "Put cube ● exactly on square ○."
    assert step_of(TOWER, 1).instruction.replace("\u00a0", " ") == (
        "Put cube ● on cube ○ of foot, shifted 5 mm right and 2 mm towards you. "
        "Turn it 12° clockwise from the grid."
    )


def test_a_piece_under_a_roof_is_slid_in():
    pieces = [block((1, 1, 1)), block((3, 3, 1), (-1, -1, 1)), block((1, 1, 1), (1, 0, 0))]
    assert step_of(Scene(pieces), 2).instruction.endswith("Slide it in from the right.")


def test_the_sheet_holds_every_step(tmp_path):
    save_sheet(TOWER, tmp_path / "a.pdf")
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert all(words in page.extract_text() for words in ("3 cubes", "foot", "$a_$", "12°"))
    assert len(page.images) == 3

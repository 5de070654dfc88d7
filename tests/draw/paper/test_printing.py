"""Sizes are measured in the PDF's own drawing commands."""

import numpy as np
import pytest
from pypdf import PdfReader

from sim.draw.models.giraffe import field_colours
from sim.draw.models.model import rgb
from sim.draw.paper.printing import save_pdf
from sim.draw.paper.score_sheet import COLUMNS
from sim.game.box import Box
from sim.game.decks import Puzzle, find_puzzle
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.study.fitting.observations import Terms, read_observations
from sim.support.errors import InputError

MM = 25.4 / 72


def paths(page):
    """(fill colour or None, lower left, upper right, the clip's two corners) of each path, in millimetres."""
    found, points, fill, clip = [], [], None, None
    for numbers, command in page.get_contents().operations:
        if command in (b"m", b"l", b"c"):
            points.append([float(number) * MM for number in numbers[-2:]])
        elif command in (b"rg", b"g"):
            fill = np.broadcast_to(np.array(numbers, dtype=float), 3)
        elif command == b"re":
            clip = np.cumsum(np.array(numbers, dtype=float).reshape(2, 2), axis=0) * MM
        elif command in (b"S", b"f", b"B", b"n") and points:
            found.append((None if command == b"S" else fill, np.min(points, 0), np.max(points, 0), clip))
            points = []
    return found


def filled(page, colour):
    return [
        path[1:]
        for path in paths(page)
        if path[0] is not None and np.allclose(path[0], rgb(colour), atol=0.002)
    ]


def squares(page, colour, mm):
    return np.array([low for low, high, _ in filled(page, colour) if np.allclose(high - low, mm, atol=0.01)])


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_the_page_and_its_ruler_are_true(tmp_path, paper, size):
    save_pdf(tmp_path / "a.pdf", [Board.parse("xxxxx/" * 7)] * 2, paper=paper)
    pages = PdfReader(tmp_path / "a.pdf").pages
    assert len(pages) == 2
    for page in pages:
        assert (page.mediabox.width * MM, page.mediabox.height * MM) == pytest.approx(size, abs=0.01)
        assert any(np.allclose(high - low, (100, 0), atol=0.01) for _, low, high, _ in paths(page))


@pytest.mark.parametrize(
    ("edition", "cube_mm", "mm"), [("junior", None, 20), ("mini", None, 13), ("adult", 23.5, 23.5)]
)
def test_a_board_reads_back_at_true_size(tmp_path, edition, cube_mm, mm):
    board = Board.parse("xxx/..x/.xx")
    save_pdf(tmp_path / "a.pdf", [Puzzle(board, edition)], cube_mm=cube_mm)
    corners = squares(PdfReader(tmp_path / "a.pdf").pages[0], "#ffffff", mm)
    assert (corners - corners.min(axis=0)) / mm == pytest.approx(np.array(sorted(board.squares)), abs=0.001)


def test_tiles_have_their_shapes(tmp_path):
    tiles = Edition.of("mini").pieces
    save_pdf(tmp_path / "a.pdf", tiles=tiles)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    for tile in tiles:
        corners = squares(page, tile.colour, 13)
        cells = sorted((x, y, 0) for x, y in np.rint((corners - corners.min(axis=0)) / 13).tolist())
        assert tuple(cells) in [stance.cells for stance in tile.shape.orientations]


def test_joined_strips_put_the_giraffes_lines_at_true_height(tmp_path):
    box = Box(cube_mm=16, giraffe="0, 8 cm, 14 cm, 20 cm, 26 cm")
    giraffe = box.giraffe
    assert save_pdf(tmp_path / "a.pdf", giraffe=giraffe, box=box) == 2
    joined, lines = 0.0, []
    for page in PdfReader(tmp_path / "a.pdf").pages:
        for colour in field_colours(giraffe):
            for (_, low), _, ((_, bottom), (_, top)) in filled(page, colour):
                lines += [joined + low - bottom] if bottom - 0.01 < low < top else []
        joined += top - bottom
    assert lines == pytest.approx([0, 80, 140, 200, 260], abs=0.01)


def test_the_giraffe_is_not_cut_off_at_its_sides(tmp_path):
    save_pdf(tmp_path / "a.pdf", giraffe=Giraffe.standard(), cube_mm=8)
    (picture,) = PdfReader(tmp_path / "a.pdf").pages[0].images
    pixels = np.asarray(picture.image.convert("L"))
    assert pixels[:, [0, -1]].min() > 240 > pixels.min()


def test_a_large_board_is_split_without_loss(tmp_path):
    assert save_pdf(tmp_path / "a.pdf", [Board.parse(("x" * 15 + "/") * 15)]) == 4
    shown = 0.0
    for page in PdfReader(tmp_path / "a.pdf").pages:
        for low, high, clip in filled(page, "#ffffff"):
            if (high - low < 21).all():
                shown += np.prod(np.clip(high, *clip) - np.clip(low, *clip))
    assert shown == pytest.approx(300 * 300, rel=1e-4)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"cube_mm": float("nan")}, "finite"),
        ({"cube_mm": 1000}, "pages"),
        ({"paper": "a3"}, "a4"),
        ({"tiles": Edition.of("junior").pieces}, "not flat"),
    ],
)
def test_what_cannot_be_printed_is_refused(tmp_path, wrong, words):
    with pytest.raises(InputError, match=words):
        save_pdf(tmp_path / "a.pdf", [Board.parse("xxxxx/" * 5)], **wrong)
    assert not list(tmp_path.iterdir())


def test_sizes_follow_the_box(tmp_path):
    box = Box(cube_mm=16)
    save_pdf(tmp_path / "a.pdf", [find_puzzle("J1-01")], box=box)
    assert len(squares(PdfReader(tmp_path / "a.pdf").pages[0], "#ffffff", 16)) == 4


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_score_sheet_takes_one_page(tmp_path, paper):
    assert save_pdf(tmp_path / "a.pdf", score_sheets=2, paper=paper) == 2
    assert "height (cm)" in PdfReader(tmp_path / "a.pdf").pages[1].extract_text()


def test_fit_reads_a_score_sheet_that_was_typed_in(tmp_path):
    rows = [",".join(heading for heading, _, _ in COLUMNS)]
    rows += [f"{n + 1},Zoë,junior,1,J1-07,{20 + 4 * (n % 2)},yes,no,4" for n in range(2)]
    (tmp_path / "rounds.csv").write_text("\n".join(rows))
    rounds = read_observations([tmp_path / "rounds.csv"], Terms(Box(), "junior", None, 90, 0.5))["Zoë"]
    assert [(one.height, one.base_ok, one.collapsed) for one in rounds] == [
        (10, True, False),
        (12, True, False),
    ]

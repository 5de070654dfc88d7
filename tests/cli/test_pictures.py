"""render, print and export."""

import pytest
from PIL import Image
from pypdf import PdfReader

from sim.draw.still import framing
from sim.game.decks import deck, deck_text


def test_render_needs_no_display_and_prints_no_banner(ubongo_process, tmp_path):
    result = ubongo_process("render", "overhang-holds", "--out", "é a.png", "--giraffe", "0,5", "--json")
    assert (result.records, result.err) == ([{"scene": "overhang-holds", "out": "é a.png"}], "")
    with Image.open(tmp_path / "é a.png") as image:
        assert min(image.size) > 700


def test_render_follows_the_users_box_and_options(ubongo, tmp_path, monkeypatch):
    headings = []
    monkeypatch.setattr(framing, "write_heading", lambda *arguments: headings.append(arguments[2:5]))
    (tmp_path / "box.toml").write_text('cube_mm = 25\ngiraffe = "0, 20 cm, 41 cm"\n')
    line = "render good-tower --box box.toml --out a.png --size 120x90 --camera -30,10 --hide-giraffe"
    assert ubongo(*line.split()).code == 0
    assert headings == [("16 cubes · 40 cm", "The base is correct", 2)]
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (120, 90)


def test_export_goes_by_the_ending(ubongo, tmp_path):
    assert ubongo("export", "overhang-holds", "--out", "a.glb").code == 0
    assert (tmp_path / "a.glb").read_bytes().startswith(b"glTF")


def test_print_takes_ids_drawings_decks_and_tiles(ubongo, tmp_path):
    (tmp_path / "own.toml").write_text(deck_text("adult", 0, deck("adult")[:1]))
    (record,) = ubongo("print", "j1-07", "xx/x.", "own.toml", "tiles", "--out", "a.pdf", "--json").records
    pages = PdfReader(tmp_path / "a.pdf").pages
    assert len(pages) == record["pages"]
    text = "".join(page.extract_text() for page in pages)
    assert all(words in text for words in ("J1-07", "A1-01", "fill 2 storeys", "P5"))


def test_print_reports_a_bad_board_and_prints_the_others(ubongo, tmp_path):
    assert ubongo("print", "missing.txt", "xx", "--out", "a.pdf").refused("missing.txt")
    assert len(PdfReader(tmp_path / "a.pdf").pages) == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("render column --out a.svg", ".png"),
        ("render column --out a.png --size 9999", "pixels"),
        ("render column --out a.png --camera 1,2,3", "two angles"),
        ("render column --out nowhere/a.png", "folder"),
        ("print --out a.pdf", "BOARD is missing"),
        ("print xx --out a.png", ".pdf"),
        ("print xx --cube-mm 0 --out a.pdf", "edge"),
        ("export column --out a", ".stl"),
        ("export column --play-mm nan --out a.stl", "play"),
        ("export column --play-mm 0.1 --out a.glb", "play"),
    ],
)
def test_bad_input_writes_nothing(ubongo, tmp_path, line, words):
    assert ubongo(*line.split()).refused(words)
    assert not list(tmp_path.iterdir())

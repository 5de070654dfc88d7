import pytest
from PIL import Image
from puzzle_sets import DOMINO, set_text, tile
from pypdf import PdfReader

from sim.game.box import Box
from sim.parts.scene import Scene
from sim.tower.statics.equilibrium import balances
from sim.tower.verdict.judge import judge


def test_solve_lists_covers_and_saves_the_first(ubongo):
    (record,) = ubongo("solve", "A1-01", "--standing", "--limit", 3, "--out", "base.toml", "--json").records
    scene = Scene.load("base.toml")
    assert len(record["solutions"]) == 3
    assert record["solutions"][0] == [{"name": placed.name, "cubes": placed.cubes} for placed in scene.pieces]
    assert scene.edition.name == "adult" and judge(scene).base_ok and balances(scene)


def test_solve_counts_with_own_pieces(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([DOMINO] * 4))

    def count(*options):
        return ubongo("solve", "xx/xx", "--pieces", "set.toml", "--count", "--json", *options).records[0]

    # There are nine ways to pack a cube with dominoes.
    assert count("--fill", 2) == {"count": 9 * 24, "distinct": 9, "fewest": 4}
    assert count("--fill", 1, "--use", "p0, P1") == {"count": 4, "distinct": 2, "fewest": 2}
    assert count() == {"count": 2 * 12 + 4 * 24 + 24, "distinct": 2 + 4 + 1, "fewest": 2}
    assert count("--fewest") == count("--fewest", "--standing") == {"count": 24, "distinct": 2, "fewest": 2}


@pytest.mark.parametrize("options", [(), ("--standing",)])
def test_solve_shows_a_tiling_of_equal_pieces_once(ubongo, tmp_path, options):
    (tmp_path / "set.toml").write_text(set_text([DOMINO] * 3))
    arguments = "solve", "xxx/xxx", "--pieces", "set.toml", "--fill", 1, *options
    (record,) = ubongo(*arguments, "--limit", 99, "--json").records
    tilings = [sorted(piece["cubes"] for piece in cover) for cover in record["solutions"]]
    assert len(tilings) == len(set(map(str, tilings))) == 3
    words = ubongo(*arguments, "--count").out
    assert "3 distinct" in words and "18" in words


def test_no_cover_is_an_answer(ubongo, tmp_path):
    result = ubongo("solve", "xx/xx", "--edition", "mini", "--out", "none.toml")
    assert result.code == 0 and "No piece fits" in result.out and "not written" in result.out
    assert not (tmp_path / "none.toml").exists()
    assert ubongo("solve", "xx/xx", "--edition", "mini", "--json").records[0]["solutions"] == []
    assert ubongo("tallest", "xx", "--min-tilt", 40, "--json").records[0]["height"] is None


def test_tallest_saves_the_tower_and_its_sheet(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([DOMINO] * 2))
    (tmp_path / "t.png").write_text("an earlier sheet")
    options = "--pieces", "set.toml", "--out", "t.toml"
    (record,) = ubongo("tallest", "x", *options, "--sheet", "t.png", "--json").records
    assert (record["height"], record["upper_bound"], record["base_pieces"]) == (4, 4, 1)
    assert judge(Scene.load("t.toml")).height == 4
    with Image.open("t.png") as sheet:
        assert sheet.width > 1000
    assert "Proven" in ubongo("tallest", "x", *options).out
    assert "Proven" not in ubongo("tallest", "x", *options, "--min-tilt", 20).out


def test_tallest_takes_a_hand_in_millimetres_and_a_chance_in_percent(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([DOMINO] * 4))
    command = "tallest", "x", "--pieces", "set.toml"
    (found,) = ubongo(*command, "--hand-error", "4mm", "--chance", "90%", "--json").records
    assert (found["height"], found["slip_cubes"], found["most_bevel"]) == (4, 0.2, 0.25)
    assert 0.9 < found["chance_low"] < found["chance"] < found["chance_high"] < 1
    assert f"{found['chance']:.1%}" in ubongo(*command, "--slip", 0.2).out
    assert "--chance" in ubongo(*command, "--chance", 80).err


def test_tallest_says_whether_the_bevel_was_measured(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([tile("xx/x")] * 3))
    ubongo("calibrate", "--tips", 24, "--out", "ours.toml")
    command = "tallest", "x", "--pieces", "set.toml", "--box", "ours.toml"
    assert "measured as 1.1 mm" in " ".join(ubongo(*command).out.split())
    assert "We assume 1.2 mm" in " ".join(ubongo(*command, "--bevel", 0.06).out.split())


BOX = """
cube_mm = 25
bevel = 0.1
giraffe = "0, 5 cm, 30 cm"
pieces = "set.toml"
[[puzzle]]
board = "x"
[[puzzle]]
board = "xx"
"""


def test_a_box_gives_its_boards_sizes_and_giraffe_to_the_commands(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([DOMINO] * 2))
    (tmp_path / "box.toml").write_text(BOX)
    records = ubongo("tallest", "--box", "box.toml", "--json").records
    assert [(r["id"], r["height"], r["gems"], r["bevel"]) for r in records] == [
        ("B-01", 4, 2, 0.1),
        ("B-02", 3, 2, 0.1),
    ]
    assert ubongo("tallest", "box.toml", "--out", "t.toml").refused("box.toml:1")
    assert "(10 cm)" in ubongo("tallest", "box.toml:1", "--bevel", 0.02, "--out", "t.toml").out
    assert (Scene.load("t.toml").bevel, Scene.load("t.toml").cube_mm) == (0.02, 25)
    assert "bevel of 2.5 mm" in ubongo("export", "t.toml", "--box", "box.toml", "--out", "t.xml").out
    ubongo("solve", "B-02", "--box", "box.toml", "--out", "base.toml")
    assert Scene.load("base.toml").bevel == 0.1
    assert ubongo("print", "box.toml", "scores", "--out", "a.pdf", "--json").records[0]["pages"] == 2


def test_a_free_towers_json_and_file_hold_the_same_leaning_piece(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(set_text([DOMINO, DOMINO, tile("xxx/x")]))
    options = "--pieces", "set.toml", "--free", "--seconds", 600, "--out", "t.toml", "--sheet", "t.pdf"
    (record,) = ubongo("tallest", "x", *options, "--json").records
    scene = Scene.load("t.toml")
    assert record["height"] == judge(scene).height > record["upper_bound"] == 7
    assert record["pieces"][-1]["position"] == pytest.approx(scene.pieces[-1].position)
    assert "Balance" in PdfReader("t.pdf").pages[0].extract_text()


def test_boards(ubongo):
    assert [r["level"] for r in ubongo("boards", "--edition", "mini", "--level", "b", "--json").records] == [
        "B"
    ] * 32
    assert "J4-25" in ubongo("boards").out
    result = ubongo("boards", "x?", "..x/.xx", "--json")
    assert result.refused("'?'") and '"board": ".#/##"' in result.out


def test_generate_saves_what_it_shows(ubongo, tmp_path):
    records = ubongo("generate", "--edition", "mini", "--count", 2, "--out", "new.toml", "--json").records
    saved = Box.load(tmp_path / "new.toml").puzzles
    assert [(r["level"], r["board"]) for r in records] == [(p.level, str(p.board)) for p in saved]
    assert records[0]["board"].replace("#", "x") in ubongo("generate", "--edition", "mini", "--count", 2).out


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["solve"], "quotes"),
        (["solve", "xx", "--use", "blue-el"], "blue-ell"),
        (["solve", "xx", "--use", "blue-ell,blue-ell"], "once"),
        (["solve", "xx", "--out", "nowhere/a.toml"], "folder"),
        (["solve", "xx", "--out", "tower.png"], ".toml"),
        (["generate", "--out", "deck.pdf"], ".toml"),
        (["tallest", "xx", "--min-tilt", "nan"], "--min-tilt"),
        (["tallest", "xx", "--seconds", "0"], "seconds"),
        (["tallest", "MA-01"], "mini"),
        (["tallest", "xx", "--sheet", "steps.doc"], ".pdf"),
        (["boards", "--level", "7"], "1, 2, 3, 4"),
        (["generate", "--deck", "--count", "3"], "--deck"),
    ],
)
def test_refusals(ubongo, arguments, word):
    assert ubongo(*arguments).refused(word)

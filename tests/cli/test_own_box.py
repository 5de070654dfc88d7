"""A user's own box, and options as they are typed, through the commands."""

from pathlib import Path

import pytest

BOX = """\
cube_mm = 25
giraffe = "0, 10 cm, 175 mm"
[[puzzle]]
board = "xxx/.x."
[[puzzle]]
board = "xx/xx"
"""
QUICK = "--bots-only", "--rounds", 1, "--seed", 1


@pytest.fixture
def box(ubongo):
    Path("box.toml").write_text(BOX)
    return "box.toml"


def test_boards_shows_a_box_as_read_or_worked_out(ubongo, box):
    read = ubongo("boards", box, "--json").records
    assert [(r["id"], r["board"], r["level"]) for r in read] == [
        ("B-01", "###/.#.", None),
        ("B-02", "##/##", None),
    ]
    worked = ubongo("boards", "--box", box, "--json").records
    assert all(record["level"] and record["best_height"] > 13 for record in worked)
    assert "0, 10, 17.5 cm (0, 4, 7 cubes)" in ubongo("boards", "--box", box).out
    assert f"({worked[1]['best_height'] * 2.5:g} cm)" in ubongo("boards", "b2", "--box", box).out


def test_a_game_with_a_box_replays_when_the_box_is_gone(ubongo, box):
    assert ubongo("play", "--box", box, *QUICK).refused("needs 4", "has 2", "--fill-up")
    played = ubongo("play", "--box", box, *QUICK, "--players", "careful,expert", "--json").records
    assert sorted(seat["id"] for seat in played[0]["seats"]) == ["B-01", "B-02"]
    assert max(played[1]["scores"]) == 3
    Path(box).unlink()
    assert ubongo("replay", "--json").records == played
    ubongo("replay", "--round", 1, "--out", "tower.toml")
    assert (
        "cube_mm = 25" in Path("tower.toml").read_text() and "bevel = 0.06" in Path("tower.toml").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "ignored"),
    [
        ("mini --hourglass 1 --adult-level 9", ["--hourglass", "--adult-level"]),
        (
            "mini --giraffe 0,1 --bevel 0,1 --count 5 --players slow+30s,quick",
            ["--giraffe", "--bevel", "+30s"],
        ),
        ("junior --count 5 --fill-up --hourglass 5 --players child+easy", ["--count", "--fill-up", "+easy"]),
        ("family --adult-level 2 --hourglass 9 --players child+5s", ["--hourglass", "--adult-level"]),
        ("family --level 1 --adult-level 2 --hourglass 5 --players child+adult", ["--level"]),
        ("family --level 2 --adult-level 1 --hourglass 5,5 --players 2", []),
    ],
)
def test_each_option_without_effect_is_warned_of(ubongo, arguments, ignored):
    result = ubongo("play", *arguments.split(), *QUICK, "--json")
    assert len(result.records) == 2
    assert [line.split()[2] for line in result.err.splitlines()] == ignored


def test_a_repeated_option_is_warned_of(ubongo):
    result = ubongo("check", "good-tower", "--giraffe", "0,1", "--giraffe", "0;0,5;1;1,5", "--json")
    assert result.records[0]["gems"] == 4 and "--giraffe is given 2 times" in result.err


@pytest.mark.parametrize(
    "arguments",
    [
        "play --bots-only --players mine.py:Flat,eager --out mine.py",
        "play --bots-only --players eager,Zoë=./mine.py:Flat:slip=0.1+60s --out link.json",
        "play --bots-only --box box.toml --out box.toml",
        "play --bots-only --box box.toml --out giraffe.toml",
        "solve box.toml:1 --out box.toml",
    ],
)
def test_no_output_replaces_an_input(ubongo, arguments):
    Path("mine.py").write_text("import sim\nclass Flat(sim.Builder): pass\n")
    Path("link.json").hardlink_to("mine.py")
    Path("giraffe.toml").write_text("lines = [0, 4]")
    Path("box.toml").write_text('giraffe = "giraffe.toml"\n[[puzzle]]\nboard = "xx"')
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert ubongo(*arguments.split()).refused("also an input")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_scene_is_not_written_as_a_picture(ubongo):
    assert ubongo("solve", "xx", "--out", "tower.png").refused("no .png file")
    assert not Path("tower.png").exists()


def test_a_box_alone_opens_the_start_screen_with_it(ubongo, box, monkeypatch):
    opened = []
    monkeypatch.setattr("sim.cli.commands.play._window", lambda **how: opened.append(how))
    assert ubongo("play", "family", "--box", box).code == 0
    assert opened == [{"kind": "family", "path": None, "box": Path(box)}]
    assert ubongo("play", "--box", "lost.toml").refused("no such file")

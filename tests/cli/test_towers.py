import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from sim import Scene, demo
from sim.cli.app import app

OWN_SET = '[[piece]]\nname = "[red]bar"\ncubes = [[0, 0, 0], [1, 0, 0]]\n'


def test_help_loads_no_heavy_library():
    code = "import sys, sim.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "numba", "pybullet", "matplotlib", "pyglet", "trimesh", "scipy"} & set(
        loaded.split()
    )


@pytest.mark.parametrize("command", [command.name for command in app.registered_commands])
def test_help_is_in_plain_words(ubongo, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "150")
    done = ubongo(command, "--help")
    assert done.code == 0 and f"ubongo {command}" in done.out
    assert not re.search(r"<(bool|int|float)|\[\[|\d{13}", done.out)


def test_bare_ubongo_without_a_display_runs_the_demo_and_overwrites_nothing(ubongo_process, tmp_path):
    (tmp_path / "ubongo-demo.png").write_text("mine")
    done = ubongo_process()
    assert (done.code, done.err) == (0, "")
    assert "no display" in done.out and "Gems" in done.out and "pybullet" not in done.out
    assert (tmp_path / "ubongo-demo.png").read_text() == "mine"
    assert len(Image.open(tmp_path / "ubongo-demo-2.png").getcolors(10**7)) > 1000
    assert len(Scene.load(tmp_path / "ubongo-demo-2.toml").pieces) >= 5


def test_the_demo_follows_its_seed_and_stands(ubongo):
    assert demo(1) == demo(1) != demo(2)
    (made,) = ubongo("demo", "--seed", 1, "--json").records
    (settled,) = ubongo("settle", made["scene"], "--json").records
    assert (settled["stood"], settled["base_ok"], settled["height"]) == (True, True, made["height"])
    assert Scene.load(made["scene"]).text() == Scene.parse(demo(1).text()).text()  # by HiGHS, and compiled


def test_check_reports_the_bad_files_and_does_the_others(ubongo):
    done = ubongo("check", "column", "missing.toml", "overhang-falls", "--json")
    assert done.refused("missing.toml: no such file")
    column, falls = map(json.loads, done.out.splitlines())
    assert (column["verdict"], column["tilt_deg"]) == ("stands", pytest.approx(9.462, abs=0.001))
    assert column["forces"][0]["newtons"] == pytest.approx([0, 0, 6 * 0.008 * 9.81])
    assert (falls["tilt_deg"], falls["falling"], falls["failing_step"]) == (None, [2], 2)
    assert falls["saving_slide"] == pytest.approx({"piece": 2, "dx": -0.15, "dy": 0}, abs=0.01)


def test_check_speaks_in_real_units(ubongo):
    words = " ".join(ubongo("check", "column", "overhang-falls", "wrong-base").out.split())
    for phrase in ("6 cubes (12 cm)", "0.167 g", "load (N)", "slide blue-ell", "Empty: (1, 0) in storey 1"):
        assert phrase in words


def test_a_users_pieces_and_giraffe(ubongo, tmp_path):
    (tmp_path / "set.toml").write_text(OWN_SET)
    (tmp_path / "scene.toml").write_text('board = "xx"\n' + OWN_SET)
    assert ubongo("check", "scene.toml").refused("no piece is called")
    assert "[red]bar" in ubongo("check", "scene.toml", "--pieces", "set.toml").out
    ubongo("settle", "scene.toml", "--pieces", "set.toml", "--out", "left.toml")
    assert ubongo("check", "left.toml", "--giraffe", "0,0.5,1,2", "--json").records[0]["gems"] == 3


def test_settle_saves_what_is_left(ubongo):
    (left,) = ubongo("settle", "overhang-falls", "--out", "left.toml", "--json").records
    assert (left["stood"], left["at_rest"], left["height"]) == (False, True, 2)
    for piece, placed in zip(left["pieces"], Scene.load("left.toml").pieces, strict=True):
        assert np.allclose(np.sort(piece["centres"], axis=0), np.sort(placed.centres, axis=0), atol=1e-5)


def test_an_output_that_would_lose_something_is_refused(ubongo, tmp_path):
    path = tmp_path / "tower.toml"
    Scene.load("overhang-falls").save(path)
    before = path.read_text()
    assert ubongo("settle", path, "--out", "tower.toml").refused("also an input")
    assert ubongo("settle", "missing.toml", "--out", path).refused("no such file")
    assert ubongo("settle", path, path, "--out", "two.toml").refused("one at a time")
    assert ubongo("settle", path, "--out", "no/folder.toml").refused("folder does not exist")
    assert ubongo("settle", path, "--out", tmp_path).refused("it is a folder")
    assert ubongo("settle", path, "--seconds", "nan").refused("time cap")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("tower.toml", before)]


def test_check_marks_what_is_caught_and_what_grips(ubongo):
    records = ubongo("check", "hook", "diamond-five-rough", "column", "--json").records
    marks = [(one["verdict"], one["caught"], one["needs_friction"]) for one in records]
    assert marks == [("stands", True, False), ("stands", False, True), ("stands", False, False)]


def test_a_box_wins_over_the_scene_and_an_option_over_the_box(ubongo, tmp_path):
    (tmp_path / "box.toml").write_text('cube_mm = 30\nbevel = 0.2\ngiraffe = "0, 18 cm, 19 cm"\n')
    (boxed,) = ubongo("check", "column", "--box", "box.toml", "--json").records
    (cut,) = ubongo("check", "column", "--box", "box.toml", "--bevel", 0.05, "--json").records
    assert (boxed["gems"], boxed["bevel"]) == (2, 0.2)
    assert np.tan(np.radians([boxed["tilt_deg"], cut["tilt_deg"]])) == pytest.approx([0.6 / 6, 0.9 / 6])
    assert ubongo("check", "column", "--bevel", 0.4).refused("bevel")


def test_a_bevel_may_have_a_unit_and_check_takes_a_friction(ubongo, tmp_path):
    (tmp_path / "box.toml").write_text("cube_mm = 30\n")
    for typed, more, cubes in (
        ("1.2mm", (), 0.06),
        ("1,2 MM", ("--box", "box.toml"), 0.04),
        ("0,1", (), 0.1),
    ):
        assert ubongo("check", "column", "--bevel", typed, *more, "--json").records[0]["bevel"] == cubes
    assert ubongo("check", "column", "--bevel", "1.2km").refused("bevel", "2mm")
    (slippery,) = ubongo("check", "column", "--friction", 0.1, "--json").records
    assert (slippery["gives"], slippery["tilt_deg"]) == ("slide", pytest.approx(5.7106, abs=1e-3))
    assert ubongo("check", "column", "hook", "--friction", -1).err.count("friction is") == 1


def test_check_says_why_a_tower_falls_and_that_it_is_sharp(ubongo, tmp_path):
    def said(*words):
        return " ".join(ubongo("check", *words).out.split())

    (tmp_path / "air.toml").write_text("[[piece]]\ncubes = [[0, 0, 2]]")
    (tmp_path / "ledge.toml").write_text("[[piece]]\ncubes = [[0, 0, 0]]\n[[piece]]\ncubes = [[0.6, 0, 1]]")
    assert "centre of mass is 2.0 mm beyond the edge" in said("ledge.toml")
    assert "centre of mass is 3.2 mm beyond the edge" in said("ledge.toml", "--bevel", "1.2mm")
    assert "nothing holds up piece 1" in said("air.toml")
    assert "would take a friction of 0.17" in said("diamond-five", "--friction", 0.1)
    assert "sharp" in said("air.toml") and "sharp" not in said("air.toml", "--bevel", 0.06)

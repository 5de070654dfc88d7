"""What a run's folder keeps: earlier formats, the box, and who played which rounds."""

import json
import shutil
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import numpy as np
import pytest

import sim
from sim import InputError
from sim.game.box import Box
from sim.study.campaigns import provenance
from sim.study.runs.folder import Run
from sim.study.runs.plan import plan_of
from sim.support.errors import InputWarning

SAMPLES = Path(__file__).parent.parent / "samples"
FIRST = {"board": "J2-01", "builder": ["child", "eager"], "seed": 1}
ONE = {"board": "J1-01", "builder": "careful"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.fixture
def first(tmp_path):
    return shutil.copytree(SAMPLES / "v1" / "run", tmp_path / "run")


def test_a_run_of_version_1_is_extended_and_says_which_rounds_come_from_which_model(first, ubongo):
    journal = (first / "journal.jsonl").read_bytes()
    command = ["stats", "--board", "J2-01", "--builder", "child,eager", "--seed", 1, "--out", first]
    result = ubongo(*command, "--rounds", 6, "--json")
    assert "rounds before number 4 come from model 1" in result.err
    assert [list(one.values()) for one in result.records[0]["models"]] == [[1, 0, 3], [3, 4, 5]]
    assert "rounds 0 to 3 come from model 1" in (first / "report.html").read_text("utf-8")
    assert (first / "journal.jsonl").read_bytes().startswith(journal)
    rows = sim.stats(8, out=first, **FIRST).to_pydict()
    assert (rows["height"][:4], rows["model"]) == ([9, 5, 12, 16], [1] * 4 + [3] * 4)
    assert [sim.replay_round(first, n).bevel for n in (3, 4)] == [0, 0.06]
    with pytest.raises(InputError, match=r"other settings \(bevel"):
        sim.stats(9, out=first, bevel=0.02, **FIRST)


def test_a_run_of_version_1_that_gets_no_new_round_keeps_its_head(first):
    head = (first / "run.json").read_bytes()
    assert sim.stats(4, out=first, **FIRST)["bevel"].to_pylist() == [0] * 4
    assert (first / "run.json").read_bytes() == head


@pytest.mark.parametrize("builders", [["child", "expert:name=eager"], ["child", "eager:slip=0.2:name=eager"]])
def test_a_run_of_version_1_refuses_another_builder_of_the_same_name(first, builders):
    with pytest.raises(InputError, match=r"other settings \(builders"):
        sim.stats(6, out=first, **FIRST | {"builder": builders})


@pytest.mark.filterwarnings("ignore::sim.support.errors.InputWarning")
def test_a_run_of_version_2_carries_its_box(tmp_path):
    run = shutil.copytree(SAMPLES / "v2" / "run", tmp_path / "run")
    box = Run.open(run).head.box
    scene = sim.replay_round(run, 1)
    assert (scene.cube_mm, scene.friction, scene.bevel, str(scene.board)) == (22, 0.4, 0.04, "###/.#.")
    assert "A cube is 2.2 cm" in sim.stats_report(run).read_text("utf-8")
    rows = sim.stats(6, builder="child,eager", seed=1, box=box, out=run).to_pylist()
    assert [row["height"] for row in rows[:4]] == [15.0, 8.0, 10.0, 15.0]
    assert all(row["gems"] == row["base_ok"] * box.giraffe.gems(row["height"]) for row in rows)
    other = Box.parse('cube_mm = 22\nfriction = 0.4\nbevel = 0.04\n[[puzzle]]\nboard = "xx/xx"')
    with pytest.raises(InputError, match=r"other settings \(boards"):
        sim.stats(6, builder="child,eager", seed=1, box=other, giraffe=box.giraffe, out=run)


def test_a_run_of_version_3_keeps_what_it_compares_and_draws(tmp_path, recwarn):
    run = shutil.copytree(SAMPLES / "v3" / "run", tmp_path / "run")
    request = {
        "builder": "child:slip=0.1..0.3:goal=8..12",
        "bevel": "0.04..0.1",
        "without": "none,red-domino",
    }
    rows = sim.stats(5, board=["J1-01", "J2-01"], out=run, **request).to_pylist()
    assert [(row["without"], row["pile"]) for row in rows[1:3]] == [
        ("none", "J2-01"),
        ("red-domino", "J1-01"),
    ]
    fall = next(row["round"] for row in rows if row["collapsed"])
    assert sim.check(sim.replay_round(run, fall, before_fall=True)).verdict != "stands"
    # The stored draws are those that are made today, by which the crowd's rounds are sorted.
    task_of = plan_of(builders=request["builder"], bevels=request["bevel"], boards="J1-01").tasks()
    assert (rows[0]["goal"], rows[0]["bevel"]) == (task_of(0).builder.goal, task_of(0).scene.bevel)
    assert "without red-domino" in sim.stats_report(run).read_text("utf-8")


def test_boards_that_a_run_has_pooled_stay_pooled(tmp_path):
    run, boards = tmp_path / "run", ["J1-01", "J2-01"]
    sim.stats(1, board=boards, builder="careful", out=run)
    head = json.loads((run / "run.json").read_text())
    del head["settings"]["choices"], head["cards"][1]["pile"]  # as version 2 stored it
    (run / "run.json").write_text(json.dumps(head | {"version": 2}))
    with pytest.warns(InputWarning, match="from one pile"):
        rows = sim.stats(3, board=boards, builder="careful", out=run).to_pydict()
    assert rows["deal"] == [0, 1, 2] and set(rows["board_id"]) == set(boards) and "pile" not in rows


@pytest.mark.parametrize("change", [{}, {"seed": 9}])
def test_a_run_without_its_journal_keeps_its_rows(tmp_path, change):
    sim.stats(3, out=tmp_path, **ONE)
    (tmp_path / "journal.jsonl").unlink()
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"journal\.jsonl is gone"):
        sim.stats(1, out=tmp_path, **ONE | change)
    assert contents(tmp_path) == before


def own_builder(limit=4, step="None"):
    """As a notebook makes one: from text that no file holds."""
    source = (
        f"import sim\nLIMIT = {limit}\ndef helper(): return {step}\n"
        "class Mine(sim.Builder):\n    def choose(self, *seen): return helper() if LIMIT else None"
    )
    names = {"__name__": "cell"}
    exec(source, names)
    return names["Mine"]()


@pytest.mark.parametrize("edit", [{"limit": 5}, {"step": "(None, 1)[0 * LIMIT]"}])
def test_a_builder_whose_code_was_edited_does_not_join_the_old_run(tmp_path, edit):
    sim.stats(1, board="J1-01", builder=own_builder(), out=tmp_path)
    assert len(sim.stats(2, board="J1-01", builder=own_builder(), out=tmp_path)) == 2
    with pytest.raises(InputError, match=r"other settings \(builders"):
        sim.stats(3, board="J1-01", builder=own_builder(**edit), out=tmp_path)


def test_a_resume_under_other_versions_is_said_once(tmp_path, recwarn):
    sim.stats(2, out=tmp_path, **ONE)
    head = json.loads((tmp_path / "run.json").read_text())
    head["stints"][0]["versions"]["numpy"] = "1.0"
    (tmp_path / "run.json").write_text(json.dumps(head))
    with pytest.warns(InputWarning, match=f"before number 2 .*numpy 1.0 is now {np.__version__}"):
        sim.stats(3, out=tmp_path, **ONE)
    sim.stats(4, out=tmp_path, **ONE)
    assert [one.first for one in Run.open(tmp_path).head.provenances] == [0, 2]
    assert not [one for one in recwarn if one.category is InputWarning]


@pytest.mark.parametrize(
    ("providers", "told"), [({"pybullet": ["pybullet-mm"]}, "9 (pybullet-mm)"), ({}, "unknown")]
)
def test_bullet_may_come_from_a_distribution_of_another_name(monkeypatch, providers, told):
    def version(name):
        if name == "pybullet":
            raise PackageNotFoundError(name)
        return "9"

    monkeypatch.setattr(provenance, "version", version)
    monkeypatch.setattr(provenance, "packages_distributions", lambda: providers)
    assert provenance.versions_here.__wrapped__()["pybullet"] == told


def test_the_call_takes_what_the_command_takes_and_what_numpy_gives():
    typed = sim.stats("4", seed="1", level="1", builder="child,eager", friction="0.3,0.5", giraffe="0, 9 cm")
    from_numpy = sim.stats(
        np.int64(4),
        seed=np.int64(1),
        level=np.arange(1, 2),
        builder=np.array(["child", "eager"]),
        friction=np.array([0.3, 0.5]),
        giraffe=np.array([0, 4.5]),
        workers=np.int32(1),
    )
    assert typed == from_numpy


@pytest.mark.parametrize(
    "name",
    ["rounds", "seed", "edition", "level", "board", "builder", "friction", "giraffe", "pieces", "box", "out"],
)
@pytest.mark.parametrize("odd", [object(), 2.5j, [None]])
def test_anything_else_is_our_error(name, odd):
    with pytest.raises(InputError):
        sim.stats(**{"rounds": 1, name: odd})


def test_a_piece_set_has_the_digest_under_which_stored_runs_know_it():
    box = Box().changed(pieces=sim.PieceSet.load(SAMPLES / "v1" / "pieces.toml"))
    assert plan_of(box=box, boards="xx").settings.pieces == "143619d13b3b54a0"

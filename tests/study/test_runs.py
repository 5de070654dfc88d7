import csv
import errno
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from made_up import mangled

import sim
from sim import InputError
from sim.study.campaigns.campaign import locked
from sim.study.runs.folder import Run
from sim.study.runs.measures import GEMS
from sim.study.runs.plan import plan_of
from sim.study.runs.summary import Summary
from sim.study.tally import difference
from sim.tower.verdict.judge import judge

EAGER = {"builder": "eager", "level": 2, "seed": 3}
ARGUMENTS = ["stats", "--builder", "eager", "--level", "2", "--seed", "3"]
ROUNDS = 60


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return folder, sim.stats(ROUNDS, out=folder, **EAGER)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_for_rounds(folder, rounds):
    journal, deadline = folder / "journal.jsonl", time.monotonic() + 120
    while not (journal.exists() and journal.read_bytes().count(b"\n") >= rounds):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(*arguments):
    command = [sys.executable, "-m", "sim", *ARGUMENTS, *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),  # off in the background
    )


def test_rows_add_up_and_replay(whole):
    folder, table = whole
    rows, releases = table.to_pylist(), pq.read_table(folder / "releases.parquet").to_pylist()
    assert [row["round"] for row in rows] == list(range(ROUNDS))
    assert len({row["board"] for row in rows[:25]}) == 25
    assert any(row["collapsed"] for row in rows)
    for row in rows:
        own = [release for release in releases if release["round"] == row["round"]]
        assert (len(own), any(release["fell"] for release in own)) == (row["releases"], row["collapsed"])
        assert row["height"] <= row["peak_height"]
        result = judge(sim.replay_round(folder, row["round"]))
        assert (result.base_ok, result.gems) == (row["base_ok"], row["gems"])
        assert result.height == pytest.approx(row["height"], abs=1e-5)
    assert all(r["simulated"] == (r["margin_deg"] is None or r["margin_deg"] < 0.5) for r in releases)


def test_a_wrong_base_earns_nothing_and_replays_as_wrong(tmp_path):
    for row in sim.stats(4, builder="careful:wrong_base=1", level=2, out=tmp_path).to_pylist():
        result = judge(sim.replay_round(tmp_path, row["round"]))
        assert (row["base_ok"], row["gems"]) == (result.base_ok, result.gems) == (False, 0)


def test_the_engines_tell_the_same_story(whole):
    slow, fast = sim.stats(30, engine="bullet", **EAGER).to_pydict(), whole[1].slice(0, 30).to_pydict()
    falls = np.add(slow["collapsed"], fast["collapsed"], dtype=int)
    assert (falls == 2).sum() >= 0.85 * (falls > 0).sum() > 0
    assert np.mean(slow["height"]) == pytest.approx(np.mean(fast["height"]), abs=0.3)


def test_a_run_extends_past_a_torn_line_and_a_shorter_one_loses_nothing(whole, tmp_path):
    sim.stats(7, out=tmp_path, **EAGER)
    journal = tmp_path / "journal.jsonl"
    journal.write_bytes(journal.read_bytes()[:-50])
    assert sim.stats(12, out=tmp_path, **EAGER) == whole[1].slice(0, 12)
    assert sim.stats(3, out=tmp_path, **EAGER) == whole[1].slice(0, 3)
    assert len(Run.open(tmp_path)) == 12


def test_ctrl_c_and_a_kill_lose_nothing_and_leave_no_worker(whole, tmp_path):
    folder = tmp_path / "a run with spaces and Zoë"
    with start("--rounds", 5000, "--workers", 2, "--out", folder) as run:
        wait_for_rounds(folder, 4)
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate(timeout=60)
    assert (run.returncode, "same command" in errors, "Traceback" in errors) == (130, True, False)
    with start("--rounds", 5000, "--workers", 2, "--out", folder) as run:
        wait_for_rounds(folder, len(Run.open(folder)) + 4)
        workers = psutil.Process(run.pid).children()
        run.kill()
        run.communicate(timeout=60)  # the pipes close only when every worker has gone
    assert len(workers) >= 2
    assert "unfinished: it has" in Run.open(folder).unfinished()
    assert sim.stats(ROUNDS, out=folder, **EAGER) == whole[1]
    assert Run.open(folder).unfinished() is None
    assert contents(folder)["journal.jsonl"].startswith(contents(whole[0])["journal.jsonl"])


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_rows(whole, tmp_path):
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, processes=True) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "dask", "worker", address, "--host", "127.0.0.1", "--nthreads", "1"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
        workers = [subprocess.Popen([*command, "--no-nanny", "--no-dashboard"], **quiet) for _ in range(2)]
        try:
            with Client(address) as client:
                client.wait_for_workers(2, timeout=120)
            with start("--rounds", ROUNDS, "--scheduler", address, "--out", tmp_path / "run") as run:
                wait_for_rounds(tmp_path / "run", 8)
                workers[0].kill()
                assert len(Run.open(tmp_path / "run")) < ROUNDS
                _, errors = run.communicate(timeout=200)
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert run.returncode == 0, errors
    assert pq.read_table(tmp_path / "run" / "rounds.parquet") == whole[1]


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch):
    import socket

    monkeypatch.setattr("sim.study.campaigns.cluster._PATIENCE", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            sim.stats(1, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}", **EAGER)


def test_a_folder_of_another_run_or_in_use_is_refused_untouched(whole, tmp_path):
    before = contents(whole[0])
    with pytest.raises(InputError, match=r"other settings \(seed, frictions"):
        sim.stats(5, out=whole[0], **EAGER | {"seed": 4, "friction": 0.3})
    assert contents(whole[0]) == before
    with locked(tmp_path), pytest.raises(InputError, match="another run is writing"):
        sim.stats(1, out=tmp_path, **EAGER)
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        sim.stats(1, out=tmp_path, **EAGER)


def test_a_full_disk_is_told_and_the_run_goes_on_later(whole, tmp_path, monkeypatch):
    sim.stats(2, out=tmp_path, **EAGER)
    really_open = Path.open

    def open_on_a_full_disk(path, mode="r", **more):
        file = really_open(path, mode, **more)
        if mode == "ab":
            write = file.write

            def half(data):
                write(data[:100])
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

            file.write = half
        return file

    with monkeypatch.context() as patch, pytest.raises(InputError, match="disk is full"):
        patch.setattr(Path, "open", open_on_a_full_disk)
        sim.stats(5, out=tmp_path, **EAGER)
    assert sim.stats(5, out=tmp_path, **EAGER) == whole[1].slice(0, 5)


def test_any_damage_to_a_run_gives_a_scene_or_our_error(tmp_path):
    sim.stats(1, board="J1-01", builder="careful", out=tmp_path)
    sound = {name: (tmp_path / name).read_text() for name in ("run.json", "journal.jsonl")}
    wanted = sim.replay_round(tmp_path, 0)

    @given(mangled(sound["run.json"]), mangled(sound["journal.jsonl"]))
    def opens_or_is_refused(head, journal):
        for name, text in zip(sound, (head, journal), strict=True):
            (tmp_path / name).write_text(text)
            with suppress(InputError):
                assert sim.replay_round(tmp_path, 0) == wanted
            (tmp_path / name).write_text(sound[name])

    opens_or_is_refused()


def test_things_that_are_compared_share_boards_and_luck(tmp_path):
    twin = "careful:name=twin"
    table = sim.stats(24, builder=["careful", twin], level=1, hourglass=[90, 20], out=tmp_path).to_pydict()
    assert all(len(set(table["board"][n : n + 4])) == 1 for n in range(0, 24, 4))
    by = Summary(Run.open(tmp_path)).by
    assert difference(*(group[GEMS] for group in by("builder").values())).value == 0
    assert difference(*(group[GEMS] for group in by("hourglass").values())).high < 0


def test_any_setting_is_compared_on_the_same_deals(tmp_path):
    (tmp_path / "big.toml").write_text("cube_mm = 25\nfriction = 0.4\ngiraffe = [0, 5]")
    choices = {"box": f"standard,{tmp_path / 'big.toml'}", "bevel": "0,0.06", "without": "none,Red Domino"}
    rows = sim.stats(
        16, builder="careful", board=["J1-01", "J1-02"], out=tmp_path / "a", **choices
    ).to_pylist()
    keys = [(row["deal"], row["bevel"], row["box"], row["without"], row["pile"]) for row in rows]
    values = [0], [0, 0.06], ["standard", "big"], ["none", "red-domino"], ["J1-01", "J1-02"]
    assert keys == list(product(*values))
    for row in rows:
        scene, big = sim.replay_round(tmp_path / "a", row["round"]), row["box"] == "big"
        assert (scene.cube_mm, scene.friction) == ((25, 0.4) if big else (20, 0.5))
        assert (scene.bevel, row["board_id"]) == (row["bevel"], row["pile"]) and row["gems"] <= 5 - 3 * big
        assert row["without"] not in [placed.name for placed in scene.pieces]
    assert "bevel 0<br>minus bevel 0.06" in sim.stats_report(tmp_path / "a").read_text("utf-8")
    with pytest.raises(InputError, match=r"other settings \(without"):
        sim.stats(
            1, builder="careful", board=["J1-01", "J1-02"], out=tmp_path / "a", **choices | {"without": None}
        )


def test_a_board_that_needs_the_piece_left_out_is_named_and_earns_nothing(ubongo, tmp_path):
    (tmp_path / "two.toml").write_text(
        '[[piece]]\nname = "dot"\ncubes = [[0,0,0]]\n[[piece]]\nname = "slab"\n'
        "cubes = [[0,0,0],[1,0,0],[0,1,0],[1,1,0]]"
    )
    command = "stats --pieces two.toml --board xx --without each --builder expert:wrong_base=0 --rounds 6"
    (summary,) = ubongo(*command.split(), "--json").records
    assert summary["uncovered"] == {"without dot": [], "without slab": ["xx"]}
    assert [group["mean_valid_height"] for group in summary["groups"]] == [3, 2, None]


def test_each_deal_draws_its_figures_and_the_rows_hold_them():
    child = "child:slip=1..4mm:rebuilds=0..1:feels=false..true"
    rows = sim.stats(24, builder=child, level=1, bevel="0,04..0,1", hourglass="20..30,40").to_pydict()
    for column, low, high in (("hand_error", 0.05, 0.2), ("bevel", 0.04, 0.1)):
        drawn = rows[column]
        assert drawn[::2] == drawn[1::2] and len(set(drawn)) == 12 and low <= min(drawn) < max(drawn) <= high
    assert set(rows["rebuilds"]) == set(rows["feels"]) == {0, 1}
    assert set(rows["hourglass"][1::2]) == {40} and all(20 < one < 30 for one in rows["hourglass"][::2])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0,06", 0.06),
        ("1.2mm", 0.06),
        ("1,2 mm", 0.06),
        ("0,1mm", (0, 0.05)),
        ("1mm 2mm", (0.05, 0.1)),
        ("0.06..0.06", 0.06),
    ],
)
def test_a_bevel_is_read_as_people_type_it(typed, meant):
    settings = plan_of(bevels=typed).settings
    assert (settings.bevels or settings.bevel) == meant


def test_a_range_may_stand_in_a_list():
    assert list(map(str, plan_of(hourglasses="30,60..90,120").settings.hourglasses)) == [
        "30.0",
        "60..90",
        "120.0",
    ]


def test_the_tower_from_before_a_fall_is_the_one_that_falls(whole, ubongo):
    folder, table = whole
    falls = table["collapsed"].to_pylist()
    ubongo("replay", folder, "--round", falls.index(True), "--before-fall", "--out", "before.toml")
    scene = sim.Scene.load("before.toml")
    assert [sim.check(one).verdict == "stands" for one in (scene.without(-1), scene)] == [True, False]
    assert ubongo("replay", folder, "--round", falls.index(False), "--before-fall").refused("Nothing fell")


def test_editions_are_compared_on_the_same_board():
    rows = sim.stats(2, edition=["junior", "adult"], board="xx/xx", builder="expert").to_pylist()
    assert [(row["edition"], row["board"], row["best_height"]) for row in rows] == [
        ("junior", "##/##", 18),
        ("adult", "##/##", 18),
    ]


def test_the_command_with_a_users_builder_whose_name_stays_text(ubongo, tmp_path):
    (tmp_path / "mine.py").write_text("import sim\n\nclass Low(sim.Builder):\n    goal = 4\n")
    name = "=1+<b>$x$</b>"
    arguments = [
        "stats",
        "--rounds",
        6,
        "--level",
        1,
        "--builder",
        f"mine.py:Low:name={name}",
        "--builder",
        "child",
    ]
    (summary,) = ubongo(*arguments, "--csv", "--json").records
    with (tmp_path / "ubongo-stats" / "rounds.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["builder"] for row in rows[:2]] == ["'" + name, "child"]
    assert summary["mean_height"] == pytest.approx(np.mean([float(row["height"]) for row in rows]))
    low, high = summary["intervals"]["mean_height"]
    assert low < summary["mean_height"] < high
    page = (tmp_path / "ubongo-stats" / "report.html").read_text("utf-8")
    assert "&lt;b&gt;$x$" in page and name not in page and "models of players" in page
    assert "No new rounds" in ubongo(*arguments).out
    (row,) = ubongo("replay", "ubongo-stats", "--round", 3, "--out", "three.toml", "--json").records
    assert ubongo("check", "three.toml", "--json").records[0]["height"] == pytest.approx(row["height"])
    assert ubongo("replay", "ubongo-stats", "--round", 6).refused("no round 6")
    (tmp_path / "mine.py").write_text(
        "import sim\n\nclass Low(sim.Builder):\n    def base(*_):\n        1 / 0\n"
    )
    assert ubongo(*arguments, "--out", "ubongo-stats").refused("other settings (builders")
    assert ubongo(*arguments, "--out", "again").refused("mine.py, line 5: ZeroDivisionError")
    (tmp_path / "mine.py").write_text("import sim\n\nclass Low(sim.Builder):\n    goal = 5\n")
    assert ubongo(*arguments, "--out", "again", "--json").records[0]["rounds"] == 6


def test_a_run_in_which_nothing_is_built_still_has_a_report(ubongo):
    (summary,) = ubongo("stats", "--rounds", 1, "--hourglass", 1, "--json").records
    assert (summary["mean_height"], summary["mean_valid_height"], summary["base_ok_rate"]) == (0, None, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--rounds", 0], "number of rounds"),
        (["--workers", 0], "number of workers"),
        (["--edition", "mini"], "no towers"),
        (["--level", 9], "no level"),
        (["--level", 1, "--board", "xx"], "--board or from --level"),
        (["--board", "/".join(["x" * 8] * 8)], "has no junior base"),
        (["--friction", "nan"], "friction is a finite number"),
        (["--hand-error", "much"], "--hand-error"),
        (["--slip", "0.2..0.1"], "lower end first"),
        (["--bevel", "0.04.."], "both ends"),
        (["--bevel", "0..9"], "--bevel is a finite number from 0"),
        (["--builder", "child:wrong_base=0..2"], "wrong_base"),
        (["--without", "green-hok"], "green-hook"),
        (["--engine", "bulet"], "Did you mean 'bullet'"),
    ],
)
def test_a_bad_request_leaves_no_folder(ubongo, tmp_path, arguments, cause):
    assert ubongo("stats", *arguments).refused(cause)
    assert not list(tmp_path.iterdir())

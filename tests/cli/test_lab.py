import csv
import json
import re

import pytest
from blocks import block

from sim.parts.scene import Scene


def test_the_report_is_self_contained_and_names_stay_text(ubongo, tmp_path):
    names = "<script>x", "=$a_$"
    Scene([block((1, 1, 1), name=names[0]), block((1, 1, 2), (0.4, 0, 1), names[1])], note="<i>").save(
        tmp_path / "t.toml"
    )
    (record,) = ubongo("lab", "t.toml", "--builds", 20, "--json").records
    assert (record["verdict"], record["weakest_joint"]) == ("stands", "=$a_$ on <script>x")
    page = (tmp_path / record["report"]).read_text(encoding="utf-8")
    assert all(
        f"<h2>{head}" in page
        for head in ("Where it is weak", "Tilt", "Shake", "Building it", "The bevel", "Friction")
    )
    assert "<b>2.0 mm</b> inside the edge" in page
    assert not re.search(r'<script|<i>|(src|href)="(?!data:)', page)
    numbers = json.loads((tmp_path / "t-lab" / "lab.json").read_text())
    for name, rows in numbers["tables"].items():
        with (tmp_path / "t-lab" / f"{name}.csv").open(encoding="utf-8") as file:
            assert [list(row) for row in csv.DictReader(file)] == [list(row) for row in rows] != []
    assert "'=$a_$" in (tmp_path / "t-lab" / "steps.csv").read_text()


def test_a_falling_tower_gets_its_reason(ubongo, tmp_path):
    result = ubongo("lab", "overhang-falls", "--skip", "hand", "--out", "a.html")
    assert "To save it" in result.out
    assert [path.name for path in tmp_path.iterdir()] == ["a.html"]
    assert "beyond the edge of its support" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_the_frontier_saves_each_tower(ubongo, tmp_path):
    rod = '[[piece]]\nname = "{}"\ncubes = [[0, 0, 0], [1, 0, 0]]\n'
    (tmp_path / "set.toml").write_text(rod.format("a") + rod.format("b"))
    (record,) = ubongo("lab", "--frontier", "x", "--pieces", "set.toml", "--bevel", 0, "--json").records
    assert [row["height"] for row in record["towers"]][:2] == [4, 3]
    for row in record["towers"]:
        tower = Scene.load(tmp_path / "frontier" / f"tower-{row['tower']}.toml")
        assert max(placed.top for placed in tower.pieces) == pytest.approx(row["height"])
    for row in record["chances"]:
        assert Scene.load(tmp_path / "frontier" / f"{row['hand']}-{row['height']}.toml").top == row["height"]
    page = (tmp_path / record["report"]).read_text(encoding="utf-8")
    plots, hands = 2, 3
    assert page.count("<img") == len(record["towers"]) + plots + hands


def test_a_folder_with_other_work_is_left_alone(ubongo, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    assert ubongo("lab", "column", "--out", ".").refused("report.html")
    assert (tmp_path / "report.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "SCENE"),
        ("column --frontier xx", "either"),
        ("column --slip nan", "slip"),
        ("column --builds 0", "builds"),
        ("column --skip shaek", "'shake'"),
        ("column --out no/where", "folder"),
        ("--frontier xx --twist 3", "--twist"),
        ("--frontier xxx --edition mini", "junior or adult"),
    ],
)
def test_bad_input_writes_nothing(ubongo, tmp_path, line, words):
    assert ubongo("lab", *line.split()).refused(words)
    assert not list(tmp_path.iterdir())

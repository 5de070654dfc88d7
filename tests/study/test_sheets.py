import csv

import pytest

from sim.study.sheets import inert, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+x", "-x", "@SUM(A1)", " =1", "\tx"])
def test_a_formula_stays_text(text):
    assert inert(text) == "'" + text


def test_rows_read_back(tmp_path):
    rows = [{"name": 'Zoë, "Z"', "x": -1.5, "ok": True}, {"name": "", "x": None}]
    write_csv(tmp_path / "a.csv", ["name", "x", "ok"], rows)
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [["name", "x", "ok"], ['Zoë, "Z"', "-1.5", "true"], ["", "", ""]]

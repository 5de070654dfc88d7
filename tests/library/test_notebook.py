"""What a notebook shows, and the tour that the manual offers."""

import base64
import io
import json
import os
import re
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import sim

ROOT = Path(__file__).parents[2]
TOUR = ROOT / "docs" / "tour.ipynb"
SLOW_CALL = """
import time
from sim.library.calls import public

def slow(progress=None):
    for done in range(8):
        time.sleep(0.1)
        progress(done, 8)

public(slow, "slow")()
"""


def test_a_scene_is_a_picture_and_its_note_stays_text():
    html = replace(sim.Scene.load("column"), note="<script>x</script>")._repr_html_()
    picture = Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]+)', html)[1])))
    assert len(picture.getcolors(10**6)) > 1000
    assert "&lt;script&gt;" in html and "<script>" not in html


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: sim.Board.parse("xx/x."), "##/#."),
        (lambda: sim.find_puzzle("J1-05"), "J1-05"),
        (lambda: sim.Giraffe.standard(), "13 cubes"),
        (lambda: sim.Scene.load("hook").pieces[1], "green-corner"),
        (lambda: sim.check("hook"), "caught"),
        (lambda: sim.hint(sim.Scene.on("xx")), "<p>"),
        (lambda: sim.tallest("x", sim.narrowed("junior", "red-domino,blue-ell")), "level-lying"),
        (lambda: sim.frontier("xx", sim.narrowed("junior", "red-domino,blue-ell"), tilts=1), "tilt to spare"),
    ],
)
def test_things_show_themselves(make, words):
    assert words in make()._repr_html_()


def test_the_tour_is_stored_without_outputs():
    cells = [cell for cell in json.loads(TOUR.read_text("utf-8"))["cells"] if cell["cell_type"] == "code"]
    assert cells and all(not cell["outputs"] and cell["execution_count"] is None for cell in cells)


def test_the_tour_runs_from_the_wheel(installed, tmp_path):
    notebook = nbformat.read(TOUR, 4)
    tour = [cell for cell in notebook.cells if cell.cell_type == "code"]
    where, slow = nbformat.v4.new_code_cell("print(sim.__file__)"), nbformat.v4.new_code_cell(SLOW_CALL)
    notebook.cells += [where, slow]
    bars = []

    class Client(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            if cell is slow:
                bars.append(msg["content"].get("data", {}).get("text/html"))
            return super().process_message(msg, cell, cell_index)

    env = os.environ | {"PYTHONPATH": str(installed), "IPYTHONDIR": str(tmp_path / "ipython")}
    Client(notebook, timeout=280).execute(cwd=tmp_path, env=env)

    assert where.outputs[0].text.startswith(str(installed))
    results = [out for cell in tour for out in cell.outputs if out.output_type == "execute_result"]
    assert len(results) == 6 and all("text/html" in result.data for result in results)
    assert not [out for cell in tour for out in cell.outputs if out.get("name") == "stderr"]
    assert any("<progress" in bar for bar in bars if bar) and slow.outputs[0].data["text/html"] == ""

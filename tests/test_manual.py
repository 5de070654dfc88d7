"""The examples in the README and the manual work as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from sim import PieceSet, Scene
from sim.bots.builders import BUILDERS
from sim.parts.scene_file import shipped_scenes

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def opens_a_window(words):
    return words[:1] in ([], ["view"], ["play"]) and "--bots-only" not in words


@pytest.mark.parametrize(
    "block", [b for b in blocks(PAGES[0], "sh") if b.startswith("ubongo")], ids=lambda b: b[7:14]
)
def test_the_readmes_commands(ubongo, monkeypatch, block):
    monkeypatch.delenv("DISPLAY", raising=False)
    for line in block.splitlines():
        _, *words = shlex.split(line, comments=True)
        done = ubongo(*words)
        if words and opens_a_window(words):
            assert done.refused("no display"), line  # so all else about it was in order
        else:
            assert (done.code, bool(done.out)) == (0, True), done.err


@pytest.mark.parametrize(
    "block",
    [pytest.param(b, id=f"{page.name}-{n}") for page in PAGES for n, b in enumerate(blocks(page, "python"))],
)
def test_the_python_examples(block, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(compile(block, "example", "exec"), {"__name__": "__main__"})
    assert capsys.readouterr().out or list(tmp_path.iterdir())


def test_the_sample_files_of_the_reference():
    page = ROOT / "docs" / "reference.md"
    scene, pieces, _deck = blocks(page, "toml")
    assert (len(Scene.parse(scene).pieces), len(PieceSet.parse(pieces))) == (2, 1)
    assert all(f"`{name}`" in page.read_text("utf-8") for name in shipped_scenes())


def test_the_table_of_builders_is_the_code():
    rows = re.findall(
        r"^\| `(\w+)` \| [^|]+ \| (.*) \|$", (ROOT / "docs" / "statistics.md").read_text("utf-8"), re.M
    )
    assert dict(rows) == {
        name: " | ".join(str(getattr(b, name)).lower().removesuffix(".0") for b in BUILDERS.values())
        for name in vars(BUILDERS["eager"])
        if name != "name"
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], anchor


def test_every_picture_is_shown():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [path.name for path in (ROOT / "docs" / "img").iterdir() if f"img/{path.name}" not in manual] == []

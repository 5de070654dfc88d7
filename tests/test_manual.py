"""The examples in the README and the manual work as they are written."""

import re
import shlex
from pathlib import Path

import pytest
import typer

import sim
from sim import PieceSet, Scene
from sim.bots.builders import BUILDERS
from sim.cli.app import app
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


def test_every_shipped_scene_and_every_call_is_named():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in shipped_scenes() if f"`{name}`" not in manual] == []
    code = " ".join(
        re.findall(r"`[^`]+`", (ROOT / "docs" / "python.md").read_text("utf-8").replace("```", "`"))
    )
    assert [name for name in sim.__all__ if not re.search(rf"\b{name}\b", code)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_quoted_command_has_its_options(page):
    commands = typer.main.get_command(app).commands
    for name, rest in re.findall(r"(?:^|`)ubongo ([a-z]+)([^`#\n]*)", page.read_text("utf-8"), re.MULTILINE):
        known = {word for option in commands[name].params for word in (*option.opts, *option.secondary_opts)}
        assert set(re.findall(r"--[a-z-]+", rest)) <= {*known, "--help"}, name + rest


def test_the_table_of_folders_is_the_code():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("\n## ")[1]
    rows = dict(re.findall(r"^\| `([\w/]+)` \|.*\| (`.*`) \|$", page, re.MULTILINE))
    folders = {path.parent.name for path in (ROOT / "sim").glob("*/__init__.py")}
    assert {folder.split("/")[0] for folder in rows} == folders
    for folder, files in rows.items():
        assert all((ROOT / "sim" / folder / name.strip("`")).exists() for name in files.split(", ")), folder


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

"""No file of the package imports itself by way of others, not even late or only for its annotations."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import grimp

import sim


def circle_in(graph):
    """One circle of files, or None."""
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_the_package_has_no_circle_of_files():
    graph = grimp.build_graph("sim", cache_dir=None)
    assert len(graph.modules) > 100
    assert circle_in(graph) is None


def test_no_file_hides_an_import_of_ours_in_a_string():
    """Only the package itself may, for its public names, and it lists them as real imports too."""
    package = Path(sim.__file__).parent
    hidden = re.compile(r"""(import_module|__import__)\(\s*f?["'](sim\b|\.)""")
    files = [path for path in package.rglob("*.py") if hidden.search(path.read_text("utf-8"))]
    assert files == [package / "__init__.py"]


def test_a_circle_through_an_annotation_and_a_late_import_is_found(tmp_path, monkeypatch):
    (tmp_path / "ring").mkdir()
    (tmp_path / "ring/__init__.py").write_text("")
    (tmp_path / "ring/a.py").write_text("import typing\nif typing.TYPE_CHECKING:\n    import ring.b\n")
    (tmp_path / "ring/b.py").write_text("def late():\n    import ring.a\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert set(circle_in(grimp.build_graph("ring", cache_dir=None))) == {"ring.a", "ring.b"}

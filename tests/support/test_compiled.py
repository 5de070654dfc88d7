import errno
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from sim.support import first_start, loop_cache
from sim.support.compiled import compiled

INNER = """
from sim.support.compiled import compiled

@compiled
def step():
    return {step}
"""
OUTER = """
from loops import settings
from loops.inner import step
from sim.support.compiled import compiled

@compiled
def total():
    return step() + settings.START

def use_total():
    total()
"""
RUN = "from loops.outer import total; print(total(), sum(total.stats.cache_hits.values()))"
HELPED = """
import time
from pathlib import Path
from loops import inner, outer
from sim.support.first_start import compiling_beside

with compiling_beside(outer.use_total):
    inner.step()
while not list(Path(outer.total.stats.cache_path).glob("outer.total-*")):
    time.sleep(0.05)
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "loops"
    folder.mkdir()
    (folder / "outer.py").write_text(OUTER)
    (folder / "inner.py").write_text(INNER.format(step=1))
    (folder / "settings.py").write_text("START = 10")
    return folder


def start(package, code=RUN, **streams):
    paths = os.pathsep.join([str(package.parent), *sys.path])
    settings = {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", code]
    return subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True, **streams)


def result_and_hits(process):
    return process.communicate(timeout=200)[0].split()


def double(n):
    return 2 * n


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(loop_cache.numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(first_start, "_only_once", threading.Lock())
    return tmp_path / "cache"


def test_the_cache_notices_a_function_or_a_constant_that_changed_in_another_file(package):
    together = [start(package), start(package)]  # one compiles, and the other waits for it
    assert sorted(map(result_and_hits, together)) == [["11", "0"], ["11", "1"]]
    (package / "inner.py").write_text(INNER.format(step=2))
    assert result_and_hits(start(package)) == ["12", "0"]
    (package / "settings.py").write_text("START = 20")
    assert result_and_hits(start(package)) == ["22", "0"]


@pytest.mark.skipif(os.cpu_count() == 1, reason="needs a second core")
def test_a_helper_compiles_what_will_be_needed_next(package):
    assert result_and_hits(start(package, HELPED + RUN)) == ["11", "1"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_is_told_of_the_first_wait_alone(package):
    for expected in (True, False):
        screen, terminal = os.openpty()
        result_and_hits(start(package, stderr=terminal))
        os.write(terminal, b".")
        assert (b"Compiling" in os.read(screen, 1000)) == expected
        os.close(screen)
        os.close(terminal)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:200], lambda data: data[:900] + bytes(300) + data[1200:]],
    ids=["empty", "cut short", "zeroed in the middle"],
)
def test_a_damaged_file_is_compiled_again_and_mended(cache, capsys, damage):
    compiled(double)(1)
    (file,) = cache.rglob("*.loop")
    file.write_bytes(damage(file.read_bytes()))
    for hits in (0, 1):
        loop = compiled(double)
        assert loop(21) == 42 and sum(loop.stats.cache_hits.values()) == hits
    assert capsys.readouterr().err == ""


def test_a_full_disk_gets_one_warning_and_leaves_nothing_behind(cache, capsys, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    assert (compiled(double)(21), compiled(double)(0.5)) == (42, 1)
    assert capsys.readouterr().err.count("No space left on device") == 1
    assert not list(cache.rglob("*.loop"))


def test_a_folder_that_has_become_a_file_is_no_failure(cache, capsys):
    loop = compiled(double)
    folder = Path(loop.stats.cache_path)
    folder.rmdir()
    folder.touch()
    assert loop(21) == 42 and "NUMBA_CACHE_DIR" in capsys.readouterr().err


def test_without_a_place_for_a_cache_it_compiles_and_says_why_that_is_slow(cache, capsys):
    assert compiled(eval("lambda n: n + 1"))(1) == 2
    assert "every start is slow" in capsys.readouterr().err

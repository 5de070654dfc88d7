import os
import subprocess
import sys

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
"""
RUN = "from loops.outer import total; print(total(), sum(total.stats.cache_hits.values()))"


def test_compiling_needs_no_place_for_a_cache():
    assert compiled(eval("lambda n: n + 1"))(1) == 2


def test_the_cache_notices_a_function_or_a_constant_that_changed_in_another_file(tmp_path):
    package = tmp_path / "loops"
    package.mkdir()
    (package / "outer.py").write_text(OUTER)

    def result_and_hits():
        paths = os.pathsep.join([str(tmp_path), *sys.path])
        environment = os.environ | {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.check_output([sys.executable, "-c", RUN], env=environment, text=True).split()

    (package / "inner.py").write_text(INNER.format(step=1))
    (package / "settings.py").write_text("START = 10")
    assert result_and_hits() == ["11", "0"]
    assert result_and_hits() == ["11", "1"]
    (package / "inner.py").write_text(INNER.format(step=2))
    assert result_and_hits() == ["12", "0"]
    (package / "settings.py").write_text("START = 20")
    assert result_and_hits() == ["22", "0"]

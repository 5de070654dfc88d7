"""The wheel holds all that the program needs, wherever it is put."""

import json
import os
import subprocess
import sys


def test_the_wheel_runs_outside_the_checkout(installed, tmp_path):
    work = tmp_path / "my tówers"
    work.mkdir()

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=work, env=env, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ask(*arguments):
        return json.loads(run("-m", "sim", *arguments, "--json").splitlines()[-1])

    assert run("-c", "from sim.support.files import shipped; print(shipped())").startswith(str(installed))
    assert ask("demo")["base_ok"] and (work / "ubongo-demo.png").exists()
    assert ask("check", "good-tower")["gems"] == 5
    assert ask("play", "mini", "--bots-only", "--rounds", "1")["over"]
    assert ask("stats", "--rounds", "8", "--workers", "2")["rounds"] == 8
    assert (work / "ubongo-stats" / "report.html").stat().st_size > 50_000

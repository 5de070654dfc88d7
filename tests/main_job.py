"""What a user does first, with whichever `ubongo` this Python has installed. It needs no tools for testing.

python tests/main_job.py
"""

import asyncio
import json
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from guest import door_to

import sim

UBONGO = [sys.executable, "-m", "sim"]


def ask(folder, *arguments):
    """The last line of the command's JSON."""
    start = time.monotonic()
    done = subprocess.run([*UBONGO, *arguments, "--json"], cwd=folder, capture_output=True, timeout=1800)
    assert (done.returncode, done.stderr) == (0, b""), done.stderr.decode(errors="replace")
    print(f"{time.monotonic() - start:5.0f} s  ubongo {' '.join(arguments)}", flush=True)
    return json.loads(done.stdout.splitlines()[-1])


async def lay_a_piece_and_finish(url):
    async with door_to(url) as door:
        guest = await door.join("Zoë", easy=True)
        await guest.begin_and_lay(seconds=900)
        await guest.send("done")
        await guest.until(lambda state: state["party"]["phase"] == "measure", seconds=900)


def host_a_round(folder):
    """With piped input, as under a service manager."""
    options = ["--players", "person,careful", "--rounds", "1", "--seed", "1", "--out", "hosted.json"]
    command = [*UBONGO, "host", "junior", "--no-window", "--json", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        try:
            asyncio.run(lay_a_piece_and_finish(json.loads(host.stdout.readline())["url"]))
            assert json.loads(host.stdout.readline())["round"] == 1
            scores = json.loads(host.stdout.readline())["scores"]
            host.communicate(b"quit\n", timeout=120)
        finally:
            host.kill()
    assert host.returncode == 0 and ask(folder, "replay", "hosted.json")["scores"] == scores


def main(folder):
    assert ask(folder, "demo")["base_ok"] and (folder / "ubongo-demo.png").stat().st_size > 10_000
    assert ask(folder, "check", "good-tower")["gems"] == 5
    assert ask(folder, "settle", "good-tower")["gems"] == 5
    ask(folder, "tallest", "xxx/.x.", "--out", "tower.toml")
    assert ask(folder, "check", "tower.toml")["height"] == sim.Scene.load(folder / "tower.toml").top > 10
    assert ask(folder, "play", "mini", "--bots-only", "--rounds", "1")["over"]
    assert ask(folder, "stats", "--rounds", "8", "--workers", "2")["rounds"] == 8
    assert (folder / "ubongo-stats" / "report.html").stat().st_size > 50_000
    ask(folder, "print", "J1-07", "giraffe", "--out", "real.pdf")
    assert (folder / "real.pdf").read_bytes().startswith(b"%PDF")
    ask(folder, "export", "good-tower", "--out", "tower.stl")
    assert (folder / "tower.stl").stat().st_size > 10_000
    ask(folder, "dataset", "--towers", "2", "--size", "64", "--workers", "1", "--out", "towers")
    assert list((folder / "towers").rglob("*.parquet"))
    host_a_round(folder)


if __name__ == "__main__":
    print(
        f"Python {platform.python_version()} on {sys.platform}, with {Path(sim.__file__).parent}", flush=True
    )
    with tempfile.TemporaryDirectory(prefix="Zoë's towers ", ignore_cleanup_errors=True) as name:
        main(Path(name))
    print("The main job works.")

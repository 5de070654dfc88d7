"""Users' builders that go wrong, and terminals and pipes that do."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = sys.executable, "-m", "sim"
PLAY = "play", "--bots-only", "--rounds", "1", "--seed", "1", "--players", "mine.py:Mine", "--json"
STATS = "stats", "--rounds", "1", "--builder", "mine.py:Mine", "--json"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")


def write_builder(folder, body, top="pass"):
    lines = "import os, sys, time, sim", top, "class Mine(sim.Builder):", "    def base(self, *_):"
    Path(folder, "mine.py").write_text("\n".join(lines) + f"\n        {body}\n")


@pytest.mark.parametrize("command", [PLAY, STATS], ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("body", "top", "cause"),
    [
        ("1 / 0", "pass", "line 5: ZeroDivisionError"),
        ("yield 1 / 0", "pass", "line 5: ZeroDivisionError"),
        ("sys.exit(0)", "pass", "line 5: the builder called sys.exit()"),
        ("raise KeyboardInterrupt", "pass", "line 5: KeyboardInterrupt"),
        ("sim.Board.parse('')", "pass", "line 5: InputError"),
        ("while True: time.sleep(0.01)", "pass", "line 5: the builder has not answered for 1 s"),
        ("pass", "sys.exit('bye')", "line 2: the builder called sys.exit()"),
        ("pass", "def (", "line 2: SyntaxError"),
    ],
)
def test_a_failing_builder_gets_one_message(ubongo, monkeypatch, command, body, top, cause):
    if "while" in body:
        monkeypatch.setenv("UBONGO_BUILDER_SECONDS", "1")
    write_builder(".", body, top)
    result = ubongo(*command)
    assert result.refused(f"mine.py, {cause}") and result.err.count("\n") == 1 and not result.out


def test_a_base_that_is_no_list(ubongo):
    write_builder(".", "return 3")
    assert ubongo(*PLAY).refused("mine.py", "a list of Placed or None, and not int")


def test_what_a_builder_prints_stays_out_of_the_json(ubongo_process, tmp_path):
    write_builder(tmp_path, "print('thinking'); os.write(1, b'hard\\n')", top="print('loaded')")
    result = ubongo_process(*PLAY)
    assert len(result.records) == 2 and result.err.split() == ["loaded", "thinking", "hard"]


@posix
def test_the_first_ctrl_c_ends_a_builder_that_catches_everything(tmp_path):
    loop = (
        "while True:\n            try: print('stuck', flush=True); time.sleep(0.05)\n            except: pass"
    )
    write_builder(tmp_path, loop)
    with subprocess.Popen(
        [*COMMAND, *PLAY],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            assert process.stderr.readline() == b"stuck\n"
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 130 and b"Traceback" not in err and not out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["boards"], ["boards", "xx", "--json"], ["--help"], ["--version"]])
def test_a_full_standard_output(arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "No space left" in done.stderr


@posix
def test_a_pipe_without_a_reader_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "boards"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("closed", [1, 2])
def test_a_closed_stream_loses_only_what_is_printed(tmp_path, closed):
    command = [*COMMAND, "solve", "xx", "--out", "rested.toml", "--json"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, preexec_fn=lambda: os.close(closed))
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / "rested.toml").read_text().startswith("version")
    assert closed == 1 or json.loads(done.stdout)


def test_control_characters_do_not_reach_the_terminal(ubongo):
    name = "a\x1b[2J\x9bb.txt" if os.name == "posix" else "a\x9bb.txt"
    Path(name).write_text("xx/x.\nxx/xx")
    Path("scene.toml").write_text('note = "\\u001b]0;owned\\u0007"\n[[piece]]\ncubes = [[0, 0, 0]]')
    results = [ubongo("boards", name), ubongo("boards", f"no{name}"), ubongo("check", "scene.toml")]
    for result in results:
        assert "\ufffd" in result.out + result.err
        assert not set("\x1b\x9b\x07") & set(result.out + result.err)

"""`ubongo host` as a process of its own, on loopback."""

import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest
from guest import door_to
from hosted import WorkerInThisProcess, begin, room_for, seat_people
from phone import until

from sim.cli.host_terminal import commands_in
from sim.game.saved import load_game
from sim.game.setup import Setup
from sim.server.host import host
from sim.server.page_files import PAGE_FOLDER
from sim.support.errors import InputError


@pytest.fixture
def run_host(tmp_path):
    processes = []

    def run(*arguments, **environment):
        command = [sys.executable, "-m", "sim", "host", "--no-window", "--json", *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes.append(
            subprocess.Popen(command, cwd=tmp_path, env=os.environ | environment, text=True, **pipes)
        )
        return processes[-1], json.loads(processes[-1].stdout.readline())

    yield run
    for process in processes:
        process.kill()
        process.communicate()


def test_the_wheel_serves_the_whole_page(run_host, installed):
    (installed / "sim/server/page/mark.js").write_text("// only the wheel's copy has this")

    modules = [path.name for path in PAGE_FOLDER.iterdir()]

    async def fetch_all(url):
        async with door_to(url) as door:
            for name in ("mark.js", "jungle.jpg", "icons/gem.svg", "words/de.json", *modules):
                async with door.session.get(f"{door.origin}/{name}") as answer:
                    assert answer.status == 200

    asyncio.run(fetch_all(run_host("--port", 0, PYTHONPATH=str(installed))[1]["url"]))


def test_a_host_is_killed_and_its_players_go_on(run_host, ubongo, tmp_path):
    saved = tmp_path / "game.json"

    async def lay_a_tile(url):
        async with door_to(url) as door:
            guest = await door.join("Zoë", easy=True)
            return await guest.begin_and_lay(seconds=200)

    async def come_back_and_give_up(url, secret):
        async with door_to(url) as door:
            guest = await door.greet(secret=secret)
            pieces = (await guest.until(lambda state: state["tray"], seconds=200))["pieces0"]
            await guest.send("done")
            await guest.until(lambda state: state["party"]["phase"] == "measure")
            return pieces

    first, invitation = run_host("mini", "--port", 0, "--rounds", 1, "--seed", 1, "--out", saved)
    assert invitation["url"].startswith("http://127.0.0.1:") and invitation["code"] in invitation["url"]
    before = asyncio.run(lay_a_tile(invitation["url"]))
    until(lambda: saved.exists() and load_game(saved).rounds and load_game(saved).places[0].history)
    assert ubongo("host", "--no-window", "--resume", saved).refused("is being played already")
    first.kill()
    first.wait()

    second, again = run_host("--resume", saved)
    assert again == invitation
    pieces = asyncio.run(come_back_and_give_up(again["url"], before["you"]["secret"]))
    assert [piece[2:] for piece in pieces] == [piece[2:] for piece in before["pieces0"]]
    assert json.loads(second.stdout.readline())["round"] == 1
    assert json.loads(second.stdout.readline())["scores"] == load_game(saved).scores == [0, 2]
    assert second.communicate("quit\n", timeout=30) == ("", "") and second.returncode == 0


def test_a_busy_port_and_options_that_cannot_be_met_are_refused(ubongo):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert ubongo("host", "--no-window", "--port", port).refused(f"port {port} is in use")
    assert ubongo("host", "--no-window", "--players", "person,nobody").refused("nobody")
    assert ubongo("host", "--no-window", "--resume", "game.json", "--rounds", 2).refused("--rounds")


def test_the_terminal_pauses_frees_a_seat_and_gives_one_to_a_bot():
    room = room_for(players="person,eager")
    _, second = seat_people(room, "A", "B")
    match = begin(room)

    def typed(line):
        room.send(room.host, *commands_in(line, room.view(room.host)))
        return room.view(room.host)

    assert typed("pause").paused
    room.disconnect(second)
    view = [typed(line) for line in ("free b", "bot 2", "go")][-1]
    assert view.seats[1].can_be_taken and match.is_simulated(1) and not (view.paused or view.refusal)
    assert "already" in typed("bot 3").refusal.text
    for line, advice in (("bot 4", "2 is B"), ("free", "2 is B"), ("dance", "help"), ("go", "not paused")):
        with pytest.raises(InputError, match=advice):
            typed(line)


def test_a_program_hosts_a_game_and_gets_its_result(monkeypatch):
    monkeypatch.setattr("sim.server.host.Worker", WorkerInThisProcess)
    monkeypatch.setattr("sim.room.live_round.COUNTDOWN", 0.1)
    monkeypatch.setattr("sim.room.warm_up.WarmUp.before_all_else", lambda self, then: None)

    async def stop_at_once(url):
        async with door_to(url) as door:
            guest = await door.join("Zoë")
            await guest.send("ready")
            await guest.until(lambda state: state["tray"])
            await guest.send("done")
            await guest.until(lambda state: state["party"]["last"])

    with host(Setup("junior", "person", rounds=1), port=0) as table:
        asyncio.run(stop_at_once(table.url))
        game = table.wait()
    assert game.over and game.setup.seats[0].name == "Zoë"

"""Games with `--lan`, over a link with delay and loss. `.ci/release network` makes that and runs these."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest
from by_touch import finish_tower, is_filled, tap_hint
from phone import SMALL, Phone, until

from sim.game.saved import load_game
from sim.game.setup import Setup
from sim.room.room import Room
from sim.server.host import Host
from sim.support.worker import Worker

if "UBONGO_AIR" not in os.environ:
    pytest.exit("These tests listen beyond loopback, so they run only inside .ci/home-network.")

COMPUTER = "192.168.77.2"
ROUND_TRIP_MS = """(async () => {
    const times = []
    for (let n = 0; n < 9; n++) {
        const start = performance.now()
        await fetch('/', {method: 'HEAD', cache: 'no-store'})
        times.push(performance.now() - start)
    }
    return times.sort((a, b) => a - b)[4]
})()"""


@contextmanager
def out_of_reach():
    """Every packet is lost without a word, as behind a thick wall."""
    link = ["ip", "-n", os.environ["UBONGO_AIR"], "link", "set", "tap-a"]
    subprocess.run([*link, "nomaster"], check=True)
    try:
        yield
    finally:
        subprocess.run([*link, "master", "bridge-a"], check=True)


def test_the_command_invites_to_the_wi_fi_and_a_phone_joins(browser):
    command = [sys.executable, "-m", "sim", "host", "--lan", "--no-window", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as host:
        try:
            url = json.loads(host.stdout.readline())["url"]
            assert url.startswith(f"http://{COMPUTER}:8642/#")
            with closing(Phone(browser, SMALL)) as phone:
                phone.join(url, "Zoë")
                round_trip = phone.page.evaluate(ROUND_TRIP_MS)
                print(f"A round trip takes {round_trip:.0f} ms.")
                assert round_trip > 40 and not phone.page.evaluate("isSecureContext") and not phone.faults
        finally:
            host.communicate(b"quit\n", timeout=60)


@pytest.mark.timeout(900)
def test_two_phones_finish_a_game_although_the_wi_fi_fails_in_it(browser):
    setup = Setup("junior", "person,careful", seed=3, rounds=1, hourglass=900).completed()
    with (
        Host(Room.lobby(setup, Worker()), lan=True) as host,
        closing(Phone(browser, SMALL)) as zoe,
        closing(Phone(browser, SMALL)) as dad,
    ):
        phones = zoe, dad
        zoe.join(host.url, "Zoë")
        dad.join(host.url, "Dad")
        for phone in phones:
            phone.press("Everyone is here")
        until(lambda: host.view().phase == "build", seconds=300)
        for seat, phone in enumerate(phones):
            phone.wait_for("link.state.tray")
            tap_hint(host, phone, seat)

        with out_of_reach():
            until(lambda: all(seat.away for seat in host.view().seats[:2]))
            time.sleep(10)
        back = time.monotonic()
        until(lambda: not any(seat.away for seat in host.view().seats))
        print(f"Both phones were back {time.monotonic() - back:.1f} s after the Wi-Fi.")

        for seat, phone in enumerate(phones):
            phone.wait_for(f"link.state.tray && link.state.you.seat === {seat}")
            assert len(phone.state[f"pieces{seat}"]) == 1
            while not is_filled(host, seat):
                tap_hint(host, phone, seat)
            finish_tower(phone)
        for phone in phones:
            phone.press("Who has won?")
        for phone in phones:
            phone.sees("Play again")
            assert not phone.faults
        scores = host.ask(lambda room: room.game.scores)
    assert min(scores[:2]) >= 1
    assert load_game(host.view().path).scores == scores

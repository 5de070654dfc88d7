"""The host under four pointing seats while two towers fall, beside a bare aiohttp echo.

    python benchmarks/host.py
    LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -s "-screen 0 1280x720x24" python benchmarks/host.py --window

The host and the echo run in this process, and the four pages in another, all on loopback. Each page points
30 times a second, as the real one does. Host and echo take turns of one fall each, so that both meet the
same load on the machine. With --window the common table is open while the host has its turn, and a third
turn draws the same fall with no page connected.
"""

import argparse
import asyncio
import json
import math
import multiprocessing
import os
import tempfile
import threading
import time
from collections import defaultdict

import aiohttp
import numpy as np
from aiohttp import web

SEATS, FALLING = 4, (0, 1)
FRAMES = 60  # a second, at most
FALL = 1.5  # seconds in one turn


async def page(session, origin, secret, seat, seconds, rate):
    """The seconds from each pointing to its answer, and the bytes that came each second."""
    sent, delays, received = {}, [], 0
    async with session.ws_connect(f"{origin}/socket", origin=origin) as socket:

        async def listen():
            nonlocal received
            async for message in socket:
                now, parts = time.perf_counter(), json.loads(message.data)
                received += len(message.data)
                n = parts.get("hand", parts).get("n")
                for answered in [one for one in sent if n and one <= n]:  # an answer may cover several
                    delays.append(now - sent.pop(answered))

        await socket.send_json({"type": "hello", "version": 1, "code": "", "secret": secret})
        low, high = np.array(
            json.loads((await socket.receive()).data).get("view", {}).get("bounds", [[0] * 3] * 2)
        )
        middle = (low + high) / 2 - (1.5, 0, 0)
        listening = asyncio.create_task(listen())
        if not rate:
            await asyncio.sleep(0.5)  # until the other pages have arrived
            received = 0
        await asyncio.sleep(seat / SEATS / rate if rate else seconds)
        began = time.perf_counter()
        for n in range(1, round(seconds * rate) + 1):
            eye = np.add(middle, (3, -20, 16))
            along = np.add(middle, (1.5 * math.sin(n / 9), math.cos(n / 13), 0)) - eye
            text = json.dumps({"type": "point", "n": n, "start": eye.tolist(), "along": along.tolist()})
            sent[n] = time.perf_counter()
            await socket.send_str(text)
            await asyncio.sleep(began + n / rate - time.perf_counter())
        while sent:
            await asyncio.sleep(0.005)
        listening.cancel()
    return delays, received / seconds


def pages(pipe):
    async def visit(origin, secrets, seconds, rate):
        async with aiohttp.ClientSession() as session:
            visits = (page(session, origin, one, n, seconds, rate) for n, one in enumerate(secrets))
            return await asyncio.gather(*visits)

    for order in iter(pipe.recv, None):
        pipe.send(asyncio.run(visit(*order)))


def start_echo():
    async def echo(request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        async for message in socket:
            await socket.send_str(message.data)
        return socket

    loop = asyncio.new_event_loop()

    async def listen():
        return await loop.create_server(web.Server(echo, access_log=None), "127.0.0.1", 0)

    server = loop.run_until_complete(listen())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def time_the_aiming():
    """A list that gets the seconds of each call of the match's own aiming."""
    from sim.match.aim import Aim

    seconds, point = [], Aim.point

    def timed(aim, ray):
        began = time.perf_counter()
        point(aim, ray)
        seconds.append(time.perf_counter() - began)

    Aim.point = timed
    return seconds


def set_up_towers(party, topple):
    """Seven pieces of each board's best tower, and the eighth in the hand.

    On two towers the upper four are let go together, too high and too far to the side.
    """
    from sim.match.moves import Move
    from sim.server.messages import Back, Choose

    with party.lock:
        for seat, turn in enumerate(party.match.turns):
            tower, hand = party.match.game.places[seat].puzzle.tower.pieces, party.hand_of(seat)
            hand.follow(Back())
            turn.wait_for_rest()
            if seat in FALLING or not turn.scene.pieces:
                if turn.scene.pieces:
                    turn.play(Move.take(*range(len(turn.scene.pieces))))
                for placed in tower[:3] if seat in FALLING else tower[:-1]:
                    turn.play(Move.put(placed))
                    turn.wait_for_rest()
            hand.follow(Choose(hand.pieces.index(tower[-1].piece)))
        party.catch_up()
        for seat in FALLING if topple else ():
            for placed in party.match.game.places[seat].puzzle.tower.pieces[3:-1]:
                party.match.turns[seat].play(Move.put(placed.moved(0.8, 0.6, 2)))


def milliseconds(seconds):
    median, worst = 1000 * np.percentile(seconds, [50, 99])
    return f"median {median:.2f} ms, 99th percentile {worst:.2f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--falls", type=int, default=8)
    parser.add_argument("--rate", type=int, default=30, help="pointings a second from each page")
    parser.add_argument("--window", action="store_true")
    arguments = parser.parse_args()

    from sim.game.setup import Seat, Setup
    from sim.room.room import Party
    from sim.server.host import Host

    pipe, other_end = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=pages, args=(other_end,), daemon=True).start()
    party = Party(Setup("junior", "person", seed=3, hourglass=3600).completed())
    secrets = [party.join(Seat(f"Seat {n + 1}")).hand_out() for n in range(SEATS)]
    party.go_on()
    with Host(party, port=0) as host:
        while party.phase != "build":
            time.sleep(0.1)
        window = open_window(host) if arguments.window else None
        measure(host, window, pipe, secrets, arguments.falls, arguments.rate)
    pipe.send(None)


def open_window(host):
    from sim.viewer.app import App
    from sim.viewer.hosting.screen import show_common_table
    from sim.viewer.ui.window import Window

    shell = App(Window(size=(1280, 720)))
    shell.choices.muted = True
    show_common_table(shell, host)
    while shell.window.worker.busy:
        shell.window.frame()
        time.sleep(0.05)
    return shell.window


def measure(host, window, pipe, secrets, falls, rate):
    party, aiming = host.party, time_the_aiming()
    origins = {"host": host.url.split("/#")[0], "echo": start_echo()}
    delays, traffic, frames, moving = defaultdict(list), defaultdict(list), defaultdict(list), []

    def watch(name):
        """Draw frames, or merely wait, for one fall."""
        began, count = time.perf_counter(), 0
        while time.perf_counter() < began + FALL:
            due = time.perf_counter() + (1 / FRAMES if window else 0.1)
            if name == "host":
                moving.append(not any(party.match.turns[seat].at_rest for seat in FALLING))
            if window and name != "echo":
                window.frame()
                count += 1
            time.sleep(max(0.0, due - time.perf_counter()))
        frames[name].append(count / (time.perf_counter() - began))

    for fall in range(falls + 1):
        for name in ("echo", "host", "alone") if window else ("echo", "host"):
            set_up_towers(party, topple=name != "echo")
            if name == "alone":
                for chair in party.chairs:
                    chair.page = object()  # nobody is shown as missing
                watch(name)
                continue
            pipe.send((origins[name], secrets, FALL, rate))
            watch(name)
            for seconds, received in pipe.recv():
                delays[name] += seconds
                traffic[name].append(received)
        if not fall:  # the first has loaded what the others use
            for figures in (delays, traffic, frames, moving, aiming):
                figures.clear()
    aimed = list(aiming)
    set_up_towers(party, topple=False)
    time.sleep(0.5)
    pipe.send((origins["host"], secrets, 4.0, 0))
    at_rest = max(received for _, received in pipe.recv())

    print(f"{len(delays['host'])} pointings; both towers moved for {np.mean(moving):.0%} of the time")
    print(f"pointing to ghost  {milliseconds(delays['host'])}")
    print(f"bare echo          {milliseconds(delays['echo'])}")
    print(f"aiming alone       {milliseconds(aimed)}")
    for name, share in (("median", 50), ("99th percentile", 99)):
        ours, echo, aim = (np.percentile(one, share) for one in (delays["host"], delays["echo"], aimed))
        print(f"{name}: {ours / (3 * echo + aim):.2f} of three echoes plus the aiming (target: at most 1)")
    print(f"to the busiest seat: {max(traffic['host']) / 1000:.1f} kB/s, and {at_rest:.0f} B/s at rest")
    if window:
        served, alone = np.mean(frames["host"]), np.mean(frames["alone"])
        print(f"window: {served:.1f} fps with pages, {alone:.1f} without: {served / alone:.2f} (target: 0.8)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"UBONGO_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
        main()

"""The host under four pointing seats while two towers fall, beside a bare aiohttp echo.

    python benchmarks/host.py
    LIBGL_ALWAYS_SOFTWARE=1 xvfb-run -s "-screen 0 1280x720x24" python benchmarks/host.py --window

The host, the echo and the four pages each have a process, and all are on loopback.
 Each page points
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
from functools import partial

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


AIMING = []  # seconds for each call of the match's own aiming


def open_room(worker):
    from sim.game.setup import Setup
    from sim.match.aim import Aim
    from sim.room.commands import GoOn, Join
    from sim.room.room import Room

    def timed(aim, ray, point=Aim.point):
        began = time.perf_counter()
        point(aim, ray)
        AIMING.append(time.perf_counter() - began)

    Aim.point = timed
    room = Room.lobby(Setup("junior", "person", seed=3, hourglass=3600).completed(), worker)
    room.pages = [room.connect() for _ in range(SEATS)]
    for n, client in enumerate(room.pages):
        room.send(client, Join(f"Seat {n + 1}"))
    room.send(room.host, GoOn())
    return room


def in_the_room(question):
    from sim.server.process import _Served

    return _Served.host.ask(question)


def secrets_of(room):
    return [client.secret for client in room.pages]


def aiming_so_far(room):
    seconds, AIMING[:] = AIMING[:], []
    return seconds


def set_up_towers(room, topple):
    """Seven pieces of each board's best tower, and the eighth in the hand. Nobody is shown as missing.

    On two towers the upper four are let go together, too high and too far to the side.
    """
    from sim.match.moves import Move
    from sim.room.commands import Back, Choose

    for seat, turn in enumerate(room.round.turns):
        room.connect(room.pages[seat].secret)
        tower, hand = room.game.places[seat].puzzle.tower.pieces, room.round.hand_of(seat)
        hand.follow(Back())
        turn.wait_for_rest()
        if seat in FALLING or not turn.scene.pieces:
            if turn.scene.pieces:
                turn.play(Move.take(*range(len(turn.scene.pieces))))
            for placed in tower[:3] if seat in FALLING else tower[:-1]:
                turn.play(Move.put(placed))
                turn.wait_for_rest()
        hand.follow(Choose(list(turn.pieces).index(tower[-1].piece)))
    for seat in FALLING if topple else ():
        for placed in room.game.places[seat].puzzle.tower.pieces[3:-1]:
            room.round.turns[seat].play(Move.put(placed.moved(0.8, 0.6, 2)))


def milliseconds(seconds):
    median, worst = 1000 * np.percentile(seconds, [50, 99])
    return f"median {median:.2f} ms, 99th percentile {worst:.2f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--falls", type=int, default=8)
    parser.add_argument("--rate", type=int, default=30, help="pointings a second from each page")
    parser.add_argument("--window", action="store_true")
    arguments = parser.parse_args()

    from sim.server.process import HostProcess
    from sim.support.worker import Worker

    pipe, other_end = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=pages, args=(other_end,), daemon=True).start()
    link, echo = HostProcess(open_room, port=0), Worker(niceness=0)
    origins = {"host": link.invitation.url.split("/#")[0], "echo": echo.wait_for(start_echo)}
    while link.view.phase != "build":
        link.advance(0.1)
        time.sleep(0.1)
    window = open_window(link) if arguments.window else None
    measure(link, window, pipe, origins, arguments.falls, arguments.rate)
    pipe.send(None)
    link.close()


def open_window(link):
    from sim.viewer.app import App
    from sim.viewer.ui.window import Window

    app = App(Window(size=(1280, 720)))
    app.choices.muted = True
    app.enter(link, link.invitation)
    return app.window


def measure(link, window, pipe, origins, falls, rate):
    def ask(question, **given):
        return link._process.wait_for(partial(in_the_room, partial(question, **given)))

    secrets = ask(secrets_of)
    delays, traffic, frames, moving = defaultdict(list), defaultdict(list), defaultdict(list), []

    def watch(name):
        """Draw frames, or merely wait, for one fall."""
        began, count = time.perf_counter(), 0
        while time.perf_counter() < began + FALL:
            due = time.perf_counter() + (1 / FRAMES if window else 0.1)
            if name == "host":
                moving.append(not any(link.view.playing[seat].board.at_rest for seat in FALLING))
            if window and name != "echo":
                window.frame()
                count += 1
            else:
                link.advance(0.0)
            time.sleep(max(0.0, due - time.perf_counter()))
        frames[name].append(count / (time.perf_counter() - began))

    for fall in range(falls + 1):
        for name in ("echo", "host", "alone") if window else ("echo", "host"):
            ask(set_up_towers, topple=name != "echo")
            if name == "alone":
                watch(name)
                continue
            pipe.send((origins[name], secrets, FALL, rate))
            watch(name)
            for seconds, received in pipe.recv():
                delays[name] += seconds
                traffic[name].append(received)
        if not fall:  # the first has loaded what the others use
            for figures in (delays, traffic, frames, moving, ask(aiming_so_far)):
                figures.clear()
    aimed = ask(aiming_so_far)
    ask(set_up_towers, topple=False)
    time.sleep(0.5)
    pipe.send((origins["host"], secrets, 4.0, 0))
    at_rest = max(received for _, received in pipe.recv())

    print(f"{len(delays['host'])} pointings; both towers moved for {np.mean(moving):.0%} of the time")
    print(f"pointing to ghost  {milliseconds(delays['host'])}")
    print(f"bare echo          {milliseconds(delays['echo'])}")
    print(f"aiming alone       {milliseconds(aimed)}")
    for name, share in (("median", 50), ("99th percentile", 99)):
        ours, echo, aim = (np.percentile(one, share) for one in (delays["host"], delays["echo"], aimed))
        print(f"{name}: {ours / (3 * echo + aim):.2f} of three echoes plus the aiming")
    print(f"to the busiest seat: {max(traffic['host']) / 1000:.1f} kB/s, and {at_rest:.0f} B/s at rest")
    if window:
        served, alone = np.mean(frames["host"]), np.mean(frames["alone"])
        print(f"window: {served:.1f} fps with pages, {alone:.1f} without: {served / alone:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"UBONGO_HOME": home, "OPENBLAS_NUM_THREADS": "1"}
        import host  # under this name, the other processes can import what they are sent

        host.main()

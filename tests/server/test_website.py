import asyncio
import json

import aiohttp
import numpy as np
import pytest
from guest import door_to, from_above
from yarl import URL

from sim.server import limits
from sim.server.page_files import PAGE_FOLDER
from sim.server.visitor import Visitor


@pytest.fixture
def visit(hosting):
    """Run a coroutine function with the door of a new host, and that host."""

    def run(scenario, *arguments, **options):
        async def at_the_door():
            async with door_to(host.url) as door:
                await scenario(door, host)

        host = hosting(*arguments, **options)
        asyncio.run(at_the_door())

    return run


async def two_builders(door):
    guests = [await door.join(name) for name in "AB"]
    for guest in guests:
        await guest.send("ready")
    for guest in guests:
        await guest.until(lambda state: state["tray"])
    return guests


async def status(door, path, method="GET", **headers):
    async with door.session.request(method, URL(door.origin + path, encoded=True), headers=headers) as answer:
        return answer.status


def test_only_the_pages_own_files_are_served(visit):
    async def scenario(door, host):
        for path in ("/", *(f"/{file.name}" for file in PAGE_FOLDER.iterdir()), "/faces/owl-cheer.svg"):
            assert await status(door, path) == 200
        for path in ("/../host.py", "/%2e%2e/host.py", "/icons/../main.js", "/page", "/meshes/0", "/icons/"):
            assert await status(door, path) == 404
        assert await status(door, "/", "POST") == 405

    visit(scenario)


def test_another_sites_name_or_page_is_refused(visit):
    async def scenario(door, host):
        assert await status(door, "/", Host=f"localhost:{host.port}") == 200
        assert await status(door, "/", Host=f"other.test:{host.port}") == 403
        assert await status(door, "/", Origin="http://other.test") == 403
        for origin in (None, "null", "http://other.test", f"http://127.0.0.1:{host.port + 1}"):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await door.session.ws_connect(f"{door.origin}/socket", origin=origin)

    visit(scenario)


def test_nothing_is_told_without_the_code_and_a_guesser_cannot_lock_a_player_out(visit):
    async def scenario(door, host):
        secret = (await door.join("A")).state["you"]["secret"]
        for reason in ["code"] * 5 + ["slow"]:
            stranger = await door.greet(code="x", secret="y")
            await stranger.farewell()
            assert stranger.state == {"closed": reason}
        back = await door.greet(secret=secret)
        assert (await back.until(lambda state: state["you"]))["you"]["seat"] == 0
        assert len(secret) >= 43

    visit(scenario)


def test_a_page_of_another_version_is_told_so(visit):
    async def scenario(door, host):
        assert await (await door.greet(version=2, novelty=True)).farewell() == "version"

    visit(scenario)


def test_a_seat_moves_only_itself_and_a_watcher_moves_nothing(visit):
    async def scenario(door, host):
        first, second = await two_builders(door)
        watcher = await door.greet()
        for guest in (watcher, second):
            await guest.send("look", seat=0)
            await guest.send("join", name="C", seat=0)
            await guest.send("choose", piece=0)
            await guest.send("lay")
            await guest.send("done")
        state = await watcher.until(lambda state: not state["party"]["seats"][1]["building"])
        assert [(seat["laid"], seat["building"]) for seat in state["party"]["seats"]] == [
            (0, True),
            (1, False),
        ]
        assert state["you"] == {"seat": None, "secret": None, "choosing": None}
        assert first.state["you"]["secret"] not in json.dumps([state, second.state])

    visit(scenario)


def test_a_second_page_of_a_seat_takes_over_with_the_piece_in_hand(visit):
    async def scenario(door, host):
        first, _ = await two_builders(door)
        await first.send("choose", piece=2)
        await first.until(lambda state: state["hand"]["held"])
        again = await door.greet(secret=first.state["you"]["secret"])
        assert await first.farewell() == "elsewhere"
        state = await again.until(lambda state: state["tray"])
        assert state["tray"]["chosen"] == 2 and not state["party"]["seats"][0]["away"]

    visit(scenario)


def test_a_bad_message_ends_that_connection_alone(visit):
    ray = '{"type": "point", "start": [%s, 0, 9], "along": [0, 0, %s]}'
    texts = [ray % ("NaN", -1), ray % ("1e999", -1), ray % (0, 0), "[" * 1000, '{"type": "put"}', ""]
    texts += ['{"type": "join", "name": "x", "bot": "mine.py:Mine"}', '{"type": "choose", "piece": -1}']

    async def scenario(door, host):
        first, second = await two_builders(door)
        secret = second.state["you"]["secret"]
        for text in [*texts, b"binary", " " * (limits.MESSAGE_BYTES + 1)]:
            guest = await door.greet(secret=secret)
            await (guest.socket.send_str if isinstance(text, str) else guest.socket.send_bytes)(text)
            assert await guest.farewell() == (None if len(text) > limits.MESSAGE_BYTES else "message")
        await first.send("point", n=7, **from_above(0.5, 0.5))
        await first.until(lambda state: state["hand"]["n"] == 7)

    visit(scenario)


def test_too_many_messages_pages_and_connections_are_refused(visit, monkeypatch):
    async def scenario(door, host):
        chatterer = await door.greet()
        for n in range(2 * int(limits.MESSAGE_BURST)):
            await chatterer.send("point", n=n, **from_above(0, 0))
        assert await chatterer.farewell() == "rate"
        await asyncio.sleep(0.1)
        guests = [await door.greet() for _ in range(limits.PAGES_PER_DEVICE)]
        await guests[-1].until(lambda state: state["party"])
        assert await (await door.connect()).farewell() == "full"
        monkeypatch.setattr(limits, "CONNECTIONS", limits.PAGES_PER_DEVICE)
        with pytest.raises(aiohttp.ClientError):
            await status(door, "/")

    visit(scenario)


def test_a_connection_that_says_nothing_is_closed(visit, monkeypatch):
    monkeypatch.setattr(limits, "GREETING_SECONDS", 0.3)

    async def scenario(door, host):
        reader, writer = await asyncio.open_connection("127.0.0.1", host.port)
        assert await asyncio.wait_for(reader.read(), 5) == b""
        writer.close()
        assert await (await door.connect()).farewell() is None

    visit(scenario)


def test_a_page_that_takes_nothing_in_stalls_nobody(visit, monkeypatch):
    async def scenario(door, host):
        first, _ = await two_builders(door)

        async def stuck_in_seat_two(visitor, parts, send=Visitor._send):
            if visitor.room.seat_of(visitor._client) == 1:
                await asyncio.Event().wait()
            await send(visitor, parts)

        monkeypatch.setattr(Visitor, "_send", stuck_in_seat_two)
        await first.send("choose", piece=0)
        await first.send("lay")
        await first.until(lambda state: state["pieces0"] and state["sand"]["left"] < 89)

    visit(scenario)


def test_a_table_at_rest_sends_next_to_nothing(visit):
    async def scenario(door, host):
        first, _ = await two_builders(door)
        await first.until(lambda state: state["sand"]["left"] == 89)
        before = first.received
        await first.until(lambda state: state["sand"]["left"] == 88)
        assert first.received - before < 50

    visit(scenario)


def test_a_mesh_is_the_piece(visit):
    async def scenario(door, host):
        first, _ = await two_builders(door)
        domino = first.state["tray"]["pieces"][0]
        async with door.session.get(f"{door.origin}/meshes/{domino['item'][0]}") as answer:
            corners = np.frombuffer(await answer.read(), "<f4").reshape(-1, 6)[:, :3]
        assert domino["name"] == "red-domino"
        assert sorted(np.ptp(corners, axis=0)) == pytest.approx([1, 1, 2])

    visit(scenario)

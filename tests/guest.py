"""A client of the host that speaks its messages without a browser."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp

from sim.server.messages import VERSION


def from_above(x, y):
    """The fields of a ray that comes straight down on a point."""
    return {"start": [x, y, 40], "along": [0, 0, -1]}


class Guest:
    def __init__(self, socket):
        self.socket, self.state, self.received = socket, {}, 0

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def hear(self):
        """One message, or None once the connection has ended."""
        message = await self.socket.receive()
        if message.type is not aiohttp.WSMsgType.TEXT:
            return None
        self.received += len(message.data)
        parts = message.json()
        self.state |= parts
        return parts

    async def until(self, condition, seconds=60):
        async with asyncio.timeout(seconds):
            while not (self.state and condition(self.state)):
                assert await self.hear() is not None, f"sent away: {self.state.get('closed')}"
        return self.state

    async def begin_and_lay(self, seconds):
        """Start the game, wait so long for its first round, and lay the first piece of the tray."""
        await self.send("ready")
        await self.until(lambda state: state["tray"], seconds)
        await self.send("choose", piece=0)
        await self.send("lay")
        return await self.until(lambda state: state["pieces0"])

    async def farewell(self):
        """Why the host ends the connection."""
        async with asyncio.timeout(10):
            while await self.hear() is not None:
                pass
        return self.state.get("closed")


class Door:
    def __init__(self, session, url):
        self.session = session
        self.origin, self.code = url.split("/#")

    async def connect(self):
        return Guest(await self.session.ws_connect(f"{self.origin}/socket", origin=self.origin))

    async def greet(self, **changes):
        guest = await self.connect()
        await guest.send("hello", **{"version": VERSION, "code": self.code} | changes)
        return guest

    async def join(self, name, **choices):
        guest = await self.greet()
        await guest.send("join", name=name, **choices)
        await guest.until(lambda state: state["you"]["seat"] is not None)
        return guest


@asynccontextmanager
async def door_to(url):
    async with aiohttp.ClientSession() as session:
        yield Door(session, url)

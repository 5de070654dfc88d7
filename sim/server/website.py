"""The host's answers to a browser: the page's files, meshes and the socket, each behind the same checks."""

import asyncio
import logging
from collections.abc import Iterable

from aiohttp import web

from sim.room.room import Room
from sim.server import limits
from sim.server.guards import Doorkeeper
from sim.server.meshes import packed
from sim.server.page_files import page_file
from sim.server.parts import Parts
from sim.server.visitor import Visitor, say_farewell

_HEARTBEAT = 5.0  # seconds of silence before a ping; a phone that has not answered in half of that is away
_IDLE = 10.0  # seconds for which a connection that has fetched a file is kept for the next
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cross-Origin-Resource-Policy": "same-origin"}
_ONLY_OUR_OWN = "default-src 'self'; connect-src 'self' ws://{host}; frame-ancestors 'none'; base-uri 'none'"
_WEB_PORT = 80  # which a browser leaves out of the address

# A browser that tries HTTPS first, as many do, is no reason to fill the host's terminal.
_quiet = logging.getLogger(f"{__name__}.requests")
_quiet.addHandler(logging.NullHandler())
_quiet.propagate = False


class _Refusal(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.close()


class Website:
    """`names` are those by which a browser may call this machine. Make it in the running event loop."""

    def __init__(self, room: Room, names: Iterable[str], port: int) -> None:
        self.hosts = {name if port == _WEB_PORT else f"{name}:{port}" for name in names}
        self.room, self.parts, self.doorkeeper = room, Parts(), Doorkeeper(room.code)
        self.visitors: set[Visitor] = set()
        self._silent: set[web.RequestHandler] = set()
        self._server = web.Server(self._answer, logger=_quiet, access_log=None, keepalive_timeout=_IDLE)

    def connection(self) -> asyncio.Protocol:
        """For each new connection. One that asks for nothing is closed after a while."""
        if len(self._server.connections) >= limits.CONNECTIONS:
            return _Refusal()
        handler = self._server()
        self._silent.add(handler)
        asyncio.get_running_loop().call_later(limits.GREETING_SECONDS, self._close_if_silent, handler)
        return handler

    def _close_if_silent(self, handler: web.RequestHandler) -> None:
        if handler in self._silent:
            self._silent.remove(handler)
            handler.force_close()

    async def tell_everyone(self) -> None:
        """One after another, so that a pointing need not wait for them all."""
        for visitor in list(self.visitors):
            visitor.wake()
            await asyncio.sleep(0)

    async def close(self) -> None:
        for visitor in self.visitors:
            visitor.send_away("ended")
        await asyncio.sleep(0.05)
        self._server.pre_shutdown()
        await self._server.shutdown(timeout=0.5)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        self._silent.discard(request.protocol)
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        # Another site's name can be made to lead here, and another site's page can open a socket to here.
        if host not in self.hosts:
            return web.Response(status=403, text="Open the address that the computer shows.")
        if origin != f"http://{host}" and (origin is not None or request.path == "/socket"):
            return web.Response(status=403, text="Only the game's own page may ask.")
        if request.method not in ("GET", "HEAD"):
            return web.Response(status=405, headers={"Allow": "GET, HEAD"})
        if request.path == "/socket":
            return await self._visit(request)
        if request.path.startswith("/meshes/"):
            return await self._mesh(request.path.removeprefix("/meshes/"))
        return await self._file(request, host)

    async def _file(self, request: web.BaseRequest, host: str) -> web.Response:
        file = await asyncio.to_thread(page_file, request.path)
        if file is None:
            return web.Response(status=404, text="There is no such page.")
        headers = _HEADERS | {"Content-Type": file.kind, "ETag": file.tag, "Cache-Control": "no-cache"}
        if file.kind.startswith("text/html"):
            headers["Content-Security-Policy"] = _ONLY_OUR_OWN.format(host=host)
        elif file.kind.startswith(("image/", "audio/")):
            headers["Cache-Control"] = "max-age=3600"  # a face must not blink while it is asked about again
        if request.headers.get("If-None-Match") == file.tag:
            return web.Response(status=304, headers=headers)
        return web.Response(body=file.content, headers=headers)

    async def _mesh(self, name: str) -> web.Response:
        model = self.parts.meshes.called(name)
        if model is None:
            return web.Response(status=404, text="There is no such mesh.")
        headers = _HEADERS | {
            "Content-Encoding": "gzip",
            "Cache-Control": "private, max-age=86400, immutable",
        }
        return web.Response(body=await asyncio.to_thread(packed, model), headers=headers)

    async def _visit(self, request: web.BaseRequest) -> web.StreamResponse:
        socket = web.WebSocketResponse(
            heartbeat=_HEARTBEAT, max_msg_size=limits.MESSAGE_BYTES, compress=False
        )
        if not socket.can_prepare(request):
            return web.Response(status=400, text="This address is the page's socket.")
        await socket.prepare(request)
        visitor = Visitor(socket, request.remote or "", self.room, self.parts)
        of_this_device = sum(1 for other in self.visitors if other.device == visitor.device)
        if len(self.visitors) >= limits.PAGES or of_this_device >= limits.PAGES_PER_DEVICE:
            await say_farewell(socket, "full")
            return socket
        self.visitors.add(visitor)
        try:
            await visitor.serve(self.doorkeeper)
        finally:
            self.visitors.remove(visitor)
        return socket

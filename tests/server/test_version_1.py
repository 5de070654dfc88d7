"""A client that knows only the messages of the first release."""

import asyncio

import pytest
from guest import door_to, from_above

TEXT, NUMBER, NOTHING = (str,), (int, float), (type(None),)
FLAG, LIST = (bool,), (list,)

# What release 46f3e04 sent. A list of fields stands for a list of such objects.
SEAT = (
    dict.fromkeys(("name", "face", "colour"), TEXT)
    | dict.fromkeys(("adult", "easy", "handicap", "bot", "open", "away", "ready"), FLAG)
    | dict.fromkeys(("wins", "building", "filled", "falling"), FLAG)
    | dict.fromkeys(("score", "points", "height", "laid"), NUMBER)
)
RELEASED = {
    "you": {"seat": NUMBER + NOTHING, "secret": TEXT + NOTHING},
    "refused": TEXT,
    "party": dict.fromkeys(("flat", "paused", "window", "room", "last"), FLAG)
    | dict.fromkeys(("wait", "caller"), NUMBER + NOTHING)
    | {"phase": TEXT, "trouble": TEXT, "round": NUMBER, "rounds": NUMBER, "faces": LIST, "seats": [SEAT]},
    "sand": {"left": NUMBER, "whole": NUMBER},
    "hand": {"n": NUMBER, "held": LIST + NOTHING, "ghost": LIST, "anchor": LIST, "lift": LIST},
    "tray": dict.fromkeys(("chosen", "hints"), NUMBER + NOTHING)
    | {"hint": TEXT, "marks": LIST, "gems": NUMBER, "refused": LIST}
    | {"pieces": [{"name": TEXT, "item": LIST, "spare": FLAG}]},
    "view": {"seat": NUMBER + NOTHING, "scenery": LIST, "bounds": LIST}
    | {"places": [{"seat": NUMBER, "offset": LIST, "tag": LIST}]},
}


def require_like(released, value, where):
    if isinstance(released, dict):
        for name, field in released.items():
            if value[name] is not None or name not in ("sand", "tray", "view"):
                require_like(field, value[name], name)
    elif isinstance(released, list):
        for one in value:
            require_like(released[0], one, where)
    else:
        assert type(value) in released, where


@pytest.mark.parametrize("kind", ["junior", "mini"])
def test_it_plays_a_whole_game_and_gets_every_field_that_it_knows(kind, hosting):
    async def after(guest, condition, kind, **fields):
        await guest.send(kind, **fields)
        require_like(RELEASED, await guest.until(condition), kind)

    def phase_is(phase):
        return lambda state: state["party"]["phase"] == phase

    async def play(url):
        async with door_to(url) as door:
            other, guest = await door.join("A"), await door.greet(version=1)
            await after(guest, lambda state: state["refused"] == "name", "join", name=" ")
            await after(guest, lambda state: state["you"]["seat"] == 1, "join", name="B")
            await after(guest, lambda state: state["you"]["seat"] is None, "leave")
            await after(guest, lambda state: state["you"]["seat"] == 1, "join", name="B", easy=True)
            await other.send("ready")
            await after(guest, lambda state: state["tray"] and state["view"], "ready")
            watcher = await door.greet(version=1)
            await after(watcher, lambda state: state["refused"] == "taken", "join", name="C", seat=0)
            await after(watcher, lambda state: state["view"]["seat"] == 1, "look", seat=1)
            await after(guest, lambda state: state["hand"]["held"], "choose", piece=0)
            await after(guest, lambda state: state["hand"]["n"] == 3, "point", n=3, **from_above(9, 9))
            await after(guest, lambda state: not state["hand"]["held"], "back")
            await guest.send("choose", piece=0)
            await after(guest, lambda state: state["pieces1"], "lay")
            await after(guest, lambda state: state["tray"]["hint"] in ("lay", "take"), "hint")
            for message, phase in (("done", "measure"), ("ready", "winners"), ("ready", "lobby")):
                await other.send(message)
                await after(guest, phase_is(phase), message)

    asyncio.run(play(hosting(kind).url))

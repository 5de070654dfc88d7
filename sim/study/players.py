"""The builders of a run or a tournament, and a text that changes whenever one of them is another."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType

from sim.bots.builders import Builder
from sim.bots.specs import Recipe, recipe_of
from sim.support.errors import InputError
from sim.support.ranges import Luck, Range

Player = Recipe | Builder

_PLAIN = (str, bytes, int, float, complex, type(None))


def digest(thing: object) -> str:
    return hashlib.sha256(repr(thing).encode("utf-8", "replace")).hexdigest()[:16]


def players_from(given: object, cube_mm: float = 20.0) -> list[Player]:
    """From a builder, or from a text such as `child,eager:slip=0.1`."""
    if isinstance(given, Builder):
        return [given]
    if isinstance(given, type) and issubclass(given, Builder):
        return [given()]
    if not isinstance(given, str):
        raise InputError(f"{given!r:.40} is not a builder. Give a name such as 'eager', or a sim.Builder.")
    # A comma between digits is a decimal comma, as in `eager:slip=0,1`.
    return [
        recipe_of(spec, cube_mm) for spec in re.split(r"(?<!\d),|,(?!\d+ ?[cm]?m?(?:[:,]|\.\.|$))", given)
    ]


def builder_of(player: Player, luck: Luck | None = None) -> Builder:
    return player.builder(luck) if isinstance(player, Recipe) else player


def ranges_of(player: Player) -> dict[str, Range]:
    return player.ranges if isinstance(player, Recipe) else {}


def figures_of(players: Iterable[Player]) -> dict[str, str]:
    """By name, all the figures of each builder, for the record."""
    texts = {}
    for player in players:
        text = repr(builder_of(player))
        for key, span in ranges_of(player).items():
            text = re.sub(rf"(?<=, ){key}=[^,)]+", f"{key}={span}", text)
        texts[player.name] = text
    return texts


def identity(player: Player) -> str:
    """What the user asked for. It stays the same when a release changes a shipped builder's figures."""
    if isinstance(player, Builder):
        if type(player) is Builder:
            return repr(player)
        return f"{player!r} with the code ({digest(list(_behaviour(type(player), set())))})"
    spec = ":".join([player.kind, *(f"{key}={value}" for key, value in player.changes if key != "name")])
    return f"{spec} from {player.file} ({digest(player.source)})" if player.file else spec


def _behaviour(thing: object, seen: set[int], module: str | None = None) -> Iterator[object]:
    """The code of a user's class as it is loaded, with the helpers and constants that it names.

    Its source will not do: a notebook has no file, and a file may have been edited since its import.
    """
    if isinstance(thing, _PLAIN):
        yield thing
        return
    if id(thing) in seen:
        return
    seen.add(id(thing))
    inner: list[object] = []
    if isinstance(thing, CodeType):
        yield thing.co_code, thing.co_names
        inner += thing.co_consts
    elif isinstance(thing, frozenset):
        yield sorted(repr(item) for item in thing if isinstance(item, _PLAIN))
    elif isinstance(thing, tuple):
        inner += thing
    elif isinstance(thing, staticmethod | classmethod):
        inner.append(thing.__func__)
    elif isinstance(thing, property):
        inner.append(thing.fget)
    elif isinstance(thing, type) and module in (None, thing.__module__):
        for ancestor in thing.__mro__:
            if ancestor not in Builder.__mro__:
                for name, member in sorted(vars(ancestor).items()):
                    if not name.startswith("__") or name == "__post_init__":
                        yield name
                        yield from _behaviour(member, seen, ancestor.__module__)
    elif isinstance(thing, FunctionType) and thing.__module__ == module:
        inner += [thing.__code__, thing.__defaults__]
        inner += [thing.__globals__.get(name) for name in _names(thing.__code__)]
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # a cell may still be empty
                inner.append(cell.cell_contents)
    # Lists and dicts are left out: a builder that logs into one is still the same builder.
    for part in inner:
        yield from _behaviour(part, seen, module)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)

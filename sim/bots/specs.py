"""From what a user types, such as `eager:slip=0.1` or `mine.py:Flat`, to a builder."""

import re
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from sim.bots.builders import BUILDERS, Builder
from sim.bots.own_builder import load_builder
from sim.game.seats import OWN_BUILDER
from sim.parts.pieces import checked_name
from sim.support import limits
from sim.support.errors import InputError, located, suggest
from sim.support.files import read_text
from sim.support.ranges import Luck, Range, drawn, has_unit, read_figure

_LENGTHS = ("slip", "misjudge", "goal")
_KINDS: dict[str, Any] = {field.name: field.type for field in fields(Builder)}


@dataclass(frozen=True)
class Recipe:
    """All that another process needs to make the builder: for a user's own class, its file's text too."""

    kind: str
    changes: tuple[tuple[str, str], ...] = ()
    file: str | None = None
    source: str | None = None
    cube_mm: float = 20.0  # for the lengths that have a unit

    @property
    def name(self) -> str:
        changed = dict(self.changes)
        return changed.pop("name", None) or ":".join([self.kind, *(f"{k}={v}" for k, v in changed.items())])

    @property
    def ranges(self) -> dict[str, Range]:
        return _made(self)[1]

    def builder(self, luck: Luck | None = None) -> Builder:
        """With what that deal draws from each range. Without `luck`, a range gives its low end."""
        builder, ranges = _made(self)
        if luck is None or not ranges:
            return builder
        return _changed(builder, {key: drawn(span, key, luck) for key, span in ranges.items()})


def recipe_of(spec: str, cube_mm: float = 20.0) -> Recipe:
    spec = spec.strip()
    with located(f"the builder {spec[:80]!r}"):
        own = OWN_BUILDER.fullmatch(spec)
        if own:
            file = Path(own["file"]).name
            recipe = Recipe(own["name"], _changes(own["changes"]), file, read_text(own["file"]), cube_mm)
        elif spec.lower().endswith(".py"):
            raise InputError("the class is missing. Write the file and the class, like mine.py:Flat.")
        else:
            kind, _, changes = spec.partition(":")
            kind = kind.strip().lower()
            if kind not in BUILDERS:
                raise InputError(f"no builder is called {kind[:40]!r}. {suggest(kind, BUILDERS)}")
            recipe = Recipe(kind, _changes(changes), cube_mm=cube_mm)
        recipe.builder()
    return recipe


def find_builder(spec: str, cube_mm: float = 20.0) -> Builder:
    recipe = recipe_of(spec, cube_mm)
    if recipe.ranges:
        raise InputError(
            f"the builder {spec[:80]!r} has a range, which only stats and tournament draw from. "
            "Give one number."
        )
    return recipe.builder()


def _changes(text: str) -> tuple[tuple[str, str], ...]:
    pairs = [part.partition("=") for part in text.split(":") if part.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError("a change is a name and a value. Write it like eager:slip=0.1:goal=13.")
    return tuple((key.strip().lower().replace("-", "_"), value.strip()) for key, _, value in pairs)


@lru_cache(maxsize=64)
def _made(recipe: Recipe) -> tuple[Builder, dict[str, Range]]:
    if recipe.source is None:
        builder = BUILDERS[recipe.kind]
    else:
        builder = load_builder(recipe.file or "", recipe.source, recipe.kind)
    known = {field.name: getattr(builder, field.name) for field in fields(builder)}
    kinds = {key: type(value) for key, value in known.items()} | _KINDS
    changes: dict[str, Any] = {}
    for key, text in recipe.changes:
        if key not in known:
            raise InputError(f"a builder has no parameter {key[:40]!r}. {suggest(key, known)}")
        try:
            if key != "name":
                changes[key] = _value(key, text.lower(), kinds[key], recipe.cube_mm)
        except msgspec.ValidationError:
            raise InputError(f"{key} cannot be {text[:40]!r}. Write a value like {known[key]}.") from None
    ranges = {key: value for key, value in changes.items() if isinstance(value, Range)}
    changes["name"] = checked_name(recipe.name[: limits.NAME_LETTERS])
    lows, highs = ({key: span.at(share) for key, span in ranges.items()} for share in (0, 1))
    _changed(builder, changes | highs)  # which checks them
    return _changed(builder, changes | lows), ranges


def _value(key: str, text: str, kind: Any, cube_mm: float) -> Any:
    if kind in (int, bool) and ".." in text:
        low, high = (int(_value(key, end.strip(), kind, cube_mm)) for end in text.split("..", 1))
        return low if low == high else Range(low, high, whole=True)
    if kind is float and (".." in text or (key in _LENGTHS and has_unit(text))):
        return read_figure(key, text, cube_mm if key in _LENGTHS else None)
    number = re.sub(r"^\.", "0.", re.sub(r"^(\d*),(?!\d{3}$)", r"\1.", text))
    return msgspec.convert(number, kind, strict=False)


def _changed(builder: Builder, changes: dict[str, Any]) -> Builder:
    switches: dict[str, Any] = {key: bool(changes[key]) for key in changes if _KINDS.get(key) is bool}
    return replace(builder, **changes | switches)

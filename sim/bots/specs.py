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


@dataclass(frozen=True)
class Recipe:
    """All that another process needs to make the builder: for a user's own class, its file's text too."""

    kind: str
    changes: tuple[tuple[str, str], ...] = ()
    file: str | None = None
    source: str | None = None

    @property
    def name(self) -> str:
        changed = dict(self.changes)
        return changed.pop("name", None) or ":".join([self.kind, *(f"{k}={v}" for k, v in changed.items())])

    def builder(self) -> Builder:
        return _made(self)


def recipe_of(spec: str) -> Recipe:
    spec = spec.strip()
    with located(f"the builder {spec[:80]!r}"):
        own = OWN_BUILDER.fullmatch(spec)
        if own:
            recipe = Recipe(
                own["name"], _changes(own["changes"]), Path(own["file"]).name, read_text(own["file"])
            )
        elif spec.lower().endswith(".py"):
            raise InputError("the class is missing. Write the file and the class, like mine.py:Flat.")
        else:
            kind, _, changes = spec.partition(":")
            kind = kind.strip().lower()
            if kind not in BUILDERS:
                raise InputError(f"no builder is called {kind[:40]!r}. {suggest(kind, BUILDERS)}")
            recipe = Recipe(kind, _changes(changes))
        recipe.builder()
    return recipe


def find_builder(spec: str) -> Builder:
    return recipe_of(spec).builder()


def _changes(text: str) -> tuple[tuple[str, str], ...]:
    pairs = [part.partition("=") for part in text.split(":") if part.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError("a change is a name and a value. Write it like eager:slip=0.1:goal=13.")
    return tuple((key.strip().lower().replace("-", "_"), value.strip()) for key, _, value in pairs)


@lru_cache(maxsize=64)
def _made(recipe: Recipe) -> Builder:
    if recipe.source is None:
        builder = BUILDERS[recipe.kind]
    else:
        builder = load_builder(recipe.file or "", recipe.source, recipe.kind)
    known = {field.name: getattr(builder, field.name) for field in fields(builder)}
    kinds = {field.name: field.type for field in fields(Builder)}
    changes: dict[str, Any] = {}
    for key, text in recipe.changes:
        if key not in known:
            raise InputError(f"a builder has no parameter {key[:40]!r}. {suggest(key, known)}")
        if key == "name":
            continue
        try:
            number = re.sub(r"^\.", "0.", re.sub(r"^(\d*),(?!\d{3}$)", r"\1.", text.lower()))
            changes[key] = msgspec.convert(number, kinds.get(key, type(known[key])), strict=False)
        except msgspec.ValidationError:
            raise InputError(f"{key} cannot be {text[:40]!r}. Write a value like {known[key]}.") from None
    changes["name"] = checked_name(recipe.name[: limits.NAME_LETTERS])
    return replace(builder, **changes)

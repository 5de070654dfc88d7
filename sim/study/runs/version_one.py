"""Runs of format version 1, which were all played with sharp cubes and the first builders."""

import re

import msgspec

from sim.study.campaigns.provenance import Provenance
from sim.study.runs.dealing import DealtBoard
from sim.study.runs.settings import Settings

_MODEL = 1
_PARAMETERS = (
    "think_seconds place_seconds slip twist misjudge wrong_base base_tries spare_base_pieces looks "
    "foresight dare_deg feels goal rebuilds studied"
)
# Version 1 stored a builder's figures and not what was typed, so these tell which builder was meant.
_SHIPPED_THEN = {
    "child": "18 6 0.13 7 0.12 0.12 1 1 4 0 1.5 false 1000 1 false",
    "careful": "11 6 0.04 2 0.04 0.01 2 0 12 1 5 true 10 1 false",
    "eager": "7 3.5 0.07 4 0.06 0.05 1 0 16 0.5 1 false 1000 1 false",
    "expert": "5 4 0.02 1 0.02 0.005 12 0 200 1 1 true 1000 2 true",
}


class _Versions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    from_round: int
    versions: dict[str, str]


class FirstHead(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: str
    version: int
    settings: Settings
    played_with: tuple[_Versions, ...]
    cards: tuple[DealtBoard, ...]

    @property
    def provenances(self) -> tuple[Provenance, ...]:
        return tuple(
            Provenance(one.from_round, _MODEL, one.versions, self.settings.builders)
            for one in self.played_with
        )


def same_builders(stored: dict[str, str], asked: dict[str, str]) -> bool:
    """Whether today's identities name the builders that a run of version 1 describes."""
    return list(stored) == list(asked) and all(_is_meant(stored[name], asked[name]) for name in stored)


def _is_meant(description: str, identity: str) -> bool:
    described, _, stored_file = description.partition(" from ")
    spec, _, asked_file = identity.partition(" from ")
    if stored_file != asked_file:
        return False
    stored, asked = _figures(described), _figures(spec)
    kind = spec.partition(":")[0]
    if kind in _SHIPPED_THEN and not asked_file:
        usual = zip(_PARAMETERS.split(), map(_value, _SHIPPED_THEN[kind].split()), strict=True)
        asked = dict(usual) | asked
    return all(stored[name] == value for name, value in asked.items() if name in stored and name != "name")


def _figures(text: str) -> dict[str, float | str]:
    return {name: _value(value) for name, value in re.findall(r"(\w+)=([-+\w.]+)", text)}


def _value(text: str) -> float | str:
    try:
        return float({"true": "1", "false": "0"}.get(text.lower(), text))
    except ValueError:
        return text

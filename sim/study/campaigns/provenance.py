"""Which model and which libraries made which records. Results repeat exactly only with the same ones."""

import platform
from collections.abc import Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from importlib.util import find_spec

import msgspec

MODEL = 3
"""Raise this when a change to the builders or the physics changes results, and describe it below."""

MODELS = {
    1: "sharp cubes, and builders that stack only on the highest face",
    2: "bevelled cubes, and builders that also use lower faces and counterweights",
    3: "a new expert, whose best towers are those that an erring hand finishes most often, and quicker falls",
}

_DISTRIBUTIONS = {
    "sim": "ubongo-sim",
    "pybullet": "pybullet",
    "highspy": "highspy",
    "numpy": "numpy",
    "numba": "numba",
}


class Provenance(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What made the records from number `first` on. `details` are whatever else the campaign notes."""

    first: int
    model: int
    versions: dict[str, str]
    details: dict[str, str] = {}


def _version_of(module: str, distribution: str) -> str:
    """A module may come from a distribution of another name, or be missing where it is not needed."""
    try:
        return version(distribution)
    except PackageNotFoundError:
        providers = packages_distributions().get(module)
        if providers:
            return f"{version(providers[0])} ({providers[0]})"
        return "unknown" if find_spec(module) else "none"


@cache
def versions_here() -> dict[str, str]:
    versions = {name: _version_of(module, name) for module, name in _DISTRIBUTIONS.items()}
    versions["python"] = platform.python_version()
    versions["platform"] = f"{platform.system()} {platform.machine()}"
    return versions


def model_name(model: int) -> str:
    return f"model {model} ({MODELS.get(model, 'from a later release')})"


def change_between(before: Provenance, now: Provenance, unit: str) -> str | None:
    """A sentence on what differs for the new records, or None if nothing does."""
    if before.model != now.model:
        return (
            f"the {unit}s before number {now.first} come from {model_name(before.model)}, and are kept. "
            f"The new ones come from {model_name(now.model)}. To keep them apart, use another folder."
        )
    changed = [
        f"{name} {before.versions.get(name, 'unknown')} is now {number}"
        for name, number in now.versions.items()
        if before.versions.get(name) != number
    ]
    changed += [
        f"{name} has changed" for name in now.details if before.details.get(name) != now.details[name]
    ]
    if not changed:
        return None
    return (
        f"the {unit}s before number {now.first} were made with other versions ({', '.join(changed)}). "
        f"They are kept, but the new {unit}s may differ from those of an unbroken run."
    )


def spans(provenances: Sequence[Provenance], count: int) -> list[tuple[range, Provenance]]:
    """The numbers that each provenance made among the first `count` records."""
    ends = [provenance.first for provenance in provenances[1:]] + [count]
    found = [
        (range(provenance.first, min(end, count)), provenance)
        for provenance, end in zip(provenances, ends, strict=False)
    ]
    return [(numbers, provenance) for numbers, provenance in found if numbers]

"""The public form of a function: it reads its arguments forgivingly, and shows progress in a notebook."""

import functools
import inspect
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Protocol, TypeVar

from sim.library.arguments import coerced
from sim.parts.scene import Scene
from sim.support.numbers import checked_seed

P = ParamSpec("P")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


def public(function: Callable[P, R], name: str) -> Callable[P, R]:
    """`function` as `sim.<name>`, under which pickle finds it too."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        bound = signature.bind(*args, **kwargs)
        _read(bound.arguments, signature)
        if "ipykernel" in sys.modules:
            return _in_a_notebook(function, name, bound)
        return function(*bound.args, **bound.kwargs)

    call.__module__, call.__qualname__ = "sim", name
    return call


def _in_a_notebook(function: Callable[..., R], name: str, bound: inspect.BoundArguments) -> R:
    if name == "stats":
        from sim.library.study_results import show_rounds

        show_rounds()
    if "progress" in bound.arguments or "progress" not in bound.signature.parameters:
        return function(*bound.args, **bound.kwargs)

    from sim.library.progress_bar import progress_bar

    with progress_bar(name) as progress:
        bound.arguments["progress"] = progress
        return function(*bound.args, **bound.kwargs)


def _read(arguments: dict[str, Any], signature: inspect.Signature) -> None:
    """Replace each argument by what the function wants."""
    parameters = signature.parameters
    cube_mm = Scene.cube_mm
    for name, value in arguments.items():
        parameter = parameters[name]
        gathered = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if gathered or parameter.annotation is parameter.empty or value is parameter.default:
            continue
        value = arguments[name] = coerced(name, value, parameter.annotation, cube_mm)
        if isinstance(value, Scene):
            cube_mm = value.cube_mm
        if name in ("seed", "rng") and isinstance(value, int):
            checked_seed(value)


class OnScene(Protocol[P, R_co]):
    """What type checkers are told of a public call whose first argument is a scene."""

    def __call__(self, scene: Scene | str | os.PathLike[str], *args: P.args, **kwargs: P.kwargs) -> R_co: ...


if TYPE_CHECKING:

    def on_scene(function: Callable[Concatenate[Scene, P], R]) -> OnScene[P, R]: ...

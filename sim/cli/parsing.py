"""What every command does with what was typed, and its help in plain words."""

import os
import re
from collections import Counter
from typing import Any, get_type_hints

from typer.core import TyperCommand, TyperGroup

from sim.cli.options import typed_inputs
from sim.cli.output import warn

_NO_REAL_LIMIT = 10**12
_MAY_BE_REPLACED = ("out", "sheet", "resume")  # a resumed game is saved where it was


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = [option for option in self.get_params(ctx) if option.param_type_name == "option"]
        hints = get_type_hints(self.callback)
        decimals = [option for option in options if hints.get(str(option.name)) in (float, float | None)]
        args = _with_decimal_points({name for option in decimals for name in option.opts}, args)
        values, _, order = self.make_parser(ctx).parse_args(args=list(args))
        for option, times in Counter(order).items():
            if times > 1 and option in options and not (option.multiple or _is_flag(option)):
                last = values[str(option.name)]
                warn(f"{option.opts[0]} is given {times} times, and only the last counts: {last}.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        words: list[str] = []
        for name, value in ctx.params.items():
            values = value if isinstance(value, list | tuple) else [value]
            if name not in _MAY_BE_REPLACED:
                words += [os.fspath(word) for word in values if isinstance(word, str | os.PathLike)]
        before = typed_inputs.set(tuple(words))
        try:
            return super().invoke(ctx)
        finally:
            typed_inputs.reset(before)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy(self.get_params(ctx))
        super().format_help(ctx, formatter)


def _is_flag(option: Any) -> bool:
    return bool(getattr(option, "is_flag", False))


def _with_decimal_points(names: set[str], args: list[str]) -> list[str]:
    """The options `names` take one number, so 0,04 is 0.04. Only 1,000 could be either, and is left alone."""
    plain = []
    for before, word in zip(["", *args], args, strict=False):
        name, _, value = word.partition("=") if word.startswith("--") else (before, "", word)
        if name in names and re.fullmatch(r"[-+]?(?:0?,\d+|\d+,(?!\d{3}$)\d+)", value):
            word = word.replace(",", ".")
        plain.append(word)
    return plain


def _tidy(options: list[Any]) -> None:
    """No value for a flag, N for a number, and not a machine's largest one."""
    for option in options:
        if _is_flag(option):
            option.metavar = ""
        elif option.metavar is None:
            option.metavar = "N"  # every option that takes more than a whole number names it
        if (getattr(option, "max", None) or 0) > _NO_REAL_LIMIT:
            option.max = None  # the program ends after its help, so nothing goes unchecked

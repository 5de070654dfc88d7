"""Typer's help in plain words: no value for a flag, N for a number, and not a machine's largest one."""

from typing import Any

from typer.core import TyperCommand, TyperGroup

_NO_REAL_LIMIT = 10**12


def _tidy(options: list[Any]) -> None:
    for option in options:
        if getattr(option, "is_flag", False):
            option.metavar = ""
        elif option.metavar is None:
            option.metavar = "N"  # every option that takes more than a whole number names it
        if (getattr(option, "max", None) or 0) > _NO_REAL_LIMIT:
            option.max = None  # the program ends after its help, so nothing goes unchecked


class Command(TyperCommand):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy(self.get_params(ctx))
        super().format_help(ctx, formatter)


class Group(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        _tidy(self.get_params(ctx))
        super().format_help(ctx, formatter)

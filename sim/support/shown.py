"""What lets a notebook show an object as a picture or a small table."""

from importlib import import_module


class Shown:
    """A base for the things that users get back. `sim.library.notebook` says how each one looks."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        # Only a notebook calls this, so the engine itself never loads anything that draws.
        html: str | None = import_module("sim.library.notebook").html_of(self)
        return html

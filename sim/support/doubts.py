"""Whatever a reader leaves out or has to guess, it names in a warning. This is how."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sim.support.errors import InputWarning, located

_MOST_NAMED = 6  # in one warning; the others are counted
_noted: ContextVar[dict[str, dict[str, None]]] = ContextVar("doubts")


def doubt(text: str, *named: str) -> None:
    """Note a doubt inside `reading`. All that is `named` under one text is listed after it."""
    _noted.get().setdefault(text, {}).update(dict.fromkeys(named))


@contextmanager
def reading(place: object = None) -> Iterator[None]:
    """Warn of each doubt once, if the reading ends well. Errors and warnings begin with `place`."""
    outer, noted = _noted.get(None), dict[str, dict[str, None]]()
    token = _noted.set(noted)
    try:
        if place is None:
            yield
        else:
            with located(place):
                yield
    finally:
        _noted.reset(token)
    for text, named in noted.items():
        message = text if place is None else f"{place}: {text}"
        if outer is not None:
            doubt(message, *named)
            continue
        more = f" and {len(named) - _MOST_NAMED:,} more" if len(named) > _MOST_NAMED else ""
        listed = f": {', '.join(list(named)[:_MOST_NAMED])}{more}." if named else ""
        warnings.warn(message + listed, InputWarning, stacklevel=3)


def quoted(text: str) -> str:
    return repr(text.strip()[:40])

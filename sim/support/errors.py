"""The errors that the simulator raises on purpose. Each message says what to do next."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class UbongoError(Exception):
    """The base of every error that the simulator raises."""


class InputError(UbongoError, ValueError):
    """A file, drawing or argument cannot be used, or a file cannot be written."""


class NewerFormat(InputError):
    """A file was written by a later release. It is not damaged, and must be left as it is."""


class InputWarning(UserWarning):
    """Something given is doubtful or has no effect. The work goes on with the reading that is named."""


class IllegalMove(UbongoError):
    """A well-formed move that the rules refuse. It has changed nothing."""


class SolverError(UbongoError):
    """A numerical solver gave up. This is never a verdict on the tower."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` (a file, a piece) in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        kind = NewerFormat if isinstance(error, NewerFormat) else InputError
        raise kind(f"{place}: {error}") from None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a word that is none of `choices`."""
    known = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word.casefold()[:100], known, n=1)
    if close:
        return f"Did you mean {known[close[0]]!r}?"
    names = list(known.values())
    return f"Use one of: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."

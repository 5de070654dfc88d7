"""The stars that one board gives. They are ours, and change nothing in the rulebooks' scoring."""

from sim.parts.giraffe import ON_THE_LINE
from sim.parts.scene import Scene

MOST_STARS = 3
_BELOW_THE_BEST = (4.0, 1.0)  # cubes under the best known tower, for the second star and the third
_SECONDS_A_TILE = (20.0, 8.0)  # in Mini, for the same two
_MOST_HINTS = (1, 0)


def star_heights(best_known: float) -> tuple[float, ...]:
    """In cubes, for the second star and the third."""
    return tuple(max(best_known - below, 0.0) for below in _BELOW_THE_BEST)


def star_seconds(tiles: int) -> tuple[float, ...]:
    """For the second star and the third."""
    return tuple(tiles * seconds for seconds in _SECONDS_A_TILE)


def stars_at_height(lines: tuple[float, ...], height: float) -> int:
    """For a tower that is built on its base, whose `star_heights` are `lines`."""
    return 1 + sum(height >= line - ON_THE_LINE for line in lines)


def stars_in_time(lines: tuple[float, ...], seconds: float, hints: int) -> int:
    """For a full card, whose `star_seconds` are `lines`."""
    limits = zip(lines, _MOST_HINTS, strict=True)
    return 1 + sum(seconds <= longest and hints <= most for longest, most in limits)


def stars_for(tower: Scene, best_known: float | None, seconds: float, hints: int) -> int:
    """For a tower on a correct base, or a full card. Without a known best, a tower earns only the first."""
    if tower.edition.flat:
        return stars_in_time(star_seconds(len(tower.pieces)), seconds, hints)
    stars = stars_at_height(star_heights(best_known), tower.top) if best_known else 1
    built_on = any(placed.bottom > tower.edition.storeys - ON_THE_LINE for placed in tower.pieces)
    return stars if built_on or stars == MOST_STARS else 0

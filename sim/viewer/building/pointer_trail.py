"""Where the pointer last rested. On its way to a button it crosses places that the player does not mean."""

import math

_RESTS_WITHIN = 12.0  # units; a child's hand is never quite still
_RESTS_AFTER = 0.2  # seconds


class PointerTrail:
    def __init__(self) -> None:
        self._since, self._at = 0.0, (-math.inf, -math.inf)

    def moved(self, at: tuple[float, float]) -> None:
        if math.dist(at, self._at) > _RESTS_WITHIN:
            self._since, self._at = 0.0, at

    def update(self, seconds: float) -> None:
        self._since += seconds

    @property
    def resting(self) -> bool:
        return self._since >= _RESTS_AFTER

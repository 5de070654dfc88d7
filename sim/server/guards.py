"""Asking for the table's code, and how often something may be tried."""

import secrets
import time
from collections.abc import Callable

from sim.server import limits
from sim.server.messages import SentAway

_MINUTE = 60.0


class Allowance:
    """A token bucket: `most` uses at once, and then `per_second`."""

    def __init__(self, most: float, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._most, self._per_second, self._clock = most, per_second, clock
        self._left, self._counted_at = most, clock()

    @property
    def left(self) -> float:
        now = self._clock()
        self._left = min(self._most, self._left + (now - self._counted_at) * self._per_second)
        self._counted_at = now
        return self._left

    def use(self) -> bool:
        """Whether there was one more use."""
        if self.left < 1:
            return False
        self._left -= 1
        return True


class Doorkeeper:
    """It asks for the code. After too many wrong ones it does not even look at the next for a while."""

    def __init__(self, code: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.code, self._clock = code, clock
        self._of_all = Allowance(limits.GUESSES, limits.GUESSES / _MINUTE, clock)
        self._by_device: dict[str, Allowance] = {}

    def require_code(self, device: str, guess: str) -> None:
        most = limits.GUESSES_PER_DEVICE
        self._by_device = {name: own for name, own in self._by_device.items() if own.left < most}
        own = self._by_device.setdefault(device, Allowance(most, most / _MINUTE, self._clock))
        if own.left < 1 or self._of_all.left < 1:
            raise SentAway("slow")
        if not secrets.compare_digest(guess.encode(), self.code.encode()):
            own.use()
            self._of_all.use()
            raise SentAway("code")

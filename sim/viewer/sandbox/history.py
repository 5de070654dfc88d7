"""Undo and redo."""

from collections import deque

from sim.parts.scene import Scene

_STEPS = 500


class History:
    def __init__(self) -> None:
        self.past: deque[Scene] = deque(maxlen=_STEPS)
        self.future: deque[Scene] = deque()

    def mark(self, scene: Scene) -> None:
        """Something is about to change `scene`, or may do so."""
        if not self.past or self.past[-1] != scene:
            self.past.append(scene)
        self.future.clear()

    def can_undo(self, now: Scene) -> bool:
        return any(scene != now for scene in reversed(self.past))

    def undo(self, now: Scene) -> Scene | None:
        while self.past:
            scene = self.past.pop()
            if scene != now:
                self.future.append(now)
                return scene
        return None

    def redo(self, now: Scene) -> Scene | None:
        if not self.future:
            return None
        self.past.append(now)
        return self.future.pop()

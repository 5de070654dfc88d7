"""The calls of the game's screens from before there was a match. It goes once they have moved."""

# mypy: ignore-errors
from types import SimpleNamespace

from sim.match.sandbox import SandboxTurn
from sim.viewer.building.site import Site


class OldSite(Site):
    def __init__(self, scene, *, offset=(0.0, 0.0, 0.0), giraffe=None, easy=False):
        super().__init__(SandboxTurn(scene, giraffe), self._play, offset=offset, easy=easy)
        self.speed, self.on_change, self.easy = 1.0, None, easy
        self.set_scene, self.put_back = self.show, self.holding.put_back

    def _play(self, move):
        self.turn.play(move)
        if self.on_change and self.turn.held is None:
            self.on_change(self.scene)

    @property
    def hand(self):
        return self.aim

    @property
    def live(self):
        return SimpleNamespace(shown=self.turn.shown, now=self.turn.now, hold=self.show)

    def lay(self, scene, let_go=True):
        self.show(scene, let_go)

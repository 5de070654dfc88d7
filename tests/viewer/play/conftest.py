"""Someone who plays in the window, with nothing but the pointer and the keys."""

import numpy as np
import pytest

from sim.game.kinds import new_game
from sim.game.setup import Setup
from sim.viewer.play.app import Evening


class Player:
    def __init__(self, user):
        self.user, self.heard = user, []
        self.open()

    def open(self):
        """As if the program had just been started."""
        self.evening = Evening(self.user.window, seeds=lambda: 7)
        self.evening.speaker.play = self.heard.append
        self.evening.menu()
        self.user.wait(0)

    @property
    def screen(self):
        return self.user.window.screen

    def begin(self, kind, *seats, piles=None, **options):
        game = new_game(Setup(kind, seats, **options), piles)
        self.evening.play(game)
        self.user.wait(0)
        return game

    def until(self, phase, seconds=200):
        self.user.until(lambda: self.screen.phase == phase, seconds, step=0.25)

    def start(self):
        self.until("ready")
        self.user.click("Start")
        self.until("turn")
        self.user.wait(1, step=0.25)  # the camera glides in

    def hurry(self):
        """Skip to the end of the round."""
        for phase in ("others", "scoring"):
            self.until(phase)
            self.user.until(lambda: not self.user.window.worker.busy)
            if self.screen.phase == phase:
                self.user.key("Return")
        self.until("over")

    def on_table(self, point):
        """Where a point of the builder's own board is in the window."""
        return self.screen.camera.project(np.add(point, self.screen.building.place.offset))

    def on_card(self, x, y):
        return self.screen.puzzling.card.point(x, y)

    def hint(self):
        self.user.key("i")
        self.user.until(lambda: self.screen.hint)
        return self.screen.hint

    def follow_hint(self):
        piece = self.hint().add
        if self.screen.sitting.mini:
            self.user.click(self.on_card(*piece.centres[0][:2]))
        else:
            self.user.click(self.on_table(piece.centres[0]))
            self.rest()

    def rest(self):
        self.user.wait(0.5, step=0.1)
        self.user.until(lambda: self.screen.building.place.at_rest, step=0.05)

    def fill_base(self):
        for _ in range(8):
            if not self.screen.building.place.judgement.base_ok:
                self.follow_hint()

    def lay_tile(self, placed):
        """Take it, turn and flip it until it lies as wanted, and click on its place."""
        hand = self.screen.puzzling.hand
        self.user.click(placed.name)
        for key in ("space", "space", "space", "f", "space", "space", "space"):
            if hand.stances[placed.piece] != placed.lie.stance:
                self.user.key(key)
        self.user.click(self.on_card(*np.add(placed.position[:2], 0.15)))

    def fill_card(self):
        for placed in self.screen.places[self.screen.seat].puzzle.tower.pieces:
            self.lay_tile(placed)


@pytest.fixture
def player(user):
    return Player(user)

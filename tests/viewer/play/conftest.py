"""Someone who plays in the window, with nothing but the pointer and the keys."""

import numpy as np
import pytest
from driver import stage_of
from hosted import WorkerInThisProcess

from sim.game.kinds import new_game
from sim.game.setup import Setup
from sim.support import language
from sim.viewer.app import App


class Player:
    def __init__(self, user, warm=True):
        self.user, self.heard, self.warm = user, [], warm
        if warm:
            user.window.worker = WorkerInThisProcess()
        self.open()

    def open(self):
        """As if the program had just been started."""
        self.app = App(self.user.window, seeds=lambda: 7)
        self.shell = self.app.shell
        self.shell.speaker.play = self.heard.append
        if self.warm:
            self.shell.warm_up.steps, self.shell.warm_up.loaded_here = [], True
        self.app.menu()
        self.user.wait(0)
        self.user.wait(0)

    @property
    def screen(self):
        return self.user.window.screen

    @property
    def picture(self):
        return self.screen.building.picture

    @property
    def view(self):
        return self.screen.view

    @property
    def room(self):
        return self.screen.connection.link.room

    @property
    def phase(self):
        return stage_of(self.screen)

    def play(self, move):
        """By a move of the match, since the hand has tests of its own."""
        self.room.round.match.play(self.view.seat, move)
        self.user.wait(0)

    def begin(self, kind, *seats, piles=None, **options):
        game = new_game(Setup(kind, seats, **options), piles)
        self.app.play(game)
        self.user.wait(0)
        return game

    def until(self, phase, seconds=200):
        self.user.until(lambda: self.phase == phase, seconds, step=0.25)

    def start(self):
        """A person who plays alone is asked only in the first round."""
        self.user.until(lambda: self.phase in ("ready", "deal"), 200, step=0.25)
        if self.phase == "ready":
            self.user.key("Return")
        self.until("turn")
        self.user.wait(1, step=0.25)  # the camera glides in

    def done(self):
        self.user.click("Done")
        if self.user.window.dialog:
            self.user.click("Stop anyway")

    def hurry(self):
        """Skip to the end of the round."""
        for phase in ("others", "scoring"):
            self.user.until(lambda: self.view.seat is None and not self.room.worker.busy, step=0.25)
            if self.phase == phase:
                self.user.key("Return")
        self.until("over")

    def on_table(self, point):
        """Where a point of the builder's own board is in the window."""
        return self.screen.camera.project(np.add(point, self.picture.offset))

    def on_card(self, x, y):
        return self.screen.building.card.point(x, y)

    def hint(self):
        self.user.key("i")
        self.user.until(lambda: self.view.hand.hint)
        return self.view.hand.hint

    def follow_hint(self):
        piece = self.hint().add
        if self.screen.flat:
            self.user.click(self.on_card(*piece.centres[0][:2]))
        else:
            self.user.click(self.on_table(piece.centres[0]))
            self.rest()

    def rest(self):
        self.user.wait(1, step=0.2)
        self.user.until(lambda: self.picture.board.at_rest, step=0.05)

    def lay(self, piece, x, y, z=0):
        self.user.click(piece)
        self.user.click(self.on_table((x + 0.5, y + 0.5, z)))
        self.rest()

    def fill_base(self):
        for _ in range(8):
            if not self.picture.judgement.base_ok:
                self.follow_hint()

    def fill_card(self):
        """Take each tile of a solution, turn and flip it until it lies as wanted, and click on its place."""
        for placed in self.view.own.puzzle.tower.pieces:
            self.user.click(placed.name)
            for key in ("space", "space", "space", "f", "space", "space", "space"):
                if self.view.hand.aim.held.lie.stance != placed.lie.stance:
                    self.user.key(key)
            self.user.click(self.on_card(*np.add(placed.position[:2], 0.15)))

    def follow_the_hand(self, done, each_time=lambda: None):
        """Click wherever the guiding hand taps, and nowhere else."""
        for _ in range(60):
            self.user.wait(1, step=0.25)
            self.user.until(lambda: done() or self.screen.guiding_hand.tip, step=0.25)
            if done():
                return
            each_time()
            self.user.click(self.screen.guiding_hand.tip)
        raise AssertionError("the hand leads in a circle")


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr(language, "_chosen", "en")


@pytest.fixture
def player(user):
    return Player(user)


@pytest.fixture
def newcomer(user):
    """A player at a window that has loaded nothing yet, with the real worker."""
    return Player(user, warm=False)

"""Someone who plays in the window, with nothing but the pointer and the keys."""

import pickle

import numpy as np
import pytest

from sim.game.kinds import new_game
from sim.game.setup import Setup
from sim.support import language
from sim.support.worker import Job
from sim.viewer.app import App


class WorkerInProcess:
    """Does one job at each poll. Starting a process for every test would take most of their time."""

    def __init__(self):
        self.jobs = []

    def submit(self, call, done, failed=None):
        self.jobs.append(Job(pickle.loads(pickle.dumps(call)), done, failed))
        return self.jobs[-1]

    @property
    def busy(self):
        return any(not job.cancelled for job in self.jobs)

    def poll(self):
        self.jobs = [job for job in self.jobs if not job.cancelled]
        if not self.jobs:
            return
        job = self.jobs.pop(0)
        try:
            result = job.call()
        except Exception as error:
            job.failed(pickle.loads(pickle.dumps(error)))
        else:
            job.done(pickle.loads(pickle.dumps(result)))

    def stop(self):
        self.jobs = []


class Player:
    def __init__(self, user, warm=True):
        self.user, self.heard, self.warm = user, [], warm
        if warm:
            user.window.worker = WorkerInProcess()
        self.open()

    def open(self):
        """As if the program had just been started."""
        self.shell = App(self.user.window, seeds=lambda: 7)
        self.shell.speaker.play = self.heard.append
        if self.warm:
            self.shell.warm_up.steps, self.shell.warm_up.window_ready = [], True
        self.shell.menu()
        self.user.wait(0)
        self.user.wait(0)

    @property
    def screen(self):
        return self.user.window.screen

    @property
    def picture(self):
        return self.screen.building.picture

    def begin(self, kind, *seats, piles=None, **options):
        game = new_game(Setup(kind, seats, **options), piles)
        self.shell.play(game)
        self.user.wait(0)
        return game

    def until(self, phase, seconds=200):
        self.user.until(lambda: getattr(self.screen, "phase", "") == phase, seconds, step=0.25)

    def start(self):
        self.until("ready")
        self.user.key("Return")
        self.until("turn")
        self.user.wait(1, step=0.25)  # the camera glides in

    def hurry(self):
        """Skip to the end of the round."""
        for phase in ("others", "scoring"):
            self.user.until(lambda: self.screen.seat is None and self.screen.dealt, step=0.25)
            if self.screen.phase == phase:
                self.user.key("Return")
        self.until("over")

    def on_table(self, point):
        """Where a point of the builder's own board is in the window."""
        return self.screen.camera.project(np.add(point, self.picture.offset))

    def on_card(self, x, y):
        return self.screen.own_turn.card.point(x, y)

    def hint(self):
        self.user.key("i")
        self.user.until(lambda: self.screen.hinting.hint)
        return self.screen.hinting.hint

    def follow_hint(self):
        piece = self.hint().add
        if self.screen.flat:
            self.user.click(self.on_card(*piece.centres[0][:2]))
        else:
            self.user.click(self.on_table(piece.centres[0]))
            self.rest()

    def rest(self):
        self.user.wait(1, step=0.2)
        self.user.until(lambda: self.picture.at_rest, step=0.05)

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
        hand = self.screen.own_turn.hand
        for placed in self.screen.places[self.screen.seat].puzzle.tower.pieces:
            self.user.click(placed.name)
            for key in ("space", "space", "space", "f", "space", "space", "space"):
                if hand.stances[placed.piece] != placed.lie.stance:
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

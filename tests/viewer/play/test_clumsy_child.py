"""Whole rounds as a clumsy child plays them: double clicks, stray clicks, missed drags, and no hints."""

import numpy as np
import pytest

from sim.game.setup import Seat

ENDS_THE_TURN = ("Done", "Give up", "Hint", "Pause")  # a stray click there means what it says, or asks first


class Child:
    def __init__(self, player, seed):
        self.player, self.user, self.chance = player, player.user, np.random.default_rng(seed)
        self.slips = dict.fromkeys(("double", "stray", "missed"), 0)

    @property
    def board(self):
        return self.player.view.own.board

    @property
    def hand(self):
        return self.player.view.hand

    def slip(self, kind, share):
        """The first chance of each kind is always taken."""
        slipped = self.chance.random() < share or not self.slips[kind]
        self.slips[kind] += slipped
        return slipped

    def point(self, at):
        """A few pixels off."""
        at = self.user.spot(at).middle if isinstance(at, str) else at
        self.user.move(tuple(at + self.chance.uniform(-4, 4, 2)))

    def click(self):
        """A double click must do what a single one does."""
        self.user.click()
        if self.slip("double", 0.5) and self.hand:
            before = len(self.board.scene.pieces), self.hand.chosen
            self.user.wait(0.15, step=0.15)
            self.user.click()
            assert (len(self.board.scene.pieces), self.hand.chosen) == before
        self.user.wait(0.6, step=0.2)

    def take(self, name):
        if self.slip("missed", 0.3):
            self.user.drag(name, (30, 110))
            self.user.wait(0.6, step=0.2)
            self.put_back()
        self.point(name)
        self.click()

    def put_back(self):
        if self.hand.aim:
            self.user.key("Escape")

    def stray(self, at):
        spot = self.user.ui.spot_at(*at)
        if (spot is None or spot.name not in ENDS_THE_TURN) and self.slip("stray", 1):
            self.user.move(at)
            self.click()


class Builder(Child):
    def rest(self):
        self.user.until(lambda: self.board.at_rest, step=0.1)
        self.user.wait(1.5, step=0.5)

    def lay_one(self):
        """Any piece that has a ghost at the next gap or on the top. With none, a piece comes off."""
        picture, judged = self.player.picture, self.board.judgement
        spares = [slot.piece.name for slot in self.hand.tray if slot.spare]
        gaps = [(x + 0.5, y + 0.5, 0) for x, y, _ in judged.empty]
        for name in self.chance.permutation(spares).tolist():
            self.take(name)
            self.point(self.player.on_table(gaps[0] if gaps else (*picture.summit, judged.height)))
            self.user.wait(0.4, step=0.1)
            if self.hand.aim.ghost:
                self.click()
                self.put_back()
                return
            self.put_back()
        if gaps:
            self.user.drag(self.player.on_table(self.board.scene.pieces[-1].centres[-1]), "next fit")

    def stray_at_the_tower(self):
        """On a cube in the picture, or anywhere, and now and then with a piece in the hand."""
        correct, camera = self.board.judgement.base_ok, self.player.screen.camera
        cubes = [self.player.on_table(at) for placed in self.board.scene.pieces for at in placed.centres]
        places = [at for at in cubes if camera.free.holds(*at)]
        places += self.chance.uniform((0, 0), self.user.ui.rect[2:], (3, 2)).tolist()
        spares = [slot.piece.name for slot in self.hand.tray if slot.spare]
        if spares and self.chance.random() < 0.3:
            self.take(spares[0])
        self.stray(tuple(places[self.chance.integers(len(places))]))
        self.put_back()
        if self.player.screen.looking_away:
            self.user.key("Tab")
        self.rest()
        assert self.board.judgement.base_ok or not correct


@pytest.mark.parametrize("seed", range(2))
def test_no_stray_click_spoils_a_correct_base(player, user, seed):
    game = player.begin("junior", Seat("Ann", easy=True, hourglass=600), rounds=1, seed=seed)
    player.start()
    child = Builder(player, seed)
    for _ in range(20):
        if child.hand.can_sweep:
            child.point("Sweep")
            user.click()
        child.lay_one()
        child.rest()
        if child.board.judgement.base_ok:
            child.stray_at_the_tower()
        if child.board.judgement.gems >= 4:
            break
    user.click("Done")
    user.click()
    if user.window.dialog:  # the second half of the double click has not answered it
        user.click("Stop anyway")
    player.until("over")
    assert game.scores[0] >= 4 and not game.places[0].hints and child.slips["stray"] > 1


def test_a_card_gets_full_all_the_same(player, user):
    game = player.begin("mini", Seat("Ann", easy=True), Seat("Ben"), rounds=1)
    player.start()
    child = Child(player, 2)
    for placed in player.view.own.puzzle.tower.pieces:
        child.stray(tuple(child.chance.uniform((0, 0), (1280, 80))))
        child.take(placed.name)
        child.point(player.on_card(*placed.centres[0][:2]))
        for _ in range(20):
            if set(child.hand.aim.ghost.cells) != set(placed.cells):
                user.click(button="right")
        child.click()
    assert game.caller == 0 and not game.places[0].hints

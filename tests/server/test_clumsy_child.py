"""Whole rounds without hints, by a child who taps twice, taps anywhere and drops what it drags."""

import random
import time

import pytest
from by_touch import alone, answered, fill, hand_of, held, is_filled, turn_of, turn_until, wanted_next
from phone import SMALL, until

from sim.match.raycast import top_of
from sim.room.commands import AimAt, Choose, LayPiece, TurnPiece


class Child:
    """It knows where each piece belongs, and it notices and undoes what a slip has done."""

    def __init__(self, host, phone, seed):
        self.host, self.phone, self.chance = host, phone, random.Random(seed)

    def press_twice(self, name):
        self.phone.page.get_by_role("button", name=name, exact=True).wait_for()
        self.phone.wait_for_the_buttons()
        self.phone.double_tap(self.phone.slot(name))

    def slip(self, spot=None):
        phone, chance = self.phone, self.chance
        anywhere = chance.uniform(0, SMALL[0]), chance.uniform(0, SMALL[1])
        chance.choice([phone.tap, phone.double_tap])(spot or anywhere)
        answered(phone)
        if phone.page.locator("#question button").count():
            phone.press("Not yet")
        if hand_of(self.host, 0).aim:
            phone.press("Put back")
        self.think()

    def think(self):
        """Long enough for the next tap to be a new one."""
        self.host.ask(lambda room: room.round.hand_of(0).update(5))

    def lay_the_next_piece(self, flat):
        host, phone, wanted = self.host, self.phone, wanted_next(self.host, 0)
        slot = phone.slot(wanted.name)
        phone.drag(slot, (slot[0] + 5, slot[1] - 12))  # it does not get out of the tray
        phone.wait_for("link.state.hand.held")
        self.think()
        if flat:
            turn_until(host, phone, 0, wanted, ["Turn"] * 4 + ["Flip"] + ["Turn"] * 4)
        phone.settle()
        x, y, z = min(wanted.cells, key=lambda cell: cell[2])
        finger = phone.finger_for((*wanted.position[:2], 1) if flat else (x + 0.5, y + 0.5, z))
        phone.drag(slot, finger, lift=False)
        answered(phone)
        for _ in range(60):
            if held(host, 0).ghost and held(host, 0).ghost.cells == wanted.cells:
                break
            phone.page.keyboard.press("Space")
            answered(phone)
        phone.touch("touchEnd")
        until(lambda: wanted.cells in host.ask(lambda room: [p.cells for p in turn_of(room, 0).scene.pieces]))


@pytest.mark.parametrize(("kind", "seed"), [("junior", 1), ("mini", 2)])
def test_no_slip_costs_the_round(hosting, phones, monkeypatch, kind, seed):
    monkeypatch.setattr("sim.room.waiting._RESULTS", 60)
    host = hosting(kind, "person,person", setup={"hourglass": 600, "count": 600, "hints": 0, "rounds": 2})
    phone, flat = phones(SMALL), kind == "mini"
    child = Child(host, phone, seed)
    phone.page.goto(host.url)
    for name in ["Play", "Everyone is here"] if flat else ["Easy mode", "Play", "Everyone is here"]:
        child.press_twice(name)
    phone.wait_for("link.state.tray")
    assert host.view().seats[0].player.easy != flat
    while not is_filled(host, 0):
        child.slip()
        child.lay_the_next_piece(flat)
    if not flat:
        phone.settle()
        base = host.ask(lambda room: turn_of(room, 0).scene.pieces)
        for spot in [phone.spot_of(placed.centres[0]) for placed in base] * 2 + [None] * 12:
            child.slip(spot)
            assert is_filled(host, 0)
        tray = phone.slot("red-domino")
        host.ask(lambda room: room.round.match.advance(600, 0))
        assert phone.sees("Stop!")
        while host.view().phase != "measure":
            phone.tap(tray)
        phone.double_tap(tray)
    assert phone.sees("Next round")
    if flat:
        child.press_twice("Next round")
    time.sleep(0.2)
    view = host.view()
    assert view.phase == "measure" and view.playing[0].points >= 1 and view.playing[0].hints == 0
    assert view.seats[0].ready or not flat
    assert phone.page.locator(".own .prizes img").count() == view.playing[0].points


def aim_at_a_fall(room):
    """Lay the first fit of each piece, until one has a fit that would bring the tower down."""
    client, turn = room.seating[0].client, turn_of(room, 0)
    for number in [n for n, slot in enumerate(room.hand_view(client).tray) if slot.spare]:
        room.send(client, Choose(number))
        x, y, _ = max((cube for one in turn.scene.pieces for cube in one.centres), key=lambda cube: cube[2])
        room.send(client, AimAt(top_of(turn.scene, x, y)))
        for _ in range(60):
            if room.hand_view(client).aim.danger == 1:
                return
            room.send(client, TurnPiece("next"))
        room.send(client, LayPiece())
        room.round.match.advance(1, 1)
    raise AssertionError("nothing would fall")


def test_a_fall_is_foretold_and_swept_up(hosting, phones):
    host = hosting(setup={"hourglass": 600})
    phone = alone(host, phones(SMALL), "Easy mode")
    fill(host, 0)
    host.ask(aim_at_a_fall)
    phone.page.locator("#actions.doomed").wait_for()
    assert phone.state["hand"]["danger"] == 1
    phone.settle()
    *_body, head = (item[2] for item in phone.state["view"]["scenery"] if item[1] == "giraffe")
    assert 0.5 < phone.spot_of(head)[0] / SMALL[0] < 0.92
    phone.press("Lay it")
    until(lambda: host.ask(lambda room: turn_of(room, 0).at_rest and turn_of(room, 0).fallen))
    phone.press("Sweep up")
    phone.wait_for("!link.state.tray.sweep")
    assert is_filled(host, 0) and not host.ask(lambda room: turn_of(room, 0).fallen)

"""People do anything at any moment, and the host is killed. The table goes on, and keeps its results."""

import random
from dataclasses import dataclass

import pytest
from hosted import kill, resume, room_for

from sim.game.saved import load_game
from sim.room import commands
from sim.room.seating import BEGUN, CHOOSING, FULL, Client
from sim.room.waiting import PATIENCE

NAMES = ("Ada", "Ben", "Cy", "Di", "Ed")
PLAYERS = ("person,person", "Ada=person+9s,person,person", "person,person,{bot}", "person,{bot},{bot},{bot}")
STEPS = 120


@dataclass
class Person:
    name: str
    page: Client | None = None
    secret: str = ""


def results_of(game):
    """Of the finished rounds, and of each person who has finished this one."""
    rounds = [[(place.at, place.points, place.scene.text()) for place in one] for one in game.finished_rounds]
    done = [n for n in game.seats if game.in_round and game.places[n].done and game.bot_of(n) is None]
    return rounds, {n: game.places[n].scene.text() for n in done}


class Family:
    def __init__(self, kind, seed, folder):
        self.dice = dice = random.Random(seed)
        players = dice.choice(PLAYERS).format(bot="quick" if kind == "mini" else "child")
        self.fixed = dice.random() < 0.5
        setup = {"rounds": 2, "hourglass": 6}
        self.room = room_for(kind, players, setup, fixed=self.fixed, path=folder / "game.json")
        self.places = players.count("person") if self.fixed else 4
        self.people = [Person(name) for name in NAMES[: dice.randint(1, 5)]]
        self.finished = {}  # each game's results by its file
        self.kills = 0

    def seat_called(self, name):
        seats = self.room.view(self.room.host).seats
        return next((n for n, seat in enumerate(seats) if seat.named and seat.player.name == name), None)

    def open_page(self, person, with_secret=True):
        self.drop(person)
        held = self.room.seating.held_by(person.secret) if with_secret else None
        person.page = self.room.connect(person.secret if with_secret else "")
        assert self.room.seat_of(person.page) == held
        assert held is None or held == self.seat_called(person.name)

    def lose_secret(self, person):
        self.open_page(person, with_secret=False)
        self.join(person)

    def drop(self, person):
        if person.page is not None:
            self.room.disconnect(person.page)
        person.page = None

    def send(self, person, command):
        """Gives the reason, if it is refused."""
        if person.page is None:
            self.open_page(person)
        before = self.room.view(person.page).refusal
        self.room.send(person.page, command)
        after = self.room.view(person.page).refusal
        return None if after == before else after.text

    def join(self, person, draft=False):
        room, in_lobby = self.room, self.room.phase == "lobby"
        there = [seat for seat in room.seating.people if seat.state != "free"]
        belongs = self.seat_called(person.name) is not None or (in_lobby and len(there) < self.places)
        belongs |= person.page is not None and room.seat_of(person.page) is not None
        wish = commands.Join(person.name, self.dice.choice(("lion", "frog")), self.dice.random() < 0.1, True)
        reason = self.send(person, commands.Join(person.name, draft=True) if draft else wish)
        assert reason == (None if belongs else FULL if in_lobby else BEGUN)
        if belongs and not draft:
            assert room.seat_of(person.page) == self.seat_called(person.name) is not None

    def draft(self, person):
        if self.seat_called(person.name) is None:
            self.join(person, draft=True)

    def build(self, person):
        self.send(person, commands.Choose(self.dice.randrange(4)))
        self.send(person, commands.LayPiece())

    def kill_the_host(self, _):
        game = self.room.game
        if game is None:
            return
        self.room.saver.wait()
        self.wait(1)  # the time within which a move or a new secret is saved
        if self.room.game is not game:
            return
        rounds, done = results_of(game)
        names = [seat.name for seat in game.setup.seats]
        path = kill(self.room)
        assert results_of(load_game(path)) == (rounds, done)
        self.room, self.kills = resume(path), self.kills + 1
        assert [seat.player.name for seat in self.room.seating] == names
        for person in self.people:
            person.page = None

    def wait(self, seconds):
        for _ in range(seconds):
            self.room.advance(1.0)
            self.check()

    def check(self):
        room, view = self.room, self.room.view(self.room.host)
        people = [seat for seat in view.seats if seat.player.bot is None and seat.state != "free"]
        assert len({seat.face for seat in people}) == len(people) and len(view.seats) <= 4
        assert len({seat.player.name for seat in view.seats}) == len(view.seats)
        assert not view.trouble and not view.unsaved
        for person in self.people:
            if person.page is not None and person.page.secret:
                person.secret = person.page.secret
        pages = [person.page for person in self.people if person.page is not None]
        assert all(seat.client in pages for seat in room.seating.having("present"))
        if room.game is not None and room.game.over:
            room.saver.wait()
            self.finished[room.saver.path] = results_of(room.game)
        if room.phase == "lobby" and self.finished:
            self.places = 4

    def do_anything(self):
        dice, seat = self.dice, self.dice.randrange(4)
        person = dice.choice(self.people)
        said = [commands.Ready(), commands.Finish()] * 3
        said += [commands.Leave(), commands.Watch(), commands.Free(seat), commands.Ready(False)]
        typed = [commands.GoOn()] * 4 + [commands.Free(seat), commands.GiveToBot(seat), commands.Pause(True)]
        deeds = [self.join] * 4 + [self.draft, self.drop, self.open_page, self.lose_secret, self.build]
        deeds += [lambda person: self.send(person, dice.choice(said))] * 6
        deeds += [lambda _: self.room.send(self.room.host, dice.choice(typed))] * 3
        deeds += [lambda _: self.wait(dice.choice((1, 1, 4, 4, 40)))] * 4 + [self.kill_the_host]
        dice.choice(deeds)(person)
        self.check()

    def play_to_the_end(self):
        """Those who are here do as they are asked, and the host types nothing. The others never return."""
        room, already = self.room, len(self.finished)
        for _ in range(int(CHOOSING + 12 * PATIENCE)):
            if not any(seat.client for seat in room.seating):
                newcomer = self.people[0]
                self.open_page(newcomer, with_secret=False)
                absent = [n for n, seat in enumerate(room.seating) if seat.can_be_taken]
                assert not self.send(newcomer, commands.Join(newcomer.name, seat=min(absent, default=None)))
            for person in [person for person in self.people if person.page is not None]:
                kept = [n for n, seat in enumerate(room.seating) if seat.state == "free"]
                for command in (commands.Finish(), commands.Ready(), *map(commands.Free, kept[:1])):
                    self.send(person, command)
            self.wait(1)
            if len(self.finished) > already and room.phase == "lobby":
                return
        raise AssertionError(f"the table waits for ever in {room.phase}")


def an_evening(kind, seed, folder):
    family = Family(kind, seed, folder)
    for _ in range(STEPS):
        family.do_anything()
    if family.room.game is not None and family.room.game.over:
        family.finished.pop(family.room.saver.path)
    family.play_to_the_end()
    family.room.close()
    assert {path: results_of(load_game(path)) for path in family.finished} == family.finished
    return family


@pytest.mark.parametrize(("kind", "seeds"), [("junior", 4), ("mini", 6)])
def test_the_table_goes_on_refuses_nobody_who_belongs_and_loses_no_result(kind, seeds, tmp_path_factory):
    families = [an_evening(kind, seed, tmp_path_factory.mktemp("evening")) for seed in range(seeds)]
    assert sum(family.kills for family in families) >= seeds

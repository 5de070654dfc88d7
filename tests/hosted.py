"""Rooms for the tests."""

import pickle

from sim.game.saved import load_game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.room.commands import Finish, GoOn, Join
from sim.room.room import Room
from sim.support.worker import Job


class WorkerInThisProcess:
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


def room_for(kind="junior", players="person,person", setup=None, **how):
    setup = Setup(kind, players, **{"seed": 3, "rounds": 1} | (setup or {})).completed()
    return Room.lobby(setup, WorkerInThisProcess(), **how)


def seat_people(room, *people):
    """Each is a name or a seat, and comes on a page of their own. Gives the pages' clients."""
    clients = []
    for one in people:
        seat = one if isinstance(one, Seat) else Seat(one)
        clients.append(room.connect())
        room.send(clients[-1], Join(seat.name, seat.face or "", seat.adult, seat.easy, seat.handicap))
    return clients


def pass_time(room, seconds, step=0.25):
    for _ in range(round(seconds / step)):
        room.advance(step)


def begin(room):
    """Start the game or the next round, and give its match."""
    room.send(room.host, GoOn())
    while room.phase != "build":
        assert room.phase in ("shuffle", "deal"), room.view(room.host).trouble
        room.advance(0.25)
    return room.round.match


def room_with(*people, **how):
    room = room_for(**how)
    return room, seat_people(room, *people)


def names_at(room):
    return [seat.name for seat in room.view(room.host).seats]


def refusal(room, client):
    refused = room.view(client).refusal
    return refused and refused.text


def finish(room, clients):
    """They stop building, and wait for the results."""
    for client in clients:
        room.send(client, Finish())
    for _ in range(400):
        room.advance(0.25)
        if room.phase == "measure":
            return
    raise AssertionError("the round does not end")


def kill(room):
    """As when its process dies: nothing more is saved, and the file is free. Gives that file."""
    room.saver.release()
    if room.round is not None:
        room.round.close()
    return room.saver.path


def resume(path, **how):
    return Room.resumed(load_game(path), path, WorkerInThisProcess(), **how)

"""Parties and hosts for the tests. Every socket is on loopback."""

from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.room.room import Party
from sim.support.worker import Job


class Clock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now


class WorkerInThisProcess:
    """It spares each test the start of a process."""

    def __init__(self):
        self.jobs = []

    def submit(self, call, done, failed=None):
        self.jobs.append(Job(call, done, failed))
        return self.jobs[-1]

    def poll(self):
        job = self.jobs.pop(0) if self.jobs else None
        if job is None or job.cancelled:
            return
        try:
            result = job.call()
        except Exception as error:
            job.failed(error)
        else:
            job.done(result)

    def stop(self):
        self.jobs = []


def party_for(kind="junior", players="person,person", fixed=False, setup=None, **how):
    party = Party(
        Setup(kind, players, **{"seed": 3, "rounds": 1} | (setup or {})).completed(), fixed=fixed, **how
    )
    party.worker = WorkerInThisProcess()
    return party


def seat_people(party, *names):
    """Each with a page, and a secret. Gives the secrets."""
    secrets = []
    for name in names:
        chair = party.join(name if isinstance(name, Seat) else Seat(name))
        secrets.append(chair.hand_out())
        party.arrive(chair, object())
    return secrets


def pass_time(party, seconds, step=0.25):
    for _ in range(round(seconds / step)):
        party.clock.now += step
        party.catch_up()


def begin(party):
    party.go_on()
    while party.phase != "build":
        assert not party.trouble
        pass_time(party, 0.25)
    return party.match

"""What `check` says of the tower, worked out in the background."""

import time
from dataclasses import dataclass
from functools import partial

from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.support.worker import Worker
from sim.tower.collision.contacts import Contact
from sim.tower.verdict.check import Force, check

_PATIENCE = 8.0  # seconds


@dataclass(frozen=True)
class Survey:
    """The part of a Check that the window shows. `going` falls, or would go first on a tilted table."""

    verdict: str
    tilt_deg: float | None = None
    toward_deg: float | None = None
    gives: str | None = None
    weakest: Contact | None = None
    going: tuple[int, ...] = ()
    pieces: tuple[int, ...] = ()
    contacts: tuple[Contact, ...] = ()
    forces: tuple[Force, ...] = ()

    def centre_of(self, scene: Scene, pieces: tuple[int, ...]) -> Point:
        """The common centre of mass."""
        chosen = [scene.pieces[n] for n in pieces]
        mass = sum(placed.mass for placed in chosen)
        x, y, z = (sum(placed.mass * placed.position[axis] for placed in chosen) / mass for axis in range(3))
        return x, y, z


def survey(scene: Scene, forces: bool) -> Survey:
    found = check(scene)
    return Survey(
        found.verdict,
        found.tilt_deg,
        found.toward_deg,
        found.gives,
        found.weakest,
        found.falling or found.first_to_go,
        tuple(sorted(found.statics.pieces)),
        tuple(found.statics.contacts),
        found.forces if forces else (),
    )


class Surveyor:
    """Keeps `latest`, a scene and its survey, as close behind the wanted scene as the worker can."""

    def __init__(self, worker: Worker) -> None:
        self.latest: tuple[Scene, Survey] | None = None
        self._worker, self._patience_ends = worker, 0.0
        self._asked: tuple[Scene, bool] | None = None

    def want(self, scene: Scene, forces: bool) -> None:
        if self._asked == (scene, forces):
            return
        if self._worker.busy:
            if time.monotonic() < self._patience_ends:
                return
            self._worker.stop()  # a large scene can take minutes, and nobody waits for this one any more
        self._asked = scene, forces
        self._patience_ends = time.monotonic() + _PATIENCE
        if scene.pieces:
            unknown = Survey("unknown")
            call = partial(survey, scene, forces)
            self._worker.submit(call, partial(self._got, scene), lambda _: self._got(scene, unknown))

    def of(self, scene: Scene) -> Survey | None:
        return self.latest[1] if self.latest and self.latest[0] == scene else None

    def _got(self, scene: Scene, found: Survey) -> None:
        self.latest = scene, found

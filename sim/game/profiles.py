"""What each player has achieved: their best on every board, with the tower that reached it."""

import datetime
import hashlib
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from sim.game.home import home
from sim.game.kept import DAMAGED, KeptFile, Trouble
from sim.game.players import face_of, is_unnamed
from sim.game.rules import Place
from sim.game.seats import Seat
from sim.game.stars import stars_for
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-profile"
_SAME_HEIGHT = 0.05  # cubes; towers that differ by less show the same figure, so neither beats the other

Measure = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
NewBest = Literal["first", "better"]  # on a board that the player had not solved, or than their earlier one


class Best(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A player's best on one board: the highest tower on a correct base, or the best card.

    Of two cards that is the one with more stars, or else the faster.
    `board` is the drawing, and `tower` the text of a scene file. Heights are in cubes.
    """

    edition: str
    board: str
    board_id: str | None
    height: Measure
    best_known: Measure | None
    seconds: Measure
    hints: Annotated[int, msgspec.Meta(ge=0)]
    day: datetime.date
    tower: str

    @property
    def scene(self) -> Scene:
        return Scene.parse(self.tower)

    @property
    def stars(self) -> int:
        return _stars_of(self)


@lru_cache(maxsize=1024)
def _stars_of(best: Best) -> int:
    try:
        return stars_for(best.scene, best.best_known, best.seconds, best.hints)
    except InputError:  # opening its tower says what is wrong
        return 0


class Profile(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A player who has typed no name is known by their face. `bests` has the latest last."""

    format: str = _FORMAT
    version: int = VERSION
    name: str = ""
    face: str = ""
    bests: list[Best] = []

    def best_on(self, edition: str, board: Board) -> Best | None:
        drawing = str(board)
        return next((best for best in self.bests if (best.edition, best.board) == (edition, drawing)), None)

    def note(self, place: Place, day: datetime.date) -> NewBest | None:
        """Take in a finished turn, if it is a new best. Noting one twice changes nothing."""
        judged, edition = place.judgement, place.scene.edition
        if judged is None or not judged.base_ok:
            return None
        old = self.best_on(edition.name, place.puzzle.board)
        if old is not None:
            stars = stars_for(place.tower, place.puzzle.best_height, place.at, place.hints)
            better = place.at < old.seconds if edition.flat else judged.height > old.height + _SAME_HEIGHT
            better = better if stars == old.stars or not edition.flat else stars > old.stars
            if not better:
                return None
            self.bests.remove(old)
        self.bests.append(
            Best(
                edition.name,
                str(place.puzzle.board),
                place.puzzle.id,
                round(judged.height, 2),
                place.puzzle.best_height,
                place.at,
                place.hints,
                day,
                place.tower.text(),
            )
        )
        return "first" if old is None else "better"


def parse_profile(text: str) -> Profile:
    remedy = "Use a copy from before the damage."
    profile = read_versioned(text, Profile, format=_FORMAT, newest=VERSION, what="a profile", remedy=remedy)
    for best in profile.bests:  # what the album could not show is damage too
        Board.parse(best.board)
        Edition.of(best.edition)
    return profile


class Profiles:
    """The folder of profiles, one file to a player. `troubles` collects what the player should be told."""

    def __init__(self) -> None:
        self.troubles: list[Trouble] = []
        self._told: set[Trouble] = set()

    def everyone(self) -> list[Profile]:
        paths: list[Path] = []
        with suppress(InputError, OSError):  # without a folder nobody has a profile
            paths = sorted((home() / "profiles").glob("[!.]*.json"))
        found = (self._read(KeptFile(path, parse_profile)) for path in paths if DAMAGED not in path.stem)
        return [profile for profile in found if profile is not None]

    def of(self, player: Seat, number: int = 0) -> Profile:
        """An empty one for a player who has none yet."""
        name, face = known_as(player, number)
        with suppress(InputError):
            return (
                self._read(KeptFile(home() / "profiles" / _file_name(name, face), parse_profile)) or Profile()
            )
        return Profile()

    def note(self, name: str, face: str, place: Place) -> NewBest | None:
        """Store a finished turn in that player's profile, if it is a new best.

        The file is read each time, so that two windows do not undo one another's entries.
        """
        try:
            folder = home("profiles")
        except InputError:
            return None  # saving the game reports such a home
        file = KeptFile(folder / _file_name(name, face), parse_profile)
        profile = self._read(file) or Profile(name=name)
        profile.face = face
        new_best = profile.note(place, datetime.date.today())
        stored = new_best is not None and file.write(profile)
        self._report(file)
        return new_best if stored else None

    def _read(self, file: KeptFile[Profile]) -> Profile | None:
        profile = file.read()
        self._report(file)
        return profile

    def _report(self, file: KeptFile[Profile]) -> None:
        if file.trouble is not None and file.trouble not in self._told:
            self._told.add(file.trouble)
            self.troubles.append(file.trouble)


def known_as(player: Seat, number: int) -> tuple[str, str]:
    """The name and the face of the profile of the person in seat `number`."""
    return "" if is_unnamed(player) else player.name, face_of(player, number)


def _file_name(name: str, face: str) -> str:
    """Safe on every system, and the same however the name is capitalised or its accents are encoded."""
    folded = unicodedata.normalize("NFKC", name.strip()).casefold()
    digest = hashlib.sha256(f"{folded}\n{'' if folded else face}".encode()).hexdigest()[:10]
    letters = re.sub(r"[^a-z0-9]", "", folded or face)[:20]
    return f"{letters or 'player'}_{digest}.json"

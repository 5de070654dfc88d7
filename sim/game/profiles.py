"""What each player has achieved: their best on every board, with the tower that reached it."""

import datetime
import hashlib
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from sim.game.home import home
from sim.game.kept import DAMAGED, KeptFile, Trouble
from sim.game.rules import Place
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-profile"
_SAME_HEIGHT = 0.05  # cubes; towers that differ by less show the same figure, so neither beats the other

Measure = Annotated[float, msgspec.Meta(ge=0, le=1e6)]


class Best(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A player's best on one board: the highest tower on a correct base, or in Mini the fastest card.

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

    def note(self, place: Place, day: datetime.date) -> bool:
        """Take in a finished turn, and say whether it is a new best. Noting one twice changes nothing."""
        judged, edition = place.judgement, place.scene.edition
        if judged is None or not judged.base_ok:
            return False
        old = self.best_on(edition.name, place.puzzle.board)
        if old is not None:
            better = place.at < old.seconds if edition.flat else judged.height > old.height + _SAME_HEIGHT
            if not better:
                return False
            self.bests.remove(old)
        tower = place.scene.with_pieces(place.scene.pieces[n] for n in judged.tower)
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
                tower.text(),
            )
        )
        return True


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

    def note(self, name: str, face: str, place: Place) -> bool:
        """Store a finished turn in that player's profile, and say whether it is a new best.

        The file is read each time, so that two windows do not undo one another's entries.
        """
        try:
            folder = home() / "profiles"
            folder.mkdir(exist_ok=True)
        except (InputError, OSError):
            return False  # saving the game reports such a home
        file = KeptFile(folder / _file_name(name, face), parse_profile)
        profile = self._read(file) or Profile(name=name)
        profile.face = face
        if not profile.note(place, datetime.date.today()):
            return False
        stored = file.write(profile)
        self._report(file)
        return stored

    def _read(self, file: KeptFile[Profile]) -> Profile | None:
        profile = file.read()
        self._report(file)
        return profile

    def _report(self, file: KeptFile[Profile]) -> None:
        if file.trouble is not None and file.trouble not in self._told:
            self._told.add(file.trouble)
            self.troubles.append(file.trouble)


def _file_name(name: str, face: str) -> str:
    """Safe on every system, and the same however the name is capitalised or its accents are encoded."""
    known_as = unicodedata.normalize("NFKC", name.strip()).casefold()
    digest = hashlib.sha256(f"{known_as}\n{'' if known_as else face}".encode()).hexdigest()[:10]
    letters = re.sub(r"[^a-z0-9]", "", known_as or face)[:20]
    return f"{letters or 'player'}_{digest}.json"

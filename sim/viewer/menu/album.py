"""The players' album: their best towers, every board with its stars, and the photos of free building."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from sim.draw.models import look
from sim.draw.models.faces import face_names
from sim.game.box import Box
from sim.game.decks import deck
from sim.game.players import PLAYER_FACES, YOU
from sim.game.profiles import Best, Profile, known_as
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import Kind, kind_of, rulebook_of
from sim.game.seats import Seat
from sim.game.stars import MOST_STARS
from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.files import exists, refusing
from sim.support.language import N_, _, decimal
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.pages import Pages
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.play.showcase import draw_photo
from sim.viewer.sandbox.files import photo_paths
from sim.viewer.sandbox.squares import draw_board
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import ACCENT, FAINT, MUTED, WHITE, Spot, Ui, style_of

Tab = Literal["boards", "towers", "photos"]

_TOWERS, _BOARDS = (5, 2), (7, 4)  # columns and rows on a page
_PLAYERS_ON_A_PAGE = 4
_OWN = "own"  # in place of a level: the boards that are in no deck of ours
_EDITIONS = {"junior": (N_("Junior"), "child"), "adult": (N_("Adult"), "adult"), "mini": (N_("Mini"), "mini")}
_TABS: dict[Tab, tuple[str, str]] = {
    "boards": (N_("Boards"), "boards"),
    "towers": (N_("Towers"), "album"),
    "photos": (N_("Photos"), "camera"),
}
_HOVERED = "#d9f0c4"


class Entry(NamedTuple):
    """A board, and the player's own best on it."""

    puzzle: Puzzle
    best: Best | None


def entries(profile: Profile, edition: str, level: Level, box: Box) -> list[Entry]:
    """The user's own boards are those of their `box`, and any others that this player has solved."""
    puzzles = list(box.puzzles_of(edition) if level == _OWN else deck(edition, level))
    if level == _OWN:
        listed = {str(puzzle.board) for puzzle in (*puzzles, *deck(edition))}
        others = [best for best in profile.bests if best.edition == edition and best.board not in listed]
        puzzles += [Puzzle(Board.parse(best.board), edition, best.board_id) for best in others]
    return [Entry(puzzle, profile.best_on(edition, puzzle.board)) for puzzle in puzzles]


def _who(profile: Profile) -> tuple[str, str]:
    return profile.name.casefold(), "" if profile.name else profile.face


def _profile_for(seat: Seat) -> Profile:
    name, face = known_as(seat, 0)
    return Profile(name=name, face=face)


class Album(GameScreen):
    """It opens on the page of `player`. `open_tower` shows a tower in the sandbox, where it can be shaken."""

    def __init__(self, shell: Shell, player: Seat, open_tower: Callable[[Scene, Seat], object]) -> None:
        super().__init__(shell)
        self._open_tower, choices = open_tower, shell.choices
        profiles = [profile for profile in shell.profiles.everyone() if profile.bests]
        profiles.sort(key=lambda profile: profile.bests[-1].day, reverse=True)
        stored = {_who(profile): profile for profile in profiles}
        present = map(_profile_for, (player, *choices.people()))
        at_the_table = {_who(new): stored.get(_who(new), new) for new in present}
        self.players = Pages(list((at_the_table | stored).values()), _PLAYERS_ON_A_PAGE)
        self.profile = self.players.shown[0]
        self.tab: Tab = "boards"
        adult = player.adult
        self.edition = choices.rulebook.edition_names[-1 if adult else 0]
        self.level: Level = choices.side if self.flat else choices.adult_level if adult else choices.level
        self._chosen_box = self._own_box = Box.of(None)
        with suppress(InputError):  # the start screen says what is wrong with a box
            self._chosen_box = self._own_box = Box.of(shell.box())
            if not self._own_box.puzzles and exists(path := shell.own_box_path()):
                self._own_box = Box.load(path)
        if self._chosen_box.puzzles_of(self.edition):
            self.level = _OWN
        self.refresh()

    def refresh(self) -> None:
        towers = [best for best in reversed(self.profile.bests) if not Edition.of(best.edition).flat]
        self.towers = Pages(towers, _TOWERS[0] * _TOWERS[1])
        self.photos = Pages(photo_paths(), _TOWERS[0] * _TOWERS[1])
        boards = entries(self.profile, self.edition, self.level, self._own_box)
        self.boards = Pages(boards, _BOARDS[0] * _BOARDS[1])
        self._stars = {_who(one): sum(best.stars for best in one.bests) for one in self.players.entries}

    def _choose(self, **choices: object) -> None:
        vars(self).update(choices)
        if self.level not in (*Edition.of(self.edition).levels, _OWN):
            self.level = Edition.of(self.edition).levels[0]
        self.refresh()

    def _player(self, kind: Kind) -> Seat:
        """As they sit at the table. One who does not is taken for a beginner."""
        for seat in self.shell.choices.people(kind):
            if _who(_profile_for(seat)) == _who(self.profile):
                return seat
        return Seat(self.profile.name or YOU, easy=not rulebook_of(kind).flat, face=self.profile.face)

    def _play(self, puzzle: Puzzle) -> None:
        box = self._own_box if self.level == _OWN else self._chosen_box
        self.shell.go.play_board(puzzle, self._player(kind_of(self.edition)), box)

    def draw(self, ui: Ui) -> None:
        ui.button(hud.HOME, "", self.shell.go.menu, icon="home", tip=_("Start screen"))
        self._draw_players(ui, Rect(hud.TOP, hud.GAP, ui.rect.width - hud.TOP - hud.GAP, 64))
        page = Rect(hud.GAP, hud.TOP, ui.rect.width - 2 * hud.GAP, ui.rect.height - hud.TOP - hud.GAP)
        ui.panel(page, radius=24)
        head = Rect(page.x + 14, page.y + 14, page.width - 28, 68)
        tabs = {tab: _(text) for tab, (text, _icon) in _TABS.items()}
        pictures = {tab: icon for tab, (_text, icon) in _TABS.items()}
        choose = partial(setattr, self, "tab")
        ui.choice(head._replace(width=290), tabs, self.tab, choose, pictures=pictures, size=17)
        grid = Rect(head.x, head.bottom + 12, head.width, page.bottom - head.bottom - 26)
        draw = {"boards": self._draw_boards, "towers": self._draw_towers, "photos": self._draw_photos}
        draw[self.tab](ui, head._replace(x=head.x + 320, width=head.width - 320), grid)

    def _draw_players(self, ui: Ui, row: Rect) -> None:
        self.players.draw(ui, row._replace(x=row.right - 190, width=190))
        cells = row._replace(width=row.width - 200).columns(_PLAYERS_ON_A_PAGE, 6)
        for rect, profile in zip(cells, self.players.shown, strict=False):
            chosen, name = profile is self.profile, profile.name
            choose, style = partial(self._choose, profile=profile), style_of(chosen)
            face = ui.button(rect, "", choose, style, name=f"Profile: {name or profile.face}")
            ui.face(
                face._replace(width=64).inset(3),
                profile.face if profile.face in face_names() else PLAYER_FACES[0],
            )
            words, colour = Rect(face.x + 64, face.y + 4, face.width - 70, 28), WHITE if chosen else look.INK
            ui.label(words, name, 18, colour, bold=True)
            earned = words.moved(0, 26 if name else 12)
            ui.icon(earned._replace(width=28), "star")
            ui.label(earned.moved(32, 0), str(self._stars[_who(profile)]), 17, colour, bold=True)

    def _draw_towers(self, ui: Ui, head: Rect, grid: Rect) -> None:
        self.towers.draw(ui, head._replace(x=head.right - 200, width=200))
        if not self.towers.entries:
            _draw_nothing(ui, grid, _("Play a round, and your best tower on each board is kept here."))
        for rect, best in zip(grid.cells(*_TOWERS, 10), self.towers.shown, strict=False):
            self._draw_tower(
                ui, rect, f"Tower: {best.board_id}", best.tower, partial(Scene.parse, best.tower)
            )
            if best.hints:
                ui.icon(Rect(rect.x + 6, rect.y + 6, 30, 30), "hint")
            self._draw_heights(ui, Rect(rect.x + 12, rect.bottom - 58, rect.width - 24, 50), best)

    def _draw_photos(self, ui: Ui, head: Rect, grid: Rect) -> None:
        self.photos.draw(ui, head._replace(x=head.right - 200, width=200))
        if not self.photos.entries:
            _draw_nothing(ui, grid, _("Take a photo in free building, and it is kept here."))
        for rect, (path, taken) in zip(grid.cells(*_TOWERS, 10), self.photos.shown, strict=False):
            self._draw_tower(ui, rect, f"Photo: {path.stem}", (path, taken), partial(Scene.load, path))
            trash, ask = Rect(rect.right - 58, rect.bottom - 56, 50, 48), partial(self._ask_to_delete, path)
            ui.button(trash, "", ask, icon="trash", tip=_("Delete"), name=f"Delete: {path.stem}")

    def _draw_tower(self, ui: Ui, rect: Rect, name: str, key: object, read: Callable[[], Scene]) -> None:
        def open_it() -> None:
            self._open_tower(read(), self._player("junior"))

        over = ui.spot(Spot(name, rect, open_it, tip=_("Open it and shake it")))
        ui.box(rect, _HOVERED if over else WHITE, 16)
        draw_photo(self.window, Rect(rect.x + 6, rect.y + 8, rect.width - 12, rect.height - 68), key, read)
        ui.icon(Rect(rect.right - 44, rect.y + 6, 38, 38), "shake")

    def _ask_to_delete(self, path: Path) -> None:
        def delete() -> None:
            with refusing(path):
                path.unlink(missing_ok=True)
            self.photos.entries = photo_paths()

        answers = (
            Answer(_("Keep it"), None, "primary", "back"),
            Answer(_("Delete"), delete, "danger", "trash"),
        )
        self.window.ask(Dialog(_("Delete this photo for good?"), "", answers, icon="trash"))

    def _draw_heights(self, ui: Ui, rect: Rect, best: Best) -> None:
        """The player's height, the best known with its crown, and a bar for the one against the other."""
        words, track = rect._replace(height=rect.height - 14), rect._replace(y=rect.bottom - 12, height=9)
        ui.label(words, decimal(best.height, 1), 19, ACCENT, bold=True)
        if not best.best_known:
            return
        text, share = decimal(best.best_known, 1), min(best.height / best.best_known, 1.0)
        ui.label(words, text, 19, MUTED, "right")
        ui.icon(Rect(words.right - ui.width_of(text, 19) - 27, words.y, 25, words.height), "crown")
        ui.box(track, FAINT, 5)
        ui.box(track._replace(width=max(track.width * share, 9)), hud.GOLD if share == 1 else ACCENT, 5)

    def _draw_boards(self, ui: Ui, head: Rect, grid: Rect) -> None:
        names = {name: _(text) for name, (text, _icon) in _EDITIONS.items()}
        pictures = {name: icon for name, (_text, icon) in _EDITIONS.items()}
        ui.choice(
            head._replace(width=head.width - 290),
            names,
            self.edition,
            lambda name: self._choose(edition=name),
            pictures=pictures,
        )
        levels = (*Edition.of(self.edition).levels, _OWN)
        for rect, level in zip(
            head._replace(x=head.right - 270, width=270).columns(len(levels), 3), levels, strict=True
        ):
            text, icon = ("", "box") if level == _OWN else (str(level), "")
            choose, style = partial(self._choose, level=level), style_of(level == self.level)
            ui.button(rect, text, choose, style, icon=icon, size=19, name=f"Level: {level}")
        foot = Rect(grid.x, grid.bottom - 44, grid.width, 44)
        solved = sum(1 for entry in self.boards.entries if entry.best)
        ui.icon(foot._replace(width=44), "done")
        text = _("{solved} of {all} solved").format(solved=solved, all=len(self.boards.entries))
        ui.label(foot.moved(52, 0), text, 19, bold=True)
        self.boards.draw(ui, foot._replace(x=foot.right - 200, width=200))
        if not self.boards.entries:
            draw = self.shell.go.draw_boards
            ui.button(grid.centred(260, 160), _("Draw boards"), draw, "primary", icon="draw", size=22)
        cells = grid._replace(height=grid.height - 52).cells(*_BOARDS, 6)
        for rect, entry in zip(cells, self.boards.shown, strict=False):
            self._draw_board(ui, rect, entry)

    def _draw_board(self, ui: Ui, rect: Rect, entry: Entry) -> None:
        puzzle, best = entry
        tip = puzzle.id or ""
        if best:
            high = _("{n} high").format(n=decimal(best.height, 1))
            tip += f"  ·  {round(best.seconds)} s" if Edition.of(self.edition).flat else f"  ·  {high}"
        over = ui.spot(Spot(f"Board: {puzzle.label}", rect, partial(self._play, puzzle), tip=tip))
        ui.box(rect, _HOVERED if over else WHITE if best else "#f1e8d0", 12)
        card = Rect(rect.x + 6, rect.y + 6, rect.width - 12, rect.height - 44)
        draw_board(ui, card, puzzle.board)
        hud.stars(ui, Rect(rect.x, card.bottom + 4, rect.width, 30), best.stars if best else 0, MOST_STARS)
        if over:
            ui.icon(Rect(card.right - 34, card.y - 2, 36, 36), "play")

    def key(self, name: str) -> None:
        if name == "escape":
            self.shell.go.menu()
        elif name in ("left", "right"):
            getattr(self, self.tab).turn(1 if name == "right" else -1)
        else:
            super().key(name)


def _draw_nothing(ui: Ui, grid: Rect, text: str) -> None:
    ui.face(grid.centred(180, 180).moved(0, -70), "giraffe")
    ui.label(grid.moved(0, 60), text, 22, MUTED, "centre")

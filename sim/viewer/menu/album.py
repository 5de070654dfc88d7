"""The players' profiles: an album of their best towers, and every board with their best beside the known."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PIL import Image

from sim.draw.models import icons, look
from sim.draw.models.faces import face_names
from sim.draw.models.model import Item, Model, Surface
from sim.game.decks import deck
from sim.game.players import PLAYER_FACES
from sim.game.profiles import Best, Profile
from sim.parts.board import Board
from sim.parts.editions import EDITION_NAMES, Edition, Level
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.language import N_, _, decimal
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.pages import Pages
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.ui.widgets import ACCENT, FAINT, MUTED, WHITE, Spot, Ui, style_of

_TOWERS, _BOARDS = (5, 2), (8, 4)  # columns and rows on a page
_PLAYERS_ON_A_PAGE = 4
_OWN = "own"  # in place of a level: the boards that are in no deck of ours
_EDITIONS = {"junior": (N_("Junior"), "child"), "adult": (N_("Adult"), "adult"), "mini": (N_("Mini"), "mini")}


class Entry(NamedTuple):
    """A board, with the best known height on it and the player's own best."""

    board: Board
    board_id: str | None
    best_known: float | None
    best: Best | None


def entries(profile: Profile, edition: str, level: Level) -> list[Entry]:
    if level != _OWN:
        puzzles = deck(edition, level)
        return [Entry(p.board, p.id, p.best_height, profile.best_on(edition, p.board)) for p in puzzles]
    ours = {str(puzzle.board) for puzzle in deck(edition)}
    own = [best for best in profile.bests if best.edition == edition and best.board not in ours]
    return [Entry(Board.parse(best.board), best.board_id, best.best_known, best) for best in own]


class Album(GameScreen):
    """`open_tower` shows a tower in the sandbox, where it can be shaken."""

    def __init__(self, shell: Shell, open_tower: Callable[[Scene], object]) -> None:
        super().__init__(shell)
        self._open_tower = open_tower
        profiles = [profile for profile in shell.profiles.everyone() if profile.bests]
        profiles.sort(key=lambda profile: profile.bests[-1].day, reverse=True)
        self.players = Pages(profiles, _PLAYERS_ON_A_PAGE)
        self.profile = profiles[0] if profiles else Profile()
        self.shows_boards = False
        self.edition: str = EDITION_NAMES[0]
        self.level: Level = Edition.of(self.edition).levels[0]
        self._fill()

    def _fill(self) -> None:
        towers = [best for best in reversed(self.profile.bests) if not Edition.of(best.edition).flat]
        self.towers = Pages(towers, _TOWERS[0] * _TOWERS[1])
        self.boards = Pages(entries(self.profile, self.edition, self.level), _BOARDS[0] * _BOARDS[1])

    def _choose(self, **choices: object) -> None:
        vars(self).update(choices)
        if self.level not in (*Edition.of(self.edition).levels, _OWN):
            self.level = Edition.of(self.edition).levels[0]
        self._fill()

    def _open(self, best: Best) -> None:
        self._open_tower(best.scene)

    def draw(self, ui: Ui) -> None:
        ui.button(hud.HOME, "", self.shell.go.menu, icon="home", tip=_("Start screen"))
        self._draw_players(ui, Rect(hud.TOP, hud.GAP, ui.rect.width - hud.TOP - hud.GAP, 64))
        page = Rect(hud.GAP, hud.TOP, ui.rect.width - 2 * hud.GAP, ui.rect.height - hud.TOP - hud.GAP)
        ui.panel(page, radius=24)
        head = Rect(page.x + 14, page.y + 14, page.width - 28, 68)
        tabs, pictures = {False: _("Towers"), True: _("Boards")}, {False: "album", True: "boards"}
        choose = partial(setattr, self, "shows_boards")
        ui.choice(head._replace(width=260), tabs, self.shows_boards, choose, pictures=pictures, size=17)
        grid = Rect(head.x, head.bottom + 12, head.width, page.bottom - head.bottom - 26)
        if self.shows_boards:
            self._draw_boards(ui, head._replace(x=head.x + 274, width=head.width - 274), grid)
        else:
            self._draw_towers(ui, head, grid)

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
            ui.label(words, name, ui.fitting(name, words.width, 18, True), colour, bold=True)
            solved = words.moved(0, 26 if name else 12)
            ui.icon(solved._replace(width=28), "board")
            ui.label(solved.moved(32, 0), str(len(profile.bests)), 17, colour, bold=True)

    def _draw_towers(self, ui: Ui, head: Rect, grid: Rect) -> None:
        self.towers.draw(ui, head._replace(x=head.right - 200, width=200))
        if not self.towers.entries:
            ui.face(grid.centred(180, 180).moved(0, -70), "giraffe")
            text = _("Play a round, and your best tower on each board is kept here.")
            ui.label(grid.moved(0, 60), text, ui.fitting(text, grid.width, 22), MUTED, "centre")
        for rect, best in zip(_cells(grid, _TOWERS, 10), self.towers.shown, strict=False):
            tip = _("Open it and shake it")
            over = ui.spot(Spot(f"Tower: {best.board_id}", rect, partial(self._open, best), tip=tip))
            ui.box(rect, "#d9f0c4" if over else WHITE, 16)
            photo = Rect(rect.x + 6, rect.y + 8, rect.width - 12, rect.height - 68)
            ui.picture(photo, ("tower", best.tower), partial(self._photo, best))
            ui.icon(Rect(rect.right - 44, rect.y + 6, 38, 38), "shake")
            if best.hints:
                ui.icon(Rect(rect.x + 6, rect.y + 6, 30, 30), "hint")
            self._draw_heights(
                ui, Rect(rect.x + 12, rect.bottom - 58, rect.width - 24, 50), best, best.best_known, 19
            )

    def _photo(self, best: Best, size: Size) -> Image.Image:
        try:
            scene = best.scene
        except InputError:  # opening it says what is wrong
            return icons.icon("warning", size)
        items = [*look.piece_items(scene), *([look.board_item(scene.board)] if scene.board else [])]
        model = Model(("photo", best.tower), Surface.joined(item.surface for item in items))
        return self.window.stage.portrait(Item("board", "photo", model), size)

    def _draw_heights(self, ui: Ui, rect: Rect, best: Best | None, known: float | None, size: float) -> None:
        """The player's height, the best known with its crown, and a bar for the one against the other."""
        words, track = rect._replace(height=rect.height - 14), rect._replace(y=rect.bottom - 12, height=9)
        ui.label(words, decimal(best.height, 1) if best else "–", size, ACCENT, bold=True)
        if not known:
            return
        text = decimal(known, 1)
        ui.label(words, text, size, MUTED, "right")
        ui.icon(
            Rect(words.right - ui.width_of(text, size) - 1.4 * size, words.y, 1.3 * size, words.height),
            "crown",
        )
        ui.box(track, FAINT, 5)
        if best:
            share = min(best.height / known, 1.0)
            ui.box(track._replace(width=max(track.width * share, 9)), hud.GOLD if share == 1 else ACCENT, 5)

    def _draw_boards(self, ui: Ui, head: Rect, grid: Rect) -> None:
        names = {name: _(text) for name, (text, _icon) in _EDITIONS.items()}
        pictures = {name: icon for name, (_text, icon) in _EDITIONS.items()}
        ui.choice(
            head._replace(width=head.width - 232),
            names,
            self.edition,
            lambda name: self._choose(edition=name),
            pictures=pictures,
        )
        levels = (*Edition.of(self.edition).levels, _OWN)
        for rect, level in zip(
            head._replace(x=head.right - 220, width=220).columns(len(levels), 3), levels, strict=True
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
        cells = _cells(grid._replace(height=grid.height - 52), _BOARDS, 6)
        for rect, entry in zip(cells, self.boards.shown, strict=False):
            self._draw_board(ui, rect, entry)

    def _draw_board(self, ui: Ui, rect: Rect, entry: Entry) -> None:
        best, board, flat = entry.best, entry.board, Edition.of(self.edition).flat
        click = partial(self._open, best) if best and not flat else None
        ui.spot(Spot(f"Board: {entry.board_id}", rect, click, tip=entry.board_id or ""))
        ui.box(rect, WHITE if best else "#f1e8d0", 12)
        card = Rect(rect.x + 6, rect.y + 6, rect.width - 12, rect.height - 48)
        ui.box(card, look.CARD if best else "#a9b5a0", 8)
        square = min(card.width / (board.width + 1), card.height / (board.depth + 0.6), 18)
        area = card.centred(square * board.width, square * board.depth)
        for x, y in board.squares:
            ui.box(
                Rect(area.x + x * square, area.bottom - (y + 1) * square, square, square).inset(0.6),
                look.AREA,
            )
        figures = Rect(rect.x + 8, card.bottom + 2, rect.width - 16, 38)
        if flat:
            ui.label(figures, f"{round(best.seconds)} s" if best else "–", 17, ACCENT, "centre", True)
        else:
            self._draw_heights(ui, figures, best, entry.best_known, 15)
        if best:
            ui.icon(Rect(card.right - 24, card.y - 4, 30, 30), "done")

    def key(self, name: str) -> None:
        if name == "escape":
            self.shell.go.menu()
        elif name in ("left", "right"):
            pages = self.boards if self.shows_boards else self.towers
            pages.turn(1 if name == "right" else -1)
        else:
            super().key(name)


def _cells(grid: Rect, shape: tuple[int, int], gap: float) -> list[Rect]:
    return [cell for row in grid.rows(shape[1], gap) for cell in row.columns(shape[0], gap)]

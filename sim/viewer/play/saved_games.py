"""The saved games, to go on with, to watch or to delete. They are read in the worker, a few at a time."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sim.game import saved
from sim.game.players import YOU, face_of, in_sentence, name_of
from sim.game.rulebooks import Kind
from sim.game.rules import celebrated
from sim.game.setup import Seat
from sim.support.errors import InputError
from sim.support.files import refusing
from sim.support.language import N_, _
from sim.support.worker import Job
from sim.viewer.gl.events import Rect
from sim.viewer.play.pages import Pages
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, MUTED, WHITE, Action, Ui, style_of

GAME_NAMES: dict[Kind, str] = {"junior": N_("Junior"), "family": N_("Family"), "mini": N_("Mini")}
_ON_A_PAGE, _ROW = 6, 72


class Label(NamedTuple):
    """What the shelf shows of a game. Its words are made in the window, which knows the language."""

    kind: Kind
    seats: tuple[Seat, ...]
    faces: tuple[str, ...]
    over: bool
    winners: tuple[int, ...]
    finished_rounds: int
    rounds: int
    saved_at: float

    @property
    def title(self) -> str:
        names = ", ".join(in_sentence(name_of(seat)) for seat in self.seats)
        return f"{_(GAME_NAMES[self.kind])}: {names}"

    @property
    def state(self) -> str:
        day = time.strftime("%Y-%m-%d %H:%M", time.localtime(self.saved_at))
        if self.winners:
            return f"{who_wins([self.seats[seat] for seat in self.winners])}  ·  {day}"
        if self.over:
            return f"{_('Nobody wins this time.')}  ·  {day}"
        return f"{round_text(self.finished_rounds + 1, self.rounds)}  ·  {day}"


def round_text(number: int, rounds: int) -> str:
    return _("Round {number} of {rounds}").format(number=number, rounds=rounds)


def who_wins(winners: list[Seat]) -> str:
    *others, last = [in_sentence(name_of(seat)) for seat in winners]
    if others:
        return _("{names} and {last} win!").format(names=", ".join(others), last=last)
    return _("You win!") if winners[0].name == YOU else _("{name} wins!").format(name=last)


def label_of(path: Path) -> Label:
    game = saved.load_game(path)
    setup, faces = game.setup, tuple(face_of(game.setup.seats[seat], seat) for seat in game.seats)
    rounds = len(game.finished_rounds), setup.rounds or 0
    winners = tuple(celebrated(game))
    return Label(setup.kind, setup.seats, faces, game.over, winners, *rounds, path.stat().st_mtime)


class Shelf:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.window = shell, shell.window
        self.paths: list[Path] = []
        with suppress(InputError, OSError):  # without a folder there are no games; saving one will say why
            self.paths = saved.saved_paths()
        self.pages = Pages(self.paths, _ON_A_PAGE)
        self._labels: dict[Path, Label] = {}
        self._unreadable: set[Path] = set()
        self._jobs: dict[Path, Job] = {}

    def label(self, path: Path) -> Label | None:
        """None until the worker has read the file, and for one that it cannot read."""
        if path not in self._jobs:
            self._jobs[path] = self.window.worker.submit(
                partial(label_of, path),
                partial(self._labels.__setitem__, path),
                lambda _error: self._unreadable.add(path),
            )
        return self._labels.get(path)

    def unfinished(self) -> Label | None:
        """The latest game, if it can go on."""
        label = self.label(self.paths[0]) if self.paths else None
        return label if label and not label.over else None

    def resume(self, path: Path) -> None:
        from sim.bots import playing

        game = saved.load_game(path)
        saved.require_resumable(game)
        playing.require_known(game.setup)
        self.shell.go.play(game, path)

    def watch(self, path: Path) -> None:
        self.shell.go.watch(saved.load_game(path))

    def _ask_to_delete(self, path: Path) -> None:
        label = self._labels.get(path)
        text = f"{label.title}\n{label.state}" if label else path.name
        keep = Answer(_("Keep it"), self.ask, "primary", "back")
        delete = Answer(_("Delete"), partial(self._delete, path), "danger", "trash")
        self.window.ask(Dialog(_("Delete this game for good?"), text, (keep, delete), icon="trash"))

    def _delete(self, path: Path) -> None:
        with refusing(path):
            path.unlink(missing_ok=True)
        self.paths.remove(path)
        if self.paths:
            self.ask()

    def ask(self) -> None:
        height = _ROW * min(len(self.paths), _ON_A_PAGE)
        close = [Answer(_("Close"), None, "primary")]
        self.window.ask(Dialog(_("Saved games"), "", close, None, self._draw, height, 900, icon="saved"))

    def _draw(self, ui: Ui, room: Rect) -> None:
        for n, path in enumerate(self.pages.shown):
            self._draw_game(ui, Rect(room.x, room.y + _ROW * n, room.width, _ROW - 6), path)
        self.pages.draw(ui, Rect(room.x, room.bottom + 6, 220, 56))

    def _draw_game(self, ui: Ui, row: Rect, path: Path) -> None:
        ui.box(row, WHITE, 14)
        label, words = self.label(path), Rect(row.x + 226, row.y + 6, row.width - 440, 28)
        resume, watch, delete = Rect(row.right - 204, row.y + 6, 198, row.height - 12).columns(3, 6)

        def button(rect: Rect, icon: str, tip: str, name: str, action: Action) -> None:
            style = style_of(icon == "play")
            ui.button(rect, "", action, style, icon=icon, tip=tip, name=f"{name}: {path.name}")

        button(delete, "trash", _("Delete"), "Delete", partial(self._ask_to_delete, path))
        if path in self._unreadable:
            ui.icon(Rect(row.x + 6, row.y + 6, 54, 54), "warning")
            ui.label(words, path.name, 17, bold=True)
            ui.label(words.moved(0, 26), _("This file cannot be read."), 15, BAD)
            button(watch, "help", _("Why?"), "Why", partial(saved.load_game, path))
        if label is None:
            return
        ui.icon(Rect(row.x + 4, row.y + 6, 54, 54), label.kind)
        for seat, face in enumerate(label.faces):
            picture = Rect(row.x + 58 + 40 * seat, row.y + 18, 42, 42)
            ui.face(picture, face)
            if seat in label.winners:
                ui.icon(picture.moved(0, -22).inset(7), "crown")
        ui.label(words, label.title, 17, bold=True)
        ui.label(words.moved(0, 26), label.state, 15, MUTED)
        if not label.over:
            button(resume, "play", _("Go on"), "Go on", partial(self.resume, path))
        if label.finished_rounds:
            button(watch, "eye", _("Watch"), "Watch", partial(self.watch, path))

    def close(self) -> None:
        for job in self._jobs.values():
            job.cancel()

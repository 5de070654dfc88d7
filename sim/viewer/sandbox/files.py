"""Saving and opening in the sandbox. Nothing is replaced or dropped without asking."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.files import exists, free_stem, writing
from sim.parts.pieces import PieceSet
from sim.parts.scene import Scene
from sim.parts.scene_file import shipped_scenes
from sim.viewer.gl.events import Rect
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Action, Field, Ui

if TYPE_CHECKING:
    from sim.viewer.sandbox.screen import Sandbox

_LONGEST_PATH = 1000
_COLUMNS, _ROWS = 4, 6


def _path_in(field: Field) -> Path:
    if not (text := field.text.strip()):
        raise InputError("the name is missing. Type one, or pick one.")
    try:
        return Path(text).expanduser()
    except RuntimeError:  # it starts with ~ and names no user
        return Path(text)


def _files_here() -> list[str]:
    return sorted(path.name for path in Path().glob("*.toml") if path.name != "pyproject.toml")


class Listing:
    """Names to pick from, a page at a time, for the body of a dialog."""

    def __init__(self, groups: dict[str, list[str]], field: Field) -> None:
        self.groups, self.field = groups, field
        self.group, self.page = next((group for group in groups if groups[group]), next(iter(groups))), 0

    def _turn_to(self, group: str, page: int = 0) -> None:
        self.group, self.page = group, page

    def _pick(self, name: str) -> None:
        self.field.text, self.field.selected = name, True

    def draw(self, ui: Ui, rect: Rect) -> None:
        head = rect._replace(width=170 * len(self.groups), height=34)
        ui.choice(head, {group: group for group in self.groups}, self.group, self._turn_to)
        names, grid = self.groups[self.group], Rect(rect.x, rect.y + 46, rect.width, rect.height - 60)
        cells = [cell for row in grid.rows(_ROWS, 6) for cell in row.columns(_COLUMNS, 6)]
        if (pages := math.ceil(len(names) / len(cells))) > 1:
            turn = partial(self._turn_to, self.group, (self.page + 1) % pages)
            ui.button(
                Rect(rect.right - 130, rect.y, 130, 34), f"Page {self.page + 1} of {pages}", turn, size=14
            )
        for cell, name in zip(cells, names[self.page * len(cells) :], strict=False):
            ui.button(
                cell,
                name,
                partial(self._pick, name),
                "primary" if name == self.field.text else "plain",
                size=13,
            )
        if not names:
            ui.label(grid, "There is no .toml file in this folder. Type a path below.", 15, MUTED, "centre")


class Files:
    """`path` is where Save writes. The first Save takes a new name, so an opened file stays as it is."""

    def __init__(self, sandbox: "Sandbox", name: str, scene: Scene) -> None:
        self.sandbox, self.window = sandbox, sandbox.window
        self.pieces = None if scene.edition == Edition.of(scene.edition.name) else scene.edition.pieces
        self._named(name, None, scene)

    def _named(self, name: str, path: Path | None, scene: Scene) -> None:
        self.name, self.path, self.saved = name, path, scene
        self.window.native.set_caption(f"{path.name if path else name} – Ubongo sandbox")

    def _fresh(self, ending: str) -> Path:
        return Path(f"{free_stem(Path(), self.name, ending)}{ending}")

    def _write(self, path: Path, then: Action | None = None) -> None:
        place = self.sandbox.place
        scene = place.live.now()
        # The note of an opened scene would be untrue of what has been made of it.
        replace(scene, note=scene.note if scene == self.saved else "").save(path)
        self._named(self.name, path, scene)
        self.window.notify(f"Saved {path.resolve()}", 5)
        if then:
            then()

    def save(self, then: Action | None = None) -> None:
        try:
            self._write(self.path or self._fresh(".toml"), then)
        except InputError as error:
            self.ask_to_save(then, str(error))

    def ask_to_save(self, then: Action | None = None, problem: str = "") -> None:
        field = Field(str(self.path or self._fresh(".toml")), _LONGEST_PATH, selected=True)

        def accept() -> None:
            path = _path_in(field)
            path = path if path.suffix.lower() == ".toml" or exists(path) else Path(f"{path}.toml")
            if path == self.path or not exists(path):
                self._write(path, then)
                return
            answers = Answer("Cancel"), Answer("Replace", partial(self._write, path, then), "danger")
            self.window.ask(Dialog("Replace the file?", f"{path} exists already.", answers))

        answers = Answer("Cancel"), Answer("Save", accept, "primary")
        self.window.ask(
            Dialog("Save as", "A name in the current folder, or a path.", answers, field, problem=problem)
        )

    def save_picture(self) -> None:
        with writing(path := self._fresh(".png")) as draft:
            self.window.screenshot(widgets=False).save(draft)
        self.window.notify(f"Saved {path.resolve()}", 5)

    def after_saving(self, then: Action) -> None:
        """Do something that takes the tower off the table, asking first if it is not saved."""
        if not self.sandbox.unsaved:
            then()
            return
        answers = (
            Answer("Keep building"),
            Answer("Don’t save", then, "danger"),
            Answer("Save", partial(self.save, then), "primary"),
        )
        text = f"Your changes are not saved yet. Save writes {self.path or self._fresh('.toml')}."
        self.window.ask(Dialog("Save this tower?", text, answers))

    def start(self, scene: Scene, name: str = "tower") -> None:
        def begin() -> None:
            self.sandbox.start(scene)
            self.sandbox.camera.look()
            self._named(name, None, scene)

        self.after_saving(begin)

    def open(self, name: str) -> None:
        try:
            scene = Scene.load(name, self.pieces)
        except InputError:
            if self.pieces is None:
                raise
            scene = Scene.load(name)  # its names may be those of its edition's own set
        self.start(scene, Path(name).stem)

    def _ask_for(
        self, title: str, groups: dict[str, list[str]], use: Callable[[str], object], *more: Answer
    ) -> None:
        field = Field(limit=_LONGEST_PATH)
        answers = Answer("Cancel"), *more, Answer("Open", lambda: use(str(_path_in(field))), "primary")
        self.window.ask(Dialog(title, "", answers, field, Listing(groups, field).draw, 290, 780))

    def ask_to_open(self) -> None:
        self._ask_for("Open a scene", {"This folder": _files_here(), "Examples": shipped_scenes()}, self.open)

    def ask_for_pieces(self) -> None:
        def use(pieces: PieceSet | None) -> None:
            self.pieces, scene = pieces, self.sandbox.place.live.now()
            self.sandbox.start(replace(scene, edition=Edition.of(scene.edition.name, pieces)))

        standard = Answer("The standard set", partial(use, None))
        groups = {"This folder": _files_here()}
        self._ask_for("Open a piece set", groups, lambda name: use(PieceSet.load(name)), standard)

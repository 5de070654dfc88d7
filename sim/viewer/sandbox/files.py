"""Saving and opening in the sandbox. Nothing is replaced or dropped without asking."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.game.home import home
from sim.parts.editions import Edition
from sim.parts.pieces import PieceSet
from sim.parts.scene import Scene
from sim.parts.scene_file import shipped_scenes
from sim.support.errors import InputError
from sim.support.files import exists, free_stem, writing
from sim.support.language import _
from sim.viewer.sandbox import listing
from sim.viewer.sandbox.listing import Group, Listing
from sim.viewer.sandbox.workbench import Workbench
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import Action

_LONGEST_PATH = 1000


def photo_folder() -> Path:
    """Where a sandbox that was opened from the game saves. The album shows every scene in it."""
    return home("photos")


def photo_paths() -> list[tuple[Path, float]]:
    """Each with the time at which it was saved, the latest first."""
    with suppress(InputError, OSError):  # without a folder there are none; taking one will say why
        found = [(path, path.stat().st_mtime) for path in photo_folder().glob("[!.]*.toml")]
        return sorted(found, key=lambda photo: -photo[1])
    return []


def _typed_in(field: Field) -> Path:
    text = field.text.strip()
    if not text:
        raise InputError(_("The name is missing. Type one, or pick one."))
    try:
        return Path(text).expanduser()
    except RuntimeError:  # it starts with ~ and names no user
        return Path(text)


class Files:
    """`path` is where Save writes. The first Save takes a new name, so an opened file stays as it is.

    Names are those of the album's folder `for_album`, and otherwise of the current one.
    """

    def __init__(self, bench: Workbench, name: str, scene: Scene, for_album: bool) -> None:
        self.bench, self.window, self.for_album = bench, bench.window, for_album
        self.pieces = None if scene.edition.has_shipped_pieces else scene.edition.pieces
        self._named(name, None, scene)

    @property
    def unsaved(self) -> bool:
        scene = self.bench.picture.scene
        return bool(scene.pieces) and scene != self.saved

    @property
    def folder(self) -> Path:
        return photo_folder() if self.for_album else Path()

    def _this_folder(self) -> Group:
        names = sorted(path.name for path in self.folder.glob("*.toml") if path.name != "pyproject.toml")
        return Group(_("Photos") if self.for_album else _("This folder"), "saved", names)

    def _named(self, name: str, path: Path | None, scene: Scene) -> None:
        self.name, self.path, self.saved = name, path, scene
        self.window.native.set_caption(_("{name} – Ubongo sandbox").format(name=path.name if path else name))

    def _fresh(self, ending: str) -> Path:
        return Path(f"{free_stem(self.folder, self.name, ending)}{ending}")

    def _write(self, path: Path, then: Action | None = None) -> None:
        scene = self.bench.turn.now()
        # The note of an opened scene would be untrue of what has been made of it.
        replace(scene, note=scene.note if scene == self.saved else "").save(path)
        self._named(self.name, path, scene)
        self._tell_saved(path)
        if then:
            then()

    def _tell_saved(self, path: Path) -> None:
        self.window.notify(_("Saved {path}").format(path=path.resolve()), 5)

    def save(self, then: Action | None = None) -> None:
        try:
            self._write(self.path or self._fresh(".toml"), then)
        except InputError as error:
            self.ask_to_save(then, str(error))

    def take_photo(self, then: Action | None = None) -> None:
        """Each photo is a file of its own."""
        self._write(self._fresh(".toml"), then)
        self.window.notify(_("The photo is in the album."))

    def ask_to_save(self, then: Action | None = None, problem: str = "") -> None:
        offered = self.path or self._fresh(".toml")
        field = Field(
            offered.name if offered.parent == self.folder else str(offered), _LONGEST_PATH, selected=True
        )

        def accept() -> None:
            path = self.folder / _typed_in(field)
            path = path if path.suffix.lower() == ".toml" or exists(path) else Path(f"{path}.toml")
            if path == self.path or not exists(path):
                self._write(path, then)
                return
            answers = Answer(_("Cancel")), Answer(_("Replace"), partial(self._write, path, then), "danger")
            text = _("{path} exists already.").format(path=path)
            self.window.ask(Dialog(_("Replace the file?"), text, answers, icon="warning"))

        answers = Answer(_("Cancel")), Answer(_("Save"), accept, "primary", "save")
        text = _("A name in the current folder, or a path.")
        if self.for_album:
            text = _("A name for the album, or a path.")
        self.window.ask(Dialog(_("Save as"), text, answers, field, problem=problem, icon="save"))

    def save_picture(self) -> None:
        path = self._fresh(".png")
        with writing(path) as draft:
            self.window.screenshot(widgets=False).save(draft)
        self._tell_saved(path)

    def after_saving(self, then: Action) -> None:
        """Do something that takes the tower off the table, asking first if it is not saved."""
        if not self.unsaved:
            then()
            return
        answers = (
            Answer(_("Keep building"), icon="free"),
            Answer(_("Don’t save"), then, "danger", "trash"),
        )
        if self.for_album:
            save = Answer(_("Photo"), partial(self.take_photo, then), "primary", "camera")
            text = _("A photo keeps it in the album.")
        else:
            save = Answer(_("Save"), partial(self.save, then), "primary", "save")
            text = _("Your changes are not saved yet. Save writes {path}.")
            text = text.format(path=self.path or self._fresh(".toml"))
        self.window.ask(Dialog(_("Save this tower?"), text, (*answers, save), icon=save.icon))

    def start(self, scene: Scene, name: str = "tower") -> None:
        def begin() -> None:
            self.bench.start(scene)
            self.bench.camera.look()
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

    def _ask_for(self, title: str, groups: list[Group], use: Callable[[str], object], *more: Answer) -> None:
        field = Field(limit=_LONGEST_PATH)
        opens = Answer(
            _("Open"), lambda: use(listing.found_in(self.folder, str(_typed_in(field)))), "primary"
        )
        body = Listing(groups, field, self.window.stage, self.folder).draw
        answers = Answer(_("Cancel")), *more, opens
        self.window.ask(Dialog(title, "", answers, field, body, listing.HEIGHT, 1060, icon="saved"))

    def ask_to_open(self) -> None:
        examples = Group(_("Examples"), "album", shipped_scenes())
        self._ask_for(_("Open a scene"), [self._this_folder(), examples], self.open)

    def ask_for_pieces(self) -> None:
        def use(pieces: PieceSet | None) -> None:
            self.pieces, scene = pieces, self.bench.turn.now()
            self.bench.start(replace(scene, edition=Edition.of(scene.edition.name, pieces)))

        standard = Answer(_("The standard set"), partial(use, None), icon="box")
        self._ask_for(
            _("Open a piece set"), [self._this_folder()], lambda name: use(PieceSet.load(name)), standard
        )

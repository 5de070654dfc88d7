"""The sandbox: its state, and what each button and key does to it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.tower.dynamics.world import Shake
from sim.viewer.building import scenery
from sim.viewer.building.controls import Controls
from sim.viewer.building.site import Site
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer
from sim.viewer.sandbox import panels
from sim.viewer.sandbox.boards import BoardChooser
from sim.viewer.sandbox.files import Files
from sim.viewer.sandbox.history import History
from sim.viewer.sandbox.overlay import Overlay
from sim.viewer.sandbox.survey import Survey, Surveyor
from sim.viewer.ui.widgets import Action, Ui
from sim.viewer.ui.window import Screen, Window

SLOW = 0.1  # of true speed
STEP = 0.005  # simulated seconds in a single step
SHAKE_HERTZ, SHAKE_SECONDS = 3.0, 2.0


class Sandbox(Screen):
    def __init__(
        self, window: Window, scene: Scene, giraffe: Giraffe | None = None, name: str = "tower"
    ) -> None:
        super().__init__(window)
        self.giraffe, self.camera = giraffe or Giraffe.standard(), Camera()
        self.place = Site(scene, giraffe=self.giraffe, on_change=self._changed, on_rest=self._rested)
        self.controls = Controls(window, self.camera, self.place)
        self.history, self.surveyor = History(), Surveyor(window.worker)
        self.files = Files(self, name, scene)
        self.show_stability = self.paused = self.slow = False
        self.shake_g, self.toward_deg, self.follows_weakest = 0.1, 0.0, True
        self.overlay: Overlay | None = None
        self._before = scene  # as it was before the change that the place reports
        self._untried: Scene | None = scene  # shown, but never let go
        self._moving_a_piece = False
        self._slid_to: float | None = None

    @property
    def unsaved(self) -> bool:
        return bool(self.place.scene.pieces) and self.place.scene != self.files.saved

    @property
    def subject(self) -> Scene:
        """What is surveyed: the table, and with the overlay also the held piece where it would land."""
        hand = self.place.hand
        return (
            hand.scene.adding(hand.ghost) if hand and hand.ghost and self.show_stability else self.place.scene
        )

    @property
    def survey(self) -> Survey | None:
        """While the pointer moves this is a moment behind, which reads better than a flicker."""
        latest = self.surveyor.latest
        fresh = latest and (self.overlay or latest[0] == self.place.scene)
        return latest[1] if latest and fresh else None

    def _changed(self, scene: Scene) -> None:
        taken = self.place.hand is not None
        if taken or not self._moving_a_piece:
            self.history.mark(self._before)
        self._before, self._moving_a_piece = scene, taken

    def _rested(self, scene: Scene) -> None:
        self._before = scene

    def _show(self, scene: Scene) -> None:
        if scene.edition != self.place.scene.edition or any(
            p.piece not in self.place.box for p in scene.pieces
        ):
            self.place.refill(scene)
        self.place.put_back()
        self.place.live.tilt, self.paused = (0.0, 0.0), False
        self.place.set_scene(scene)
        self._before = self._untried = scene

    def start(self, scene: Scene) -> None:
        """Put another scene on the table. Undo brings the old one back."""
        self.history.mark(self.place.scene)
        self.place.refill(scene)
        self._show(scene)

    def undo(self) -> None:
        if self.place.hand and not self._moving_a_piece:
            self.place.put_back()
        elif scene := self.history.undo(self.place.scene):
            self._show(scene)

    def redo(self) -> None:
        if scene := self.history.redo(self.place.scene):
            self._show(scene)

    def clear(self) -> None:
        self.history.mark(self.place.scene)
        self._show(replace(self.place.scene, pieces=(), note=""))

    def set_friction(self, friction: float) -> None:
        if self.place.scene.friction != self._slid_to:  # one drag of the slider is one step to undo
            self.history.mark(self.place.scene)
        self._slid_to = friction
        self.place.set_scene(replace(self.place.live.now(), friction=friction), let_go=True)

    def set_tilt(self, degrees: float) -> None:
        if not self.place.live.tilt[0]:
            self.history.mark(self.place.scene)
        self.place.live.set_tilt(min(max(round(degrees, 2), 0.0), panels.MOST_TILT), self.toward_deg)

    def set_toward(self, degrees: float) -> None:
        self.toward_deg, self.follows_weakest = degrees, False
        if tilt := self.place.live.tilt[0]:
            self.set_tilt(tilt)

    def level(self) -> None:
        self.follows_weakest = True
        self.set_tilt(0)

    def shake(self) -> None:
        self.history.mark(self.place.scene)
        self.paused = False
        self.place.live.shake(Shake(self.shake_g, SHAKE_HERTZ, self.toward_deg, SHAKE_SECONDS))

    def pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self.place.run(STEP)

    def update(self, seconds: float) -> None:
        place = self.place
        place.speed = 0.0 if self.paused else SLOW if self.slow else 1.0
        self.controls.update(seconds)
        self._moving_a_piece &= place.hand is not None
        self._follow_survey()
        self.camera.move_table(place.live.tilt, place.live.sway)
        self.camera.window, self.camera.free = self.window.ui.rect, panels.free_part(self.window.ui)
        self.camera.keep_in_sight(scenery.bounds_of([place], self._foot))
        self.camera.update(seconds, self.window.keys_down)

    def _follow_survey(self) -> None:
        place = self.place
        self.surveyor.want(self.subject, self.show_stability)
        if found := self.surveyor.of(place.scene):
            if self._untried is place.scene and found.verdict == "falls" and place.at_rest:
                self.history.past.append(place.scene)
                self.paused = True
                place.set_scene(place.scene, let_go=True)
            self._untried = None
        if (found := self.survey) and self.follows_weakest and place.at_rest and not place.live.tilt[0]:
            self.toward_deg = found.toward_deg or 0.0
        latest = self.surveyor.latest
        count = len(place.scene.pieces)
        current = latest and latest[0].pieces[:count] == place.scene.pieces and self.subject.pieces
        if not (self.show_stability and place.steady and latest and current):
            self.overlay = None
        elif self.overlay is None or self.overlay.found is not latest[1]:
            self.overlay = Overlay(*latest)
        place.tints = self.overlay.tints if self.overlay else {}

    @property
    def _foot(self) -> tuple[float, float, float] | None:
        return scenery.foot_at(self.place) if self.place.scene.edition.open_top else None

    def draw(self, ui: Ui) -> None:
        foot = self._foot
        items = [*self.place.items(), scenery.table_for([self.place], foot)]
        items += scenery.measuring(self.place, self.giraffe, self.camera) if foot else []
        self.window.stage.show(self.camera, items + (self.overlay.items if self.overlay else []))
        if self.overlay:
            self.overlay.draw(ui, self.camera)
        panels.draw(ui, self)

    def pointer(self, event: Pointer) -> None:
        self.controls.pointer(event)

    def choose_board(self) -> None:
        BoardChooser(self).ask()

    def key(self, name: str) -> None:
        place = self.place
        actions: dict[str, Action] = {
            "ctrl+z": self.undo,
            "ctrl+y": self.redo,
            "ctrl+shift+z": self.redo,
            "ctrl+s": self.files.save,
            "ctrl+shift+s": self.files.ask_to_save,
            "ctrl+o": self.files.ask_to_open,
            "ctrl+p": self.files.save_picture,
            "ctrl+q": self.window.request_close,
            "b": self.choose_board,
            "e": lambda: place.set_modes(easy=not place.easy),
            "g": lambda: place.set_modes(snap=not place.snap),
            "c": partial(setattr, place, "copies", not place.copies),
            "o": partial(setattr, self, "show_stability", not self.show_stability),
            "m": partial(setattr, self, "slow", not self.slow),
            "p": self.pause,
            "n": self.step,
            "k": self.shake,
            "j": partial(self.set_tilt, place.live.tilt[0] - 0.1),
            "l": partial(self.set_tilt, place.live.tilt[0] + 0.1),
            **dict.fromkeys(("f1", "shift+slash", "shift+question"), partial(panels.show_help, self.window)),
        }
        actions.get(name, partial(self.controls.key, name))()

    def dropped(self, path: Path) -> None:
        self.files.open(str(path))

    def closing(self) -> bool:
        if self.unsaved:
            self.files.after_saving(self.window.close)
        return not self.unsaved

    def leave(self) -> None:
        self.place.live.hold(self.place.live.now())

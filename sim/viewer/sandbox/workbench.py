"""What the sandbox's experiments act on: a turn without rules, its history, and the survey of its tower."""

import time
from dataclasses import replace

from sim.game.box import Box
from sim.match import moves
from sim.match.moves import Move
from sim.match.sandbox import SandboxTurn
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.room.commands import HandCommand, Refused
from sim.room.tower_hand import TowerHand
from sim.room.view import BoardView
from sim.support.language import _
from sim.tower.dynamics.table_motion import Shake
from sim.viewer.building import scenery
from sim.viewer.building.controls import Controls
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer
from sim.viewer.sandbox.history import History
from sim.viewer.sandbox.overlay import Overlay
from sim.viewer.sandbox.survey import Survey, Surveyor
from sim.viewer.ui.window import Screen, Window

MOST_TILT, TILT_STEP = 45.0, 0.1  # degrees
SLOW = 0.1  # of true speed
STEP = 0.005  # simulated seconds in a single step
SHAKE_HERTZ, SHAKE_SECONDS = 3.0, 2.0
_LONGEST_FRAME = 0.05  # simulated seconds; a slower window shows slow motion rather than stalling
_BUDGET = 0.012  # seconds of CPU time for Bullet in one frame
_LEAST_MOTION = 0.005  # simulated seconds in a frame, whatever they cost
_LEARNING = 0.25  # the share of the latest frame in the estimate of that cost


class Workbench(Screen):
    """It knows nothing of panels and files. `Sandbox` adds those."""

    def __init__(self, window: Window, scene: Scene, giraffe: Giraffe | None, box: Box | None) -> None:
        super().__init__(window)
        self.box = Box.of(box)
        self.giraffe, self.camera = giraffe or self.box.giraffe, Camera()
        self.turn = SandboxTurn(scene, self.giraffe)
        self.hand, self.picture = TowerHand(self.turn, self._play), TowerPicture(BoardView.of(self.turn))
        self.controls = Controls(window, self.camera, self.picture, self._send)
        self.history, self.surveyor = History(), Surveyor(window.worker)
        self.show_stability = self.all_marks = self.paused = self.slow = False
        self.shake_g, self.toward_deg, self.follows_weakest = 0.1, 0.0, True
        self.overlay: Overlay | None = None
        self._untried: Scene | None = scene  # shown, but never let go
        self._last_move: Move | None = None  # while the next may belong to the same step of undoing
        self.built = False  # by hand, and not only tilted or shaken
        self._slid_to: float | None = None
        self._cost = _BUDGET / _LONGEST_FRAME  # CPU seconds for a simulated second
        self._follow()

    @property
    def subject(self) -> Scene:
        """What is surveyed: the table, and with the overlay also the held piece where it would land."""
        aim = self.picture.aim
        if aim and aim.ghost and self.show_stability:
            return self.turn.now().adding(aim.ghost)
        return self.picture.scene

    @property
    def survey(self) -> Survey | None:
        """While the pointer moves this is a moment behind, which reads better than a flicker."""
        latest = self.surveyor.latest
        fresh = latest and (self.overlay or latest[0] == self.picture.scene)
        return latest[1] if latest and fresh else None

    def _send(self, command: HandCommand) -> None:
        try:
            self.hand.follow(command)
        except Refused as refused:
            self.window.notify(_(str(refused)))
        self._follow()

    def _follow(self) -> None:
        self.picture.show(BoardView.of(self.turn), self.hand.view())

    def lay_out(self, scene: Scene, let_go: bool = False) -> None:
        """Put these pieces on the table, still or let go."""
        self.turn.reset(scene, let_go)
        self._follow()
        self.picture.arrival, self.picture.shows_all = None, not let_go

    def _run(self, seconds: float) -> None:
        """Advance the physics, by as much of that time as fits into a frame."""
        motion = min(seconds, _LONGEST_FRAME, max(_BUDGET / self._cost, _LEAST_MOTION))
        if motion > 0 and not self.turn.at_rest:
            began = time.thread_time()
            self.turn.advance(motion)
            self._cost += _LEARNING * ((time.thread_time() - began) / motion - self._cost)

    def _play(self, move: Move) -> None:
        """Taking a piece and laying it elsewhere is one step to undo, and so are nudges in a row."""
        before, last = self.turn.scene, self._last_move
        self.turn.play(move)
        if isinstance(move, moves.Nudge):
            goes_on = isinstance(last, moves.Nudge) and last.index == move.index
        else:
            goes_on = isinstance(last, moves.Take | moves.Hold | moves.Lift) and not isinstance(
                move, moves.Take
            )
        if not goes_on:
            self.history.mark(before)
        self._last_move, self.built = move, True

    def _show(self, scene: Scene) -> None:
        known = all(placed.piece in self.turn.pieces for placed in scene.pieces)
        if scene.edition != self.picture.scene.edition or not known:
            self.turn.refill(scene)
        self.hand.put_back()
        if self.turn.tilted[0]:
            self.turn.tilt(0)
        self.lay_out(scene)
        self.paused, self._untried, self._last_move = False, scene, None

    def start(self, scene: Scene) -> None:
        """Put another scene on the table. Undo brings the old one back."""
        self.history.mark(self.picture.scene)
        self.turn.refill(scene)
        self._show(scene)

    def undo(self) -> None:
        if self.picture.aim and self._last_move is None:
            self.hand.put_back()
            return
        scene = self.history.undo(self.picture.scene)
        if scene is not None:
            self._show(scene)
        else:
            self.hand.put_back()

    def redo(self) -> None:
        scene = self.history.redo(self.picture.scene)
        if scene is not None:
            self._show(scene)

    def clear(self) -> None:
        self.history.mark(self.picture.scene)
        self._show(replace(self.picture.scene, pieces=(), note=""))

    def set_friction(self, friction: float) -> None:
        if self.picture.scene.friction != self._slid_to:  # one drag of the slider is one step to undo
            self.history.mark(self.picture.scene)
        self._slid_to = friction
        self.hand.holding.lift()
        self.lay_out(replace(self.turn.now(), friction=friction), let_go=True)

    def set_tilt(self, degrees: float) -> None:
        if not self.turn.tilted[0]:
            self.history.mark(self.picture.scene)
        self.turn.tilt(min(max(round(degrees, 2), 0.0), MOST_TILT), self.toward_deg)

    def set_toward(self, degrees: float) -> None:
        self.toward_deg, self.follows_weakest = degrees, False
        if self.turn.tilted[0]:
            self.set_tilt(self.turn.tilted[0])

    def level(self) -> None:
        self.follows_weakest = True
        self.set_tilt(0)

    def shake(self) -> None:
        self.history.mark(self.picture.scene)
        self.paused = False
        self.turn.shake(Shake(self.shake_g, SHAKE_HERTZ, self.toward_deg, SHAKE_SECONDS))

    def pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self._run(STEP)

    def update(self, seconds: float) -> None:
        picture = self.picture
        if not self.paused and picture.arrival is None:
            self._run(seconds * (SLOW if self.slow else 1.0))
        self.hand.update(seconds)
        self._follow()
        self.controls.update(seconds)
        picture.update(seconds)
        if picture.aim is None and not isinstance(self._last_move, moves.Nudge):
            self._last_move = None
        self._follow_survey()
        self.camera.move_table(self.turn.tilted, self.turn.sway)
        self.camera.keep_in_sight(scenery.bounds_of([picture], self.foot))
        self.camera.update(seconds, self.window.keys_down)

    def _follow_survey(self) -> None:
        picture = self.picture
        self.surveyor.want(self.subject, self.show_stability)
        found = self.surveyor.of(picture.scene)
        if found is not None:
            if self._untried is picture.scene and found.verdict == "falls" and picture.board.at_rest:
                self.history.past.append(picture.scene)
                self.paused = True
                self.lay_out(picture.scene, let_go=True)
            self._untried = None
        found = self.survey
        if found and self.follows_weakest and picture.board.at_rest and not self.turn.tilted[0]:
            self.toward_deg = found.toward_deg or 0.0
        latest = self.surveyor.latest
        count = len(picture.scene.pieces)
        current = latest and latest[0].pieces[:count] == picture.scene.pieces and self.subject.pieces
        if not (self.show_stability and picture.board.steady and latest and current):
            self.overlay = None
        elif (
            self.overlay is None or self.overlay.found is not latest[1] or self.overlay.full != self.all_marks
        ):
            self.overlay = Overlay(*latest, self.all_marks)
        picture.tints = self.overlay.tints if self.overlay else {}

    @property
    def foot(self) -> tuple[float, float, float] | None:
        """Where the giraffe stands. Mini has none."""
        return scenery.foot_at(self.picture) if self.picture.scene.edition.open_top else None

    def pointer(self, event: Pointer) -> None:
        self.controls.pointer(event)

    def leave(self) -> None:
        self.lay_out(self.turn.now())  # which gives back Bullet's world

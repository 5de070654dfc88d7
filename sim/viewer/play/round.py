"""The screen of a round of any game. The match has the rules; this shows it, and lets its time pass."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Literal

from sim.bots.playing import plan_turn
from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import in_sentence, is_unnamed
from sim.game.setup import Setup
from sim.match.moves import Move, Script
from sim.match.turn import Turn
from sim.room.hints import Hinting
from sim.room.replay import Playback
from sim.support.language import _
from sim.support.worker import Job
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud, pause, round_panels
from sim.viewer.play.guide import Step
from sim.viewer.play.pointing import Gesture
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.play.sitting import Sitting
from sim.viewer.play.watcher import Watcher
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Spot, Ui

# What is on show. The first four come once for each person at this screen, and in "others" the rest of
# the table plays to its end.
Phase = Literal["ready", "call", "turn", "stop", "others", "scoring", "over"]

_LONGEST_FRAME = 1.0  # seconds; a computer that slept must not use up the hourglass
_LONGEST_MOTION = 0.05  # seconds of physics in a frame; a slow window shows slow motion rather than stalling
_CALL, _STOP = 0.9, 1.4  # seconds for which the calls at the start and the end of a turn show
_CATCH_UP = 6.0  # seconds that people wait, at most, for simulated players to finish
_SPEEDS = {1.0: "1×", 3.0: "3×", 10.0: "10×"}


class Round(GameScreen, ABC):
    """`seat` is the person at the screen, and `since` the seconds since the phase began."""

    notice_y = hud.TOP + 22

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell)
        self.sitting, self.game, self.places = sitting, sitting.game, sitting.places
        self.seats, self.scale = self.game.seats, self.game.setup.scale
        self.table = sitting.match or Playback(self.places, self.scale)
        self.turns: Sequence[Turn] = self.table.turns
        self.waiting = [seat for seat in self.people() if not self.places[seat].done]
        self.row = list(self.seats)  # from left to right
        self.spectating = not self.waiting
        self.seat: int | None = None
        self.phase: Phase = "ready"
        self.since = 0.0
        self.speed = 3.0 if self.spectating else 1.0
        self.held_still = False  # a pause that covers nothing, while the players only watch
        self.prizes = hud.Prizes([0] * len(self.seats))
        self.watcher = Watcher()
        self.hinting: Hinting | None = None
        self.new_bests: set[int] = set()
        self._jobs: dict[int, Job] = {}
        self._saved = not self.game.in_round
        self.plan_bots()

    @property
    def setup(self) -> Setup:
        """A pause can change it."""
        return self.game.setup

    @property
    def flat(self) -> bool:
        return self.setup.flat

    @abstractmethod
    def begin_turn(self, seat: int, hinting: Hinting) -> None: ...

    @abstractmethod
    def end_turn(self, seat: int) -> None:
        """The person's hand is off the table."""

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Let the picture follow the match, and take it through "others" and "scoring"."""

    @abstractmethod
    def draw_table(self, ui: Ui) -> None: ...

    @abstractmethod
    def draw_call(self, ui: Ui) -> None:
        """In the phases "call" and "stop"."""

    @abstractmethod
    def status(self, seat: int) -> hud.Status: ...

    @abstractmethod
    def task(self, seat: int) -> list[tuple[str, str]]:
        """What the person is about to do, as pictures with a few words each."""

    @abstractmethod
    def guide_step(self) -> Step:
        """In a guided turn."""

    @abstractmethod
    def gestures(self) -> list[tuple[str, str]]: ...

    @abstractmethod
    def skip(self) -> None:
        """Hurry over what the player only watches."""

    @abstractmethod
    def extras(self) -> list[Answer]:
        """What can be looked at once the round is over."""

    def draw_in_hand(self, ui: Ui) -> None:
        """What the pointer carries, over everything else."""

    def look_at(self, seat: int) -> None:
        """The player has clicked on that seat's card."""

    def people(self) -> list[int]:
        """The seats that play at this screen."""
        if self.sitting.watching:
            return []
        return [seat for seat in self.seats if self.game.bot_of(seat) is None]

    def plan_bots(self) -> None:
        """Have the worker plan the turn of each simulated seat that still waits for one."""
        for seat in self.sitting.match.unplanned if self.sitting.match else ():
            if seat not in self._jobs:
                puzzle, bot = self.places[seat].puzzle, self.game.bot_of(seat)
                call = partial(plan_turn, self.setup, self.sitting.number, seat, puzzle, bot)
                done, failed = partial(self._planned, seat), partial(self._cannot_plan, seat)
                self._jobs[seat] = self.window.worker.submit(call, done, failed)

    def _planned(self, seat: int, script: Script) -> None:
        assert self.sitting.match is not None
        del self._jobs[seat]
        self.sitting.match.schedule(seat, script)

    def _cannot_plan(self, seat: int, error: Exception) -> None:
        del self._jobs[seat]
        title = _("{name} cannot play").format(name=in_sentence(self.sitting.name(seat)))
        again = Answer(_("Try again"), self.plan_bots, "primary", "again")
        answers = again, Answer(_("Start screen"), self.to_menu, icon="home")
        self.window.ask(Dialog(title, str(error), answers, icon="warning"))

    @property
    def dealt(self) -> bool:
        """Whether every simulated seat has its plan, so that the clocks can run."""
        return self.sitting.match is None or not self.sitting.match.unplanned

    def play(self, seat: int, move: Move) -> None:
        assert self.sitting.match is not None
        self.sitting.match.play(seat, move)

    def pass_time(self, seconds: float, motion: float) -> None:
        """The one place where the match's time passes."""
        self.table.advance(seconds, motion)

    def run(self, seconds: float, speed: float = 1.0) -> None:
        self.pass_time(seconds * speed, min(seconds * speed, _LONGEST_MOTION))

    def enter(self, phase: Phase) -> None:
        self.phase, self.since = phase, 0.0

    def next_turn(self) -> None:
        self.seat = self.waiting.pop(0) if self.waiting else None
        self.enter("others" if self.seat is None else "ready")

    def start(self) -> None:
        self.enter("call")
        self.shell.sound("start" if self.flat else "ubongo")

    def _begin_turn(self, seat: int) -> None:
        match, turn = self.sitting.match, self.turns[seat]
        if match is not None and turn.state == "waiting":
            match.begin_turn()
        self.hinting = Hinting(self.window.worker, self.game, seat, turn, guided=self.sitting.practice)
        self.enter("turn")
        self.begin_turn(seat, self.hinting)

    def _follow_the_turn(self, seat: int, seconds: float) -> None:
        turn = self.turns[seat]
        if self.phase == "call" and self.since > _CALL and self.dealt:
            self._begin_turn(seat)
        elif self.phase == "turn" and self.hinting is not None:
            before = turn.sand_left
            self.run(seconds)
            self.count_down(before, turn.sand_left)
            if turn.state == "building":
                self.hinting.update()
            else:
                self.hinting.forget()
                self.enter("stop")
                self.end_turn(seat)
        elif self.phase == "stop":
            self.run(seconds)
        if self.phase == "stop" and turn.state == "over" and self.hinting is not None:
            self.hinting = None
            self._keep_turn(seat)
        if self.phase == "stop" and turn.state == "over" and self.since > _STOP:
            self.next_turn()

    def _keep_turn(self, seat: int) -> None:
        """A person's finished turn is saved at once, and goes into their profile."""
        if not self.sitting.counts:
            return
        person = self.setup.seats[seat]
        name = "" if is_unnamed(person) else person.name
        if self.shell.profiles.note(name, self.sitting.face(seat), self.places[seat]):
            self.new_bests.add(seat)
        self.shell.tell_troubles()
        self.shell.save(self.sitting)

    def catch_up(self, seconds_left: float) -> None:
        """The last person has finished, and should not wait long for the others."""
        if not self.spectating:
            self.speed = max(self.speed, 3.0, seconds_left / _CATCH_UP)

    def count_down(self, before: float, left: float) -> None:
        if 0 < left <= hud.HURRY and math.isfinite(before) and math.ceil(left) < math.ceil(before):
            self.shell.sound("tick")

    def finish(self) -> None:
        self.prizes = hud.Prizes([place.points for place in self.places])
        self.enter("over")

    def update(self, seconds: float) -> None:
        seconds = 0.0 if self.window.dialog or self.held_still else min(seconds, _LONGEST_FRAME)
        super().update(seconds)
        self.since += seconds
        if self.prizes.update(seconds):
            self.shell.sound("gem")
        if self.seat is not None:
            self._follow_the_turn(self.seat, seconds)
        self.advance(seconds)
        if not self._saved and not self.game.in_round:
            self._saved = True
            self.shell.save(self.sitting)

    def draw(self, ui: Ui) -> None:
        self.draw_table(ui)
        cards = dict(zip(self.row, hud.seat_cards(ui, len(self.row)), strict=True))
        self._draw_top(ui, cards)
        if self.phase == "ready" and self.seat is not None:
            round_panels.ready_card(ui, self.sitting, self.seat, self.task(self.seat), self.start)
        elif self.phase in ("call", "stop"):
            self.draw_call(ui)
        elif self.phase != "turn":
            self._draw_bottom(ui)
        self.prizes.draw(ui, self.sitting.prize, cards)
        onward = [] if self.phase in ("call", "turn", "stop") else [(_("Enter"), _("go on"))]
        ui.help_bar([("F1", _("help")), *onward, *self.gestures(), ("P", _("pause"))])
        self.draw_in_hand(ui)
        if self.sitting.practice:
            self.guiding_hand.draw(ui, self._gesture())

    def _gesture(self) -> Gesture | None:
        if self.phase == "turn":
            return self.guide_step().gesture
        return {"ready": Gesture("Start"), "over": Gesture(_("I am ready"))}.get(self.phase)

    def _draw_top(self, ui: Ui, cards: dict[int, Rect]) -> None:
        sitting = self.sitting
        state = self, self.held_still, self.shell.choices.muted
        ui.reuse("corners", state, partial(self._draw_corners, ui))
        for seat, rect in cards.items():
            score = sitting.score_before(seat) + self.prizes.landed[seat]
            card = hud.SeatCard(
                seat, sitting.name(seat), sitting.face(seat), self.status(seat), score, sitting.prize
            )
            ui.reuse(f"seat {seat}", (card, rect), partial(hud.seat_card, ui, rect, card))
            ui.spot(Spot(f"seat {seat + 1}", rect, partial(self.look_at, seat)))
            if seat == self.seat:
                ui.box(rect.inset(-2), SEAT_COLOURS[seat], 20, outline=4)

    def _draw_corners(self, ui: Ui) -> None:
        round_panels.round_badge(ui, hud.HOME._replace(width=120), self.sitting)
        sound, stop = hud.HOME._replace(x=ui.rect.width - 134, width=124).columns(2, 4)
        self.sound_button(ui, sound)
        ui.button(stop, "", self.pause, icon="play" if self.held_still else "pause", tip=_("Pause"))

    def _draw_bottom(self, ui: Ui) -> None:
        sitting, room = self.sitting, ui.rect.inset(hud.GAP)
        side = Rect(hud.GAP, hud.floor_of(ui) - 56, 0, 56)
        if sitting.watching:
            choose = partial(self.shell.show_round, sitting)
            left = round_panels.round_choice(ui, side, sitting, choose) + hud.GAP
            room = room._replace(x=left, width=room.right - left)
        if self.spectating and self.phase == "others":
            pad = side._replace(x=ui.rect.width - 200, width=190)
            ui.choice(pad, _SPEEDS, self.speed, partial(setattr, self, "speed"), size=18)
            room = room._replace(width=pad.x - hud.GAP - room.x)
        if self.phase != "over" and not self.held_still:  # Skip must not hide the tower in the middle
            room = room._replace(x=room.right - 130, width=130)
        hud.button_bar(ui, self.buttons(), room)

    def buttons(self) -> list[Answer]:
        sitting = self.sitting
        if self.held_still:
            return [
                Answer(_("Start screen"), self.to_menu, icon="home"),
                Answer(_("Go on"), self.pause, "primary", "play"),
            ]
        if self.phase != "over":
            return [Answer(_("Skip"), self.skip, icon="skip")]
        if sitting.practice:
            return [Answer(_("I am ready"), self.go_on, "primary", "play")]
        if sitting.last_round:
            return [*self.extras(), Answer(_("Who has won?"), self.go_on, "primary", "trophy")]
        return [*self.extras(), Answer(_("Next round"), self.go_on, "primary", "play")]

    def go_on(self) -> None:
        self.shell.go_on(self.sitting)

    def to_menu(self) -> None:
        self.shell.leave_for(self.sitting, self.shell.menu)

    def pause(self) -> None:
        """During the turns it is a question with settings. While all only watch, it covers nothing."""
        if self.seat is None:
            self.held_still = not self.held_still
        else:
            self.sitting.save()
            self.window.ask(pause.dialog(self.sitting, self.people(), self.to_menu))

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        return [("I", _("hint")), ("P", _("pause")), ("M", _("sound on or off"))]

    def key(self, name: str) -> None:
        if name in ("p", "pause", "escape") or (name == "enter" and self.held_still):
            self.pause()
        elif name == "enter" and self.phase not in ("call", "turn", "stop"):
            {"ready": self.start, "over": self.go_on}.get(self.phase, self.skip)()
        else:
            super().key(name)

    def closing(self) -> bool:
        return self.shell.may_leave(self.sitting, self.window.close)

    def leave(self) -> None:
        if self.hinting is not None:
            self.hinting.forget()
        if self._jobs:
            self.window.worker.stop()  # a simulated player may be deep in a turn that nobody will see
        for turn in self.turns:
            turn.close()

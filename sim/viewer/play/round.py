"""What a round of any game has: turns at the screen, a clock that can be paused, hints and prizes."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar

from sim.draw.models.look import INK
from sim.parts.scene import Scene
from sim.search.hint import Hint
from sim.viewer.gl.events import Rect
from sim.viewer.play import guide, hud
from sim.viewer.play.hints import next_step
from sim.viewer.play.sitting import Sitting
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Action, Spot, Ui
from sim.viewer.ui.window import Screen
from sim.viewer.ui.worker import Job

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

T = TypeVar("T")
# "ready", "turn" and "stop" come once for each person. In "others" the rest of the table plays to its end.
Phase = Literal["ready", "turn", "stop", "others", "scoring", "over"]

_LONGEST_FRAME = 1.0  # seconds; a computer that slept must not use up the hourglass
_CATCH_UP = 6.0  # seconds that people wait, at most, for simulated players to finish
_SPEEDS = {1.0: "1×", 3.0: "3×", 10.0: "10×"}


class Round(Screen, ABC):
    """`seat` is the person at the screen. `clock` is that turn's seconds, and `since` this phase's."""

    def __init__(self, evening: "Evening", sitting: Sitting) -> None:
        super().__init__(evening.window)
        self.evening, self.sitting = evening, sitting
        self.setup, self.places = sitting.game.setup, sitting.places
        self.seats = sitting.game.seats
        self.waiting = [n for n in self.seats if self.setup.seats[n].bot is None and not self.places[n].done]
        self.row = list(self.seats)  # from left to right
        self.spectating = not self.waiting
        self.seat: int | None = None
        self.phase: Phase = "ready"
        self.clock = self.since = 0.0
        self.speed = 3.0 if self.spectating else 1.0
        self.prizes = hud.Prizes([0] * len(self.seats))
        self.hint: Hint | None = None
        self.hint_job: Job | None = None
        self._jobs: list[Job] = []
        self._retries: list[Action] = []
        self._eager = False  # Start was clicked before the round was `dealt`

    @property
    def dealt(self) -> bool:
        """Whether a turn can begin."""
        return True

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Let time pass. It is 0 in a pause."""

    @abstractmethod
    def begin_turn(self, seat: int) -> None: ...

    @abstractmethod
    def draw_table(self, ui: Ui) -> None: ...

    @abstractmethod
    def status(self, seat: int) -> str:
        """A few words under the seat's name."""

    @abstractmethod
    def task(self, seat: int) -> str:
        """What the person is about to do, in a sentence or two."""

    @abstractmethod
    def gestures(self) -> list[tuple[str, str]]: ...

    @abstractmethod
    def skip(self) -> None:
        """Hurry over what the player only watches."""

    @abstractmethod
    def extras(self) -> list[Answer]:
        """What can be looked at once the round is over."""

    @abstractmethod
    def look_at(self, seat: int) -> None: ...

    def enter(self, phase: Phase) -> None:
        self.phase, self.since = phase, 0.0
        self.forget_hint()

    def next_turn(self) -> None:
        self.seat = self.waiting.pop(0) if self.waiting else None
        self.enter("others" if self.seat is None else "ready")
        if self.sitting.practice:
            self.start()

    def start(self) -> None:
        self._eager = not (self.dealt or self.sitting.practice)
        if self.seat is not None and not self._eager:
            self.clock = 0.0
            self.enter("turn")
            self.begin_turn(self.seat)
            self.evening.sound("start")

    def catch_up(self, seconds_left: float) -> None:
        """The last person has finished, and should not wait long for the others."""
        if not self.spectating:
            self.speed = max(self.speed, 3.0, seconds_left / _CATCH_UP)

    def count_down(self, before: float, left: float) -> None:
        if math.ceil(left) < math.ceil(before) and 0 < left <= hud.HURRY:
            self.evening.sound("tick")

    def handed_in(self) -> None:
        """Save as soon as the rules have the whole round, without waiting for the picture."""
        if not self.sitting.game.in_round:
            self.evening.save(self.sitting)

    def finish(self) -> None:
        self.prizes = hud.Prizes([place.points for place in self.places])
        self.enter("over")

    def work_out(self, seat: int, call: Callable[[], T], done: Callable[[T], object]) -> None:
        def failed(error: Exception) -> None:
            self._retries.append(partial(self.work_out, seat, call, done))
            again = Answer("Try again", self._retry, "primary")
            title = f"{hud.in_sentence(self.sitting.names[seat])} cannot play"
            self.window.ask(Dialog(title, str(error), (again, Answer("Start screen", self._to_menu))))

        self._jobs.append(self.window.worker.submit(call, done, failed))

    def _retry(self) -> None:
        while self._retries:
            self._retries.pop()()

    def ask_hint(self, scene: Scene) -> None:
        def found(hint: Hint) -> None:
            self.hint, self.hint_job = hint, None

        self.forget_hint()
        call = partial(next_step, scene)
        self.hint_job = self.window.worker.submit(call, found, lambda _: found(Hint("No hint was found.")))

    def forget_hint(self) -> None:
        if self.hint_job:
            self.hint_job.cancel()
        self.hint = self.hint_job = None

    def hint_words(self) -> str:
        return "Thinking of a hint…" if self.hint_job else self.hint.text if self.hint else ""

    def update(self, seconds: float) -> None:
        seconds = 0.0 if self.window.dialog else min(seconds, _LONGEST_FRAME)
        self.since += seconds
        if self.prizes.update(seconds):
            self.evening.sound("gem")
        if self._eager and seconds:
            self.start()
        self.advance(seconds)

    def draw(self, ui: Ui) -> None:
        self.draw_table(ui)
        cards = dict(zip(self.row, hud.seat_cards(ui, len(self.row)), strict=True))
        self._draw_top(ui, cards)
        if self.phase == "ready" and self.seat is not None:
            self._draw_ready(ui, self.seat)
        elif self.phase in ("others", "scoring", "over"):
            hud.button_bar(ui, self._buttons())
        if self.spectating and self.phase == "others":
            ui.panel(pad := Rect(ui.rect.width - 210, hud.floor_of(ui) - 68, 200, 68))
            ui.choice(pad.inset(hud.GAP), _SPEEDS, self.speed, partial(setattr, self, "speed"))
        self.prizes.draw(ui, self.sitting.prize, cards)
        onward = [] if self.phase in ("turn", "stop") else [("Enter", "go on")]
        ui.help_bar([*onward, *self.gestures(), ("P", "pause"), ("M", "sound")])

    def _draw_top(self, ui: Ui, cards: dict[int, Rect]) -> None:
        sitting = self.sitting
        ui.panel(corner := cards[0]._replace(x=hud.GAP, width=132))
        kind = "Replay" if sitting.watching else self.setup.kind.capitalize()
        title = "Practice" if sitting.practice else f"Round {sitting.number} of {self.setup.rounds}"
        ui.label(row := Rect(corner.x, corner.y + 6, corner.width, 24), title, 15, INK, "centre", True)
        ui.label(row.moved(0, 21), kind, 13, MUTED, "centre")
        for seat, card in cards.items():
            score = sitting.score_before(seat) + self.prizes.landed[seat]
            hud.seat_card(ui, card, seat, sitting.names[seat], self.status(seat), score, sitting.prize)
            ui.spot(Spot(f"seat {seat + 1}", card, partial(self.look_at, seat)))
            if seat == self.seat:
                ui.box(card, hud.SEAT_COLOURS[seat], 14, outline=3)
        ui.panel(corner := corner._replace(x=ui.rect.width - 188, width=178))
        sound, pause = corner.inset(8).columns(2, 6)
        ui.button(sound, "Muted" if self.evening.choices.muted else "♪ Sound", self.evening.mute, size=14)
        ui.button(pause, "Pause", self.pause, size=14)

    def _draw_ready(self, ui: Ui, seat: int) -> None:
        name = self.sitting.names[seat]
        ui.panel(card := Rect(ui.rect.width / 2 - 310, hud.floor_of(ui) - 196, 620, 196), radius=18)
        title = Rect(card.x + 24, card.y + 16, card.width - 48, 40)
        words = "Your turn" if name == "You" else f"Your turn, {name}"
        ui.label(title, words, 26, hud.SEAT_COLOURS[seat], "centre", True)
        ui.paragraph(title.moved(0, 48), self.task(seat), 17, align="centre")
        button = Rect(card.middle[0] - 110, card.bottom - 68, 220, 52)
        ui.button(button, "Dealing…" if self._eager else "Start", self.start, "primary", size=20)

    def _buttons(self) -> list[Answer]:
        sitting = self.sitting
        if self.phase != "over":
            return [Answer("Skip", self.skip)]
        onward = "Who has won?" if sitting.last_round else "Next round"
        buttons = [
            *self.extras(),
            Answer("I am ready" if sitting.practice else onward, self._go_on, "primary"),
        ]
        if sitting.watching:
            back = partial(self.evening.show_round, sitting, sitting.number - 1)
            again = partial(self.evening.show_round, sitting, sitting.number)
            buttons[:0] = Answer("Round before", back if sitting.number > 1 else None), Answer("Again", again)
        return buttons

    def draw_guide(self, ui: Ui, step: guide.Step, rect: Rect) -> None:
        if self.sitting.after_practice:
            guide.draw(ui, step, rect, self.sitting.after_practice)

    def _go_on(self) -> None:
        self.evening.go_on(self.sitting)

    def _to_menu(self) -> None:
        self.evening.leave_for(self.sitting, self.evening.menu)

    def pause(self) -> None:
        sitting, text = self.sitting, "The clock stands still."
        if not (sitting.watching or sitting.practice or sitting.unsaved):
            text += " Finished rounds are saved, so you can leave and go on another day."
            text += " This round would then start again." if sitting.game.in_round else ""
        answers = Answer("Go on", None, "primary"), Answer("Start screen", self._to_menu)
        self.window.ask(Dialog("Pause", text, answers))

    def key(self, name: str) -> None:
        if name in ("p", "pause", "escape"):
            self.pause()
        elif name == "m":
            self.evening.mute()
        elif name == "ctrl+q":
            self.window.request_close()
        elif name == "enter" and self.phase not in ("turn", "stop"):
            {"ready": self.start, "over": self._go_on}.get(self.phase, self.skip)()

    def closing(self) -> bool:
        return self.evening.may_leave(self.sitting, self.window.close)

    def leave(self) -> None:
        self.forget_hint()
        for job in self._jobs:
            job.cancel()

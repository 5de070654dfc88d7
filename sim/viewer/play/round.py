"""The screen of a round of any game: the players' cards, the calls, and the buttons to go on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial

from sim.game.stars import MOST_STARS
from sim.room import commands, words
from sim.room.view import Event
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud, invitation, pause, round_panels
from sim.viewer.play.pointing import Gesture
from sim.viewer.play.room_screen import Connection, RoomScreen
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import GOOD, Action, Spot, Ui

_SPEEDS = {1.0: "1×", 3.0: "3×", 10.0: "10×"}


class RoundScreen(RoomScreen, ABC):
    """`since` is the seconds since the last call, or since the prizes were `awarded`."""

    notice_y = hud.TOP + 22

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.scale = self.view.setup.scale
        self.row = list(range(len(self.view.seats)))  # from left to right
        self.since, self.awarded = 0.0, False
        self.prizes = hud.Prizes([0] * len(self.row))
        self._pause: Dialog | None = None

    @abstractmethod
    def draw_table(self, ui: Ui) -> None: ...

    @abstractmethod
    def task(self, seat: int) -> list[tuple[str, str]]:
        """What the person is about to do, as pictures with a few words each."""

    @abstractmethod
    def lesson(self) -> Gesture | None:
        """What the guiding hand does in a guided turn."""

    @abstractmethod
    def gestures(self) -> list[tuple[str, str]]: ...

    @abstractmethod
    def extras(self) -> list[Answer]:
        """What can be looked at once the round is over."""

    def draw_in_hand(self, ui: Ui) -> None:
        """What the pointer carries, over everything else."""

    def look_at(self, seat: int) -> None:
        """The player has clicked on that seat's card."""

    def prompt(self) -> words.Saying:
        """During a turn."""
        said = words.prompt(self.view)
        assert said is not None
        return said

    @property
    def own_seat(self) -> int | None:
        """Whose screen this is. A lone person's stays theirs while they watch."""
        view = self.view
        alone = view.mode in ("in turns", "practice") and len(view.people) == 1
        return view.people[0] if alone else view.seat

    @property
    def shows_keys(self) -> bool:
        """Easy mode does without the bar of keys."""
        view = self.view
        if self.connection.invitation and not self.at_work:
            return True  # the bar has the address
        seats = view.seats if view.seat is None else [view.seats[view.seat]]
        people = [seat.player for seat in seats if seat.player.bot is None]
        return not people or not all(player.easy for player in people)

    @property
    def prize(self) -> tuple[str, int]:
        """The picture of what a round gives, and the most that a tower can earn."""
        view = self.view
        return ("star", MOST_STARS) if view.solo else (view.setup.rulebook.prize, len(self.scale.lines))

    @property
    def at_work(self) -> bool:
        """Whether someone at this screen is in their turn, from its first call to its last."""
        view = self.view
        return view.own is not None and (view.phase == "deal" or view.hand is not None or view.own.calling)

    @property
    def _pause_asks(self) -> bool:
        """While all only watch, a pause covers nothing."""
        return self.view.mode == "hosted" or self.view.seat is not None

    def advance(self, seconds: float, events: list[Event]) -> None:
        self.since += seconds
        if any(event.kind in ("began", "stopped", "measured") for event in events):
            self.since = 0.0
        if self.prizes.update(seconds):
            self.shell.sound("gem")
        if self.view.paused and self._pause_asks and self.window.dialog is None:
            self._pause = pause.dialog(self)
            self.window.ask(self._pause)
        elif not self.view.paused and self.window.dialog is self._pause:
            self.window.dialog = None

    def award(self) -> None:
        self.prizes, self.awarded = hud.Prizes([playing.points for playing in self.view.playing]), True
        if self.view.solo:
            self.since = 0.0
            self.shell.sound("win" if self.view.solo.stars == MOST_STARS else "gem")

    def draw(self, ui: Ui) -> None:
        view = self.view
        self.draw_table(ui)
        cards = dict(zip(self.row, hud.seat_cards(ui, len(self.row)), strict=True))
        self._draw_top(ui, cards)
        if view.phase == "ready" and view.seat is not None:
            round_panels.ready_card(ui, view, view.seat, self.task(view.seat), self.go_on)
        elif view.solo and self.awarded:
            round_panels.stars_card(ui, view, self.since, self._after_a_board())
        elif not self.at_work:
            self._draw_bottom(ui)
        self._draw_call(ui)
        self.prizes.draw(ui, view.setup.rulebook.prize, cards)
        if self.shows_keys:
            self._draw_keys(ui)
        pause.draw_banner(ui, self)
        self.draw_in_hand(ui)
        self.guiding_hand.draw(ui, self._gesture())

    def _gesture(self) -> Gesture | None:
        view = self.view
        if view.hand:
            return self.lesson() if view.hand.guided else None
        if view.mode == "practice":
            return Gesture("Start" if view.phase == "ready" else _("I am ready"))
        return None

    def _after_a_board(self) -> list[Answer]:
        """None at a common table that only watches."""
        return [] if self.own_seat is None else round_panels.after_a_board(self.view, self.send)

    def _draw_keys(self, ui: Ui) -> None:
        onward = [] if self.at_work else [(_("Enter"), _("go on"))]
        if self.connection.invitation and not self.at_work:
            onward.append(invitation.in_short(self.connection.invitation))
        ui.help_bar([("F1", _("help")), *onward, *self.gestures(), ("P", _("pause"))])

    def _draw_call(self, ui: Ui) -> None:
        view, call = self.view, words.call(self.view)
        if view.phase == "deal" and view.wait:
            hud.call(ui, str(view.wait), GOOD, "hourglass")
        elif view.phase == "deal" and self.flat:
            hud.call(ui, _("Go!"), GOOD, "play")
        elif view.phase == "deal" or (call and call.icon == "title"):
            hud.call_ubongo(ui, self.since)
        elif call:
            hud.call(ui, call.text, hud.TONES[call.tone], call.icon)

    def _draw_top(self, ui: Ui, cards: dict[int, Rect]) -> None:
        view = self.view
        ui.reuse("corners", (self, view.paused, self.shell.choices.muted), partial(self._draw_corners, ui))
        for number, rect in () if view.solo else cards.items():
            seat, landed = view.seats[number], self.prizes.landed[number]
            score = seat.score - view.playing[number].points + landed
            status, prize = words.status(view, number), view.setup.rulebook.prize
            card = hud.SeatCard(number, seat.name, seat.face, status, score, prize, cheers=bool(landed))
            ui.reuse(f"seat {number}", (card, rect), partial(hud.seat_card, ui, rect, card))
            ui.spot(Spot(f"seat {number + 1}", rect, partial(self.look_at, number)))
            if number == self.own_seat:
                ui.box(rect.inset(-3), hud.GOLD, 21, outline=5)

    def _draw_corners(self, ui: Ui) -> None:
        view = self.view
        if view.solo is None:
            round_panels.round_badge(ui, hud.HOME._replace(width=120), view, self.connection.after_practice)
        elif view.mode != "hosted":
            ui.button(hud.HOME, "", self.to_menu, icon="home", tip=_("Start screen"))
        elif view.seat is not None:
            end = partial(self.leave_for, self.sender(commands.PlayBoard("end")))
            ui.button(hud.HOME, "", end, icon="home", tip=_("Back"))
        sound, stop = hud.HOME._replace(x=ui.rect.width - 134, width=124).columns(2, 4)
        self.sound_button(ui, sound)
        ui.button(stop, "", self.pause, icon="play" if self.view.paused else "pause", tip=_("Pause"))

    def _draw_bottom(self, ui: Ui) -> None:
        view, room = self.view, ui.rect.inset(hud.GAP)
        side = Rect(hud.GAP, hud.floor_of(ui) - 56, 0, 56)
        if view.mode == "replay" and self.connection.game is not None:
            rounds = len(self.connection.game.finished_rounds)
            left = round_panels.round_choice(ui, side, view.round, rounds, self.send) + hud.GAP
            room = room._replace(x=left, width=room.right - left)
        if view.speed and view.phase == "build":
            pad = side._replace(x=ui.rect.width - 200, width=190)
            ui.choice(pad, _SPEEDS, view.speed, lambda times: self.send(commands.SetSpeed(times)), size=18)
            room = room._replace(width=pad.x - hud.GAP - room.x)
        if not self.awarded and not view.paused:  # Skip must not hide the tower in the middle
            room = room._replace(x=room.right - 130, width=130)
        hud.button_bar(ui, self.buttons(), room)

    def buttons(self) -> list[Answer]:
        view = self.view
        if view.paused and not self._pause_asks:
            return [
                Answer(_("Start screen"), self.to_menu, icon="home"),
                Answer(_("Go on"), self.pause, "primary", "play"),
            ]
        if view.mode == "hosted" and view.phase != "measure":
            return [Answer(_("Pause"), self.pause, icon="pause")]
        if not self.awarded:
            return [Answer(_("Skip"), self.go_on, icon="skip")]
        if view.mode == "practice":
            return [Answer(_("I am ready"), self.go_on, "primary", "play")]
        if view.last:
            return [*self.extras(), Answer(_("Who has won?"), self.go_on, "primary", "trophy")]
        return [*self.extras(), Answer(_("Next round"), self.go_on, "primary", "play")]

    def go_on(self) -> None:
        """Past whatever the player only watches or waits for."""
        if self.view.phase == "measure" and not self.awarded:
            self.award()
        elif self.view.solo and self.awarded:
            for answer in self._after_a_board():
                if answer.style == "primary" and answer.action:
                    answer.action()
        else:
            self.send(commands.GoOn() if self.view.phase in ("ready", "measure") else commands.Skip())

    def may_leave(self, leave: Action) -> bool:
        """One board alone is not saved, and its stars count only once it is done."""
        solo, own = self.view.solo, self.view.own
        if solo and not solo.shown and own and own.board.scene.pieces and not own.board.ended:
            answers = Answer(_("Stay"), None, "primary", "back"), Answer(_("Leave anyway"), leave, "danger")
            self.window.ask(Dialog(_("Leave this game?"), "", answers, icon="home"))
            return False
        return super().may_leave(leave)

    def pause(self) -> None:
        self.send(commands.Resume() if self.view.paused else commands.Pause())
        self.send(commands.Save())

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        return [("I", _("hint")), ("P", _("pause")), ("M", _("sound on or off"))]

    def key(self, name: str) -> None:
        if name in ("p", "pause", "escape") or (name == "enter" and self.view.paused):
            self.pause()
        elif name == "enter" and not self.at_work:
            self.go_on()
        else:
            super().key(name)

"""The game's own screens, with the party in charge of the time, the simulated players and the saving."""

from sim.match.match import Match
from sim.parts.scene import Scene
from sim.room.saving import Saver
from sim.support.language import _
from sim.viewer.hosting import absences, invitation
from sim.viewer.hosting.common_table import CommonTable
from sim.viewer.play import hud
from sim.viewer.play.round import Phase, Round
from sim.viewer.play.sitting import Sitting
from sim.viewer.play.winners import Winners
from sim.viewer.tiles.round import MiniRound
from sim.viewer.towers.round import JuniorRound
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import GOOD, Ui


class HostedSitting(Sitting):
    """The party saves the game. This only passes on whether it could."""

    def __init__(self, match: Match, saver: Saver) -> None:
        super().__init__(match.game, match=match, number=len(match.game.rounds))
        self._saver = saver

    def save(self) -> None:
        self.unsaved = self._saver.unsaved


class HostedRound(Round):
    """It is mixed in before a game's own round, so `super` reaches that one's methods."""

    def __init__(self, table: CommonTable, sitting: Sitting) -> None:
        self.common, self.party = table, table.party
        self._pause: Dialog | None = None
        self._begun = False
        super().__init__(table.shell, sitting)
        self.spectating = False  # so that it offers no speeds

    def people(self) -> list[int]:
        return [seat for seat in self.seats if self.party.chairs[seat].local]

    def plan_bots(self) -> None:
        pass

    def pass_time(self, seconds: float, motion: float) -> None:
        pass

    @property
    def dealt(self) -> bool:
        return self.party.phase != "deal"

    def enter(self, phase: Phase) -> None:
        """Nobody is asked whether they are ready, since all begin together."""
        super().enter("call" if phase == "ready" else phase)
        if phase == "scoring":
            for seat in self.seats:
                if self.game.bot_of(seat) is None and seat not in self.people():
                    self._keep_turn(seat)

    def update(self, seconds: float) -> None:
        if self.common.follow():
            return
        self.shell.save(self.sitting)
        if self.dealt and not self._begun:
            self._begun = True
            self.shell.sound("start" if self.flat else "ubongo")
        if self.party.paused and self.window.dialog is None:
            self._pause = absences.pause_dialog(self.common, self.to_menu)
            self.window.ask(self._pause)
        elif not self.party.paused and self.window.dialog is self._pause:
            self.window.dialog = None
        super().update(seconds)

    def draw(self, ui: Ui) -> None:
        super().draw(ui)
        if not self.dealt and self.party.wait:
            hud.call(ui, ui.rect.width / 2, str(self.party.wait), GOOD, "hourglass")
        absences.draw_banner(ui, self.common)

    def draw_call(self, ui: Ui) -> None:
        if self.phase == "stop":
            super().draw_call(ui)  # type: ignore[safe-super]

    def status(self, seat: int) -> hud.Status:
        if self.party.chairs[seat] in self.party.missing:
            return hud.Status("no-wifi", _("Away"))
        if self.party.chairs[seat].ready:
            return hud.Status("done", _("Ready"), mood="cheer")
        return super().status(seat)  # type: ignore[safe-super]

    def gestures(self) -> list[tuple[str, str]]:
        own = super().gestures()  # type: ignore[safe-super]
        joining = invitation.spaced_code(self.common), invitation.typed_address(self.common)
        return own if self.phase == "turn" else [joining, *own]

    def buttons(self) -> list[Answer]:
        return [Answer(_("Pause"), self.pause, icon="pause")] if self.phase == "others" else super().buttons()

    def extras(self) -> list[Answer]:
        return []

    def skip(self) -> None:
        if self.phase == "scoring":
            self.finish()

    def go_on(self) -> None:
        if self.party.phase == "measure":
            self.party.go_on()

    def pause(self) -> None:
        self.party.pause()

    def to_menu(self) -> None:
        self.shell.leave_for(self.sitting, self.common.to_menu)

    def leave(self) -> None:
        if self.hinting is not None:
            self.hinting.forget()
        self.common.screen_left()


class HostedTowers(HostedRound, JuniorRound):
    def advance(self, seconds: float) -> None:
        empty = {seat for seat in self.seats if not self.turns[seat].scene.pieces}
        self.top.hidden = set() if self.dealt else empty
        super().advance(seconds)


class HostedCards(HostedRound, MiniRound):
    def scene_of(self, seat: int) -> Scene | None:
        return super().scene_of(seat) if self.dealt else None

    def _let_others_finish(self, seconds: float) -> None:
        """Here the picture is not behind the record."""
        before = self.clock
        self.clock = max(self.table.clock, *(place.at for place in self.places))
        if not self.game.in_round:
            self._send_cards()
        elif self.caller is not None:
            self.count_down(self.count_ends - before, self.count_ends - self.clock)


class HostedWinners(Winners):
    def __init__(self, table: CommonTable, sitting: Sitting) -> None:
        super().__init__(table.shell, sitting)
        self.common = table

    def update(self, seconds: float) -> None:
        if not self.common.follow():
            super().update(seconds)

    def _to_menu(self) -> None:
        self.shell.leave_for(self.sitting, self.common.to_menu)

    def buttons(self) -> list[Answer]:
        return [
            Answer(_("Start screen"), self._to_menu, icon="home"),
            Answer(_("Play again"), self.common.party.go_on, "primary", "again"),
        ]

    def key(self, name: str) -> None:
        if name == "escape":
            self._to_menu()
        else:
            super().key(name)

    def leave(self) -> None:
        self.common.screen_left()

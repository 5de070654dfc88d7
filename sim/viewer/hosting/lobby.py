"""The screen on which people join: the invitation, and the four chairs."""

from functools import partial

from msgspec.structs import replace

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import PLAYER, cast, face_of, name_of
from sim.game.seats import MOST_SEATS, Seat
from sim.room.seating import Chair
from sim.server.limits import NAME_LETTERS
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.hosting import invitation
from sim.viewer.hosting.common_table import CommonTable
from sim.viewer.play import hud
from sim.viewer.play.screen import GameScreen
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import FAINT, MUTED, WHITE, Ui, style_of


class Lobby(GameScreen):
    def __init__(self, table: CommonTable) -> None:
        super().__init__(table.shell)
        self.common, self.party, self.chairs = table, table.party, table.party.chairs
        self._present = 0

    @property
    def flat(self) -> bool:
        return self.party.setup.flat

    def update(self, seconds: float) -> None:
        if self.common.follow():
            return
        present = sum(1 for chair in self.chairs if chair.present)
        if present > self._present:
            self.shell.sound("base")
        self._present = present

    def draw(self, ui: Ui) -> None:
        ui.button(hud.HOME, "", self.common.to_menu, icon="home", tip=_("Start screen"))
        self.sound_button(ui, hud.HOME._replace(x=ui.rect.width - hud.HOME.right))
        hud.title(ui, Rect(ui.rect.width / 2 - 150, 4, 300, 100))
        room = Rect(0, 108, ui.rect.width, hud.floor_of(ui) - 108).centred(930, 560)
        left = room._replace(width=420)
        right = room._replace(x=left.right + 14, width=room.width - left.width - 14)
        self._draw_invitation(ui, left)
        ui.panel(right, radius=24)
        rows = right.inset(16).rows(MOST_SEATS + 1, 10)
        for number, row in enumerate(rows[:MOST_SEATS]):
            if number < len(self.chairs):
                self._draw_chair(ui, row, number)
            else:
                self._draw_free_chair(ui, row, is_first=number == len(self.chairs))
        text = _("Shuffling the boards…") if self.party.phase == "shuffle" else _("Start")
        ui.button(
            rows[-1].inset(0, 4),
            text,
            self.party.go_on,
            "primary",
            icon="play",
            enabled=self._can_start,
            size=24,
        )
        ui.help_bar([(_("Enter"), _("start")), ("Esc", _("start screen")), ("F1", _("help"))])

    @property
    def _can_start(self) -> bool:
        return self.party.phase == "lobby" and not all(chair.open for chair in self.chairs)

    def _draw_invitation(self, ui: Ui, card: Rect) -> None:
        ui.panel(card, radius=24)
        head = Rect(card.x + 16, card.y + 12, card.width - 32, 56)
        ui.icon(head._replace(width=56), "together")
        words = _("Scan this with a phone in the same Wi-Fi.")
        ui.paragraph(head._replace(x=head.x + 66, y=head.y + 4, width=head.width - 66), words, 18)
        body = Rect(card.x + 16, head.bottom + 8, card.width - 32, card.height - 88)
        invitation.draw(ui, body, self.common)
        if len(self.common.host.addresses) > 2:
            corner = Rect(card.right - 68, card.bottom - 68, 56, 56)
            ui.button(corner, "", self.common.next_address, icon="wifi", tip=_("Try another address"))

    def _draw_chair(self, ui: Ui, row: Rect, number: int) -> None:
        chair, changeable = self.chairs[number], self.party.phase == "lobby"
        seat, picture = chair.seat, row._replace(width=row.height).inset(6)
        ui.box(row, FAINT if chair.open else WHITE, 16)
        if chair.open:
            ui.icon(picture.inset(10), "phone")
        else:
            ui.face(picture, face_of(seat, number), "cheer" if chair.present else "watch")
        words = Rect(picture.right + 10, row.y + 12, 170 if chair.local else 250, 38)
        name = name_of(seat) if chair.name else _("Waiting")
        ui.label(words, name, ui.fitting(name, words.width, 24, True), SEAT_COLOURS[number], bold=True)
        for place, icon in enumerate(self._signs(chair)):
            ui.icon(Rect(words.x + 38 * place, words.bottom + 2, 34, 34), icon)
        cell = Rect(row.right - 64, row.middle[1] - 27, 54, 54)
        remove = partial(self.chairs.vacate, chair)
        ui.button(
            cell, "", remove, icon="close", enabled=changeable, tip=_("Remove"), name=f"remove {number + 1}"
        )
        cell = cell.moved(-60, 0)
        if seat.bot is not None and changeable:
            ui.button(cell, "", partial(self._next_bot, chair), icon="again", tip=_("Another player"))
        if chair.local and changeable:
            easy, adult = (
                partial(self._change, chair, easy=not seat.easy),
                partial(self._change, chair, adult=not seat.adult),
            )
            ui.button(cell, "", easy, style_of(seat.easy), icon="easy", tip=_("Easy mode"))
            if not self.flat:
                ui.button(cell.moved(-60, 0), "", adult, style_of(seat.adult), icon="adult", tip=_("Adult"))
        elif chair.open and changeable and self._mouse_is_free:
            ui.button(cell, "", partial(self._ask_name, number), icon="mouse-left", tip=_("Play here"))

    @staticmethod
    def _signs(chair: Chair) -> list[str]:
        seat = chair.seat
        if seat.bot is not None:
            played_on = "computer"
        elif chair.local:
            played_on = "mouse-left"
        else:
            played_on = "phone" if chair.present else "no-wifi"
        marks = {played_on: not chair.open, "adult": seat.adult, "easy": seat.easy, "handicap": seat.handicap}
        return [icon for icon, applies in marks.items() if applies]

    @property
    def _mouse_is_free(self) -> bool:
        return self.chairs.has_room and not any(chair.local for chair in self.chairs)

    def _draw_free_chair(self, ui: Ui, row: Rect, is_first: bool) -> None:
        ui.box(row, FAINT, 16)
        if not is_first or self.party.phase != "lobby":
            ui.label(row, _("Free seat"), 18, MUTED, "centre")
            return
        mouse, bot = row.inset(8).columns(2, 8)
        ui.button(
            mouse, _("Play here"), self._ask_name, icon="mouse-left", enabled=self._mouse_is_free, size=17
        )
        add = partial(self.chairs.seat_bot, self.party.setup.rulebook.usual_bots[0])
        ui.button(bot, _("Computer player"), add, icon="computer", size=17)

    @staticmethod
    def _change(chair: Chair, **changes: bool) -> None:
        chair.seat = replace(chair.seat, **changes)

    def _next_bot(self, chair: Chair) -> None:
        bots = [(one.racer if self.flat else None) or one.builder for one in cast(self.flat)]
        following = dict(zip(bots, [*bots[1:], bots[0]], strict=True))
        self.chairs.change_bot(chair, following.get(chair.seat.bot or "", bots[0]))

    def _ask_name(self, number: int | None = None) -> None:
        kept = (
            Seat("") if number is None else replace(self.chairs[number].seat, name=self.chairs[number].name)
        )
        field = Field(kept.name, NAME_LETTERS)

        def sit_down() -> None:
            self.party.join(replace(kept, name=field.text.strip() or PLAYER), number).local = True

        answers = Answer(_("Back"), icon="back"), Answer(_("Play"), sit_down, "primary", "play")
        self.window.ask(Dialog(_("Your name"), "", answers, field, icon="mouse-left"))

    def key(self, name: str) -> None:
        if name == "enter" and self._can_start:
            self.party.go_on()
        elif name == "escape":
            self.common.to_menu()
        else:
            super().key(name)

    def leave(self) -> None:
        self.common.screen_left()

"""A person's turn in Mini: the card, the tiles beside it, and what the pointer and the keys mean."""

import math
from functools import partial

import numpy as np

from sim.game.players import DOUBLE_TAP
from sim.match.raycast import Ray
from sim.room import commands, words
from sim.room.view import AimView, HandView
from sim.support.language import _, pgettext
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, hud
from sim.viewer.play.round import RoundScreen
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Spot, Ui

_OTHERS = 0.155  # of the window's width, for the other players' cards
_EYE = 10.0  # squares above the card
_TILES = 0.36  # of the table's width, for the spare tiles


def table_room(ui: Ui) -> Rect:
    width = (1 - _OTHERS) * ui.rect.width - 3 * hud.GAP
    return Rect(hud.GAP, hud.TOP, width, hud.floor_of(ui) - hud.BAR - hud.GAP - hud.TOP)


def others_room(ui: Ui) -> Rect:
    left, top = table_room(ui).right + hud.GAP, hud.TOP + 40
    return Rect(left, top, ui.rect.width - left - hud.GAP, hud.floor_of(ui) - top)


def count_room(ui: Ui) -> Rect:
    return Rect(hud.GAP, hud.floor_of(ui) - hud.BAR, _TILES * table_room(ui).width + 40, hud.BAR)


def all_gestures() -> list[tuple[str, str]]:
    return [
        (_("Click or drag a tile"), _("take it")),
        ("1 – 8", _("take it")),
        (_("Click, Enter"), _("lay it")),
        (_("Right click, Space, scroll"), _("turn it")),
        (_("Middle click, F"), _("flip it")),
        ("Esc", _("put it back")),
    ]


def gestures(hand: HandView) -> list[tuple[str, str]]:
    take, _numbers, lay, turn, flip, put_back = all_gestures()
    if hand.aim is None:
        return [take]
    return [lay, turn, put_back] if hand.easy else [lay, turn, flip, put_back]


_KEYS: dict[str, commands.HandCommand] = {
    **dict.fromkeys(("space", "right", "r"), commands.TurnPiece("next")),
    **dict.fromkeys(("f", "up", "down"), commands.TurnPiece("flip")),
    **dict.fromkeys(("escape", "backspace", "delete"), commands.Back()),
    "left": commands.TurnPiece("last"),
}


class TileTurn:
    def __init__(self, screen: RoundScreen) -> None:
        self.screen, self.send, self.ui = screen, screen.send, screen.window.ui
        assert screen.view.own is not None
        self._board = screen.view.own.puzzle.board
        self._carrying = False  # the button is still down from the press that took the tile
        self._pointed: object = None
        self._chosen_at = -math.inf

    @property
    def aim(self) -> AimView | None:
        return self.screen.view.hand and self.screen.view.hand.aim

    @property
    def card(self) -> flat.CardOnScreen:
        table = table_room(self.ui).inset(22)
        left = table.x + _TILES * table.width + 16
        return flat.CardOnScreen.within(
            Rect(left, table.y, table.right - left, table.height - 44), self._board
        )

    def _slots(self, count: int) -> list[Rect]:
        """As large as the number of tiles allows, which a user's own box decides."""
        table = table_room(self.ui).inset(20)
        room = Rect(table.x, table.y, _TILES * table.width, table.height - 44)

        def edge(columns: int) -> float:
            return min(room.width / columns, room.height / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=edge)
        side = edge(columns)
        grid = room.centred(columns * side, math.ceil(count / columns) * side)
        return [
            Rect(grid.x + n % columns * side, grid.y + n // columns * side, side, side).inset(3)
            for n in range(count)
        ]

    @property
    def _ray(self) -> Ray:
        """Straight down on the card, where the pointer is."""
        return Ray(np.array([*self.card.under(*self.ui.pointer), _EYE]), np.array([0.0, 0.0, -1.0]))

    def point(self) -> None:
        """The tile follows the pointer over the widgets too, whose events do not get here."""
        pointed = self.aim and (self.aim.taken_at, self.ui.pointer)
        if pointed and pointed != self._pointed:
            self.send(commands.Point.of(self._ray))
        self._pointed = pointed

    def _take(self, number: int) -> None:
        hand, now = self.screen.view.hand, self.screen.window.now
        if hand and hand.chosen != number:
            self.send(commands.Choose(number))
            self._chosen_at = now
        elif now - self._chosen_at > DOUBLE_TAP:
            self.send(commands.Back())
        self._carrying = True
        self.point()

    def pointer(self, event: Pointer) -> None:
        self.point()
        if event.kind == "scroll":
            for _notch in range(abs(event.notches)):
                self.send(commands.TurnPiece("last" if event.notches > 0 else "next"))
        elif event.kind == "press" and event.button != "left":
            self.send(commands.TurnPiece("next" if event.button == "right" else "flip"))
        elif event.kind == "press":
            self._pressed(event.x, event.y)
        elif event.kind == "release" and event.button == "left":
            carrying, self._carrying = self._carrying, False
            if event.dragged or not carrying:
                self._let_go()

    def _pressed(self, x: float, y: float) -> None:
        hand = self.screen.view.hand
        if hand is None or hand.aim is None:
            self.send(commands.Tap.of(self._ray))
            self._carrying = True
            return
        for number, slot in enumerate(self._slots(len(hand.tray))):
            if slot.holds(x, y) and (hand.tray[number].spare or number == hand.chosen):
                self._take(number)

    def _let_go(self) -> None:
        over_the_card = self.card.rect.holds(*self.ui.pointer) or (self.aim and self.aim.ghost)
        self.send(commands.LayPiece() if over_the_card else commands.Back())

    def key(self, name: str) -> bool:
        hand = self.screen.view.hand
        if hand and name.isdigit() and 1 <= int(name) <= len(hand.tray):
            self.send(commands.Choose(int(name) - 1))
            self.point()
        elif name == "i":
            self.send(commands.AskHint())
        elif self.aim and name == "enter":
            self._let_go()
        elif self.aim and name in _KEYS:
            self.send(_KEYS[name])
        else:
            return False
        return True

    def _ask_to_give_up(self) -> None:
        give_up = Answer(_("Give up"), self.screen.sender(commands.Finish()), "danger", "flag")
        answers = Answer(_("Keep trying"), None, "primary", "mini"), give_up
        if question := words.before_done(self.screen.view):
            self.screen.window.ask(Dialog(*question, answers, icon="flag"))

    def draw(self, ui: Ui) -> None:
        """Over the table and the card: the hint, the spare tiles and the buttons."""
        hand, own, card, table = self.screen.view.hand, self.screen.view.own, self.card, table_room(ui)
        assert own is not None
        if hand is None:
            return
        if hand.hint and hand.hint.add:
            glow = hud.glow(self.screen.since)
            flat.draw_laid(ui, card, hand.hint.add, f"#ffffff{round(190 - 120 * glow):02x}")
        for index in hand.hint.remove if hand.hint else ():
            placed = own.board.scene.pieces[index]
            flat.draw_laid(ui, card, placed, "#808080")
            ui.icon(Rect(*card.point(*placed.centres[0][:2]), 0, 0).centred(48, 48), "lift")
        holding = hand.aim is not None
        ui.reuse("spares", (self, hand.tray, holding, hand.easy), partial(self._draw_spares, ui, hand))
        hud.prompt(ui, table.middle[0], table.bottom - 36, table.width, self.screen.prompt())
        state = self, holding, hand.easy, hand.offers_hints, hand.hints_left
        ui.reuse("tile buttons", state, partial(self._draw_buttons, ui, hand, table))

    def _draw_buttons(self, ui: Ui, hand: HandView, table: Rect) -> None:
        count, sender = count_room(ui), self.screen.sender
        room = Rect(count.right + hud.GAP, count.y, table.right - count.right - hud.GAP, count.height)
        buttons = 3 + hand.offers_hints - hand.easy
        turn, *rest, give_up = room.centred(min(room.width, 140 * buttons), room.height).columns(buttons)
        button = partial(ui.button, enabled=hand.aim is not None, size=16)
        button(turn, pgettext("a tile", "Turn"), sender(_KEYS["r"]), icon="turn", name="Turn")
        if not hand.easy:
            button(rest.pop(0), _("Flip"), sender(_KEYS["f"]), icon="flip", name="Flip")
        for rect in rest:
            hud.hint_button(ui, rect, hand.hints_left, sender(commands.AskHint()))
        ui.button(give_up, _("Give up"), self._ask_to_give_up, icon="flag", size=16, name="Give up")

    def _draw_spares(self, ui: Ui, hand: HandView) -> None:
        longest = max(max(slot.lying.lie.stance.size) for slot in hand.tray)
        for n, (slot, rect) in enumerate(zip(hand.tray, self._slots(len(hand.tray)), strict=True)):
            self.screen.guiding_hand.landmarks[str(slot.piece.name)] = rect
            # With a tile in the hand a slot is no widget, which would swallow the click that turns the tile.
            over = False
            if slot.spare and not hand.aim:
                over = ui.spot(Spot(str(slot.piece.name), rect, press=partial(self._take, n), through=True))
            ui.box(rect, "#fffdf8c0" if over else "#fffdf860", 14)
            if not hand.easy:
                ui.label(Rect(rect.x + 7, rect.y + 3, 24, 18), str(n + 1), 13, MUTED)
            stance, square = slot.lying.lie.stance, (rect.width - 12) / longest
            x, y, _z = (stance.centroid - [length / 2 for length in stance.size]) * square
            tint = "#ffffff" if slot.spare else "#ffffff30"
            flat.draw_tile(
                ui, stance, slot.piece.colour, (rect.middle[0] + x, rect.middle[1] - y), square, tint
            )

    def draw_held(self, ui: Ui) -> None:
        """Over everything else. It snaps to where it would land, and keeps off the buttons."""
        aim, card = self.aim, self.card
        if aim is None:
            return
        grip = np.subtract(aim.hover.position, aim.target.point)[:2]
        shown, (x, y) = aim.held, card.point(*(grip + card.under(*ui.pointer)))
        if not table_room(ui).holds(*ui.pointer):
            x, y = card.rect.x, card.rect.middle[1]
        elif aim.ghost:
            shown, (x, y) = aim.ghost, card.point(*aim.ghost.position[:2])
        flat.draw_tile(ui, shown.lie.stance, shown.piece.colour, (x, y), card.square, "#00000060")
        flat.draw_tile(ui, shown.lie.stance, shown.piece.colour, (x - 6, y - 9), card.square)

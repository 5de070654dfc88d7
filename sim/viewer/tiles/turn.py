"""A person's turn in Mini: the card, the tiles beside it, and what the pointer and the keys mean."""

import math
from functools import partial

from sim.draw.models.look import INK
from sim.match.moves import Move
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.room.hints import Hinting
from sim.room.tile_hand import TileHand
from sim.support.language import _, pgettext
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, guide, hud
from sim.viewer.play.round import Round
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, WARN, Spot, Ui

_OTHERS = 0.155  # of the window's width, for the other players' cards
_TILES = 0.36  # of the table's width, for the spare tiles


def _table_room(ui: Ui) -> Rect:
    width = (1 - _OTHERS) * ui.rect.width - 3 * hud.GAP
    return Rect(hud.GAP, hud.TOP, width, hud.floor_of(ui) - hud.BAR - hud.GAP - hud.TOP)


def others_room(ui: Ui) -> Rect:
    left, top = _table_room(ui).right + hud.GAP, hud.TOP + 40
    return Rect(left, top, ui.rect.width - left - hud.GAP, hud.floor_of(ui) - top)


def count_room(ui: Ui) -> Rect:
    return Rect(hud.GAP, hud.floor_of(ui) - hud.BAR, _TILES * _table_room(ui).width + 40, hud.BAR)


def all_gestures() -> list[tuple[str, str]]:
    return [
        (_("Click or drag a tile"), _("take it")),
        ("1 – 8", _("take it")),
        (_("Click, Enter"), _("lay it")),
        (_("Right click, Space, scroll"), _("turn it")),
        (_("Middle click, F"), _("flip it")),
        ("Esc", _("put it back")),
    ]


class TileTurn:
    def __init__(self, round_: Round, seat: int, hinting: Hinting) -> None:
        self.round, self.seat, self.hinting, self.ui = round_, seat, hinting, round_.window.ui
        self.hand = TileHand(round_.turns[seat], round_.setup.seats[seat].easy, self._play)
        self._carrying = False  # the button is still down from the press that took the tile

    @property
    def card(self) -> flat.CardOnScreen:
        table = _table_room(self.ui).inset(22)
        left = table.x + _TILES * table.width + 16
        room = Rect(left, table.y, table.right - left, table.height - 44)
        return flat.CardOnScreen.within(room, self.round.places[self.seat].puzzle.board)

    def _slots(self) -> dict[Piece, Rect]:
        """As large as the number of tiles allows, which a user's own box decides."""
        table, count = _table_room(self.ui).inset(20), len(self.hand.stances)
        room = Rect(table.x, table.y, _TILES * table.width, table.height - 44)

        def edge(columns: int) -> float:
            return min(room.width / columns, room.height / math.ceil(count / columns))

        columns = max(range(1, count + 1), key=edge)
        side = edge(columns)
        grid = room.centred(columns * side, math.ceil(count / columns) * side)
        return {
            piece: Rect(grid.x + n % columns * side, grid.y + n // columns * side, side, side).inset(3)
            for n, piece in enumerate(self.hand.stances)
        }

    def _play(self, move: Move) -> None:
        self.round.play(self.seat, move)
        self.round.shell.sound("lay")

    def _take(self, piece: Piece) -> None:
        if self.hand.held == piece:
            self.hand.put_back()
        else:
            self.hand.take(piece)
            self._carrying = True

    def update(self) -> None:
        """It follows the pointer over the widgets too, whose events do not get here."""
        self.hand.easy = self.round.setup.seats[self.seat].easy
        self.hand.point(*self.card.under(*self.ui.pointer))

    def _hint_at(self, x: float, y: float) -> Placed | None:
        """The hint's tile, if a click here lays it: with an empty hand, or with that tile turned rightly."""
        hand, hinted = self.hand, self.hinting.hint.add if self.hinting.hint else None
        if hinted is None or (*map(math.floor, self.card.under(x, y)), 0) not in hinted.cells:
            return None
        if hand.held is None or (hand.held == hinted.piece and (hand.easy or hand.turns_to(hinted) == 0)):
            return hinted
        return None

    def pointer(self, event: Pointer) -> None:
        hand, at = self.hand, self.card.under(event.x, event.y)
        if self.round.turns[self.seat].state != "building":
            return  # the card was filled by an earlier event of this frame
        hand.point(*at)
        if event.kind == "scroll":
            if event.notches:
                hand.turn(-event.notches)
        elif event.kind == "press" and event.button == "right":
            hand.turn()
        elif event.kind == "press" and event.button == "middle":
            hand.flip()
        elif event.kind == "press":
            self._pressed(event.x, event.y)
        elif event.kind == "release" and event.button == "left":
            carrying, self._carrying = self._carrying, False
            if hand.held and (event.dragged or not carrying):
                self._let_go(event.x, event.y)

    def _pressed(self, x: float, y: float) -> None:
        hand = self.hand
        if hand.held is not None:
            for piece, slot in self._slots().items():
                if slot.holds(x, y) and piece in hand.scene.spares.pieces:
                    self._take(piece)
            return
        hinted, placed = self._hint_at(x, y), hand.tile_at(*self.card.under(x, y))
        if hinted is not None:
            hand.lay(hinted)
        elif placed is not None:
            self._take(placed.piece)

    def _let_go(self, x: float, y: float) -> None:
        hinted = self._hint_at(x, y)
        if hinted is not None:
            self.hand.lay(hinted)
        elif self.hand.let_go():
            return
        elif self.card.rect.holds(x, y):
            self.round.window.notify(_("It does not fit there. Turn it, flip it, or try another tile."))
        else:
            self.hand.put_back()

    def key(self, name: str) -> bool:
        hand = self.hand
        if self.round.turns[self.seat].state != "building":
            return False
        if name.isdigit() and 1 <= int(name) <= len(hand.stances):
            hand.take(list(hand.stances)[int(name) - 1])
        elif name == "i":
            self._ask_hint()
        elif hand.held is None:
            return False
        elif name in ("space", "right", "r", "left"):
            hand.turn(-1 if name == "left" else 1)
        elif name in ("f", "up", "down"):
            hand.flip()
        elif name == "enter":
            self._let_go(*self.ui.pointer)
        elif name in ("escape", "backspace", "delete"):
            hand.put_back()
        else:
            return False
        return True

    def _ask_hint(self) -> None:
        if self.hinting.offered and self.hinting.left != 0:
            self.hand.put_back()
            self.hinting.ask()

    def _ask_to_give_up(self) -> None:
        give_up = Answer(_("Give up"), partial(self.round.play, self.seat, Move.give_up()), "danger", "flag")
        answers = Answer(_("Keep trying"), None, "primary", "mini"), give_up
        title, text = _("Give up this card?"), _("Whoever finishes first gets it.")
        self.round.window.ask(Dialog(title, text, answers, icon="flag"))

    def gestures(self) -> list[tuple[str, str]]:
        take, _numbers, lay, turn, flip, put_back = all_gestures()
        if self.hand.held is None:
            return [take]
        return [lay, turn, put_back] if self.hand.easy else [lay, turn, flip, put_back]

    def guide_step(self) -> guide.Step:
        return guide.tile_step(self.hand, self.card, self.hinting.hint)

    def _prompt(self) -> tuple[str, str, str]:
        if self.hinting.guided:
            return self.guide_step().text, WARN, "guide"
        if self.hinting.words:
            return self.hinting.words, WARN, "hint"
        left = len(self.round.turns[self.seat].judgement.empty)
        return _("Fill the white squares: {n} to go").format(n=left), INK, "card"

    def draw(self, ui: Ui) -> None:
        hand, hint, card, table = self.hand, self.hinting.hint, self.card, _table_room(ui)
        flat.draw_table(ui, table)
        flat.draw_card(ui, card, hand.scene)
        if hint and hint.add:
            flat.draw_laid(ui, card, hint.add, f"#ffffff{round(190 - 120 * hud.glow(self.round.since)):02x}")
        for index in hint.remove if hint else ():
            placed = hand.scene.pieces[index]
            flat.draw_laid(ui, card, placed, "#808080")
            ui.icon(Rect(*card.point(*placed.centres[0][:2]), 0, 0).centred(48, 48), "lift")
        self._draw_spares(ui)
        if self.round.phase == "turn":
            text, colour, icon = self._prompt()
            ui.pill(table.middle[0], table.bottom - 36, text, colour, 18, icon)
            self._draw_buttons(ui, table)

    def _draw_buttons(self, ui: Ui, table: Rect) -> None:
        hand, count = self.hand, count_room(ui)
        buttons = [
            ("Turn", pgettext("a tile", "Turn"), "turn", hand.turn, hand.held is not None),
            ("Flip", _("Flip"), "flip", hand.flip, hand.held is not None),
            ("Give up", _("Give up"), "flag", self._ask_to_give_up, True),
        ]
        if self.hinting.offered:
            buttons.insert(2, ("Hint", self.hinting.caption, "hint", self._ask_hint, self.hinting.left != 0))
        room = Rect(count.right + hud.GAP, count.y, table.right - count.right - hud.GAP, count.height)
        cells = room.centred(min(room.width, 140 * len(buttons)), room.height).columns(len(buttons))
        for rect, (name, text, icon, action, enabled) in zip(cells, buttons, strict=True):
            ui.button(rect, text, action, icon=icon, enabled=enabled, size=16, name=name)

    def _draw_spares(self, ui: Ui) -> None:
        hand = self.hand
        spares, longest = hand.scene.spares.pieces, max(max(stance.size) for stance in hand.stances.values())
        for n, (piece, slot) in enumerate(self._slots().items()):
            self.round.guiding_hand.landmarks[str(piece.name)] = slot
            # With a tile in the hand a slot is no widget, which would swallow the click that turns the tile.
            over = False
            if piece in spares and self.round.phase == "turn" and not hand.held:
                over = ui.spot(Spot(str(piece.name), slot, press=partial(self._take, piece), through=True))
            ui.box(slot, "#fffdf8c0" if over else "#fffdf860", 14)
            ui.label(Rect(slot.x + 7, slot.y + 3, 24, 18), str(n + 1), 13, MUTED)
            stance, square = hand.stances[piece], (slot.width - 12) / longest
            x, y, _z = (stance.centroid - [length / 2 for length in stance.size]) * square
            tint = "#ffffff" if piece in spares and piece != hand.held else "#ffffff30"
            flat.draw_tile(ui, stance, piece.colour, (slot.middle[0] + x, slot.middle[1] - y), square, tint)

    def draw_held(self, ui: Ui) -> None:
        """Over everything else. It snaps to where it would land, and keeps off the buttons."""
        hand, card = self.hand, self.card
        if hand.held is None:
            return
        stance, (x, y) = hand.stances[hand.held], card.point(*hand.at)
        landing = self._hint_at(*ui.pointer) or hand.ghost
        if not _table_room(ui).holds(*ui.pointer):
            x, y = card.rect.x, card.rect.middle[1]
        elif landing:
            stance, (x, y) = landing.lie.stance, card.point(*landing.position[:2])
        flat.draw_tile(ui, stance, hand.held.colour, (x, y), card.square, "#00000060")
        flat.draw_tile(ui, stance, hand.held.colour, (x - 6, y - 9), card.square)

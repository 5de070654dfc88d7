"""A person's turn in Mini: the card, the tiles beside it, and what the pointer and the keys mean."""

import math
from functools import partial
from typing import TYPE_CHECKING

from sim.draw.models.look import INK
from sim.match.tiles import TileHand
from sim.parts.pieces import Piece
from sim.parts.scene import Scene
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, guide, hud
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, MUTED, WARN, Spot, Ui

if TYPE_CHECKING:
    from sim.viewer.play.mini import MiniRound

_SLOT, _SMALL = 140, 31  # units for a tile beside the card, and for one of its squares
_LEFT = hud.GAP + 3 * _SLOT


class Puzzling:
    def __init__(self, round_: "MiniRound", seat: int) -> None:
        self.round, self.seat, self.ui = round_, seat, round_.window.ui
        self.hand = TileHand(round_.places[seat].scene, round_.setup.seats[seat].easy, self._changed)
        self._carrying = False  # the button is still down from the press that took the tile

    @property
    def card(self) -> flat.CardOnScreen:
        room = Rect(_LEFT + 20, hud.TOP + 40, self.ui.rect.width - _LEFT - 290, hud.floor_of(self.ui) - 250)
        return flat.CardOnScreen.within(room, self.round.places[self.seat].puzzle.board)

    def _changed(self, scene: Scene) -> None:
        self.round.forget_hint()
        self.round.lay(self.seat, scene)

    def _take(self, piece: Piece) -> None:
        if self.hand.held == piece:
            self.hand.put_back()
        else:
            self.hand.take(piece)
            self._carrying = True

    def follow_pointer(self) -> None:
        """Also over the widgets, whose events do not get here."""
        self.hand.point(*self.card.under(*self.ui.pointer))

    def _slots(self) -> dict[Piece, Rect]:
        top = self.card.rect.middle[1] - 1.5 * _SLOT
        return {
            piece: Rect(hud.GAP + n % 3 * _SLOT, top + n // 3 * _SLOT, _SLOT, _SLOT).inset(3)
            for n, piece in enumerate(self.hand.stances)
        }

    def pointer(self, event: Pointer) -> None:
        hand, hint, card = self.hand, self.round.hint, self.card
        hand.point(*(at := card.under(event.x, event.y)))
        if event.kind == "scroll" and event.dy:
            hand.turn(1 if event.dy < 0 else -1)
        elif event.kind == "press" and event.button != "left":
            hand.turn() if event.button == "right" else hand.flip()
        elif event.kind == "press" and hand.held is None:
            if hint and hint.add and (*map(math.floor, at), 0) in hint.add.cells:
                hand.lay(hint.add)
            elif placed := hand.tile_at(*at):
                self._take(placed.piece)
        elif event.kind == "press":
            for piece, slot in self._slots().items():
                if slot.holds(event.x, event.y) and piece in hand.scene.spares.pieces:
                    self._take(piece)
        elif event.kind == "release" and event.button == "left":
            carrying, self._carrying = self._carrying, False
            if hand.held and (event.dragged or not carrying):
                self._let_go(card.rect.holds(event.x, event.y))

    def _let_go(self, on_card: bool) -> None:
        if self.hand.ghost:
            self.hand.lay(self.hand.ghost)
        elif on_card:
            self.round.window.notify("It does not fit there. Turn it, flip it, or try another tile.")
        else:
            self.hand.put_back()

    def key(self, name: str) -> bool:
        hand = self.hand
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
            self._let_go(on_card=True)
        elif name in ("escape", "backspace", "delete"):
            hand.put_back()
        else:
            return False
        return True

    def _ask_hint(self) -> None:
        self.hand.put_back()
        self.round.ask_hint(self.hand.scene)

    def _ask_to_give_up(self) -> None:
        answers = Answer("Keep trying", None, "primary"), Answer("Give up", self.round.give_up, "danger")
        self.round.window.ask(Dialog("Give up this card?", "Whoever finishes first gets it.", answers))

    def gestures(self) -> list[tuple[str, str]]:
        if self.hand.held is None:
            return [("Click or drag a tile", "take it"), ("I", "hint")]
        turning = [("Right click, Space", "turn"), ("F", "flip")]
        turning = [("Right click, Space", "next fit")] if self.hand.easy else turning
        return [("Click", "lay it"), *turning, ("Esc", "put back")]

    def draw(self, ui: Ui) -> None:
        hand, hint, card, round_ = self.hand, self.round.hint, self.card, self.round
        flat.draw_card(ui, card, hand.scene)
        if hint and hint.add:
            flat.draw_laid(ui, card, hint.add, "#ffffff90")
            ui.pill(*card.point(*hint.add.position[:2]), "Hint", WARN, 13)
        for n in hint.remove if hint else ():
            flat.draw_laid(ui, card, hand.scene.pieces[n], "#808080")
        if hint and hint.remove:
            ui.pill(*card.point(*hand.scene.pieces[hint.remove[0]].position[:2]), "Take off", BAD, 13)
        self._draw_spares(ui)
        if round_.phase != "turn":
            return
        left = len(card.board) - sum(len(placed.cells) for placed in hand.scene.pieces)
        words = round_.hint_words()
        prompt = words or f"Fill the white squares: {left} to go"
        ui.pill(card.rect.middle[0], card.rect.bottom + 32, prompt, WARN if words else INK, 17)
        buttons = [
            Answer("Turn", hand.turn if hand.held else None),
            Answer("Flip", hand.flip if hand.held else None),
        ]
        buttons += Answer("Hint", self._ask_hint), Answer("Give up", self._ask_to_give_up)
        hud.button_bar(ui, buttons, card.rect.middle[0])
        if round_.sitting.practice:
            round_.draw_guide(ui, guide.tile_step(hand), round_.guide_room(ui))

    def _draw_spares(self, ui: Ui) -> None:
        hand = self.hand
        spares = hand.scene.spares.pieces
        for n, (piece, slot) in enumerate(self._slots().items()):
            # With a tile in the hand a slot is no widget, which would swallow the click that turns the tile.
            there, stance = (
                piece in spares and self.round.phase == "turn" and not hand.held,
                hand.stances[piece],
            )
            over = there and ui.spot(
                Spot(str(piece.name), slot, press=partial(self._take, piece), through=True)
            )
            ui.box(slot, "#fffdf8c0" if over else "#fffdf860", 14)
            ui.label(Rect(slot.x + 8, slot.y + 4, 20, 16), str(n + 1), 11, MUTED)
            x, y, _ = (stance.centroid - [n / 2 for n in stance.size]) * _SMALL
            tint = "#ffffff" if piece in spares and piece != hand.held else "#ffffff30"
            flat.draw_tile(ui, stance, piece.colour, (slot.middle[0] + x, slot.middle[1] - y), _SMALL, tint)

    def draw_held(self, ui: Ui) -> None:
        """Over everything else. It snaps to where it would land, and keeps off the buttons."""
        hand, card = self.hand, self.card
        if hand.held is None:
            return
        stance, (x, y) = hand.stances[hand.held], card.point(*hand.at)
        if not hud.TOP < ui.pointer[1] < hud.floor_of(ui) - 80:
            x, y = card.rect.middle
        elif hand.ghost:
            stance, (x, y) = hand.ghost.lie.stance, card.point(*hand.ghost.position[:2])
        flat.draw_tile(ui, stance, hand.held.colour, (x, y), card.square, "#00000060")
        flat.draw_tile(ui, stance, hand.held.colour, (x - 6, y - 9), card.square)

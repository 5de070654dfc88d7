"""What the host tells a page, as named parts. docs/messages.md describes them."""

import math
from collections.abc import Callable, Hashable
from functools import partial

import msgspec

from sim.draw.models import look, marks
from sim.draw.models.model import Item, Model
from sim.game.mini import caller_of
from sim.game.players import PLAYER_FACES, face_of
from sim.match.match import Match
from sim.match.turn import Turn
from sim.parts.placed import Placed
from sim.parts.rotation import Point, Quaternion, quaternion_of
from sim.room.room import Party
from sim.server.hands import PageHand
from sim.server.meshes import Meshes
from sim.server.scenery import board_of, scenery_of

Drawn = tuple[str, str, list[float], list[float]]  # mesh, style, position, turn
Fields = dict[str, object]

_DIGITS = 3  # a thousandth of a cube is far less than a pixel
_encode = msgspec.json.Encoder().encode


def _rounded(numbers: tuple[float, ...]) -> list[float]:
    return [round(float(number), _DIGITS) for number in numbers]


class Parts:
    """Each part as JSON. What several pages share is worked out once, until `forget` is called."""

    def __init__(self, party: Party) -> None:
        self.party, self.meshes = party, Meshes()
        self._known: dict[Hashable, bytes] = {}
        self._falling: set[Turn] = set()
        self._lasting: dict[Hashable, tuple[object, bytes]] = {}

    def forget(self) -> None:
        self._known = {}
        self._falling = {turn for turn in self._falling if not turn.at_rest}

    def _steady(self, turn: Turn) -> bool:
        """A tower that has begun to fall is not asked again until it rests."""
        if turn not in self._falling and not turn.steady:
            self._falling.add(turn)
        return turn not in self._falling

    def _shared(self, name: Hashable, make: Callable[[], object]) -> bytes:
        if name not in self._known:
            self._known[name] = _encode(make())
        return self._known[name]

    def _while(self, facts: object, name: Hashable, make: Callable[[], object]) -> bytes:
        """A costly part, which stays the same for as long as `facts` do."""
        if name not in self._lasting or self._lasting[name][0] != facts:
            self._lasting[name] = facts, _encode(make())
        return self._lasting[name][1]

    def for_page(self, seat: int | None, looks_at: int | None, answered: int) -> dict[str, bytes]:
        """`looks_at` is a seat, or None for the whole table. Someone who is building sees their own place."""
        party, hand = self.party, self.party.hand_of(seat)
        parts = {
            "party": self._shared("party", self._party),
            "sand": _encode(self._sand(seat)),
            "hand": self.hand(hand, answered),
            "tray": self._tray_part(hand),
            "view": b"null",
        }
        match = party.match
        if match is None or not match.turns:
            return parts
        seen = seat if hand else looks_at
        seen = seen if seen in match.game.seats else None
        numbers = list(match.game.seats) if seen is None else [seen]
        turns = [match.turns[number] for number in numbers]
        facts = (
            party.phase,
            [(turn, turn.state, turn.scene, self._steady(turn)) for turn in turns],
        )
        parts["view"] = self._while(facts, ("view", seen), lambda: self._view(match, seen))
        for number, turn in zip(numbers, turns, strict=True):
            unwanted = hand.hint.remove[:1] if hand and hand.hint else ()
            parts[f"pieces{number}"] = self._while(
                (turn.shown, unwanted), (number, bool(hand)), partial(self._pieces, number, unwanted)
            )
        return parts

    def _party(self) -> Fields:
        party, game = self.party, self.party.match.game if self.party.match else None
        is_over = bool(game and not game.in_round and game.over)
        winners = game.winners if game and is_over else []
        return {
            "phase": party.phase,
            "flat": party.setup.flat,
            "paused": party.paused,
            "window": party.has_window,
            "room": party.phase == "lobby" and party.chairs.has_room,
            "round": len(game.rounds) if game else 0,
            "rounds": game.setup.rounds if game else 0,
            "last": is_over,
            "wait": party.wait,
            "caller": caller_of(game.places) if game and game.setup.flat else None,
            "trouble": party.trouble if party.phase == "lobby" else "",
            "faces": PLAYER_FACES,
            "seats": [self._seat(number, number in winners) for number in range(len(party.chairs))],
        }

    def _seat(self, number: int, wins: bool) -> Fields:
        party, chair, match = self.party, self.party.chairs[number], self.party.match
        turn = match.turns[number] if match and match.turns else None
        return {
            "name": chair.name,
            "face": face_of(chair.seat, number),
            "colour": look.SEAT_COLOURS[number],
            "adult": chair.seat.adult,
            "easy": chair.seat.easy,
            "handicap": chair.seat.handicap,
            "bot": party.is_simulated(number),
            "open": chair.open,
            "away": not party.is_simulated(number) and not chair.present,
            "ready": chair.ready,
            "score": match.game.scores[number] if match else 0,
            "points": match.game.places[number].points if match else 0,
            "wins": wins,
            "building": bool(turn and turn.state in ("waiting", "building")),
            "filled": bool(turn and turn.judgement.base_ok),
            "falling": bool(turn and not self._steady(turn)),
            "height": round(turn.judgement.height, 1) if turn else 0,
            "laid": len(turn.scene.pieces) if turn else 0,
        }

    def _sand(self, seat: int | None) -> Fields | None:
        """A player's own sand, and for anyone else the one that will run out last."""
        match = self.party.match
        if match is None or self.party.phase not in ("deal", "build"):
            return None
        running = [number for number, turn in enumerate(match.turns) if turn.state in ("waiting", "building")]
        if not running:
            return None
        number = seat if seat in running else max(running, key=lambda n: match.turns[n].sand_left)
        left, setup = match.turns[number].sand_left, match.game.setup
        if math.isinf(left):
            return None
        return {"left": math.ceil(left), "whole": setup.count if setup.flat else setup.hourglass_of(number)}

    def _view(self, match: Match, seat: int | None) -> Fields:
        scenery = scenery_of(match, seat, face_down=self.party.phase == "deal")
        places = []
        for number, (x, y, z) in scenery.offsets.items():
            tag = x + board_of(match.turns[number]).width / 2, y - 1.3 * look.CARD_MARGIN, z
            places.append({"seat": number, "offset": (x, y, z), "tag": tag})
        items = [self._item(item) for item in scenery.items]
        return {"seat": seat, "places": places, "scenery": items, "bounds": scenery.bounds}

    def _pieces(self, seat: int, unwanted: tuple[int, ...]) -> list[Drawn]:
        assert self.party.match is not None
        scene = self.party.match.turns[seat].shown
        return [
            self._piece(placed, scene.bevel, "unwanted" if index in unwanted else "piece")
            for index, placed in enumerate(scene.pieces)
        ]

    def hand(self, hand: PageHand | None, answered: int) -> bytes:
        held = hand.held if hand else None
        if hand is None or held is None:
            return _encode({"n": answered, "held": None, "ghost": [], "anchor": (0, 0, 0), "lift": (0, 0, 0)})
        bevel = hand.turn.scene.bevel
        ghost = [] if held.ghost is None else [self._ghost(held.ghost, bevel, "ghost")]
        ghost += [self._item(item, "mark") for item in look.wrong_items((), held.outside)]
        lift = tuple(there - here for there, here in zip(held.hover.position, held.anchor, strict=True))
        hover = self._piece(held.hover, bevel)
        return _encode(
            {
                "n": answered,
                "held": hover,
                "ghost": ghost,
                "anchor": _rounded(held.anchor),
                "lift": _rounded(lift),
            }
        )

    def _tray_part(self, hand: PageHand | None) -> bytes:
        if hand is None:
            return b"null"
        turn, chosen = hand.turn, hand.chosen
        lying = hand.in_tray(chosen) if chosen else None
        facts = hand, turn.scene, self._steady(turn), lying, hand.hint, hand.hint_job, hand.refused
        return self._while(facts, ("tray", hand.seat), lambda: self._tray(hand))

    def _tray(self, hand: PageHand) -> Fields:
        turn, within_reach = hand.turn, hand.within_reach()
        bevel, judgement = turn.scene.bevel, turn.judgement
        guides = []
        if turn.steady and not turn.scene.edition.flat:
            guides += [self._item(item, "gap") for item in marks.gap_items(judgement.empty)]
            guides += [self._item(item, "mark") for item in look.wrong_items((), judgement.outside)]
        if hand.hint and hand.hint.add:
            guides.append(self._ghost(hand.hint.add, bevel, "hint"))
        return {
            "pieces": [
                {"name": piece.name or "", "item": self._piece(hand.in_tray(piece), bevel)}
                | {"spare": within_reach[piece] > 0}
                for piece in hand.pieces
            ],
            "chosen": hand.pieces.index(hand.chosen) if hand.chosen else None,
            "hint": _kind_of_hint(hand),
            "hints": hand.hints_left,
            "marks": guides,
            "gems": judgement.gems,
            "refused": hand.refused,
        }

    def _piece(self, placed: Placed, bevel: float, style: str = "piece") -> Drawn:
        model = look.piece_model(placed.piece.shape, placed.piece.colour, bevel)
        return self._drawn(model, style, placed.position, placed.quaternion)

    def _ghost(self, placed: Placed, bevel: float, style: str) -> Drawn:
        model = marks.ghost_model(placed.piece.shape, placed.piece.colour, bevel)
        return self._drawn(model, style, placed.position, placed.quaternion)

    def _item(self, item: Item, style: str | None = None) -> Drawn:
        return self._drawn(item.model, style or item.kind, item.position, quaternion_of(item.rotation))

    def _drawn(self, model: Model, style: str, position: Point, turn: Quaternion) -> Drawn:
        return self.meshes.name_of(model), style, _rounded(position), _rounded(turn)


def _kind_of_hint(hand: PageHand) -> str:
    if hand.hint is None:
        return "" if hand.hint_job is None else "thinking"
    if hand.hint.add:
        return "lay"
    if hand.hint.remove:
        return "take"
    return "done" if hand.turn.judgement.base_ok else "none"

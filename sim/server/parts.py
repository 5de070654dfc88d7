"""A view, as the named parts that a page is sent. docs/reference.md describes them."""

import math
from collections.abc import Callable, Hashable
from functools import partial

import msgspec

from sim.draw.models import look, marks
from sim.draw.models.model import Item, Model
from sim.game.players import PLAYER_FACES
from sim.parts.placed import Placed
from sim.parts.rotation import Point, Quaternion, quaternion_of
from sim.parts.scene import Scene
from sim.room import commands, lobby, words
from sim.room.events import sound_of
from sim.room.hand import NO_FIT
from sim.room.seating import BAD_NAME, BEGUN, FULL
from sim.room.view import Event, HandView, Playing, Refusal, View
from sim.server.meshes import Meshes
from sim.server.scenery import exhibits_of, is_worried, scenery_of
from sim.support.language import _, current_language
from sim.tower.verdict.judge import filled_cells

Drawn = tuple[str, str, list[float], list[float]]  # mesh, style, position, rotation
Fields = dict[str, object]

_DIGITS = 3  # a thousandth of a cube is far less than a pixel
_SOUNDS = 6  # the latest ones, of which a page plays those that it has not heard
_LARGEST_PLAN = 10  # squares along a side; more would be too small to see
_encode = msgspec.json.Encoder().encode


def _rounded(numbers: tuple[float, ...]) -> list[float]:
    return [round(float(number), _DIGITS) for number in numbers]


class Parts:
    """Each part as JSON, with its words in the current language. What pages share is worked out once."""

    def __init__(self) -> None:
        self.meshes = Meshes()
        self._known: dict[Hashable, tuple[object, bytes]] = {}

    def _while(self, facts: object, name: Hashable, make: Callable[[], object]) -> bytes:
        """A costly part, which stays the same for as long as `facts` do."""
        if name not in self._known or self._known[name][0] != facts:
            self._known[name] = facts, _encode(make())
        return self._known[name][1]

    def for_page(self, view: View, looks_at: int | None, answered: int) -> dict[str, bytes]:
        """`looks_at` is a seat, or None for the whole table. Someone who is building sees their own place."""
        sand = view.sand if view.phase in ("deal", "build") else None
        sounds = [(event.number, sound) for event in view.events if (sound := _sound(view, event))]
        table = view._replace(seat=None, hand=None, refusal=None)
        parts = {
            "party": self._while(table, ("party", current_language()), partial(_party, view)),
            "sand": _encode(sand and {"left": math.ceil(sand[0]), "whole": sand[1]}),
            "words": _encode(_words(view)),
            "sounds": _encode(sounds[-_SOUNDS:]),
            "refused": _encode(_refused_join(view)),
            "hand": self.hand(view.hand, answered),
            "lesson": _encode(_lesson(view)),
            "tray": b"null",
            "view": b"null",
        }
        exhibits, own, hand = exhibits_of(view), view.own, view.hand
        if not exhibits:
            return parts
        if own and hand:
            facts = own.board.scene, own.board.steady, hand._replace(aim=None), hand.chosen, view.refusal
            parts["tray"] = self._while(facts, ("tray", view.seat), lambda: self._tray(view, own, hand))
        seen = view.seat if hand else looks_at
        seen = seen if seen in range(len(exhibits)) else None
        shown = {n: one for n, one in enumerate(exhibits) if seen in (None, n)}
        looks = [one._replace(board=one.board._replace(shown=one.board.scene)) for one in shown.values()]
        parts["view"] = self._while(
            (view.phase, looks, view.solo, is_worried(view), hand and hand.hint),
            ("view", seen, bool(hand)),
            partial(self._view, view, seen),
        )
        unwanted = hand.coming_off if hand else ()
        for number, one in shown.items():
            pieces = one.board.shown, "failed" if one.failed else "piece", unwanted
            parts[f"pieces{number}"] = self._while(
                pieces, (number, bool(hand)), partial(self._pieces, *pieces)
            )
        return parts

    def _view(self, view: View, seat: int | None) -> Fields:
        scenery, exhibits = scenery_of(view, seat), exhibits_of(view)
        places = []
        for number, (x, y, z) in scenery.offsets.items():
            tag = x + exhibits[number].area.width / 2, y - look.CARD_MARGIN, z
            places.append({"seat": number, "offset": (x, y, z), "tag": tag})
        items = [self._item(item, "goal" if item.name == "goal" else None) for item in scenery.items]
        return {"seat": seat, "places": places, "scenery": items, "bounds": scenery.bounds}

    def _pieces(self, scene: Scene, style: str, unwanted: tuple[int, ...]) -> list[Drawn]:
        return [
            self._piece(placed, scene.bevel, "unwanted" if index in unwanted else style)
            for index, placed in enumerate(scene.pieces)
        ]

    def hand(self, hand: HandView | None, answered: int) -> bytes:
        aim = hand.aim if hand else None
        if hand is None or aim is None:
            empty: Fields = {
                "held": None,
                "ghost": [],
                "cells": [],
                "danger": 0,
                "worrying": False,
                "anchor": (0, 0, 0),
                "lift": (0, 0, 0),
            }
            return _encode({"n": answered, **empty})
        ghost = [] if aim.ghost is None else [self._ghost(aim.ghost, hand.bevel, "ghost")]
        ghost += [self._item(item, "mark") for item in look.wrong_items((), aim.outside)]
        lift = tuple(there - here for there, here in zip(aim.hover.position, aim.target.point, strict=True))
        return _encode(
            {
                "n": answered,
                "held": self._piece(aim.hover, hand.bevel),
                "ghost": ghost,
                "cells": aim.ghost.cells if aim.ghost else [],
                "danger": aim.danger,
                "worrying": aim.worrying,
                "anchor": _rounded(aim.target.point),
                "lift": _rounded(lift),
            }
        )

    def _tray(self, view: View, own: Playing, hand: HandView) -> Fields:
        bevel, judgement = own.board.scene.bevel, own.board.judgement
        guides = []
        if own.board.steady and not view.setup.flat:
            in_sight = [cell for cell in judgement.empty if cell not in hand.covered]
            guides += [self._item(item, "gap") for item in marks.gap_items(in_sight)]
            guides += [self._item(item, "covered") for item in marks.covered_items(hand.covered)]
            guides += [self._item(item, "mark") for item in look.wrong_items((), judgement.outside)]
        if hand.hint and hand.hint.add:
            guides.append(self._ghost(hand.hint.add, bevel, "hint"))
        return {
            "pieces": [
                {
                    "name": slot.piece.name or "",
                    "item": self._piece(slot.lying, bevel),
                    "spare": bool(slot.spare or slot.fallen or number == hand.chosen),
                }
                for number, slot in enumerate(hand.tray)
            ],
            "chosen": hand.chosen,
            "hint": _kind_of_hint(hand, own.filled),
            "hints": hand.hints_left,
            "marks": guides,
            "sweep": hand.can_sweep,
            "plans": _plans(own, hand),
            "gems": judgement.gems,
            "refused": _refused_gesture(view.refusal),
        }

    def _piece(self, placed: Placed, bevel: float, style: str = "piece") -> Drawn:
        model = look.piece_model(placed.piece.shape, placed.piece.colour, bevel)
        return self._drawn(model, style, placed.position, placed.quaternion)

    def _ghost(self, placed: Placed, bevel: float, style: str) -> Drawn:
        model = marks.ghost_model(placed.piece.shape, placed.piece.colour, bevel)
        return self._drawn(model, style, placed.position, placed.quaternion)

    def _item(self, item: Item, style: str | None = None) -> Drawn:
        return self._drawn(item.model, style or item.kind, item.position, quaternion_of(item.rotation))

    def _drawn(self, model: Model, style: str, position: Point, rotation: Quaternion) -> Drawn:
        return self.meshes.name_of(model), style, _rounded(position), _rounded(rotation)


def _plans(own: Playing, hand: HandView) -> list[list[tuple[int, int, str | None]]]:
    """For each storey, each square with the colour of its piece. One open storey needs no plan."""
    scene, area = own.board.scene, own.puzzle.board
    needed = not own.filled and (scene.edition.storeys > 1 or hand.covered)
    if not needed or max(area.width, area.depth) > _LARGEST_PLAN:
        return []
    colours = {cell: scene.pieces[n].piece.colour for cell, n in filled_cells(scene).items()}
    squares = sorted(area.squares)
    return [[(x, y, colours.get((x, y, z))) for x, y in squares] for z in range(scene.edition.storeys)]


def _lesson(view: View) -> Fields | None:
    own, hand = view.own, view.hand
    if own is None or hand is None or not hand.guided:
        return None
    lesson = words.lesson(hand, own)
    slot = hand.chosen if lesson.button == "turn" else lesson.slot  # a tap there turns it as it is needed
    cubes = [_rounded(centre) for centre in lesson.at.centres.tolist()] if lesson.at else []
    return {"slot": slot, "cubes": cubes, "done": lesson.button == "done"}


def _party(view: View) -> Fields:
    setup, in_lobby = view.setup, view.phase == "lobby"
    return {
        "phase": view.phase,
        "flat": setup.flat,
        "paused": view.paused,
        "waiting": view.waits_for_all,
        "window": view.has_window,
        "room": view.has_room,
        "round": view.round,
        "rounds": setup.rounds if view.round else 0,
        "dealt": view.dealt,
        "solo": _solo(view),
        "harder": view.harder,
        "last": view.last,
        "wait": view.wait,
        "caller": view.caller,
        "trouble": view.trouble if in_lobby else "",
        "faces": PLAYER_FACES,
        "seats": [_seat(view, number) for number in range(len(view.seats))],
        "game": {
            "level": setup.level,
            "levels": lobby.levels_of(setup) if in_lobby else [],
            "length": setup.rounds,
            "lengths": lobby.lengths_of(setup) if in_lobby else [],
        },
    }


def _solo(view: View) -> Fields | None:
    solo = view.solo
    if solo is None:
        return None
    remark = words.remark(view) if view.phase == "measure" else ""
    return {"stars": solo.stars, "shown": solo.shown, "tower": solo.can_be_shown, "remark": remark}


def _seat(view: View, number: int) -> Fields:
    seat = view.seats[number]
    player, playing = seat.player, seat.playing
    return {
        "name": player.name if seat.named else "",
        "face": seat.face,
        "colour": look.SEAT_COLOURS[number],
        "adult": player.adult and not view.setup.flat,
        "easy": player.easy,
        "handicap": player.handicap and view.setup.flat,
        "state": seat.state,
        "bot": seat.state == "bot",
        "open": seat.can_be_taken,
        "away": seat.away,
        "ready": seat.ready,
        "score": seat.score,
        "points": playing.points if playing else 0,
        "wins": seat.wins,
        "building": bool(playing and not playing.board.ended),
        "filled": bool(playing and playing.filled),
        "falling": bool(playing and not playing.board.steady),
        "height": round(playing.board.judgement.height, 1) if playing else 0,
        "laid": len(playing.board.scene.pieces) if playing else 0,
        "status": words.status(view, number),
        "result": words.result(view, number),
        "crowned": bool(playing and playing.crowned),
        "best": bool(playing and playing.new_best),
        "award": seat.award and words.award(seat.award),
    }


def _words(view: View) -> Fields:
    refusal = view.refusal
    return {
        "prompt": words.prompt(view),
        "call": words.call(view),
        "doubt": words.before_done(view) if view.hand else None,
        "refusal": refusal and (refusal.number, _(refusal.text)),
        "closed": "" if view.has_room else _(FULL) if view.phase == "lobby" else _(BEGUN),
    }


def _sound(view: View, event: Event) -> str | None:
    """The window sounds each prize as it flies, and a page sounds them all at once."""
    if event.kind == "measured" and view.own and view.own.points:
        return "gem"
    return sound_of(view, event)


def _refused_join(view: View) -> str:
    refusal = view.refusal
    seated = view.seat is not None and view.seats[view.seat].state != "choosing"
    if refusal is None or seated or not isinstance(refusal.command, commands.Join):
        return ""
    return "name" if refusal.text == BAD_NAME else "taken"


def _refused_gesture(refusal: Refusal | None) -> tuple[int, str]:
    if refusal is None or not isinstance(refusal.command, commands.HandCommand):
        return 0, ""
    if isinstance(refusal.command, commands.Choose):
        return refusal.number, "choose"
    return refusal.number, "lay" if refusal.text == NO_FIT else "take"


def _kind_of_hint(hand: HandView, filled: bool) -> str:
    if hand.hint is None:
        return "thinking" if hand.thinking else ""
    if hand.hint.add:
        return "lay"
    if hand.hint.remove:
        return "take"
    return "done" if filled else "none"

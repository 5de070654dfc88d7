"""From what a user asks for to the settings, the builders, the boxes and the boards of a run."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from sim.bots.builders import BUILDERS
from sim.game.box import Box
from sim.game.decks import deck, find_puzzles
from sim.game.grading import is_playable, worked_out
from sim.game.puzzles import Puzzle, level_of
from sim.game.setup import LONGEST_SECONDS, USUAL_HOURGLASS
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import PieceSet
from sim.study.campaigns.campaign import MOST_SEED
from sim.study.players import Player, digest, identity, players_from, ranges_of
from sim.study.runs.dealing import Dealer, DealtBoard, Task, lacking
from sim.study.runs.settings import STANDARD, WHOLE_SET, Settings
from sim.support import arguments, limits
from sim.support.errors import InputError, InputWarning, located, suggest
from sim.support.files import exists
from sim.support.numbers import checked_seed
from sim.support.progress import Progress
from sim.support.ranges import has_unit, read_figures
from sim.tower.dynamics.release import Engine

T = TypeVar("T")
Pile = tuple[Puzzle, ...]

MOST_VARIANTS = 1000
ENGINES: tuple[Engine, ...] = ("auto", "bullet")
_MOST_HAND_ERROR = 2.0  # cubes
_MOST_PILES = 20


@dataclass(frozen=True)
class Plan:
    """`piles[box]` are the boards of each --board, or one pile of all of them."""

    settings: Settings
    players: tuple[Player, ...]
    boxes: tuple[Box, ...]
    piles: tuple[tuple[Pile, ...], ...]

    def tasks(self) -> Callable[[int], Task]:
        """What gives each round its task, for playing without a folder."""
        return partial(Dealer(self.settings, self.boxes, self.cards()).task, self.players)

    def cards(self, progress: Progress | None = None) -> list[DealtBoard]:
        """Each board in each edition and box. The best tower of one that no deck has is searched for here."""
        places = [
            (box, pile, puzzle)
            for box, piles in enumerate(self.piles)
            for pile, puzzles in enumerate(piles)
            for puzzle in puzzles
        ]
        sides: list[list[DealtBoard]] = []
        for box, pile, puzzle in places:
            editions = [self.boxes[box].edition(name) for name in self.settings.editions]
            cards = [self._card(puzzle, edition) for edition in editions]
            sides.append(
                [msgspec.structs.replace(c, level=cards[0].level, box=box, pile=pile) for c in cards]
            )
            if progress is not None:
                progress(len(sides), len(places))
        playable = {cards[0].board for cards in sides if all(card.tower for card in cards)}
        for (box, _, puzzle), cards in zip(places, sides, strict=True):
            # A shipped board that none of the user's own pieces can fill is left out, unless it was named.
            if self.settings.boards and cards[0].board not in playable:
                raise _no_base(puzzle, self.boxes[box].edition(next(c for c in cards if not c.tower).edition))
        dealt = [card for cards in sides for card in cards if card.board in playable]
        for box, level in product(range(len(self.boxes)), self.settings.levels):
            if not any((card.box, card.level) == (box, level) for card in dealt):
                which = "in the box" if self.settings.boards else "that these pieces can fill"
                raise InputError(f"there is no board of level {level} {which}. Choose another level.")
        return dealt

    def _card(self, puzzle: Puzzle, edition: Edition) -> DealtBoard:
        from sim.search.build_order import fewest_standing

        worked = worked_out(puzzle, edition)
        if worked.rows is puzzle.rows and edition.pieces != (puzzle.built_with or edition).pieces:
            worked = replace(worked, upper_bound=None)  # it was proven for other pieces
        needs = tuple(
            piece
            for piece in self.settings.choices.get("without", ())
            if piece != WHOLE_SET
            and is_playable(worked)
            and fewest_standing(puzzle.board, lacking(edition, piece)) is None
        )
        return msgspec.structs.replace(DealtBoard.of(worked), needs=needs)


def _no_base(puzzle: Puzzle, edition: Edition) -> InputError:
    from sim.puzzle.cover import why_no_cover

    reason = why_no_cover(puzzle.board, edition) or "No cover of it stands."
    return InputError(
        f"the board {puzzle.label[:60]} has no {edition.name} base. {reason} Choose another board."
    )


def plan_of(
    *,
    seed: object = 0,
    engine: object = "auto",
    editions: object = None,
    levels: object = None,
    boards: object = None,
    builders: object = None,
    hand_errors: object = None,
    frictions: object = None,
    hourglasses: object = None,
    bevels: object = None,
    box: object = None,
    pieces: object = None,
    giraffes: object = None,
    without: object = None,
) -> Plan:
    """Check a request, in which anything to compare is one value, several, or their text.

    What is left out is all levels, all shipped builders, or the box's own value.
    """
    boxes, choices = _boxes(box, pieces, giraffes)
    cube_mm = boxes[0].cube_mm
    if len({one.cube_mm for one in boxes}) > 1 and has_unit([hand_errors, bevels, builders]):
        raise InputError("these boxes have cubes of different sizes, so give the lengths in cubes.")
    cuts = read_figures("--bevel", bevels, 0, limits.BEVEL, cube_mm)
    if len(cuts) == 1 and isinstance(cuts[0], float):
        boxes, cuts = [one.changed(bevel=cuts[0]) for one in boxes], ()
    first = boxes[0]

    names = arguments.several("board", boards)
    named = [_named_piles(names, one) for one in boxes]
    edition_names = _edition_names(editions, [p for pile in named[0].values() for p in pile], first)
    asked_levels = _whole(arguments.words("level", levels))
    numbers = tuple(dict.fromkeys(int(level_of("junior", str(level))) for level in asked_levels))
    if names and numbers:
        raise InputError("a run takes its boards from --board or from --level. Leave one of them out.")
    # Editions that are compared share the adults' boards, since not every Junior area takes two storeys.
    hardest_first = sorted(map(Edition.of, edition_names), key=lambda edition: -edition.storeys)
    own = [
        tuple(piles.values()) or tuple(filter(None, map(one.puzzles_of, hardest_first)))[:1]
        for one, piles in zip(boxes, named, strict=True)
    ]
    if not any(own):
        numbers = numbers or tuple(map(int, hardest_first[0].levels))
    shipped = tuple(puzzle for level in numbers or [None] for puzzle in deck(hardest_first[0], level))

    players = _players(builders, cube_mm)
    slips = read_figures("--hand-error", hand_errors, 0, _MOST_HAND_ERROR, cube_mm)
    if slips and any("slip" in ranges_of(player) for player in players):
        raise InputError("--hand-error would replace a builder's range of slip. Leave one of them out.")
    engines = list(dict.fromkeys(map(_engine, arguments.words("engine", engine) or ["auto"])))
    choices["engine"] = {name: name for name in engines}
    choices = {column: values for column, values in choices.items() if len(values) > 1}
    left_out = _left_out(without, boxes)
    if left_out != [WHOLE_SET]:
        choices["without"] = {name: name for name in left_out}
    grips = read_figures("--friction", frictions, 0, limits.FRICTION)
    settings = Settings(
        seed=checked_seed(seed, MOST_SEED),
        engine=engines[0],
        editions=edition_names,
        levels=numbers,
        boards=tuple(dict.fromkeys(_board_identity(p) for piles in own for pile in piles for p in pile)),
        builders={player.name: identity(player) for player in players},
        hand_errors=slips,
        frictions=grips or ((first.friction,) if len(boxes) == 1 else ()),
        hourglasses=read_figures("--hourglass", hourglasses, 1, LONGEST_SECONDS) or (USUAL_HOURGLASS,),
        giraffe=first.giraffe.lines,
        pieces=_set_identity(first.edition().pieces) if first.piece_rows else None,
        cube_mm=cube_mm,
        bevel=first.bevel,
        bevels=cuts,
        choices=choices,
        ranges={player.name: ranges_of(player) for player in players if ranges_of(player)},
    )
    if settings.deal_size > MOST_VARIANTS:
        raise InputError(
            f"a run compares at most {MOST_VARIANTS} combinations, not {settings.deal_size}. Split it."
        )
    if len(named[0]) > max(1, min(_MOST_PILES, MOST_VARIANTS // settings.deal_size)):
        text = f"{len(named[0])} boards are too many to compare, so they are dealt in turn from one pile."
        warnings.warn(text, InputWarning, stacklevel=2)
        own = [(tuple(dict.fromkeys(puzzle for pile in piles for puzzle in pile)),) for piles in own]
    elif len(named[0]) > 1:
        piles = {name: digest(list(map(_board_identity, pile))) for name, pile in named[0].items()}
        settings = msgspec.structs.replace(settings, choices=choices | {"board": piles})
    return Plan(settings, players, tuple(boxes), tuple(piles or (shipped,) for piles in own))


def _whole(levels: list[object]) -> list[object]:
    """numpy's 2.0 is level 2."""
    return [int(level) if isinstance(level, float) and level.is_integer() else level for level in levels]


def _engine(given: object) -> Engine:
    for engine in ENGINES:
        if engine == str(given).strip().lower():
            return engine
    raise InputError(f"no engine is called {str(given)[:40]!r}. {suggest(str(given), ENGINES)}")


def _by_name(named: Iterable[tuple[str, T]]) -> dict[str, T]:
    """What was given twice counts once, and different things of one name are numbered."""
    things: dict[str, T] = {}
    for name, thing in named:
        if things.setdefault(name, thing) != thing:
            things[f"{name} ({len(things) + 1})"] = thing
    return things


def _files(what: str, given: object, kind: Any, standard: Any) -> dict[str, Any]:
    """Boxes or piece sets by name: objects, files, or the word for the standard one."""
    named = []
    for item in [given] if isinstance(given, kind) else arguments.several(what, given):
        for one in arguments.words(what, item) if isinstance(item, str) and not exists(item) else [item]:
            if isinstance(one, kind):
                named.append((getattr(one, "name", "") or (STANDARD if one == standard else "own"), one))
            elif not isinstance(one, str | os.PathLike):
                raise InputError(f"{what} is a sim.{kind.__name__} or its file, not {one!r:.40}. Change it.")
            elif str(one).lower() == STANDARD and not exists(str(one)):
                named.append((STANDARD, standard))
            else:
                named.append((Path(one).stem, kind.load(one)))
    return _by_name(named)


def giraffes_of(given: object, cube_mm: float) -> list[Giraffe]:
    """From one scale or a list of scales."""
    listed = arguments.several("giraffe", given)
    if any(one is None for one in listed):
        raise InputError("None is not a giraffe. Give its heights, like (0, 4, 7, 10, 13).")
    is_a_line = [isinstance(one, int | float | np.number) or str(one)[:1].isdigit() for one in listed]
    if len(listed) > 1 and all(is_a_line) and not any("," in str(one) or exists(str(one)) for one in listed):
        listed = [listed]
    with located("--giraffe"):
        return [Giraffe.of([one] if isinstance(one, int | float) else one, cube_mm) for one in listed]


def _boxes(box: object, pieces: object, giraffes: object) -> tuple[list[Box], dict[str, dict[str, str]]]:
    """Each box with each piece set and each giraffe, and for those three columns what was chosen."""
    boxes = _files("box", box, Box, Box.of(None)) or {STANDARD: Box.of(None)}
    sets = _files("pieces", pieces, PieceSet, Edition.of("junior").pieces)
    all_boxes = [
        one.changed(pieces=own, giraffe=scale)
        for one in boxes.values()
        for own in sets.values() or [None]
        for scale in giraffes_of(giraffes, one.cube_mm) or [one.giraffe]
    ]
    scales = giraffes_of(giraffes, all_boxes[0].cube_mm)
    if len(set(scales)) < len(scales):
        raise InputError("one giraffe is given twice. Leave one out.")
    choices = {
        "box": {name: digest(msgspec.json.encode(one)) for name, one in boxes.items()},
        "pieces": {name: _set_identity(one) for name, one in sets.items()},
        "giraffe": {lines_text(scale): digest(scale.lines) for scale in scales},
    }
    return all_boxes, choices


def lines_text(giraffe: Giraffe) -> str:
    """As --giraffe takes it."""
    return ",".join(f"{line:g}" for line in giraffe.lines)


def _left_out(given: object, boxes: Sequence[Box]) -> list[str]:
    sets = [box.edition().pieces for box in boxes]
    names = []
    for word in map(str, filter(None, arguments.words("without", given))):
        if word.lower() == WHOLE_SET:
            names.append(WHOLE_SET)
            continue
        if min(map(len, sets)) < 2:
            raise InputError("a set of one piece has none to spare. Leave out --without.")
        asked = [word]
        if word.lower() == "each":
            names.append(WHOLE_SET)
            asked = [str(piece.name) for piece in sets[0]]
        with located("--without"):
            names += [str(pieces[name].name) for name in asked for pieces in sets]
    return list(dict.fromkeys(names)) or [WHOLE_SET]


def _named_piles(names: Sequence[Any], box: Box) -> dict[str, Pile]:
    piles = ((name, find_puzzles(name, box)) for name in names)
    return _by_name(
        (pile[0].label if len(pile) == 1 else Path(name).name, tuple(dict.fromkeys(pile)))
        for name, pile in piles
    )


def _edition_names(given: object, named: Sequence[Puzzle], box: Box) -> tuple[str, ...]:
    asked = arguments.words("edition", given) or [puzzle.edition for puzzle in named]
    if not asked:
        only_adults = box.puzzles_of("adult") and not box.puzzles_of("junior")
        asked = ["adult" if only_adults else "junior"]
    editions = [Edition.of(edition) for edition in asked]
    if any(edition.flat for edition in editions):
        raise InputError("Mini has no towers to measure. Use the edition junior or adult.")
    return tuple(dict.fromkeys(edition.name for edition in editions))


def _board_identity(puzzle: Puzzle) -> str:
    """An id says it all only for a shipped board."""
    if puzzle.id is None:
        return str(puzzle.board)
    if puzzle in deck(puzzle.edition):
        return puzzle.id
    level = "" if puzzle.level is None else f" (level {puzzle.level})"
    return f"{puzzle.id} {puzzle.board}{level}"


def _set_identity(pieces: PieceSet) -> str:
    """Stored runs know a set without densities by the digest of its repr."""
    densities = [piece.density for piece in pieces]
    return digest(pieces if set(densities) == {1} else (pieces, densities))


def _players(given: object, cube_mm: float) -> tuple[Player, ...]:
    players: dict[str, Player] = {}
    for item in arguments.several("builder", given) or BUILDERS:
        for player in players_from(item, cube_mm):
            if players.setdefault(player.name, player) != player:
                raise InputError(
                    "two builders have the same name. Rename one, like eager:slip=0.1:name=shaky."
                )
    return tuple(players.values())

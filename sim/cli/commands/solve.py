"""`ubongo solve`: cover an area, or count its covers."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sim.cli.options import (
    BevelOption,
    BoardArgument,
    BoxOption,
    EditionOption,
    JsonOption,
    PiecesOption,
    board_from,
    require_output,
)
from sim.cli.output import emit, plural, progress, say
from sim.support.errors import InputError, located

if TYPE_CHECKING:
    from sim.parts.board import Board
    from sim.parts.editions import Edition
    from sim.parts.scene import Scene


def command(
    board: BoardArgument = None,
    edition: EditionOption = None,
    pieces: PiecesOption = None,
    box: BoxOption = None,
    bevel: BevelOption = None,
    use: Annotated[str | None, typer.Option(metavar="A,B,C", help="Use only these pieces.")] = None,
    fill: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Fill exactly N storeys, with nothing above.")
    ] = None,
    standing: Annotated[
        bool, typer.Option("--standing", help="Only covers that can be laid piece by piece, in that order.")
    ] = False,
    fewest: Annotated[bool, typer.Option("--fewest", help="Only covers of the fewest pieces.")] = False,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, max=sys.maxsize, help="Show up to N distinct covers.")
    ] = 1,
    count: Annotated[bool, typer.Option("--count", help="Count all covers, and show none.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the first cover as a scene.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Cover a board's area with pieces, or count the ways to do it."""
    area, rules = board_from(board, edition, pieces, box, bevel)
    require_output(out, board, pieces, box, text=True)

    from sim.puzzle.cover import narrowed, solve

    with located("--use"):
        rules = narrowed(rules, _names(use), fill)
    if standing:
        from sim.search.build_order import solve_standing

        scenes = solve_standing(area, rules, fewest=fewest, distinct=True)
    else:
        scenes = solve(area, rules, fewest=fewest, distinct=True)
    first = None
    if out or not count:
        with progress("Searching"):
            first = next(scenes, None)
    if first and out:
        first.save(out)
    if count:
        _count(area, rules, standing, fewest, as_json)
    elif first is None:
        reason = _reason(area, rules)
        if as_json:
            emit({"solutions": [], "reason": reason})
        else:
            say(f"No cover. {reason}")
    elif as_json:
        _emit_covers(islice(chain([first], scenes), limit))
    else:
        _show_covers(islice(chain([first], scenes), limit))
    if out and not as_json:
        say(f"Saved {out}" if first else f"{out} was not written.")


def _names(use: str | None) -> list[str] | None:
    if use is None:
        return None
    names = [name.strip() for name in use.split(",") if name.strip()]
    if not names:
        raise InputError("no piece is named. Write names with commas between them, like blue-ell,red-domino.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"{name[:60]!r} is named {times} times, and a player has only one. Name it once.")
    return names


def _reason(board: "Board", edition: "Edition") -> str:
    from sim.puzzle.cover import why_no_cover
    from sim.tower.statics.equilibrium import acceleration_of
    from sim.tower.tolerances import MARGINAL_DEG

    if edition.friction < acceleration_of(MARGINAL_DEG):
        unsteady = f"The pieces fit, but with a friction of {edition.friction:g} any tilt slides them off."
    else:
        unsteady = "The pieces fit, but in no order can each be laid and stand."
    return why_no_cover(board, edition) or unsteady


def _count(board: "Board", edition: "Edition", standing: bool, only_fewest: bool, as_json: bool) -> None:
    from sim.puzzle.cover import cover_counts, fewest_pieces

    with progress("Counting") as report:
        if standing:
            from sim.search.build_order import count_standing, fewest_standing

            fewest = fewest_standing(board, edition)
        else:
            fewest = fewest_pieces(board, edition)
        if fewest is None:
            total = distinct = 0
        else:
            counter = count_standing if standing else cover_counts
            total, distinct = counter(
                board, edition, most_pieces=fewest if only_fewest else None, progress=report
            )
    if as_json:
        record: dict[str, object] = {"count": total, "distinct": distinct, "fewest": fewest}
        if not total:
            record["reason"] = _reason(board, edition)
        emit(record)
        return
    if fewest is None:
        say(f"No cover. {_reason(board, edition)}")
        return
    noun = "standing cover" if standing else "cover"
    found = plural(distinct, noun if distinct == total else f"distinct {noun}")
    least = plural(fewest, "piece")
    say(f"{found} of {least}, the fewest possible." if only_fewest else f"{found}; the smallest has {least}.")
    if distinct != total:
        say(f"Some pieces have one shape. If they are told apart, there are {total:,}.")


def _emit_covers(scenes: Iterable["Scene"]) -> None:
    """One line of JSON, written as the covers come, so that none is held."""
    sys.stdout.write('{"solutions": [')
    try:
        for number, scene in enumerate(scenes):
            cover = [{"name": placed.name, "cubes": placed.cubes} for placed in scene.pieces]
            if number > 0:
                sys.stdout.write(", ")
            sys.stdout.write(json.dumps(cover))
    finally:
        print("]}", flush=True)  # after Ctrl-C, too, the line is whole


def _show_covers(scenes: Iterable["Scene"]) -> None:
    from sim.cli.storeys import storeys

    for number, scene in enumerate(scenes, 1):
        say(f"Cover {number}: {plural(len(scene.pieces), 'piece')}", style="bold")
        say(storeys(scene))
        say()

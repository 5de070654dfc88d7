"""How the rounds and the winners of a game are printed, for people and for scripts."""

from typing import Any

from rich import box
from rich.table import Column, Table

from sim.cli.output import emit, plural, say
from sim.cli.storeys import storeys
from sim.game.mini import caller_of, finished
from sim.game.rules import Game
from sim.tower.verdict import describe


def show_round(game: Game, number: int, as_json: bool, drawings: bool = False) -> None:
    """Round `number`, counted from 1."""
    places, mini = game.rounds[number - 1], game.setup.kind == "mini"
    totals = [sum(earlier[seat].points for earlier in game.rounds[:number]) for seat in game.seats]
    seats: list[dict[str, Any]] = [
        {"name": seat.name, "id": place.puzzle.id, "board": str(place.puzzle.board), "seconds": place.at}
        | {"base_ok": finished(place), "height": place.judgement.height if place.judgement else 0.0}
        | {"points": place.points, "total": total}
        for seat, place, total in zip(game.setup.seats, places, totals, strict=True)
    ]
    caller = caller_of(places) if mini else None
    if as_json:
        emit(
            {"round": number, "seats": seats}
            | ({"caller": None if caller is None else caller + 1} if mini else {})
        )
        return
    heads = ("card", "result", "cards") if mini else ("board", "base", "height", "gems")
    table = Table("", *heads, Column("in all", justify="right"), box=box.SIMPLE_HEAD, show_edge=False)
    for n, (seat, place) in enumerate(zip(seats, places, strict=True)):
        if mini:
            result = f"{'Ubongo!' if n == caller else 'filled'} at {place.at:.0f} s"
            cells = [result if seat["base_ok"] else "not filled", str(place.points)]
        else:
            base = "correct" if seat["base_ok"] else "wrong"
            cells = [base, describe.length(place.scene, seat["height"]), "◆" * place.points or "-"]
        table.add_row(seat["name"], seat["id"] or seat["board"], *cells, str(seat["total"]))
    say(f"Round {number}", style="bold")
    for seat, place in zip(seats, places, strict=True) if drawings else ():
        say(seat["name"])
        say(
            storeys(
                place.scene, *((place.judgement.empty, place.judgement.outside) if place.judgement else ())
            )
        )
        say()
    say(table)
    say()


def show_end(game: Game, as_json: bool, path: object) -> None:
    names = [seat.name for seat in game.setup.seats]
    winners = [names[seat] for seat in game.winners]
    if as_json:
        emit(
            {"over": game.over, "names": names, "scores": game.scores, "winners": winners, "saved": str(path)}
        )
    elif game.over:
        prize = plural(max(game.scores), "card" if game.setup.kind == "mini" else "gem")
        say(
            f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share the win'} with {prize}!",
            style="bold",
        )
    else:
        say(f"The game is not over. Go on with: ubongo play --resume {path}")

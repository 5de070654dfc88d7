"""How the rounds and the winners of a game are printed, for people and for scripts."""

from typing import Any

from rich import box
from rich.table import Column, Table

from sim.cli.output import emit, plural, say
from sim.cli.storeys import storeys
from sim.game.mini import caller_of, finished
from sim.game.rules import Game, Place, celebrated
from sim.tower.verdict import describe


def show_round(game: Game, number: int, as_json: bool, drawings: bool = False) -> None:
    """Round `number`, counted from 1."""
    places = game.rounds[number - 1]
    seats = [_seat_record(game, number, seat) for seat in game.seats]
    caller = caller_of(places) if game.setup.flat else None
    if as_json:
        record: dict[str, Any] = {"round": number, "seats": seats}
        if game.setup.flat:
            record["caller"] = None if caller is None else caller + 1
        emit(record)
        return

    say(f"Round {number}", style="bold")
    if drawings:
        for seat, place in zip(seats, places, strict=True):
            _draw(seat["name"], place)
    heads = ("card", "result", "cards") if game.setup.flat else ("board", "base", "height", "gems")
    grid = Table("", *heads, Column("in all", justify="right"), box=box.SIMPLE_HEAD, show_edge=False)
    for index, (seat, place) in enumerate(zip(seats, places, strict=True)):
        cells = (
            _card_cells(place, index == caller) if game.setup.flat else _tower_cells(place, seat["height"])
        )
        grid.add_row(seat["name"], seat["id"] or seat["board"], *cells, str(seat["total"]))
    say(grid)
    say()


def _seat_record(game: Game, number: int, seat: int) -> dict[str, Any]:
    place = game.rounds[number - 1][seat]
    return {
        "name": game.setup.seats[seat].name,
        "id": place.puzzle.id,
        "board": str(place.puzzle.board),
        "seconds": place.at,
        "base_ok": finished(place),
        "height": place.judgement.height if place.judgement else 0.0,
        "points": place.points,
        "total": sum(places[seat].points for places in game.rounds[:number]),
    }


def _card_cells(place: Place, called: bool) -> list[str]:
    if not finished(place):
        return ["not filled", str(place.points)]
    return [f"{'Ubongo!' if called else 'filled'} at {place.at:.0f} s", str(place.points)]


def _tower_cells(place: Place, height: float) -> list[str]:
    base = "correct" if finished(place) else "wrong"
    return [base, describe.length(place.scene, height), "◆" * place.points or "-"]


def _draw(name: str, place: Place) -> None:
    say(name)
    if place.judgement is None:
        say(storeys(place.scene))
    else:
        say(storeys(place.scene, place.judgement.empty, place.judgement.outside))
    say()


def show_end(game: Game, as_json: bool, path: object) -> None:
    names = [seat.name for seat in game.setup.seats]
    winners = [names[seat] for seat in game.winners]
    if as_json:
        emit(
            {"over": game.over, "names": names, "scores": game.scores, "winners": winners, "saved": str(path)}
        )
    elif game.over and not celebrated(game):
        say("Nobody has scored, so nobody wins.", style="bold")
    elif game.over:
        prize = plural(max(game.scores), game.setup.rulebook.prize)
        say(
            f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share the win'} with {prize}!",
            style="bold",
        )
    else:
        say(f"The game is not over. Go on with: ubongo play --resume {path}")

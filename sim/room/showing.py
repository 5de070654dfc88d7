"""A view of the table is made in layers: who sits there, the game so far, and the round on show."""

from sim.game.players import face_of
from sim.game.rules import Game, celebrated
from sim.game.stars import star_heights, star_seconds, stars_for
from sim.room import lobby
from sim.room.awards import Award
from sim.room.live_round import LiveRound
from sim.room.round import Round
from sim.room.seating import Seating
from sim.room.solo import SoloSetup
from sim.room.view import Playing, SeatView, Solo, View


def seats_at(seating: Seating, game: Game | None) -> tuple[SeatView, ...]:
    seats = []
    for number, seat in enumerate(seating):
        player = game.setup.seats[number] if game else seat.player
        face = face_of(player, number)
        seats.append(SeatView(player, face, seat.state, seat.ready, seat.named, seat.can_be_taken))
    return tuple(seats)


def with_game(view: View, game: Game, round_: Round | None, awards: list[Award]) -> View:
    """Only the rounds that have been measured count. After the last one no round is on show."""
    measured = round_.number - (view.phase != "measure") if round_ else None
    results = tuple(map(tuple, game.finished_rounds[:measured]))
    winners = celebrated(game) if view.last else []
    seats = tuple(
        seat._replace(
            score=sum(places[number].points for places in results),
            wins=number in winners,
            playing=round_.playing(number) if round_ else None,
            award=awards[number] if awards else None,
        )
        for number, seat in enumerate(view.seats)
    )
    view = view._replace(setup=game.setup, seats=seats, results=results)
    if round_ is None:
        return view._replace(round=len(results), harder=lobby.harder(game))
    only_watched = not isinstance(round_, LiveRound) or round_.only_watched
    return view._replace(
        round=round_.number,
        solo=_standing(game.setup, view.playing[0]) if isinstance(game.setup, SoloSetup) else None,
        clock=round_.clock,
        speed=round_.speed if only_watched else None,
        caller=round_.caller,
        count_ends=round_.count_ends,
    )


def _standing(setup: SoloSetup, playing: Playing) -> Solo:
    """The stars that one board alone would give now."""
    board, puzzle = playing.board, playing.puzzle
    earns = playing.filled and board.steady and not setup.shown
    stars = stars_for(board.tower, puzzle.best_height, playing.at, playing.hints) if earns else 0
    lines = star_seconds(len(puzzle.rows)) if setup.flat else star_heights(puzzle.best_height or 0.0)
    return Solo(stars, lines, setup.shown, bool(puzzle.rows))

"""Who won how often in a tournament, gathered in one pass over its journal."""

from collections import Counter
from dataclasses import dataclass
from itertools import permutations

import msgspec

from sim.game.seats import Seat
from sim.game.setup import ALL_LEVELS, Setup
from sim.study.campaigns.provenance import Provenance, spans
from sim.study.intervals import Estimate
from sim.study.tally import Tally
from sim.study.tournaments.games import GameLog


@dataclass(frozen=True)
class Standing:
    """One seat. Equal winners share a win, so the seats' win rates add up to 1.

    `shared_rate` is how often it was one of several winners. `beats` says for each seat how often this
    one had more points than that one, and is None for itself. `scores` counts the games of each score.
    """

    name: str
    win_rate: Estimate
    mean_score: Estimate
    shared_rate: Estimate
    beats: tuple[Estimate | None, ...]
    scores: Counter[int]


@dataclass(frozen=True)
class Standings:
    """`tie_rate` is the share of the `games` that had more than one winner."""

    setup: Setup
    games: int
    seats: tuple[Standing, ...]
    tie_rate: Estimate
    stints: tuple[tuple[range, Provenance], ...]

    @property
    def could_be_even(self) -> bool:
        """Whether an equal chance lies in every seat's interval."""
        equal = 1 / len(self.seats)
        return all((seat.win_rate.low or 0) <= equal <= (seat.win_rate.high or 1) for seat in self.seats)

    @property
    def win_rates_text(self) -> str:
        parts = [f"{seat.name} {seat.win_rate.text('.0%')}" for seat in self.seats]
        return ", ".join(parts)


def standings_of(log: GameLog, games: int) -> Standings:
    setup = log.head.settings.setup
    seats = range(len(setup.seats))
    most_in_a_round = len(seats) if setup.flat else len(setup.scale.lines)
    wins = [Tally() for _ in seats]
    shared = [Tally() for _ in seats]
    means = [Tally(0, most_in_a_round * (setup.rounds or 0)) for _ in seats]
    counts = [Counter[int]() for _ in seats]
    beats = {pair: Tally() for pair in permutations(seats, 2)}
    ties = Tally()
    for record in log.records(0, games):
        scores = record.scores
        tied = len(record.winners) > 1
        ties.add(record.game, tied)
        for seat in seats:
            wins[seat].add(record.game, record.share_of(seat))
            shared[seat].add(record.game, tied and seat in record.winners)
            means[seat].add(record.game, scores[seat])
            counts[seat][scores[seat]] += 1
        for (seat, other), tally in beats.items():
            tally.add(record.game, scores[seat] > scores[other])
    standings = tuple(
        Standing(
            name=setup.seats[seat].name,
            win_rate=wins[seat].rate,
            mean_score=means[seat].mean,
            shared_rate=shared[seat].rate,
            beats=tuple(None if other == seat else beats[seat, other].rate for other in seats),
            scores=counts[seat],
        )
        for seat in seats
    )
    return Standings(setup, ties.count, standings, ties.rate, tuple(spans(log.head.provenances, ties.count)))


def with_seat(setup: Setup, seat: int, **changes: object) -> Setup:
    seats = list(setup.seats)
    seats[seat] = msgspec.structs.replace(seats[seat], **changes)
    return msgspec.structs.replace(setup, seats=tuple(seats))


def seat_text(seat: Seat) -> str:
    """As --players takes it."""
    marks = [mark for mark, present in (("adult", seat.adult), ("handicap", seat.handicap)) if present]
    if seat.hourglass is not None:
        marks.append(f"{seat.hourglass:g}s")
    return "+".join([f"{seat.name}={seat.bot}", *marks])


def seat_words(setup: Setup, seat: int) -> str:
    """The terms on which a seat plays, such as "adult, level 2, 45 s"."""
    if setup.flat:
        return "without I3" if setup.seats[seat].handicap else "all tiles"
    edition = setup.edition_of(seat)
    level = setup.level_in(edition)
    levels = "all levels" if level == ALL_LEVELS else f"level {level}"
    terms = f"{levels}, {setup.hourglass_of(seat):g} s"
    return f"adult, {terms}" if edition.for_adults else terms

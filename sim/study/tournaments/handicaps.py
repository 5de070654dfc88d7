"""The search for the handicap that gives each seat the nearest to an equal chance.

Seats that build towers do not disturb one another. So each is tried alone with a few hourglasses and
levels, and the chances of any mix of those follow exactly from the gems of single rounds. Mini is a race
with few possible handicaps, so each of those is tried in whole games.
"""

from collections.abc import Callable, Sequence
from itertools import product

import msgspec
import numpy as np

from sim.game.piles import shuffled_piles
from sim.game.setup import LONGEST_SECONDS, Setup
from sim.parts.editions import Level
from sim.parts.polycube import Floats
from sim.study.chances import game_scores, win_shares
from sim.study.tournaments.games import GameRecord, Lineup
from sim.study.tournaments.standings import with_seat
from sim.support.errors import InputError

Trial = Callable[[str, Lineup], Sequence[GameRecord]]
"""Plays some games of a lineup, or finds them played already under that name."""

_CLOSE_ENOUGH = 0.02  # of a seat's chance; the trials cannot tell less
_SHORTEST_SECONDS = 5
_MOST_SAND = 2.0  # times the weakest seat's own hourglass
_WORTH_MORE_SAND = 0.15  # gems a round; for less, the weakest seat keeps its hourglass
_MOST_REFINEMENTS = 6
_PASSES = 4  # over the seats, each of which in turn gets the hourglass that suits the others'


def evened_out(lineup: Lineup, rough: Trial, fine: Trial) -> Setup:
    """`rough` trials are short. They do for the level, since the hourglass makes up for what it leaves."""
    if lineup.setup.flat:
        return _by_tile(lineup, fine)
    return _TowerSearch(lineup, fine).by_hourglass(_TowerSearch(lineup, rough).by_level())


def _unevenness(shares: Floats) -> float:
    """How far the seat that is furthest from an equal chance lies from it."""
    return float(np.abs(shares - 1 / len(shares)).max())


def _mildest(tried: Sequence[tuple[Setup, Floats]]) -> Setup:
    """The first that is as even as any, as far as the trials can tell."""
    best = min(_unevenness(shares) for _, shares in tried)
    return next(setup for setup, shares in tried if _unevenness(shares) <= best + _CLOSE_ENOUGH)


def _by_tile(lineup: Lineup, trial: Trial) -> Setup:
    asked = lineup.setup
    seats = range(len(asked.seats))

    def changes(handicaps: tuple[bool, ...]) -> int:
        return sum(1 for seat in seats if handicaps[seat] != asked.seats[seat].handicap)

    tried: list[tuple[Setup, Floats]] = []
    for handicaps in sorted(product((False, True), repeat=len(seats)), key=changes):
        # Whatever a few trials say, the weakest seat gives up no tile.
        weakest = int(np.argmin(tried[0][1])) if tried else 0
        if handicaps[weakest] and not asked.seats[weakest].handicap:
            continue
        setup = asked
        for seat in seats:
            setup = with_seat(setup, seat, handicap=handicaps[seat])
        if _is_playable(setup):
            name = "-".join(f"seat{seat + 1}" for seat in seats if handicaps[seat]) or "nobody"
            records = trial(f"{name}-without-tile", Lineup(setup, lineup.players))
            tried.append(
                (setup, np.mean([[one.share_of(seat) for seat in seats] for one in records], axis=0))
            )
    return _mildest(tried)


def _is_playable(setup: Setup) -> bool:
    """A user's box may lack the tile, or boards of a level."""
    try:
        shuffled_piles(setup)
    except InputError:
        return False
    return True


class _TowerSearch:
    def __init__(self, lineup: Lineup, trial: Trial) -> None:
        self._lineup = lineup
        self._trial = trial
        self._seats = range(len(lineup.setup.seats))
        self._rounds = lineup.setup.rounds or 0
        self._gems = np.arange(len(lineup.setup.scale.lines) + 1)
        self._tried: dict[tuple[int, Level | None], dict[float, Floats]] = {}

    def by_level(self) -> Setup:
        """The setup with the adults' level that evens it out most."""
        asked = self._lineup.setup
        adults = [seat for seat in self._seats if asked.seats[seat].adult]
        if not 0 < len(adults) < len(self._seats):
            return asked
        levels = dict.fromkeys([asked.adult_level, *asked.edition_of(adults[0]).levels])
        setups = [msgspec.structs.replace(asked, adult_level=level) for level in levels]
        return _mildest([(setup, self._tried_shares(setup)) for setup in setups if _is_playable(setup)])

    def by_hourglass(self, start: Setup) -> Setup:
        """The weakest seat gets more sand if that helps it, and the others get less."""
        if _unevenness(self._tried_shares(start)) <= _CLOSE_ENOUGH:
            return start
        own = [start.hourglass_of(seat) for seat in self._seats]
        weakest = int(
            np.argmin([self._one_round(start, seat, own[seat]) @ self._gems for seat in self._seats])
        )
        choices = [self._shorter(seconds) for seconds in own]
        choices[weakest] = self._longer(start, weakest)

        tried = [(start, self._tried_shares(start))]
        for _ in range(_MOST_REFINEMENTS):
            setup = self._likeliest(start, choices, weakest)
            if any(setup == earlier for earlier, _ in tried):
                break
            tried.append((setup, self._tried_shares(setup)))
            if _unevenness(tried[-1][1]) <= _CLOSE_ENOUGH:
                break
        return _mildest(tried)

    @staticmethod
    def _shorter(own: float) -> list[float]:
        return [own, *(seconds for seconds in range(int(own), _SHORTEST_SECONDS - 1, -1) if seconds < own)]

    def _longer(self, setup: Setup, seat: int) -> list[float]:
        own = setup.hourglass_of(seat)
        longest = int(min(own * _MOST_SAND, LONGEST_SECONDS))
        gain = (self._one_round(setup, seat, longest) - self._one_round(setup, seat, own)) @ self._gems
        if gain < _WORTH_MORE_SAND:
            return [own]
        return [own, *range(int(own) + 1, longest + 1)]

    def _likeliest(self, start: Setup, choices: Sequence[Sequence[float]], weakest: int) -> Setup:
        """The hourglasses that should be the most even, going by straight lines between those tried."""
        seconds = [start.hourglass_of(seat) for seat in self._seats]
        scores = [self._expected(start, seat, seconds[seat]) for seat in self._seats]
        order = sorted(self._seats, key=lambda seat: seat != weakest)
        for seat in order * _PASSES:
            candidates = [self._expected(start, seat, choice) for choice in choices[seat]]
            shares = np.array([win_shares([*scores[:seat], one, *scores[seat + 1 :]]) for one in candidates])
            # Each seat is matched to the weakest, and the weakest to the next weakest. Shares may be
            # tiny while a third seat still wins nearly all, so they are compared as ratios.
            theirs = np.delete(shares, seat, axis=1).min(axis=1) if seat == weakest else shares[:, weakest]
            lead = (shares[:, seat] - theirs) / (shares[:, seat] + theirs + np.finfo(float).tiny)
            best = int(np.argmin(np.abs(lead).round(3)))
            if seat == weakest and (lead < 0).all():
                best = len(candidates) - 1
            seconds[seat], scores[seat] = choices[seat][best], candidates[best]
        setup = start
        for seat in self._seats:
            if seconds[seat] != start.hourglass_of(seat):
                setup = with_seat(setup, seat, hourglass=float(seconds[seat]))
        return setup

    def _expected(self, setup: Setup, seat: int, seconds: float) -> Floats:
        """The chances of a seat's scores, between the hourglasses that were tried. No sand earns no gem."""
        known = {0.0: np.eye(len(self._gems))[0]} | self._curve(setup, seat)
        tried = sorted(known)
        one_round = [np.interp(seconds, tried, [known[one][gems] for one in tried]) for gems in self._gems]
        return game_scores(np.array(one_round), self._rounds)

    def _tried_shares(self, setup: Setup) -> Floats:
        rounds = [self._one_round(setup, seat, setup.hourglass_of(seat)) for seat in self._seats]
        return win_shares([game_scores(one_round, self._rounds) for one_round in rounds])

    def _curve(self, setup: Setup, seat: int) -> dict[float, Floats]:
        return self._tried.setdefault((seat, setup.level_in(setup.edition_of(seat))), {})

    def _one_round(self, setup: Setup, seat: int, seconds: float) -> Floats:
        """The chance of each number of gems in a round of that seat, playing alone."""
        curve = self._curve(setup, seat)
        if seconds not in curve:
            alone = msgspec.structs.replace(setup.seats[seat], hourglass=float(seconds))
            level = setup.level_in(setup.edition_of(seat))
            solo = msgspec.structs.replace(self._lineup.setup, seats=(alone,))
            if alone.adult:
                solo = msgspec.structs.replace(solo, adult_level=level)
            name = f"seat{seat + 1}-level-{level}-{seconds:g}s"
            records = self._trial(name, Lineup(solo, (self._lineup.players[seat],)))
            gems = [points for record in records for points in record.points[0]]
            curve[seconds] = np.bincount(gems, minlength=len(self._gems)) / len(gems)
        return curve[seconds]

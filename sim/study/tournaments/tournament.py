"""Holding a tournament, evening it out, and saying what came of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from sim.bots.builders import Builder
from sim.bots.playing import require_known
from sim.bots.specs import recipe_of
from sim.game.piles import shuffled_piles
from sim.game.rulebooks import rulebook_of
from sim.game.seats import MOST_SEATS, parse_seats
from sim.game.setup import Setup
from sim.study.campaigns.campaign import Throughput
from sim.study.campaigns.parquet import read_parquet
from sim.study.campaigns.workers import Backend
from sim.study.players import digest
from sim.study.tournaments.games import GameLog, GameRecord, Lineup
from sim.study.tournaments.handicaps import evened_out
from sim.study.tournaments.standings import Standing, Standings, seat_text, standings_of
from sim.support.errors import InputError
from sim.support.files import FileName
from sim.support.progress import Progress
from sim.support.shell import quoted
from sim.support.shown import Shown

USUAL_GAMES = 200
_TRIAL_GAMES = (10, 2000)  # the fewest and the most; between them a trial has as many as the tournament
_ROUGH_TRIAL = 4  # times fewer

Stages = Callable[[str], Progress | None]
"""Called with the title of each stage of the work, it gives what follows that stage's progress."""


@dataclass(frozen=True)
class Tournament(Shown):
    """Who won how often in many simulated games.

    `standings` are of the games as they were asked for, and `evened` of fresh games. `evened.setup` has the
    handicap that was found. Without `even_out`, `evened` is None. `rows` is a `pyarrow.Table` with a row for
    each seat of each game.
    """

    standings: Standings
    evened: Standings | None
    pace: Throughput = field(repr=False, compare=False)
    rows: Any = field(default=None, repr=False)

    @property
    def games(self) -> int:
        return self.standings.games

    @property
    def seats(self) -> tuple[Standing, ...]:
        return self.standings.seats

    @property
    def handicaps(self) -> list[str]:
        """What evening out has changed, in words."""
        if self.evened is None:
            return []
        asked, found = self.standings.setup, self.evened.setup
        changes = []
        if found.adult_level != asked.adult_level:
            changes.append(f"the adults play level {found.adult_level}")
        for number, (before, after) in enumerate(zip(asked.seats, found.seats, strict=True)):
            if found.hourglass_of(number) != asked.hourglass_of(number):
                changes.append(f"{after.name} gets {found.hourglass_of(number):g} s")
            if before.handicap != after.handicap:
                changes.append(f"{after.name} plays {'without' if after.handicap else 'with'} the tile I3")
        return changes

    @property
    def even_options(self) -> str:
        """The options that give `ubongo play` the handicap."""
        setup = (self.evened or self.standings).setup
        options = ["--players", ",".join(map(seat_text, setup.seats))]
        if setup.has_adults:
            options += ["--adult-level", str(setup.adult_level)]
        return " ".join(map(quoted, options))

    @property
    def findings(self) -> list[str]:
        """What the games show, in a few sentences."""
        return [*_on_the_games(self.standings), *self._on_evening_out()]

    def _on_evening_out(self) -> list[str]:
        if self.evened is None:
            return []
        if not self.handicaps:
            found = "No handicap that was tried makes the chances more equal."
        elif self.evened.could_be_even:
            found = f"As far as these games can tell, this evens it out: {', and '.join(self.handicaps)}."
        else:
            found = f"This comes nearest, but leaves the chances unequal: {', and '.join(self.handicaps)}."
        return [
            found,
            f"In {self.evened.games:,} fresh games, the wins went to {self.evened.win_rates_text}.",
        ]


def _on_the_games(standings: Standings) -> list[str]:
    setup = standings.setup
    prize = setup.rulebook.prize
    best = max(standings.seats, key=lambda seat: seat.win_rate.value or 0)
    if len(standings.seats) == 1:
        return [f"Playing alone, {best.name} gets {best.mean_score.text('.1f')} {prize}s in a game."]
    if standings.could_be_even:
        sentences = [f"These games show no favourite. The wins went to {standings.win_rates_text}."]
    else:
        sentences = [
            f"{best.name} wins most: {best.win_rate.text('.0%')} of the games, with "
            f"{best.mean_score.text('.1f')} {prize}s a game. "
            f"An equal chance would be {1 / len(setup.seats):.0%}."
        ]
    adults = [number for number, seat in enumerate(setup.seats) if seat.adult]
    for number, child in enumerate(standings.seats):
        if adults and number not in adults:
            rates = [(child.beats[adult], setup.seats[adult].name) for adult in adults]
            against = " and ".join(f"than {name} in {rate.text('.0%')}" for rate, name in rates if rate)
            sentences.append(f"{child.name} gets more {prize}s {against} of the games.")
    return [*sentences, f"The win is shared in {standings.tie_rate.text('.0%')} of the games."]


def lineup_of(setup: Setup, builders: Iterable[Builder] = (), progress: Progress | None = None) -> Lineup:
    """Check a request, and work out its boards once, before any folder is made or any worker needs them."""
    setup = setup.completed()
    for seat in setup.seats:
        if seat.bot is None:
            raise InputError(
                f"the seat {seat.name!r} is a person's, and a tournament has only simulated players. "
                "`ubongo fit` makes a model of a person."
            )
    own = {builder.name: builder for builder in builders}
    if setup.flat:
        require_known(setup)
    specs = [] if setup.flat else [seat.bot or "" for seat in setup.seats]
    cube_mm = setup.edition_of(0).cube_mm
    players = tuple(own[spec] if spec in own else recipe_of(spec, cube_mm) for spec in specs)
    shuffled_piles(setup, progress)
    # Neither changes a game between simulated players, so neither may stop a tournament from going on.
    seats = tuple(msgspec.structs.replace(seat, face=None, easy=False) for seat in setup.seats)
    return Lineup(msgspec.structs.replace(setup, seats=seats, hints=None), players)


def hold(
    lineup: Lineup,
    games: int,
    folder: Path,
    backend: Backend,
    stages: Stages,
    even_out: bool,
    csv: bool = False,
) -> Tournament:
    """Play or resume the tournament in `folder`. The games of the search lie in its `even-out` folder."""
    games = GameLog.checked_count(games)
    if even_out and len(lineup.setup.seats) < 2:
        raise InputError("one seat has nobody to be even with. Add a player, or leave out --even-out.")
    with backend.kept() as backend:
        log, throughput = lineup.play(games, folder, backend, csv=csv, progress=stages("Playing"))
        evened = _even_out(lineup, games, folder / "even-out", backend, stages, csv) if even_out else None
    return Tournament(standings_of(log, games), evened, throughput)


def _even_out(
    lineup: Lineup, games: int, folder: Path, backend: Backend, stages: Stages, csv: bool
) -> Standings:
    def trial(wanted: int, name: str, tried: Lineup) -> list[GameRecord]:
        wanted = min(max(wanted, _TRIAL_GAMES[0]), _TRIAL_GAMES[1])
        progress = stages(f"Trying {name.replace('-', ' ')}")
        log, _ = tried.play(wanted, folder / name, backend, "search", progress=progress)
        return list(log.records(0, wanted))

    setup = evened_out(lineup, partial(trial, games // _ROUGH_TRIAL), partial(trial, games))
    found = Lineup(setup, lineup.players)
    name = f"confirmation-{digest((found.setup.seats, found.setup.adult_level))[:6]}"
    log, _ = found.play(games, folder / name, backend, "confirmation", csv, stages("Confirming"))
    return standings_of(log, games)


def tournament(
    setup: Setup | str = "junior",
    games: int = USUAL_GAMES,
    *,
    even_out: bool = False,
    builders: Iterable[Builder] = (),
    workers: int = 1,
    scheduler: str | None = None,
    out: FileName | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Play whole games of a setup, or of "junior", "family" or "mini" with its four usual players.

    A seat may name one of your own `builders`. With `out`, the games are kept and can be resumed.

    >>> held = tournament(Setup("mini", "quick,slow"), games=4)
    >>> sum(seat.win_rate.value for seat in held.seats)
    1.0
    """
    if isinstance(setup, str):
        setup = Setup(rulebook_of(setup).kind, parse_seats(str(MOST_SEATS), setup, bots_only=True))
    backend = Backend(workers, scheduler)
    lineup = lineup_of(setup, builders, progress)
    with TemporaryDirectory() as scratch:
        folder = Path(out or scratch)
        held = hold(lineup, games, folder, backend, lambda title: progress, even_out)
        return replace(held, rows=read_parquet(folder / "games.parquet"))

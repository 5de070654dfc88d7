"""The games of a tournament: what decides them, playing one, and their folder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from sim.bots.playing import play_round
from sim.game.kinds import new_game
from sim.game.setup import Setup
from sim.study.campaigns.campaign import Campaign, CampaignHead, Throughput
from sim.study.campaigns.parquet import refresh_csv, write_parquet
from sim.study.campaigns.workers import Backend
from sim.study.players import Player, builder_of, figures_of, identity
from sim.support.errors import located
from sim.support.progress import Progress
from sim.tower.dynamics.release import release

Purpose = Literal["asked", "search", "confirmation"]
_SEEDS = 10**15  # a spreadsheet keeps 15 digits
_STREAMS: dict[Purpose, int] = {"asked": 0, "search": 1, "confirmation": 2}


class TournamentSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each game's seed comes from the setup's. Games for different purposes share no luck."""

    setup: Setup
    builders: tuple[str, ...]  # the identity of each seat's; empty in Mini
    purpose: Purpose


class TournamentHead(CampaignHead, frozen=True):
    settings: TournamentSettings


class GameRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`points[seat][round]` are the gems or cards that a seat got in a round."""

    game: int
    seed: int
    points: tuple[tuple[int, ...], ...]
    winners: tuple[int, ...]

    @property
    def scores(self) -> list[int]:
        return [sum(points) for points in self.points]

    def share_of(self, seat: int) -> float:
        """Equal winners share the win."""
        return 1 / len(self.winners) if seat in self.winners else 0.0


class SeatRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A row of games.parquet. Seats count from 1, as in `ubongo replay --seat`."""

    game: int
    seat: int
    name: str
    score: int
    won: float
    player: str
    seed: int


class GameLog(Campaign[TournamentHead, GameRecord]):
    FORMAT = "ubongo-tournament"
    VERSION = 1
    NOUN = "tournament"
    UNIT = "game"
    COMMAND = "ubongo tournament"
    HEAD = "tournament.json"
    MADE = ("games.parquet", "games.csv", "report.html")
    BATCH = 1
    head_form = TournamentHead
    record_form = GameRecord

    def number_of(self, record: GameRecord) -> int:
        return record.game

    def differences(self, settings: TournamentSettings) -> list[str]:
        own, encode = self.head.settings.setup, msgspec.json.encode
        in_setup = [
            name
            for name in own.__struct_fields__
            if encode(getattr(own, name)) != encode(getattr(settings.setup, name))
        ]
        return in_setup or super().differences(settings)

    def write_files(self, wanted: int, csv: bool) -> None:
        write_parquet(self.folder / "games.parquet", SeatRow, self._rows(wanted))
        refresh_csv(self.folder / "games.csv", SeatRow, self._rows(wanted), csv)

    def _rows(self, wanted: int) -> Iterator[SeatRow]:
        seats = self.head.settings.setup.seats
        for record in self.records(0, wanted):
            for number, (seat, score) in enumerate(zip(seats, record.scores, strict=True)):
                share = record.share_of(number)
                yield SeatRow(record.game, number + 1, seat.name, score, share, seat.bot or "", record.seed)


@dataclass(frozen=True)
class Lineup:
    """A setup, and the builder of each of its seats. Mini's players need no more than their names."""

    setup: Setup
    players: tuple[Player, ...]

    def settings(self, purpose: Purpose) -> TournamentSettings:
        return TournamentSettings(self.setup, tuple(map(identity, self.players)), purpose)

    def task(self, purpose: Purpose, number: int) -> "GameTask":
        entropy = np.random.SeedSequence([self.setup.seed, _STREAMS[purpose], number])
        seed = int(entropy.generate_state(1, np.uint64)[0]) % _SEEDS
        return GameTask(number, msgspec.structs.replace(self.setup, seed=seed), self.players)

    def play(
        self,
        games: int,
        folder: Path,
        backend: Backend,
        purpose: Purpose = "asked",
        csv: bool = False,
        progress: Progress | None = None,
    ) -> tuple[GameLog, Throughput]:
        """Bring the tournament in `folder` to `games` games."""
        figures = figures_of(self.players)
        with GameLog.resumed(folder, self.settings(purpose)) as log:
            task_of = partial(self.task, purpose)
            return log, log.extend(games, play, task_of, backend, csv=csv, progress=progress, details=figures)


class GameTask(NamedTuple):
    game: int
    setup: Setup
    players: Sequence[Player]


def play(task: GameTask) -> GameRecord:
    game = new_game(task.setup)
    builders = [builder_of(player, (task.setup.seed, task.game)) for player in task.players]
    with located(f"game {task.game}"):
        while not game.over:
            play_round(game, builders, let_go=release)  # as in a run, a fall ends once it is decided
    points = tuple(tuple(places[seat].points for places in game.rounds) for seat in game.seats)
    return GameRecord(task.game, task.setup.seed, points, tuple(game.winners))

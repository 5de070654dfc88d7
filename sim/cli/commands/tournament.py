"""`ubongo tournament`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import campaigns, game_options, options
from sim.cli.output import emit, plural, say, warn

if TYPE_CHECKING:
    from sim.study.tournaments.standings import Standings
    from sim.study.tournaments.tournament import Tournament

_GAMES_TO_PAY_FOR_A_WORKER = 10


def command(
    game: game_options.GameArgument = None,
    games: Annotated[int, typer.Option(help="How many whole games to play.")] = 200,
    even_out: Annotated[
        bool, typer.Option("--even-out", help="Find the handicap that gives the seats equal chances.")
    ] = False,
    players: game_options.PlayersOption = None,
    level: game_options.LevelOption = None,
    adult_level: game_options.AdultLevelOption = None,
    rounds: game_options.RoundsOption = None,
    hourglass: game_options.HourglassOption = None,
    count: game_options.CountOption = None,
    giraffe: options.GiraffeOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    fill_up: game_options.FillUpOption = False,
    seed: options.SeedOption = 0,
    workers: campaigns.WorkersOption = None,
    scheduler: campaigns.SchedulerOption = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The folder (ubongo-tournament). A tournament there goes on."),
    ] = None,
    csv: Annotated[bool, typer.Option("--csv", help="Also write games.csv.")] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Let simulated players play many whole games, and report who wins."""
    from sim.study.campaigns.workers import Backend, workers_for
    from sim.study.tournaments.games import GameLog
    from sim.study.tournaments.tournament import hold, lineup_of

    games = GameLog.checked_count(games)
    backend = Backend(
        workers_for(games, _GAMES_TO_PAY_FOR_A_WORKER) if workers is None else workers, scheduler, warn
    )
    setup = game_options.setup_from(
        game,
        players,
        level=level,
        adult_level=adult_level,
        rounds=rounds,
        hourglass=hourglass,
        count=count,
        giraffe=giraffe,
        box=box,
        bevel=bevel,
        fill_up=fill_up,
        seed=seed,
        bots_only=True,
    )
    lineup = lineup_of(game_options.dealt_game(setup).setup)
    folder = out or GameLog.usual_folder("ubongo-tournament", lineup.settings("asked"))
    with campaigns.stoppable(folder, "game"), campaigns.stages() as stages:
        held = hold(lineup, games, folder, backend, stages, even_out, csv)

    from sim.draw.reports.tournament_report import save_tournament

    page = folder / "report.html"
    save_tournament(held, page)
    if as_json:
        emit(_record(held) | {"games_per_second": held.pace.per_second, "out": str(folder)})
        return
    _show(held)
    say(
        f"{campaigns.throughput_text(*held.pace, 'game')}. The rows are in {folder}, and the report is {page}"
    )


def _standings_record(standings: "Standings") -> dict[str, Any]:
    seats = []
    for seat in standings.seats:
        figures = {"win_rate": seat.win_rate, "mean_score": seat.mean_score, "shared_rate": seat.shared_rate}
        beats = [None if rate is None else rate.value for rate in seat.beats]
        seats.append({"name": seat.name, **campaigns.with_intervals(figures), "beats": beats})
    return {
        "games": standings.games,
        "seats": seats,
        **campaigns.with_intervals({"tie_rate": standings.tie_rate}),
    }


def _record(held: "Tournament") -> dict[str, Any]:
    from sim.study.tournaments.standings import seat_text

    record = _standings_record(held.standings) | {"findings": held.findings}
    if held.evened is not None:
        setup = held.evened.setup
        record["even_out"] = _standings_record(held.evened) | {
            "players": ",".join(map(seat_text, setup.seats)),
            "adult_level": setup.adult_level,
            "even": held.evened.could_be_even,
        }
    return record


def _show(held: "Tournament") -> None:
    setup = held.standings.setup
    say(f"{plural(held.games, 'game')} of {setup.kind.capitalize()}, {setup.level_text}", style="bold")
    say("The players are models, and 95% intervals are in brackets.\n")
    _show_standings(held.standings)
    if held.evened is not None:
        say(
            f"{plural(held.evened.games, 'fresh game')}{' with the handicap' if held.handicaps else ''}",
            style="bold",
        )
        _show_standings(held.evened)
    campaigns.show_sentences(held.findings)
    if held.handicaps:
        say(f"To play that way, use {held.even_options}")
        say("For a seat that one of you takes, write `person` in place of the simulated player.")


def _show_standings(standings: "Standings") -> None:
    from sim.study.tournaments.standings import seat_words

    rows = [
        [
            seat.name,
            seat_words(standings.setup, number),
            campaigns.cell(seat.win_rate, ".0%"),
            campaigns.cell(seat.shared_rate, ".0%"),
            campaigns.cell(seat.mean_score, ".1f"),
        ]
        for number, seat in enumerate(standings.seats)
    ]
    heads = ["", "plays", "wins", "ties for\nthe win", f"{standings.setup.rulebook.prize}s"]
    campaigns.show_grid(heads, [rows], words=2)

"""The report of a tournament."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sim.draw.models.look import INK
from sim.draw.reports.page import save_page
from sim.draw.reports.plots import BLUE, GREEN, ORANGE, PURPLE, figure, short, styled
from sim.draw.reports.stats_plots import error_bars
from sim.study.campaigns.provenance import model_name
from sim.study.tournaments.standings import Standings, seat_words
from sim.study.tournaments.tournament import Tournament

_SEAT_COLOURS = (BLUE, ORANGE, GREEN, PURPLE)


def standings_plot(standings: Standings) -> Figure:
    """Each seat's share of the wins, and beside it how its scores are spread."""
    seats = standings.seats
    plot = figure(9, 1.3 + 0.65 * len(seats))
    grid = plot.add_gridspec(len(seats), 2)
    wins = plot.add_subplot(grid[:, 0])
    values, errors = error_bars([seat.win_rate for seat in seats])
    colours = _SEAT_COLOURS[: len(seats)]
    wins.barh(range(len(seats)), values, 0.6, xerr=errors, color=colours, ecolor=INK, capsize=3)
    wins.axvline(1 / len(seats), color=INK, linestyle="--", linewidth=1)
    wins.set_yticks(range(len(seats)), [short(seat.name) for seat in seats])
    wins.set(xlim=(0, 1), ylim=(len(seats) - 0.5, -0.5), xlabel="share of the wins")
    wins.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    wins.grid(axis="y", visible=False)

    highest = max(max(seat.scores) for seat in seats)
    for number, (seat, colour) in enumerate(zip(seats, colours, strict=True)):
        axes = plot.add_subplot(grid[number, 1])
        axes.bar(list(seat.scores), list(seat.scores.values()), 0.85, color=colour)
        axes.set(xlim=(-0.7, highest + 0.7), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.tick_params(labelbottom=number == len(seats) - 1)
    axes.set_xlabel(f"{standings.setup.rulebook.prize}s in a game")
    return plot


def save_tournament(held: Tournament, path: Path) -> Path:
    setup = held.standings.setup
    with styled():
        save_page(
            path,
            "tournament.html",
            title=f"Who wins? {held.games:,} simulated games of {setup.kind.capitalize()}",
            held=held,
            setup=setup,
            plot_of=standings_plot,
            seat_words=seat_words,
            model_name=model_name,
        )
    return path

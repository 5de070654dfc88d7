"""`ubongo host`: a game that people play at the same time, on their phones."""

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.cli import game_options, options
from sim.cli.output import emit, warn

if TYPE_CHECKING:
    from sim.server.invitation import Invitation
    from sim.server.process import Opening

_SEATS = (
    "How many people will come, or seats such as Zoë=person+120s,person,eager. "
    "Without a person among them, up to four can join."
)
_LAN = "Let phones in the home network join. Without it, only this computer can."


def command(
    game: game_options.GameArgument = None,
    players: Annotated[str | None, typer.Option(metavar="SEATS", help=_SEATS)] = None,
    lan: Annotated[bool, typer.Option("--lan", help=_LAN)] = False,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help="By default 8642 if that is free. 0 picks a free one."),
    ] = None,
    no_window: Annotated[
        bool, typer.Option("--no-window", help="Show the code in the terminal, and open no window.")
    ] = False,
    level: game_options.LevelOption = None,
    adult_level: game_options.AdultLevelOption = None,
    rounds: game_options.RoundsOption = None,
    hourglass: game_options.HourglassOption = None,
    count: game_options.CountOption = None,
    giraffe: options.GiraffeOption = None,
    box: options.BoxOption = None,
    bevel: options.BevelOption = None,
    fill_up: game_options.FillUpOption = False,
    seed: game_options.GameSeedOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the game here.")] = None,
    resume: Annotated[Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Let everyone build at the same time, on phones and tablets."""
    from sim.cli import host_terminal
    from sim.server.host import Host
    from sim.support.worker import Worker

    options.require_output(out, text=True)
    given = game_options.given_settings(
        resume,
        level=level,
        adult_level=adult_level,
        rounds=rounds,
        hourglass=hourglass,
        count=count,
        giraffe=giraffe,
        box=box,
        bevel=bevel,
        fill_up=fill_up or None,
        seed=seed,
    )
    has_window = not no_window and _can_open_window()
    if resume is None:
        opening = _new_room(game, players, given, has_window, out)
    else:
        opening = _resumed_room(resume, game, players, has_window, out)
    if has_window:
        from sim.server.process import HostProcess
        from sim.viewer.start import open_window

        with closing(HostProcess(opening, port, lan)) as link:
            _invite(link.invitation, as_json, with_qr_code=False)
            open_window(lambda app: app.enter(link, link.invitation))
        host_terminal.take_leave(link.view, as_json)
        return
    with Host(opening(Worker()), port, lan) as host:
        _invite(host, as_json, with_qr_code=True)
        host_terminal.attend(host, as_json)
    host_terminal.take_leave(host.view(), as_json)


def _invite(invitation: "Invitation", as_json: bool, with_qr_code: bool) -> None:
    from sim.cli import host_terminal

    if as_json:
        emit({"url": invitation.url, "code": invitation.code})
    else:
        host_terminal.invite(invitation, with_qr_code)
    if invitation.lan and not invitation.on_the_network:
        warn("this computer is in no home network, so no phone can join. Connect it to the Wi-Fi.")


def _can_open_window() -> bool:
    from sim.viewer.gl.display import why_no_window

    reason = why_no_window()
    if reason:
        warn(f"{reason} The host goes on as with --no-window.")
    return not reason


def _new_room(
    game: str | None, players: str | None, given: dict[str, Any], has_window: bool, out: Path | None
) -> "Opening":
    from sim.bots.playing import require_known
    from sim.game.rulebooks import rulebook_of
    from sim.game.seats import MOST_SEATS, PERSON, parse_seats
    from sim.room.room import Room

    rulebook = rulebook_of(game or "junior")
    seats = parse_seats(players, rulebook.kind) if players else ()
    fixed = any(seat.bot is None for seat in seats)
    # Until people have joined, the options are checked against those who might.
    someone = f"{PERSON}+adult" if rulebook.has_adults else PERSON
    if not players:
        players = f"{PERSON},{someone}"
    elif players.strip().isdigit():
        players = ",".join([PERSON] * len(seats))
    elif not fixed and len(seats) < MOST_SEATS:
        players = f"{PERSON},{players}"
    setup = game_options.setup_from(game, players, **given)
    require_known(setup)
    if fixed:
        setup = game_options.dealt_game(setup).setup
    return partial(Room.lobby, setup, fixed=fixed, has_window=has_window, path=out)


def _resumed_room(
    path: Path, game: str | None, players: str | None, has_window: bool, out: Path | None
) -> "Opening":
    from sim.bots.playing import require_known
    from sim.game.rulebooks import rulebook_of
    from sim.game.saved import load_game
    from sim.room.room import Room
    from sim.room.saving import later_game, was_hosted

    if not was_hosted(path) and load_game(path).over and (later := later_game(path)):
        warn(f"{path} is over, so the table goes on with its next game, {later}.")
        path = later
    kind = None if game is None else rulebook_of(game).kind
    saved = game_options.resumed_game(path, kind, players, even_if_over=was_hosted(path))
    require_known(saved.setup)
    return partial(Room.resumed, saved, path, has_window=has_window, out=out)

"""The host's window. Its home network is made up, and every socket is on loopback."""

import asyncio
from functools import partial

import msgspec
import pytest
from guest import door_to
from hosted import WorkerInThisProcess, pass_time, room_for, seat_people
from phone import until

from sim.game.players import DOUBLE_TAP
from sim.game.saved import load_game, saved_paths
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.room import commands
from sim.room.link import LocalLink
from sim.room.room import Room
from sim.server.host import Host
from sim.server.invitation import Invitation
from sim.server.process import HostProcess


@pytest.fixture
def player(player, monkeypatch):
    """What the app would open in a process of its own is opened here, without a socket."""

    def open_here(opening, lan):
        link = LocalLink(opening(WorkerInThisProcess()))
        link.invitation = Invitation(["192.168.1.20", "127.0.0.1"], 8642, link.room.code, lan)
        return link

    monkeypatch.setattr("sim.server.process.HostProcess", open_here)
    return player


def host(player, kind, **options):
    setup = Setup(kind, "person,person", seed=3, **options).completed()
    player.app._host(partial(Room.lobby, setup, has_window=True))
    player.user.wait(0)


def join(player, *names):
    clients = seat_people(player.room, *names)
    player.user.wait(0)
    return clients


def start(player):
    player.user.click("Start")
    player.user.until(lambda: player.room.phase == "build", step=0.25)
    player.user.wait(0)


def build(room, seat, count=None):
    """The known tower of that seat's board, or its first pieces."""
    for placed in room.game.places[seat].puzzle.tower.pieces[:count]:
        room.round.match.play(seat, Move.put(placed))
        room.round.turns[seat].wait_for_rest()


def test_the_lobby_shows_a_qr_code_of_the_address_and_seats_whoever_joins(player, user):
    for button in ("Details", "Short: 3 rounds", "OK", "Play together"):
        user.click(button)
    assert (player.view.setup.rounds, [seat.name for seat in player.view.seats]) == (3, ["Monkey", "Zebra"])
    while player.view.seats:
        user.click("remove 1")
    user.click("Start")
    code = player.room.code
    assert user.says("Nobody has joined yet.")
    assert user.says("http://192.168.1.20:8642") and user.says(f"{code[:3]} {code[3:]}")
    join(player, "<b>Zoë</b>")
    assert user.says("<b>Zoë</b>")
    user.click("Computer player")
    user.click("Another player")
    assert user.says("Zebra")
    user.click("remove 1")
    for button in ("Game", "Mini", "Level: B", "4 rounds", "OK"):
        user.click(button)
    setup = player.view.setup
    assert (setup.kind, setup.level, setup.rounds) == ("mini", "B", 4)
    assert [seat.player.bot for seat in player.view.seats] == ["steady"]

    user.wait(5, step=1)
    wanted = [list(row) for row in player.screen.connection.invitation.qr_code().matrix_iter(border=0)]
    black = user.screenshot().convert("L").point(lambda shade: 255 if shade == 0 else 0)
    drawn = black.crop(black.crop((0, 0, 640, 560)).getbbox()).resize((len(wanted),) * 2, 0)
    assert [
        [int(drawn.getpixel((x, y)) > 0) for x in range(len(row))] for y, row in enumerate(wanted)
    ] == wanted


def test_the_mouse_and_a_phone_build_at_the_same_time(player, user):
    host(player, "junior", rounds=1, hourglass=600)
    (zoe,) = join(player, "Zoë")
    user.click("Play here")
    user.type("Dad")
    user.key("Return")
    start(player)
    build(player.room, 0)
    user.key("1")
    user.wait(0.5)
    user.key("Return")
    user.wait(0.5)
    assert [len(one.board.scene.pieces) for one in player.view.playing] == [8, 1]
    player.room.send(zoe, commands.Finish())
    player.play(Move.done())
    player.until("over")
    user.click("Who has won?")
    assert user.says("Zoë wins")
    user.click("Play again")
    assert user.says("Dad") and player.room.phase == "lobby"
    assert load_game(saved_paths()[0]).scores == [5, 0]


def test_mini_shows_the_call_and_the_count(player, user):
    host(player, "mini", rounds=2)
    user.click("Play here")
    user.key("Return")
    join(player, "Dad")
    start(player)
    build(player.room, 1)
    user.wait(0.1)
    assert user.says("Dad: “Ubongo!”")
    player.play(Move.give_up())
    player.until("over")
    user.key("Return")
    assert player.view.round == 2 and player.room.game.scores == [0, 2]


def test_the_host_waits_for_a_missing_player_or_gives_the_seat_to_a_bot(player, user):
    host(player, "junior", hourglass=600)
    _, dad = join(player, "Zoë", "Dad")
    start(player)
    player.room.disconnect(dad)
    user.wait(0)
    assert user.says("Dad is away.")
    user.click("Wait")
    assert player.view.paused and user.says("The clock stands still.")
    dad = player.room.connect(dad.secret)
    user.wait(0.1)
    assert user.window.dialog is None and not player.view.paused
    player.room.disconnect(dad)
    user.wait(0)
    user.click("Computer plays")
    assert player.room.game.bot_of(1) == "child"


def test_leaving_saves_the_game_and_it_goes_on_with_the_same_code(player, user):
    host(player, "junior", hourglass=600)
    (zoe,) = join(player, "Zoë")
    start(player)
    first = player.room
    build(first, 0, 1)
    user.key("p")
    user.click("Start screen")
    user.until(lambda: user.says("Go on"))
    user.click("Go on with this game")
    user.click("Play together")
    room = player.room
    assert first.closed and room.code == first.code and room.seating.held_by(zoe.secret) == 0
    assert user.says("Away") and len(player.view.playing[0].board.scene.pieces) == 1
    user.window.close()
    assert room.closed


@pytest.mark.parametrize("kind", ["junior", "mini"])
def test_the_window_and_a_socket_make_the_same_game_of_the_same_commands(player, user, kind, monkeypatch):
    seats = (Seat("Ann", easy=True), *([Seat("Zebra", "slow")] if kind == "mini" else []))
    game, given = player.begin(kind, *seats, seed=3, rounds=1), []
    player.start()
    room, send = player.room, player.room.send
    monkeypatch.setattr(room, "send", lambda client, command: (given.append(command), send(client, command)))
    for _ in range(2):
        player.follow_hint()
    for number in "7831":
        if player.view.hand:
            user.key(number)
            user.click(player.on_card(1.5, 1.5) if kind == "mini" else player.on_table((0.5, 0.5, 2)))
            user.key("Escape") if player.view.hand and player.view.hand.aim else None
            pass_time(room, 3, 0.05)
    player.screen.send(commands.Finish())
    player.hurry()

    async def play_them(table):
        async with door_to(table.url) as door:
            guest = await door.join("Ann", easy=True)
            await guest.send("ready")
            await guest.until(lambda state: state["tray"])
            for command in given:
                if isinstance(command, commands.HandCommand) and not isinstance(command, commands.AimAt):
                    if isinstance(command, commands.Tap):
                        table.ask(lambda room: pass_time(room, DOUBLE_TAP + 0.1, 0.05))
                    heard.clear()
                    await guest.socket.send_str(msgspec.json.encode(command).decode())
                    while table.ask(lambda room: not heard or room.worker.busy or not room.at_rest):
                        await asyncio.sleep(0.02)
            while not table.ask(lambda room: room.is_last):
                table.ask(lambda room: pass_time(room, 1))
            await guest.until(lambda state: state["party"]["last"])

    monkeypatch.setattr("sim.room.warm_up.WarmUp.before_all_else", lambda self, then: None)
    monkeypatch.setattr("sim.room.live_round.COUNTDOWN", 0.1)
    other, heard = room_for(kind, seats, fixed=True), []
    monkeypatch.setattr(other, "send", lambda *sent: (Room.send(other, *sent), heard.append(sent)))
    with Host(other, port=0) as table:
        asyncio.run(play_them(table))
        hosted = table.wait().places[0]
    here = game.places[0]
    assert len(here.history) >= 3 and [scene for _, scene in hosted.history] == [
        scene for _, scene in here.history
    ]
    assert (hosted.scene, hosted.judgement, hosted.hints) == (here.scene, here.judgement, here.hints)


def test_the_window_plays_in_a_room_that_has_a_process_of_its_own(player, user, monkeypatch):
    monkeypatch.setattr("sim.server.process._VIEWS_IN_A_SERIES", 7)
    setup = Setup("junior", "person", seed=3).completed()
    link = HostProcess(partial(Room.lobby, setup, has_window=True), port=0)
    player.app.enter(link, link.invitation)
    user.wait(0)
    assert user.says("Open this address") and not user.says("Scan")
    user.click("Play here")
    user.key("Return", "Return")
    until(lambda: user.wait(0.03) or player.phase == "turn", 120)  # the other process keeps the time
    user.key("1", "Return")
    assert len(player.picture.scene.pieces) == 1
    user.window.close()
    assert len(load_game(saved_paths()[0]).places[0].scene.pieces) == 1

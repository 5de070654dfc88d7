"""The host's window. Its home network is made up, and every socket is on loopback."""

import pytest
from hosted import WorkerInThisProcess, seat_people

from sim.game.saved import load_game, saved_paths
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.room import room as party_module
from sim.server import network
from sim.viewer.app import App
from sim.viewer.hosting.screen import open_hosting, resume_hosting


class Shell:
    def __init__(self, user):
        self.user, self.app = user, App(user.window)
        self.app.speaker.play = lambda name: None

    @property
    def screen(self):
        return self.user.window.screen

    def open(self, kind, players="person,person", **options):
        open_hosting(self.app, Setup(kind, players, seed=3, **options).completed())
        self.find_the_host()

    def find_the_host(self):
        self.host = self.screen.common.host
        self.party = self.host.party
        self.user.wait(0)

    def join(self, *names):
        with self.party.lock:
            secrets = seat_people(self.party, *names)
        self.user.wait(0)
        return secrets

    def until(self, phase):
        self.user.until(lambda: getattr(self.screen, "phase", "") == phase, seconds=10_000, step=0.2)
        self.user.wait(0)

    def start(self):
        self.user.click("Start")
        self.user.until(lambda: self.party.phase == "build", seconds=10_000)
        self.user.wait(0)

    def play(self, seat, move):
        with self.party.lock:
            self.party.match.play(seat, move)

    def build(self, seat, count=None):
        """The known tower of that seat's board, or its first pieces."""
        for placed in self.party.match.game.places[seat].puzzle.tower.pieces[:count]:
            with self.party.lock:
                self.play(seat, Move.put(placed))
                self.party.match.turns[seat].wait_for_rest()


@pytest.fixture
def shell(user, monkeypatch):
    really_bound = network.bound
    monkeypatch.setattr(network, "home_addresses", lambda: ["192.168.1.20"])
    monkeypatch.setattr(network, "bound", lambda address, port: really_bound("127.0.0.1", 0))
    monkeypatch.setattr(party_module, "Worker", WorkerInThisProcess)
    monkeypatch.setattr(party_module, "warm_up", lambda edition: None)
    monkeypatch.setattr(party_module, "COUNTDOWN", 0.1)
    shell = Shell(user)
    yield shell
    shell.host.close()


def test_the_lobby_shows_a_qr_code_of_the_address_and_seats_whoever_joins(shell, user):
    shell.app.menu()
    user.wait(0)
    user.click("Play together")
    user.until(lambda: hasattr(shell.screen, "common"))
    shell.find_the_host()
    while len(shell.party.chairs):
        user.click("remove 1")
    code, port = shell.party.code, shell.host.port
    assert user.says(f"http://192.168.1.20:{port}") and user.says(f"{code[:3]} {code[3:]}")
    shell.join("<b>Zoë</b>")
    assert user.says("<b>Zoë</b>")
    user.click("Computer player")
    user.click("Another player")
    assert user.says("Zebra")
    user.click("remove 1")
    assert [chair.seat.bot for chair in shell.party.chairs] == ["careful"]

    wanted = [list(row) for row in shell.host.qr_code().matrix_iter(border=0)]
    black = user.screenshot().convert("L").point(lambda shade: 255 if shade == 0 else 0)
    drawn = black.crop(black.crop((0, 0, 640, 560)).getbbox()).resize((len(wanted),) * 2, 0)
    assert [
        [int(drawn.getpixel((x, y)) > 0) for x in range(len(row))] for y, row in enumerate(wanted)
    ] == wanted


def test_the_mouse_and_a_phone_build_at_the_same_time(shell, user):
    shell.open("junior", rounds=1, hourglass=600)
    shell.join("Zoë")
    user.click("Play here")
    user.type("Dad")
    user.key("Return")
    shell.start()
    shell.until("turn")
    shell.build(0)
    user.key("1")
    user.wait(0.5)
    user.key("Return")
    user.wait(0.5)
    assert [len(turn.scene.pieces) for turn in shell.party.match.turns] == [8, 1]
    for seat in (0, 1):
        shell.play(seat, Move.done())
    shell.until("over")
    user.click("Who has won?")
    user.wait(0)
    assert user.says("Zoë wins")
    user.click("Play again")
    user.wait(0)
    assert user.says("Dad") and shell.party.phase == "lobby"
    assert load_game(saved_paths()[0]).scores == [5, 0]


def test_mini_shows_the_call_and_the_count(shell, user):
    shell.open("mini", rounds=2)
    user.click("Play here")
    user.key("Return")
    shell.join("Dad")
    shell.start()
    shell.until("turn")
    shell.build(1)
    user.wait(0.1)
    assert user.says("Dad: “Ubongo!”")
    shell.play(0, Move.give_up())
    shell.until("over")
    with shell.party.lock:
        shell.party.go_on()  # as when the players have waited long enough
    user.wait(0)
    assert shell.screen.sitting.number == 2
    assert shell.party.match.game.scores == [0, 2]


def test_the_host_waits_for_a_missing_player_or_gives_the_seat_to_a_bot(shell, user):
    shell.open("junior", hourglass=600)
    shell.join("Zoë", "Dad")
    shell.start()
    dad = shell.party.chairs[1]
    dad.page = None
    user.wait(0)
    assert user.says("Dad is away.")
    user.click("Wait")
    user.wait(0)
    assert shell.party.match.paused and user.says("The clock stands still.")
    dad.page = object()
    user.until(lambda: user.window.dialog is None, seconds=10_000)
    assert not shell.party.match.paused
    dad.page = None
    user.wait(0)
    user.click("Computer plays")
    assert shell.party.match.game.bot_of(1) == "child"


def test_leaving_saves_the_game_and_it_goes_on_with_the_same_code(shell, user):
    shell.open("junior", hourglass=600)
    secret = shell.join("Zoë")[0]
    shell.start()
    shell.build(0, 1)
    user.key("p")
    user.wait(0)
    user.click("Start screen")
    shell.host.close()
    path = saved_paths()[0]
    resume_hosting(shell.app, load_game(path), path)
    user.wait(0)
    user.click("Play together")
    user.wait(0)
    shell.host = shell.screen.common.host
    party = shell.host.party
    assert party.code == shell.party.code and party.chairs.held_by(secret) is party.chairs[0]
    assert user.says("Away") and len(party.match.turns[0].scene.pieces) == 1
    user.window.close()
    assert party.closed

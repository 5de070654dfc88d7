"""Choices, boxes, saved games and sound."""

import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest
from pyglet.event import EventDispatcher

from sim.bots.playing import play_game
from sim.game import saved
from sim.game.box_writing import add_board, own_box_path
from sim.game.home import home
from sim.game.kinds import new_game
from sim.game.setup import Seat, Setup
from sim.parts.board import Board
from sim.support.errors import InputError
from sim.viewer.play import sounds
from sim.viewer.play.choices import Choices, Memory, Player
from sim.viewer.start import play, watch

SAMPLES = Path(__file__).parents[2] / "samples"


def click(user, *buttons):
    for button in buttons:
        user.click(button)


def test_the_choices_make_the_game_and_are_remembered(player, user):
    click(
        user, "Family", "Sound", "Details", "level: 3", "adult_level: 2", "Short: 3 rounds", "Hints: 3", "OK"
    )
    click(user, "Add a player", "OK", "Player 2", "Remove", "Player 2", "panda", "Easy mode: Off", "OK")
    click(user, "Player 1", "Time: plus", "Name")
    user.type("Зоя")
    click(user, "OK", "Play", "Skip practice", "Skip practice")
    setup = player.view.setup
    assert (setup.kind, setup.level, setup.adult_level, setup.rounds, setup.hints) == ("family", 3, 2, 3, 3)
    assert setup.seats == (
        Seat("Зоя", hourglass=120, easy=True, face="lion"),
        Seat("Player 2", adult=True, hourglass=90, face="panda"),
        Seat("Cheetah", "eager", hourglass=90, face="cheetah"),
    )

    player.open()
    user.click("Play")
    assert player.view.setup == setup and user.says("Your turn, Зоя")
    player.start()
    assert not player.heard


def test_the_name_field_has_a_caret_and_altgr_selects_nothing(player, user):
    from pyglet.window import key

    click(user, "Player 1", "Name")
    user.type("Zsia")
    user.key("Home", "Right")
    user.type("o")
    user.key("End", "Left", "BackSpace", "Delete")
    EventDispatcher.dispatch_event(user.window.native, "on_key_press", key.A, key.MOD_CTRL | key.MOD_ALT)
    EventDispatcher.dispatch_event(user.window.native, "on_text", "ą")
    field = user.spot("Name")
    user.click((field.x + 8, field.middle[1]))
    user.type("1")
    user.key("Return")
    assert player.shell.choices.players[0].name == "1Zosą"


def test_the_language_is_the_systems_until_one_is_chosen(player, user, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_AT")
    player.open()
    assert user.says("Spielen") and user.says("Affe")
    user.click("Language")
    player.open()
    assert user.says("Play") and user.says("Monkey")


def test_too_few_boards_in_the_chosen_box_get_an_offer_to_fill_up(player, user):
    own = Board.parse("xxx/x..")
    for board in (own, Board.parse("xxx/.x.")):
        add_board(own_box_path(), board, "mini", "A")
    player.shell.choices.practised = ["mini"]
    click(user, "Mini", "Details", "Box", "my-box")
    assert user.says("boards of your box")
    click(user, "OK", "Play")
    user.until(lambda: user.says("Too few boards"))
    assert user.says("needs 24 boards")
    user.click("Fill up from ours")
    player.until("ready")
    pile = [puzzle.board for puzzle in player.room.game.piles["mini"]]
    assert len(pile) == 24 and own in (pile[0], pile[3])


def test_a_box_that_is_gone_is_named_and_our_boards_are_offered(player, user, tmp_path):
    player.shell.choices.box = str(tmp_path / "gone.toml")
    user.click("Play")
    assert user.says("gone.toml")
    click(user, "Play with our boards", "Skip practice")
    assert user.says("Round 1 of 6") and player.shell.choices.box is None


def test_free_building_and_drawing_boards_lead_back_to_the_start_screen(player, user):
    click(user, "Free building", "red-domino")
    assert player.screen.picture.aim is not None
    click(user, "Back", "Details", "Draw boards")
    assert type(player.screen).__name__ == "BoxEditor"
    user.key("Escape")
    assert user.says("Free building")


@pytest.mark.parametrize(("version", "face", "rounds"), [("v1", "lion", 6), ("v2", "panda", 3)])
def test_the_samples_of_choices_open_and_are_not_rewritten(version, face, rounds):
    path = Path(shutil.copy(SAMPLES / version / "choices.json", home()))
    memory = Memory()
    memory.keep()
    setup = memory.choices.setup(0)
    assert (memory.trouble, setup.seats[0].name, setup.seats[0].face, setup.rounds) == (
        None,
        "Zoë",
        face,
        rounds,
    )
    assert path.read_bytes() == (SAMPLES / version / "choices.json").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        b'{"version": 1, "level"',
        b"\0\xff\0\0",
        b'{"version": 1, "level": 9}',
        b'{"version": 1, "players": []}',
    ],
)
def test_damaged_choices_are_set_aside(damage):
    (home() / "choices.json").write_bytes(damage)
    memory = Memory()
    assert memory.choices == Choices() and memory.trouble == ("damaged", home() / "choices-damaged.json")
    memory.choices.level = 2
    memory.keep()
    assert (home() / "choices-damaged.json").read_bytes() == damage and Memory().choices.level == 2


def test_newer_choices_are_left_alone_and_the_game_starts(player, user):
    (path := home() / "choices.json").write_text(newer := '{"version": 99, "theme": "dark"}')
    player.open()
    assert user.says("newer Ubongo")
    user.key("Return", "Return")
    assert user.says("Skip practice") and path.read_text() == newer


def test_equal_names_are_told_apart_and_mini_finds_a_racer_for_the_owl():
    choices = Choices(kind="mini", players=[Player("Jo"), Player("Jo"), Player(character=3)])
    assert [(seat.name, seat.bot) for seat in choices.setup(0).seats] == [
        ("Jo 1", None),
        ("Jo 2", None),
        ("Cheetah", "quick"),
    ]


def test_a_game_goes_on_after_its_process_was_killed(player, user):
    script = (
        "from sim.game.setup import Seat, Setup; from sim.viewer.start import play\n"
        "play(setup=Setup('junior', (Seat('Ann', hourglass=1), Seat('Bo', 'careful')), seed=3))"
    )
    user.window.native.set_visible(False)
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    try:
        deadline = time.monotonic() + 100
        while not any(saved.load_game(path).finished_rounds for path in saved.saved_paths()):
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline
            if saved.saved_paths():
                subprocess.run(["xdotool", "mousemove", "300", "300", "key", "Return"], check=True)
            time.sleep(0.2)
    finally:
        process.kill()
        process.communicate()
    user.window.native.set_visible(True)

    (path,) = saved.saved_paths()
    before = saved.load_game(path)
    player.open()
    user.until(lambda: user.says("Go on"))
    user.click("Go on with this game")
    assert user.says("Round 2 of 6") and before.scores[1] > 0 and str(before.scores[1]) in user.ui.texts
    player.start()
    player.hurry()
    after = saved.load_game(path)
    assert len(after.rounds) == 2 and after.events[: len(before.events)] == before.events


def test_the_shelf_offers_what_each_file_allows(player, user):
    folder, bots = saved.games_folder(), (Seat("A", "slow"), Seat("B", "quick"))
    saved.save_game(play_game(Setup("mini", bots, rounds=3)), folder / "over.json")
    saved.save_game(new_game(Setup("junior", (Seat("Own", "own.py:Own"),))), folder / "own.json")
    (folder / "broken.json").write_text("{")
    player.open()
    user.click("Saved games")
    user.until(lambda: not user.window.worker.busy)
    offers = {spot.name for spot in user.ui.spots if ".json" in spot.name}
    offers -= {f"Delete: {name}.json" for name in ("over", "own", "broken")}
    assert offers == {"Watch: over.json", "Go on: own.json", "Why: broken.json"} and user.says(
        "cannot be read"
    )

    user.click("Go on: own.json")
    assert user.says("would run the builder")
    user.key("Return")
    user.click("Saved games")
    click(user, "Delete: own.json", "Keep it", "Delete: broken.json", "Delete")
    assert sorted(path.name for path in saved.saved_paths()) == ["over.json", "own.json"]
    click(user, "Watch: over.json", "Round 3")
    assert user.says("Round 3 of 3")


def test_a_game_that_cannot_be_saved_goes_on_and_asks_before_closing(player, user, tmp_path):
    player.app.first_path = tmp_path / "later" / "game.json"
    player.begin("junior", Seat("Ann", hourglass=2))
    assert user.says("The game is not saved")
    user.key("Return")
    player.start()
    player.until("over")
    user.press_close()
    user.click("Stay")
    (tmp_path / "later").mkdir()
    user.press_close()
    assert user.window.closed and len(saved.load_game(tmp_path / "later" / "game.json").rounds) == 1


def test_bad_calls_are_refused_before_a_window_opens():
    with pytest.raises(InputError, match="Did you mean 'mini'"):
        play("minni")
    with pytest.raises(InputError, match=r"gone\.toml"):
        play(box="gone.toml")
    with pytest.raises(InputError, match="no builder is called"):
        play(setup=Setup("junior", (Seat("A", "nobody"),)))
    with pytest.raises(InputError, match="no finished round"):
        watch(new_game(Setup("junior", (Seat("A"),))))


def test_a_sound_reaches_the_device_and_a_broken_device_is_no_error(user, monkeypatch):
    media = import_module("pyglet.media")
    played, speaker = [], sounds.Speaker()
    device = SimpleNamespace(sample_formats=media.get_audio_driver().sample_formats)
    monkeypatch.setattr(media, "get_audio_driver", lambda: device)
    monkeypatch.setattr(media.Source, "play", lambda source: played.append(source.duration))
    speaker.play("gem")
    assert played == [pytest.approx(0.65, abs=0.01)]

    monkeypatch.setattr(media.Source, "play", lambda source: 1 / 0)
    speaker.play("gem")
    assert not speaker.works

"""Choices, the practice round, saved games and sound."""

import io
import subprocess
import sys
import time
import wave
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

from sim.bots.playing import play_game
from sim.game import saved
from sim.game.home import home
from sim.game.kinds import new_game
from sim.game.setup import Seat, Setup
from sim.parts.errors import InputError
from sim.viewer.play import sounds
from sim.viewer.play.choices import Choices, Memory, Player
from sim.viewer.play.start import play, watch


def test_the_choices_make_the_game_and_are_remembered(player, user):
    for button in ("Family", "Level: 3", "Adults: 2", "+ Add a player", "Remove 2", "Who 2", "A person"):
        user.click(button)
    for button in ("Hourglass 1 +", "Easy 2", "♪ Sound", "Name 1"):
        user.click(button)
    user.type("Зоя")
    user.click("Play")
    user.click("Skip practice")
    setup = player.screen.setup
    assert (setup.kind, setup.level, setup.adult_level) == ("family", 3, 2)
    assert setup.seats == (
        Seat("Зоя", hourglass=120, easy=True),
        Seat("Player 2", adult=True, hourglass=90),
        Seat("Cheetah", "eager", hourglass=90),
    )

    player.open()
    user.click("Play")
    assert player.screen.setup == setup and user.says("Your turn, Зоя")
    player.start()
    assert not player.heard


def test_the_first_game_begins_with_a_guided_round_that_is_not_saved(player, user):
    user.click("Play")
    user.wait(200, step=1)
    assert user.says("Take a piece")
    user.click("red-domino")
    assert user.says("Lay it on the board")
    user.key("Escape")
    player.follow_hint()
    assert user.says("Fill the base")
    player.fill_base()
    assert user.says("Build high")
    user.click("Done")
    player.until("over")
    assert not saved.saved_paths()
    user.click("I am ready")
    assert user.says("Round 1 of 6") and len(player.screen.seats) == 3


def test_mini_has_its_own_guided_round(player, user):
    user.click("Mini")
    user.click("How to play")
    assert user.says("Take a tile")
    player.fill_card()
    player.until("over")
    assert user.says("The first to finish starts the count")
    user.click("I am ready")
    user.click("Play")
    assert user.says("Round 1 of 8")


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
    assert memory.choices == Choices() and "choices-damaged.json" in memory.trouble
    memory.choices.level = 2
    memory.keep()
    assert (home() / "choices-damaged.json").read_bytes() == damage and Memory().choices.level == 2


def test_newer_choices_are_left_alone_and_the_game_starts(player, user):
    (path := home() / "choices.json").write_text(newer := '{"version": 2, "theme": "dark"}')
    player.open()
    assert user.says("newer Ubongo")
    user.key("Return", "Return")
    assert user.says("Practice") and path.read_text() == newer


def test_equal_names_are_told_apart_and_mini_finds_a_racer_for_the_owl():
    choices = Choices(kind="mini", players=[Player("Jo"), Player("Jo"), Player(character=3)])
    assert [(seat.name, seat.bot) for seat in choices.setup(0).seats] == [
        ("Jo 1", None),
        ("Jo 2", None),
        ("Cheetah", "quick"),
    ]


def test_a_game_goes_on_after_its_process_was_killed(player, user):
    script = (
        "from sim.game.setup import Seat, Setup; from sim.viewer.play.start import play\n"
        "play(setup=Setup('junior', (Seat('Ann', hourglass=1), Seat('Bo', 'careful')), seed=3))"
    )
    user.window.native.set_visible(False)
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE)
    try:
        deadline = time.monotonic() + 100
        while not any(saved.load_game(path).rounds for path in saved.saved_paths()):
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
    user.until(lambda: user.says("Round 2 of 6"))
    user.click("Go on with this game")
    assert user.says("Round 2 of 6") and before.scores[1] > 0 and str(before.scores[1]) in user.ui.texts
    player.start()
    player.hurry()
    after = saved.load_game(path)
    assert len(after.rounds) == 2 and after.events[: len(before.events)] == before.events


def test_the_shelf_offers_what_each_file_allows(player, user):
    folder, bots = saved.games_folder(), (Seat("A", "slow"), Seat("B", "quick"))
    saved.save_game(play_game(Setup("mini", bots, rounds=1)), folder / "over.json")
    saved.save_game(new_game(Setup("junior", (Seat("Own", "own.py:Own"),))), folder / "own.json")
    (folder / "broken.json").write_text("{")
    player.open()
    user.click("Saved games")
    user.until(lambda: not user.window.worker.busy)
    offers = {spot.name for spot in user.ui.spots if ".json" in spot.name}
    assert offers == {"Watch: over.json", "Go on: own.json"} and user.says("cannot be read")

    user.click("Go on: own.json")
    assert user.says("would run the builder")
    user.key("Return")
    user.click("Saved games")
    user.click("Watch: over.json")
    assert user.says("Replay")


def test_a_game_that_cannot_be_saved_goes_on_and_asks_before_closing(player, user, tmp_path):
    player.evening.first_path = tmp_path / "later" / "game.json"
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
    with pytest.raises(InputError, match="no builder is called"):
        play(setup=Setup("junior", (Seat("A", "nobody"),)))
    with pytest.raises(InputError, match="no finished round"):
        watch(new_game(Setup("junior", (Seat("A"),))))


@pytest.mark.parametrize("name", sounds.SOUNDS)
def test_each_sound_is_short_audible_and_ends_without_a_click(name):
    with wave.open(io.BytesIO(sounds.wav(name))) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    assert len(samples) < 2 * sounds.RATE and 0.1 < np.abs(samples).max() < 0.5 and abs(samples[-1]) < 0.01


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

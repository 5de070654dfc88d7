"""The game for someone who reads no English, or does not read at all."""

import os
import re
from pathlib import Path

import pytest

from sim.bots.playing import play_game
from sim.game import saved
from sim.game.setup import Seat, Setup
from sim.match.moves import Move
from sim.parts.placed import Placed
from sim.support.language import catalogue
from sim.viewer.play.choices import Player
from sim.viewer.ui import lettering
from sim.viewer.ui.canvas import Canvas
from sim.viewer.ui.widgets import Ui

PUPILS = {
    "child": ("junior", Player()),
    "turning": ("junior", Player(easy=False)),
    "adult": ("family", Player(easy=False, adult=True)),
    "mini": ("mini", Player()),
    "easy-mini": ("mini", Player(easy_in_mini=True)),
}


@pytest.mark.parametrize("pupil", PUPILS)
def test_the_pictures_alone_lead_from_the_start_screen_to_the_gems(player, user, monkeypatch, pupil):
    """Set UBONGO_SHOTS to a folder to keep a picture of every step."""
    monkeypatch.setattr(Canvas, "label", lambda *words, **named: None)
    kind, person = PUPILS[pupil]
    player.shell.choices.players = [person]
    player.shell.choices.give_faces()
    player.app.menu(kind)

    def keep_picture():
        if "UBONGO_SHOTS" in os.environ:
            user.screenshot(Path(os.environ["UBONGO_SHOTS"]) / f"{pupil}-{user.presses:02}.png")

    player.follow_the_hand(lambda: player.phase == "over", keep_picture)
    assert player.screen.prizes.landed[0] >= (2 if kind == "mini" else 3)
    assert not user.ui.texts and not saved.saved_paths() and not player.shell.profiles.everyone()
    player.follow_the_hand(lambda: player.view.mode != "practice", keep_picture)
    assert player.phase == "ready" and saved.saved_paths()


def test_the_hand_mends_a_mistake(player, user):
    player.shell.choices.players[0].easy = False
    user.click("Play")
    player.start()
    ell = player.picture.scene.edition.pieces["blue-ell"]
    player.play(Move.put(Placed.lying(ell, ell.shape, (0, 0, 0))))
    user.click("red-domino")
    assert player.picture.judgement.outside
    player.follow_the_hand(lambda: player.phase == "over")
    assert player.screen.prizes.landed[0] >= 3


def tour(player, user):
    """Through every screen and question of the game, by keys and names that no language changes."""
    shell, app, window = player.shell, player.app, user.window

    def opened(question):
        question()
        user.wait(0)
        user.wait(0)
        window.send_key("escape") if window.dialog else None
        user.wait(0)

    bots = Seat("Monkey", "slow"), Seat("Zebra", "steady")
    saved.save_game(play_game(Setup("mini", bots, rounds=1)), saved.games_folder() / "0.json")
    shell.choices.add_player()
    shell.choices.players[0].adult, shell.choices.short, shell.choices.hints = True, True, 3
    for kind in ("junior", "mini", "family"):
        app.menu(kind)
        user.wait(0)
        for button in ("Details", "Player 1", "Player 2"):
            opened(lambda button=button: user.click(button))
    opened(player.screen.shelf.ask)
    opened(player.screen.details.ask_box)
    for kind in ("family", "mini"):
        app.menu(kind)
        app.start()
        player.follow_the_hand(lambda: player.view.mode != "practice")
        player.room.game.adjust(0, True, None if kind == "mini" else 15)
        player.start()
        for key in ("p", "F1", "ctrl+Return" if kind == "family" else "1"):
            opened(lambda key=key: user.key(key))
        if kind == "mini":
            opened(lambda: user.click("Give up"))
        player.follow_hint()
        player.until("over", 400)
        for answer in player.screen.extras():
            answer.action()
            user.wait(2, step=1)
    app.watch(saved.load_game(saved.games_folder() / "0.json"))
    player.until("over")
    user.key("Return")
    app.open_album()
    user.wait(0)
    for tab in ("towers", "photos"):
        player.screen.tab = tab
        user.wait(0)


def test_in_german_at_800_by_600_every_text_is_translated_whole_and_legible(player, user, monkeypatch):
    texts, cut_off, tiny, without_picture = set(), set(), set(), set()
    label, button = Canvas.label, Ui.button

    def watched_label(ui, rect, text, size=16, colour="#000000", align="left", bold=False, shrinks=True):
        texts.add(text)
        pixels = round((ui.fitting(text, rect.width, size, bold) if shrinks else size) * ui.scale)
        if lettering.width_of(text, pixels, bold) > rect.width * ui.scale + 2:
            cut_off.add(text)
        if text and pixels < 10:
            tiny.add(text)
        label(ui, rect, text, size, colour, align, bold, shrinks=shrinks)

    def watched_button(ui, rect, text, *more, **named):
        texts.add(named.get("tip", ""))
        if re.search(r"[^\W\d]{2}", text) and not named.get("icon"):
            without_picture.add(text)
        return button(ui, rect, text, *more, **named)

    player.shell.speak("de")
    user.resize(800, 600)
    monkeypatch.setattr(Canvas, "label", watched_label)
    monkeypatch.setattr(Ui, "button", watched_button)
    tour(player, user)

    def words(text):
        return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\{\w+\}", "", text)))

    german = words(
        " ".join(
            "".join(f"{form} " for form in ([text] if isinstance(text, str) else text))
            for text in catalogue("de").values()
        )
    )
    keys_and_names = {"Esc", "Tab", "Ubongo", "English", "Deutsch", "MA"}
    assert len(texts) > 200
    assert words(" ".join(texts)) - german - keys_and_names == set()
    assert (cut_off, tiny, without_picture) == (set(), set(), set())

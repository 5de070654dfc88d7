"""The ways to one board alone, the stars in the album, and the photos of free building."""

import shutil
from pathlib import Path

import pytest

from sim.game.box import Box
from sim.game.box_writing import add_board, own_box_path
from sim.game.decks import deck
from sim.game.home import home
from sim.match.moves import Move
from sim.parts.board import Board
from sim.parts.scene import Scene
from sim.viewer import start
from sim.viewer.one_board import one_board
from sim.viewer.play import hud
from sim.viewer.play.choices import Player
from sim.viewer.ui.canvas import Canvas

PROFILE = Path(__file__).parents[2] / "samples" / "v1" / "profile.json"


def stars_on_show(user, *boards):
    """As they are drawn on the album's boards."""
    drawn = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hud, "stars", lambda ui, rect, count, of: drawn.update({rect.middle: count}))
        user.wait(0)
    cards = (user.spot(f"Board: {board}") for board in boards)
    return [count for card in cards for at, count in drawn.items() if card.holds(*at)]


def test_without_any_text_three_boards_earn_stars_that_outlast_a_restart(player, user, monkeypatch):
    monkeypatch.setattr(Canvas, "label", lambda *words, **named: None)
    earned = []
    for button, pieces in (("One board", 8), ("Next board", 4), ("Next board", 8)):
        user.click(button)
        player.until("turn")
        for placed in player.view.own.puzzle.tower.pieces[:pieces]:
            player.play(Move.put(placed))
            player.room.round.turns[0].wait_for_rest()
        user.wait(0)
        player.done()
        player.until("over")
        earned.append(player.view.solo.stars)
    assert earned == [3, 1, 3] and not user.ui.texts

    player.open()
    user.click("Album")
    assert stars_on_show(user, "J1-01", "J1-02", "J1-03", "J1-04") == [3, 1, 3, 0]
    user.key("Escape")
    user.click("One board")
    player.until("turn")
    assert player.view.own.puzzle.id == "J1-04"


def test_the_bests_of_a_released_profile_have_stars_and_any_board_is_played_by_its_owner(player, user):
    (home() / "profiles").mkdir()
    shutil.copy(PROFILE, home() / "profiles")
    for button in ("Album", "Profile: Zoë"):
        user.click(button)
    assert stars_on_show(user, "J1-04", "J1-05") == [0, 1]
    user.click("Mini")
    assert stars_on_show(user, "MA-01") == [3]
    user.click("Board: MA-02")
    player.until("turn")
    assert (player.view.seats[0].name, player.view.own.puzzle) == ("Zoë", deck("mini")[1])


def test_someone_without_a_profile_plays_an_adult_s_board_in_their_own_mode(player, user):
    player.shell.choices.players.append(Player("Papa", easy=False, face="hippo"))
    for button in ("Album", "Profile: Papa", "Adult", "Level: 3", "Board: A3-02"):
        user.click(button)
    player.until("turn")
    view = player.view
    assert (view.seats[0].name, view.hand.easy, view.own.board.scene.edition.storeys) == ("Papa", False, 2)


def test_a_drawn_board_is_played_at_once_and_again_from_the_album(player, user):
    for button in ("Album", "Level: own", "Draw boards", "Mini"):
        user.click(button)
    user.drag("square 2 2", "square 2 3", "square 4 3")
    user.click("Play it")
    player.until("turn")
    assert str(player.view.own.puzzle.board) == "###/#.." and player.view.setup.flat
    player.open()
    player.shell.choices.box = None
    for button in ("Album", "Mini", "Level: own", "Board: B-01"):
        user.click(button)
    player.until("turn")
    assert str(player.view.own.puzzle.board) == "###/#.."


@pytest.mark.parametrize(
    ("board", "kind", "seat", "edition"),
    [
        ("A1-01", None, None, "adult"),
        ("A1-01", "family", "1", "adult"),
        ("MB-03", None, "Zoë=person+easy", "mini"),
        ("xxx/x..", "mini", None, "mini"),
        ("{box}", None, None, "mini"),
        ("{box}:1", "mini", None, "mini"),
    ],
)
def test_a_board_or_else_the_game_says_what_is_played(board, kind, seat, edition):
    add_board(own_box_path(), Board.parse("xxx/x.."), "mini", "A")
    puzzle, _seat, box = one_board(board.format(box=own_box_path()), kind, seat, None)
    assert puzzle.edition == edition and (box == Box.of(None)) == ("box" not in board)


def test_the_command_opens_a_card_alone_for_the_first_person_of_the_start_screen(player, ubongo, monkeypatch):
    player.shell.choices.players[0].name = "Zoë"
    monkeypatch.setattr(start, "open_window", lambda first: first(player.app))
    assert "--seed is ignored" in ubongo("play", "--board", "ma-7", "--seed", 1).err
    player.until("turn")
    view = player.view
    assert ([seat.name for seat in view.seats], view.own.puzzle.id, view.sand) == (["Zoë"], "MA-07", None)


def test_free_building_keeps_the_laboratory_away_and_its_photos_in_the_album(player, user):
    user.click("Free building")
    sandbox = player.screen
    user.key("1", "Return", "p", "l", "o", "b", "e")
    assert sandbox.hand.holding.easy and not (sandbox.paused or sandbox.turn.tilted[0] or user.window.dialog)
    assert not (user.says("Friction") or user.says("look around"))
    user.click("Photo")
    user.click()
    user.click("Laboratory")
    user.key("2", "Return", "ctrl+shift+s")
    user.type("mine")
    user.key("Return", "ctrl+p", "l", "p")
    user.click("Back")
    assert not (sandbox.paused or sandbox.turn.tilted[0] or list(Path().glob("*.*")))
    assert sorted(path.name for path in (home() / "photos").iterdir()) == [
        "mine.toml",
        "tower.png",
        "tower.toml",
    ]

    player.open()
    for button in ("Album", "Photos", "Delete: tower", "Delete", "Photo: mine"):
        user.click(button)
    assert player.screen.turn.scene.pieces == Scene.load(home() / "photos" / "mine.toml").pieces
    assert len(player.screen.turn.scene.pieces) == 2 and not (home() / "photos" / "tower.toml").exists()

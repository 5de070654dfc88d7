"""One round of Mini."""

import pytest
from pyglet.event import EventDispatcher

from sim.game.decks import Puzzle
from sim.game.setup import Seat
from sim.parts.board import Board
from sim.viewer.gl.events import Pointer


def two_people(player, drawing, easy=False):
    piles = {"mini": [Puzzle(Board.parse(drawing), "mini")] * 2}
    game = player.begin("mini", Seat("Ann", easy=easy), Seat("Ben"), piles=piles)
    player.start()
    return game


def test_a_dragged_tile_snaps_and_can_be_dragged_away(player, user):
    game = two_people(player, "xxxxx/xxxxx")
    user.drag("I3", player.on_card(0, 0), player.on_card(1.8, 0.3))
    assert sorted(game.places[0].scene.pieces[0].cells) == [(0, 0, 0), (1, 0, 0), (2, 0, 0)]
    user.drag(player.on_card(0.5, 0.5), player.on_card(2.4, 1.6))
    assert sorted(game.places[0].scene.pieces[0].cells) == [(2, 1, 0), (3, 1, 0), (4, 1, 0)]
    user.drag(player.on_card(3.5, 1.5), (440, 110))
    assert not game.places[0].scene.pieces and player.view.hand.aim is None


def test_a_tile_fits_only_once_it_is_flipped_and_turned(player, user):
    game = two_people(player, "xx/x./x.")
    user.click("L4")
    user.click(button="right")  # still over its slot
    user.click(player.on_card(0.75, 1.75))
    assert not game.places[0].scene.pieces and player.view.hand.aim
    user.click("Flip")
    user.click(player.on_card(0.75, 1.75))
    assert game.caller == 0


def test_easy_mode_turns_the_tile_by_itself(player, user):
    game = two_people(player, "xx/x./x.", easy=True)
    user.click("L4")
    user.click(player.on_card(0.5, 0.5))
    assert game.caller == 0


@pytest.mark.parametrize(("seconds", "scores"), [(2, [0, 2]), (15, [1, 1]), (40, [1, 1])])
def test_the_second_person_races_against_the_first_ones_time(player, user, seconds, scores):
    game = two_people(player, "xxx")
    user.wait(29, step=1)
    user.drag("I3", player.on_card(1.5, 0.5))
    player.start()
    user.wait(seconds, step=1)
    assert user.says("Ann: “Ubongo!”") == (seconds > 30)
    user.drag("I3", player.on_card(1.5, 0.5))
    player.until("scoring")
    user.until(lambda: not player.screen.prizes.flying, step=0.1)
    assert game.scores == player.screen.prizes.landed == scores
    assert len(player.screen.scene_of(0).pieces) == 1
    assert user.says("Too late") == user.says("30 s, but the count ended at 23 s") == (seconds == 2)
    assert user.says("Solved in 30 s") == (seconds != 2)
    card = player.screen._cards(user.ui)[0]
    red, _green, _blue = user.screenshot().getpixel(card.point(0.3, 0.5))
    assert (red < 150) == (seconds == 2)  # the tile of a card that was too late is dimmed


def test_a_trackpads_fractions_of_a_notch_turn_the_tile_once(player, user):
    two_people(player, "xx/x./x.")
    user.click("L4")
    user.move(player.on_card(1, 1))
    seen = [player.view.hand.aim.held]
    for _ in range(10):
        EventDispatcher.dispatch_event(user.window.native, "on_mouse_scroll", 600, 300, 0, -0.125)
        seen.append(player.view.hand.aim.held)
    assert len(set(seen)) == 2


def test_the_count_ends_on_a_tile_in_the_hand_and_the_caller_takes_the_card(player, user):
    game = player.begin("mini", Seat("Ann"), Seat("Bo", "quick"), count=5)
    player.start()
    assert not user.says("Ubongo!")
    user.click("T4")
    user.until(lambda: user.says("Bo: “Ubongo!”"), 300, step=0.25)
    assert user.says("5 s") and player.heard.count("ubongo") == 1
    player.until("stop", 6)
    assert user.says("Time is up!")
    player.until("over")
    assert game.scores == [0, 2] and user.says("Loses the card")
    user.click("Show solutions")
    user.wait(3, step=0.5)
    assert player.screen.scene_of(0).pieces == game.places[0].puzzle.tower.pieces


def test_when_everyone_gives_up_nobody_scores(player, user):
    game = two_people(player, "xxx")
    for second in (False, True):
        if second:
            player.start()
        user.click("Give up")
        user.click("Give up")
    player.until("over")
    assert game.scores == [0, 0] and user.says("Nobody wins this card")


def test_a_double_click_lays_a_hint_once_and_leaves_it_there(player, user):
    game = two_people(player, "xxxx/xxxx")
    hinted = player.hint().add
    user.move(player.on_card(*hinted.centres[0][:2]))
    for kind in ("press", "release", "press", "release"):  # all before the next frame
        player.screen.pointer(Pointer(kind, *user.ui.pointer, button="left"))
    assert len(game.places[0].history) == 1 and player.view.hand.aim is None

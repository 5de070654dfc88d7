"""The screen after the last round."""

from hosted import seat_people

from sim.game import saved
from sim.game.setup import Seat, Setup
from sim.match.moves import Move
from sim.room import commands
from sim.room.link import LocalLink
from sim.room.room import Room
from sim.server.invitation import Invitation
from sim.viewer.play import winners
from sim.viewer.play.saved_games import label_of


def build(room, seat, count):
    for placed in room.game.places[seat].puzzle.tower.pieces[:count]:
        room.round.match.play(seat, Move.put(placed))
        room.round.turns[seat].wait_for_rest()
    room.round.match.play(seat, Move.done())


def to_the_end(player, *counts):
    """Each seat builds so many pieces of its board's best tower."""
    for seat, count in enumerate(counts):
        if player.view.mode != "hosted":
            player.start()
        build(player.room, seat, count)
    player.until("over")
    player.user.click("Who has won?")
    player.user.click()  # a double click must not press what appears beneath it


def test_everyone_sees_their_own_tower_and_award_and_full_gems_lead_to_the_next_level(
    player, user, monkeypatch
):
    shown = set()
    monkeypatch.setattr(winners, "draw_photo", lambda window, rect, key, read: shown.add(read()))
    game = player.begin("junior", Seat("Ann"), Seat("Ben"), rounds=1)
    to_the_end(player, 8, 3)
    assert user.says("Ann wins!") and shown == {place.tower for place in game.places}
    assert user.says("The tallest tower") and len({seat.award.kind for seat in player.view.seats}) == 2
    user.click("On to level 2")
    assert player.view.setup.level == player.view.own.puzzle.level == player.shell.choices.level == 2


def test_a_hosted_table_is_offered_the_next_level_too(player, user):
    room = Room.lobby(
        Setup("junior", "person", level=3, rounds=1).completed(), user.window.worker, has_window=True
    )
    player.app.enter(LocalLink(room), Invitation(["127.0.0.1"], 8642, room.code, False))
    seat_people(room, "Zoë")
    room.send(room.host, commands.GoOn())
    user.until(lambda: room.phase == "build", step=0.25)
    to_the_end(player, 8)
    user.click("On to level 4")
    assert (room.phase, room.setup.level) == ("lobby", 4)


def test_when_nobody_has_scored_nobody_is_cheered(player, user):
    player.begin("junior", Seat("Ann"), Seat("Ben"), rounds=1)
    to_the_end(player, 0, 0)
    assert user.says("Nobody wins") and "win" not in player.heard and not user.says("On to level")
    assert label_of(saved.saved_paths()[0]).state.startswith("Nobody wins")

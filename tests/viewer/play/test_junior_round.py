"""One round of Junior or the family variant."""

import pytest

from sim.game.decks import Puzzle, find_puzzle
from sim.game.setup import Seat, Setup
from sim.parts.board import Board
from sim.viewer.play.tabletop import Tabletop


def piles(edition, *drawings):
    return {edition: [Puzzle(Board.parse(drawing), edition) for drawing in drawings]}


def lay(player, piece, x, y, z=0):
    player.user.click(piece)
    player.user.click(player.on_table((x + 0.5, y + 0.5, z)))
    player.rest()


def test_a_piece_in_the_hand_does_not_count_when_the_sand_runs_out(player, user):
    game = player.begin("junior", Seat("Ann", easy=True, hourglass=15), piles=piles("junior", "xx"))
    player.start()
    lay(player, "red-domino", 0, 0)
    user.click("blue-ell")
    user.move(player.on_table((0.5, 0.5, 1)))
    user.wait(0.5)
    place = player.screen.building.place
    assert place.hand.ghost.bottom == pytest.approx(1, abs=0.02)

    player.until("stop")
    assert user.says("Stop!") and player.heard.count("tick") == 10
    user.click()
    user.key("Return", "3")
    assert place.hand is None
    player.until("over")
    assert [placed.name for placed in game.places[0].scene.pieces] == ["red-domino"]
    assert (game.places[0].at, game.scores) == (15, [1])


def test_stacking_earns_the_gems_of_the_giraffes_field(player, user):
    game = player.begin("junior", Seat("Ann", easy=True), piles=piles("junior", "xx"))
    player.start()
    lay(player, "red-domino", 0, 0)
    user.click("blue-ell")
    user.move(player.on_table((0.5, 0.5, 1)))
    user.wait(0.5)
    hand = player.screen.building.place.hand
    for _ in range(24):
        if hand.settled_ghost().top < 3.9:
            user.key("space")
    user.click()
    player.rest()
    assert user.says("4 cubes high: 2 gems. Build 7 high to win 3!")

    user.click("Done")
    user.until(lambda: user.says("4 cubes high: 2 gems!"), step=0.1)
    assert player.screen.prizes.landed == [0]
    player.until("over")
    assert game.scores == [2] and "2" in user.ui.texts


def test_an_adult_with_a_wrong_second_storey_gets_nothing_and_sees_where(player, user):
    game = player.begin("family", Seat("Dad", adult=True), piles=piles("adult", "x/x"))
    player.start()
    lay(player, "red-domino", 0, 0)
    assert user.says("two storeys high: 2 to go")
    user.click("Done")
    assert user.says("A wrong base wins no gems")
    user.click("Stop anyway")

    user.until(lambda: user.says("No gems: 2 squares of the second storey are empty"), step=0.1)
    marks = [item.position for item in player.screen.top.items() if item.model.key == ("empty",)]
    assert [z for _, _, z in marks] == [1.5, 1.5]
    assert game.scores == [0] and "wrong" in player.heard


def test_people_take_turns_with_their_own_hourglasses_and_hidden_boards(player, user):
    seats = Seat("Ann", hourglass=15), Seat("さくら", hourglass=30, easy=True)
    game = player.begin("junior", *seats, piles=piles("junior", "xx", "xx"))
    player.start()
    assert user.says("14 s") and player.screen.top.hidden == {1}
    player.until("ready")
    user.wait(60, step=1)
    assert user.says("Your turn, さくら")

    player.start()
    assert user.says("29 s")
    lay(player, "red-domino", 0, 0)
    player.until("over")
    assert [(place.at, place.points) for place in game.places] == [(15, 0), (30, 1)]


def test_neither_a_pause_nor_a_sleeping_computer_uses_up_the_sand(player, user):
    player.begin("junior", Seat("Ann"))
    player.start()
    user.key("p")
    user.wait(200, step=1)
    user.click("Go on")
    assert user.says("89 s")
    user.wait(3600, step=3600)
    assert user.says("88 s")


def test_a_hint_marks_the_piece_that_must_come_off(player, user):
    player.begin("junior", Seat("Ann"), piles=piles("junior", "xxx/.x."))
    player.start()
    user.click("red-domino")
    user.click(player.on_table((0.5, 1.5, 0)))
    player.rest()
    assert user.says("sticks out")
    assert player.hint().remove == (0,)
    user.wait(0)
    place = player.screen.building.place
    assert user.says("must come off") and list(place.tints) == [0]

    user.click(player.on_table(place.scene.pieces[0].position))
    user.key("Escape")
    player.fill_base()
    assert place.judgement.base_ok and not place.tints
    assert player.hint().add is None


def test_a_simulated_players_tower_falls_on_screen_and_again_in_the_replay(player, user):
    clumsy = Seat("Clumsy", "eager:slip=0.5:rebuilds=0")
    game = player.begin("junior", Seat("Ann"), clumsy, rounds=1)
    player.start()
    for watching in (False, True):
        place = player.screen.top.places[1]
        user.until(lambda: user.says("Crash!"), 90, step=0.04)
        first = place.live.shown
        user.wait(0.1)
        assert place.live.shown != first and player.heard.count("fall") == 1 + watching
        player.until("over")
        assert place.judgement.height == pytest.approx(game.places[1].judgement.height, abs=1e-3)
        user.click("Who has won?")
        user.click("Watch it again")


def test_the_best_known_tower_is_built_step_by_step(player, user):
    puzzle = find_puzzle("J2-04")
    player.begin("junior", Seat("Ann", hourglass=2), piles={"junior": [puzzle]})
    player.start()
    player.until("over")
    user.click("Show the best known tower")
    best, pieces = player.screen, puzzle.tower.pieces
    user.until(lambda: best.laid == 2, step=0.25)
    user.key("Left")
    user.wait(5, step=0.5)
    assert best.place.scene.pieces == pieces[:1]
    for _ in pieces[1:]:
        user.click("Piece on ▶")
    assert user.says(f"Now {puzzle.best_height:g} cubes high")
    user.click("Back to the game")
    assert player.screen.phase == "over"


def test_a_builder_that_fails_is_reported_and_can_be_tried_again(player, user, tmp_path):
    source = "from sim.bots.builders import Builder\nclass Own(Builder):\n    def base(self, *_): return {}\n"
    (tmp_path / "own.py").write_text(source.format("1 / 0"))
    game = player.begin("junior", Seat("Own", f"{tmp_path / 'own.py'}:Own"), rounds=1)
    user.until(lambda: user.says("Own cannot play"))
    (tmp_path / "own.py").write_text(source.format("None"))
    user.click("Try again")
    player.until("over")
    assert game.over


def test_a_piece_that_falls_on_a_neighbours_board_does_not_hide_it():
    tower = find_puzzle("J1-05").tower
    top = Tabletop(Setup("junior", (Seat("Ann"), Seat("Ben"))), [tower.with_pieces(())] * 2)
    stray = tower.pieces[0].moved(dx=top.places[1].offset[0])
    top.places[0].set_scene(tower.with_pieces([stray]))
    shown = [sum(item.kind == "piece" for item in top.items(builder=seat)) for seat in (0, 1)]
    assert shown == [1, 0]

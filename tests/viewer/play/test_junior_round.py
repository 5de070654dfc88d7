"""One round of Junior or the family variant."""

import pytest

from sim.game import saved
from sim.game.decks import Puzzle, find_puzzle
from sim.game.setup import Seat
from sim.match.moves import Move
from sim.parts.board import Board
from sim.room.view import BoardView


def piles(edition, *drawings):
    return {edition: [Puzzle(Board.parse(drawing), edition) for drawing in drawings]}


def put(player, pieces):
    """By moves of the match, since the hand has tests of its own."""
    for placed in pieces:
        player.play(Move.put(placed))
    player.rest()


def test_a_piece_in_the_hand_does_not_count_when_the_sand_runs_out(player, user):
    game = player.begin("junior", Seat("Ann", easy=True, hourglass=15), piles=piles("junior", "xx"))
    player.start()
    assert player.heard == ["ubongo"]
    player.lay("red-domino", 0, 0)
    user.click("blue-ell")
    user.move(player.on_table((0.5, 0.5, 1)))
    user.wait(0.5)
    picture = player.picture
    assert picture.aim.ghost.bottom == pytest.approx(1, abs=0.02)

    player.until("stop")
    assert user.says("Stop!") and player.heard.count("tick") == 10
    user.click()
    user.key("Return", "3")
    assert picture.aim is None
    player.until("over")
    assert [placed.name for placed in game.places[0].scene.pieces] == ["red-domino"]
    assert (game.places[0].at, game.scores) == (15, [1])


def test_a_tower_is_measured_close_up_with_a_level_line_and_goes_into_the_album(player, user):
    puzzle = find_puzzle("J1-05")
    game = player.begin("junior", Seat("Ann"), piles={"junior": [puzzle]})
    player.start()
    screen, pieces = player.screen, puzzle.tower.pieces
    put(player, pieces[: puzzle.base_pieces])
    assert user.says("1 gem. Build 4 high to win 2!")
    put(player, pieces[puzzle.base_pieces :])
    assert user.says("5 gems. All pieces are used.")

    user.click("Done")
    user.until(lambda: user.says(f"{puzzle.best_height:g} cubes high: 5 gems!"), step=0.1)
    user.wait(0.5, step=0.1)
    assert screen.top.feelings.mood == "cheer" and screen.prizes.landed == [0]
    x, y, height = screen.top.top_of(0)
    top, a_cube_lower = (screen.camera.project((x, y, z))[1] for z in (height, height - 1))
    at_the_scale = screen.camera.project((screen.top.walker.x, screen.top.walker.y, height))[1]
    assert a_cube_lower - top > 45 and at_the_scale == pytest.approx(top, abs=3)
    player.until("over")
    assert game.scores == [5] and not user.says("New best!")  # there was no earlier result to beat

    user.click("Who has won?")
    user.click("Album")
    user.click("Boards")
    assert user.says("1 of 25 solved")
    user.click("Towers")
    user.click("Tower: J1-05")
    assert player.screen.turn.scene.pieces == game.places[0].scene.pieces
    user.click("Shake")
    assert not player.screen.turn.at_rest


def test_the_giraffe_winces_at_a_crash_and_the_old_height_is_not_shown(player, user):
    puzzle = find_puzzle("J1-05")
    player.begin("junior", Seat("Ann"), piles={"junior": [puzzle]})
    player.start()
    *standing, last = puzzle.tower.pieces
    put(player, standing)
    player.play(Move.put(last.moved(dx=2.5, dz=1)))
    user.until(lambda: user.says("Crash! Build it again."), 2)
    assert player.screen.top.feelings.mood == "wince" and not user.says("cubes high")


def test_an_adult_with_a_wrong_second_storey_gets_nothing_and_sees_where(player, user):
    game = player.begin("family", Seat("Dad", adult=True), piles=piles("adult", "x/x"))
    player.start()
    player.lay("red-domino", 0, 0)
    assert user.says("two storeys high: 2 to go")
    user.click("Done")
    assert user.says("A wrong base wins nothing")
    user.click("Stop anyway")
    assert user.says("Next time!") and not user.says("Done!")

    user.until(lambda: user.says("No gems: 2 squares of the second storey are empty"), step=0.1)
    marks = [item.position for item in player.screen.top.pictures[0].items() if item.model.key == ("empty",)]
    assert [z for _, _, z in marks] == [1.5, 1.5]
    assert game.scores == [0] and "wrong" in player.heard and not player.shell.profiles.everyone()


def test_people_take_turns_and_closing_in_the_second_loses_neither(player, user):
    seats = Seat("Ann", hourglass=15, easy=True), Seat("さくら", hourglass=30, easy=True)
    player.begin("junior", *seats, piles=piles("junior", "xx", "xx"))
    player.start()
    assert user.says("14 s") and [one.board.face_down for one in player.view.playing] == [False, True]
    player.lay("red-domino", 0, 0)
    player.until("ready")
    (path,) = saved.saved_paths()
    assert saved.load_game(path).places[0].done
    user.wait(60, step=1)
    assert user.says("Your turn, さくら")

    player.start()
    assert user.says("29 s")
    player.lay("red-domino", 0, 0)
    assert player.screen.closing()
    player.open()
    user.click("Go on with this game")
    assert user.says("Your turn, さくら")
    player.start()
    player.until("over")
    assert [(place.at, place.points) for place in saved.load_game(path).places] == [(15, 1), (30, 1)]


def test_a_pause_stops_the_sand_ends_with_p_and_changes_easy_mode_and_the_time(player, user):
    player.begin("junior", Seat("Ann"))
    player.start()
    user.key("p")
    user.wait(200, step=10)
    user.click("Easy mode 1: On")
    user.click("Time 1: plus")
    user.key("p")
    assert user.says("119 s") and player.picture.hand.easy
    user.wait(3600, step=3600)  # the computer slept
    assert user.says("118 s")
    user.key("F1")
    user.wait(200, step=10)
    user.click("Next page")
    assert user.says("How to play") and user.says("all boards, or your own")
    user.key("F1")
    assert user.says("118 s") and player.screen.closing()
    assert saved.load_game(saved.saved_paths()[0]).setup.seats[0] == Seat("Ann", hourglass=120, easy=True)


def test_h_gives_the_view_that_the_round_began_with(player, user):
    player.begin("junior", Seat("Ann"))
    player.start()
    first = player.screen.camera.angles
    user.key("t", "h")
    assert player.screen.camera.angles == first


def test_a_hint_marks_the_piece_that_must_come_off(player, user):
    game = player.begin("junior", Seat("Ann"), piles=piles("junior", "xxx/.x."))
    player.start()
    player.lay("red-domino", 0, 1)
    assert user.says("sticks out")
    assert player.hint().remove == (0,)
    user.wait(0)
    picture = player.picture
    assert user.says("must come off") and picture.coming_off == (0,)

    user.click(player.on_table(picture.scene.pieces[0].position))
    assert not picture.scene.pieces and picture.aim is None
    player.fill_base()
    assert picture.judgement.base_ok and not picture.coming_off
    taken = game.places[0].hints
    assert player.hint().add is None and game.places[0].hints == taken


def test_hints_can_be_limited_or_off_and_the_result_shows_who_took_them(player, user):
    player.begin("junior", Seat("Ann"), hints=0)
    player.start()
    user.key("i")
    assert not user.says("Hint") and not user.window.worker.busy

    player.begin("junior", Seat("Ann", hourglass=5), hints=1, rounds=1, level=4)
    player.start()
    assert user.says("Hint (1)")
    player.follow_hint()
    user.key("i")
    user.wait(0.2)
    assert user.says("Hint (0)") and player.view.hand.hint is None
    player.until("over")
    assert user.says("1 hint")
    user.key("Return")
    assert user.says("×1")


def test_a_simulated_players_tower_falls_on_screen_and_again_in_the_replay(player, user):
    clumsy = Seat("Clumsy", "eager:slip=0.5:rebuilds=0")
    game = player.begin("junior", Seat("Ann", hourglass=1), clumsy, rounds=1)
    player.start()
    for watching in (False, True):
        picture = player.screen.top.pictures[1]
        player.heard.clear()
        user.until(lambda: user.says("Crash!"), 90, step=0.05)
        first = picture.board.shown
        user.wait(0.05)
        assert picture.board.shown != first and "fall" in player.heard
        if watching:
            user.key("p")
            first = picture.board.shown
            user.wait(1, step=0.5)
            assert picture.board.shown == first and user.window.dialog is None
            user.key("p")
        player.hurry()
        assert picture.judgement.height == pytest.approx(game.places[1].judgement.height, abs=1e-3)
        user.click("Who has won?")
        user.wait(2, step=0.5)  # or it would be the second half of a double click
        user.click("Watch it again")


def test_the_best_known_tower_is_built_step_by_step(player, user):
    puzzle = find_puzzle("J2-04")
    player.begin("junior", Seat("Ann", hourglass=2), piles={"junior": [puzzle]})
    player.start()
    player.hurry()
    user.click("Best tower")
    best, pieces = player.screen, puzzle.tower.pieces
    user.until(lambda: best.laid == 2, step=0.25)
    user.key("Left")
    user.wait(5, step=0.5)
    assert best.picture.scene.pieces == pieces[:1]
    for _ in pieces[1:]:
        user.click("Piece on")
    assert user.says(f"Now {puzzle.best_height:g} cubes high")
    user.click("Back to the game")
    assert player.phase == "over"


def test_a_builder_that_fails_is_reported_and_can_be_tried_again(newcomer, user, tmp_path):
    source = "from sim.bots.builders import Builder\nclass Own(Builder):\n    def base(self, *_): return {}\n"
    (tmp_path / "own.py").write_text(source.format("1 / 0"))
    game = newcomer.begin("junior", Seat("Own", f"{tmp_path / 'own.py'}:Own"), rounds=1)
    preparing, shares = newcomer.screen, []
    assert user.says("Getting ready")
    user.until(lambda: shares.append(preparing.share) or user.says("Own: "))
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1
    (tmp_path / "own.py").write_text(source.format("None"))
    user.click("Try again")
    newcomer.until("over")
    assert game.over


def test_a_piece_that_falls_on_a_neighbours_board_does_not_hide_it(player):
    puzzle = find_puzzle("J1-05")
    player.begin("junior", Seat("Ann"), Seat("Ben"), piles={"junior": [puzzle] * 2})
    top, tower = player.screen.top, puzzle.tower
    top.pictures[0].show(
        BoardView.still(tower.with_pieces([tower.pieces[0].moved(dx=top.pictures[1].offset[0])]))
    )
    top.pictures[0].update(1)
    shown = [sum(item.kind == "piece" for item in top.items(builder=seat)) for seat in (0, 1)]
    assert shown == [1, 0]

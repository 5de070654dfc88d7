"""What a builder sees of their own tower."""

import math
from itertools import product

import numpy as np
import pytest

from sim.game.decks import Puzzle, find_puzzle
from sim.game.setup import Seat
from sim.match.moves import Move
from sim.parts.board import Board
from sim.parts.placed import Placed
from sim.viewer.ui.widgets import Ui


def on_stage(user, kind=None, name=None):
    return [item for item in user.window.stage._items if kind == item.kind or name == item.name]


def lay(player, pieces):
    for placed in pieces:
        player.play(Move.put(placed))
        player.rest()


def building(player, board="J1-05", *others, easy=True):
    puzzle = find_puzzle(board)
    kind = "family" if board[0] == "A" else "junior"
    seat = Seat("Ann", hourglass=600, easy=easy, adult=kind == "family")
    player.begin(kind, seat, *others, piles={puzzle.edition: [puzzle] * (1 + len(others))})
    player.start()
    return puzzle.tower.pieces


@pytest.mark.parametrize(
    ("board", "easy", "language", "size"),
    [
        ("J1-05", True, "en", (1280, 720)),
        ("J4-01", False, "de", (1280, 720)),
        ("A2-01", False, "en", (1280, 720)),
        ("A2-01", True, "de", (800, 600)),
    ],
)
def test_the_top_is_large_and_nothing_covers_it_or_an_unfilled_area(
    player, user, monkeypatch, board, easy, language, size
):
    covers, box = [], Ui.box
    monkeypatch.setattr(
        Ui, "box", lambda ui, rect, *more, **named: (covers.append(rect), box(ui, rect, *more, **named))
    )
    player.shell.speak(language)
    if size != user.ui.pixels:
        user.resize(*size)
    pieces, views = building(player, board, easy=easy), []
    picture, camera = player.picture, player.screen.camera
    for placed in (None, *pieces):
        lay(player, [placed] if placed else [])
        user.wait(1.5, step=0.5)
        covers.clear()
        user.wait(0)
        top = np.array([*picture.summit, picture.extent[1, 2]])
        wanted = [top + step for step in product((-1, 1), (-1, 1), (-1, 0, 2))] if placed else []
        if not picture.judgement.base_ok:
            wanted += [
                (x + u, y + v, 0) for x, y in picture.scene.board.squares for u in (0, 1) for v in (0, 1)
            ]
        for x, y in map(player.on_table, wanted):
            assert user.ui.rect.holds(x, y) and not any(rect.holds(x, y) for rect in covers), top
        cube = math.dist(player.on_table(top), player.on_table(top + camera.axes[0]))
        assert cube * user.ui.scale >= 32 * size[1] / 720, top
        (head,) = on_stage(user, name="head")
        assert camera.free.holds(*camera.project(head.position))
        views.append(tuple(camera.eye.round(1)))
    assert picture.judgement.height > 12 and len(set(views)) <= 5


def test_rivals_are_cards_until_the_player_asks_for_all_boards(player, user):
    building(player, "J1-05", Seat("Owl", "expert"))
    player.room.round.match.advance(90, 60)
    user.wait(0)
    assert not on_stage(user, "piece") and len(on_stage(user, "board")) == 1
    assert user.ui.texts.count("Ann") == 2 and user.ui.texts.count("Owl") == 1  # on a card, and at the board
    user.key("Tab")
    rival = player.view.playing[1].board.scene.pieces
    assert len(on_stage(user, "piece")) == len(rival) > 4 and user.ui.texts.count("Owl") == 2


def test_a_neighbours_tower_is_whole_at_the_measuring_and_the_tallest_is_crowned(player, user, monkeypatch):
    lay(player, building(player, "J1-05", Seat("Owl", "expert"))[:2])
    player.done()
    player.until("scoring")
    user.wait(2, step=0.5)
    assert player.screen.measuring.seat == 0
    assert len(on_stage(user, "piece")) == sum(len(one.board.judgement.tower) for one in player.view.playing)
    player.hurry()
    crowns = []
    monkeypatch.setattr(Ui, "icon", lambda _, rect, name, *tint: name == "crown" and crowns.append(rect))
    user.wait(0)
    (crown,) = crowns
    assert crown.holds(*player.screen.camera.project(player.screen.top.top_of(1)))


def test_the_next_gems_line_is_level_with_where_the_tower_must_reach(player, user):
    pieces = building(player)
    assert not on_stage(user, name="goal")
    lines = []
    for placed in pieces:
        lay(player, [placed])
        lines.append([goal.position[2] for goal in on_stage(user, name="goal")])
        height = player.picture.judgement.height
        assert lines[-1] == [line for line in (4, 7, 10, 13) if line > height + 0.1][:1]
    assert lines[0] and not lines[-1]


def test_a_daring_ghost_wobbles_and_worries_the_giraffe_and_the_broom_clears_a_crash(player, user):
    def wobble():
        poses = []
        for _ in range(5):
            user.wait(0.1, step=0.1)
            poses.append(on_stage(user, name="ghost")[0].position)
        return np.ptp(poses, axis=0).max(), on_stage(user, name="head")[0].model.key[1]

    *standing, last = building(player)
    user.click(standing[0].name)
    assert wobble() == (0, "watch")
    user.key("Escape")
    lay(player, standing)
    user.click(last.name)
    user.move(player.on_table((*player.picture.summit, player.picture.judgement.height)))
    swing, mood = wobble()
    assert player.picture.danger > 0.3 and swing > 0.05 and mood == "worry"

    user.key("Escape")
    player.play(Move.put(last.moved(dx=4, dz=1)))
    user.until(lambda: user.says("Crash!"), 2)
    user.click("Done")
    assert user.says("still falling")
    user.click("Build on")
    player.rest()
    tower = len(player.picture.judgement.tower)
    user.click("Sweep")
    assert len(player.picture.scene.pieces) == tower < 8 and not user.says("Sweep")
    assert sum(slot.spare for slot in player.view.hand.tray) == 8 - tower


def test_a_click_on_a_piece_that_carries_others_marks_those(player, user):
    pieces = building(player)[:3]
    lay(player, pieces)
    user.click(
        player.on_table(min(pieces[1].centres.tolist(), key=lambda at: at[2]) + np.array([0, -0.5, 0.3]))
    )
    assert len(player.picture.scene.pieces) == 3 and player.picture.coming_off == (2,)


def test_a_covered_hole_shows_through_the_piece_at_full_strength(player, user):
    player.begin("junior", Seat("Ann"), piles={"junior": [Puzzle(Board.parse("xxx/xxx"), "junior")]})
    player.start()
    twist = player.picture.scene.edition.pieces["red-twist"]
    lay(player, [Placed.at(twist, [(0, 0, 0), (1, 0, 0), (0, 0, 1), (0, 1, 1)])])
    red, green, blue = user.screenshot().getpixel(player.on_table((0.78, 1.14, 0.5)))
    assert red > 180 and blue > 100 > green and user.says("There is a hole") and user.spot("plan 0 1 0")


def test_easy_mode_shows_only_what_it_needs_and_adults_unfold_the_rest(player, user):
    def buttons():
        return {spot.name for spot in user.ui.spots} - {slot.piece.name for slot in player.view.hand.tray}

    building(player)
    user.click("red-domino")
    always = {"", "Sound", "Pause", "seat 1", "Hint", "Done"}
    assert buttons() == always | {"last fit", "next fit"} and not {"F1", "1", "8"} & set(user.ui.texts)
    building(player, easy=False)
    user.click("red-domino")
    assert buttons() == always | {"spin", "tip", "roll", "more"} and {"F1", "1", "8"} <= set(user.ui.texts)
    user.click("more")
    assert buttons() > {"spin back", "tilt", "lower"}


def test_one_person_needs_one_click_between_rounds(player, user):
    player.begin("junior", Seat("Ann", hourglass=2), rounds=2)
    player.start()
    player.until("over")
    user.click("Next round")
    user.click()
    player.until("turn", 2)
    assert player.view.round == 2

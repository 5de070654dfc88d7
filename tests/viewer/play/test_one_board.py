"""One board alone: its stars, and the ways on."""

from sim.game.decks import deck, find_puzzle
from sim.game.setup import Seat
from sim.match.moves import Move


def alone(player, puzzle):
    player.app.play_board(puzzle, Seat("Ann", easy=True))
    player.until("turn")


def test_a_tower_shows_the_star_lines_earns_its_stars_and_can_be_shown(player, user):
    puzzle = find_puzzle("J2-04")
    alone(player, puzzle)
    for placed in puzzle.tower.pieces[:4]:
        player.play(Move.put(placed))
        player.rest()
    lines = [item.position[2] for item in user.window.stage._items if item.name == "goal"]
    assert lines == list(player.view.solo.lines) and not any(text.endswith(" s") for text in user.ui.texts)
    for button in ("Start screen", "Stay", "Done", "Stop anyway"):  # a stray click does not cost the tower
        user.click(button)
    player.until("over")
    assert player.view.solo.stars == 1 and user.says("8 cubes high") and user.says("for the next star")

    user.click("Show me")
    player.until("turn")
    player.follow_the_hand(lambda: player.phase == "over")
    assert user.says(f"{puzzle.best_height:g} cubes high") and user.says("Now try it by yourself!")
    user.key("Return")
    player.until("turn")
    assert player.view.own.puzzle == puzzle and not player.view.hand.guided
    user.click("Start screen")
    assert player.phase == ""


def test_a_cards_stars_are_celebrated_once_and_lead_to_the_next_board(player, user):
    puzzle = deck("mini", "A")[0]
    alone(player, puzzle)
    for placed in puzzle.tower.pieces:
        player.play(Move.put(placed))
    player.until("over")
    user.wait(2, step=0.25)
    assert player.view.solo.stars == 3 and player.heard.count("win") == 1 and player.screen.since >= 2
    user.click("Next board")
    user.click()
    player.until("turn")
    assert player.view.own.puzzle == deck("mini", "A")[1]

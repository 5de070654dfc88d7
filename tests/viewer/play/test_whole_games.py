"""A game of each kind, from the start screen to the winners."""

import pytest

from sim.game import saved


def the_saved_game():
    (path,) = saved.saved_paths()
    return saved.load_game(path)


@pytest.mark.parametrize("kind", ["Junior", "Family"])
def test_a_person_scores_in_a_game_of_towers(player, user, kind):
    user.click(kind)
    user.click("Player 2")
    user.click("Remove")
    if kind == "Family":
        for button in ("Player 1", "Adult", "OK", "Player 2", "Child", "OK"):
            user.click(button)
    user.click("Play")
    user.click("Skip practice")
    for number in range(1, 7):
        assert user.says(f"Round {number} of 6")
        player.start()
        if number <= 2:
            player.fill_base()
        user.click("Done")
        user.click("Stop anyway")
        player.hurry()
        assert len(the_saved_game().rounds) == number
        user.click("Next round" if number < 6 else "Who has won?")

    game = the_saved_game()
    assert game.over and game.setup.kind == kind.lower()
    assert [bool(places[0].points) for places in game.rounds] == [True] * 2 + [False] * 4
    assert game.places[0].scene.edition.storeys == (2 if kind == "Family" else 1)
    assert user.says("Zebra wins!") and user.says(f"{game.scores[1]} gems")
    assert str(game.scores[0]) in user.ui.texts
    (profile,) = player.shell.profiles.everyone()
    assert (profile.name, profile.face, len(profile.bests)) == ("", "lion", 2)


def test_a_person_wins_mini_then_watches_it_and_plays_again(player, user):
    user.click("Mini")
    for button in (
        "Details",
        "side: B",
        "Count: minus",
        "Short: 4 rounds",
        "OK",
        "Player 1",
        "Handicap: On",
        "OK",
    ):
        user.click(button)
    user.click("Play")
    user.click("Skip practice")
    for _ in range(4):
        player.start()
        assert "I3" not in [spot.name for spot in user.ui.spots]
        player.fill_card()
        assert "Ubongo!" in user.ui.texts
        player.hurry()
        user.key("Return")

    game = the_saved_game()
    assert (game.setup.level, game.setup.count, game.winners, sum(game.scores)) == ("B", 25, [0], 12)
    assert user.says("You win!") and "win" in player.heard

    user.click("Watch it again")
    assert player.view.mode == "replay" and user.says("Round 1 of 4")
    for _ in range(4):
        player.until("over")
        user.key("Return")
    assert user.says("You win!")

    user.click("Play again")
    assert user.says("Round 1 of 4") and len(saved.saved_paths()) == 2

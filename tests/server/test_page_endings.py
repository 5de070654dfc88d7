"""On the page: the first lesson, one board alone, and the end of a round and of a game."""

from by_touch import alone, best_tower, fill, finish_tower, hand_of, put, turn_of
from hosted import seat_people
from phone import SMALL, until

from sim.room.commands import Finish, GoOn, Ready


def follow_the_hand(phone):
    """Tap where it points, until that has done something."""
    phone.wait_for("link.state.lesson?.slot != null")
    phone.settle()
    before = phone.state["lesson"]
    phone.wait_for("!document.getElementById('guide').getAnimations().length")
    spot = phone.ask("document.getElementById('guide').getBoundingClientRect().toJSON()")
    phone.tap((spot["x"], spot["y"]))
    until(lambda: phone.state["lesson"] != before)


def shown(phone, selector, picture):
    return phone.page.locator(f"{selector} img[src='icons/{picture}.svg']").count()


def test_the_guiding_hand_teaches_once_even_a_piece_that_was_turned_wrongly(hosting, phones):
    host = hosting(setup={"hourglass": 600, "rounds": 2})
    phone = alone(host, phones(SMALL, first_time=True))
    follow_the_hand(phone)
    for name in ("Tip over", "Spin"):
        phone.press(name)
    phone.wait_for("!link.state.lesson.cubes.length")
    while phone.state["lesson"]:
        follow_the_hand(phone)
    assert len(phone.state["pieces0"]) == 2 and host.view().playing[0].hints == 0
    host.ask(lambda room: room.send(room.seating[0].client, Finish()))
    phone.press("Next round")
    phone.wait_for("link.state.party.round === 2 && link.state.tray")
    phone.settle()
    assert not hand_of(host, 0).guided


def test_one_board_alone_gives_stars_shows_its_tower_and_leads_on(hosting, phones):
    host, phone = hosting(), phones(SMALL)
    phone.join(host.url, "Zoë")
    phone.press("One board alone")
    phone.wait_for("link.state.tray")
    board = host.view().playing[0].puzzle.board
    assert phone.state["sand"] is None
    phone.press("Done")
    assert phone.sees("The base is not right yet")
    phone.press("Stop anyway")
    phone.press("Show me")
    for _ in range(2):
        follow_the_hand(phone)
    assert host.view().playing[0].board.scene.pieces[0].cells == best_tower(host, 0)[0].cells
    host.ask(lambda room: room.send(room.seating[0].client, Finish()))
    phone.press("Again")
    phone.wait_for("link.state.tray && !link.state.lesson")
    assert host.view().playing[0].puzzle.board == board
    put(host, 0, *best_tower(host, 0))
    phone.wait_for("link.state.party.solo.stars === 3")
    finish_tower(phone)
    until(lambda: shown(phone, ".earned", "star") == 3)
    phone.press("Next board")
    phone.wait_for("link.state.tray")
    assert host.view().playing[0].puzzle.board != board
    for name in ("Back to the table", "Yes"):
        phone.press(name)
    assert phone.sees("Everyone is here")
    host.ask(lambda room: seat_people(room, "Al"))
    phone.page.get_by_text("One board alone").wait_for(state="detached")


def test_a_crown_ones_own_best_tower_an_award_and_the_next_level(hosting, phones):
    host, phone = hosting(setup={"hourglass": 600}), phones(SMALL[::-1])
    phone.join(host.url, "Zoë")
    (al,) = host.ask(lambda room: seat_people(room, "Al"))
    host.view(GoOn())
    phone.wait_for("link.state.tray")
    fill(host, 0)
    put(host, 1, *best_tower(host, 1))
    laid = host.ask(lambda room: len(turn_of(room, 0).scene.pieces))
    host.ask(lambda room: [room.send(seat.client, Finish()) for seat in room.seating])
    assert phone.sees("Who has won?")
    host.ask(lambda room: room.send(al, Ready()))
    row = "#results [aria-label='Look at Al']"
    until(lambda: shown(phone, row, "done"))
    assert shown(phone, row, "crown") == shown(phone, "#results", "crown") == 1
    assert f"{host.view().playing[1].board.judgement.height:.0f} high" in phone.page.inner_text(row)
    phone.press("Look at Al")
    until(lambda: phone.page.inner_text("#tags").strip() == "Al")
    phone.press("Who has won?")
    assert phone.sees("Al wins!") and "The tallest tower" in phone.page.inner_text(row)
    assert phone.state["view"]["seat"] == 0 and len(phone.state["pieces0"]) == laid
    phone.press("Next level")
    until(lambda: host.view().seats[0].ready)
    assert host.view(GoOn()).setup.level == 2


def test_a_card_that_failed_is_grey_and_without_a_score_nobody_wins(hosting, phones):
    host, phone = hosting("mini"), phones(SMALL)
    phone.join(host.url, "Zoë", "Easy mode")
    (al,) = host.ask(lambda room: seat_people(room, "Al"))
    host.view(GoOn())
    phone.wait_for("link.state.tray")
    phone.page.keyboard.press("Digit1")
    phone.wait_for("link.state.tray.chosen === 0")
    phone.page.evaluate(
        "dispatchEvent(new KeyboardEvent('keydown', {key: 'é', code: 'Digit2'}))"
    )  # in France
    phone.wait_for("link.state.tray.chosen === 1")
    for name in ("Lay it", "Give up", "Yes"):
        phone.press(name)
    host.ask(lambda room: room.send(al, Finish()))
    assert phone.sees("Who has won?") and phone.state["pieces0"][0][1] == "failed"
    until(lambda: shown(phone, "#tags", "flag"))
    host.view(GoOn())
    assert phone.sees("Nobody wins this time.") and not phone.page.locator("#shower img").count()
    assert "win" not in [name for _, name in phone.state["sounds"]]

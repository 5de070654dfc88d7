"""The page in real Chromium. The tests read the host's state to decide what to do, and act by touch alone."""

import threading
from contextlib import contextmanager
from io import BytesIO

import numpy as np
import pytest
from by_touch import alone, answered, drag_tile, finish_tower, held, is_filled, tap_hint, turn_of, wanted_next
from hosted import seat_people
from phone import PHONE, SMALL, until
from PIL import Image

from sim.game.seats import Seat
from sim.room.commands import Free, GiveToBot, GoOn, Pause


def seat_two(host, phones, *second_chooses):
    zoe, dad = phones(SMALL), phones(SMALL[::-1])
    zoe.join(host.url, "Zoë", "Frog", "Easy mode")
    dad.join(host.url, "Dad", *second_chooses)
    for phone in (zoe, dad):
        phone.press("Everyone is here")
    for phone in (zoe, dad):
        phone.wait_for("link.state.tray")
    return zoe, dad


def states(host):
    return [(seat.name, seat.state) for seat in host.view().seats]


@contextmanager
def silent(host):
    """The host answers nothing meanwhile."""
    both = threading.Barrier(2)
    threading.Thread(target=host.ask, args=[lambda room: (both.wait(), both.wait())]).start()
    both.wait()
    try:
        yield
    finally:
        both.wait()


def replayed_scores(host, ubongo):
    host.close()
    return ubongo("replay", host.view().path, "--json").records[-1]["scores"]


def see_the_winners(host, *players):
    for phone in players:
        phone.press("Who has won?")
    for phone in players:
        phone.sees("Play again")
    scores = host.ask(lambda room: room.game.scores)
    assert sorted(map(int, players[0].page.locator(".total").all_inner_texts())) == sorted(scores)
    return scores


def reload_and_lose_nothing(phone, seat):
    before = phone.state
    phone.page.reload()
    phone.wait_for("link.state.tray")
    after = phone.state
    assert after["you"] == before["you"] and after["tray"]["pieces"] == before["tray"]["pieces"]
    assert after[f"pieces{seat}"] == before[f"pieces{seat}"] != []


@pytest.mark.parametrize(("kind", "rounds"), [("junior", 2), ("family", 1)])
def test_two_phones_and_a_bot_build_towers(hosting, phones, ubongo, kind, rounds):
    host = hosting(kind, "person,careful", setup={"rounds": rounds, "hourglass": 600})
    zoe, dad = seat_two(host, phones, "Adult" if kind == "family" else "Child")
    for round_number in range(1, rounds + 1):
        for phone in (zoe, dad) if round_number > 1 else ():
            phone.press("Next round")
        dad.wait_for(f"link.state.tray && link.state.party.round === {round_number}")
        tap_hint(host, dad, 1)
        if round_number == 1:
            wanted_next(host, 1)
            reload_and_lose_nothing(dad, 1)
        while not (is_filled(host, 0) and is_filled(host, 1)):
            for seat, phone in enumerate((zoe, dad)):
                if not is_filled(host, seat):
                    tap_hint(host, phone, seat)
        spare = next(piece["name"] for piece in zoe.state["tray"]["pieces"] if piece["spare"])
        laid = zoe.state["party"]["seats"][0]["laid"]
        zoe.tap(zoe.slot(spare))
        zoe.wait_for("link.state.hand.ghost.length")
        zoe.press("Lay it")
        zoe.wait_for(f"link.state.party.seats[0].laid > {laid}")
        finish_tower(zoe)
        finish_tower(dad)
    scores = see_the_winners(host, zoe, dad)
    assert any(url.endswith("gem.wav") for url in zoe.requests)
    assert min(scores[:2]) >= rounds and len(scores) == 3
    assert replayed_scores(host, ubongo) == scores


def test_two_phones_and_a_bot_race_in_mini(hosting, phones, ubongo):
    host = hosting("mini", "person,slow", setup={"count": 600})
    zoe, dad = seat_two(host, phones)
    drag_tile(host, dad, 1)
    dad.wait_for("link.state.pieces1.length")
    reload_and_lose_nothing(dad, 1)
    while not is_filled(host, 0):
        tap_hint(host, zoe, 0)
    dad.wait_for("link.state.party.caller !== null && link.state.sand.whole === 600")
    while not is_filled(host, 1):
        drag_tile(host, dad, 1)
    scores = see_the_winners(host, zoe, dad)
    assert min(scores[:2]) >= 1
    assert replayed_scores(host, ubongo) == scores


def test_a_piece_is_dragged_turned_laid_and_taken_by_finger(hosting, phones):
    host = hosting(setup={"hourglass": 600})
    phone = alone(host, phones(SMALL))
    x, y = max(host.ask(lambda room: turn_of(room, 0).scene.board.squares))
    finger = phone.finger_for((x + 0.5, y + 0.5, 0))
    phone.drag(phone.slot("red-domino"), finger)
    answered(phone)
    ghost = held(host, 0).ghost
    assert (x, y, 0) in ghost.cells
    assert phone.spot_of((x + 0.5, y + 0.5, 0))[1] < finger[1] - 40  # the finger hides nothing
    phone.settle()
    phone.tap(phone.spot_of(held(host, 0).hover.position))
    until(lambda: held(host, 0).ghost.lie.stance != ghost.lie.stance)
    ghost = held(host, 0).ghost
    phone.press("Lay it")
    phone.wait_for("link.state.pieces0.length")
    assert phone.state["pieces0"][0][2] == pytest.approx(ghost.position, abs=0.02)
    phone.settle()
    phone.tap(phone.spot_of(ghost.position))
    phone.wait_for("link.state.tray.chosen === 0 && !link.state.pieces0.length")
    phone.drag(finger, phone.slot("red-domino"))
    phone.wait_for("link.state.tray.chosen === null")

    around = phone.ask("picture.camera.around")
    phone.drag((100, 200), (200, 200))
    phone.touch("touchStart", (140, 200), (180, 200))
    phone.touch("touchMove", (110, 200), (210, 200))
    phone.touch("touchEnd")
    phone.wait_for(f"picture.camera.around < {around - 20} && picture.camera.zoom > 2")
    assert phone.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]


def test_the_held_piece_follows_the_finger_before_the_host_answers(hosting, phones):
    host = hosting(setup={"hourglass": 600})
    phone = alone(host, phones(SMALL))
    phone.drag(phone.slot("red-domino"), (120, 280), lift=False)
    answered(phone)
    phone.settle()
    where = "picture.camera.project(picture.drawn.get('held')[2])[0]"
    before, answer = phone.ask(where), phone.state["hand"]
    with silent(host):
        phone.touch("touchMove", (200, 280))
        phone.wait_for(f"{where} > {before + 70}")
        assert phone.state["hand"] == answer
    phone.wait_for(f"link.state.hand.n > {answer['n']}")


def test_the_picture_shows_the_board_and_every_target_is_large(hosting, phones):
    host = hosting(setup={"hourglass": 600})
    phone = alone(host, phones(sharpness=1))
    x, y = min(host.ask(lambda room: turn_of(room, 0).scene.board.squares))
    for size in (PHONE, PHONE[::-1]):
        phone.turn_to(size)
        phone.wait_for(f"picture.stage.canvas.width === {size[0]}")
        phone.settle()
        picture = Image.open(BytesIO(phone.page.screenshot())).convert("RGB")
        white, card = (
            picture.getpixel(phone.spot_of(p)) for p in ((x + 0.17, y + 0.17, 0), (x - 0.12, y + 0.5, 0))
        )
        assert min(white) > 200 and card[0] < 120
        boxes = [target.bounding_box() for target in phone.page.get_by_role("button").all()]
        corners = np.array(
            [(box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]) for box in boxes]
        )
        assert (corners[:, 2:] - corners[:, :2]).min() >= 44
        assert corners.min() >= 0 and (corners[:, 2:] <= size).all()


def test_a_watcher_types_the_code_reads_german_and_sees_names_as_text(hosting, phones):
    host = hosting()
    player, watcher = phones(SMALL), phones(SMALL, locale="de-AT")
    player.join(host.url, "<img src=x>&amp;")
    watcher.page.goto(host.url.split("#")[0])
    watcher.page.get_by_role("textbox").fill(f"{(int(host.code) + 1) % 10**6:06d}")
    assert watcher.sees("Das ist nicht der Code.")
    watcher.page.get_by_role("textbox").fill(host.code)
    watcher.press("Nur zuschauen")
    assert watcher.sees("<img src=x>&amp;")
    player.press("Everyone is here")
    watcher.wait_for("link.state.party.phase === 'build' && link.state.view.seat === null")
    assert watcher.page.locator(".seat .name").all_inner_texts() == ["<img src=x>&amp;"]

    player.ask("link.socket.close()")  # as when the phone has slept
    assert player.sees("Your seat is kept for you.")
    player.wait_for("link.online && link.state.tray")
    host.close()
    assert player.sees("The table is closed")
    sockets, asked = [], len(player.requests)
    player.page.on("websocket", sockets.append)
    until(lambda: player.ask("true") and len(player.requests) >= asked + 2)
    assert sockets == []  # each one that failed would make Firefox wait longer


def test_a_new_tab_returns_to_the_seat_and_a_laptop_plays_with_its_mouse(hosting, phones):
    host, laptop = hosting(setup={"hourglass": 600}), phones((700, 400), touch=False)
    laptop.page.goto(host.url)
    laptop.page.locator("button.primary").click()
    laptop.page.get_by_text("Everyone is here").click()
    first_tab, laptop.page = laptop.page, laptop.context.new_page()
    laptop.page.goto(host.url)
    first_tab.get_by_text("You are playing on another page").wait_for()
    laptop.wait_for("link.state.tray")
    laptop.page.mouse.click(*laptop.slot("red-domino"))
    laptop.wait_for("link.state.hand.held")
    laptop.settle()
    x, y = max(host.ask(lambda room: turn_of(room, 0).scene.board.squares))
    laptop.page.mouse.click(*laptop.spot_of((x + 0.5, y + 0.5, 0)))
    laptop.wait_for("link.state.pieces0.length")
    assert (x, y, 0) in host.ask(lambda room: turn_of(room, 0).scene.pieces[0].cells)


def test_an_old_browser_and_a_page_of_another_version_get_a_plain_message(hosting, phones, monkeypatch):
    host = hosting()
    old, stale = phones(SMALL), phones(SMALL)
    old.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    old.page.goto(host.url)
    assert old.sees("It needs WebGL 2.")
    monkeypatch.setattr("sim.server.messages.VERSION", 2)
    stale.page.goto(host.url)
    assert stale.sees("This page is from another version")


def test_an_open_form_keeps_a_seat_its_text_and_the_focus_while_others_come(hosting, phones):
    host, phone = hosting(), phones(SMALL)
    phone.page.goto(host.url)
    phone.press("Frog")
    phone.page.get_by_role("textbox").tap()
    phone.page.keyboard.type("Maximiliane ")
    until(lambda: states(host) == [("Maximiliane", "choosing")])
    others = [Seat("Al", face="lion"), Seat("Bo", face="frog"), "Cy", "Di"]
    host.ask(lambda room: room.disconnect(seat_people(room, *others)[0]))
    assert phone.sees("Who are you?")
    phone.page.keyboard.type("Wilhelmine von Ubongo")
    assert phone.page.locator(".faces button:disabled").count() == 3
    assert phone.page.get_by_role("button", name="Lion").is_disabled()
    phone.press("Play")
    until(lambda: states(host)[0] == ("Maximiliane Wilhelmine v", "present"))
    assert host.view().seats[0].face == "frog"
    phone.press("Change")
    until(lambda: states(host)[0][1] == "choosing")
    phone.press("Just watch")
    until(lambda: len(states(host)) == 3)
    phone.press("Play")
    phone.press("Al")
    until(lambda: [state for _name, state in states(host)] == ["present"] * 3)
    assert phone.state["party"]["seats"][0]["face"] == "lion"


def test_play_that_is_pressed_on_a_dead_connection_is_done_once_it_is_back(hosting, phones):
    host, phone = hosting(), phones()
    phone.page.goto(host.url)
    phone.page.get_by_role("textbox").fill("Zoë")
    phone.ask("void (link.socket.send = () => {})")
    phone.press("Play")
    assert phone.state["you"]["seat"] is None
    phone.ask("link.lost()")
    assert phone.sees("Everyone is here")
    assert [(seat.name, seat.state) for seat in host.view().seats] == [("Zoë", "present")]


def test_a_phone_changes_the_game_and_removes_those_who_are_not_there(hosting, phones):
    host, phone = hosting(players="Al=person,Zoë=person,Bo=person", fixed=True), phones(SMALL)
    host.ask(lambda room: room.disconnect(*seat_people(room, "Al")))
    phone.page.goto(host.url)
    for name in ("Zoë", "Remove Bo", "Remove Al"):
        phone.press(name)
    for name in ("Choose the game", "Mini", "Side B", "4 rounds", "OK", "Everyone is here"):
        phone.press(name)
    phone.wait_for("link.state.tray")
    setup = host.view().setup
    assert (setup.kind, setup.level, setup.rounds) == ("mini", "B", 4)
    assert [seat.name for seat in setup.seats if seat.bot is None] == ["Zoë"]


def test_a_latecomer_is_told_why_and_takes_a_seat_that_is_given_up(hosting, phones, monkeypatch):
    host, late = hosting(setup={"hourglass": 600}), phones(SMALL)
    host.ask(lambda room: seat_people(room, "Al", "Bo", "Cy", "Di"))
    late.page.goto(host.url)
    assert late.sees("All seats are taken.")
    host.view(GoOn())
    assert late.sees("This game has begun.")
    late.press("Just watch")
    host.ask(lambda room: room.disconnect(room.seating[1].client))
    host.view(Free(1))
    late.press("Play")
    late.press("Bo")
    late.wait_for("link.state.tray")
    monkeypatch.setattr("hosted.WorkerInThisProcess.poll", lambda self: None)  # a plan would stall the host
    host.view(GiveToBot(1))
    assert late.sees("The computer is playing for you.")
    late.press("Play myself")
    late.wait_for("link.state.tray")

    host.ask(lambda room: room.disconnect(room.seating[0].client))
    host.view(Pause(until_all_are_back=True))
    assert late.sees("Waiting for Al")
    late.press("Language")
    late.wait_for("link.state.party.seats[0].status[1] === 'Weg'")
    late.ask("link.send({type: 'hint'})")  # as a key does, which no sheet covers
    assert late.sees("Das Spiel macht Pause.")
    for name in ("Nicht warten", "Spiel verlassen", "Ja"):
        late.press(name)
    until(lambda: states(host)[1] == ("Bo", "left") and not host.view().paused)


def test_a_page_plays_new_sounds_but_none_from_before_it_came(hosting, phones):
    host, phone = hosting(), phones(SMALL)
    host.ask(lambda room: (room.view(room.host), seat_people(room, "Al"), room.view(room.host)))
    phone.page.goto(host.url)
    phone.press("Just watch")
    phone.ask("link.socket.close()")
    assert phone.sees("Looking for the table")
    phone.wait_for("link.online && link.state.sounds.length")
    host.view(GoOn())
    until(lambda: phone.ask("true") and any(url.endswith("ubongo.wav") for url in phone.requests))
    assert not any(url.endswith("base.wav") for url in phone.requests)

"""Seats that survive a family: people who come, go, change their minds and lose their browsers."""

import pytest
from hosted import begin, finish, kill, names_at, pass_time, refusal, resume, room_for, room_with, seat_people

from sim.cli.commands.host import _resumed_room
from sim.game.saved import load_game
from sim.game.seats import Seat
from sim.room.commands import (
    Configure,
    Free,
    GiveToBot,
    GoOn,
    Join,
    Leave,
    Ready,
    Refused,
    Watch,
)
from sim.room.live_round import COUNTDOWN
from sim.room.seating import BAD_NAME, BEGUN, CHOOSING, FULL, plain_name
from sim.room.waiting import PATIENCE
from sim.support.errors import InputError

FOUR = "person,person,person,person"


def all_ready(room, pages):
    for page in pages:
        room.send(page, Ready())
    pass_time(room, COUNTDOWN + 1)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Zoe\u0308 ", "Zoë"),
        ("a\x1b[2J\nb", "a [2J b"),
        ("\u202eabc", "abc"),
        ("<b>👩\u200d🚀", "<b>👩\u200d🚀"),
    ],
)
def test_a_name_is_plain_text_on_one_line(typed, name):
    assert plain_name(typed) == name


@pytest.mark.parametrize("typed", ["", " \n", "\u200d", "x" * 25])
def test_a_name_that_cannot_be_shown_is_refused(typed):
    with pytest.raises(Refused):
        plain_name(typed)


def test_simulated_players_give_way_and_equal_names_are_told_apart():
    room, _ = room_with("Zoë", "Zoë", players="child,careful,eager")
    assert names_at(room) == ["Zoë", "Zoë 2", "Monkey", "Zebra"]
    *_, fifth = seat_people(room, "C", "D", "Fifth")
    assert refusal(room, fifth) == FULL


def test_kept_seats_go_to_those_whom_they_name_with_their_hourglass():
    room, (dad, _) = room_with("Dad", "zoë", players="Zoë=person+120s,person,eager", fixed=True)
    assert names_at(room) == ["zoë", "Dad", "Cheetah"]
    assert [seat.player.hourglass for seat in room.seating] == [120, None, None]
    room.send(dad, Watch())
    assert names_at(room) == ["zoë", "", "Cheetah"] and room.seating.has_room


def test_a_kept_hourglass_goes_to_its_name_whoever_begins_to_type_first():
    room = room_for(players="Zoë=person+120s,Dad=person", fixed=True)
    pages = {"Dad": room.connect(), "Zoë": room.connect()}
    for letters in (1, 3):
        for name, page in pages.items():
            room.send(page, Join(name[:letters], draft=letters < 3))
    assert {seat.name: seat.hourglass for seat in begin(room).game.setup.seats} == {"Zoë": 120, "Dad": None}


@pytest.mark.parametrize("others", ["A", "ABD"])
def test_someone_who_rejoins_the_lobby_from_another_browser_has_their_seat_back(others):
    room, (cy, *_) = room_with("Cy", *others)
    room.disconnect(cy)
    again = room.connect()
    for draft in (True, False):
        room.send(again, Join("cy ", draft=draft))
    assert names_at(room) == ["cy", *others] and room.seat_of(again) == 0 and refusal(room, again) is None
    assert room.seat_of(room.connect(cy.secret)) is None


def test_a_player_who_has_left_is_not_dealt_into_the_next_game():
    room, pages = room_with("A", "B", "C", "D", players=FOUR, fixed=True)
    begin(room)
    room.disconnect(pages[1])
    room.send(pages[2], Watch())
    finish(room, pages[::3])
    for _ in range(2):
        room.send(room.host, GoOn())
    assert names_at(room) == ["A", "D"]
    room.disconnect(pages[3])
    room.send(pages[0], Free(1))
    all_ready(room, pages[:1])
    assert [seat.name for seat in room.game.setup.seats] == ["A"]


@pytest.mark.parametrize("how", ["change", "change and reload", "type"])
def test_the_start_waits_for_someone_who_changes_or_types(how):
    room, pages = room_with("A", "B", "C")
    late = room.connect()
    room.send(late, Join("D", draft=how == "type"))
    if how != "type":
        room.send(late, Leave())
    if how == "change and reload":
        room.disconnect(late)
        late = room.connect()
    all_ready(room, pages)
    pass_time(room, PATIENCE, 1)
    room.send(late, Join("D", "frog"))
    all_ready(room, [late])
    assert [seat.name for seat in room.game.setup.seats] == list("ABCD") and room.seat_of(late) == 3


def test_a_form_that_is_left_open_does_not_stop_the_start_for_ever():
    room, pages = room_with("A")
    room.send(room.connect(), Join("B", draft=True))
    all_ready(room, pages)
    pass_time(room, CHOOSING, 1)
    assert names_at(room) == ["A"] and room.game is not None


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("newcomers", ["", "E"])
def test_a_seat_that_is_freed_in_a_full_lobby_can_be_taken_and_does_not_stop_the_start(fixed, newcomers):
    room, pages = room_with(*"ABCD", players=FOUR, fixed=fixed)
    room.disconnect(pages.pop(1))
    room.send(room.host, Free(1))
    all_ready(room, pages + seat_people(room, *newcomers))
    assert [seat.name for seat in room.game.setup.seats] == list("ACD" + newcomers)


def test_someone_who_has_watched_takes_a_freed_seat():
    room, (_, gone, watcher) = room_with("A", "B", "C")
    room.send(watcher, Watch())
    begin(room)
    room.disconnect(gone)
    room.send(room.host, Free(1))
    assert room.seat_of(room.connect(gone.secret)) is None
    room.send(watcher, Join("C", seat=1))
    assert room.view(watcher).hand is not None and names_at(room) == ["A", "B"]


def test_after_a_resume_at_another_address_the_players_have_their_seats_without_secrets(tmp_path):
    room, _ = room_with("A", "B", path=tmp_path / "game.json")
    begin(room)
    again = resume(kill(room))
    by_name, by_seat = again.connect(), again.connect()
    again.send(by_name, Join("b"))
    again.send(by_seat, Join("", seat=0))
    pass_time(again, COUNTDOWN + 1)
    assert [again.seat_of(page) for page in (by_seat, by_name)] == [0, 1] and again.phase == "build"


@pytest.mark.parametrize("kind", ["junior", "mini"])
@pytest.mark.parametrize("killed", [False, True])
def test_a_phone_that_returns_after_the_last_round_sees_the_results_and_the_winners(kind, killed, tmp_path):
    room, pages = room_with("A", "B", kind=kind, path=tmp_path / "game.json")
    begin(room)
    room.disconnect(pages[1])
    room.send(room.host, GiveToBot(1))
    finish(room, pages[:1])
    scores, winners = room.game.scores, room.game.winners
    room.disconnect(pages[0])
    room = resume(kill(room)) if killed else room
    back = room.connect(pages[1].secret)
    view = room.view(back)
    assert (view.phase, view.seat, [seat.score for seat in view.seats]) == ("measure", 1, scores)
    all_ready(room, [back])
    view = room.view(back)
    assert view.phase == "winners" and [n for n, seat in enumerate(view.seats) if seat.wins] == winners == [1]


def test_a_game_that_is_being_played_is_refused_to_a_second_host(tmp_path):
    path = tmp_path / "game.json"
    room, pages = room_with("A", path=path)
    begin(room)
    room.saver.wait()
    for second in (lambda: resume(path), lambda: room_for(path=path)):
        with pytest.raises(InputError, match="being played already"):
            second()
    finish(room, pages)
    room.close()
    assert load_game(path).over


def test_the_second_game_of_an_evening_is_named_and_is_resumed_by_the_first_ones_name(tmp_path):
    path = tmp_path / "game.json"
    room, pages = room_with("A", path=path)
    begin(room)
    finish(room, pages)
    for _ in range(2):
        room.send(room.host, GoOn())
    seed = begin(room).game.setup.seed
    assert kill(room) == room.view(room.host).path == tmp_path / "game-2.json"
    again = _resumed_room(path, None, None, False, None)(room.worker)
    assert again.game.setup.seed == seed and again.seat_of(again.connect(pages[0].secret)) == 0


def test_no_two_players_have_the_same_face():
    room, pages = room_with(Seat("A", face="frog"), Seat("B", face="frog"), Seat("C", face="lion"))
    room.send(pages[0], Join("A", "lion"))
    faces = [seat.face for seat in room.view(room.host).seats]
    assert faces[0] == "frog" and len(set(faces)) == 3


def test_every_refusal_reaches_its_person_alone_with_the_true_reason():
    room = room_for(players="person,person,eager", fixed=True)

    def told(page, command):
        before = room.view(page).refusal
        room.send(page, command)
        assert room.view(page).refusal != before and refusal(room, bystander) is None
        return refusal(room, page)

    stranger, bystander = room.connect(), room.connect()
    assert told(room.host, GoOn()) == "Nobody has joined yet."
    player, _ = seat_people(room, "A", "B")
    assert told(stranger, Join(" ")) == BAD_NAME
    assert told(stranger, Join("C")) == told(stranger, Join("C")) == FULL
    assert (
        told(stranger, Free(0))
        == told(stranger, Configure("mini"))
        == "Only the players can change the table."
    )
    assert told(player, Configure(level="B")) == "This game cannot be played that way."
    assert told(player, Free(1)) == "That player is here, so the seat is not free."
    assert told(player, Free(3)) == "Nobody has that seat."
    assert told(room.host, GiveToBot(0)) == "No game is under way."
    begin(room)
    assert told(stranger, Join("C")) == told(stranger, Join("C", seat=3)) == BEGUN
    assert told(stranger, Join("C", seat=1)) == "Someone is playing in that seat."
    assert (
        told(player, Leave()) == told(player, Configure(level=2)) == "That can only be changed before a game."
    )
    assert told(room.host, GoOn()) == "The round has not ended yet."

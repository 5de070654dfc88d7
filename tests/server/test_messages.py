import json
import math
import re
from pathlib import Path
from typing import get_args

import pytest
from guest import from_above
from hosted import begin, pass_time, room_for, seat_people
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.game.saved import load_game
from sim.game.seats import Seat
from sim.match.moves import Move
from sim.parts.placed import Placed
from sim.room.commands import Tap, Way
from sim.server import messages
from sim.server.messages import SentAway, read_hello, read_message
from sim.server.page_files import PAGE_FOLDER
from sim.server.parts import Parts

KINDS = [kind.__struct_config__.tag for kind in get_args(messages.Message)]
FIELDS = sorted({name for kind in get_args(messages.Message) for name in kind.__struct_fields__})
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=4)

NEAR = st.floats(-4, 8)
ANYWHERE = st.tuples(*[st.floats(-10_000, 10_000)] * 3)
RAYS = st.builds(from_above, NEAR, NEAR) | st.fixed_dictionaries(
    {"start": ANYWHERE, "along": ANYWHERE.filter(lambda along: math.hypot(*along) > 1)}
)
GESTURES = st.one_of(
    st.builds(lambda kind, ray: {"type": kind, **ray}, st.sampled_from(["point", "tap", "take"]), RAYS),
    st.builds(lambda piece: {"type": "choose", "piece": piece}, st.integers(0, 8)),
    st.builds(lambda way: {"type": "turn", "way": way}, st.sampled_from(get_args(Way))),
    st.sampled_from(
        [{"type": "lay"}] * 4 + [{"type": "back"}, {"type": "hint"}, {"type": "sweep"}, {"type": "teach"}]
    ),
)


@given(st.text(max_size=40))
def test_any_text_is_read_or_refused(text):
    for read in (read_hello, read_message):
        with pytest.raises(SentAway):
            read(text)


@given(st.sampled_from(KINDS), st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=3))
def test_a_message_that_is_accepted_says_what_was_sent(kind, fields):
    try:
        message = read_message(json.dumps({"type": kind, **fields}))
    except SentAway as refusal:
        assert refusal.reason == "message"
    else:
        assert {name: getattr(message, name) for name in fields} == fields


@given(st.lists(st.floats(), min_size=6, max_size=6))
def test_a_ray_is_finite_and_of_length_one_or_refused(numbers):
    try:
        ray = read_message(json.dumps({"type": "tap", "start": numbers[:3], "along": numbers[3:]})).ray
    except SentAway:
        assert not all(abs(number) <= 10_000 for number in numbers) or math.hypot(*numbers[3:]) < 0.5
    else:
        assert math.hypot(*ray.along) == pytest.approx(1) and all(map(math.isfinite, ray.start))


@pytest.mark.parametrize("kind", ["junior", "mini"])
@settings(max_examples=12)
@given(easy=st.booleans(), gestures=st.lists(GESTURES, min_size=25, max_size=40))
def test_any_gestures_leave_a_game_that_replays_and_touch_no_other_seat(kind, tmp_path, easy, gestures):
    room = room_for(kind, path=tmp_path / "game.json")
    page, _ = seat_people(room, Seat("A", easy=easy), "B")
    match, sender = begin(room), Parts()
    for gesture in gestures:
        room.send(page, read_message(json.dumps(gesture)))
        pass_time(room, 0.05, 0.05)
        parts = {name: json.loads(part) for name, part in sender.for_page(room.view(page), 0, 0).items()}
        assert len(parts["pieces0"]) == len(match.turns[0].scene.pieces)
        for _, _, position, turn in [*parts["pieces0"], *filter(None, [parts["hand"]["held"]])]:
            assert max(map(abs, position)) < 100 and math.hypot(*turn) == pytest.approx(1, abs=0.01)
    room.close()
    assert not match.game.places[1].history
    assert load_game(room.saver.path).places[0].history == match.game.places[0].history


def test_the_page_and_the_manual_have_this_version_and_these_messages():
    reference = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    manual = reference.split("\n## Messages")[1]
    assert f"VERSION = {messages.VERSION};" in (PAGE_FOLDER / "messages.js").read_text(encoding="utf-8")
    assert f"version {messages.VERSION}" in manual
    assert [name for name in (*KINDS, *FIELDS, *get_args(messages.Reason)) if f"`{name}`" not in manual] == []
    scripts = "".join(path.read_text(encoding="utf-8") for path in PAGE_FOLDER.glob("*.js"))
    assert set(re.findall(r'type: "(\w+)"', scripts)) == {"hello", *KINDS}


def test_a_covered_hole_gets_its_mark_and_a_plan_and_what_must_come_off_is_marked():
    room = room_for()
    (page,) = seat_people(room, "A")
    match, sender = begin(room), Parts()
    scene = match.turns[0].scene
    domino, corner = (next(p for p in scene.spares if p.name == n) for n in ("red-domino", "green-corner"))
    squares = scene.board.squares
    x, y = next((x, y) for x, y in sorted(squares) if (x + 1, y) in squares)
    match.play(0, Move.put(Placed.at(corner, [(x, y, 0), (x, y, 1), (x + 1, y, 1)])))
    match.play(0, Move.put(Placed.at(domino, [(x, y, 2), (x, y, 3)])))
    pass_time(room, 2)
    room.send(page, Tap((x + 0.5, y - 9, 0.5), (0, 1, 0)))
    parts = {name: json.loads(part) for name, part in sender.for_page(room.view(page), 0, 0).items()}
    assert [at for _, style, at, _ in parts["tray"]["marks"] if style == "covered"] == [
        [x + 1.5, y + 0.5, 0.5]
    ]
    (plan,) = parts["tray"]["plans"]
    assert [x, y, corner.colour] in plan and [x + 1, y, None] in plan and len(plan) == len(squares)
    assert [style for _, style, _, _ in parts["pieces0"]] == ["piece", "unwanted"]

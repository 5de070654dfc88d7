"""At any size and in each language, a builder sees the area until it is full, and then the top."""

from itertools import product

import pytest
from by_touch import best_tower, fill, is_filled, put, turn_of, wanted_next
from hosted import seat_people
from phone import SMALL, TABLET

from sim.room.commands import AskHint, Back, Choose, GoOn, Teach

SIZES = SMALL, (360, 640), (640, 360), TABLET
SPEAK = """(async (language) => {
    const before = link.state.words.prompt[1];
    await (await import('./words.js')).speak(language);
    link.send({type: 'speak', language});
    while (link.state.words.prompt[1] === before) {
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
})"""
# The guiding hand is left out, since it is meant to point at the area.
IN_THE_WAY = """((points) => {
    picture.paint(Infinity);
    const painted = (one) => one.matches('img, canvas, button, .pill, .dial')
        || getComputedStyle(one).backgroundColor !== 'rgba(0, 0, 0, 0)';
    const covers = [...document.querySelectorAll('body *:not(#picture, #guide *)')].filter(
        (one) => one.checkVisibility({visibilityProperty: true}) && painted(one));
    const spots = points.map((point) => picture.camera.project(point));
    const [xs, ys] = [0, 1].map((axis) => spots.map((spot) => spot[axis]));
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) return ['the edge of the screen'];
    return covers.filter((one) => {
        const box = one.getBoundingClientRect();
        return box.left < right && box.right > left && box.top < bottom && box.bottom > top;
    }).map((one) => one.outerHTML.slice(0, 80));
})"""


def what_matters(host):
    """The corners of the area, or of the tower's highest cube."""
    scene = host.ask(lambda room: turn_of(room, 0).scene)
    if not is_filled(host, 0):
        return list(product((0, scene.board.width), (0, scene.board.depth), (0,)))
    x, y, z = max((cube for placed in scene.pieces for cube in placed.centres.tolist()), key=lambda c: c[2])
    return list(product((x - 0.5, x + 0.5), (y - 0.5, y + 0.5), (z - 0.5, z + 0.5)))


@pytest.mark.parametrize("kind", ["family", "mini"])
def test_nothing_opaque_covers_what_is_being_built(hosting, phones, kind):
    host, phone = hosting(kind, setup={"hourglass": 600, "count": 600}), phones(SMALL, sharpness=0.1)
    phone.page.add_init_script("localStorage['ubongo.adult'] = 'true'")
    phone.join(host.url, "Maximiliane")
    phone.ask("void (picture.stage.paint = () => {})")  # only the camera matters, and painting is slow
    host.ask(lambda room: seat_people(room, "Grandmother", "Christopher", "Wilhelmine"))
    host.view(GoOn())
    phone.wait_for("link.state.tray")

    def check(seen, *commands):
        host.ask(lambda room: [room.send(room.seating[0].client, command) for command in commands])
        phone.wait_for(seen)
        points = [list(point) for point in what_matters(host)]
        for size, (before, after) in zip(SIZES, [("en", "de"), ("de", "en")] * 2, strict=True):
            phone.turn_to(size)
            phone.wait_for(f"innerWidth === {size[0]} && innerHeight === {size[1]}")
            assert phone.ask(f"{IN_THE_WAY}({points})") == [], (seen, size, before)
            phone.ask(f"{SPEAK}('{after}')")
            assert phone.ask(f"{IN_THE_WAY}({points})") == [], (seen, size, after)

    pieces = best_tower(host, 0) if kind == "family" else [wanted_next(host, 0)]
    slot = [piece["name"] for piece in phone.state["tray"]["pieces"]].index(pieces[0].name)
    check("link.state.lesson?.cubes.length === 0 && link.state.lesson.slot !== null", Teach())
    check("link.state.hand.held", Choose(phone.state["lesson"]["slot"]))
    put(host, 0, pieces[0])
    check("link.state.pieces0.length && !link.state.hand.held", Back())
    if kind == "mini":
        fill(host, 1)
        check("link.state.party.caller === 1")
        return
    put(host, 0, pieces[1])
    check("link.state.tray.hint === 'lay' && !link.state.lesson && link.state.tray.plans.length", AskHint())
    put(host, 0, *pieces[2:-1])
    check("link.state.words.refusal", Choose(slot))
    put(host, 0, pieces[-1])
    check(f"link.state.pieces0.length === {len(pieces)}")
    phone.turn_to(SMALL)
    widths = phone.ask("[...document.querySelectorAll('.seat .name')].map((one) => one.clientWidth)")
    assert len(widths) == 4 and min(widths) > 55  # about eight letters

"""Steps of a hosted game. They read the host's state to decide what to do, and act by touch alone."""

import time

from phone import until

from sim.match.hints import next_step
from sim.match.moves import Move


def alone(host, phone, *choices):
    phone.join(host.url, "Zoë", *choices)
    phone.press("Everyone is here")
    phone.wait_for("link.state.tray")
    phone.settle()
    phone.wait_for_the_buttons()
    return phone


def turn_of(room, seat):
    return room.round.turns[seat]


def hand_of(host, seat):
    return host.ask(lambda room: room.hand_view(room.seating[seat].client))


def is_filled(host, seat):
    return host.ask(lambda room: turn_of(room, seat).judgement.base_ok)


def wanted_next(host, seat):
    until(lambda: host.ask(lambda room: turn_of(room, seat).at_rest))
    return host.ask(lambda room: next_step(turn_of(room, seat).scene).add)


def held(host, seat):
    return hand_of(host, seat).aim


def answered(phone):
    """Until the host has dealt with all that the page has sent."""
    phone.wait_for("!link.unsent && link.state.hand.n === link.pointings && !link.socket.bufferedAmount")
    time.sleep(0.05)


def tap_hint(host, phone, seat):
    """Ask for a hint, and tap the piece that it shows."""
    laid = host.ask(lambda room: len(turn_of(room, seat).scene.pieces))
    phone.press("Hint")
    phone.wait_for("link.state.tray.hint === 'lay'")
    phone.settle()
    phone.tap(phone.spot_of(hand_of(host, seat).hint.add.centres[0]))
    phone.wait_for(f"link.state.party.seats[{seat}].laid > {laid}")


def turn_until(host, phone, seat, wanted, buttons):
    """Press the turning buttons as a player would, until the piece lies the wanted way round."""
    phone.wait_for_the_buttons()
    spots = {name: phone.slot(name) for name in set(buttons)}
    for name in buttons:
        if held(host, seat).hover.lie.stance == wanted.lie.stance:
            return
        phone.tap(spots[name])
        answered(phone)
    assert held(host, seat).hover.lie.stance == wanted.lie.stance


def drag_tile(host, phone, seat):
    wanted = wanted_next(host, seat)
    phone.tap(phone.slot(wanted.name))
    phone.wait_for("link.state.hand.held")
    turn_until(host, phone, seat, wanted, ["Turn"] * 4 + ["Flip"] + ["Turn"] * 4)
    phone.settle()
    phone.drag(phone.slot(wanted.name), phone.finger_for((*wanted.position[:2], 1)))
    until(lambda: host.ask(lambda room: wanted.cells in [p.cells for p in turn_of(room, seat).scene.pieces]))


def put(host, seat, *pieces):
    """Past the page, for a test that is about what comes afterwards."""

    def lay(room):
        for placed in pieces:
            room.round.match.play(seat, Move.put(placed))
            room.round.match.advance(1, 1)

    host.ask(lay)


def best_tower(host, seat):
    return host.ask(lambda room: room.round.places[seat].puzzle.tower.pieces)


def fill(host, seat):
    while not is_filled(host, seat):
        put(host, seat, wanted_next(host, seat))


def finish_tower(phone):
    asks = phone.state["words"]["doubt"]
    phone.press("Done")
    if asks:
        phone.press("Stop anyway")

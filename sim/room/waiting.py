"""How long a hosted table waits. Nobody waits long for the absent, and nobody is hurried in the lobby."""

from sim.room import live_round
from sim.room.live_round import LiveRound
from sim.room.seating import Seating
from sim.room.view import Phase

# In seconds.
PATIENCE = 30.0  # for which those who are ready wait for the others, and those who are done for the absent
ALONE = 120.0  # for which one board alone waits for its player, while others may want the table
_RESULTS = 4.0  # for which the results stay at least, since a child may still be tapping


def seconds_left(
    phase: Phase, seating: Seating, live: LiveRound | None, waited: float, has_window: bool
) -> float | None:
    """Until the game goes on by itself, if it will. It has `waited` since that has been so."""
    present = seating.having("present")
    all_are_ready = all(seat.ready for seat in present)
    if phase == "lobby":
        complete = present and all_are_ready and not seating.having("free", "choosing")
        return live_round.COUNTDOWN - waited if complete and not has_window else None
    if phase == "build" and live is not None:
        building = [seating[number] for number in live.building]
        if not (present and building) or any(seat.state == "present" for seat in building):
            return None
        return max(0.0 if seat.state == "left" else PATIENCE - seat.seconds for seat in building)
    if phase in ("measure", "winners") and any(seat.ready for seat in seating):
        seen = _RESULTS - live.since if live else 0.0
        return max(seen, 0.0) if all_are_ready else PATIENCE - waited
    if phase == "measure" and live is not None and not live.people:
        return PATIENCE - waited
    return live.countdown if live else None

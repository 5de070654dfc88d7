"""What a run says of its boards: which do not suit their level, and which need a certain piece."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sim.study import intervals
from sim.study.intervals import Estimate
from sim.study.runs.dealing import DealtBoard
from sim.study.runs.settings import BOX_COLUMNS, WHOLE_SET
from sim.study.runs.summary import Summary, value_name
from sim.study.tally import Tally, difference

MARGIN = 0.5  # gems a round, or three in a game; a board that is nearer to its level's mean suits it
_SPREAD_AT_A_GUESS = 1 / 3  # of the most gems; the standard deviation until a builder has some rounds
_FEWEST_FOR_A_SPREAD = 10


class OddBoard(NamedTuple):
    """`gems` is how far the board lies above the mean of its level."""

    card: DealtBoard
    gems: Estimate


class Suitability(NamedTuple):
    """For one builder, the boards that are clearly off, and the rounds that would tell of all, if more."""

    odd: list[OddBoard]
    rounds_needed: int | None


def suitability(summary: Summary, builder: str) -> Suitability | None:
    """None if no level has two boards."""
    levels = defaultdict(list)
    for board in summary.boards.values():
        if board.card.level is not None:
            levels[board.card.edition, board.card.level].append(board)
    judged = [boards for boards in levels.values() if len(boards) > 1]
    if not judged:
        return None
    strict = intervals.among(sum(map(len, judged)) * len(summary.profiles))
    odd, known = [], True
    for boards in judged:
        level = Tally.merged(board.gems[builder] for board in boards)
        for board in boards:
            own = board.gems[builder]
            value, low, high, _ = wide = difference(level, own, strict)
            if value is not None and wide.sign and abs(value) >= MARGIN:
                odd.append(OddBoard(board.card, difference(level, own)))
            elif low is None or high is None or high - low > 2 * MARGIN:
                known = False
    odd.sort(key=lambda one: -abs(one.gems.value or 0))
    return Suitability(odd, None if known else _rounds_needed(summary, builder, strict))


def _rounds_needed(summary: Summary, builder: str, confidence: float) -> int:
    """After which every board's widened interval reaches no further than MARGIN."""
    profile = summary.profiles[builder]
    most = len(profile.gem_shares) - 1
    variance = (most * _SPREAD_AT_A_GUESS) ** 2
    if profile.rounds >= _FEWEST_FOR_A_SPREAD:
        shares = [tally.average for tally in profile.gem_shares]
        mean = sum(gems * share for gems, share in enumerate(shares))
        variance = sum(share * (gems - mean) ** 2 for gems, share in enumerate(shares))
    for_the_scatter = variance * (intervals.normal_quantile(confidence) / MARGIN) ** 2
    for_a_rare_round = -math.log(1 - confidence) * most / MARGIN
    size = summary.run.head.settings.deal_size
    pile = max(len(summary.run.dealer.pile(number)) for number in range(size))
    rounds = max(max(for_the_scatter, for_a_rare_round) * pile * size, 1.5 * summary.rounds)
    step = 10 ** max(0, math.floor(math.log10(rounds)) - 1)
    return int(math.ceil(rounds / step) * step)


def uncovered(summary: Summary) -> Iterator[tuple[str, list[str], int]]:
    """For each set of pieces that is tried: its name, the boards that it gives no base, and their total."""
    settings, cards = summary.run.head.settings, summary.run.head.cards
    columns = [column for column in (*BOX_COLUMNS[:2], "without") if column in settings.choices]
    sets = {tuple(variant[column] for column in columns): variant for variant in settings.variants}
    for variant in sets.values():
        box, piece = settings.place(variant, *BOX_COLUMNS), variant.get("without", WHOLE_SET)
        own = {(card.edition, card.board): card for card in cards if card.box == box}.values()
        sides = Counter(card.name for card in own)
        lost = [
            card.name if sides[card.name] == 1 else f"{card.name} ({card.edition})"
            for card in own
            if not card.tower or piece in card.needs
        ]
        if lost or piece != WHOLE_SET:
            yield ", ".join(value_name(column, variant[column]) for column in columns), lost, len(own)

"""Exact chances in a game of towers, whose seats build independently, from the gems of single rounds."""

from collections.abc import Sequence

import numpy as np

from sim.parts.polycube import Floats


def game_scores(gem_counts: Floats, rounds: int) -> Floats:
    """The chance of each score after so many rounds, from how often a round gave 0, 1, 2 ... gems."""
    one_round = gem_counts / gem_counts.sum()
    scores: Floats = np.ones(1)
    for _ in range(rounds):
        scores = np.convolve(scores, one_round).astype(float)
    return scores


def win_shares(scores: Sequence[Floats]) -> Floats:
    """Each seat's share of the wins, from the chances of its scores. Equal winners share a win."""
    exactly = np.array(scores)
    below = np.cumsum(exactly, axis=1) - exactly
    shares = np.zeros(len(scores))
    for seat in range(len(scores)):
        # tied[k]: at each score, the chance that k of the others have it too and the rest have less.
        tied = np.zeros_like(exactly)
        tied[0] = 1
        for other in range(len(scores)):
            if other != seat:
                one_more = np.roll(tied, 1, axis=0) * exactly[other]
                tied = tied * below[other] + one_more
        shares[seat] = (tied / np.arange(1, len(scores) + 1)[:, None]).sum(axis=0) @ exactly[seat]
    return shares

"""A game in progress: moves, turns, the hand and the clock."""

"""Whole games between simulated players: who wins, and which handicap evens them out."""

"""Searches over towers: bases that stand, hints, and the tallest tower."""

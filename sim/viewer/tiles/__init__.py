"""The screen of a round of Mini."""

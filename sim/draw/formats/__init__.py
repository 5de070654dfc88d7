"""Scenes in other programs' formats."""

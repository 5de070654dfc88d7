"""Simulated players. They are models of players, never measurements of people."""

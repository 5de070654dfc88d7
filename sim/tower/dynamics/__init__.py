"""Towers in motion, simulated in Bullet."""

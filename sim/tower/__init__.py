"""Towers: contacts, judging, statics, Bullet, placing a piece, and the tallest one."""

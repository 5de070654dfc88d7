"""One table from the lobby to the next game, with no window and no socket. Time is an argument."""

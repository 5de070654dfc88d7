"""Building with the pointer and the keys, as the game and the sandbox share it."""

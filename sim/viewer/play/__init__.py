"""What the game's screens share."""

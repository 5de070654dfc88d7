"""The window as the common table of a game that people play on their phones."""

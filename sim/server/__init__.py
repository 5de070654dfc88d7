"""The host of a game that people play on their phones, and the page that they open."""

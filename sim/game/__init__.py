"""The games: decks, rules, simulated players and saved games."""

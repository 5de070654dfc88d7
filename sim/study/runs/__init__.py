"""Many simulated rounds: their plan, where they are played, how they are stored, and what they show."""

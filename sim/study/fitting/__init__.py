"""Finding the simulated builder that plays most like a person whose rounds were noted."""

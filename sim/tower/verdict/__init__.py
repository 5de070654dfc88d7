"""The judge, and saying why a tower stands or falls."""

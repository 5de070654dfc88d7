"""The window, and the flat widgets that are drawn over the stage."""

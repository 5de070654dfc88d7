"""The games in the window. The rules are in `sim.game`; these screens only show them."""

"""How long work tells its caller how far it is."""

from collections.abc import Callable

Progress = Callable[[float, float], None]
"""Called now and then with the work done and the work in all, in any one unit."""

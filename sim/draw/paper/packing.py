"""Rectangles laid out in rows, on pages or on a printer's bed."""

import math
from collections.abc import Iterable, Iterator


def in_rows(
    sizes: Iterable[tuple[float, float]], gap: float, width: float, height: float = math.inf
) -> Iterator[tuple[int, float, float]]:
    """For each (width, height) in turn, its page from 0 and the x and y of its first corner."""
    page, x, y, row_height = 0, 0.0, 0.0, 0.0
    for across, along in sizes:
        if x and x + across > width + 1e-6:
            x, y, row_height = 0.0, y + row_height + gap, 0.0
        if y and y + along > height + 1e-6:
            page, x, y, row_height = page + 1, 0.0, 0.0, 0.0
        yield page, x, y
        x, row_height = x + across + gap, max(row_height, along)

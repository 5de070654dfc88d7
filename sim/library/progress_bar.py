"""A progress bar in a notebook's cell, which needs no widgets."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from sim.support.progress import Progress

_QUIET_SECONDS = 0.5  # a call that ends sooner shows nothing
_BETWEEN_SECONDS = 0.2


@contextmanager
def progress_bar(title: str) -> Iterator[Progress | None]:
    """A bar that is taken away at the end. None outside a kernel's main thread, where it has no cell."""
    shell = import_module("IPython").get_ipython()
    if not hasattr(shell, "kernel") or threading.current_thread() is not threading.main_thread():
        yield None
        return
    display = import_module("IPython.display").display
    due = time.monotonic() + _QUIET_SECONDS
    shown: Any = None

    def report(done: float, total: float) -> None:
        nonlocal due, shown
        if time.monotonic() < due:
            return
        due = time.monotonic() + _BETWEEN_SECONDS
        share = min(done / total, 1.0) if total > 0 else 0.0
        bar = {
            "text/html": f'<code>sim.{title}</code> <progress value="{share:.3f}"></progress> {share:.0%}',
            "text/plain": f"sim.{title}: {share:.0%}",
        }
        if shown is None:
            shown = display(bar, raw=True, display_id=True)
        else:
            shown.update(bar, raw=True)

    try:
        yield report
    finally:
        if shown is not None:
            shown.update({"text/html": "", "text/plain": ""}, raw=True)

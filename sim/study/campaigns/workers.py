"""Where tasks are done: here, in local processes, or on a Dask cluster. The results are the same."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from typing import Any, TypeVar

from sim.study.campaigns.cluster import RESUME_ADVICE, connected
from sim.support.errors import InputError, InputWarning, UbongoError
from sim.support.numbers import require_between, whole_number

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

MOST_WORKERS = 256
_MOST_WORKERS_ON_WINDOWS = 61  # a pool there cannot wait on more processes
_BATCHES_AHEAD = 4  # in flight for each worker, so that one slow task idles nobody
_SENDING_SECONDS = 1.0  # a dismissed worker may finish a message, since half of one would block the parent

_one_at_a_time = threading.Lock()  # a Dask worker may have threads, and Bullet's connections are shared
_at_work = threading.Event()


def warn_from_python(text: str) -> None:
    warnings.warn(text, InputWarning, stacklevel=2)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def workers_for(tasks: int, tasks_to_pay_for_one: int) -> int:
    """One for each core, or fewer if there is too little work to pay for starting them."""
    return max(1, min(usable_cores(), tasks // tasks_to_pay_for_one, MOST_WORKERS))


@dataclass(frozen=True)
class Backend:
    """Who does the work: local `workers`, or those of a Dask `scheduler`. `notify` tells the user things."""

    workers: int = 1
    scheduler: str | None = None
    notify: Callable[[str], None] = warn_from_python
    _standing: "Callable[[], Pool] | None" = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "workers", whole_number("the number of workers", self.workers))
        require_between("the number of workers", self.workers, 1, MOST_WORKERS)
        if not isinstance(self.scheduler, str | None):
            raise InputError("a scheduler is named by its address. Give one like tcp://host:8786.")

    @contextmanager
    def kept(self) -> Iterator["Backend"]:
        """A backend that starts when it is first needed and then stays, for several campaigns in a row."""
        with ExitStack() as stack:
            yield replace(self, _standing=cache(lambda: stack.enter_context(self.started())))

    @contextmanager
    def started(self, most_tasks: int = MOST_WORKERS) -> Iterator["Pool"]:
        """Start the workers, or connect to them. When the block ends, so does whatever they still do."""
        workers = min(self.workers, most_tasks)
        if sys.platform == "win32":
            workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
        if self._standing is not None:
            yield self._standing()
        elif self.scheduler is not None:
            with connected(self.scheduler, self.notify) as cluster:
                yield Pool(cluster.submit, cluster.size)
        elif workers > 1:
            with _processes(workers) as pool:
                yield pool
        else:
            yield Pool(None, 1)


@dataclass(frozen=True)
class Pool:
    """`submit(call)` starts a call elsewhere and returns a function that waits for its result."""

    submit: Callable[[Callable[[], Any]], Callable[[], Any]] | None
    size: int

    def results(
        self, work: Callable[[TaskT], ResultT], tasks: Iterable[TaskT], batch: int = 4
    ) -> Iterator[ResultT]:
        """`work` of each task, in order. Only a few batches are in flight, so `tasks` may be endless."""
        if self.submit is None:
            for task in tasks:
                yield from _do(work, [task])
            return
        waiting = iter(tasks)
        flying: deque[Callable[[], list[ResultT]]] = deque()
        while True:
            while len(flying) < _BATCHES_AHEAD * self.size:
                some = list(islice(waiting, batch))
                if not some:
                    break
                flying.append(self.submit(partial(_do, work, some)))
            if not flying:
                return
            wait = flying.popleft()
            yield from wait()


def _do(work: Callable[[TaskT], ResultT], tasks: Sequence[TaskT]) -> list[ResultT]:
    with _one_at_a_time:
        _at_work.set()
        try:
            return [work(task) for task in tasks]
        finally:
            _at_work.clear()


@contextmanager
def _processes(workers: int) -> Iterator[Pool]:
    # Spawning is all that Windows and macOS have, so it is used everywhere.
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, context, _hold_on, (lifeline,))

    def submit(call: Callable[[], Any]) -> Callable[[], Any]:
        with _deaf_children():
            return executor.submit(call).result

    try:
        yield Pool(submit, workers)
        executor.shutdown(cancel_futures=True)
    except BrokenExecutor:
        raise UbongoError(
            "a worker process died. If memory is short, use fewer workers; a script that uses workers "
            f'needs `if __name__ == "__main__":`. {RESUME_ADVICE}'
        ) from None
    finally:
        held_end.close()  # this also ends a worker whose task hangs
        executor.shutdown(cancel_futures=True)
        lifeline.close()


@contextmanager
def _deaf_children() -> Iterator[None]:
    """A worker started in here never sees Ctrl-C, not even while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _hold_on(lifeline: Any) -> None:
    """Ctrl-C is the parent's to handle. A worker ends when its parent lets go of the pipe, or is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        _at_work.wait(_SENDING_SECONDS)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()

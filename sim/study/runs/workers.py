"""Where rounds are played: here, in local processes, or on a Dask cluster. The rows are the same."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any

from sim.parts.errors import InputError, UbongoError
from sim.study.runs.plan import Task
from sim.study.runs.rounds import play_all

MOST_WORKERS = 256
_BATCH = 4  # rounds in one message to a worker
_AHEAD = 4  # batches in flight for each worker, so that one slow round idles nobody
_PATIENCE = 5  # seconds for a scheduler to answer, and again for its first worker
_RESUME = "The finished rounds are kept, and the same command goes on from there."


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def played(
    tasks: Iterable[Task], workers: int = 1, scheduler: str | None = None
) -> Iterator[Iterator[bytes]]:
    """Yield the records of `tasks` in their order. Only a few are in flight at any time."""
    if scheduler is not None:
        with _cluster(scheduler) as (executor, size):
            yield _in_order(executor, size, iter(tasks))
    elif workers == 1:
        yield (record for task in tasks for record in play_all([task]))
    else:
        # Spawning is all that Windows and macOS have, so it is used everywhere.
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
        try:
            yield _in_order(pool, workers, iter(tasks))
        except BrokenExecutor:
            raise UbongoError(
                "a worker process died. If memory is short, use fewer workers; a script that uses workers "
                f'needs `if __name__ == "__main__":`. {_RESUME}'
            ) from None
        finally:
            pool.shutdown(cancel_futures=True)


def _in_order(executor: Executor, workers: int, tasks: Iterator[Task]) -> Iterator[bytes]:
    flying: deque[Future[list[bytes]]] = deque()
    while True:
        while len(flying) < _AHEAD * workers and (batch := list(islice(tasks, _BATCH))):
            with _deaf_children():
                flying.append(executor.submit(play_all, batch))
        if not flying:
            return
        yield from flying.popleft().result()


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


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'ubongo-sim[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs tracebacks of what is handled here
    try:
        client: Any = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address[:200]!r}. Start `dask scheduler` there, "
            "and give the address that it prints, like tcp://host:8786."
        ) from None
    try:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise InputError(f"the scheduler has no workers. Start one: dask worker {address}") from None
        yield client.get_executor(pure=False), max(2, len(client.nthreads()))
    except UbongoError:
        raise
    except (
        CancelledError,
        distributed.KilledWorker,
        distributed.comm.CommClosedError,
        RuntimeError,
    ) as error:
        raise UbongoError(
            f"the cluster failed ({type(error).__name__}). Check that the scheduler runs and that every "
            f"worker has this version of ubongo-sim. {_RESUME}"
        ) from None
    finally:
        client.close(timeout=_PATIENCE)

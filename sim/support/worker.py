"""Searches in a process of their own, so that the window never waits.

A thread would not do: it holds the interpreter's lock, which the window gives up at each OpenGL call.
Nor would `multiprocessing`, which runs the user's script again unless that has a main guard.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from sim.support.errors import SolverError

T = TypeVar("T")
_STOPPED = (False, SolverError("the background search stopped unexpectedly. Try again."))


@dataclass(eq=False)
class Job:
    call: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object] | None
    cancelled: bool = False

    def cancel(self) -> None:
        """Nobody is told of its result, and it does not start if it has not yet."""
        self.cancelled = True


class Worker:
    """Does jobs one after another. The process starts with the first job and ends with its owner."""

    def __init__(self, niceness: int = 5) -> None:
        self._niceness = niceness
        self._waiting: deque[Job] = deque()
        self._running: Job | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._calls: SimpleQueue[bytes] = SimpleQueue()
        self._results: SimpleQueue[tuple[bool, Any]] = SimpleQueue()

    def submit(
        self,
        call: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> Job:
        """`call` must pickle, as a `partial` of a module's function does. `poll` calls `done` or `failed`."""
        job = Job(call, done, failed)
        self._waiting.append(job)
        self._start_next()
        return job

    @property
    def busy(self) -> bool:
        return any(job and not job.cancelled for job in (self._running, *self._waiting))

    def wait_for(self, call: Callable[[], T], done: Callable[[T], object] = lambda _: None) -> T:
        """Finish the jobs that have been submitted, and then this one."""
        results: list[T] = []
        self.submit(call, results.append)
        while not results:
            self.poll(wait=True)
        done(results[0])
        return results[0]

    def poll(self, wait: bool = False) -> None:
        """Hand over a finished job's result. The error of a job without `failed` is raised here."""
        job = self._running
        if job is None or (self._results.empty() and not wait):
            return
        result = self._results.get()
        succeeded, value = result
        if result is _STOPPED:
            self._end_process()
        self._running = None
        self._start_next()
        if job.cancelled:
            return
        if succeeded:
            job.done(value)
        elif job.failed:
            job.failed(value)
        else:
            raise value

    def stop(self) -> None:
        """Drop every job, the running one too. The worker can be used again."""
        self._waiting.clear()
        self._running = None
        self._end_process()

    def _end_process(self) -> None:
        if self._process is not None:
            self._calls.put(b"")
            self._process.kill()
            self._process.wait()
            self._process, self._calls, self._results = None, SimpleQueue(), SimpleQueue()

    def _start_next(self) -> None:
        while self._running is None and self._waiting:
            job = self._waiting.popleft()
            if not job.cancelled:
                self._calls.put(pickle.dumps(pickle.dumps(job.call)))
                self._running = job
        if self._running is not None and self._process is None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._niceness)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                # Ctrl+C in the terminal is for the window alone. The second line says so on Windows.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            pipes = self._process.stdin, self._process.stdout, self._calls, self._results
            threading.Thread(target=_converse, args=pipes, daemon=True).start()


def in_a_worker() -> bool:
    started_as = getattr(sys.modules["__main__"], "__spec__", None)
    return started_as is not None and started_as.name == __name__


def _converse(
    to: IO[bytes], back: IO[bytes], calls: "SimpleQueue[bytes]", results: "SimpleQueue[tuple[bool, Any]]"
) -> None:
    with suppress(OSError, EOFError, pickle.UnpicklingError), to, back:
        for call in iter(calls.get, b""):
            to.write(call)
            to.flush()
            results.put(pickle.load(back))
    results.put(_STOPPED)


def take_standard_input() -> int:
    """A private descriptor of standard input, for a thread to wait on. All others then find it empty.

    On Windows, loading numpy or scipy looks at standard input, and hangs while a thread waits to read from
    that pipe (numpy issue 24290).
    """
    private = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return private


def _serve() -> None:
    incoming = os.fdopen(take_standard_input(), "rb")
    back = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a job prints must not get among the results
    if sys.platform != "win32":
        os.nice(int(sys.argv[1]))
    calls: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                calls.put(pickle.load(incoming))
        os._exit(0)  # the window is gone, so stop even in the middle of a search

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            result = pickle.dumps((True, pickle.loads(calls.get())()))
        except Exception as error:
            result = pickle.dumps((False, error))
        back.write(result)
        back.flush()


if __name__ == "__main__":
    _serve()

"""Running a builder from a user's file, so that whatever it does ends in one clear message.

Its code runs in a thread of its own while the caller waits. So Ctrl-C reaches the caller even if the builder
catches everything, and a builder that never answers can be given up on.
"""

import ctypes
import hashlib
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial, wraps
from queue import SimpleQueue
from types import ModuleType
from typing import Any, TypeVar

from sim.bots.builders import Builder
from sim.support.errors import InputError
from sim.support.numbers import real_number

T = TypeVar("T")

_PATIENCE_SECONDS = 60.0  # for one answer; the shipped builders need a hundredth of it
_PATIENCE_VARIABLE = "UBONGO_BUILDER_SECONDS"
_POLL_SECONDS = 0.2  # on Windows, Ctrl-C is only noticed between two waits
_UNWINDING_SECONDS = 1.0  # lets a stopped builder leave a solver's C++ code before the program ends
_LONGEST_CAUSE = 300  # characters of the user's own message
_STDOUT, _STDERR = 1, 2


def load_builder(file: str, source: str, name: str) -> Builder:
    """An instance of the class `name` in `source`, whose own methods are all `guarded`."""
    module = ModuleType(f"_builder_{hashlib.sha256(source.encode()).hexdigest()[:16]}")
    sys.modules[module.__name__] = module  # dataclasses look a class's module up here
    vars(module)["print"] = _print_aside
    guarded(lambda: exec(compile(source, file, "exec"), vars(module)), file)()
    kind = vars(module).get(name)
    if not (isinstance(kind, type) and issubclass(kind, Builder)):
        raise InputError(f"{file} has no subclass of sim.Builder called {name}. Check the name.")
    for method in ("__post_init__", "base", "choose"):
        if getattr(kind, method) is not getattr(Builder, method):
            own = getattr(kind, method)
            setattr(kind, method, guarded(_as_tuple(own) if method == "base" else own, file))
    return guarded(lambda: kind(), file)()


def _as_tuple(base: Callable[..., Any]) -> Callable[..., Any]:
    """A generator runs its code only when it is read, so it is read here, under the guard."""

    @wraps(base)
    def call(*args: Any, **keywords: Any) -> Any:
        pieces = base(*args, **keywords)
        if pieces is not None and not isinstance(pieces, Iterable):
            raise TypeError(f"`base` returns a list of Placed or None, and not {type(pieces).__name__}")
        return None if pieces is None else tuple(pieces)

    return call


def guarded(function: Callable[..., T], file: str) -> Callable[..., T]:
    """`function`, which prints to standard error, and raises InputError if it fails, exits or hangs."""

    @wraps(function)
    def call(*args: Any, **keywords: Any) -> Any:
        task = partial(function, *args, **keywords)
        if isinstance(threading.current_thread(), _Runner):
            return task()
        with _printing_aside():
            return _answer(task, file)

    return call


def _failure(error: BaseException, file: str) -> str:
    """An error in a user's own file, with its line."""
    place = _place(traceback.extract_tb(error.__traceback__), file)
    if isinstance(error, SystemExit):
        return f"{place}: the builder called sys.exit(). To stop building, return None from `choose`."
    message = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    cause = f"{type(error).__name__}: {message}" if message else type(error).__name__
    if isinstance(error, SyntaxError) and error.filename == file:
        place = f"{file}, line {error.lineno}"
    return f"{place}: {cause[:_LONGEST_CAUSE].rstrip('.')}. Correct the builder."


def _place(frames: traceback.StackSummary, file: str) -> str:
    lines = [frame.lineno for frame in frames if frame.filename == file]
    return f"{file}, line {lines[-1]}" if lines else file


class _Runner(threading.Thread):
    """One thread serves call after call, because solvers set themselves up anew in each thread."""

    def __init__(self) -> None:
        super().__init__(name="builder", daemon=True)
        self.tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for task, answer in iter(self.tasks.get, None):
            try:
                answer.set_result(task())
            except BaseException as error:
                answer.set_exception(error)

    def place(self, file: str) -> str:
        return _place(traceback.extract_stack(sys._current_frames().get(self.ident or 0)), file)

    def abandon(self) -> None:
        self.tasks.put(None)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit)
        )
        self.join(_UNWINDING_SECONDS)


_idle_runners: list[_Runner] = []


def _answer(task: Callable[[], T], file: str) -> T:
    seconds = real_number(_PATIENCE_VARIABLE, os.environ.get(_PATIENCE_VARIABLE) or _PATIENCE_SECONDS)
    runner = _idle_runner()
    answer: Future[T] = Future()
    try:
        runner.tasks.put((task, answer))
        waited = 0.0
        while not wait([answer], _POLL_SECONDS).done:
            waited += _POLL_SECONDS
            if waited >= seconds:
                raise InputError(
                    f"{runner.place(file)}: the builder has not answered for {seconds:g} s. Look for a loop "
                    f"that never ends, or allow more seconds with the variable {_PATIENCE_VARIABLE}."
                )
    except BaseException:
        runner.abandon()
        raise
    _idle_runners.append(runner)
    error = answer.exception()
    if error is not None:
        raise InputError(_failure(error, file)) from error
    return answer.result()


def _idle_runner() -> _Runner:
    with suppress(IndexError):
        runner = _idle_runners.pop()
        if runner.is_alive():  # no thread survives a fork
            return runner
    return _Runner()


def _print_aside(*things: object, **options: Any) -> None:
    """A builder that was given up on may go on printing after standard output has been put back."""
    options.setdefault("file", sys.stderr)
    print(*things, **options)


_one_builder_at_a_time = threading.Lock()  # two that put standard output back out of order would lose it


@contextmanager
def _printing_aside() -> Iterator[None]:
    """Standard output may hold JSON, so what a builder or its child process prints goes to standard error."""
    with _one_builder_at_a_time:
        kept = None
        with suppress(OSError, AttributeError):
            sys.stdout.flush()
            kept = os.dup(_STDOUT)
            os.dup2(_STDERR, _STDOUT)
        try:
            with redirect_stdout(sys.stderr):
                yield
        finally:
            if kept is not None:
                os.dup2(kept, _STDOUT)
                os.close(kept)

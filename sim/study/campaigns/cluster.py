"""Work on a Dask cluster, which may lose its workers or its scheduler at any time."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from sim.support.errors import InputError, UbongoError

RESUME_ADVICE = "What is finished is kept, and the same command goes on from there."
_PATIENCE = 5.0  # seconds for a scheduler to answer, and again for its first worker
_CHECK_SECONDS = 2.0  # how long a result may take before we ask whether any worker is left
_NOISY_LOGGERS = ("distributed", "tornado", "asyncio")  # they log tracebacks of what is handled here


class Cluster:
    def __init__(self, client: Any, address: str, notify: Callable[[str], None]) -> None:
        self._client = client
        self._address = address
        self._notify = notify
        self._deserted = False
        self.size = max(2, len(client.nthreads()))

    def submit(self, call: Callable[[], Any]) -> Callable[[], Any]:
        self._require_scheduler()
        return partial(self._result, self._client.submit(call, pure=False))

    def _result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=_CHECK_SECONDS)
            except TimeoutError:
                if future.done():
                    return future.result()
                self._require_scheduler()
                self._check_workers()

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise ConnectionError

    def _check_workers(self) -> None:
        deserted = not self._client.nthreads()
        if deserted and not self._deserted:
            self._notify(
                "the cluster has lost its last worker, and the run is waiting for one. "
                f"Start one with `dask worker {self._address}`, or stop with Ctrl-C. {RESUME_ADVICE}"
            )
        self._deserted = deserted


@contextmanager
def _quiet() -> Iterator[None]:
    names = [name for name in logging.root.manager.loggerDict if name.partition(".")[0] in _NOISY_LOGGERS]
    levels = {name: logging.getLogger(name).level for name in (*_NOISY_LOGGERS, *names)}
    for name in levels:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for name, level in levels.items():
            logging.getLogger(name).setLevel(level)


@contextmanager
def connected(address: str, notify: Callable[[str], None]) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install it with: pip install 'ubongo-sim[cluster]'"
        ) from None
    with _quiet():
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
            yield Cluster(client, address, notify)
        except UbongoError:
            raise
        except Exception as error:
            lost = isinstance(error, CancelledError | distributed.comm.CommClosedError | ConnectionError)
            if lost or client.status != "running":
                raise UbongoError(
                    f"the scheduler at {address[:200]} was lost. Start it again. {RESUME_ADVICE}"
                ) from None
            if isinstance(error, distributed.KilledWorker | RuntimeError | ImportError):
                raise UbongoError(
                    f"the cluster failed ({type(error).__name__}). Check that every worker has this "
                    f"version of ubongo-sim, and enough memory. {RESUME_ADVICE}"
                ) from None
            raise
        finally:
            with suppress(OSError, CancelledError):
                client.close(timeout=_PATIENCE)

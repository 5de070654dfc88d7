"""Workers and clusters, with tasks that cost nothing."""

import multiprocessing
import operator
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count, islice

import pytest

from sim import UbongoError
from sim.study.campaigns import cluster, workers
from sim.study.campaigns.workers import Backend, Pool


def test_results_come_in_order_from_endless_tasks():
    with Backend(2).started() as pool:
        assert list(islice(pool.results(operator.neg, count()), 100)) == list(range(0, -100, -1))


def test_an_interruption_ends_workers_that_hang():
    with pytest.raises(KeyboardInterrupt), Backend(2).started() as pool:
        for _ in pool.results(time.sleep, [0, 3600, 3600], batch=1):
            raise KeyboardInterrupt
    assert not multiprocessing.active_children()


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    @contextmanager
    def counted(number):
        yield Pool(None, number)

    monkeypatch.setattr(workers, "_processes", counted)
    monkeypatch.setattr(workers.sys, "platform", "win32")
    with Backend(128).started() as pool:
        assert pool.size == 61


@pytest.fixture
def small_cluster(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "_CHECK_SECONDS", 0.1)
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as made:
        yield made


def test_a_cluster_without_workers_says_that_it_waits_and_goes_on_with_a_new_one(small_cluster):
    said = []

    def notify(text):
        said.append(text)
        small_cluster.scale(1)

    with Backend(scheduler=small_cluster.scheduler_address, notify=notify).started() as pool:
        small_cluster.scale(0)
        while small_cluster.scheduler.workers:
            time.sleep(0.01)
        assert list(pool.results(operator.neg, range(3))) == [0, -1, -2]
    assert len(said) == 1 and "waiting" in said[0]


def test_a_lost_scheduler_gives_one_message_and_no_traceback(tmp_path):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "cwd": tmp_path}
    script = (
        "import distributed, pathlib, time\n"
        "made = distributed.LocalCluster(1, threads_per_worker=1, host='127.0.0.1', protocol='tcp',"
        " dashboard_address=None, processes=False)\n"
        "pathlib.Path('draft').write_text(made.scheduler_address); pathlib.Path('draft').rename('address')\n"
        "time.sleep(300)"
    )
    scheduler = subprocess.Popen([sys.executable, "-c", script], **quiet)
    try:
        while not (tmp_path / "address").exists():
            assert scheduler.poll() is None
            time.sleep(0.05)
        command = [sys.executable, "-m", "sim", "tournament", "mini", "--games", "100000", "--out", "held"]
        command += ["--scheduler", (tmp_path / "address").read_text()]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as held:
            journal = tmp_path / "held" / "journal.jsonl"
            while held.poll() is None and not (journal.exists() and journal.stat().st_size):
                time.sleep(0.05)
            scheduler.kill()
            _, errors = held.communicate(timeout=100)
    finally:
        scheduler.kill()
        scheduler.wait()
    assert held.returncode == 2 and len(errors.splitlines()) == 1 and "was lost" in errors, errors


def test_an_error_in_a_task_reaches_the_caller_as_it_is(small_cluster):
    backend = Backend(scheduler=small_cluster.scheduler_address)
    with pytest.raises(ValueError, match="invalid literal") as raised, backend.started() as pool:
        list(pool.results(int, ["x"]))
    assert not isinstance(raised.value, UbongoError)

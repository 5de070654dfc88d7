"""The worker has moved to `sim.parts.worker`. This goes once nothing imports it."""

from sim.parts.worker import Job, Worker

__all__ = ["Job", "Worker"]

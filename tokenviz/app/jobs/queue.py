"""The queue of long work, which all users share. Each job runs in a process of its own."""

import pickle
import threading
import time
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakValueDictionary

from tokenviz.app.jobs.job import Job, Worker, failure
from tokenviz.core import limits
from tokenviz.core.errors import UnavailableError
from tokenviz.pages.shared.host import Work
from tokenviz.pages.shared.memory import size_of

# A job counts as short if its request is this small, until it has run for this long.
_SHORT_BYTES = 500_000
_SHORT_SECONDS = 5.0

# How long a job outlives the last tab that wants it, so that a reload doesn't start it again.
_RELOAD_SECONDS = 5.0
_RESULT_SECONDS = 60.0  # the same for a finished job, which no longer delays anyone
_SECONDS_BETWEEN_CHECKS = 0.25
_SECONDS_BETWEEN_MEASUREMENTS = 3.0


class Jobs:
    """Runs `at_once` jobs in order of arrival, and has one more lane for short jobs only.

    Users who ask for the same digest share one job. `is_present` says if a user's tab is open.
    """

    def __init__(
        self, at_once: int = 2, is_present: Callable[[Any], bool] = lambda user: True
    ) -> None:
        self._at_once, self._is_present = at_once, is_present
        self._lock = threading.RLock()
        self._unfinished: list[Job] = []  # in order of arrival
        # Weak, so that a result lives no longer than the sessions that hold it.
        self._by_digest: WeakValueDictionary[str, Job] = WeakValueDictionary()
        self._measured = time.monotonic()
        threading.Thread(target=self._supervise, daemon=True, name="tokenviz-jobs").start()

    def __contains__(self, digest: str) -> bool:
        job = self._by_digest.get(digest)
        return job is not None and not job.error

    def submit(self, digest: str, work: Work[Any], *arguments: Any, user: Hashable = None) -> Job:
        with self._lock:
            job = self._by_digest.get(digest)
            if job is None or job.error:
                job = self._by_digest[digest] = self._new_job(work, arguments)
            job.users.append(user)
            self._fill_lanes()
            return job

    def release(self, job: Job, user: Hashable = None) -> None:
        """This user no longer wants the job. It is cancelled unless an open tab still wants it."""
        with self._lock:
            job.users.remove(user)
            if not any(map(self._is_present, job.users)):
                self._drop(job)
                self._fill_lanes()

    def position(self, job: Job) -> int:
        """1 for the job that starts next. A short job passes the long jobs that are waiting."""
        with self._lock:
            waiting = [one for one in self._waiting() if job.is_long or not one.is_long]
            return waiting.index(job) + 1 if job in waiting else 0

    def _new_job(self, work: Work[Any], arguments: tuple[Any, ...]) -> Job:
        job = Job(b"")
        if len(self._waiting()) >= limits.WAITING_JOBS.most:
            full = f"The queue is full, with {limits.WAITING_JOBS}. Try again in a minute."
            job.end(None, UnavailableError(full))
            return job
        try:
            job.request = pickle.dumps((work, arguments))
        except RuntimeError:  # another user's page changed one of the arguments' caches meanwhile
            job.end(None, failure())
            return job
        job.is_long = len(job.request) > _SHORT_BYTES
        self._unfinished.append(job)
        return job

    def _waiting(self) -> list[Job]:
        return [job for job in self._unfinished if not job.worker]

    def _running(self) -> list[Job]:
        return [job for job in self._unfinished if job.worker]

    def _fill_lanes(self) -> None:
        for job in self._running():
            job.is_long = job.is_long or time.monotonic() - job.started > _SHORT_SECONDS
        for job in self._waiting():
            long = [one for one in self._running() if one.is_long]
            if not job.is_long and len(long) > self._at_once:
                # A job in the short lane turned out to be long. It starts again in its turn.
                max(long, key=lambda one: one.started).stop()
            has_lane = len(self._running()) <= self._at_once
            if has_lane and (not job.is_long or len(long) < self._at_once):
                self._start(job)

    def _start(self, job: Job) -> None:
        try:
            threading.Thread(target=self._follow, args=(job, job.start()), daemon=True).start()
        except OSError:
            self._unfinished.remove(job)
            job.end(None, failure())

    def _follow(self, job: Job, worker: Worker) -> None:
        result, error = job.follow(worker)
        size = size_of(result)
        with self._lock:
            if job.worker is worker:  # otherwise we stopped it
                self._unfinished.remove(job)
                job.size, job.used = size, time.monotonic()
                job.end(result, error)
                self._limit_results()
                self._fill_lanes()

    def _drop(self, job: Job) -> None:
        if job in self._unfinished:
            self._unfinished.remove(job)
        job.is_dropped, job.size = True, 0
        job.stop()
        job.end(None, UnavailableError("The job was cancelled."))

    def _supervise(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
            with self._lock:
                self._drop_abandoned()
                self._fill_lanes()
                if time.monotonic() - self._measured > _SECONDS_BETWEEN_MEASUREMENTS:
                    self._measure_used()

    def _drop_abandoned(self) -> None:
        for job in list(self._by_digest.values()):
            patience = _RESULT_SECONDS if job.ended.is_set() else _RELOAD_SECONDS
            if any(map(self._is_present, job.users)):
                job.wanted = time.monotonic()
            elif time.monotonic() - job.wanted > patience and not job.is_dropped:
                self._drop(job)

    def _measure_used(self) -> None:
        """A result grows as pages use it, because a run caches what they ask of it."""
        for job in self._with_results():
            if job.used > self._measured - _SECONDS_BETWEEN_MEASUREMENTS:
                job.size = size_of(job.result)
        self._limit_results()
        self._measured = time.monotonic()

    def _limit_results(self) -> None:
        oldest_first = sorted(self._with_results(), key=lambda job: job.used)
        while sum(job.size for job in oldest_first) > limits.JOB_RESULTS.most and oldest_first[1:]:
            self._drop(oldest_first.pop(0))

    def _with_results(self) -> list[Job]:
        return [job for job in self._by_digest.values() if job.size]

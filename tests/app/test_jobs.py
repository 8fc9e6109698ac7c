import gc
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest

import tokenviz as tv
from tests.app import work
from tokenviz.app.jobs.queue import Jobs
from tokenviz.core import limits
from tokenviz.pages.shared import tasks

ROOT = Path(__file__).parents[2]
LARGE = bytes(1_000_000)  # an argument that makes a job count as long


def until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise TimeoutError


def finished(job):
    assert job.ended.wait(60)
    return job


def test_a_job_returns_the_engines_run_or_its_error():
    jobs = Jobs()
    job = jobs.submit("a", tasks.train, "ab ab", "bpe", {"merges": 1})
    assert finished(job).result == tv.train("ab ab", merges=1)
    assert "corpus is empty" in str(finished(jobs.submit("b", tasks.train, " ", "bpe", {})).error)


def test_jobs_queue_are_shared_and_can_be_cancelled(tmp_path):
    jobs, never = Jobs(at_once=1), tmp_path / "never"
    first = jobs.submit("first", work.wait_for, never, None, LARGE)
    dropped = jobs.submit("dropped", work.wait_for, never, None, LARGE)
    last = jobs.submit("last", work.wait_for, tmp_path, None, LARGE)
    assert [jobs.position(job) for job in (first, dropped, last)] == [0, 1, 2]
    assert jobs.submit("first", work.wait_for, never) is first
    until(lambda: first.progress == 0.5)
    assert last.progress is None
    jobs.release(dropped)
    jobs.release(first)
    assert not first.ended.is_set()  # someone else still wants it
    jobs.release(first)
    assert finished(last).result == "done"
    assert "cancelled" in str(first.error) and dropped.progress is None


def test_a_worker_that_dies_gives_a_message_and_the_next_job_runs(tmp_path):
    jobs = Jobs(at_once=1)
    dead, alive = jobs.submit("a", work.die), jobs.submit("b", work.wait_for, tmp_path)
    assert "stopped before it finished" in str(finished(dead).error)
    assert finished(alive).result == "done"


def test_a_result_is_freed_with_its_last_session(tmp_path):
    jobs = Jobs()
    job = weakref.ref(finished(jobs.submit("a", work.wait_for, tmp_path)))
    until(lambda: gc.collect() is not None and job() is None)
    assert job() is None


def test_a_worker_ends_when_the_server_is_killed(tmp_path):
    script = (
        "import sys; from tests.app import work; from tokenviz.app.jobs.queue import Jobs;"
        "Jobs().submit('a', work.wait_for, 'never', sys.argv[1]).ended.wait()"
    )
    started = tmp_path / "started"
    command = [sys.executable, "-c", script, started]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as server:
        until(started.exists)
        server.kill()
        # The worker shares this pipe, which closes only when both have ended.
        assert server.communicate(timeout=30)[1] == b""


def test_a_worker_imports_numpy_before_it_waits_on_standard_input():
    assert finished(Jobs().submit("a", work.is_imported, "numpy")).result is True


def test_a_job_ends_when_its_tab_closes(tmp_path, monkeypatch):
    monkeypatch.setattr("tokenviz.app.jobs.queue._RELOAD_SECONDS", 0)
    tabs = {"closing", "staying"}
    jobs = Jobs(1, tabs.__contains__)
    abandoned = jobs.submit("a", work.wait_for, tmp_path / "never", None, LARGE, user="closing")
    worker = abandoned.worker
    behind = jobs.submit("b", work.wait_for, tmp_path, None, LARGE, user="staying")
    tabs.remove("closing")
    assert finished(behind).result == "done"
    assert abandoned.is_dropped and worker.wait(30) != 0


def test_a_reload_rejoins_its_job_and_cancel_still_stops_it(tmp_path):
    tabs = {"before"}
    jobs = Jobs(1, tabs.__contains__)
    job = jobs.submit("a", work.wait_for, tmp_path / "never", user="before")
    worker = job.worker
    tabs ^= {"before", "after"}
    assert jobs.submit("a", work.wait_for, tmp_path / "never", user="after") is job
    jobs.release(job, "after")
    assert job.ended.is_set() and worker.wait(30) != 0


def test_a_short_job_passes_the_long_ones(tmp_path):
    jobs, never = Jobs(at_once=1), tmp_path / "never"
    running, waiting = (jobs.submit(name, work.wait_for, never, None, LARGE) for name in "ab")
    assert finished(jobs.submit("short", work.wait_for, tmp_path)).result == "done"
    assert running.worker and jobs.position(waiting) == 1
    jobs.release(waiting)
    jobs.release(running)


def test_a_small_job_that_runs_long_gives_up_the_short_lane(tmp_path, monkeypatch):
    monkeypatch.setattr("tokenviz.app.jobs.queue._SHORT_SECONDS", 0)
    jobs, gate = Jobs(at_once=1), tmp_path / "gate"
    first, second = (jobs.submit(name, work.wait_for, gate) for name in "ab")
    assert first.worker and second.worker
    assert finished(jobs.submit("short", work.wait_for, tmp_path)).result == "done"
    assert first.worker and jobs.position(second) == 1
    gate.touch()
    assert finished(first).result == finished(second).result == "done"


def test_the_oldest_result_is_freed_when_results_pass_their_limit(monkeypatch):
    monkeypatch.setattr(limits, "JOB_RESULTS", limits.Limit("results", 5_000_000))
    jobs = Jobs()
    old = finished(jobs.submit("old", work.allocate, 3_000_000))
    new = finished(jobs.submit("new", work.allocate, 3_000_000))
    until(lambda: old.is_dropped and old.result is None)
    assert len(new.result) == 3_000_000 and "old" not in jobs


def test_a_full_queue_refuses_with_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_JOBS", limits.Limit("a queue", 2, "jobs"))
    jobs = Jobs(at_once=0)
    *accepted, refused = (jobs.submit(n, work.wait_for, tmp_path, None, LARGE) for n in "abc")
    assert "The queue is full, with 2 jobs" in str(refused.error)
    assert [job.error for job in accepted] == [None, None]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits a worker's memory.")
def test_a_public_server_limits_a_workers_memory(monkeypatch):
    monkeypatch.setenv(limits.PUBLIC_VARIABLE, "1")
    job = finished(Jobs().submit("a", work.allocate, 300_000_000))
    assert f"the limit of {limits.WORKER_MEMORY}" in str(job.error)
    assert "MB on this public server" in str(job.error)

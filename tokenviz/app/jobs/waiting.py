"""Ask for long work from a page: progress and a Cancel button until the result is there."""

import time
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tokenviz.app.drawing import note, problem
from tokenviz.app.jobs.job import Job
from tokenviz.app.jobs.queue import Jobs
from tokenviz.app.tab import connected_tab, stay
from tokenviz.core import limits
from tokenviz.pages.shared.blocks import NoResultError, Progress
from tokenviz.pages.shared.host import Work

_PATIENCE = 0.6  # seconds; work that is done by then needs no progress bar


@dataclass
class _Watch:
    digest: str
    job: Job | None  # None once cancelled

    @property
    def is_dropped(self) -> bool:
        """While its tab was offline, or to free memory."""
        return self.job is not None and self.job.is_dropped


@st.cache_resource(show_spinner=False)
def _jobs() -> Jobs:
    return Jobs(1 if limits.is_public() else 2, lambda tab: tab.is_connected)


def result(slot: str, digest: str, doing: str, work: Work[Any], *arguments: Any) -> Any:
    """The result of `work(*arguments)`. Until there is one, raises with the job's progress.

    `digest` identifies the request. A session has one job in each `slot`, so a new request cancels
    the last. `doing` is our own word for it, such as "Training".
    """
    watch = _watches().get(slot)
    if watch is None or watch.digest != digest or watch.is_dropped:
        job = _jobs().submit(digest, work, *arguments, user=connected_tab())
        forget(slot)
        watch = _watches()[slot] = _Watch(digest, job)
        job.ended.wait(_PATIENCE)
    if watch.job and watch.job.ended.is_set():
        watch.job.used, found = time.monotonic(), watch.job.result
        if not watch.job.error and not watch.is_dropped:
            return found
    raise NoResultError(f"{doing} hasn't finished.", Progress(slot, doing))


def is_job(slot: str, digest: str) -> bool:
    """Whether this user or another has already made a job of this work."""
    watch = _watches().get(slot)
    return (watch is not None and watch.digest == digest) or digest in _jobs()


def show(slot: str, doing: str) -> None:
    """A job's progress, or why it stopped."""
    watch = _watches().get(slot)
    if watch is None or (watch.job and not watch.job.error):
        _show_progress(slot, doing)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if watch.job and watch.job.error:
            problem(watch.job.error)
        else:
            note(f"{doing} was cancelled.")
        st.button("Try again", key=f"again-{slot}", on_click=_try_again, args=(slot,))


def _try_again(slot: str) -> None:
    stay()
    forget(slot)


def forget(slot: str) -> None:
    """Drop this slot's job, cancelling it if it is under way."""
    watch = _watches().pop(slot, None)
    if watch and watch.job:
        _jobs().release(watch.job, connected_tab())


@st.fragment(run_every=0.3)
def _show_progress(slot: str, doing: str) -> None:
    watch = _watches().get(slot)
    if not watch or not watch.job or watch.job.ended.is_set():
        stay()
        st.rerun()
    connected_tab()  # after a lost connection, only this fragment may be running
    position = _jobs().position(watch.job)
    status = f"Waiting for a turn: number {position} in the queue…" if position else f"{doing}…"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(watch.job.progress or 0.0, status)
        if st.button("Cancel", key=f"cancel-{slot}"):
            job, watch.job = watch.job, None
            _jobs().release(job, connected_tab())
            stay()
            st.rerun()


def _watches() -> dict[str, _Watch]:
    watches: dict[str, _Watch] = st.session_state.setdefault("watches", {})
    return watches

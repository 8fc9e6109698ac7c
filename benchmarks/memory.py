"""The app's memory: over a long day, under large pastes, and on a public server at its limits."""

import json
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from unittest.mock import patch

import psutil

from benchmarks.cases import corpus
from benchmarks.visitor import seconds_until_idle, server, visiting
from tokenviz import pretrained
from tokenviz.core import limits
from tokenviz.pages.shared.host import is_offered

_TRAININGS, _PASTES = 200, 24
_STRANGERS = 6
_TAB_USERS, _TABS = 20, 200


def long_day() -> None:
    text = corpus("1 MB")
    with server() as (port, process), visiting(port) as visitor:
        for n in range(1, _TRAININGS + 1):
            # Half are small enough to train in the server, and half go to a worker.
            visitor.train_on(text[n * 1000 : n * 1000 + (8000, 50_000)[n % 2]], "bpe")
            if n % 40 == 0:
                print(f"After {n} trainings: {_megabytes(process)} MB", flush=True)


def pastes() -> None:
    """Each paste is 10,000 Chinese characters, from a new tab."""
    text = "".join(c for c in corpus("unspaced") if "\u4e00" <= c <= "\u9fff")[-50_000:]
    with server() as (port, process):
        seconds_until_idle(process)
        print(f"After the warm-up: {_megabytes(process)} MB", flush=True)
        for n in range(1, _PASTES + 1):
            with visiting(port) as visitor:
                visitor.train_on(text[n * 1000 : n * 1000 + 10_000], ("bpe", "unigram")[n % 2])
            if n % 8 == 0:
                print(f"After {n} pastes: {_megabytes(process)} MB", flush=True)


def public() -> None:
    """Several users at once load every tokenizer that is offered, and train at the limits."""
    with patch.dict(os.environ, {limits.PUBLIC_VARIABLE: "1"}):
        keys = [key for key in pretrained.CATALOGUE if is_offered(key) and pretrained.at_hand(key)]
        with server() as (port, process), _peak(process) as peak:
            seconds_until_idle(process)
            print(f"After the warm-up: {_megabytes(process)} MB", flush=True)
            with ThreadPoolExecutor(_STRANGERS) as pool:
                list(pool.map(lambda seat: _stranger(port, seat, keys), range(_STRANGERS)))
            print(f"With {len(keys)} tokenizers: {_megabytes(process)} MB at the end")
        print(f"Peak of the server and its workers together: {max(peak)} MB")


def _stranger(port: int, seat: int, keys: list[str]) -> None:
    data = corpus(("1 MB", "unspaced")[seat % 2]).encode()[seat * 1000 :]
    text = data[: limits.APP_TEXT.most].decode(errors="ignore")
    algorithm = ("bpe", "unigram", "wordpiece")[seat % 3]
    size = {"vocab_size": 8000} if algorithm == "unigram" else {"merges": 32_000}
    with visiting(port) as visitor:
        for page, url in [
            ("tokenize", {"tokenizers": json.dumps((keys[seat:] + keys)[:8]), "text": text}),
            ("vocabulary", {"part": "browse", "tokenizer": keys[-1 - seat % len(keys)]}),
        ]:
            visitor.open(page, **url)
            visitor.wait_for_jobs()
            assert not visitor.problems, visitor.problems
        pasted = data[: limits.APP_CORPUS.most].decode(errors="ignore")
        try:
            visitor.train_on(pasted, algorithm, options=json.dumps(size))
        except AssertionError:
            if not any("more memory than the limit" in problem for problem in visitor.problems):
                raise
            print(f"The memory limit for a job refused {algorithm} with {size}.", flush=True)


def tabs() -> None:
    """Users of a public server each open a tab, use it on a new text, and close it again."""
    text = corpus("1 MB")
    with server("--public") as (port, process), ThreadPoolExecutor(_TAB_USERS) as pool:
        seconds_until_idle(process)
        print(f"After the warm-up: {_megabytes(process)} MB", flush=True)
        used = pool.map(lambda n: _use_a_tab(port, text[n * 1000 :], n), range(_TABS))
        for n, _ in enumerate(used, start=1):
            if n % _TAB_USERS == 0:
                print(f"After {n} tabs: {_megabytes(process)} MB", flush=True)


def _use_a_tab(port: int, text: str, n: int) -> None:
    with visiting(port) as visitor:
        if n % 2:
            visitor.open("tokenize", text=text[: limits.APP_TEXT.most // 2])
        else:
            visitor.train_on(text[:100_000], "bpe", options=json.dumps({"merges": 4000}))


@contextmanager
def _peak(process_id: int) -> Iterator[list[int]]:
    samples, done = [0], threading.Event()

    def sample() -> None:
        while not done.wait(0.1):
            with suppress(psutil.Error):  # a worker has just ended
                workers = psutil.Process(process_id).children()
                samples.append(sum(map(_megabytes, [process_id, *(w.pid for w in workers)])))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()


def _megabytes(process_id: int) -> int:
    return int(psutil.Process(process_id).memory_info().rss // limits.MEGABYTE)

"""Training, loading and encoding, beside the libraries that do the same work."""

import multiprocessing
import os
import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import cases

_ROUNDS = 5
# The Rust trainers use every core, which costs CPU time, so they are also timed on one.
_ALONE = ", 1 thread"
_BPE_PEERS = ("tokenizers", "tokenizers" + _ALONE, "rustbpe" + _ALONE)
_UNIGRAM_PEERS = ("tokenizers", "tokenizers" + _ALONE, "SentencePiece")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # the whole process's peak


class Work(NamedTuple):
    title: str
    prepare: Callable[..., cases.Call]
    arguments: tuple[object, ...]
    peers: tuple[str, ...] = ()


def _training(algorithm: str, text: str, size: int, *peers: str) -> Work:
    unit = "pieces" if algorithm == "unigram" else "merges"
    return Work(
        f"{algorithm}, {text}, {size:,} {unit}", cases.train, (algorithm, text, size), peers
    )


def compare() -> None:
    for work in (
        _training("bpe", "1 MB", 4000, *_BPE_PEERS),
        _training("bpe", "6.3 MB", 16000, *_BPE_PEERS),
        _training("unigram", "1 MB", 4000, *_UNIGRAM_PEERS),
        _training("unigram", "6.3 MB", 16000, *_UNIGRAM_PEERS),
        Work("GPT-2 ids, 1 MB", cases.encode, ("gpt2",), ("tokenizers", "tiktoken")),
        Work("XLM-R ids, 1 MB", cases.encode, ("xlm-r",), ("tokenizers",)),
        Work("load GPT-2", cases.load, ("gpt2",), ("tokenizers",)),
        Work("load XLM-R", cases.load, ("xlm-r",), ("tokenizers",)),
    ):
        _report(work)
    for text in ("1 MB", "unspaced"):
        _report(Work(f"continue GPT-2, {text}, 500 merges", cases.resume, (text, 500), ("afresh",)))
    bpe, wordpiece = (_report(_training(name, "1 MB", 4000)) for name in ("bpe", "wordpiece"))
    print(f"WordPiece takes {wordpiece.cpu / bpe.cpu:.1f} times our BPE's CPU time")


def scale() -> None:
    for algorithm in ("bpe", "unigram", "wordpiece"):
        small, large = (_report(_training(algorithm, t, 4000), 1) for t in ("0.63 MB", "6.3 MB"))
        print(f"Ten times the text takes {large.cpu / small.cpu:.1f} times the CPU time")
        _report(_training(algorithm, "unspaced", 8000), 1)
        _report(_training(algorithm, "DNA", 4000), 1)


def _report(work: Work, rounds: int = _ROUNDS) -> Cost:
    """The median of a few rounds. The libraries take turns, so a slow minute falls on them all."""
    costs: dict[str, list[Cost]] = {library: [] for library in ("tokenviz", *work.peers)}
    for _ in range(rounds):
        for library, measured in costs.items():
            # A new process each time: no warm cache, and its peak memory is this work's alone.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                measured.append(pool.apply(_measure, (work, library)))
    medians = {name: Cost(*map(median, zip(*runs, strict=True))) for name, runs in costs.items()}
    ours = medians["tokenviz"]
    for library, (cpu, wall, megabytes) in medians.items():
        title, ratios = work.title, ""
        if library != "tokenviz":
            title = ""
            ratios = (
                f"   ours takes {ours.cpu / cpu:.2f} × the CPU time"
                f" and {ours.megabytes / megabytes:.2f} × the memory"
            )
        print(
            f"{title:38}{library:22}{cpu:7.3f} s CPU{wall:7.2f} s wall{megabytes:6.0f} MB{ratios}",
            flush=True,
        )
    return ours


def _measure(work: Work, library: str) -> Cost:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's idle threads would count as our CPU time
    if library.endswith(_ALONE):
        os.environ.update(RAYON_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    call = work.prepare(library.removesuffix(_ALONE), *work.arguments)
    cpu, wall = time.process_time(), time.perf_counter()
    call()
    return Cost(time.process_time() - cpu, time.perf_counter() - wall, megabytes("self", "VmHWM"))


def megabytes(process: int | str, field: str) -> float:
    """Memory as Linux reports it; NaN elsewhere."""
    status = Path(f"/proc/{process}/status")
    found = re.search(rf"{field}:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) / 1000 if found else float("nan")

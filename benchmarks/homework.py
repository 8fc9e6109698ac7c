"""Diagnosing wrong merges beside checking right ones, at the size of a real assignment."""

import json
import multiprocessing
import os
import time
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import cases
from benchmarks.engine import megabytes

_MERGES = 10_000
_CHARACTERS = 20_000_000
_END_OF_TEXT = "<|endoftext|>"
_CS336 = {"pre_tokenizer": "gpt2", "tie_break": "greatest_pair", "special_tokens": [_END_OF_TEXT]}
# Each list, and how its training differs from CS336's.
_TRAININGS: dict[str, dict[str, object]] = {
    "right": {},
    "another tie rule": {"tie_break": "first_seen"},
    "special token as text": {"special_tokens": []},
    "GPT-4's pattern": {"pre_tokenizer": "gpt4"},
    "split at whitespace": {"pre_tokenizer": "whitespace"},
}

Merges = list[tuple[bytes, bytes]]


class Cost(NamedTuple):
    first_step: float  # CPU seconds until the first difference is known
    cpu: float
    megabytes: float
    verdict: str


def _corpus() -> str:
    """The novels, repeated up to 20 MB, with each paragraph as a document."""
    novels = cases.corpus("6.3 MB").replace("\n", f"\n{_END_OF_TEXT}\n")
    return (novels * 4)[:_CHARACTERS]


def _lists() -> dict[str, Merges]:
    import tokenviz as tv
    from tokenviz.training.events import Merge

    corpus, lists = _corpus(), {}
    for name, changes in _TRAININGS.items():
        run = tv.train(corpus, merges=_MERGES, **_CS336 | changes)  # type: ignore[arg-type]
        winners = (event.winner for event in run.events if isinstance(event, Merge))
        lists[name] = [(run.pieces[w.left].data, run.pieces[w.right].data) for w in winners]
    right = lists["right"]
    lists["two merges swapped"] = [right[1], right[0], *right[2:]]
    lists["merge never applied"] = right[:1] * _MERGES
    late = _MERGES * 9 // 10
    lists["a late slip"] = [*right[:late], *right[late + 1 :], right[late]]
    lists["an early slip"] = [*right[1:], right[0]]
    return lists


def _measure(merges: Merges) -> Cost:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's idle threads would count as our CPU time
    from tokenviz.analysis.homework import Assignment
    from tokenviz.core.collector import collector_paused
    from tokenviz.core.work import finish

    corpus = _corpus()
    start = time.process_time()
    with collector_paused():
        assignment = Assignment(corpus, "cs336")
        result = assignment.compare(merges)
        first_step = time.process_time() - start
        result = finish(assignment.diagnosing(result))
    verdict = "ok" if result.ok else f"step {result.step:,}, {result.cause}"
    return Cost(first_step, time.process_time() - start, megabytes("self", "VmHWM"), verdict)


def _mark_folder(merges: Merges, submissions: int) -> float:
    """CPU seconds for right submissions, saved in turn as merges.txt, JSON and a printed list."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from tokenviz.analysis.homework import Assignment
    from tokenviz.cli.marks import mark_all
    from tokenviz.text.byte_alphabet import STAND_INS

    spelled = [[token.decode("latin-1").translate(STAND_INS) for token in pair] for pair in merges]
    forms = "\n".join(map(" ".join, spelled)), json.dumps(spelled), repr(merges)
    corpus = _corpus()
    with TemporaryDirectory() as folder:
        for number, form in zip(range(submissions), cycle(forms)):
            Path(folder, f"{number}.txt").write_text(form, encoding="utf-8")
        start = time.process_time()
        marks = mark_all(Assignment(corpus, "cs336"), Path(folder), Path("corpus.txt"))
    assert [mark.result for mark in marks] == ["matches"] * submissions
    return time.process_time() - start


def report() -> None:
    right = None
    # A new process for each task, so that its peak memory is that task's alone.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        lists = pool.apply(_lists)
        one, all_80 = (pool.apply(_mark_folder, (lists["right"], size)) for size in (1, 80))
        print(f"One right submission {one:.1f} s CPU, 80 of them {all_80 / one:.1f} ×", flush=True)
        for name, merges in lists.items():
            cost = pool.apply(_measure, (merges,))
            right = right or cost
            print(
                f"{name:23}{cost.verdict:28}first step {cost.first_step:4.1f} s, all "
                f"{cost.cpu:4.1f} s CPU ({cost.cpu / right.cpu:.1f} ×), "
                f"{cost.megabytes:.0f} MB ({cost.megabytes / right.megabytes:.1f} ×)",
                flush=True,
            )

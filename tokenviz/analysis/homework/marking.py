"""Mark one of many submissions, as one row of a table."""

from pathlib import Path
from typing import NamedTuple

from tokenviz.analysis.homework.assignment import Assignment
from tokenviz.analysis.homework.result import MergeCheck
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import TokenvizError
from tokenviz.core.work import finish


class Mark(NamedTuple):
    submission: str
    result: str  # "matches", "differs" or "unreadable"
    merges: int | None = None
    right_merges: int | None = None  # each is judged after the student's own earlier merges
    first_wrong_step: int | None = None
    cause: str | None = None
    feedback: str = ""


@collector_paused()
def mark(assignment: Assignment, file: Path, name: str) -> Mark:
    try:
        compared = assignment.compare(file)
    except TokenvizError as error:
        return Mark(name, "unreadable", feedback=str(error))
    right = assignment.right_merges(compared)
    check = finish(assignment.diagnosing(compared))
    result = "matches" if check.ok else "differs"
    return Mark(name, result, check.checked, right, check.step, _cause(check), str(check))


def _cause(check: MergeCheck) -> str | None:
    if check.cause == "unknown" and not (check.yours and check.expected):
        return "too_many_merges" if check.yours else "too_few_merges"
    return check.cause

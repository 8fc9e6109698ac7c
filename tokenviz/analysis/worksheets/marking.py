"""Mark a student's answers to their own sheet. Each is judged after their own earlier answers."""

import re
from collections.abc import Mapping
from contextlib import suppress
from math import isclose
from pathlib import Path
from typing import NamedTuple

from tokenviz.analysis.worksheets.sheet import Answer, Worksheet, decision_at, split_of
from tokenviz.api.run import Run
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.core.limits import Limit
from tokenviz.core.prose import clipped
from tokenviz.files.text import decode_text, read_bytes

_ANSWERS = Limit("a file of answers", 20_000)
_SHEET = re.compile(r"^[^\w\n]*(?:work)?sheet[^\w\n]*(\d{1,9})\b", re.MULTILINE)
_PART = re.compile(r"^[^\w\n]*(?:part )?(\d{1,9})\b[.):]?(.*)", re.MULTILINE)
_TOKEN = re.compile(r"(?:##)?[^\W\d_]+")
_RESULT = re.compile(r"[=→]|->")  # as in "u + g = ug"


class SheetMark(NamedTuple):
    submission: str
    result: str  # "matches", "differs" or "unreadable"
    sheet: int | None = None
    parts: int | None = None
    right_parts: int | None = None
    first_wrong_part: int | None = None
    feedback: str = ""


def mark(sheets: Mapping[int | None, Worksheet], file: Path, name: str) -> SheetMark:
    try:
        number, given = read_answers(decode_text(read_bytes(file, _ANSWERS), name).text)
        if number not in sheets:
            raise InputError(f"This class has no sheet {number}.")
    except TokenvizError as error:
        return SheetMark(name, "unreadable", feedback=str(error))
    sheet = sheets[number]
    parts, wrong = len(sheet.answers), mistakes(sheet, given)
    feedback = " ".join(wrong.values()) or "Every answer is right."
    result, first = "differs" if wrong else "matches", min(wrong, default=None)
    return SheetMark(name, result, number, parts, parts - len(wrong), first, feedback)


def read_answers(text: str) -> tuple[int, dict[int, Answer]]:
    """The sheet's number, and the tokens on each numbered line."""
    text = text.lower()
    if not (heading := _SHEET.search(text)):
        raise InputError("No line gives the sheet's number, as in “Sheet 7”.")
    given: dict[int, Answer] = {}
    for part, line in _PART.findall(text, heading.end()):
        if int(part) in given:
            raise InputError(f"Two lines start with the number {part}.")
        # Of the two sides of "u + g = ug" or "hugs → hug s", the answer is the one that is split.
        given[int(part)] = max((tuple(_TOKEN.findall(s)) for s in _RESULT.split(line)), key=len)
    if not given:
        raise InputError("No line starts with a part's number, as in “1. u + g”.")
    return int(heading[1]), given


def mistakes(sheet: Worksheet, given: Mapping[int, Answer]) -> dict[int, str]:
    """A sentence for each part that is wrong or missing."""
    run, question = sheet.run, sheet.question
    found: dict[int, str] = {}

    def answer_to(part: int) -> Answer:
        first, *rest = given.get(part) or ("",)
        if run.algorithm.marks_continuations:  # a later token can only be a continuation
            rest = ["##" + token.removeprefix("##") for token in rest]
        return first, *rest

    def check(part: int, right: Answer, separator: str = " ") -> None:
        if (answer := answer_to(part)) != right:
            written = clipped(separator.join(answer), 40)
            opening = f"You wrote “{written}”" if written else "There is no answer"
            after = "after your earlier answers " if run.choices else ""
            found[part] = f"Part {part}: {opening}, but {after}it is “{separator.join(right)}”."

    before = 1 if question.to_split else 0  # parts that come before the training's steps
    if question.to_split:
        check(1, split_of(run, question.to_split, 0))
    for step in range(1, run.steps + 1):
        right, answer = decision_at(run, step), answer_to(before + step)
        fork = _with_decision(run, step, answer) if answer != right else None
        # The sheet has no ties, but a student's own earlier slip can lead to one.
        if not (fork and isclose(fork.explain(step).total, run.explain(step).total)):
            check(before + step, right, " + ")
        run = fork or run
    check(before + run.steps + 1, split_of(run, question.unseen, run.steps))
    return found


def _with_decision(run: Run, step: int, answer: Answer) -> Run | None:
    """None if the answer isn't a pair or a piece that this step could have chosen."""
    with suppress(InputError):
        if run.algorithm.merges_pairs and len(answer) == 2:
            return run.fork(step, merge=answer)
        if run.algorithm.prunes_seeds and len(answer) == 1:
            return run.fork(step, remove=answer[0])
    return None

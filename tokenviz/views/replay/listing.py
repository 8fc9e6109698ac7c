"""The textbook trainer's source, and which of its lines do the work of each step.

Lines are found by their place in the syntax tree, and never by a name, so the code can be edited.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import fields
from importlib.resources import files
from typing import Any, NamedTuple

from tokenviz.api.run import Run
from tokenviz.core.prose import listed
from tokenviz.core.tokens import Kind
from tokenviz.views.names import marked
from tokenviz.views.replay.steps.pairs import score_name

_KNOWN_OPTIONS = {
    # The textbook code has these too, or they only decide which words it is given.
    *("algorithm", "vocab_size", "merges", "tie_break", "score", "seed_pieces"),
    *("pre_tokenizer", "pattern", "normalize", "special_tokens", "byte_fallback"),
    # `_differences` describes these.
    *("base", "end_of_word", "min_frequency", "parity", "superbpe_after", "prune", "em"),
}


class Marks(NamedTuple):
    """The lines for one kind of step. Each value is a template for the step's first candidate."""

    lines: list[int]
    values: dict[int, str]
    note: str = ""


def textbook_code(run: Run) -> dict[str, Any] | None:
    """The trainer is the first function with a `while` loop. An algorithm need not have a file."""
    name = f"{run.algorithm.name}.py"
    file = files("tokenviz").joinpath("textbook", name)
    if not file.is_file():
        return None
    source = file.read_text(encoding="utf-8")
    tree, prunes = ast.parse(source), run.algorithm.prunes_seeds
    marks: dict[str, Marks] = {}
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if loop := next((node for node in function.body if isinstance(node, ast.While)), None):
            setup = function.body[bool(ast.get_docstring(function)) : function.body.index(loop)]
            marks["start"] = Marks(_lines(setup), {})
            marks |= _pruning(run, loop) if prunes else _merging(run, loop, tree)
            break
    if run.choices:
        marks["chosen"] = Marks([], {}, "No line matches this step, because you decided it.")
    return {
        "file": f"textbook/{name}",
        "lines": source.splitlines(),
        "marks": {kind: mark._asdict() for kind, mark in marks.items()},
        "note": _comparison(run),
    }


def _merging(run: Run, loop: ast.While, tree: ast.Module) -> dict[str, Marks]:
    """The loop begins by assigning the top score, the pairs that have it, and the winner."""
    lines = _lines([loop])
    if run.algorithm.uses("score"):
        lines += _score_lines(tree, run.options.score)
    top = "{0}" if score_name(run) == "frequency" else "{3}"

    def values(tied: str) -> dict[int, str]:
        assigned = (node.lineno for node in _assignments(loop))
        return dict(zip(assigned, (top, tied, "{1:token} + {2:token}"), strict=False))

    rules = (key for node in ast.walk(tree) if isinstance(node, ast.Dict) for key in node.keys)
    tie_rule = _lines(key for key in rules if key and _mentions(key, run.options.tie_break))
    return {
        "merge": Marks(lines, values("one pair")),
        "tie": Marks(lines + tie_rule, values("several pairs")),
        "transition": Marks([], {}, "No line matches this step: the code has no transition."),
    }


def _score_lines(tree: ast.Module, score: str) -> list[int]:
    """The `if` that computes this score. The last statement computes the score that has no `if`."""
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        branches = [node for node in function.body if isinstance(node, ast.If)]
        if any(_mentions(branch.test, "frequency") for branch in branches):
            ours = [branch for branch in branches if _mentions(branch.test, score)]
            return _lines(ours or function.body[-1:])
    return []


def _pruning(run: Run, loop: ast.While) -> dict[str, Marks]:
    """The loop assigns the losses, then assigns the piece to remove, and then deletes it."""
    assignments = _assignments(loop)
    if run.options.prune == "exact":
        work = [node for node in loop.body if not isinstance(node, ast.If)]
        values = {node.lineno: "{1:token}, loss {2}" for node in assignments[1:2]}
        return {"prune": Marks([loop.lineno, *_lines(work)], values)}
    removal = [node for node in loop.body if isinstance(node, ast.Delete)]
    nearest = _lines([*assignments[:1], *removal])
    return {
        "prune": Marks(nearest, {}, "The marked lines are the closest match to this step."),
        "em": Marks([], {}, "No line matches this step: the code has no EM pass."),
        "trim": Marks([], {}, "No line matches this step: the code has no final trim."),
    }


def _comparison(run: Run) -> str:
    if differences := list(_differences(run)):
        return f"Unlike this code, this run {listed(differences, most=len(differences))}."
    return "The run used faster code, which makes the same choices from the same counted words."


def _differences(run: Run) -> Iterator[str]:
    options = run.options
    if run.start.tokenizer is not None:
        name = marked(run.start.tokenizer.name)
        yield f"starts from the tokens of {name} instead of single characters"
        yield "skips any pair that would spell one of those tokens"
    elif options.base == "bytes":
        yield "starts from bytes instead of characters"
    if run.choices:
        yield "follows your choices"
    if options.end_of_word:
        yield "ends each word with </w>"
    if options.min_frequency > 1:
        yield f"skips pairs that occur fewer than {options.min_frequency:,} times"
    if options.parity:
        yield "counts pairs only in the worst-off language"
    if run.transition is not None:
        yield "lets later merges cross spaces"
    if run.algorithm.prunes_seeds:
        if options.seed_pieces is None and not _seeds_every_substring(run):
            yield "starts from only some of the substrings"
        if options.prune != "exact":
            yield "updates the probabilities by EM"
            yield "only estimates each loss"
            yield "removes many pieces per round"
    for name in (field.name for field in fields(options) if field.name not in _KNOWN_OPTIONS):
        if getattr(options, name) != getattr(run.algorithm.defaults, name):
            yield f"uses the option {name}"


def _seeds_every_substring(run: Run) -> bool:
    seeds = {piece.data for piece in run.start.pieces if piece.kind is Kind.PLAIN}
    return all(
        word[start:end].encode() in seeds
        for word in run.words
        for start in range(len(word))
        for end in range(start + 1, len(word) + 1)
    )


def _assignments(loop: ast.While) -> list[ast.Assign]:
    return [node for node in loop.body if isinstance(node, ast.Assign)]


def _mentions(node: ast.AST, text: str) -> bool:
    return any(isinstance(part, ast.Constant) and part.value == text for part in ast.walk(node))


def _lines(nodes: Iterable[ast.stmt | ast.expr]) -> list[int]:
    return [line for node in nodes for line in range(node.lineno, (node.end_lineno or 0) + 1)]

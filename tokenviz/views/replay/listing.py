"""The textbook trainer's source, and which of its lines do the work of each step.

Lines are found in the syntax tree, by the names that they assign, so they follow edits to the code.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import fields
from importlib.resources import files
from typing import Any, NamedTuple

from tokenviz.api.run import Run
from tokenviz.core.prose import listed
from tokenviz.core.tokens import Kind
from tokenviz.training.events import Event, Finalize, Merge, PhaseChange, Prune, Reestimate
from tokenviz.views.names import marked
from tokenviz.views.replay.sentences import score_name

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


def kind_of_step(event: Event | None) -> str:
    match event:
        case None:
            return "start"
        case Merge():
            return "tie" if event.tied else "merge"
        case PhaseChange():
            return "transition"
        case Reestimate():
            return "em"
        case Prune():
            return "prune"
        case Finalize():
            return "trim"


def textbook_code(run: Run) -> dict[str, Any]:
    name = f"{run.algorithm.name}.py"
    source = files("tokenviz").joinpath("textbook", name).read_text(encoding="utf-8")
    functions = {
        node.name: node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)
    }
    train = functions["train"]
    loop = next(node for node in train.body if isinstance(node, ast.While))
    setup = train.body[bool(ast.get_docstring(train)) : train.body.index(loop)]
    marks = _merging(run, loop, functions) if run.algorithm.grows else _pruning(run, loop)
    marks["start"] = Marks(_lines(setup), {})
    return {
        "file": f"textbook/{name}",
        "lines": source.splitlines(),
        "marks": {kind: mark._asdict() for kind, mark in marks.items()},
        "note": _comparison(run),
    }


def _merging(run: Run, loop: ast.While, functions: dict[str, ast.FunctionDef]) -> dict[str, Marks]:
    best = _assignment(loop, "best")
    rules = next(node for node in ast.walk(best) if isinstance(node, ast.Dict))
    ours = next(key for key in rules.keys if key and _mentions(key, run.options.tie_break))
    other_rules = _lines(key for key in rules.keys if key and key is not ours)
    lines = [line for line in _lines([loop]) if line not in other_rules]
    if run.algorithm.uses("score"):
        lines += _score_lines(functions["score_pairs"], run.options.score)
    values = {
        _assignment(loop, "most", "top").lineno: "{0}" if score_name(run) == "frequency" else "{3}",
        best.lineno: "{1:token} + {2:token}",
    }
    tied = _assignment(loop, "tied").lineno
    without_rule = [line for line in lines if line != ours.lineno]
    return {
        "merge": Marks(without_rule, {**values, tied: "one pair"}),
        "tie": Marks(lines, {**values, tied: "several pairs"}),
        "transition": Marks([], {}, "No line matches this step: the code has no transition."),
    }


def _score_lines(function: ast.FunctionDef, score: str) -> list[int]:
    """The `if` that computes this score. The last statement computes the score that has no `if`."""
    branches = (node for node in function.body if isinstance(node, ast.If))
    branch = next((node for node in branches if _mentions(node.test, score)), None)
    return _lines([branch or function.body[-1]])


def _pruning(run: Run, loop: ast.While) -> dict[str, Marks]:
    if run.options.prune == "exact":
        work = [node for node in loop.body if not isinstance(node, ast.If)]
        values = {_assignment(loop, "piece").lineno: "{1:token}, loss {2}"}
        return {"prune": Marks([loop.lineno, *_lines(work)], values)}
    removal = next(node for node in loop.body if isinstance(node, ast.Delete))
    nearest = _lines([_assignment(loop, "losses"), removal])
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
    if options.end_of_word:
        yield "ends each word with </w>"
    if options.min_frequency > 1:
        yield f"skips pairs that occur fewer than {options.min_frequency:,} times"
    if options.parity:
        yield "counts pairs only in the worst-off language"
    if run.transition is not None:
        yield "lets later merges cross spaces"
    if not run.algorithm.grows:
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


def _assignment(loop: ast.While, *names: str) -> ast.Assign:
    """The loop's statement that assigns to one of these names."""
    assignments = (node for node in loop.body if isinstance(node, ast.Assign))
    return next(node for node in assignments if ast.unparse(node.targets[0]) in names)


def _mentions(node: ast.AST, text: str) -> bool:
    return any(isinstance(part, ast.Constant) and part.value == text for part in ast.walk(node))


def _lines(nodes: Iterable[ast.stmt | ast.expr]) -> list[int]:
    return [line for node in nodes for line in range(node.lineno, (node.end_lineno or 0) + 1)]

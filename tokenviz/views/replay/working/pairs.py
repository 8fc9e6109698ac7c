"""BPE and WordPiece: a pair's count and score, written out."""

import math
from itertools import pairwise

from tokenviz.core.prose import Sentence, counted, joined, say
from tokenviz.training.working.base import WordTerm
from tokenviz.training.working.pairs import LengthWorking, PairWorking
from tokenviz.views.names import marked
from tokenviz.views.replay.labels import decimal
from tokenviz.views.replay.working.parts import (
    Cell,
    Equation,
    SumTable,
    TableRow,
    WorkingStage,
    WrittenWorking,
    sum_table,
    tokens,
    whole,
)


def pair(working: PairWorking) -> WrittenWorking:
    title = say("{} + {} occurs {}", *working.pieces, counted(round(working.added_up), "time"))
    if not working.terms:
        nowhere = say("No word that is counted here has these two tokens side by side.")
        return WrittenWorking(title, [WorkingStage(nowhere)])
    if working.part_counts is None:
        return WrittenWorking(title, [_count(working)])
    if working.score == "ratio":
        score, stage = f"{working.total:.3g}", _ratio(working, *working.part_counts)
    else:
        score, stage = decimal(working.total), _likelihood(working, *working.part_counts)
    return WrittenWorking(title + say(", and scores {}", score), [_count(working), stage])


def length(working: LengthWorking) -> WrittenWorking:
    def rows(term: WordTerm) -> list[list[Cell]]:
        split = working.splits[term.word]
        return [
            [tokens(working, split), f"{term.count:,} × {len(split):,}", whole(term.contribution)]
        ]

    table = sum_table(working, ["Word", "Count × tokens", "Adds"], rows, whole)
    return WrittenWorking(
        say("The corpus is {} long", counted(round(working.total), "token")),
        [WorkingStage(say("Multiply each word's count by its number of tokens."), [table])],
    )


def _count(working: PairWorking) -> WorkingStage:
    def rows(term: WordTerm) -> list[list[Cell]]:
        split = working.splits[term.word]
        found = [at for at, both in enumerate(pairwise(split)) if both == working.indexes]
        drawn = tokens(working, split, {*found, *(at + 1 for at in found)})
        return [[drawn, f"{term.count:,} × {len(found):,}", whole(term.contribution)]]

    table = sum_table(working, ["Word", "Count × pairs", "Adds"], rows, whole)
    notes = []
    if working.replaceable < working.added_up:
        overlap = "Overlapping pairs are all counted, but a merge can replace only {} of them."
        notes.append(say(overlap, working.replaceable))
    language = working.language and say(" Only {} is counted.", marked(working.language))
    instruction = say("Count the pair in each word, as split before the merge.")
    return WorkingStage(joined(instruction, language or None), [table, *notes])


def _ratio(working: PairWorking, left: int, right: int) -> WorkingStage:
    first, second = working.pieces
    instruction = say(
        "Divide by the counts of its parts in the whole corpus: {} for {}, and {} for {}.",
        *(left, first, right, second),
    )
    formula = say("{} / ({} × {})", round(working.added_up), left, right)
    return WorkingStage(instruction, [Equation(formula, f"{working.total:.3g}")])


def _likelihood(working: PairWorking, left: int, right: int) -> WorkingStage:
    """The log likelihood is Σ f(a token's count) − f(the corpus's length)."""
    (first, second), uses, length = working.pieces, working.replaceable, working.corpus_tokens

    def row(name: Sentence | str, before: int, after: int, sign: int = 1) -> TableRow:
        gained, lost = (after, before) if sign > 0 else (before, after)
        change = decimal(_n_ln_n(gained) - _n_ln_n(lost))
        return TableRow([name, f"{before:,} → {after:,}", f"f({gained:,}) − f({lost:,})", change])

    rows = [row(say("{}", first.joined(second)), 0, uses)]
    if first == second:
        rows.append(row(say("{}", first), left, left - 2 * uses))
    else:
        rows += [
            row(say("{}", first), left, left - uses),
            row(say("{}", second), right, right - uses),
        ]
    rows.append(row("All tokens", length, length - uses, sign=-1))
    rows.append(TableRow(["Score, in nats", "", "", decimal(working.total)], is_total=True))
    instruction = say("Add up the change in the log [[likelihood]], with f(n) = n ln n.")
    return WorkingStage(instruction, [SumTable(["Token", "Count", "Change", "Adds"], rows, 3)])


def _n_ln_n(count: int) -> float:
    return count * math.log(count) if count else 0.0

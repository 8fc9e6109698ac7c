"""Unigram: a seed's probability, an EM pass and the corpus's loss, written out."""

import math

from tokenviz.core.prose import Sentence, counted, joined, quote_text, say
from tokenviz.training.unigram.em import RARE_BELOW
from tokenviz.training.working.base import WordTerm
from tokenviz.training.working.probabilities import (
    Division,
    EmWorking,
    LossWorking,
    SeedWorking,
    discounted,
)
from tokenviz.views.replay.labels import decimal, probability
from tokenviz.views.replay.working.parts import (
    Cell,
    Equation,
    SumTable,
    TableRow,
    WorkingStage,
    WrittenWorking,
    amount,
    counted_word,
    product,
    significant,
    sum_table,
    tokens,
    whole,
)

_DIVIDED_OF_MANY = 3  # words
_COUNTLESS = 1_000_000  # splits


def seed(working: SeedWorking) -> WrittenWorking:
    def rows(term: WordTerm) -> list[list[Cell]]:
        times = f"{term.count:,} × {whole(term.contribution / term.count)}"
        return [[say("{}", quote_text(term.word)), times, whole(term.contribution)]]

    table = sum_table(working, ["Word", "Count × occurrences", "Adds"], rows, whole)
    count, chance = round(working.added_up), probability(working.total)
    options = working.run.options
    if working.weight == 1 and (options.prune == "exact" or options.seed_pieces is not None):
        instruction = say("Divide by the sum of the counts of all [[seed pieces|seed]].")
        formula = say("{} / {}", count, working.all_weighted)
    else:
        instruction = say(
            "Multiply by the piece's length in characters. Then divide by the sum of count × "
            "length over all [[seed pieces|seed]]."
        )
        formula = say("{} × {} / {}", count, working.weight, working.all_weighted)
    return WrittenWorking(
        say("{} starts with a probability of {}", *working.pieces, chance),
        [
            WorkingStage(say("Count the piece's text wherever it occurs."), [table]),
            WorkingStage(instruction, [_as_probability(formula, working.total)]),
        ],
    )


def corpus_loss(working: LossWorking) -> WrittenWorking:
    is_exact = working.run.options.prune == "exact"

    def rows(term: WordTerm) -> list[list[Cell]]:
        best, chance = working.splits[term.word], significant(-term.contribution / term.count)
        cells: list[Cell] = [say("{}", quote_text(term.word)), chance]
        if is_exact:
            cells = [tokens(working, best.pieces), product(best)]
        return [[*cells, f"{term.count:,} × −ln({chance})", decimal(term.contribution)]]

    meaning = "that of its best split" if is_exact else "the sum over all of its splits"
    instruction = say(
        f"A split's probability is the product of its pieces' probabilities. A word's is {meaning}."
        " The less probable a word is, the more it adds to the [[loss]]."
    )
    headings = ["Word", "Probability", "Count × −ln(probability)", "Adds"]
    return WrittenWorking(
        say("The corpus's loss is {} [[nats|nat]]", decimal(working.total)),
        [WorkingStage(instruction, [sum_table(working, headings, rows, decimal)])],
    )


def em_pass(working: EmWorking) -> WrittenWorking:
    title = say("{} has an expected count of {}", *working.pieces, amount(working.total))
    return WrittenWorking(title, [_divide(working), _add(working), _maximize(working)])


def _divide(working: EmWorking) -> WorkingStage:
    instruction = say(
        "E step: divide each word's count among its splits. For each split, multiply its pieces' "
        "old probabilities. Its share is count × product / sum of the word's products."
    )
    terms = [term for term in working.shown if term.word in working.divisions]
    if not terms:
        return WorkingStage(instruction, [say("These words have too many splits to list.")])
    if len(working.shown) < len(working.terms):
        terms = terms[:_DIVIDED_OF_MANY]
        instruction += say(" These words give the piece the most.")
    rows = [row for term in terms for row in _shares(working, term, working.divisions[term.word])]
    headings = ["Count × word", "Split", "Product", "Share"]
    return WorkingStage(instruction, [SumTable(headings, rows, 3)])


def _shares(working: EmWorking, term: WordTerm, division: Division) -> list[TableRow]:
    rows: list[list[Cell]] = [
        [tokens(working, split.pieces), product(split), amount(share)]
        for split, share in division.shares
    ]
    if unlisted := division.splits - len(division.shares):
        rest = max(term.count - math.fsum(share for _, share in division.shares), 0)
        many = counted(unlisted, "other split") if unlisted < _COUNTLESS else "All other splits"
        rows.append([many, "", amount(rest)])
    uses_piece = [working.indexes[0] in split.pieces for split, _ in division.shares] + [False]
    # The sum stands under the word, where a cell is free.
    firsts: dict[int, Cell] = {0: counted_word(term.word, term.count)}
    firsts[1] = f"sum {significant(division.score)}"
    return [
        TableRow([firsts.get(at, ""), *cells], opens_group=not at, is_faint=not uses_piece[at])
        for at, cells in enumerate(rows)
    ]


def _add(working: EmWorking) -> WorkingStage:
    instruction = say("Add the shares of the splits that use {}, once per use.", *working.pieces)
    divisions = working.divisions.values()
    if len(divisions) == len(working.terms) and all(d.splits == len(d.shares) for d in divisions):
        shares = [
            amount(share) if uses == 1 else f"{uses} × {amount(share)}"
            for division in divisions
            for split, share in division.shares
            if (uses := split.pieces.count(*working.indexes))
        ]
        return WorkingStage(instruction, [Equation(say(" + ".join(shares)), amount(working.total))])

    def rows(term: WordTerm) -> list[list[Cell]]:
        return [[counted_word(term.word, term.count), amount(term.contribution)]]

    return WorkingStage(instruction, [sum_table(working, ["Word", "Adds"], rows, amount)])


def _maximize(working: EmWorking) -> WorkingStage:
    count, all_counts = working.total, working.all_counts
    if working.after is None and count >= RARE_BELOW:
        return WorkingStage(say("The piece was chosen for removal, so it gets no probability."))
    if working.after is None:
        return WorkingStage(
            say("That is below {}, so the pass removes the piece.", f"{RARE_BELOW}")
        )
    if all_counts is None:
        return WorkingStage(say("That is almost 0, so the piece gets the lowest probability."))
    instruction = say("M step: for the new probability, divide by the sum of all expected counts.")
    formula = say("{} / {}", amount(count), amount(all_counts))
    if working.run.options.em == "bayesian":
        instruction += say(
            " Bayesian EM counts each piece as at least 0.5, and applies d(n) = exp(digamma(n)) ≈ "
            "n − 0.5 to both numbers."
        )
        both = max(count, RARE_BELOW), all_counts
        formula = say("d({}) / d({}) = {} / {}", *map(amount, (*both, *map(discounted, both))))
    before = say("It was {} before.", probability(working.before))
    counts = [
        say(" {}\N{NO-BREAK SPACE}{}", working.run.pieces[piece], amount(expected))
        for piece, expected in working.expected.items()
    ]
    listing = joined(say(" All expected counts:"), *counts) if counts else None
    return WorkingStage(
        instruction, [_as_probability(formula, working.after), joined(before, listing)]
    )


def _as_probability(formula: Sentence, chance: float) -> Equation:
    return Equation(formula + say(" = {}", significant(math.log(chance))), probability(chance))

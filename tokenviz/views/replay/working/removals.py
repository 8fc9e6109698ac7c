"""Unigram: the rise in the loss without a piece, written out for each rule."""

import math

from tokenviz.core.prose import Quote, Sentence, counted, say
from tokenviz.training.events import Finalize
from tokenviz.training.working.base import WordTerm
from tokenviz.training.working.removals import EstimateWorking, RemovalWorking
from tokenviz.views.replay.labels import decimal, probability
from tokenviz.views.replay.working.parts import (
    Cell,
    Equation,
    SumTable,
    TableRow,
    WorkingStage,
    WrittenWorking,
    counted_word,
    product,
    significant,
    sum_table,
    tokens,
)


def exact(working: RemovalWorking) -> WrittenWorking:
    if not working.terms:
        return WrittenWorking(_free(working), [_unused(working)])

    def rows(term: WordTerm) -> list[list[Cell]]:
        best, without = working.splits[term.word]
        ratio = significant(term.contribution / term.count, 4)
        rise = [f"{term.count:,} × ln({ratio})", decimal(term.contribution)]
        word = counted_word(term.word, term.count)
        return [
            [word, "with", tokens(working, best.pieces), product(best), "", ""],
            ["", "without", tokens(working, without.pieces), product(without), *rise],
        ]

    instruction = say(
        "For each word whose best split uses {}, find its best split without that piece. A split's "
        "probability is the product of its pieces' probabilities. Then the [[loss]] rises by the "
        "word's count × ln(probability with / probability without).",
        *working.pieces,
    )
    headings = ["Word", "", "Best split", "Probability", "Rise", "Adds"]
    content: list[SumTable | Sentence] = [sum_table(working, headings, rows, decimal)]
    content.append(say("No other word changes. The rule removes the piece with the lowest total."))
    return WrittenWorking(
        say(
            "Without {}, the loss rises by {} [[nats|nat]]", *working.pieces, decimal(working.total)
        ),
        [WorkingStage(instruction, content)],
    )


def estimate(working: EstimateWorking) -> WrittenWorking:
    title, stages = _free(working), [_unused(working)]
    if working.uses:
        verb = "falls" if working.total < 0 else "rises"
        template = f"Without {{}}, the loss {verb} by an estimated {{}} [[nats|nat]]"
        title = say(template, *working.pieces, decimal(abs(working.total)))
        stages = [_uses(working), _handing_over(working), _estimated_rise(working)]
    if isinstance(working.run.events[working.step - 1], Finalize):
        chance = working.run.scoring_at(working.step).probabilities(working.indexes).item()
        trim = "The final trim ignores this loss, and goes by the piece's probability, which is {}."
        stages.append(WorkingStage(say(trim, probability(chance))))
    return WrittenWorking(title, stages)


def _free(working: RemovalWorking | EstimateWorking) -> Sentence:
    return say("Removing {} adds nothing to the loss", *working.pieces)


def _unused(working: RemovalWorking | EstimateWorking) -> WorkingStage:
    rows = [
        TableRow(
            [
                counted_word(word, working.run.words[word]),
                tokens(working, best.pieces),
                product(best),
                "0",
            ]
        )
        for word, best in working.passed_over.items()
    ]
    instruction = say(
        "Find the best split of each word that holds the text of {}. That is the split with the "
        "highest product of probabilities.",
        *working.pieces,
    )
    table = SumTable(["Word", "Best split", "Probability", "Adds"], rows, 3)
    return WorkingStage(instruction, [table, say("No best split uses the piece, so none changes.")])


def _uses(working: EstimateWorking) -> WorkingStage:
    by_word = working.uses_by_word

    def rows(term: WordTerm) -> list[list[Cell]]:
        uses = round(term.contribution)
        split = tokens(working, working.splits[term.word].pieces)
        return [[split, f"{term.count:,} × {uses // term.count:,}", f"{uses:,}"]]

    table = sum_table(by_word, ["Best split", "Count × uses", "Adds"], rows, lambda n: f"{n:,.0f}")
    return WorkingStage(say("Count the uses of {} in the best splits.", *working.pieces), [table])


def _handing_over(working: EstimateWorking) -> WorkingStage:
    uses, before, after = working.uses, working.corpus_tokens, working.tokens_after
    parts = [working.run.pieces[index] for index in working.replacement.pieces]
    share = significant(math.log(uses / before), 4)
    rows = [TableRow(["Before", say("{}", *working.pieces), f"{uses:,} / {before:,}", share])]
    for at, (part, own) in enumerate(zip(parts, working.part_uses, strict=True)):
        share = significant(math.log((own + uses) / after), 4)
        formula = f"({own:,} + {uses:,}) / {after:,}"
        cells: list[Cell] = ["" if at else "After", say("{}", part), formula, share]
        rows.append(TableRow(cells, opens_group=not at))
    instruction = say(
        "Suppose that each use became {}, the best split of its text without it. Each of those "
        "pieces gains {}, and the corpus grows from {} to {} tokens.",
        *(Quote(tuple(parts)), counted(uses, "use"), before, after),
    )
    return WorkingStage(
        instruction,
        [SumTable(["", "Piece", "Uses in the best splits / all tokens", "Share"], rows, 3)],
    )


def _estimated_rise(working: EstimateWorking) -> WorkingStage:
    uses = working.uses
    before = significant(math.log(uses / working.corpus_tokens), 4)
    shares = (math.log((own + uses) / working.tokens_after) for own in working.part_uses)
    after = " × ".join(significant(share, 4) for share in shares)
    content: list[Equation | Sentence] = [
        Equation(say("{} × ln({} / ({}))", uses, before, after), decimal(working.total))
    ]
    if working.total < 0:
        content.append(say("It is negative because the parts together have the larger share."))
    instruction = say("Each use raises the [[loss]] by ln(share before / product of shares after).")
    return WorkingStage(instruction, content)

"""What a worksheet and its key say, apart from how they are drawn."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenviz.analysis.worksheets.sheet import AnswerKey, Handout, Worksheet
from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, listed, quote_text, say
from tokenviz.core.tokens import Piece
from tokenviz.training.working.pairs import listed_pairs
from tokenviz.training.working.scored import ScoredPieces
from tokenviz.views.replay.labels import decimal
from tokenviz.views.replay.steps.pairs import score_name, score_text
from tokenviz.views.replay.working.parts import (
    Cell,
    Equation,
    SumTable,
    TableRow,
    Tokens,
    product,
    significant,
)
from tokenviz.views.replay.working.wording import write_out

Content = Sentence | SumTable | Equation

_MOST_SPLITS = 16  # which is all that a word of five letters can have
_RIVALS = 3
_RULES = {
    "bpe": "Train BPE on this corpus. Start with each word split into letters, with no end-of-word "
    "symbol. At each step, count the pairs of adjacent tokens within the words, and merge the most "
    "frequent pair everywhere. Each word is counted as often as it occurs. There are no ties.",
    "wordpiece": "Train WordPiece on this corpus. Start with each word split into letters, and "
    "write ## before every letter but the first. At each step, merge the pair of adjacent tokens "
    "with the highest score, which is count(ab) / (count(a) × count(b)). Each word is counted as "
    "often as it occurs. A token with ## is not the same as the token without it. There are no "
    "ties.",
    "unigram": "A split's probability is the product of its pieces' probabilities. The corpus's "
    "loss is the sum, over its words, of count × −ln(probability of the word's best split). The "
    "probabilities stay as they are when a piece is removed. There are no ties.",
}
_ENCODING = {
    "bpe": "Encode the unseen word {} by applying your merges in order.",
    "wordpiece": "Encode the unseen word {} with your final vocabulary, longest match first.",
    "unigram": "With that piece removed, find the best split of the unseen word {}.",
}


class SheetPart(NamedTuple):
    task: Sentence
    answer: Sentence | None = None  # a sheet leaves room for it
    working: tuple[Content, ...] = ()


class Document(NamedTuple):
    title: str
    is_key: bool
    opening: list[Content]
    parts: list[SheetPart]
    closing: Sentence | None


def document(handout: Handout) -> Document:
    sheet = handout.sheet if isinstance(handout, AnswerKey) else handout
    assert isinstance(sheet, Worksheet)
    title = f"{sheet.run.algorithm.title} by hand"
    if sheet is not handout:
        name = "Answer key" if sheet.number is None else f"Answer key to sheet {sheet.number}"
        parts = [SheetPart(t, *a) for t, a in zip(_tasks(sheet), _answers(sheet), strict=True)]
        return Document(f"{name}: {title}", True, list(_given(sheet)), parts, None)
    opening = [*_given(sheet), say(_RULES[sheet.question.algorithm])]
    parts = [SheetPart(task) for task in _tasks(sheet)]
    if sheet.number is None:
        return Document(f"Worksheet: {title}", False, opening, parts, None)
    handing_in = say(
        "To hand in a text file, write “Sheet {}” on its first line. Then give each part one line, "
        "with its number and only the answer's tokens, separated by spaces, as in “1. x yz”.",
        str(sheet.number),
    )
    return Document(f"Sheet {sheet.number}: {title}", False, opening, parts, handing_in)


def _given(sheet: Worksheet) -> Iterator[Content]:
    counts = sheet.question.counts
    yield _table(["Word", *counts], [["Count", *map(str, counts.values())]])
    if not sheet.question.pieces:
        return
    pieces = [*sorted(set("".join(counts))), *sheet.question.pieces]
    seen = [round(sheet.run.explain(0, piece).added_up) for piece in pieces]
    yield say(
        "The vocabulary has these pieces. A piece's probability is its count / {}.", sum(seen)
    )
    yield _table(["Piece", *pieces], [["Count", *map(str, seen)]])


def _tasks(sheet: Worksheet) -> Iterator[Sentence]:
    question = sheet.question
    if question.pieces:
        yield say("Find the best split (the Viterbi path) of {}.", quote_text(question.to_split))
        pieces = listed(Piece(piece.encode()) for piece in question.pieces)
        yield say("Of " + pieces.template, *pieces.slots) + say(
            ", which piece is pruned, because removing it raises the loss least?"
        )
    else:
        for step in range(1, sheet.run.steps + 1):
            yield say("Which pair is merged at step {}?", step)
    yield say(_ENCODING[question.algorithm], quote_text(question.unseen))


def _answers(sheet: Worksheet) -> Iterator[tuple[Sentence, tuple[Content, ...]]]:
    run, question = sheet.run, sheet.question
    if question.pieces:
        yield _encoded(run, question.to_split, 0), (_every_split(run, question.to_split, 0),)
        yield say("{}", *run.explain(1).pieces), tuple(_removals(run, question.pieces))
        encoding = _every_split(run, question.unseen, run.steps)
    else:
        for step in range(1, run.steps + 1):
            yield say("{} + {}", *run.explain(step).pieces), tuple(_merge(run, step))
        explain = _merges_in_order if run.algorithm.encodes_as_trained else _longest_matches
        encoding = explain(run, question.unseen)
    yield _encoded(run, question.unseen, run.steps), (encoding,)


def _merge(run: Run, step: int) -> Iterator[Content]:
    counting, *scoring = write_out(run.explain(step)).stages
    yield from counting.content
    for instruction, content in scoring:
        yield from (instruction, *content)
    rivals = say("The next best pairs are ")
    for place, pair in enumerate(listed_pairs(run, step)[1 : 1 + _RIVALS]):
        halves = run.pieces[pair.left], run.pieces[pair.right]
        template = "{} + {} ({})" if place == 0 else ", then {} + {} ({})"
        rivals += say(template, *halves, score_text(score_name(run), pair))
    yield rivals + say(".")


def _removals(run: Run, pieces: tuple[str, ...]) -> Iterator[Content]:
    """One table for all the pieces, from the one that costs least."""
    yield say("Each word adds its count × ln(probability with / probability without).")
    rows: list[TableRow] = []
    headings = ["Piece"]
    for working in sorted((run.explain(1, piece) for piece in pieces), key=lambda one: one.total):
        table = write_out(working).stages[0].content[0]
        assert isinstance(table, SumTable)
        headings[1:] = table.headings
        for at, row in enumerate(table.rows):
            piece = Tokens(working.pieces) if at == 0 else ""
            if not row.is_total or len(working.terms) > 1:
                rows.append(row._replace(cells=[piece, *row.cells], opens_group=at == 0))
    yield SumTable(headings, rows, figures=len(headings) - 1)
    best = run.explain(1)
    yield say("Removing {} raises the loss least, by {} nats.", *best.pieces, decimal(best.total))


def _every_split(run: Run, word: str, step: int) -> SumTable:
    rows: list[list[Cell]] = [
        [
            Tokens(tuple(run.pieces[index] for index in split.pieces)),
            product(split).rpartition(" = ")[0],
            significant(split.score),
        ]
        for split in ScoredPieces(run, step).best_splits(word, _MOST_SPLITS)
    ]
    return _table(["Split, the best first", "Product", "Probability"], rows, figures=2)


def _merges_in_order(run: Run, word: str) -> SumTable:
    rows: list[list[Cell]] = []
    for step in range(1, run.steps + 1):
        before, after = _pieces(run, word, step - 1), _pieces(run, word, step)
        merge = say("{} + {}", *run.explain(step).pieces)
        rows.append([merge, Tokens(after) if after != before else "no change"])
    return _table(["Merge", "The word after it"], rows)


def _longest_matches(run: Run, word: str) -> SumTable:
    rows: list[list[Cell]] = []
    for piece in _pieces(run, word, run.steps):
        rest = f"##{word}" if rows else word
        rows.append([rest, Tokens((piece,))])
        word = word[len(piece.data) :]
    return _table(["What is left", "The longest token that starts it"], rows)


def _encoded(run: Run, word: str, step: int) -> Sentence:
    pieces = _pieces(run, word, step)
    return say(" ".join(["{}"] * len(pieces)), *pieces)


def _pieces(run: Run, word: str, step: int) -> tuple[Piece, ...]:
    return tuple(token.piece for token in run.at(step).encode(word).tokens)


def _table(headings: list[str], rows: list[list[Cell]], figures: int = -1) -> SumTable:
    """By default, no column is added up."""
    return SumTable(headings, [TableRow(cells) for cells in rows], figures)

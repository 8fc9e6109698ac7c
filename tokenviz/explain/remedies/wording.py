"""What an edit does, and why some splits have no remedy, in plain sentences."""

import math
from itertools import pairwise

from tokenviz.core.prose import Sentence, counted, quote_text, say, signed
from tokenviz.core.tokens import Kind, Piece
from tokenviz.explain import findings
from tokenviz.explain.remedies.edits import Edit
from tokenviz.explain.remedies.goal import Goal
from tokenviz.models.base import Model
from tokenviz.models.bpe import BPE
from tokenviz.models.unigram import Unigram
from tokenviz.models.word_level import WordLevel
from tokenviz.models.wordpiece import WordPiece

QUESTION = "What would give your split?"
SMALLEST_FOUND = say("These are the smallest changes that we found, and a smaller one may exist.")
ONE_FOUND = say("This is the smallest change that we found, and a smaller one may exist.")
SMALLEST_POSSIBLE = say("No smaller change to the vocabulary can give your split.")
CHECKED = say("Each change was checked by encoding with it.")
NEEDS_TRAINING = say(
    "A language model would need training for a changed tokenizer: it has no embedding for a new "
    "token, and it has rarely or never seen the new splits."
)
IDS_KEPT = say("Editing the vocabulary keeps every other id.")
NOT_NORMALIZED = say("The other pieces keep their probabilities, so the total is no longer 1.")
NONE_FOUND = say(
    "We found no change to the vocabulary that gives this split. The search is not exhaustive, so "
    "one may exist."
)


def edit_sentence(edit: Edit, model: Model) -> Sentence:
    """Ranks and scores are those of `model`, which has none of the edits yet."""
    pieces = edit.pieces
    match edit.action:
        case "add_merge":
            return say("Add the merge {} + {}, after all the other merges.", *pieces)
        case "remove_merge":
            return say("Remove the merge {}.", _merge(model, *pieces))
        case "merge_before" | "merge_after":
            verb = "Add" if _rank(model, *edit.subject) is None else "Move"
            template = "{} the merge {} so that it comes just {} {}."
            side = edit.action.removeprefix("merge_")
            return say(template, verb, _merge(model, *pieces[:2]), side, _merge(model, *pieces[2:]))
        case "add_entry":
            return say("Add {} to the vocabulary.", *pieces)
        case "remove_entry":
            return say("Remove {} from the vocabulary.", *pieces)
        case "set_score":
            assert isinstance(model, Unigram)
            return _score_sentence(model, pieces[0], edit.amount)
        case "add_occurrences":
            more = counted(int(edit.amount), "more occurrence")
            return say("Train again with {} of the word {}.", more, quote_text(pieces[0].data))
    direction = "more" if edit.amount > 0 else "fewer"
    return say("Train again with {}.", counted(abs(int(edit.amount)), f"{direction} merge"))


def _rank(model: Model, left: Piece, right: Piece) -> int | None:
    assert isinstance(model, BPE)
    is_known = left in model.ids and right in model.ids
    rule = model.rule_for((model.ids[left], model.ids[right])) if is_known else None
    return rule[0] if rule else None


def _merge(model: Model, left: Piece, right: Piece) -> Sentence:
    pair, rank = say("{} + {}", left, right), _rank(model, left, right)
    return pair if rank is None else say("{} (rank {})", pair, rank)


def _score_sentence(model: Unigram, piece: Piece, score: float) -> Sentence:
    if piece not in model.ids:
        template = "Add the piece {} with a probability of {} (a log probability of {}){}."
        is_rarest = score < min(model.scores) + 0.01
        remark = ", which is as low as that of the rarest piece" if is_rarest else ""
        return say(template, piece, _probability(score), signed(score), remark)
    old = model.scores[model.ids[piece]]
    return say(
        "{} the probability of {} from {} to {} (its log probability from {} to {}).",
        "Raise" if score > old else "Lower",
        piece,
        *map(_probability, (old, score)),
        *map(signed, (old, score)),
    )


def _probability(score: float) -> str:
    """Three significant digits, with no exponent: _probability(math.log(0.25)) == "0.250" """
    return f"{math.exp(score):.{2 - math.floor(score / math.log(10))}f}"


def before_the_model(finding: findings.EarlyCut | findings.MatchedWhole) -> Sentence:
    if isinstance(finding, findings.MatchedWhole):
        template = (
            "No vocabulary can give this split, because the search for added tokens finds {} "
            "before the model runs. It would have to stop being an added token."
        )
        return say(template, finding.token)
    template = (
        "No vocabulary can give this split, because {} cuts {} before the model runs. That rule "
        "itself would have to change."
    )
    rule = finding.rule.description if finding.rule else "the search for added tokens"
    return say(template, rule, quote_text(finding.part))


def impossibility(model: Model, goal: Goal) -> Sentence | None:
    """A reason that no model of this kind can meet the goal, where there is a simple one."""
    reason = _cut_character(model, goal) or _same_word(goal)
    if isinstance(model, WordPiece):
        reason = reason or _match_conflict(model, goal)
    elif isinstance(model, BPE):
        reason = reason or _merge_conflict(model, goal)
    return reason and say("No {} vocabulary can give this split. {}", model.name, reason)


def _cut_character(model: Model, goal: Goal) -> Sentence | None:
    partial = [
        piece for piece in goal.pieces if piece.is_partial and piece.kind is not Kind.FALLBACK
    ]
    if not partial or (isinstance(model, BPE) and model.base == "bytes"):
        return None
    return say("Its entries are whole characters, and {} holds only part of one.", partial[0])


def _same_word(goal: Goal) -> Sentence | None:
    first: dict[tuple[str, int], frozenset[int]] = {}
    for target in goal.targets:
        if first.setdefault((target.word, target.wanted[0].start), target.cuts) != target.cuts:
            return say("The word {} is always split the same way.", quote_text(target.word))
    return None


def _match_conflict(model: WordPiece, goal: Goal) -> Sentence | None:
    for target in goal.targets:
        if isinstance(model, WordLevel):
            if len(target.wanted) > 1:
                return say("It never splits a word.")
        elif len(target.word) > model.longest_word:
            return say("The limit of {} characters is a separate setting.", model.longest_word)
        for symbol in target.wanted:
            rest = target.word.encode()[symbol.start :]
            for piece in goal.pieces:
                is_longer = len(piece.data) > len(symbol.piece.data)
                if is_longer and piece.kind is symbol.piece.kind and rest.startswith(piece.data):
                    template = "Your split needs {}, which is also a longer match where {} starts."
                    return say(template, piece, symbol.piece)
    return None


def _merge_conflict(model: BPE, goal: Goal) -> Sentence | None:
    """A token of two symbols has only one merge, which joins those symbols wherever they meet."""
    if model.whole_word_first:
        return None
    for target in goal.targets:
        for left, right in pairwise(symbol.piece for symbol in target.wanted):
            both = left.joined(right)
            symbols = both.data if model.base == "bytes" else both.data.decode(errors="ignore")
            if len(symbols) == 3 and left.joined(left) == right:
                template = "Only {} + {} can make {}, and it always joins the leftmost pair first."
                return say(template, left, left, right)
            has_end_symbol = model.word_end == "separate" and both.kind is Kind.WORD_END
            if both in goal.pieces and len(symbols) == 2 and not has_end_symbol:
                template = "The only merge that can make {} would also join {} and {}."
                return say(template, both, left, right)
    return None

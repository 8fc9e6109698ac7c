"""The evidence for one word, in plain sentences."""

from collections.abc import Iterator
from itertools import groupby

from tokenviz.core.prose import (
    Sentence,
    counted,
    listed,
    percent,
    quote,
    quote_text,
    say,
    signed,
)
from tokenviz.core.tokens import Kind
from tokenviz.explain.evidence import GreedyMatch, MergeTree, Pair, Search, Symbol, pieces_of
from tokenviz.explain.lattice import SAME_SCORE, Lattice, Path
from tokenviz.models.bpe import BPE
from tokenviz.models.word_level import WordLevel

WordEvidence = MergeTree | Lattice | GreedyMatch


def headline(evidence: WordEvidence) -> Sentence:
    """One sentence: what the word became, and why."""
    word, result = quote_text(evidence.data), quote(evidence.pieces)
    if not evidence.pieces:
        return say("{} gives no token at all.", word)
    if isinstance(evidence, MergeTree):
        return _merge_headline(evidence)
    if isinstance(evidence, Lattice):
        ways = evidence.path_count
        if ways == 1:
            return say("{} can be split in just one way: {}.", word, result)
        template = (
            "{} can be split in {} ways, and {} is {} most probable, with {} of the probability."
        )
        best, second = evidence.paths(2)
        alone = "the" if best.score - second.score > SAME_SCORE else "tied for"
        return say(template, word, ways, result, alone, percent(best.share))
    if evidence.result[0].is_lost:
        return say("The vocabulary can't spell {}, so the whole word becomes {}.", word, result)
    if len(evidence.result) == 1:
        return say("{} is in the vocabulary, so it is found whole at the first try.", result)
    return say(
        "WordPiece always takes the longest piece that fits, so {} becomes {}.", word, result
    )


def _merge_headline(tree: MergeTree) -> Sentence:
    word, result = quote_text(tree.data), quote(tree.pieces)
    if tree.looked_up:
        return say("{} is in the vocabulary, so it is looked up whole and no merge runs.", result)
    if len(tree.leaves) == 1:
        return say("{} is a single symbol, so there is nothing to merge: {}.", word, result)
    if not tree.merges:
        return say("No merge joins any two neighbours in {}, so it stays {}.", word, result)
    merges = counted(len(tree.merges), "merge")
    order = ", lowest rank first" if len(tree.merges) > 1 else ""
    return say("{} becomes {} in {}{}.", word, result, merges, order)


def steps(evidence: WordEvidence) -> Iterator[Sentence]:
    """A sentence for each merge, each of the best paths, or each search."""
    if isinstance(evidence, Lattice):
        yield from map(path_sentence, evidence.paths(3))
    elif isinstance(evidence, GreedyMatch):
        if len(evidence.searches) > 1:  # the headline already describes a single search
            yield from map(search_sentence, evidence.searches)
    elif evidence.merges and not evidence.looked_up:
        yield from (merge_sentence(evidence, i) for i in range(len(evidence.merges) + 1))


def merge_sentence(tree: MergeTree, done: int) -> Sentence:
    """What happens once `done` merges are made."""
    if done == len(tree.merges):
        left = pieces_of(tree.after(done))
        if len(left) < 2:
            return say("Nothing is left to merge.")
        return say("No merge joins any two neighbours in {}, so merging stops.", quote(left))
    winner, *rivals = tree.candidates(done)
    made = say("{} makes {} (rank {})", pair_phrase(winner), winner.joined.piece, winner.rank)
    if not rivals:
        return made + say(". It is the only merge that applies.")
    if rivals[0].rank == winner.rank:
        return made + say(". It is the leftmost of the pairs with that rank.")
    return made + say(", ahead of {} (rank {}).", pair_phrase(rivals[0]), rivals[0].rank)


def pair_phrase(pair: Pair) -> Sentence:
    return say("{} + {}", pair.left.piece, pair.right.piece)


def path_sentence(path: Path) -> Sentence:
    template = "{} scores {}, which is {} of the total probability."
    return say(template, quote(pieces_of(path.symbols)), signed(path.score), percent(path.share))


def search_sentence(search: Search) -> Sentence:
    if search.found is None:
        return say("No piece fits here, not even {}.", search.misses[-1])
    if not search.misses:
        return say("{} is in the vocabulary.", search.found.piece)
    first, last = search.misses[0], search.misses[-1]
    if first == last:
        return say("{} isn't in the vocabulary, but {} is.", first, search.found.piece)
    template = "{} tries fail, from {} down to {}. Then {} is found in the vocabulary."
    return say(template, len(search.misses), first, last, search.found.piece)


def causes(evidence: WordEvidence) -> Iterator[Sentence]:
    """Why any of the word became the unknown token, fell back on bytes, or was dropped."""
    if isinstance(evidence, GreedyMatch):
        yield from _greedy_failure(evidence)
        return
    lacking: dict[str, dict[str, None]] = {}
    for fate, run in groupby(evidence.result, _fate):
        if fate:
            data = b"".join(evidence.word[symbol.start : symbol.end] for symbol in run)
            characters = data.decode(errors="surrogateescape")
            lacking.setdefault(fate, {}).update(dict.fromkeys(characters))
    for fate, missing in lacking.items():
        quoted = listed(quote_text(text.encode(errors="surrogateescape")) for text in missing)
        yield say("The vocabulary has no entry for {}, so that text {}.", quoted, fate)


def _fate(symbol: Symbol) -> str | None:
    if symbol.id is None:
        return "is dropped, because there is no unknown token to replace it"
    fates = {Kind.UNKNOWN: "becomes the unknown token", Kind.FALLBACK: "is spelled in bytes"}
    return fates.get(symbol.piece.kind)


def _greedy_failure(match: GreedyMatch) -> Iterator[Sentence]:
    if isinstance(match.model, WordLevel):
        if match.result[0].is_lost:
            yield say("WordLevel looks up whole words only, and this word is not listed.")
    elif not match.searches:
        template = "The word has {} characters, and WordPiece gives up on any word of more than {}."
        yield say(template, len(match.word.decode()), match.model.longest_word)
    elif match.searches[-1].found is None:
        template = (
            "No entry fits at {}. WordPiece never goes back, so one failure loses the whole word."
        )
        yield say(template, match.searches[-1].misses[-1])


def excerpt_note(evidence: WordEvidence) -> Iterator[Sentence]:
    if not evidence.is_excerpt:
        return
    if b" " in evidence.word.strip():
        note = say(
            "This tokenizer doesn't cut the text at every space, so its model gets several words "
            "at once. Only this part of them is shown."
        )
    else:
        template = "The model gets a word of {} characters at once. Only this part of it is shown."
        note = say(template, len(evidence.word.decode()))
    if isinstance(evidence, Lattice):
        note += say(" The percentages compare the splits of this part only.")
    yield note


def rank_meaning(model: BPE, *, trained_here: bool) -> Sentence:
    """What a rank is depends on the kind of file."""
    if trained_here:
        return say(
            "A rank is a merge's position in the order learned, counted from 0. Training steps "
            "count from 1, so the first merge has rank 0 and was made at step 1."
        )
    if model.token_ranks is None:
        return say("A rank is the pair's position in the file's list of merges, counted from 0.")
    if model.whole_word_first:
        return say(
            "This file ranks tokens, not merges. A pair has the rank of the token that it makes."
        )
    return say(
        "This file scores tokens, not merges. A pair is ranked by the score of the token "
        "that it makes, and the highest score has the lowest rank."
    )

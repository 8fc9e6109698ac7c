"""Plain BPE training: choose the best pair, merge it everywhere, record why, and repeat."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError
from tokenviz.core.prose import quote
from tokenviz.training.bpe.pairs import SHIFT, PairIndex
from tokenviz.training.bpe.ranking import Choice, CountRanking, Ranking, tie_key
from tokenviz.training.events import RUNNERS_UP, Candidate, Events, Merge, StopReason
from tokenviz.training.log import Start
from tokenviz.training.task import Task

# Makes a ranking from the pairs, the rule for ties and the minimum frequency.
RankBy = Callable[[PairIndex, Callable[[int], Any], int], Ranking]


class Vocabulary:
    """The pieces and merges that have been learned so far."""

    def __init__(self, task: Task) -> None:
        self.options, self.chooser = task.options, task.chooser
        self.start = (*task.reserved, *task.alphabet)
        self.pieces = list(self.start)
        self.merges: list[tuple[int, int]] = []  # (the pair, the id of the token that it makes)
        self._bytes_left = limits.LEARNED_TOKENS.most
        self._ids = {piece: i for i, piece in enumerate(task.alphabet, len(task.reserved))}

    @property
    def is_full(self) -> bool:
        wanted = self.options
        return len(self.pieces) == wanted.vocab_size or len(self.merges) == wanted.merges

    def learn(self, winner: Candidate) -> tuple[int, int]:
        """Add a merge. If it spells a token that already exists, that token keeps its id."""
        piece = self.pieces[winner.left].joined(self.pieces[winner.right])
        token = self._ids.setdefault(piece, len(self.pieces))
        if token == len(self.pieces):
            self.pieces.append(piece)
            self._bytes_left -= len(piece.data)
            if self._bytes_left < 0:  # one token can grow at every step, until it is a whole text
                raise LimitError(
                    f"After {len(self.merges):,} merges, the learned tokens passed their limit of "
                    f"{limits.LEARNED_TOKENS} in total. Ask for fewer merges, or choose a "
                    "pre-tokenizer that cuts the text into shorter words."
                )
        merge = winner.left << SHIFT | winner.right, token
        self.merges.append(merge)
        return merge

    def may_merge(self, pair: int) -> bool:
        return True

    def index(self, words: Mapping[str, int]) -> PairIndex:
        """The pairs in these words, after the merges so far."""
        index = PairIndex(words, self.start, by_bytes=self.options.base == "bytes")
        for pair, token in self.merges:
            index.merge(pair, token)
        return index


class RankedCorpus:
    """A corpus whose pairs stay counted and ranked as it is merged."""

    def __init__(
        self, words: Mapping[str, int], vocabulary: Vocabulary, rank_by: RankBy = CountRanking
    ) -> None:
        options = vocabulary.options
        self.index = vocabulary.index(words)
        key = tie_key(options, self.index, vocabulary.pieces)
        self.ranking = rank_by(self.index, key, options.min_frequency)

    def merge(self, pair: int, token: int) -> int:
        """Replace the pair with the token, and return how many times it was replaced."""
        replaced, changed = self.index.merge(pair, token)
        self.ranking.update(pair, token, replaced, changed)
        return replaced


def merges(vocabulary: Vocabulary, corpus: RankedCorpus) -> Iterator[Merge]:
    """The training loop. It ends when the vocabulary is full or no pair can be merged."""
    while not vocabulary.is_full and (choice := corpus.ranking.choose()):
        if vocabulary.chooser.now:
            choice = overrule(choice, vocabulary, corpus)
        winner, runners_up, tied, most_frequent = choice
        pair, token = vocabulary.learn(winner)
        replaced = corpus.merge(pair, token)
        yield Merge(winner, token, replaced, corpus.index.length, runners_up, tied, most_frequent)


def overrule(
    usual: Choice, vocabulary: Vocabulary, corpus: RankedCorpus, *others: RankedCorpus
) -> Choice:
    """In a fork, the user's pair wins. The rule's best pairs are its runners-up, with no tie."""
    assert vocabulary.chooser.now is not None
    step, (left, right) = vocabulary.chooser.now.step, vocabulary.chooser.now.pieces
    pair, known = left << SHIFT | right, range(len(vocabulary.pieces))
    if left not in known or right not in known:
        raise InputError(f"The pair chosen for step {step:,} has a token that isn't made yet.")
    name = " + ".join(str(quote([vocabulary.pieces[half]])) for half in (left, right))
    if not sum(one.index.remember(pair) for one in (corpus, *others)):
        raise InputError(
            f"{name} occurs nowhere in the corpus at step {step:,}, so it can't merge."
        )
    if not vocabulary.may_merge(pair):
        raise InputError(
            f"{name} can't merge, because continued training never merges a fallback byte, or a "
            "pair that spells a token of the starting tokenizer."
        )
    best, runners_up, _, most_frequent = usual
    vocabulary.chooser.displaced = best[:2]
    winner = corpus.ranking.candidate(pair)
    losers = tuple(one for one in (best, *runners_up) if one[:2] != (left, right))
    most_frequent = most_frequent or best
    lost_on_score = winner.score is not None and most_frequent.count > winner.count
    return winner, losers[:RUNNERS_UP], 0, most_frequent if lost_on_score else None


def stop_reason(vocabulary: Vocabulary, *corpora: RankedCorpus) -> StopReason:
    if vocabulary.is_full:
        return StopReason.FULL
    pairs_remain = any(vocabulary.may_merge(p) for corpus in corpora for p in corpus.index.counts)
    return StopReason.TOO_RARE if pairs_remain else StopReason.NO_PAIRS


def begin(task: Task, rank_by: RankBy = CountRanking) -> tuple[Start, Events]:
    """Step 0, and the steps that follow it. WordPiece differs only in `rank_by`."""
    vocabulary = Vocabulary(task)
    corpus = RankedCorpus(task.words, vocabulary, rank_by)
    return Start(vocabulary.start, corpus.index.length), merges_to_the_end(vocabulary, corpus)


def merges_to_the_end(vocabulary: Vocabulary, corpus: RankedCorpus) -> Events:
    yield from merges(vocabulary, corpus)
    return stop_reason(vocabulary, corpus)

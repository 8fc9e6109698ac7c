"""BPE's loop with its decisions already made: the corpus is still counted, but it has no say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace

from tokenviz.core import limits
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.corpora.documents import Field
from tokenviz.models.encoder import Encoder
from tokenviz.models.merge_order import UNUSED, check_merges, ordered_model
from tokenviz.training.bpe.pairs import RIGHT, SHIFT, PairIndex
from tokenviz.training.bpe.ranking import CountRanking
from tokenviz.training.corpus import Corpus, count
from tokenviz.training.events import RUNNERS_UP, Candidate, Merge, StopReason
from tokenviz.training.log import Replayed, Start
from tokenviz.training.real_ids import RealMerge, is_as_listed, learned_merges, renumbered
from tokenviz.training.settings import Options
from tokenviz.training.trace import Trace

# Most of a real tokenizer's steps come late and change little, so those record fewer rivals.
_EARLY_STEPS, _LATE_RUNNERS_UP = 2000, 2
_MERGEABLE = (Kind.PLAIN, Kind.CONTINUATION, Kind.WORD_END)


def replay_options(start: Encoder, merges: int) -> Options:
    return Options("bpe", ordered_model(start).base, "gpt2", merges=merges)


@collector_paused()
def replay(
    tokenizer: Encoder,
    corpus: Corpus,
    merges: int | None = None,
    field: Field = None,
    raw: bool = False,
) -> Trace:
    """`merges` is how many to replay. The default is all of them."""
    model, name = ordered_model(tokenizer), tokenizer.name or "This tokenizer"
    learned = learned_merges(model)
    if merges is not None:
        check_merges(merges, len(learned), name)
    start, first_ids = _before_any_merge(tokenizer, learned, name)
    steps = learned[:merges]
    limits.REPLAYED_VOCABULARY.check(len(first_ids) + len(steps), "Replay fewer of its merges.")
    options = replay_options(start, len(steps))

    counted = count(corpus, options, field, raw, _for_counting(tokenizer))
    words = counted.words
    sizes = list(map(len, map(str.encode, words)))
    limits.BPE_CORPUS.check(sum(sizes), "Replay it on a sample of the text.")
    limits.CONTINUED_WORD.check(max(sizes), "Break the text into lines or into documents.")
    index = PairIndex.of_encoded(words, start.model.encode_all(words), start.vocab_size)
    if not index.length:
        raise InputError(f"{name} has no token for any character of this corpus.")

    ids = (*first_ids, *(token for _, _, token in steps))
    index_of = {token: i for i, token in enumerate(ids)}
    replayed = Replayed(ids, len(learned), is_as_listed(model, learned), _length(tokenizer, words))
    first = Start(start.pieces, index.length, tokenizer=start, replayed=replayed)
    by_index = ((index_of[left], index_of[right], index_of[made]) for left, right, made in steps)
    events = tuple(_events(by_index, index, [tokenizer.pieces[i] for i in ids]))
    return Trace(options, words, first, events, StopReason.FULL, counted.excerpt, counted.languages)


def _events(
    merges: Iterable[RealMerge], index: PairIndex, pieces: Sequence[Piece]
) -> Iterator[Merge]:
    is_text = [piece.kind in _MERGEABLE for piece in pieces]  # and not, say, a fallback byte

    def may_merge(pair: int) -> bool:
        return is_text[pair >> SHIFT] and is_text[pair & RIGHT]

    # A real merge may be rare here, so the index has to keep even the rarest pairs.
    ranking = CountRanking(index, int.__neg__, 1, may_merge, keeps_rare_pairs=True)
    usual = ranking.choose()
    for step, (left, right, token) in enumerate(merges, 1):
        pair = left << SHIFT | right
        real = ranking.candidate(pair)
        most = RUNNERS_UP if step <= _EARLY_STEPS else _LATE_RUNNERS_UP
        rivals: list[Candidate] = []
        tied = 0
        if usual:
            best, runners_up, ties, _ = usual
            rivals = [one for one in (best, *runners_up[:most]) if one != real]
            tied = ties if real.count == best.count else 0
        replaced, changed = index.merge(pair, token)
        yield Merge(real, token, replaced, index.length, tuple(rivals[:most]), tied)
        if replaced:
            ranking.update(pair, token, replaced, changed)
            usual = ranking.choose()


def _before_any_merge(
    tokenizer: Encoder, learned: Iterable[RealMerge], name: str
) -> tuple[Encoder, list[int]]:
    """The entries that no merge makes, numbered from 0, and their real ids."""
    made = {token for _, _, token in learned}
    ids = [i for i, piece in enumerate(tokenizer.pieces) if i not in made and piece != UNUSED]
    model, template = ordered_model(tokenizer), tokenizer.template
    named = [token.id for token in tokenizer.pipeline.added_tokens]
    if made.intersection(named, template.before, template.after, model.lookalikes.values()):
        raise InputError(
            f"{name} can't be replayed, because one of its merges makes a token that is also an "
            "added token, which is there from the start."
        )
    bare = replace(_plain(tokenizer), model=replace(model.in_order, merges={}), name=name)
    return renumbered(bare, {token: i for i, token in enumerate(ids)}), ids


def _plain(tokenizer: Encoder) -> Encoder:
    return Encoder(**{part.name: getattr(tokenizer, part.name) for part in fields(Encoder)})


def _for_counting(tokenizer: Encoder) -> Encoder:
    return replace(_plain(tokenizer), model=ordered_model(tokenizer).in_order)


def _length(tokenizer: Encoder, words: Mapping[str, int]) -> int:
    encoded = tokenizer.model.encode_all(words)
    return sum(len(encoded[word]) * times for word, times in words.items())

"""Three stops: what a tokenizer does, and the two ways that one is learned."""

from html import escape

from tokenviz.analysis.baselines import baseline
from tokenviz.analysis.vocabulary.size import measure
from tokenviz.api.run import Run
from tokenviz.core.prose import counted, say
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.pages.shared import recipe
from tokenviz.pages.tour.stops.cast import Cast
from tokenviz.pages.tour.stops.slide import (
    Notes,
    Replay,
    Slide,
    line_with,
    link,
    split_html,
)
from tokenviz.training.events import Merge
from tokenviz.views.glossary import term
from tokenviz.views.replay import replay_data
from tokenviz.views.tokens import chips_html
from tokenviz.views.why import sentence_html

_STORY, _FIVE_WORDS = EXAMPLES["fable"], EXAMPLES["cats"]
_ONE_LINE = 12  # tokens; more than this may wrap


def tokens(word: str, cast: Cast) -> Slide:
    tokenizer, text = cast.tokenizer(cast.bpe), line_with(word)
    encoding = tokenizer.encode(text)
    view = (
        f'<div class="tvt-flow{" tvt-one-line" * (len(encoding) <= _ONE_LINE)}">'
        f'<span>You write</span><p class="tvt-written" dir="ltr">{_isolated(text, word)}</p>'
        f"<span>It is split into {term('token', 'tokens')}<small>· is a space</small></span>"
        f"{chips_html(encoding.tokens)}"
        f"<span>The model gets their {term('id', 'ids')}</span>"
        f'<p class="tvt-ids">{escape(str(encoding.ids))}</p></div>'
    )
    name = "A tokenizer learned from a short story" if tokenizer.origin else escape(tokenizer.name)
    sentence = (
        f"{name} knows {tokenizer.vocab_size:,} tokens, and turns "
        f"this into <b>{counted(len(encoding), 'number')}</b>. "
        "Your word alone takes "
        f"{counted(len(tokenizer.encode(word)), 'token')}."
    )
    notes = Notes(
        "Press W and type your listener's name. A tokenizer is a fixed list of pieces of text, and "
        "a rule for splitting. What was common in its training text is one piece; the rest is "
        "spelled from smaller ones.",
        "Why not one token for each word, or for each letter?",
        _why_subwords(),
    )
    opened = link("tokenize", text=text, tokenizers=[cast.bpe], view="chips")
    return Slide("A model never sees text, only numbers", view, sentence, notes, opened)


def bpe(word: str, cast: Cast) -> Slide:
    run, sample = recipe.example_run(_STORY.key, "bpe").run, _sample(word)
    merges = [event for event in run.events if isinstance(event, Merge)]
    first, ties = merges[0].winner, sum(merge.tied > 0 for merge in merges)
    pair = sentence_html(say("{} + {}", run.pieces[first.left], run.pieces[first.right]))
    sentence = (
        f"{run.steps} {term('merge', 'merges')} shrink a short story from "
        f"{run.corpus_tokens[0]:,} tokens to <b>{run.corpus_tokens[-1]:,}</b>, and split your "
        f"word into {split_html(run.tokenizer, word)}"
    )
    notes = Notes(
        "Byte-pair encoding starts from single bytes. It counts every pair of neighbours, joins "
        "the most frequent into a new token, and counts again. Watch stems and endings appear.",
        "Is that learned by gradient descent, like the model?",
        f"No: it is counted once, before the model trains, and then frozen. {pair} is merged first "
        f"because it occurs {first.count:,} times. In {ties} of these {run.steps} steps the top "
        "count is tied, and libraries break ties differently.",
    )
    # Slowly enough to read the first merges, then fast enough to finish during the talk.
    view = Replay(replay_data(run, sample), {0: 0.5, 4: 2, 14: 20}, _labels(run, word))
    opened = link("train", corpus=_STORY.key, algorithm="bpe", text=sample)
    return Slide("BPE learns by merging the most frequent pair", view, sentence, notes, opened)


def unigram(word: str, cast: Cast) -> Slide:
    small, story = (recipe.example_run(one.key, "unigram").run for one in (_FIVE_WORDS, _STORY))
    sentence = (
        f"On a short story, the same steps prune {story.vocab_sizes[0]:,} entries to "
        f"<b>{story.vocab_sizes[-1]:,}</b>, which split your word into "
        f"{split_html(story.tokenizer, word)}"
    )
    notes = Notes(
        "Unigram goes the other way. It starts with too many pieces, each with a probability. The "
        "lattice shows every split of one word. Watch EM thicken the useful pieces until the best "
        "split changes. Then pruning removes the pieces that the corpus would miss least.",
        "Is this what SentencePiece is?",
        "SentencePiece is a library, and it trains both Unigram and BPE. This follows its Unigram "
        f"method, which on the story removes {len(story.removed_at):,} pieces in {story.steps} "
        "steps. It keeps every single character, so the text can be spelled at each step.",
    )
    view = Replay(replay_data(small, _FIVE_WORDS.sample), {0: 0.5}, "")
    opened = link("train", corpus=_FIVE_WORDS.key, algorithm="unigram")
    return Slide("Unigram starts with too many pieces, and prunes", view, sentence, notes, opened)


def _labels(run: Run, word: str) -> str:
    return " ".join(run.at(0).encode(word).labels)


def _sample(word: str) -> str:
    return f"{word}\n{_STORY.sample}"


def _isolated(text: str, word: str) -> str:
    """A right-to-left word must not turn the line around."""
    return f"<bdi>{escape(word)}</bdi>{escape(text.removeprefix(word))}"


def _why_subwords() -> str:
    assert _STORY.held_out
    story, unseen = str(_STORY.load()), _STORY.held_out()
    words = measure(baseline("words", story), unseen)
    letters = measure(baseline("characters", story), unseen)
    subwords = measure(recipe.example_run(_STORY.key, "bpe").run.tokenizer, unseen)
    return (
        f"We trained each on one story and tested it on another. Whole words lose "
        f"{words.lost_share:.0%} of its characters, in words that training never saw. Letters take "
        f"{letters.tokens / subwords.tokens:.1f} times as many tokens as BPE. BPE loses nothing, "
        "but only because this one can fall back on all 256 bytes."
    )

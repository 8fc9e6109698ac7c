"""Two stops: why the user's word splits as it does, and why not another way."""

from collections import Counter
from html import escape

import regex

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import prose
from tokenviz.core.tokens import Piece
from tokenviz.explain import story
from tokenviz.explain.explanation import record
from tokenviz.explain.lattice import Lattice
from tokenviz.explain.neighbours import rival_split
from tokenviz.explain.notation import write_split
from tokenviz.explain.why_not import Reason, Verdict
from tokenviz.models.base import Model
from tokenviz.pages.shared import recipe
from tokenviz.pages.shared.tokenizers import STORIES
from tokenviz.pages.tour.stops.cast import Cast, name_of
from tokenviz.pages.tour.stops.slide import (
    Notes,
    Slide,
    link,
    pieces_html,
    split_html,
    word_html,
)
from tokenviz.views import sentences
from tokenviz.views import why as views
from tokenviz.views.why.explanation import most_telling

# Where a reader of English would expect a cut.
_PREFIXES = ("un", "dis", "mis", "pre", "over")
_SUFFIXES = ("ization", "ness", "ment", "less", "able", "ing", "ful", "est", "ly", "ed", "er")
_SHORTEST_STEM = 3
_PATHS_TRIED = 16
_LONG_WORD = 16  # bytes; a longer word leaves room for less on the slide
_OWN_RULES = (Reason.LOST_ON_RANK, Reason.LONGER_MATCH, Reason.LOWER_PROBABILITY)
_LOSSES = {
    Reason.CROSSES_PRE_TOKEN: "to the pre-tokenizer",
    Reason.NOT_IN_VOCABULARY: "because a piece is missing",
    Reason.LOST_ON_RANK: "on merge order",
    Reason.LONGER_MATCH: "to a longer match",
    Reason.LOWER_PROBABILITY: "on probability",
    Reason.TIE: "in a tie",
}


def why(word: str, cast: Cast) -> Slide:
    tokenizer, name = cast.tokenizer(cast.bpe), escape(name_of(cast.bpe))
    explanation = tokenizer.explain(word)
    if explanation.words:
        evidence = explanation.evidence(most_telling(explanation, explanation.distinct_words))
        told = story.headline(evidence)
        view = views.evidence_html(evidence, tokenizer).removeprefix(sentences.headline_html(told))
        if len(evidence.data) > _LONG_WORD:
            view = f'<div class="tvt-wide">{view}</div>'
        sentence = f"In {name}, {views.sentence_html(told)}"
        if (parts := len(explanation.words)) > 1:
            view += f'<p class="tv-note">This is one of your word’s {parts} parts.</p>'
    else:
        view = views.stages_html(explanation)
        sentence = f"In {name}, {word_html(word)} is matched whole before any merge can run."
    notes = Notes(
        "Training gave every merge a rank. To encode a word, apply the lowest-ranked merge that "
        "fits, again and again. Nothing in that knows about prefixes, stems or meaning.",
        "Doesn't BPE just take the longest token that fits?",
        f"No, that is WordPiece's rule. {_longest_match_differs(tokenizer.model, name)}",
    )
    opened = link("why", word=word, tokenizers=[cast.bpe])
    return Slide("A split follows the merges, not the meaning", view, sentence, notes, opened)


def why_not(typed: str, cast: Cast) -> Slide:
    # Across a full name's spaces, every split would lose before any model runs.
    word = max(regex.findall(r"\p{L}[\p{L}\p{M}]+", typed), key=len, default=typed)
    keys = cast.bpe, cast.wordpiece, cast.unigram
    tokenizers = [cast.tokenizer(key) for key in keys]
    parts = _rival(tokenizers[0], word)
    asked = [parts]
    if len(word.encode()) <= _LONG_WORD:
        asked += _closer_rival(tokenizers, word, parts)
    rows = [[tokenizer.why_not(split) for tokenizer in tokenizers] for split in asked]
    heads = "".join(
        f'<div><h2 class="tv-heading">{escape(_title(key, tokenizer))} gives</h2>'
        f"{split_html(tokenizer, word)}</div>"
        for key, tokenizer in zip(keys, tokenizers, strict=True)
    )
    view = f'<div class="tvt-verdicts"><div></div>{heads}{"".join(map(_verdicts_html, rows))}</div>'
    if word != typed:
        view += f'<p class="tv-note">{word_html(word)} is one part of what you typed.</p>'
    sentence = _tally([verdict.reason for row in rows for verdict in row])
    notes = Notes(
        "Here is the same word in the three main kinds of tokenizer. Each row proposes another "
        "split. Its pieces must all be in the vocabulary. Then BPE decides by merge order, "
        "WordPiece by the longest match, and Unigram by probability.",
        "Does a word always split the same way?",
        _with_a_space(tokenizers[0], word, escape(name_of(cast.bpe))),
    )
    split = write_split(part.encode() for part in parts)
    opened = link("why", word=word, tokenizers=[cast.bpe], show="not", split=split)
    headline = "When a split loses, there is an exact reason"
    return Slide(headline, view, sentence, notes, opened)


def _verdicts_html(row: list[Verdict]) -> str:
    wanted = sentences.split_html([Piece(part) for part in row[0].parts])
    cells = (
        f'<div class="tv-panel"><p class="tvt-judge">{verdict.tokenizer.model.name}</p>'
        f"{views.verdict_panel(verdict, tree=False)}</div>"
        for verdict in row
    )
    return f'<div class="tvt-asked"><h2>Why not</h2>{wanted}</div>{"".join(cells)}'


def _tally(reasons: list[Reason]) -> str:
    losses = Counter(reason for reason in reasons if reason is not Reason.CHOSEN)
    if not losses:
        return "This split doesn't lose: <b>all three</b> give it."
    if len(losses) == 1:
        causes = "each time " * (losses.total() > 1) + _LOSSES[next(iter(losses))]
    else:
        causes = str(prose.listed((f"{n} {_LOSSES[why]}" for why, n in losses.items()), None))
    return f"The proposed splits lose <b>{losses.total()} of {len(reasons)}</b> times: {causes}."


def _title(key: str, tokenizer: Tokenizer) -> str:
    name = prose.capital(name_of(key))
    return name if key in STORIES else f"{name} ({tokenizer.model.name})"


def _rival(tokenizer: Tokenizer, word: str) -> list[str]:
    """A split at a prefix or suffix that the tokenizer doesn't choose, or else any other split."""
    cuts = [len(prefix) for prefix in _PREFIXES if word.startswith(prefix)]
    cuts += [len(word) - len(suffix) for suffix in _SUFFIXES if word.endswith(suffix)]
    for cut in cuts:
        parts = [word[:cut], word[cut:]]
        is_plausible = all(parts) and max(map(len, parts)) >= _SHORTEST_STEM
        if is_plausible and tokenizer.why_not(parts).reason is not Reason.CHOSEN:
            return parts
    return rival_split(tokenizer, word, (0, len(word)))


def _closer_rival(tokenizers: list[Tokenizer], word: str, first: list[str]) -> list[list[str]]:
    """A split whose pieces exist, so that it loses by each model's own rule; if there is one."""
    lattice = record(tokenizers[-1].model, f" {word}")
    assert isinstance(lattice, Lattice)
    splits = []
    for path in lattice.paths(_PATHS_TRIED):
        texts = (lattice.word[s.start : s.end].decode(errors="replace") for s in path.symbols)
        parts = [text for text in map(str.lstrip, texts) if text]
        if "".join(parts) == word and parts != first:
            splits.append(parts)

    def by_rule(parts: list[str]) -> int:
        return sum(tokenizer.why_not(parts).reason in _OWN_RULES for tokenizer in tokenizers)

    return [best for best in sorted(splits, key=by_rule, reverse=True)[:1] if by_rule(best)]


def _with_a_space(tokenizer: Tokenizer, word: str, name: str) -> str:
    """The word at the start of a text, after another word, and in capitals."""
    opening = len(tokenizer.encode("the"))
    later = [token.piece for token in tokenizer.encode(f"the {word}").tokens[opening:]]
    if later == [token.piece for token in tokenizer.encode(word).tokens]:
        # Mistral puts a space before every text, so a space is no example of a difference.
        causes, forms = "a capital", [f"{pieces_html(later)} as you typed it"]
    else:
        causes = "a space or a capital"
        forms = [
            f"{split_html(tokenizer, word)} at the start of a text",
            f"{pieces_html(later)} after a space",
        ]
    if word.upper() != word:
        forms.append(f"{split_html(tokenizer, word.upper())} in capitals")
    return (
        f"The same text always does, but {causes} can make it another text. "
        f"{prose.capital(name)} gives {prose.listed(forms)}."
    )


def _longest_match_differs(model: Model, name: str) -> str:
    """Try both rules on the words of the short story."""
    words = [w for w in recipe.example_run("fable", "bpe").run.words if w.strip().isalpha()]
    both = ((list(record(model, w).pieces), _longest_match(model, w.encode())) for w in words)
    differing = [(merged, greedy) for merged, greedy in both if merged != greedy]
    if not differing:
        return f"With {name}, the two rules happen to agree on all of the story's words."
    merged, greedy = min(differing, key=lambda pair: len(pair[0]) + len(pair[1]))
    return (
        f"With {name}, the two rules differ on {len(differing)} of the story's {len(words)} "
        f"distinct words: merging gives {sentences.split_html(merged)} where the longest match "
        f"would give {sentences.split_html(greedy)}."
    )


def _longest_match(model: Model, data: bytes) -> list[Piece]:
    pieces = []
    while data:
        end = next((n for n in range(len(data), 1, -1) if Piece(data[:n]) in model.ids), 1)
        pieces.append(Piece(data[:end]))
        data = data[end:]
    return pieces

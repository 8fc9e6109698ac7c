"""Whole explanations and verdicts, put together from the pictures."""

from html import escape

from tokenviz.core.prose import Sentence, counted, quote, quote_text, say, shortened
from tokenviz.core.tokens import Kind, Piece, Token
from tokenviz.explain import findings, story
from tokenviz.explain.evidence import MergeTree, pieces_of
from tokenviz.explain.explanation import Explanation, Word
from tokenviz.explain.history import history_of
from tokenviz.explain.lattice import Lattice
from tokenviz.explain.stages import Stage
from tokenviz.explain.story import WordEvidence
from tokenviz.explain.why_not import Verdict
from tokenviz.models.base import DROPPED
from tokenviz.models.encoder import Encoder
from tokenviz.models.word_level import WordLevel
from tokenviz.training.history import Origin
from tokenviz.views import assets
from tokenviz.views.glossary import term
from tokenviz.views.names import marked
from tokenviz.views.sentences import (
    MOST_CHIPS,
    headline_html,
    more_html,
    notes_html,
    sentence_html,
    split_html,
    text_html,
    with_plain_text,
)
from tokenviz.views.tokens import chip, hex_text, mark_meanings, reading_html
from tokenviz.views.why.canvas import is_drawable as is_drawable
from tokenviz.views.why.canvas import is_right_to_left
from tokenviz.views.why.lists import greedy_html, history_html
from tokenviz.views.why.tree import tree_html
from tokenviz.views.why.verdict import verdict_panel
from tokenviz.views.why.viterbi import lattice_html

STYLES = (
    "why/why.css",
    "why/remedies.css",
)

_MOST_WORDS = 12  # distinct words in one explanation
_STAGE_TITLES = {
    "added tokens": term("special token", "Added tokens"),
    "normalize": term("normalizer", "Normalize"),
    "pre-tokenize": term("pre-tokenizer", "Pre-tokenize"),
    "bytes": term("byte", "Bytes"),
    "model": term("token", "Tokens"),
    "template": term("special token", "Special tokens"),
}


def explanation_html(explanation: Explanation, word: Word | None = None, opening: str = "") -> str:
    """Everything, with its styles: the text, a picture for each word, and the stages."""
    html = _sections(explanation, word, opening)
    return assets.fragment(with_plain_text(html, str(explanation)), *STYLES)


def explanation_page(
    explanation: Explanation,
    *,
    word: Word | None = None,
    verdict: Verdict | None = None,
    opening: str = "",
) -> str:
    """One file that works from disk, open at `word`. A verdict or `opening` HTML comes first."""
    name = marked(explanation.tokenizer.name or explanation.tokenizer.model.name)
    opening += verdict_panel(verdict) if verdict else ""
    return assets.page(
        f"Why {name} splits {quote_text(explanation.text)} as it does",
        explanation_html(explanation, word, opening),
    )


def _sections(explanation: Explanation, opened: Word | None, opening: str) -> str:
    tokenizer, words = explanation.tokenizer, explanation.distinct_words
    shown = words[:_MOST_WORDS]
    if opened is None:
        opened = most_telling(explanation, shown) if shown else None
    elif any(word.text == opened.text for word in shown):
        shown = tuple(opened if word.text == opened.text else word for word in shown)
    else:
        shown += (opened,)
    sections = [reading_html(explanation.text, explanation.tokens, most=500)]
    if opening:
        sections.append(f'<div class="tv-fold">{opening}</div>')
    for word in shown:
        evidence = explanation.evidence(word)
        body = _evidence_body(evidence, tokenizer)
        if isinstance(origin := history_of(tokenizer), Origin):
            body += _folded("Its history in training", history_html(origin, evidence))
        sections.append(_folded(sentence_html(story.headline(evidence)), body, word == opened))
    if len(words) > len(shown):
        note = say("Only {} of the {} distinct words are shown.", len(shown), len(words))
        sections.append(notes_html([note]))
    if meanings := mark_meanings("".join(sections)):
        sections.append(notes_html(map(say, meanings)))
    sections.append(ending_html(explanation))
    sections.append(_folded("Every stage, from text to ids", stages_html(explanation), not shown))
    return "".join(sections)


def ending_html(explanation: Explanation) -> str:
    """A remark if the text ends inside a likely longer token."""
    if explanation.ending is None:
        return ""
    return f'<p class="tv-remark">{sentence_html(explanation.ending.sentence)}</p>'


def added_token_html(token: Token) -> str:
    """Why a token that is in no word has no split to show."""
    if token.start < token.end:
        return headline_html(findings.MatchedWhole(token.piece).sentence)
    template = "{} is a special token that is added around every text. It is not part of any word."
    return headline_html(say(template, token.piece))


def most_telling(explanation: Explanation, words: tuple[Word, ...]) -> Word:
    """The word to show first: the one in most tokens, or else the longest."""
    return max(words, key=lambda word: (len(explanation.evidence(word).result), len(word.text)))


def evidence_html(evidence: WordEvidence, tokenizer: Encoder) -> str:
    """One word: a sentence, then its merge tree, lattice or greedy attempts."""
    return headline_html(story.headline(evidence)) + _evidence_body(evidence, tokenizer)


def _evidence_body(evidence: WordEvidence, tokenizer: Encoder) -> str:
    warnings, key = evidence_notes(evidence, tokenizer)
    if not is_drawable(evidence):
        return notes_html([*warnings, say("This word is too long to draw.")])
    if isinstance(evidence, MergeTree):
        picture = tree_html(evidence)
    else:
        picture = lattice_html(evidence) if isinstance(evidence, Lattice) else greedy_html(evidence)
    return notes_html(warnings) + picture + notes_html([key])


def evidence_notes(evidence: WordEvidence, tokenizer: Encoder) -> tuple[list[Sentence], Sentence]:
    """Any warnings about a word's picture, and the key that says how to read it."""
    warnings: list[Sentence] = [*story.causes(evidence), *story.excerpt_note(evidence)]
    if isinstance(evidence, MergeTree):
        key = say("The number under each final token is its id.")
        if evidence.merges:
            meaning = story.rank_meaning(evidence.model, trained_here=bool(history_of(tokenizer)))
            key = say("Each merge shows its rank, and each final token shows its id. {}", meaning)
        if evidence.looked_up and is_drawable(evidence):
            merged = quote(pieces_of(evidence.after(len(evidence.merges))))
            template = "For comparison, this tree shows what the merges alone would give: {}."
            warnings.append(say(template, merged))
    elif isinstance(evidence, Lattice):
        key = say(
            "Each piece shows its score, the natural logarithm of its probability. A path's score "
            "is the sum of its pieces' scores. Its share is its probability divided by the total "
            "probability of all paths."
        )
        if any(edge[0] == DROPPED for edge in evidence.edges):
            key += say(" A dashed box is a character that has no piece. It gets a very low score.")
    else:
        key = say(
            "Each search tries the whole rest of the word, then one character less each time."
        )
        key += say(" ## marks a piece that can't start a word.")
        if isinstance(evidence.model, WordLevel):
            key = say("WordLevel makes only one search, for the whole word.")
    if is_right_to_left(evidence.data.decode()):
        key += say(" The first token is drawn on the left, even in a right-to-left script.")
    return warnings, key


def stages_html(explanation: Explanation) -> str:
    """The text after each stage. A stage that changed nothing gets only its sentence."""
    ids = explanation.ids
    rows = [
        ("Text", text_html(explanation.text.encode()) if explanation.text else "", ""),
        *(
            (_STAGE_TITLES[stage.name], _stage_output(stage), sentence_html(stage.sentence))
            for stage in explanation.stages
        ),
        (
            term("id", "Ids"),
            f'<span class="tv-label">{escape(str(ids[:MOST_CHIPS]))}</span>'
            + more_html(max(len(ids) - MOST_CHIPS, 0)),
            f"The language model gets {counted(len(ids), 'number')}, and nothing else.",
        ),
    ]
    items = "".join(
        f'<li><b>{title}</b><div><div class="tv-output">{output}</div>'
        f'<div class="tv-aside">{sentence}</div></div></li>'
        for title, output, sentence in rows
    )
    return f'<ol class="tv-rows tv-stages">{items}</ol>'


def _stage_output(stage: Stage) -> str:
    if stage.name in ("model", "template"):
        return split_html(stage.output) if stage.changed else ""
    if not stage.changed and stage.name != "bytes":
        return ""

    def drawn(piece: Piece) -> str:
        if piece.kind is not Kind.PLAIN:
            return chip(shortened(piece))
        if stage.name != "bytes":
            return text_html(piece.data)
        return f'<span class="tv-text tv-hex">{hex_text(piece.data, MOST_CHIPS)}</span>'

    shown = stage.output[:MOST_CHIPS]
    return "".join(map(drawn, shown)) + more_html(len(stage.output) - len(shown))


def verdict_html(verdict: Verdict) -> str:
    """A verdict with its styles."""
    return assets.fragment(with_plain_text(verdict_panel(verdict), str(verdict)), *STYLES)


def _folded(summary: str, body: str, is_open: bool = False) -> str:
    opening = f'<details class="tv-fold"{" open" * is_open}>'
    return f"{opening}<summary>{summary}</summary>{body}</details>"

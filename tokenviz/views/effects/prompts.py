"""Two prompts side by side, with their tokens and the model's best guesses for the next one."""

from collections.abc import Sequence

from tokenviz.core.prose import Sentence, counted, quote_text, say
from tokenviz.core.tokens import Token
from tokenviz.effects.model import Prediction
from tokenviz.effects.prompts import PromptComparison
from tokenviz.views import markup
from tokenviz.views.effects.figures import probability, probability_html, side_by_side
from tokenviz.views.sentences import headline_html, notes_html, split_html
from tokenviz.views.tokens import chip

_MOST_TOKENS = 24  # of a prompt; the end is what matters here


def comparison_html(comparison: PromptComparison) -> str:
    return headline_html(headline(comparison)) + picture(comparison) + _notes(comparison)


def headline(comparison: PromptComparison) -> Sentence:
    best = comparison.first.guesses[0]
    added = "a space" if comparison.added == " " else quote_text(comparison.added)
    adds = say(", which adds {}", added) if comparison.added else ""
    return say(
        "After prompt A, {} gives {} a probability of {}. After prompt B{}, it gives {}{}.",
        comparison.model,
        best.piece,
        probability(best.probability),
        adds,
        probability(comparison.moved.probability),
        " with token healing" if comparison.second.removed else "",
    )


def picture(comparison: PromptComparison) -> str:
    followed = comparison.moved.id
    return side_by_side(
        [
            _panel("Prompt A", comparison.first, followed),
            _panel("Prompt B", comparison.second, followed),
        ]
    )


def ending_html(tokens: Sequence[Token]) -> str:
    """The last tokens of a prompt."""
    if not tokens:
        return '<span class="tv-aside">No text, so the model is given only its start token.</span>'
    earlier = len(tokens) - _MOST_TOKENS
    opening = f'<span class="tv-aside">{counted(earlier, "earlier token")} …</span> '
    shown = split_html([token.piece for token in tokens[-_MOST_TOKENS:]])
    return opening + shown if earlier > 0 else shown


def _panel(title: str, prediction: Prediction, followed: int) -> str:
    prompt = ending_html(prediction.tokens)
    if prediction.removed:
        prompt += f' <del class="tve-removed">{chip(prediction.removed.piece)}</del>'
    rows = [
        (marked(chip(guess.piece), guess.id == followed), probability_html(guess.probability))
        for guess in prediction.guesses
    ]
    bars = markup.table(["Next token", "Probability"], rows, "tve-guesses")
    return markup.panel(title, f'<div class="tve-prompt">{prompt}</div>{bars}')


def marked(html: str, is_marked: bool) -> str:
    return f'<strong class="tve-marked">{html}</strong>' if is_marked else html


def _notes(comparison: PromptComparison) -> str:
    notes = []
    if rest := comparison.rest:
        template = (
            "Prompt B already contains the start of {}. The token that would finish the same text "
            "is {}, and its probability is {}."
        )
        notes.append(
            say(template, comparison.moved.piece, rest.piece, probability(rest.probability))
        )
    if removed := comparison.second.removed:
        template = (
            "Token healing removed the last token, {}, and allowed only the tokens that start with "
            "it. Their probabilities are scaled to add up to 1."
        )
        notes.append(say(template, removed.piece))
    return notes_html(notes)

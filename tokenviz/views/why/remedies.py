"""Remedies as cards: the change, what else it does, and perhaps a button to try it."""

from collections.abc import Sequence
from html import escape

from tokenviz.core.prose import Sentence, counted, listed, say
from tokenviz.explain.remedies.result import MOST_EXAMPLES, Remedies, Remedy
from tokenviz.explain.remedies.side_effects import SideEffects
from tokenviz.explain.remedies.wording import QUESTION
from tokenviz.views import assets, markup
from tokenviz.views.names import marked
from tokenviz.views.sentences import notes_html, sentence_html, with_plain_text
from tokenviz.views.why.explanation import STYLES


def cards_html(
    remedies: Sequence[Remedy], effects: Sequence[SideEffects] = (), *, buttons: bool = False
) -> str:
    """`effects` has one entry for each remedy, or none. A click gives its index as `remedy`."""
    harms = [sum(word.times for word in one.changed) for one in effects]
    cards = []
    for index, remedy in enumerate(remedies):
        is_gentlest = len(harms) > 1 and harms[index] == min(harms) and harms.count(min(harms)) == 1
        badge = '<span class="tv-gentlest">Gentlest here</span>' * is_gentlest
        title = _title(remedy)
        button = (
            f'<button type="button" data-click data-remedy="{index}" '
            f'aria-label="Try it: {title}">Try it</button>'
        )
        cards.append(
            f'<li class="tv-panel"><div class="tv-remedy-head"><b>{title}</b>{badge}'
            f"{button * buttons}</div>{edits_html(remedy.sentences)}{_new_ids_html(remedy)}"
            f"{_effects_html(effects[index]) if effects else ''}</li>"
        )
    return f'<ol class="tv-remedies">{"".join(cards)}</ol>' if cards else ""


def edits_html(sentences: Sequence[Sentence]) -> str:
    return "".join(f'<p class="tv-edit">{sentence_html(one)}</p>' for one in sentences)


def changed_html(name: str, sentences: Sequence[Sentence]) -> str:
    """The label of a tokenizer that the user is trying out."""
    heading = f"<b>This is {escape(marked(name))} with your changes, and not the original.</b>"
    return f'<div class="tv-remark" role="status">{heading}{edits_html(sentences)}</div>'


def heading_html() -> str:
    return f'<p class="tv-remedies-heading">{QUESTION}</p>'


def remedies_html(remedies: Remedies, effects: Sequence[SideEffects]) -> str:
    """The whole answer, with no buttons."""
    measured = [say("Side effects are measured on {}.", one.corpus) for one in effects[:1]]
    return heading_html() + body_html(remedies, effects) + notes_html(measured)


def body_html(remedies: Remedies, effects: Sequence[SideEffects], *, buttons: bool = False) -> str:
    if not remedies:
        return edits_html(remedies.notes)
    return cards_html(remedies, effects, buttons=buttons) + notes_html(remedies.notes)


def notebook_html(remedies: Remedies) -> str:
    html = remedies_html(remedies, [remedy.side_effects() for remedy in remedies])
    return assets.fragment(with_plain_text(html, str(remedies)), *STYLES)


def remedy_html(remedy: Remedy) -> str:
    effects = remedy.side_effects()
    measured = say("Side effects are measured on {}.", effects.corpus)
    html = cards_html([remedy], [effects]) + notes_html([measured])
    return assets.fragment(with_plain_text(html, str(remedy)), *STYLES)


def _title(remedy: Remedy) -> str:
    actions = {edit.action for edit in remedy.edits}
    number = len(remedy.edits)
    if actions == {"train_merges"}:
        return "Train for longer" if remedy.edits[0].amount > 0 else "Stop training sooner"
    if actions == {"add_occurrences"}:
        return "Add to the corpus"
    if actions in ({"add_merge"}, {"remove_merge"}):
        return f"{'Add' if 'add_merge' in actions else 'Remove'} {counted(number, 'merge')}"
    if actions in ({"add_entry"}, {"remove_entry"}):
        return f"{'Add' if 'add_entry' in actions else 'Remove'} {counted(number, 'token')}"
    if actions == {"set_score"} and len(remedy.new_tokens) == number:
        return f"Add {counted(number, 'token')}"
    if actions == {"set_score"}:
        return f"Change {counted(number, 'probability', 'probabilities')}"
    if actions == {"merge_before"} and len(remedy.new_tokens) == number:
        return f"Add {counted(number, 'early merge')}"
    if actions in ({"merge_before"}, {"merge_after"}) and not remedy.new_tokens:
        when = "earlier" if "merge_before" in actions else "later"
        return f"Make {counted(number, 'merge')} {when}"
    if actions <= {"merge_before", "merge_after"}:
        return "Change the order of merges"
    return f"Make {counted(number, 'change')}"


def _new_ids_html(remedy: Remedy) -> str:
    first = remedy.original.vocab_size
    new = [say("{} (id {})", piece, i) for i, piece in enumerate(remedy.new_tokens, first)]
    label = "New token" if len(new) == 1 else "New tokens"
    return notes_html([say("{}: {}.", label, listed(new))]) if new else ""


def _effects_html(effects: SideEffects) -> str:
    examples = "".join(
        f'<li>{sentence_html(word.sentence)} <span class="tv-aside">'
        f"{counted(word.times, 'time')}</span></li>"
        for word in effects.changed[:MOST_EXAMPLES]
    )
    listing = f'<ul aria-label="The most frequent words that change">{examples}</ul>'
    sentence = markup.note(sentence_html(effects.sentence))
    return f'<div class="tv-side-effects">{sentence}{listing if examples else ""}</div>'

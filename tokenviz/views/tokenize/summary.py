"""A tokenizer as the last line of a notebook's cell: what it is made of, and an example."""

from collections.abc import Iterable
from html import escape

from tokenviz.core.labels import with_controls_marked
from tokenviz.models.encoder import Encoder
from tokenviz.views.assets import fragment, only_with_styles
from tokenviz.views.markup import note, notes, sentence
from tokenviz.views.tokens import chips_html

_EXAMPLE = "Tokenizers aren't magic!"


def summary_html(tokenizer: Encoder) -> str:
    name, pipeline = with_controls_marked(tokenizer.name or "This"), tokenizer.pipeline
    around = (*tokenizer.template.before, *tokenizer.template.after)
    stages = {
        "Normalizer": _in_turn(rule.description for rule in pipeline.normalizers),
        "Pre-tokenizer": _in_turn(rule.description for rule in pipeline.pre_tokenizers),
        "Added tokens": f"{len(pipeline.added_tokens):,}",
        "Put around a text": " ".join(tokenizer.pieces[i].label for i in around) or "nothing",
        "Chat template": "yes" if tokenizer.chat_templates else "none",
    }
    tokens = tokenizer.encode(_EXAMPLE).tokens
    plain = " | ".join(f"<code>{escape(token.label)}</code> ({token.id})" for token in tokens)
    return fragment(
        sentence(
            f"<b>{escape(name)}</b> is a {tokenizer.model.name} tokenizer with "
            f"{tokenizer.vocab_size:,} entries. It splits “{escape(_EXAMPLE)}” like this:"
        )
        + f'<p class="tv-plain">{plain}</p>'
        + only_with_styles(chips_html(tokens))
        + note(" ".join(f"<b>{stage}:</b> {escape(what)}." for stage, what in stages.items()))
        + notes(tokenizer.notes)
    )


def _in_turn(rules: Iterable[str]) -> str:
    return ", then ".join(rules) or "none"

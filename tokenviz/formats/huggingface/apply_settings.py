"""Applies the settings that every format shares: added tokens, the template and the chat template.

Settings that change a rule, such as do_lower_case, are applied by each format's reader.
"""

from dataclasses import replace

from tokenviz.core.errors import FormatError
from tokenviz.formats.checks import Json, part, value
from tokenviz.formats.huggingface import classes
from tokenviz.formats.huggingface.added_tokens import AddedTokens
from tokenviz.formats.huggingface.settings import (
    chat_templates,
    listed_tokens,
    named_tokens,
    token_text,
)
from tokenviz.models.encoder import Encoder, Template

_T5_EXTRA_IDS = 100
_MOST_EXTRA_IDS = 100_000


def apply(encoder: Encoder, settings: Json, *, has_template: bool) -> Encoder:
    """`has_template`: the file itself says which tokens go around a text, and so it decides."""
    with part("settings file"):
        family = classes.family_of(settings)
        added = AddedTokens(encoder)
        defaults = family.tokens if family else {}
        named = {
            role: text
            for role, text in defaults.items()
            if role not in settings and added.id_of(text) is not None
        } | named_tokens(settings)
        if family is classes.XLM_R:
            named.setdefault("mask_token", "<mask>")
        # A tokenizer.json that we saved already says whether its named tokens are matched in text.
        settled = encoder.named_tokens if has_template else {}
        _add_tokens(added, settings, {r: t for r, t in named.items() if settled.get(r) != t})
        names = dict(encoder.named_tokens) | {role: token_text(t) for role, t in named.items()}
        ids = {role: i for role, text in names.items() if (i := added.id_of(text)) is not None}
        notes = [*encoder.notes, *_moved_note(added.moved)]
        if around := classes.language_template(settings):
            before, after = (tuple(_id_of(t, added, settings) for t in side) for side in around)
            template = Template(before, after)
        elif has_template:
            template = encoder.template
            notes += _ignored_ends(template, settings, ids)
        else:
            template = _template(encoder.template, settings, family, ids)
        return replace(
            added.result(),
            template=template,
            named_tokens=names,
            chat_templates=chat_templates(settings) or encoder.chat_templates,
            notes=tuple(notes),
        )


def _add_tokens(added: AddedTokens, settings: Json, named: Json) -> None:
    """In transformers' order, which decides the ids of tokens that are listed without one."""
    special = [*named.values(), *listed_tokens(settings)]
    special_texts = set(map(token_text, special))
    by_id = value(settings, "added_tokens_decoder", dict, {})
    for key in sorted(by_id, key=int):
        is_special = token_text(by_id[key]) in special_texts or by_id[key].get("special", False)
        added.add(by_id[key] | {"special": is_special}, int(key))
    older = settings.get("added_tokens", {})
    for text in sorted(older, key=older.__getitem__):
        if text not in added.tokens:
            added.add(text, value(older, text, int), special=text in special_texts)
    if classes.family_of(settings) is classes.T5:
        count = min(value(settings, "extra_ids", int, _T5_EXTRA_IDS), _MOST_EXTRA_IDS)
        # T5 numbers them backwards: <extra_id_0> has the highest id.
        extra = [f"<extra_id_{number}>" for number in reversed(range(count))]
        special = [*extra, *special]
    for token in special:
        if token_text(token) not in added.tokens:
            added.add(token | {"special": True} if isinstance(token, dict) else token)


def _id_of(text: str, added: AddedTokens, settings: Json) -> int:
    if (token_id := added.id_of(text)) is None:
        raise FormatError(
            f"In transformers, {classes.subject(settings)} adds {text!r:.40} to each text, but the "
            "vocabulary has no such token. In tokenizer_config.json, give the language by its code."
        )
    return token_id


def _moved_note(moved: list[tuple[str, int, int]]) -> list[str]:
    if not moved:
        return []
    text, listed, given = moved[0]
    others = f" The same is true of {len(moved) - 1:,} more." if moved[1:] else ""
    return [
        f"The settings give {text!r:.40} the id {listed}, which conflicts with the vocabulary, so "
        f"it has the id {given}.{others} Check that these files belong to the same model."
    ]


def _template(
    own: Template, settings: Json, family: classes.Family | None, ids: dict[str, int]
) -> Template:
    def only(role: str) -> tuple[int, ...]:
        return (ids[role],) if role in ids else ()

    before, after = own.before, own.after
    if family:
        before, after = only(family.before), only(family.after)
        if family.fixed_ends:
            return Template(before, after)
    elif "add_bos_token" in settings or "add_eos_token" in settings:
        before, after = (), ()
    if settings.get("add_bos_token") is not None:
        before = only("bos_token") if value(settings, "add_bos_token", bool) else ()
    if settings.get("add_eos_token") is not None:
        after = only("eos_token") if value(settings, "add_eos_token", bool) else ()
    return Template(before, after)


def _ignored_ends(template: Template, settings: Json, ids: dict[str, int]) -> list[str]:
    notes = []
    for role, side in (("bos_token", template.before), ("eos_token", template.after)):
        wanted = settings.get(f"add_{role}")
        if isinstance(wanted, bool) and role in ids and wanted != (ids[role] in side):
            notes.append(
                f"The settings have add_{role} {str(wanted).lower()}, but tokenizer.json "
                f"{'does not add' if wanted else 'adds'} that token. tokenviz follows "
                "tokenizer.json, as transformers 5 does."
            )
    return notes

"""After "Try it", Why shows the chosen tokenizer with the changes that are in the link."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.explain.remedies.edits import Edit
from tokenviz.explain.remedies.result import changed
from tokenviz.explain.remedies.wording import NEEDS_TRAINING, edit_sentence
from tokenviz.formats.huggingface import export
from tokenviz.models.encoder import Encoder
from tokenviz.pages.shared import tasks
from tokenviz.pages.shared.blocks import (
    Block,
    Change,
    Download,
    Menu,
    Note,
    Problem,
    Row,
    View,
    error_blocks,
)
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Button
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.tokenizers import Picked
from tokenviz.training.history import Origin
from tokenviz.views import why
from tokenviz.views.why.remedies import changed_html

_SLOT = "changed"
_BACK = Button("unchanged", "Back to the original", Change({"changes": None, "changed": None}))


class Shown(NamedTuple):
    """The tokenizer on screen, which is None if the changes can't be made, and its label."""

    picked: Picked | None
    blocks: list[Block]
    label_html: str = ""


def shown(original: Picked | None, edits: tuple[Edit, ...], host: Host) -> Shown:
    if original is None or not edits:
        host.forget(_SLOT)
        return Shown(original, [])
    digest = digest_of(original.digest, edits)
    try:
        start, others = _retrained(original, edits, host)
        tokenizer = cached(("changed", digest), lambda: Tokenizer.of(changed(start, others)))
    except InputError as error:
        message = f"The changes can't be made to {original.title}. {error}"
        return Shown(None, [Problem(message), _BACK])
    except TokenvizError as error:
        return Shown(None, [*error_blocks(error), _BACK])
    label = changed_html(original.title, [edit_sentence(edit, start.model) for edit in edits])
    picked = Picked(_SLOT, tokenizer.name, digest, tokenizer)
    menu = Menu("export-changed", "Export this tokenizer", _export(picked), 360, lazy=True)
    return Shown(picked, [View("changed", label, why.STYLES), Row([_BACK, menu])], label)


def for_a_job(tokenizer: Tokenizer) -> Tokenizer:
    """A copy that can be sent to another process, because nobody is changing its caches."""
    assert tokenizer.origin
    return replace(tokenizer, origin=Origin(replace(tokenizer.origin.run), tokenizer.origin.step))


def _retrained(
    original: Picked, edits: tuple[Edit, ...], host: Host
) -> tuple[Encoder, tuple[Edit, ...]]:
    """The tokenizer after any change to its training, and the edits that remain."""
    if not (edits[0].trains and original.tokenizer.origin):
        return original.tokenizer, edits
    job = _SLOT, digest_of(original.digest, edits[0]), "Training again"
    arguments = _without_history, for_a_job(original.tokenizer), edits[0]
    return host.work(*job, tasks.call, *arguments, quick=False), edits[1:]


def _without_history(tokenizer: Tokenizer, edit: Edit) -> Tokenizer:
    """Train doesn't have this run, so no sentence may link to its steps."""
    return Tokenizer.of(changed(tokenizer, [edit]))


def _export(picked: Picked) -> Iterator[Block]:
    """A browser can't say why a download failed, so the file is made first."""
    try:
        data = cached(("exported", picked.digest), partial(export.to_json, picked.tokenizer))
    except TokenvizError as error:
        yield Problem(str(error))
        return
    yield Download("The changed tokenizer, as tokenizer.json", "tokenizer.json", lambda: data)
    yield Note(str(NEEDS_TRAINING))

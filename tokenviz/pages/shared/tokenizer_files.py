"""A tokenizer from the user's own files. `place` tells apart two uploads on one page."""

from collections.abc import Iterator
from dataclasses import replace

from tokenviz.api.read import parse_tokenizer
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core import limits
from tokenviz.formats.read import belong_together
from tokenviz.formats.readers import READERS
from tokenviz.formats.split_patterns import NAMED_PATTERNS, PatternNotNeededError
from tokenviz.pages.shared.blocks import Block, Change, NoResultError, Note
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Choice, Upload, typeable
from tokenviz.pages.shared.host import Files, Host, not_offered

_PATTERN_HELP = (
    "Some files, such as .tiktoken rank files, don't say how to split text into words. "
    "Choose the pattern that the tokenizer was trained with."
)


def _key(place: str) -> str:
    return f"{place}tokenizer_files"


def _uploader(host: Host, place: str) -> Upload:
    # A pattern chosen for the old files may not suit the new ones. One from a link is kept.
    change = Change({f"{place}pattern": None} if host.files.get(_key(place)) else {})
    titles = (reader.title for reader in READERS if host.has_extras or not reader.package)
    return Upload(
        _key(place),
        "Tokenizer files",
        _tokenizer_in,
        several=True,
        help=f"These formats can be read: {', '.join(titles)}.",
        combine=_combine,
        change=change,
    )


def upload_controls(host: Host, pattern: str, place: str = "") -> Iterator[Block]:
    """The page's state needs a field named `place + "pattern"`."""
    if limits.is_public():
        return
    yield _uploader(host, place)
    if host.files.get(_key(place)):
        named = {key: f"{key}: {split.name}" for key, split in NAMED_PATTERNS.items()}
        titles = {"": "The file's own", **named}
        titles.setdefault(pattern, pattern)
        typing = typeable(_PATTERN_HELP, "You can also type a regular expression.")
        yield Choice(f"{place}pattern", "Pattern", pattern, titles, **typing)


def read_upload(host: Host, pattern: str, place: str) -> tuple[str, str, Tokenizer]:
    """The uploaded tokenizer's title, its digest, and the tokenizer itself."""
    if limits.is_public():
        raise not_offered("uploaded tokenizers")
    files = host.files.get(_key(place))
    if not files:
        message = "Upload a tokenizer's files to see its results."
        raise NoResultError(message, Note(message))
    return _tokenizer_in(files, pattern)


def _tokenizer_in(files: Files, pattern: str = "") -> tuple[str, str, Tokenizer]:
    digest = digest_of(pattern, *(file.digest for file in files))
    contents = _by_name(files)
    tokenizer = cached(("upload", digest), lambda: _parse(contents, pattern))
    return " + ".join(contents), digest, tokenizer


def _parse(contents: dict[str, bytes], pattern: str) -> Tokenizer:
    try:
        return parse_tokenizer(contents, pattern=pattern or None)
    except PatternNotNeededError:
        tokenizer = parse_tokenizer(contents)
        note = "It has its own rules for splitting text, so the chosen Pattern isn't used."
        return replace(tokenizer, notes=(*tokenizer.notes, note))


def _combine(held: Files, new: Files) -> Files:
    """New files replace the old ones, unless they complete them as merges.txt does vocab.json."""
    if not belong_together(_by_name(held), _by_name(new)):
        return new
    return tuple({file.name: file for file in (*held, *new)}.values())


def _by_name(files: Files) -> dict[str, bytes]:
    return {file.name: file.data for file in files}

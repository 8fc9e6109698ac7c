"""Writes a run's fields as JSON, and reads them back."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from tokenviz.core import limits
from tokenviz.core.collector import collector_paused
from tokenviz.core.errors import FormatError, InputError, LimitError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.text import decode_text, read_bytes
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.training.choices import Choice
from tokenviz.training.continued.start import OPTIONS as CONTINUED_OPTIONS
from tokenviz.training.continued.start import checked_start
from tokenviz.training.events import StopReason
from tokenviz.training.log import Language, Replayed, Start
from tokenviz.training.options import resolve
from tokenviz.training.real_merges import replay_options
from tokenviz.training.run_file.checks import check_run
from tokenviz.training.run_file.ending import is_complete
from tokenviz.training.run_file.inherited import Inherited, restore, store
from tokenviz.training.trace import Trace

FORMAT = "tokenviz-run"
VERSION = 3

_FORMAT_FIELD = re.compile(rb'"format"\s*:\s*"%b"' % FORMAT.encode())
_OPENING = 1000  # bytes


class _File(msgspec.Struct, omit_defaults=True):
    """The file's fields. Those of the events are part of the format too: don't rename them."""

    format: str
    version: int
    options: dict[str, Any]
    stop_reason: str
    words: dict[str, int]
    excerpt: str
    languages: tuple[Language, ...]
    pieces: list[tuple[str | list[int], Kind]]
    scores: tuple[float, ...]
    loss: float | None
    corpus_tokens: int
    events: list[tuple[str, msgspec.Raw]]  # each is decoded once its type is known
    start: Inherited | None = None
    yardsticks: dict[str, dict[str, int]] = {}
    choices: tuple[Choice, ...] = ()
    replayed: Replayed | None = None


class _Header(msgspec.Struct):
    """The fields that say what a JSON file is. Decoding these skips over all the others."""

    format: Any = None
    version: Any = None
    model: msgspec.Raw = msgspec.Raw()  # tokenizer.json has this field


def is_run_file(path: str | PathLike[str]) -> bool:
    """Whether a file says that it is a run. Its fields may have been saved in any order."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    # Without its zero bytes, the field reads the same in UTF-16 as in UTF-8.
    return bool(_FORMAT_FIELD.search(read_bytes(path, _limit_for(path)).replace(b"\0", b"")))


def to_json(run: Trace) -> bytes:
    options, start = msgspec.to_builtins(run.options), store(run.start)
    if start:
        options = {name: options[name] for name in ("algorithm", *CONTINUED_OPTIONS)}
    file = _File(
        FORMAT,
        _lowest_version(run),
        options,
        run.stop_reason.name.lower(),
        dict(run.words),
        run.excerpt,
        run.languages,
        [(list(p.data) if p.is_partial else p.data.decode(), p.kind) for p in run.start.pieces],
        run.start.scores,
        run.start.loss,
        run.start.corpus_tokens,
        [(type(event).__name__, msgspec.Raw(msgspec.json.encode(event))) for event in run.events],
        start,
        {name: dict(words) for name, words in run.yardsticks.items()},
        run.choices,
        run.start.replayed,
    )
    data = msgspec.json.encode(file)
    if len(data) > limits.RUN_FILE.most:  # never write what can't be opened
        raise LimitError(
            f"This run would take {len(data):,} bytes, and the limit for a run file is "
            f"{limits.RUN_FILE}; save its tokenizer, or train a smaller vocabulary."
        )
    return data


def _lowest_version(run: Trace) -> int:
    """So that older releases open every run that they would understand."""
    if run.choices or run.start.replayed:
        return 3
    return 1 if run.start.tokenizer is None else 2


def read(path: str | PathLike[str]) -> Trace:
    return from_json(read_bytes(path, _limit_for(path)), Path(path).name)


@collector_paused()
def from_json(data: bytes, name: str = "The file") -> Trace:
    limits.RUN_FILE.check(len(data))
    data = decode_text(data, name).text.encode()
    try:
        header = msgspec.json.decode(data, type=_Header)
    except msgspec.ValidationError:  # JSON, but not an object
        header = _Header()
    except (msgspec.DecodeError, RecursionError) as error:
        if not data.lstrip().startswith(b"{"):
            raise FormatError(f"{name} isn't a saved run, because it isn't a JSON file.") from None
        raise FormatError(f"{name} isn't a whole JSON file: {_lower(error)}.") from None
    _check_header(header, name)
    try:
        run = _build(msgspec.json.decode(data, type=_File))
        check_run(run)
        # A version 1 file may hold an interrupted training, marked as if it had finished.
        if run.stop_reason is not StopReason.INCOMPLETE and not is_complete(run):
            run = replace(run, stop_reason=StopReason.INCOMPLETE)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{name} is a damaged run: {_lower(error)}.") from None
    return run


def _limit_for(path: str | PathLike[str]) -> limits.Limit:
    """Only a file that begins as a run does gets the higher limit, so a wrong file isn't read."""
    if isinstance(path, str | PathLike) and os.path.isfile(path):  # noqa: PTH113 (never raises)
        with suppress(OSError), Path(path).open("rb") as stream:
            if _FORMAT_FIELD.search(stream.read(_OPENING).replace(b"\0", b"")):
                return limits.RUN_FILE
    return limits.FILE


def _check_header(header: _Header, name: str) -> None:
    if header.format != FORMAT:
        what = "is a tokenizer, which has no training steps" if header.model else "isn't a run"
        raise FormatError(f"{name} {what}; open a file that was saved as a tokenviz run.")
    version = header.version
    if isinstance(version, int) and version > VERSION:
        raise FormatError(
            f"{name} was saved by a newer tokenviz (format {version}; this one reads up to "
            f"{VERSION}), so update tokenviz to open it."
        )
    if version not in range(1, VERSION + 1):
        raise FormatError(f"{name} is a damaged run: it has no valid format version.")


def _build(file: _File) -> Trace:
    if file.stop_reason.upper() not in StopReason.__members__:
        raise InputError("its reason for stopping is unknown")
    kinds = {kind.__name__: kind for one in ALGORITHMS.values() for kind in one.event_kinds}
    if any(kind not in kinds for kind, _ in file.events):
        raise InputError("it holds an unknown kind of step")
    pieces = tuple(
        Piece(data.encode() if isinstance(data, str) else bytes(data), kind)
        for data, kind in file.pieces
    )
    tokenizer = restore(file.start, pieces) if file.start else None
    keywords = dict(file.options)
    if file.replayed:
        if tokenizer is None:
            raise InputError("the tokenizer that it replays is missing")
        options = replay_options(tokenizer, len(file.replayed.ids) - len(pieces))
    else:
        tokenizer = tokenizer and checked_start(tokenizer)
        options = resolve(keywords.pop("algorithm", None), keywords, tokenizer)
    start = Start(pieces, file.corpus_tokens, file.scores, file.loss, tokenizer=tokenizer)
    start = replace(start, replayed=file.replayed)
    if file.start:
        start = replace(
            start, words_to_add=file.start.words_to_add, trial_words=file.start.trial_words
        )
    return Trace(
        options,
        file.words,
        start,
        tuple(msgspec.json.decode(fields, type=kinds[kind]) for kind, fields in file.events),
        StopReason[file.stop_reason.upper()],
        file.excerpt,
        file.languages,
        yardsticks=file.yardsticks,
        choices=file.choices,
    )


def _lower(error: Exception) -> str:
    message = str(error).rstrip(".")
    return message if message[:2].isupper() else message[:1].lower() + message[1:]

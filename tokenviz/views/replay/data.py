"""A whole run as the JSON that the player reads. `player/types.js` describes its shape."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.collector import collector_paused
from tokenviz.training.events import Merge
from tokenviz.views.glossary import GLOSSARY
from tokenviz.views.names import marked
from tokenviz.views.palette import preferred_slot
from tokenviz.views.replay import removals
from tokenviz.views.replay.columns import compact
from tokenviz.views.replay.frames import Board
from tokenviz.views.replay.labels import colour, label_texts
from tokenviz.views.replay.languages import language_bars
from tokenviz.views.replay.listing import kind_of_step, textbook_code
from tokenviz.views.replay.merges import merge_candidates
from tokenviz.views.replay.pruning import BY_LOSS, Pruning
from tokenviz.views.replay.sentences import describe_step, loss_at
from tokenviz.views.replay.texts import Sample, blackboard, is_tiny
from tokenviz.views.replay.wire import Phrasebook

Json = dict[str, Any]

_MOST_SEARCHED = 30_000  # Unigram pieces; a large corpus has ten times as many seeds
_SHELF = 120  # the most tokens that player/vocabulary.js shows at once


@collector_paused()
def replay_data(run: Run, sample: str | None = None) -> bytes:
    """What `mount` needs to replay a run. `sample` is the text to colour."""
    return to_json(replay(run, sample, Phrasebook(run.pieces)))


@collector_paused()
def to_json(content: Json) -> bytes:
    return json.dumps(compact(content), ensure_ascii=False, separators=(",", ":")).encode()


def algorithm_name(run: Run) -> str:
    if run.start.tokenizer is not None:
        return f"BPE from {marked(run.start.tokenizer.name)}"
    return "SuperBPE" if run.transition is not None else run.algorithm.title


def deciding_steps(run: Run) -> dict[int, int]:
    """The step that made each piece, or in a run that shrinks, the step that removed it."""
    return run.made_at if run.algorithm.grows else run.removed_at


@collector_paused()
def replay(
    run: Run,
    sample: str | None,
    book: Phrasebook,
    *,
    alone: bool = True,
    needed: Collection[int] = (),
) -> Json:
    """`alone` is false for one of two runs side by side, which leaves room for fewer panels.

    A large Unigram run or a continued run sends only some of its pieces, including `needed`.
    """
    text = Sample(run, sample)
    pruning = None if run.algorithm.grows else Pruning(run, text.indices)
    sent: Collection[int] = range(len(run.pieces))
    in_sample = (index for used in text.indices.values() for index in used)
    if run.start.tokenizer is not None:
        sent = _pieces_in_use(run, [*needed, *in_sample])
    elif pruning:
        most = _MOST_SEARCHED if alone else _MOST_SEARCHED // 2
        sent = removals.pieces_to_send(run, [*needed, *pruning.named, *in_sample], most)
    frames = [{"say": book.pack(describe_step(run, step))} for step in range(run.steps + 1)]
    content = {
        "name": algorithm_name(run),
        "grows": run.algorithm.grows,
        "frames": frames,
        "sizes": run.vocab_sizes,
        "pieces": _pieces(run, sent),
        "inherited": run.start.tokenizer.vocab_size if run.start.tokenizer else 0,
        "ids": pruning.ids if pruning else {},
        "sample": text.data(),
        "templates": book.templates,
        "terms": GLOSSARY,
    }
    if alone:
        content["boards"] = _add_candidates(frames, run, pruning, book)
        content |= _panels(run, book) | _pruning_panels(run, pruning, sent, book)
    return content


def _pieces_in_use(run: Run, needed: Iterable[int]) -> list[int]:
    """A continued run's new pieces, and only those of its starting pieces that the player draws."""
    assert run.start.tokenizer is not None
    inherited = run.start.tokenizer.vocab_size
    used = {*needed, *range(max(inherited - _SHELF, 0), len(run.pieces))}
    for event in run.events:
        if isinstance(event, Merge):
            used.update(half for pair in (event.winner, *event.runners_up) for half in pair[:2])
    if is_tiny(run):  # the blackboard shows every word
        used.update(*run.first_model.encode_all(run.words).values())
    return sorted(used)


def _add_candidates(
    frames: list[Json], run: Run, pruning: Pruning | None, book: Phrasebook
) -> list[Json]:
    """Gives each frame its kind and its rows, and returns the boards that draw them."""
    boards: dict[Board, int] = {}
    choices = pruning.candidates if pruning else merge_candidates(run)
    for frame, event, candidates in zip(frames, (None, *run.events), choices, strict=True):
        frame["kind"] = kind_of_step(event)
        frame["board"] = boards.setdefault(candidates.board, len(boards))
        frame["rows"], frame["marks"] = candidates.rows, candidates.marks
        frame["note"] = book.pack(candidates.note)
    return [asdict(board) for board in boards]


def _panels(run: Run, book: Phrasebook) -> Json:
    languages = language_bars(run, book)
    return {
        "curve": _curve(run),
        "landmarks": [(run.transition, "Merges may cross spaces")] if run.transition else [],
        "blackboard": None if languages else blackboard(run),
        "languages": languages,
        "listing": textbook_code(run),
    }


def _pruning_panels(
    run: Run, pruning: Pruning | None, sent: Collection[int], book: Phrasebook
) -> Json:
    which = "those that stay, and the last to be removed"
    if run.start.tokenizer is not None:
        which = "all the new ones, and the old ones that this replay shows"
    searched = f"The search covers {len(sent):,} of the {len(run.pieces):,} pieces: {which}."
    return {
        "findNote": searched if len(sent) < len(run.pieces) else "",
        "likeliest": list(pruning.likeliest.items()) if pruning else [],
        "probabilities": list(pruning.probabilities.items()) if pruning else [],
        "rounds": removals.rounds(run, sent, book) if pruning else {},
        "roundBoard": asdict(BY_LOSS),
        "kept": removals.kept(run, book) if pruning else [],
    }


def _pieces(run: Run, indices: Iterable[int]) -> list[tuple[int, list[str], str, int]]:
    step_of = deciding_steps(run)
    pieces = []
    for index in indices:
        piece = run.pieces[index]
        label = label_texts(piece)
        pieces.append((index, label, colour(piece, preferred_slot(piece)), step_of.get(index, 0)))
    return pieces


def _curve(run: Run) -> Json:
    if run.algorithm.grows:
        return {"title": "[[Corpus|corpus]] length in tokens", "values": run.corpus_tokens}
    losses = [loss_at(run, step) for step in range(run.steps + 1)]
    decimals = 1 if max(losses) < 10_000 else None
    values = [round(loss, decimals) for loss in losses]
    return {"title": "[[Loss|loss]] in [[nats|nat]]", "values": values}

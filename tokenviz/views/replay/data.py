"""A whole run as the JSON that the player reads. `player/types.js` describes its shape."""

import json
from collections.abc import Collection, Iterable
from dataclasses import asdict
from itertools import chain
from typing import Any

from tokenviz.api.run import Run
from tokenviz.core.collector import collector_paused
from tokenviz.training.events import Merge
from tokenviz.views.glossary import GLOSSARY
from tokenviz.views.names import marked
from tokenviz.views.replay import removals, vocabulary
from tokenviz.views.replay.columns import compact
from tokenviz.views.replay.labels import colour, label_texts
from tokenviz.views.replay.languages import languages_data
from tokenviz.views.replay.lattices import lattices_data, pieces_in
from tokenviz.views.replay.listing import textbook_code
from tokenviz.views.replay.losses import curve_note
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.steps.candidates import Board
from tokenviz.views.replay.steps.pruning import BY_LOSS
from tokenviz.views.replay.steps.real import is_logarithmic, real_name
from tokenviz.views.replay.texts import Sample, blackboard, is_tiny
from tokenviz.views.replay.wire import Phrasebook
from tokenviz.views.replay.workings import workings_data

Json = dict[str, Any]

_MOST_SEARCHED = 30_000  # Unigram pieces; a large corpus has ten times as many seeds
_SHELF = 120  # the most tokens that player/vocabulary.js shows at once


@collector_paused()
def replay_data(run: Run, sample: str | None = None) -> bytes:
    """What `mount` needs to replay a run. `sample` is the text to colour."""
    content = replay(run, sample, Phrasebook(run.pieces))
    return to_json(content | {"workings": workings_data(run, has_host=True)})


@collector_paused()
def to_json(content: Json) -> bytes:
    return json.dumps(compact(content), ensure_ascii=False, separators=(",", ":")).encode()


def algorithm_name(run: Run) -> str:
    if run.start.replayed:
        return real_name(run)
    if run.start.tokenizer is not None:
        return f"BPE from {marked(run.start.tokenizer.name)}"
    return "SuperBPE" if run.transition is not None else run.algorithm.title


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
    text, likeliest = Sample(run, sample), vocabulary.likeliest(run)
    records = [step_record(run, step) for step in range(run.steps + 1)]
    has_seeds = run.algorithm.prunes_seeds
    choices = [record.candidates() for record in records] if alone or has_seeds else []
    lattices = lattices_data(run, text.text) if alone and has_seeds else None
    drawn = chain(needed, pieces_in(lattices), *text.indices.values(), *likeliest.values())
    sent: Collection[int] = range(len(run.pieces))
    inherited = run.start.tokenizer if not run.start.replayed else None
    if inherited is not None:
        sent = _pieces_in_use(run, drawn)
    elif has_seeds:
        drawn = chain(drawn, *(candidates.pieces() for candidates in choices))
        sent = removals.pieces_to_send(run, drawn, _MOST_SEARCHED // (1 if alone else 2))
    frames: list[Json] = [{"say": book.pack(record.sentence())} for record in records]
    content: Json = {
        "name": algorithm_name(run),
        "shelf": "likeliest" if likeliest else "newest",
        "unchanged": "never removed" if has_seeds else "in the starting vocabulary",
        "frames": frames,
        "isLogarithmic": is_logarithmic(run),
        "sizes": run.vocab_sizes,
        "pieces": _pieces(run, sent),
        "inherited": inherited.vocab_size if inherited else 0,
        "ids": vocabulary.sample_ids(run, text.indices),
        "sample": text.data(),
        "templates": book.templates,
        "terms": GLOSSARY,
    }
    if alone:
        boards: dict[Board, int] = {}
        for frame, record, candidates in zip(frames, records, choices, strict=True):
            frame["kind"] = record.kind
            frame["board"] = boards.setdefault(candidates.board, len(boards))
            frame["rows"], frame["marks"] = candidates.rows, candidates.marks
            frame["note"] = book.pack(candidates.note)
        content |= {"boards": list(map(asdict, boards)), "likeliest": list(likeliest.items())}
        content |= {"lattices": lattices, **_panels(run, sent, book)}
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


def _panels(run: Run, sent: Collection[int], book: Phrasebook) -> Json:
    languages = languages_data(run, book)
    which = "those that stay, and the last to be removed"
    if run.start.tokenizer is not None:
        which = "all the new ones, and the old ones that this replay shows"
    landmarks = [(run.transition, "Merges may cross spaces")] if run.transition else []
    landmarks += [(choice.step, "Your choice") for choice in run.choices]
    searched = f"The search covers {len(sent):,} of the {len(run.pieces):,} pieces: {which}."
    return {
        "curve": _curve(run),
        "isReal": bool(run.start.replayed),
        "landmarks": landmarks,
        "blackboard": None if languages else blackboard(run),
        "languages": languages,
        "listing": None if run.start.replayed else textbook_code(run),
        "findNote": searched if len(sent) < len(run.pieces) else "",
        "probabilities": vocabulary.probabilities(run),
        "rounds": removals.rounds(run, sent, book),
        "roundBoard": asdict(BY_LOSS),
        "kept": removals.kept(run, book) if run.algorithm.prunes_seeds else [],
    }


def _pieces(run: Run, indices: Iterable[int]) -> list[tuple[int, list[str], str, int, int]]:
    pieces = []
    for index in indices:
        piece, life = run.pieces[index], (run.made_at.get(index, 0), run.removed_at.get(index, 0))
        pieces.append((index, label_texts(piece), colour(piece), *life))
    return pieces


def _curve(run: Run) -> Json:
    if not run.losses:
        return {"title": "[[Corpus|corpus]] length in tokens", "values": run.corpus_tokens}
    decimals = 1 if max(run.losses) < 10_000 else None
    values = [round(loss, decimals) for loss in run.losses]
    return {"title": "[[Loss|loss]] in [[nats|nat]]", "values": values, "note": curve_note(run)}

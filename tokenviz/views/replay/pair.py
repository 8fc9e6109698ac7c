"""Two runs side by side: where they first differ, and the tokens that only one of them has."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate

from tokenviz.api.run import Run
from tokenviz.core.errors import InputError
from tokenviz.core.prose import Quote, Sentence, say, shortened
from tokenviz.core.tokens import Kind, Piece
from tokenviz.files.text import check_text
from tokenviz.text.pre_tokenizers import WHITESPACE
from tokenviz.training.events import Merge
from tokenviz.training.outcome import outcome
from tokenviz.views.names import marked
from tokenviz.views.replay.data import Json, algorithm_name, replay, to_json
from tokenviz.views.replay.series import series
from tokenviz.views.replay.texts import default_sample
from tokenviz.views.replay.timeline import Timeline, timeline
from tokenviz.views.replay.wire import Phrasebook

Identity = Callable[[Piece], Hashable]
Life = tuple[int, int]  # the first position on the timeline with a token, and the first without

_MOST_INHERITED = 300
_LONGEST_REPEATED_NAME = 24  # characters
_MARKS_IGNORED = "Tokens are compared without their word-boundary marks (·, ## and </w>)."


def pair_data(
    a: Run, b: Run, sample: str | None = None, names: Sequence[str] | None = None
) -> bytes:
    """What `mount` needs to replay two runs side by side."""
    return to_json(pair(a, b, sample, names))


def pair(a: Run, b: Run, sample: str | None, names: Sequence[str] | None) -> Json:
    names = _names(a, b, names)
    shared = timeline(a, b)
    sides = _sides(a, b, shared)
    alone = sides[0].without(sides[1]), sides[1].without(sides[0])
    position, parting = _parting(sides, alone, names)
    sample = default_sample(a) if sample is None else sample
    lanes = []
    for side, name, only, half in zip(sides, names, alone, parting, strict=True):
        book = Phrasebook(side.run.pieces)
        packed = book.pack(half)
        needed = _to_send(side.run, only, half)
        content = {**replay(side.run, sample, book, alone=False, needed=needed), "name": name}
        lanes.append({"replay": content, "steps": side.steps, "parting": packed})
        lanes[-1].update(_listed(only, content, len(shared.counts)))
    return {
        "lanes": lanes,
        "unit": shared.unit,
        "counts": shared.counts,
        "opening": max(shared.first_shared, position or 0),
        "landmarks": _landmarks(sides, names, position),
        "note": _MARKS_IGNORED if sides[0].identity is _letters else "",
    }


def opening_position(a: Run, b: Run) -> int:
    """Where the player opens by default: at the first difference that both runs reach."""
    shared = timeline(a, b)
    sides = _sides(a, b, shared)
    alone = sides[0].without(sides[1]), sides[1].without(sides[0])
    position, _ = _parting(sides, alone, default_names(a, b))
    return max(shared.first_shared, position or 0)


def default_names(a: Run, b: Run) -> tuple[str, str]:
    first, second = algorithm_name(a), algorithm_name(b)
    if fork := outcome(a, b):
        if a.choices:
            return f"{first} before your change", f"{second} after your change"
        return first, f"{second} with your choice{'s' if fork.choices[1:] else ''}"
    return (first, second) if first != second else (f"{first} A", f"{second} B")


def _sides(a: Run, b: Run, shared: Timeline) -> tuple["_Side", "_Side"]:
    identity: Identity = _letters if _spelling(a) != _spelling(b) else _as_spelled
    return _Side(a, shared.steps[0], identity), _Side(b, shared.steps[1], identity)


class _Side:
    """One run's step at each position, and the positions at which it has each token."""

    def __init__(self, run: Run, steps: list[int], identity: Identity) -> None:
        self.run, self.steps, self.identity = run, steps, identity
        self._forward = sorted(self.steps)
        self.lives: dict[Hashable, tuple[Life, int]] = {}
        end, plays_backwards = len(steps), steps[0] > steps[-1]
        turns = [*map(self.first_position, range(run.steps + 1)), end]
        for index, piece in enumerate(run.pieces):
            first, after = turns[run.made_at.get(index, 0)], turns[run.removed_at.get(index, -1)]
            life = (end - after, end - first) if plays_backwards else (first, after)
            key = identity(piece)
            # Of two pieces with the same letters, keep the longer life.
            if key not in self.lives or _length(life) > _length(self.lives[key][0]):
                self.lives[key] = life, index

    def first_position(self, step: int) -> int:
        """The first position at which a run that plays forward has reached this step."""
        return bisect_left(self._forward, step)

    def without(self, other: "_Side") -> list[tuple[int, int, int]]:
        """(first position, first position after, index) for each token that the other lacks."""
        only = []
        for key, ((first, after), index) in self.lives.items():
            (lost, back), _ = other.lives.get(key, ((after, after), 0))
            for life in ((first, min(after, lost)), (max(first, back), after)):
                if _length(life) > 0:
                    only.append((*life, index))
        return only


def _to_send(run: Run, only: list[tuple[int, int, int]], parting: Sentence) -> list[int]:
    """A continued or Unigram run sends only some of its tokens, so it is told which are shown."""
    quotes = (part for part in parting.parts if isinstance(part, Quote))
    wanted = {piece for quote in quotes for piece in quote.pieces}
    named = [index for index, piece in enumerate(run.pieces) if shortened(piece) in wanted]
    if run.start.tokenizer is None:
        return named
    return named + [index for _, _, index in only[:_MOST_INHERITED]]


def _listed(only: list[tuple[int, int, int]], content: Json, positions: int) -> Json:
    """The count covers every token; the list holds those that were sent, newest first."""
    changes = Counter(first for first, _, _ in only)
    changes.subtract(after for _, after, _ in only)
    sent = {piece[0] for piece in content["pieces"]}
    listed = sorted((life for life in only if life[2] in sent), key=lambda x: (-x[0], -x[1], x[2]))
    counts = accumulate(changes[position] for position in range(positions))
    return {"only": listed, "onlyCount": series(enumerate(counts))}


def _parting(
    sides: tuple[_Side, _Side],
    alone: Sequence[list[tuple[int, int, int]]],
    names: Sequence[str],
) -> tuple[int | None, tuple[Sentence, Sentence]]:
    """Where the runs first differ, and a sentence in two halves, each with one run's tokens."""
    if forked := outcome(sides[0].run, sides[1].run):  # it opens at the latest choice
        return forked.choices[-1].step, forked.halves()
    if max(map(len, names)) > _LONGEST_REPEATED_NAME:  # each name is just below, above its run
        names = "the first run", "the second run"
    identity = sides[0].identity
    merges = [
        [(step, event) for step, event in enumerate(side.run.events, 1) if isinstance(event, Merge)]
        for side in sides
    ]
    for number, both in enumerate(zip(*merges, strict=False), 1):
        (step_a, a), (step_b, b) = both
        first_made, second_made = sides[0].run.pieces[a.token], sides[1].run.pieces[b.token]
        if identity(first_made) != identity(second_made):
            position = max(sides[0].first_position(step_a), sides[1].first_position(step_b))
            return position, (
                say("The runs first differ at merge {}: {} makes {}", number, names[0], first_made),
                say(", and {} makes {}.", names[1], second_made),
            )
    first = min((life[0] for only in alone for life in only), default=None)
    if all(merges):
        shared = min(map(len, merges))
        text = say(
            "The runs make the same token at every merge that both of them reach ({}).", shared
        )
        first = None
    elif first is None:
        text = say("The runs have the same tokens at every vocabulary size.")
    elif any(merges) and any(side.run.algorithm.prunes_seeds for side in sides):
        text = say("The runs differ from the start: one grows its vocabulary, and one shrinks it.")
        first = None
    elif first == 0:
        text = say("The two vocabularies differ from the start.")
    else:
        sizes = [side.run.vocab_sizes[side.steps[first]] for side in sides]
        when = "The runs first differ when {} has {} entries and {} has {}."
        text = say(when, names[0], sizes[0], names[1], sizes[1])
    return first or None, (text, say(""))


def _landmarks(
    sides: Sequence[_Side], names: Sequence[str], parting: int | None
) -> list[tuple[int, str]]:
    landmarks = [] if parting is None else [(parting, "The first difference between the two runs")]
    if forked := outcome(sides[0].run, sides[1].run):
        landmarks = [(choice.step, "Your choice") for choice in forked.choices]
        landmarks += [(forked.meets_at, "The vocabularies meet again")] if forked.meets_at else []
    return landmarks + [
        (side.first_position(side.run.transition), f"{name}: merges may cross spaces")
        for side, name in zip(sides, names, strict=True)
        if side.run.transition is not None
    ]


def _names(a: Run, b: Run, names: Sequence[str] | None) -> Sequence[str]:
    if names is None:
        return default_names(a, b)
    if isinstance(names, str) or len(names) != 2:
        raise InputError("Two runs need two names.")
    for name in names:
        check_text(name, "A run's name")
    return [marked(name) for name in names]


def _spelling(run: Run) -> tuple[object, ...]:
    """How a run marks a token's position in a word: by ##, by </w>, or by the space before it."""
    drops_spaces = WHITESPACE in run.pipeline_at(0).pre_tokenizers
    return run.algorithm.marks_continuations, run.options.end_of_word, drops_spaces


def _as_spelled(piece: Piece) -> Hashable:
    """A byte-fallback token counts as the same token as that byte in a byte-level alphabet."""
    return Piece(piece.data) if piece.kind is Kind.FALLBACK else piece


def _letters(piece: Piece) -> Hashable:
    if piece.kind in (Kind.SPECIAL, Kind.UNKNOWN):
        return piece
    return piece.data.removeprefix(b" ") or piece.data


def _length(life: Life) -> int:
    return life[1] - life[0]

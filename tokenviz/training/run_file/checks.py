"""Check that a run from a file is consistent, so that no later code fails on it."""

from collections.abc import Mapping

from tokenviz.core import limits
from tokenviz.core.errors import FormatError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.training.events import (
    Candidate,
    Findings,
    Merge,
    PhaseChange,
    Reestimate,
    StopReason,
    UnigramEvent,
)
from tokenviz.training.log import Replayed
from tokenviz.training.start import alphabet, reserved_pieces
from tokenviz.training.trace import Trace

_LARGEST = limits.WEIGHTED_CORPUS.most * 4  # a character is at most four tokens
_MOST_IDS = 5_000_000
_OUT_OF_ORDER = "step {:,} doesn't follow from the steps before it"


def check_run(run: Trace) -> None:
    _check_words(run.words)
    for language in run.languages:
        _require(_is_count(language.weight), "a language has an impossible weight")
        _require(language.words.keys() <= run.words.keys(), "a language has stray words")
        _require(all(map(_is_count, language.words.values())), "a word has an impossible count")
    lengths = (run.start.corpus_tokens, *(event.corpus_tokens for event in run.events))
    _require(all(map(_is_count, lengths)), "the corpus has an impossible length")
    for step, event in enumerate(run.events, 1):
        _require(isinstance(event, run.algorithm.event_kinds), _OUT_OF_ORDER.format(step))
    if run.start.replayed:
        _check_replay(run, run.start.replayed)
    elif run.algorithm.merges_pairs:
        _check_merges(run)
    else:
        _check_unigram(run)
    for words in run.yardsticks.values():
        _check_words(words)
    _check_choices(run)


def _check_choices(run: Trace) -> None:
    problem, previous = "its choices don't fit its steps", 0
    for choice in run.choices:
        _require(previous < choice.step <= run.steps, problem)
        event, previous = run.events[choice.step - 1], choice.step
        if choice.action == "merge":
            _require(isinstance(event, Merge) and choice.pieces == event.winner[:2], problem)
            assert isinstance(event, Merge)
            listed = [pair[:2] for pair in (event.winner, *event.runners_up[:1])]
            _require(choice.instead_of in listed, problem)
            continue
        _require(run.algorithm.prunes_seeds and len(choice.pieces) == 1, problem)
        named = (*choice.pieces, *choice.instead_of)
        _require(len(named) <= 2 and all(0 <= i < len(run.pieces) for i in named), problem)
        _require((named[0] in event.removed_pieces()) == (choice.action == "remove"), problem)


def _check_words(words: Mapping[str, int]) -> None:
    _require(bool(words) and "" not in words, "its words are missing")
    _require(all(map(_is_count, words.values())), "a word has an impossible count")
    limits.WEIGHTED_CORPUS.check(sum(len(word) * count for word, count in words.items()))


def _check_merges(run: Trace) -> None:
    if start := run.start.tokenizer:
        # Which characters are missing depends on Python's version of Unicode, so any may be there.
        added = run.start.pieces[start.vocab_size :]
        characters = {Piece(character.encode()) for character in set("".join(run.words))}
        pieces = [*start.pieces, *(piece for piece in added if piece in characters)]
    else:
        pieces = [*reserved_pieces(run.options), *alphabet(run.options, run.words)]
    fits = tuple(pieces) == run.start.pieces and not run.start.scores and run.start.loss is None
    _require(fits, "its first vocabulary doesn't fit its words")
    removed: set[int] = set()
    longest = 4 * max(map(len, run.words))
    is_scored = run.algorithm.uses("score") and run.options.score != "frequency"
    names = {None, *(language.name for language in run.languages)}
    may_change_phase = run.options.superbpe_after is not None
    for step, event in enumerate(run.events, 1):
        problem = _OUT_OF_ORDER.format(step)
        if isinstance(event, PhaseChange):
            _require(may_change_phase, problem)
            _check_words(event.words)
            longest, may_change_phase = 4 * max(map(len, event.words)), False
        for piece in event.removed_pieces():
            _require(0 <= piece < len(pieces) and piece not in removed, problem)
            removed.add(piece)
        if not isinstance(event, Merge):
            pieces += event.added_pieces(pieces)
            continue
        pairs = (event.winner, *event.runners_up, *filter(None, [event.most_frequent]))
        if event.language and event.winner.count == 0 and run.choice_at(step):
            pairs = (event.winner._replace(count=1), *pairs[1:])  # it occurs in another language
        _require(all(_is_sound(pair, len(pieces), is_scored) for pair in pairs), problem)
        _require(_is_count(event.replaced) and 0 <= event.tied <= _LARGEST, problem)
        made = pieces[event.winner.left].joined(pieces[event.winner.right])
        if event.token == len(pieces):
            pieces.append(made)
        _require(0 <= event.token < len(pieces) and pieces[event.token] == made, problem)
        _require(len(made.data) <= longest and event.language in names, problem)


def _check_replay(run: Trace, replayed: Replayed) -> None:
    """A real merge may occur nowhere in the corpus, and may be longer than any of its words."""
    ids, sizes = replayed.ids, [len(piece.data) for piece in run.start.pieces]
    has_ids = len(set(ids)) == len(ids) and all(0 <= i < _MOST_IDS for i in ids)
    fits = run.start.tokenizer is not None and run.start.tokenizer.pieces == run.start.pieces
    has_room = len(sizes) + run.steps <= len(ids) <= len(sizes) + replayed.merges <= _MOST_IDS
    is_plain = not (run.choices or run.start.scores) and run.start.loss is None
    is_sound = has_ids and fits and has_room and is_plain and _is_count(replayed.corpus_tokens)
    _require(is_sound, "the tokenizer that it replays doesn't fit its steps")
    _require(run.stop_reason in (StopReason.FULL, StopReason.INCOMPLETE), "it stops too soon")
    bytes_left = limits.LEARNED_TOKENS.most
    for step, event in enumerate(run.events, 1):
        problem = _OUT_OF_ORDER.format(step)
        _require(isinstance(event, Merge) and event.token == len(sizes), problem)
        assert isinstance(event, Merge)
        real = event.winner._replace(count=event.winner.count or 1)
        _require(all(_is_sound(p, len(sizes), False) for p in (real, *event.runners_up)), problem)
        _require(0 <= event.replaced <= event.winner.count and 0 <= event.tied <= _LARGEST, problem)
        sizes.append(sizes[real.left] + sizes[real.right])
        bytes_left -= sizes[-1]
        _require(bytes_left >= 0 and not (event.language or event.most_frequent), problem)


def _is_sound(pair: Candidate, size: int, is_scored: bool) -> bool:
    if not (0 <= pair.left < size and 0 <= pair.right < size and _is_count(pair.count)):
        return False
    if not is_scored:
        return pair[3:] == (None, None, None)
    has_counts = _is_count(pair.left_count) and _is_count(pair.right_count)
    return has_counts and _is_possible(pair.score)


def _check_unigram(run: Trace) -> None:
    reserved = tuple(reserved_pieces(run.options))
    learned = run.start.pieces[len(reserved) :]
    _require(
        run.start.pieces[: len(reserved)] == reserved
        and len(set(learned)) == len(learned) == len(run.start.scores)
        and all(p.kind is Kind.PLAIN and p.data and not p.is_partial for p in learned)
        and set(alphabet(run.options, run.words)) <= set(learned)
        and _is_possible(run.start.loss)
        and _are_scores(run.start.scores),
        "its first vocabulary doesn't fit its words",
    )
    alive = set(range(len(reserved), len(run.start.pieces)))
    for step, event in enumerate(run.events, 1):
        problem = _OUT_OF_ORDER.format(step)
        assert isinstance(event, UnigramEvent)
        spared = Findings() if isinstance(event, Reestimate) else event.spared
        _require(_names_only(event.removed, alive) and _names_only(spared, alive), problem)
        _require(None not in event.removed.reasons and _is_possible(event.loss), problem)
        alive.difference_update(event.removed.pieces)
        _require(bool(alive), problem)
        if isinstance(event, Reestimate):
            _require(len(event.scores) == len(alive) and _are_scores(event.scores), problem)


def _names_only(findings: Findings, alive: set[int]) -> bool:
    columns = (findings.reasons, findings.losses, findings.uses, findings.replacements)
    return (
        {*map(len, columns), len(set(findings.pieces))} == {len(findings)}
        and alive.issuperset(findings.pieces)
        and all(map(_is_possible, filter(None, (*findings.losses, *findings.uses))))
        and all(map(alive.issuperset, findings.replacements))
    )


def _are_scores(scores: tuple[float, ...]) -> bool:
    return _is_possible(min(scores)) and max(scores) < 1e-6


def _is_possible(number: float | None) -> bool:
    """No corpus gives a larger score or loss, and arithmetic on one could overflow."""
    return number is not None and abs(number) < 1e30


def _is_count(number: int | None) -> bool:
    return number is not None and 0 < number <= _LARGEST


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise FormatError(problem)

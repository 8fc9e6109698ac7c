"""Under a verdict: the changes that would give the user's split, and their side effects."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any

from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.errors import TokenvizError
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.explain.notation import write_split
from tokenviz.explain.remedies.goal import Goal
from tokenviz.explain.remedies.result import (
    DEFAULT_EXAMPLE,
    NO_TRAINING_FOUND,
    TRAINING_CORPUS,
    Remedies,
    Remedy,
    checked,
)
from tokenviz.explain.remedies.side_effects import Baseline, SideEffects
from tokenviz.explain.remedies.wording import QUESTION
from tokenviz.explain.why_not import Verdict
from tokenviz.models.bpe import BPE
from tokenviz.pages.shared.blocks import Block, Change, Fold, Group, Note, Problem, Row, View
from tokenviz.pages.shared.cache import cached, digest_of
from tokenviz.pages.shared.controls import Choice, Text
from tokenviz.pages.shared.text import check_typed
from tokenviz.pages.why.state import OWN_TEXT, RUNNING_TEXTS, TRAINING, Subject
from tokenviz.pages.why.trying import for_a_job
from tokenviz.views import why
from tokenviz.views.why import remedies as pictures

_ABOUT_TRAINING = (
    "We trained again with more and fewer merges, and with extra occurrences of a few words. These "
    "are the smallest changes that we found."
)


def remedy_blocks(subject: Subject, verdict: Verdict) -> Iterator[Block]:
    if verdict.evidence is None:
        return
    model = verdict.tokenizer.model
    if isinstance(model, BPE) and model.token_ranks:  # working out its merges takes seconds
        yield Fold("remedies", QUESTION, _answer(subject, verdict))
    else:
        yield View("remedies-heading", pictures.heading_html(), why.STYLES)
        yield Group(_answer(subject, verdict))


def saved_html(subject: Subject, verdict: Verdict) -> str:
    if verdict.evidence is None:
        return ""
    found = _found(subject, verdict)
    return pictures.remedies_html(found, _measured(subject, found)[0])


def _answer(subject: Subject, verdict: Verdict) -> Iterator[Block]:
    found = _found(subject, verdict)
    can_train = subject.picked.tokenizer.origin is not None and not found.is_impossible
    effects, problems = _measured(subject, found)
    if found or can_train:
        yield Group([*_corpus_controls(subject), *problems])
    html = pictures.body_html(found, effects, buttons=True)
    yield _with_buttons("remedies", html, found, subject, verdict)
    if can_train:
        yield Fold("retrain", "Change the training instead", _training(subject, verdict))


def _found(subject: Subject, verdict: Verdict) -> Remedies:
    key = "remedies", subject.picked.digest, verdict.goal, str(verdict.headline)
    return cached(key, lambda: verdict.remedies(train_again=False))


def _training(subject: Subject, verdict: Verdict) -> Iterator[Block]:
    digest = digest_of(subject.picked.digest, verdict.goal)
    arguments = for_a_job(subject.picked.tokenizer), verdict.goal
    found = subject.host.work(
        "remedies", digest, "Training again", _search, *arguments, quick=False
    )
    if not found:
        yield Note(str(NO_TRAINING_FOUND))
        return
    html = pictures.cards_html(found, _measured(subject, found)[0], buttons=True)
    yield _with_buttons("training-remedies", html, found, subject, verdict)
    yield Note(_ABOUT_TRAINING)


def _search(tokenizer: Tokenizer, goal: Goal) -> Generator[float, None, list[Remedy]]:
    assert tokenizer.origin
    edits = yield from tokenizer.origin.training_edits(goal)
    return list(checked(tokenizer, goal, [(edit,) for edit in edits]))


def _with_buttons(
    key: str, html: str, found: Sequence[Remedy], subject: Subject, verdict: Verdict
) -> View:
    def try_it(clicked: Mapping[str, Any]) -> Change | None:
        state, word, number = subject.state, subject.word, int(clicked["remedy"])
        if number >= len(found):  # a click on an earlier answer
            return None
        # The default word and split depend on the tokenizer, so those on screen are chosen.
        split = write_split(verdict.parts) if state.split is None else state.split
        question = {"word": state.word, "pick": word.text, "position": word.start, "split": split}
        changes = state.changes + found[number].edits
        return Change({**question, "changes": changes, "changed": subject.original.key})

    return View(key, html, why.STYLES, try_it)


def _corpus_key(subject: Subject) -> str:
    usual = TRAINING if subject.original.tokenizer.origin else DEFAULT_EXAMPLE
    return subject.state.measure_on or usual


def _corpus_controls(subject: Subject) -> Iterator[Block]:
    options = {TRAINING: "The training corpus"} if subject.original.tokenizer.origin else {}
    options |= {key: EXAMPLES[key].title for key in RUNNING_TEXTS} | {OWN_TEXT: "Your own text"}
    key = _corpus_key(subject)

    def choose(chosen: str) -> Change:
        return Change({"measure_on": None if chosen == TRAINING else chosen})

    label = "Measure side effects on"
    yield Row([Choice("measure_on", label, key, options, width=300, on_change=choose)])
    if key == OWN_TEXT:
        yield Text("measure_text", "Your own text", subject.state.measure_text, rows=3)


def _measured(subject: Subject, found: Sequence[Remedy]) -> tuple[list[SideEffects], list[Block]]:
    """Each remedy's side effects, or else the reason why there are none to show."""
    key, text = _corpus_key(subject), subject.state.measure_text
    if key == OWN_TEXT and not text.strip():
        return [], [Note("Paste a text, to see what else each change does to it.")]
    corpus = subject.picked.digest, key, text

    def measure(remedy: Remedy) -> SideEffects:
        baseline = cached(("baseline", corpus), lambda: _baseline(subject, key))
        name = "side effects", corpus, remedy.goal, remedy.edits
        return cached(name, lambda: remedy.measured_on(baseline))

    try:
        return list(map(measure, found)), []
    except TokenvizError as error:
        return [], [Problem(f"Side effects can't be measured. {error}")]


def _baseline(subject: Subject, key: str) -> Baseline:
    tokenizer, origin = subject.picked.tokenizer, subject.original.tokenizer.origin
    if key == TRAINING and origin:
        return Baseline(TRAINING_CORPUS, tokenizer.model, origin.corpus_words)
    if key == OWN_TEXT:
        check_typed(subject.state.measure_text)
        return Baseline.of(tokenizer, subject.state.measure_text, "your own text")
    return Baseline.of(tokenizer, EXAMPLES[key].load(), EXAMPLES[key].title)

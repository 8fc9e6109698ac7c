"""What the Train page shows, from top to bottom."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared import recipe as recipes
from tokenviz.pages.shared.ask_why import ask_why
from tokenviz.pages.shared.blocks import Block, Change, Columns, Group, Heading, Menu, Note, Row
from tokenviz.pages.shared.controls import Button, Choice, Text, Toggle
from tokenviz.pages.shared.figures import MENU_WIDTH
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.page import Page
from tokenviz.pages.shared.player import ClickedToken, Player, frames_of, pair_frames
from tokenviz.pages.shared.sources import MIXES, TITLES, CorpusSource
from tokenviz.pages.shared.tokenizers import at_step, title_of
from tokenviz.pages.train import challenge, continued, forks, homework, inputs, real_controls, save
from tokenviz.pages.train.lane import Lane, lanes_of
from tokenviz.pages.train.options import options_menu
from tokenviz.pages.train.practice import new_words
from tokenviz.pages.train.shown import Shown, shown_runs
from tokenviz.pages.train.state import SECOND, TrainState, resolve
from tokenviz.training.algorithms import ALGORITHMS

_ABOUT = (
    "A language model reads text in small pieces called tokens, "
    "which decide what it can see and what a text costs."
)
_TOUR = Button("tour", "Take the five-minute Tour", Change(page="tour"))
_FROM_THE_START = {"step": None, "piece": None}


def screen(state: TrainState, host: Host) -> Iterator[Block]:
    about, button = (homework.ABOUT, homework.CLOSE) if state.shows_check else (_ABOUT, _TOUR)
    yield Row([Heading("tokenviz"), Note(about), button], key="masthead")
    if not state.compare or state.shows_check:
        host.forget(f"{SECOND}run")
    if state.shows_check:
        yield from homework.screen(state, host)
        return
    homework.forget(host)
    lanes = lanes_of(state, host)
    if state.story:  # its note names the run, so a bare page keeps that
        setup = Group(_story_controls(state, host))
    else:
        setup = Group(_controls(state, lanes), key="setup")
    yield Columns([_sample_box(state), setup], [1, 3])
    shown = shown_runs(state, host)
    yield Group([Note(note) for note in shown.notes])
    about_choices = challenge.board if challenge.is_open(state) else forks.banner
    yield Group(about_choices(state, shown.own))
    yield _player(state, shown, host)
    for number, trained in enumerate(shown.runs):
        yield from continued.gain(trained, host, links=number == 0)
    sources = [trained.source for trained in shown.runs if trained.source]
    for description in dict.fromkeys(source.description for source in sources):
        if description:
            yield Note(description)


def _controls(state: TrainState, lanes: list[Lane]) -> Iterator[Block]:
    """For each run, one row of choices and the input that its corpus needs."""
    for lane in lanes:
        source = _source_if_any(lane)
        row = list(_choices(lane, source))
        if lane is lanes[0]:
            row += [_save_menu(state, lane.host), _more_menu(state)]
        yield Row(row, align="bottom", key=f"{lane.prefix}controls")
        yield from continued.banner(lane)
        yield from inputs.corpus_input(lane)
        if source and lane.uploads == lane.prefix:
            yield from map(Note, source.notes)


def _source_if_any(lane: Lane) -> CorpusSource | None:
    with suppress(TokenvizError):  # training meets the same error, and shows it
        return lane.source()
    return None


def _choices(lane: Lane, source: CorpusSource | None) -> Iterator[Block]:
    recipe, prefix = lane.recipe, lane.prefix
    yield Choice(
        f"{prefix}corpus",
        "Second corpus" if prefix else "Corpus",
        recipe.corpus,
        TITLES,
        width=280,
        on_change=partial(recipes.choose_corpus, prefix=prefix),
    )
    if lane.replay:
        yield real_controls.replay_choice(lane)
    elif recipe.corpus != "run":
        yield Choice(
            f"{prefix}algorithm",
            "Second algorithm" if prefix else "Algorithm",
            recipe.algorithm,
            {name: algorithm.title for name, algorithm in ALGORITHMS.items()},
            "segments",
            on_change=partial(recipes.choose_algorithm, prefix=prefix),
        )
    if source and not lane.replay:
        yield options_menu(lane, source)
    if recipe.corpus in MIXES:
        yield inputs.mix_menu(lane)


def _story_controls(state: TrainState, host: Host) -> Iterator[Block]:
    if state.replay:
        yield from real_controls.built_in_banner(lanes_of(state, host)[0], _save_menu(state, host))
        return
    title = title_of(f"story-{state.story}" if state.story in ALGORITHMS else state.story)
    label = f"This is the training of “{title}”. Your own training is unchanged."
    back = Change({**recipes.OWN_TRAINING, **_FROM_THE_START})
    button = Button("own-training", "Back to your training", back, primary=True)
    yield Row([Note(label), button, _save_menu(state, host)], key="story")


def _sample_box(state: TrainState) -> Text:
    """While it is empty, the player splits the corpus's own sample."""
    rows = min(state.text.count("\n") + 1, 3)
    invitation = "Type your name, then press Play"
    return Text("text", "Sample text", state.text, rows=rows, placeholder=invitation)


def _save_menu(state: TrainState, host: Host) -> Menu:
    width = 560 if state.shows_pair else MENU_WIDTH
    return Menu("save", "Save", save.downloads(state, host), width, lazy=True)


def _more_menu(state: TrainState) -> Menu:
    compare = Toggle(
        "compare",
        "Compare",
        state.compare,
        help="Replay a second training beside this one.",
        on_change=lambda on: Change({"compare": on, **_FROM_THE_START}),
    )
    return Menu("more", "More", [compare, homework.OPEN], width=220)


def _player(state: TrainState, shown: Shown, host: Host) -> Player:
    first = shown.runs[0]

    def explain(token: ClickedToken) -> Change:
        if state.replay:
            return real_controls.ask_history(state.replay, host, shown.sample, token)
        at = None if token.step == first.run.steps else token.step
        return ask_why(at_step(first, at), shown.sample, token.start, token.end, at=at)

    if shown.names:
        frames = pair_frames(first, shown.runs[1], shown.sample, shown.names, host)
    else:
        frames = frames_of(first, shown.sample, host)
    can_fork = not (shown.names or state.story or first.run.start.replayed)
    can_practise = can_fork and not host.runs  # a notebook's widget keeps its own run
    return Player(
        "player",
        frames,
        step=shown.step,
        piece=shown.piece,
        predict=shown.predict,
        in_url=True,
        options={"keys": "page", "foldTools": True},
        # Why can show a step of the user's own training, but not of any other run.
        on_token=None if shown.names or (state.story and not state.replay) else explain,
        on_choose=partial(forks.choose, state, first) if can_fork else None,
        on_new_words=partial(new_words, state.recipe) if can_practise else None,
    )


_SETUP = "masthead", "setup", "own-corpus", "own-training"
PAGE = Page(TrainState, resolve, screen, setup=_SETUP, not_embedded=("text",))

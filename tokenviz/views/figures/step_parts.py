"""The parts of a figure of one training step: its sentence, its texts and its candidates."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, partial
from operator import itemgetter
from typing import TypeVar

from tokenviz.api.run import Run
from tokenviz.core.prose import counted, say
from tokenviz.core.tokens import Piece, Token
from tokenviz.files.text import check_text
from tokenviz.models.base import Cut
from tokenviz.training.follow import text_history, training_history
from tokenviz.views.figures.layout import END, NOTHING, START, Box, column, row, table, wrapped
from tokenviz.views.figures.reading import has_counts, reading
from tokenviz.views.figures.sheet import BODY, GAP, PANEL_PADDING, SMALL, WIDTH, Sheet
from tokenviz.views.palette import MUTED
from tokenviz.views.replay.languages import LanguageChart, language_chart
from tokenviz.views.replay.series import value_at
from tokenviz.views.replay.steps import step_record
from tokenviz.views.replay.steps.candidates import CHOSEN, TIED, Candidates
from tokenviz.views.replay.texts import default_sample, is_tiny
from tokenviz.views.replay.wire import fill
from tokenviz.views.tokens import COUNTS_KEY

T = TypeVar("T")

HALF = (WIDTH - GAP) / 2  # the width of a panel

_ROOM = HALF - 2 * PANEL_PADDING
_LONGEST_SAMPLE = 400  # characters
_SEPARATOR = "\0"


class StepParts:
    """The parts of any step of one run."""

    def __init__(self, sheet: Sheet, run: Run, sample: str | None) -> None:
        self._sheet, self._run = sheet, run
        usual = default_sample(run)
        self._whole_sample = usual if sample is None else sample
        check_text(self._whole_sample, "The sample")
        self._sample = self._whole_sample[:_LONGEST_SAMPLE]
        self._shows_sample = not is_tiny(run) or self._whole_sample != usual

    def progress(self, step: int, name: str, room: float) -> Box:
        """The name, the step and the sizes, above a bar that fills as training goes on."""
        sheet, run = self._sheet, self._run
        position = f"step {step:,} of {run.steps:,}"
        facts = f"Vocabulary: {counted(run.vocab_sizes[step], 'entry', 'entries')}."
        if not run.losses:  # a run with a loss is judged by that, and not by its length
            facts += f" Corpus: {counted(run.corpus_tokens[step], 'token')}."
        sizes = sheet.text(facts, SMALL, "muted")
        if room == WIDTH:
            title = sheet.text(f"{name}: {position}", BODY, "accent", "bold")
            title = title.within(room - sizes.width - GAP)
            top = row([title, sizes.placed(room - title.width, across=END)])
        else:
            title = sheet.text(position.capitalize(), BODY, "accent", "bold")
            top = column([sheet.sentence(name, room, 22, style="bold"), title, sizes])
        done = sheet.rectangle(room * step / max(run.steps, 1), 6, "accent", 3) if step else NOTHING
        track = sheet.rectangle(room, 6, "line", 3)
        return column([top, track._replace(svg=track.svg + done.svg)], 6)

    def sentence(self, step: int, room: float, size: float = 28) -> Box:
        return self._sheet.sentence(
            step_record(self._run, step).sentence(numbered=False), room, size
        )

    def texts(self, step: int, sought: Piece | None = None) -> Box:
        """A tiny corpus's words, the sample text, or both. It rings new tokens, or `sought`."""
        words = self._words(step, sought) if is_tiny(self._run) else NOTHING
        sample = self._sample_text(step, sought) if self._shows_sample else NOTHING
        return column([words, sample], GAP)

    def candidates(self, step: int) -> Box:
        return self.bars(step_record(self._run, step).candidates())

    def bars(self, found: Candidates) -> Box:
        sheet = self._sheet
        bars = list(found.bars(partial(fill, token=lambda at: f"{_SEPARATOR}{at}{_SEPARATOR}")))
        cells = [
            [
                self._with_chips(bar.what, BODY, "text"),
                self._with_chips(bar.figure, 22, "text"),
                self._with_chips(bar.detail, SMALL, "muted"),
                sheet.text(bar.tag, SMALL, "accent" if bar.mark == CHOSEN else "muted"),
            ]
            for bar in bars
        ]
        aligns = [START, START, END, START, START]
        used = max((line.width for line in table(cells, aligns[1:], 12)), default=0)
        bar_room = max(_ROOM - used - 12, 50)
        for own, bar in zip(cells, bars, strict=True):
            colour = {CHOSEN: "accent", TIED: "#a5a1ea"}.get(bar.mark, MUTED)
            drawn = sheet.rectangle(max(bar_room * bar.share, 2), 20, colour, 4)
            own.insert(1, drawn.placed(bar_room))
        rows = column(table(cells, aligns, 12), 7).within(_ROOM)
        note = sheet.notes([found.note] if found.note else [], _ROOM)
        return column([sheet.heading(say(found.board.title), _ROOM), rows, note], 10)

    def languages(self, step: int, room: float) -> Box:
        """For a mix of languages: each one's token count on text that was held out of training."""
        sheet, chart, cells = self._sheet, self._languages, []
        if chart is None:
            return NOTHING
        for bar in chart.bars:
            figure = "lost text" if bar.lost else f"{value_at(bar.tokens, step):,}"
            if bar.premium:
                figure += f" ({value_at(bar.premium, step) / 100:.2f}×)"
            name = sheet.text(bar.name, SMALL, "muted")
            cells.append(column([name, sheet.text(figure, 22).placed(150)]))
        inner = room - 2 * PANEL_PADDING
        return sheet.panel(
            column([sheet.heading(chart.title, inner), wrapped(cells, inner, 14, 6)], 4), room
        )

    def _with_chips(self, written: str, size: float, colour: str) -> Box:
        return row(
            self._sheet.chip(self._run.pieces[int(part)], size * 0.95).within(260)
            if is_token % 2
            else self._sheet.text(part, size, colour)
            for is_token, part in enumerate(written.split(_SEPARATOR))
        )

    def _sample_text(self, step: int, sought: Piece | None) -> Box:
        sheet, tokens = self._sheet, _at(self._sample_history, step)
        new = set(tokens) - set(_at(self._sample_history, step - 1))
        if sought:
            new = {token for token in tokens if token.piece == sought}
        size = 36 if len(self._sample) <= 60 else 28 if len(self._sample) <= 140 else 23
        heading = f"Sample text: {counted(len(tokens), 'token')}"
        if self._sample != self._whole_sample:
            heading += f" in its first {len(self._sample):,} characters"
        text = reading(sheet, self._sample, tokens, _ROOM, size, ringed=new, style="mono")
        key = sheet.notes([COUNTS_KEY] if has_counts(self._sample, tokens) else [], _ROOM)
        return column([sheet.heading(heading, _ROOM), text, key], 10)

    def _words(self, step: int, sought: Piece | None) -> Box:
        sheet, run, rows = self._sheet, self._run, []
        size = 34 if len(run.words) <= 6 else BODY
        for word, history in self._word_histories.items():
            cuts, before = _at(history, step), _at(history, step - 1)
            new = [index for index, cut in enumerate(cuts) if cut not in before]
            if sought:
                new = [index for index, cut in enumerate(cuts) if run.pieces[cut[0]] == sought]
            chips = sheet.chips([run.pieces[cut[0]] for cut in cuts], size, new)
            count = sheet.text(f"{run.words[word]:,} ×", size * 0.85, "muted")
            rows.append([count, row(chips, 7)])
        words = column(table(rows, [END, START], 14), size * 0.35).within(_ROOM)
        return column([sheet.heading("The corpus: each word and its count", _ROOM), words], 12)

    @cached_property
    def _languages(self) -> LanguageChart | None:
        return language_chart(self._run)

    @cached_property
    def _sample_history(self) -> list[tuple[int, Sequence[Token]]]:
        return list(text_history(self._run, self._sample))

    @cached_property
    def _word_histories(self) -> dict[str, list[tuple[int, list[Cut]]]]:
        return {word: training_history(self._run, word) for word in self._run.words}


def _at(history: Sequence[tuple[int, T]], step: int) -> T:
    """The value after this step. Before step 0, it is the same as at step 0."""
    return history[bisect_right(history, max(step, 0), key=itemgetter(0)) - 1][1]

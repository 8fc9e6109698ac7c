"""The steps of a real tokenizer's replay. The merges are its own, and the counts are not."""

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, Slot, TrainingStep, counted, joined, say
from tokenviz.training.events import Merge
from tokenviz.training.log import Replayed
from tokenviz.views.names import marked
from tokenviz.views.replay.steps.candidates import CHOSEN, MOST_ROWS, Board, Candidates
from tokenviz.views.replay.steps.record import StepRecord, some

_MOST_ON_AN_EVEN_SCALE = 200  # steps
_BEST_HERE = "b"  # the mark of the pair that BPE would choose from this corpus
_BOARD = Board(
    "Counts in your [[corpus]], not in the model's own data",
    *("{1:token} + {2:token}", "{0}", ""),
    tags={CHOSEN: "real merge", _BEST_HERE: "best here"},
)


def real_name(run: Run) -> str:
    assert run.start.tokenizer is not None
    return marked(run.start.tokenizer.name)


def is_logarithmic(run: Run) -> bool:
    """A real tokenizer's early merges matter most, and an even scale would give them a pixel."""
    return run.start.replayed is not None and run.steps > _MOST_ON_AN_EVEN_SCALE


def _replayed(run: Run) -> Replayed:
    assert run.start.replayed is not None
    return run.start.replayed


def real_record(run: Run, step: int) -> "RealStart | RealMergeStep":
    if step == 0:
        return RealStart(run, 0, None)
    merge = run.events[step - 1]
    assert isinstance(merge, Merge)
    return RealMergeStep(run, step, merge)


class RealStart(StepRecord[None]):
    kind = "start"

    def story(self) -> Sentence:
        run, replayed = self.run, _replayed(self.run)
        which = say("the {}", counted(replayed.merges, "merge"))
        if run.steps < replayed.merges:
            which = say("the first {} of {}", run.steps, which)
        opening = say(
            "This replays {} of {} on your [[corpus]], which starts as {}. The model's file keeps "
            "no counts, so every count here is from your corpus.",
            *(which, real_name(run), counted(run.start.corpus_tokens, "token")),
        )
        rearranged = say(
            " Merges that can never apply are skipped, and a merge that the file lists before "
            "one of its halves waits for that half. Among equal ranks, shorter tokens come first."
        )
        return joined(opening, None if replayed.is_as_listed else rearranged)

    def candidates(self) -> Candidates:
        if not self.run.steps or not isinstance(coming := self.run.events[0], Merge):
            return Candidates(_BOARD, [], note=say("This step merges no pair."))
        note = say("The next step makes the first merge in this list.")
        return Candidates(_BOARD, _rows(coming), note=note)

    def ending(self) -> Sentence:
        return _ending(self.run)


class RealMergeStep(StepRecord[Merge]):
    kind = "merge"

    def sentence(self, numbered: bool = True) -> Sentence:
        if numbered and self.step < self.run.steps:  # in one piece, for there may be 100,000
            return self._told("{} ", TrainingStep(self.step))
        return super().sentence(numbered)

    def story(self) -> Sentence:
        return self._told("")

    def _told(self, heading: str, *step: TrainingStep) -> Sentence:
        merge, pieces = self.event, self.run.pieces
        left, right, count = merge.winner[:3]
        made = pieces[left], pieces[right], pieces[merge.token]
        values: tuple[Slot, ...] = (*step, real_name(self.run), *made)
        template = heading + "{} merges {} + {} → {}. The pair "
        if not count:
            template += "never occurs in your corpus"
        else:
            template += f"occurs {some(count, 'time')} in your corpus"
        numbers = [count] if count else []
        if not merge.runners_up:
            template += "." if count else ", which has no pair left to merge."
            return say(template, *values, *numbers)
        best = merge.runners_up[0]
        if best.count > count:
            template += f", which would have chosen {{}} + {{}} ({some(best.count, 'time')})."
        elif best.count == count:
            template += ", where it is [[tied|tie]] for first place with {} + {} ({})."
        else:
            template += ", which would have chosen it too, ahead of {} + {} ({})."
        return say(template, *values, *numbers, pieces[best.left], pieces[best.right], best.count)

    def candidates(self) -> Candidates:
        merge = self.event
        is_beaten = merge.runners_up and merge.runners_up[0].count > merge.winner.count
        return Candidates(_BOARD, _rows(merge), CHOSEN + _BEST_HERE if is_beaten else CHOSEN)

    def ending(self) -> Sentence:
        return _ending(self.run)


def _rows(merge: Merge) -> list[tuple[int, ...]]:
    pairs = (merge.winner, *merge.runners_up[: MOST_ROWS - 1])
    return [(pair.count, pair.left, pair.right) for pair in pairs]


def _ending(run: Run) -> Sentence:
    replayed = _replayed(run)
    if run.steps < replayed.merges:
        return say(" The replay stops here, but the tokenizer has {} merges.", replayed.merges)
    if replayed.corpus_tokens == run.corpus_tokens[-1]:
        return say(" That was its last merge.")
    return say(
        " That was its last merge. Its own encoder needs {} for your corpus, not {}, because it "
        "does more than apply merges in order.",
        *(counted(replayed.corpus_tokens, "token"), run.corpus_tokens[-1]),
    )

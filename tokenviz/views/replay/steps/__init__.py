"""One record for each kind of step. The player, the still frame and the figures only draw it."""

from typing import Any

from tokenviz.api.run import Run
from tokenviz.training.events import Finalize, Merge, PhaseChange, Prune, Reestimate
from tokenviz.views.replay.steps.chosen import ChosenStep
from tokenviz.views.replay.steps.em import EmStep, SeedStart
from tokenviz.views.replay.steps.merge import AlphabetStart, MergeStep, TransitionStep
from tokenviz.views.replay.steps.pruning import PruneStep, TrimStep
from tokenviz.views.replay.steps.real import real_record
from tokenviz.views.replay.steps.record import StepRecord

RECORDS: dict[type, type[StepRecord[Any]]] = {
    Merge: MergeStep,
    PhaseChange: TransitionStep,
    Reestimate: EmStep,
    Prune: PruneStep,
    Finalize: TrimStep,
}


def step_record(run: Run, step: int) -> StepRecord[Any]:
    if type(step) is not int or not 0 <= step <= run.steps:
        run.at(step)  # refuses a step that the run doesn't have
    if run.start.replayed:
        return real_record(run, int(step))
    if step == 0:
        return (SeedStart if run.start.scores else AlphabetStart)(run, 0, None)
    event = run.events[step - 1]
    record = RECORDS[type(event)](run, int(step), event)
    choice = run.choice_at(step)
    return ChosenStep(run, int(step), event, choice, record) if choice else record


def step_sentence(run: Run, step: int) -> str:
    """What a step did, as plain text. Step 0 describes the start."""
    return step_record(run, step).plain_sentence()

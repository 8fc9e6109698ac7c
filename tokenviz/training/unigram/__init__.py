"""Unigram training: start with far too many pieces, and remove the least useful ones."""

from collections.abc import Mapping

from tokenviz.core import limits
from tokenviz.core.tokens import Piece
from tokenviz.models.unigram import Unigram
from tokenviz.training.events import Events
from tokenviz.training.log import EventLog, Start
from tokenviz.training.task import SHORTER_WORDS, Task
from tokenviz.training.unigram.exact import ExactTrainer, check_size
from tokenviz.training.unigram.rounds import RoundTrainer
from tokenviz.training.unigram.seeds import make_seeds


def begin(task: Task) -> tuple[Start, Events]:
    """Step 0, and the steps that follow it."""
    options, words, reserved = task.options, task.words, task.reserved
    assert options.vocab_size is not None
    target = options.vocab_size - len(reserved)
    if options.prune == "exact":
        check_size(words)
    _check_length(words)
    seeds = make_seeds(options, words, target, reserved)
    trainer = (
        ExactTrainer(seeds, first_id=len(reserved))
        if options.prune == "exact"
        else RoundTrainer(seeds, len(reserved), options.em, by_length=options.seed_pieces is None)
    )
    pieces = (*reserved, *(Piece(text.encode()) for text in seeds.texts))
    start = Start(pieces, trainer.corpus_tokens, trainer.scores, trainer.loss)
    return start, trainer.train(target, task.chooser)


def _check_length(words: Mapping[str, int]) -> None:
    """Memory grows with the distinct words' total length, which is all of a text with no spaces."""
    limits.UNIGRAM_CORPUS.check(sum(map(len, words)), SHORTER_WORDS)


def model_at(log: EventLog, step: int) -> Unigram:
    """As in SentencePiece, ids are in order of probability, so they change from step to step."""
    scores = log.scores_at(step)
    order = sorted(scores, key=scores.__getitem__, reverse=True)
    reserved = log.pieces[: len(log.pieces) - len(log.start.scores)]
    return Unigram(
        (*reserved, *(log.pieces[i] for i in order)),
        (*[0.0] * len(reserved), *(scores[i] for i in order)),
    )

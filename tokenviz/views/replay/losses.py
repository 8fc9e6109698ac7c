"""How the replay speaks of Unigram's loss: in probabilities as well as in nats."""

import math

from tokenviz.api.run import Run
from tokenviz.core.prose import Sentence, say
from tokenviz.views.replay.labels import decimal

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def factor(nats: float) -> str:
    """e to this power, rounded.

    >>> factor(0.015), factor(1), factor(11.48), factor(78.01)
    ('1.02', '2.72', '96,800', '10³⁴')
    """
    digits = nats / math.log(10)
    if digits >= 9:
        return "10" + str(round(digits)).translate(_SUPERSCRIPTS)
    return f"{float(f'{math.exp(nats):.3g}'):,.10g}"


def introduce_loss(loss: float) -> Sentence:
    return say(
        "They give the whole corpus a probability of about 1 in {}. So small a number is easier to "
        "read as the [[loss]], −ln(probability), in a unit called the [[nat]]. The loss is {} "
        "nats, and lower is better.",
        *(factor(loss), decimal(loss)),
    )


def loss_change(before: float, after: float) -> Sentence:
    """The end of a sentence about the loss, without its full stop."""
    change = decimal(abs(after - before))
    if change == "0":
        return say("stays at {} [[nats|nat]]", decimal(after))
    verb = "rises" if after > before else "falls"
    return say(f"{verb} by {{}} [[nats|nat]], to {{}}", change, decimal(after))


def in_probabilities(before: float, after: float) -> Sentence | None:
    """What a change in the loss means, unless it rounds to nothing."""
    times = factor(abs(after - before))
    if times == "1":
        return None
    more = "more" if after < before else "less"
    return say(f", so the corpus is about {{}} times {more} probable", times)


def estimated_change(nats: float) -> Sentence:
    """The estimate is negative when a piece's parts are so common that they explain it better."""
    if decimal(nats) == "0":
        return say("the [[loss]] is estimated to stay the same")
    verb = "rises" if nats > 0 else "falls"
    return say(f"the [[loss]] {verb} by an estimated {{}} [[nats|nat]]", decimal(abs(nats)))


def curve_note(run: Run) -> str:
    """Why the loss curve has its shape."""
    if run.options.prune == "exact":
        return "There is no EM, so the loss can only stay level or rise."
    lowest = run.losses.index(min(run.losses))
    if 0 < lowest < max(run.removed_at.values(), default=0) and (
        run.losses[-1] - run.losses[lowest] > 1
    ):
        return (
            f"[[EM]] lowers the loss. After step {lowest:,}, [[pruning|prune]] adds more than EM "
            "wins back: the price of a smaller vocabulary."
        )
    return "[[EM]] lowers the loss, and [[pruning|prune]] raises it."

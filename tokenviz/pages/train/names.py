"""Names for two runs side by side, which say everything that sets the runs apart."""

from tokenviz.pages.shared.option_labels import LABELS, value_title
from tokenviz.pages.shared.recipe import Recipe, Trained
from tokenviz.pages.shared.sources import MIXES, OWN_TITLES, TITLES
from tokenviz.training.continued.start import OPTIONS as CONTINUED_OPTIONS

_Side = tuple[Recipe, Trained]


def pair_names(first: _Side, second: _Side) -> tuple[str, str]:
    one, other = _name(first, second, "first"), _name(second, first, "second")
    return (one, other) if one != other else (f"First {one}", f"Second {other}")


def _name(side: _Side, rival: _Side, ordinal: str) -> str:
    (recipe, trained), (rival_recipe, rival_trained) = side, rival
    name = trained.run.algorithm.title
    if start := trained.run.start.tokenizer:
        name = start.name if trained.run.start.replayed else f"{name} from {start.name}"
    if trained.run.choices:
        name += " with your choices"
    if recipe.corpus != rival_recipe.corpus:
        own_title = OWN_TITLES.get(recipe.corpus, "").lower()
        name += f" on {own_title or f'“{TITLES[recipe.corpus]}”'}"
    elif _corpus_digest(trained) != _corpus_digest(rival_trained):
        name += f" on the {ordinal} {'mix' if recipe.corpus in MIXES else 'corpus'}"
    differences = [
        f"{LABELS[option]}: {value_title(option, getattr(trained.run.options, option))}"
        for option in LABELS
        if _sets_apart(option, trained, rival_trained)
    ]
    return f"{name} ({'; '.join(differences)})" if differences else name


def _corpus_digest(trained: Trained) -> str:
    return trained.source.digest if trained.source else trained.digest


def _sets_apart(option: str, trained: Trained, rival: Trained) -> bool:
    """An option that the rival's algorithm lacks counts only if it isn't at its default."""
    algorithm, value = trained.run.algorithm, getattr(trained.run.options, option)
    if trained.run.start.replayed:  # its file decided everything
        return False
    if not algorithm.uses(option) or (option in ("merges", "vocab_size") and value is None):
        return False
    if option not in CONTINUED_OPTIONS and (
        trained.run.start.tokenizer or rival.run.start.tokenizer
    ):
        # A continued run takes these from its start, so only the other run can list them.
        return not trained.run.start.tokenizer and value != getattr(algorithm.defaults, option)
    # Every algorithm starts from bytes or characters, even one that offers no choice.
    is_shared = rival.run.algorithm.uses(option) or option == "base"
    usual = rival.run.options if is_shared else algorithm.defaults
    return bool(value != getattr(usual, option))

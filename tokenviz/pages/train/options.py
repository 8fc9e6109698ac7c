"""The controls for a training's options. Each one's help says what it changes."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, get_args

from tokenviz.core.errors import TokenvizError
from tokenviz.pages.shared.blocks import Block, Columns, Group, Menu, Note
from tokenviz.pages.shared.controls import Button, Choice, Choices, Number, Text, Toggle
from tokenviz.pages.shared.option_labels import LABELS, PRE_TOKENIZERS, value_title
from tokenviz.pages.shared.recipe import options_of
from tokenviz.pages.shared.sources import MIXES, CorpusSource
from tokenviz.pages.train.continued import start_choice
from tokenviz.pages.train.lane import Lane
from tokenviz.pages.train.real_controls import replay_choice
from tokenviz.text.normalizers import NORMALIZERS
from tokenviz.training.algorithms import ALGORITHMS
from tokenviz.training.continued.start import OPTIONS as CONTINUED_OPTIONS
from tokenviz.training.options import Base, EmRule, Options, PruneRule, Score, TieBreak, resolve

_SIZES = [1, 2, 3, 4, 5, 7, 10, 12, 15, 20, 30, 40, 50, 75, 100, 150, 200, 250, 300, 400, 500, 600]
_SIZES += [750, 1000, 1500, 2000, 3000, 4000, 6000, 8000, 12000, 16000, 32000]

_HELP = {
    "vocab_size": "The number of tokens in the finished vocabulary.",
    "merges": "Each merge adds one token to the vocabulary.",
    "pre_tokenizer": "The pre-tokenizer splits the text into words before training. "
    "No token can cross the boundary between two words.",
    "pattern": "A regular expression to use in place of the pre-tokenizer. Each match is one word, "
    "and the matches must cover the whole text.",
    "normalize": "Rewrite the text before it is split, in the order given. Decoding can't undo it.",
    "special_tokens": "Separate them with spaces. Each one gets its own id, and is left out of the "
    "text that is counted.",
    "base": "The 256 bytes can spell any text. With characters, a character that isn't in the "
    "corpus becomes the unknown token.",
    "score": "How pairs are ranked. Likelihood is the original WordPiece idea. Ratio is the score "
    "in the Hugging Face course, and it favours rare pairs. Frequency is what Hugging Face's "
    "trainer really uses.",
    "tie_break": "Which pair wins when several have the same score. Hugging Face takes the lowest "
    "id. minbpe and the code in Sennrich's paper take the pair seen first. subword-nmt and CS336 "
    "take the greatest pair, which is the last in sorted order.",
    "min_frequency": "A pair that occurs fewer times than this is never merged.",
    "end_of_word": "Mark the end of each word with </w>. Separate makes it a symbol of its own, as "
    "in Sennrich's paper: l o w </w>. Attached joins it to the last character, as subword-nmt "
    "does: l o w</w>.",
    "parity": "Choose each merge from the language that needs the most tokens at that step.",
    "superbpe_after": "After this many merges, a token may cross spaces and span several words.",
    "prune": "Approximate uses SentencePiece's rounds of EM and pruning. Exact removes one piece "
    "per step, by its true loss, and is only for small corpora.",
    "em": "EM (expectation-maximization) estimates each piece's probability. Bayesian is "
    "SentencePiece's version, which lowers the probability of rare pieces. Plain is the textbook "
    "version, whose likelihood never falls.",
    "byte_fallback": "Reserve 256 tokens for bytes, so that a character that isn't in the corpus "
    "is spelled in bytes instead of being lost.",
}
_INHERITED = (
    "The starting tokenizer decides the pre-tokenizer, the normalizer, the special tokens and the "
    "base symbols. “Merges” counts only the new merges."
)
_VALUES = {
    "score": get_args(Score),
    "base": get_args(Base),
    "tie_break": get_args(TieBreak),
    "end_of_word": (False, True, "attached"),
    "prune": get_args(PruneRule),
    "em": get_args(EmRule),
}


def options_menu(lane: Lane, source: CorpusSource) -> Menu:
    form = _Form(lane, _shown_options(lane, source))
    left, right = form.text_options(), form.algorithm_options()
    if lane.recipe.start_from:
        left = [Note(_INHERITED)]
    if not lane.prefix:
        left.insert(0, replay_choice(lane))
    if ALGORITHMS[lane.recipe.algorithm].continues:
        left.insert(0, start_choice(lane))
    columns = Columns([Group(left), Group(right)], [1, 1])
    reset = Button(f"{lane.prefix}reset", "Reset the options", lane.change("options", None))
    return Menu(f"{lane.prefix}options-menu", "Options", [form.size(), columns, reset], width=640)


def _shown_options(lane: Lane, source: CorpusSource) -> Options:
    """Options that clash are still shown as they were set, so that the user can change one."""
    algorithm, wanted = lane.recipe.algorithm, options_of(lane.recipe, source)
    with suppress(TokenvizError):
        return resolve(algorithm, wanted)
    shown = resolve(algorithm, source.options[algorithm])
    for name, value in wanted.items():
        if value is None:
            continue
        for partner in ({}, {"base": "chars"}):
            with suppress(TokenvizError):
                alone = resolve(algorithm, {**partner, name: value})
                shown = replace(shown, **{name: getattr(alone, name)})
                break
    if isinstance(wanted.get("pattern"), str):  # a mistyped pattern stays in its box
        shown = replace(shown, pattern=wanted["pattern"])
    return shown


class _Form:
    def __init__(self, lane: Lane, options: Options) -> None:
        self._lane, self._options = lane, options

    def size(self) -> Choice:
        name = "vocab_size" if self._options.merges is None else "merges"
        sizes = {size: f"{size:,}" for size in sorted({*_SIZES, getattr(self._options, name)})}
        return Choice(**self._tied(name), options=sizes, style="slider")

    def text_options(self) -> list[Block]:
        options = self._options
        pre_tokenizers = self._titles("pre_tokenizer", [*PRE_TOKENIZERS, options.pre_tokenizer])
        pattern = self._tied("pattern", lambda typed: typed or None)
        special = self._tied("special_tokens", str.split)
        pattern["value"], special["value"] = options.pattern or "", " ".join(options.special_tokens)
        return [
            Choice(
                **self._tied("pre_tokenizer"),
                options=pre_tokenizers,
                disabled=bool(options.pattern),
            ),
            Text(**pattern, live=False, placeholder=r" ?\p{L}+|\s+|."),
            Choices(
                **self._tied("normalize"),
                options={name: name for name in NORMALIZERS},
                placeholder="Leave the text as it is",
            ),
            Text(**special, live=False, placeholder="<eos> <pad>"),
        ]

    def algorithm_options(self) -> list[Block]:
        uses = ALGORITHMS[self._options.algorithm].uses
        controls: list[Block] = [
            Choice(**self._tied(name), options=self._titles(name, values), style="segments")
            for name, values in _VALUES.items()
            if uses(name) and self._is_own(name)
        ]
        if uses("min_frequency"):
            controls.append(Number(**self._tied("min_frequency"), lowest=0))
        if self._lane.recipe.start_from:
            return controls
        applies = {
            "parity": self._lane.recipe.corpus in MIXES,
            "byte_fallback": self._options.base == "chars" or self._options.byte_fallback,
        }
        controls += [Toggle(**self._tied(name)) for name in applies if uses(name) and applies[name]]
        if uses("superbpe_after"):
            controls.append(Number(**self._tied("superbpe_after"), lowest=0, placeholder="Never"))
        return controls

    def _is_own(self, option: str) -> bool:
        """False for an option that a starting tokenizer decides."""
        return not self._lane.recipe.start_from or option in CONTINUED_OPTIONS

    def _tied(self, name: str, parse: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
        """The keywords that tie a control to one option."""
        return {
            "key": f"{self._lane.prefix}option-{name}",
            "label": LABELS[name],
            "value": getattr(self._options, name),
            "help": _HELP[name],
            "on_change": lambda value: self._lane.change_option(name, parse(value)),
        }

    @staticmethod
    def _titles(name: str, values: Iterable[object]) -> dict[object, str]:
        return {value: value_title(name, value) for value in values}

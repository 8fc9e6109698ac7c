"""`tv.survey`, and its result as a DataFrame."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import pandas as pd

from tokenviz import pretrained
from tokenviz.analysis.vocabulary.survey import TokenizerSurvey, survey_one
from tokenviz.analysis.vocabulary.texts import texts_of
from tokenviz.api.tokenizer import Tokenizer
from tokenviz.core.display import render
from tokenviz.core.errors import InputError
from tokenviz.core.labels import with_controls_marked
from tokenviz.core.prose import distinct
from tokenviz.corpora.documents import Field
from tokenviz.files.text import check_text, refuse_file_name
from tokenviz.formats.objects import is_foreign
from tokenviz.training.corpus import Corpus

Tokenizers = Mapping[str, Tokenizer] | Sequence[Tokenizer | str] | Tokenizer | str

_COLUMNS = (
    "word", "tokenizer", "occurrences", "tokens", "extra_tokens", "lost_characters", "split",
)  # fmt: skip


class SurveyTable(pd.DataFrame):
    """A row for each word and tokenizer. Filtering or sorting it gives a plain DataFrame."""

    _metadata: ClassVar[list[str]] = ["surveys"]
    surveys: Mapping[str, TokenizerSurvey]

    @property
    def totals(self) -> pd.DataFrame:
        """A row for each tokenizer, indexed by its name."""
        totals = {
            with_controls_marked(name): {
                "tokens": one.tokens,
                "extra_tokens": one.extra_tokens,
                "tokens_per_word": one.tokens / one.words,
                "tokens_per_character": one.tokens / one.characters,
                "lost_characters": one.lost_characters,
                "drops_line_breaks": one.drops_line_breaks,
                "vocab_size": one.vocab_size,
            }
            for name, one in self.surveys.items()
        }
        return pd.DataFrame.from_dict(totals, orient="index").rename_axis("tokenizer")

    def _repr_html_(self) -> Any:
        if not self.equals(as_table(self.surveys)):  # it was changed in place
            return pd.DataFrame(self)._repr_html_()  # type: ignore[operator]
        return render(self, "notebook")


def survey(
    corpus: Corpus, tokenizers: Tokenizers, *, field: Field = None, raw: bool = False
) -> SurveyTable:
    """Find the words that cost each tokenizer the most extra tokens over a whole corpus.

    `corpus`, `field` and `raw` are as for `train`. `tokenizers` maps names to tokenizers, or lists
    tokenizers or names for `load`. A word's extra tokens are those beyond one per occurrence.

    >>> import tokenviz as tv
    >>> tokenizer = tv.train("the cat sat", "bpe", merges=1).tokenizer
    >>> table = survey("cat cat hat", {"toy": tokenizer})
    >>> table[["word", "occurrences", "tokens", "extra_tokens"]].to_numpy().tolist()
    [['cat', 2, 5, 3], ['hat', 1, 3, 2]]
    >>> int(table.totals.loc["toy", "tokens"])
    8
    """
    refuse_file_name(corpus)
    named, texts = _by_name(tokenizers), texts_of(corpus, field, raw)
    return as_table({name: survey_one(texts, tokenizer) for name, tokenizer in named.items()})


def as_table(surveys: Mapping[str, TokenizerSurvey]) -> SurveyTable:
    rows = [
        (
            *map(with_controls_marked, (row.word, name)),
            *(row.occurrences, row.tokens, row.extra_tokens, row.lost_characters),
            " ".join(piece.label for piece in row.split),
        )
        for name, one in surveys.items()
        for row in one.rows
    ]
    frame = pd.DataFrame(rows, columns=list(_COLUMNS))
    table = SurveyTable(
        frame.sort_values("extra_tokens", ascending=False, kind="stable", ignore_index=True)
    )
    table.surveys = surveys
    return table


def _by_name(tokenizers: Tokenizers) -> dict[str, Tokenizer]:
    is_one = isinstance(tokenizers, Tokenizer | str) or is_foreign(tokenizers)
    given = [tokenizers] if is_one else tokenizers
    if not isinstance(given, Mapping | Sequence) or not given:
        raise InputError('Give at least one tokenizer, as in ["gpt2", run.tokenizer].')
    pairs = given.items() if isinstance(given, Mapping) else [(None, one) for one in given]
    named: dict[str, Tokenizer] = {}
    for name, one in pairs:
        tokenizer = pretrained.load(one) if isinstance(one, str) or is_foreign(one) else one
        if not isinstance(tokenizer, Tokenizer):
            raise InputError(
                f"A {type(one).__name__} isn't a Tokenizer. Use a name, or a run's .tokenizer."
            )
        if name is None:
            name = one if isinstance(one, str) else tokenizer.name or "tokenizer"
        check_text(name, "A tokenizer's name")
        named[distinct([*named, name])[-1]] = tokenizer
    return named

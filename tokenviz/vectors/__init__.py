"""From ids to vectors: what a model does with a token, and why it is bound to its tokenizer.

>>> from tokenviz import vectors
>>> model = vectors.train_model(run)  # doctest: +SKIP
>>> model.look_up("The keeper")  # doctest: +SKIP

`load_minilm` and `tokenviz.vectors.search` need the `vectors` extra; the rest needs NumPy alone.
"""

from tokenviz.vectors.extension import extend
from tokenviz.vectors.minilm import MiniLM, load_minilm
from tokenviz.vectors.swapping import misread, swap
from tokenviz.vectors.tiny import TinyModel
from tokenviz.vectors.training import train_model
from tokenviz.vectors.widths import compare_nesting, compare_widths

__all__ = [
    "MiniLM",
    "TinyModel",
    "compare_nesting",
    "compare_widths",
    "extend",
    "load_minilm",
    "misread",
    "swap",
    "train_model",
]

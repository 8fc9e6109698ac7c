"""Watch tokenizers being learned, and ask why a word splits as it does.

>>> import tokenviz as tv
>>> run = tv.train("the cat sat on the mat", "bpe", merges=3)
>>> run.at(1).encode("that").labels
['t', 'h', 'at']
"""

from tokenviz.corpora.mix import LanguageMix
from tokenviz.errors import TokenvizError
from tokenviz.pretrained import load
from tokenviz.tokenizer import Tokenizer
from tokenviz.tokens import Encoding, Token
from tokenviz.training.run import Run
from tokenviz.training.run_file import load_run
from tokenviz.training.train import Training, train

__all__ = [
    "Encoding",
    "LanguageMix",
    "Run",
    "Token",
    "Tokenizer",
    "TokenvizError",
    "Training",
    "load",
    "load_run",
    "train",
]

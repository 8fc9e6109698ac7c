"""A user's own parallel text: one file with every language, or one file for each language."""

from tokenviz.corpora.parallel.reader import parse_parallel, read_parallel
from tokenviz.corpora.parallel.text import ParallelText

__all__ = ["ParallelText", "parse_parallel", "read_parallel"]

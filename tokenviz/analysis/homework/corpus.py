"""The corpus of an assignment, with all the work on it that every submission can share."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from tokenviz.analysis.homework.conventions import END_OF_TEXT, END_OF_WORD, Documents, Method
from tokenviz.analysis.homework.segmentation import Pair
from tokenviz.core import limits
from tokenviz.core.errors import InputError
from tokenviz.corpora.documents import DocumentReader
from tokenviz.corpora.mix import LanguageMix
from tokenviz.files.text import as_path, read_bytes
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import WHITESPACE
from tokenviz.training.corpus import Corpus, count
from tokenviz.training.options import resolve

_SAMPLED_CHARACTERS = 1_000_000


class AssignedCorpus:
    def __init__(self, corpus: Corpus, convention: Method) -> None:
        self.documents, self.notes = _read(corpus)
        self.had_windows_line_endings = False
        if isinstance(corpus, os.PathLike) and (path := as_path(corpus)).is_file():
            self.had_windows_line_endings = b"\r\n" in read_bytes(path, limits.CORPUS)
        self.size = sum(len(text) for text, _ in self.documents)
        self._convention = convention
        self._words: dict[object, dict[str, int]] = {}

    def words(self, method: Method) -> dict[str, int]:
        if method.word_rules not in self._words:
            # A rewrite of a whole document may join text across the edge of a stretch.
            is_local = not method.rewrite or method.only_cuts
            is_plain = is_local and method.word_rules != self._convention.word_rules
            by_stretch = self.has_stretches_for(method) and (method.by_line or is_plain)
            documents = self._stretches if by_stretch else self.documents
            self._words[method.word_rules] = method.count_words(documents)
        return self._words[method.word_rules]

    def has_stretches_for(self, method: Method) -> bool:
        """Whether the method's words end at spaces, so that each stretch can be split alone."""
        rules = method.pipeline.pre_tokenizers
        if not rules or any(" " in token for token in self._convention.special_tokens):
            return False
        # Only the convention can have a pattern that we don't know.
        return rules[0].stops_at_spaces or rules != self._convention.pipeline.pre_tokenizers

    def excerpt(self, pairs: Iterable[Pair]) -> Documents:
        """Every stretch that could hold one of these pairs, under any of the mistakes."""
        texts = [text_of(pair).replace(b"\r", b"") for pair in pairs]
        search = re.compile(b"|".join(map(re.escape, texts))).search
        both = zip(self._stretches, self._spellings, strict=True)
        return [stretch for stretch, spellings in both if search(spellings)]

    @cached_property
    def sample(self) -> bytes:
        """The start of the corpus, which is enough to tell real tokens from misread ones."""
        texts = (text[:_SAMPLED_CHARACTERS] for text, _ in self.documents)
        return "\n".join(texts)[:_SAMPLED_CHARACTERS].encode()

    @cached_property
    def _stretches(self) -> Documents:
        """The text cut before its spaces. Most stretches repeat, so this is far shorter."""
        cutter = Pipeline(pre_tokenizers=(WHITESPACE,))
        repeats: Counter[bytes] = Counter()
        for text, weight in self.documents:
            for stretch, times in cutter.count_stretches([text]).items():
                repeats[stretch] += times * weight
        return [(stretch.decode(), times) for stretch, times in repeats.items()]

    @cached_property
    def _spellings(self) -> list[bytes]:
        """Each stretch as it is, and as each of the mistakes would rewrite it."""
        tokens = self._convention.special_tokens or (END_OF_TEXT,)
        whole = re.compile("|".join(map(re.escape, tokens)))
        parts = re.compile("|".join(re.escape(p) for t in tokens for p in t.split("|") if p))

        def spellings(text: str) -> bytes:
            forms = [text, text.lower(), text.replace("\n", "\n ")]
            if parts.search(text):
                forms += [whole.sub("", text), whole.sub(" ", text), parts.sub("", text)]
            distinct = " ".join(dict.fromkeys(forms))
            return self._convention.pipeline.normalize(" " + distinct).encode()

        return [spellings(text.replace("\r", "")) for text, _ in self._stretches]


def text_of(pair: Pair) -> bytes:
    """The text that a merge covers, without any end-of-word marker."""
    return b"".join(pair).removesuffix(END_OF_WORD)


def words_with(pairs: Iterable[Pair], words: Mapping[str, int]) -> dict[str, int]:
    """The only words that these pairs' counts can come from, at any step."""
    search = re.compile(b"|".join(re.escape(text_of(pair)) for pair in pairs)).search
    return {word: times for word, times in words.items() if search(word.encode())}


def _read(corpus: Corpus) -> tuple[Documents, tuple[str, ...]]:
    """The corpus as weighted documents, and the notes on how its files were read."""
    if isinstance(corpus, Mapping):
        count(corpus, resolve("bpe", {}))  # this refuses whatever isn't a table of word counts
        return [(word, int(times)) for word, times in corpus.items() if times], ()
    items = [corpus] if isinstance(corpus, str | os.PathLike) else corpus
    if not isinstance(items, Iterable) or isinstance(items, bytes | set | LanguageMix):
        raise InputError(
            "The corpus for a check must be a str of text, a list of strings, a pathlib.Path or a "
            f"{{word: count}} mapping, not {type(corpus).__name__}."
        )
    reader = DocumentReader(raw=True)  # as a student's program reads a file
    documents = [(text, 1) for text in reader.read_items(items)]
    limits.CORPUS.check(sum(len(text.encode()) for text, _ in documents))
    return documents, reader.notes

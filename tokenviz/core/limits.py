"""Every size and time limit. Past one, we refuse at once and name it."""

import os

from tokenviz.core.errors import LimitError

MEGABYTE = 1_000_000
PUBLIC_VARIABLE = "TOKENVIZ_PUBLIC"


def is_public() -> bool:
    """Whether the app is serving strangers, as with `tokenviz app --public`."""
    return os.environ.get(PUBLIC_VARIABLE, "").strip().lower() not in ("", "0", "false", "no")


class Limit:
    """`public` is a smaller limit that replaces `most` on a public server."""

    __slots__ = ("_public", "_usual", "subject", "unit")

    def __init__(
        self, subject: str, most: int, unit: str = "bytes", *, public: int | None = None
    ) -> None:
        self.subject, self.unit = subject, unit
        self._usual, self._public = most, public

    @property
    def most(self) -> int:
        return self._public if self._public and is_public() else self._usual

    def check(self, size: int, advice: str = "") -> None:
        if size > self.most:
            problem = (
                f"The limit for {self.subject} is {self}, and this one has {size:,} {self.unit}."
            )
            raise LimitError(f"{problem} {advice}".rstrip())

    def __str__(self) -> str:
        where = "" if self.most == self._usual else " on this public server"
        if self.unit == "bytes" and self.most >= MEGABYTE:
            return f"{self.most // MEGABYTE} MB{where}"
        return f"{self.most:,} {self.unit}{where}"


CORPUS = Limit("a corpus", 100 * MEGABYTE)
# Below this, every count is exact in a float and in JavaScript.
WEIGHTED_CORPUS = Limit("a corpus with each word repeated by its count", 10**15, "characters")
APP_CORPUS = Limit("a corpus in the app", 20 * MEGABYTE, public=300_000)
APP_TEXT = Limit("a text to encode in the app", 1 * MEGABYTE, public=20_000)
APP_PROMPT = Limit("a text on the Effects page", 1_000, "characters")
APP_LANGUAGES = Limit("parallel text in the app", 250, "languages")
FILE = Limit("a tokenizer or run file", 100 * MEGABYTE)
# Larger than any run that the limits on a corpus and a vocabulary allow.
RUN_FILE = Limit("a run file", 1000 * MEGABYTE, public=10 * MEGABYTE)
VOCABULARY = Limit("a vocabulary to train", 200_000, "entries", public=50_000)
REPLAYED_VOCABULARY = Limit("a vocabulary to replay", 300_000, "entries", public=60_000)
TABLE_COLUMNS = Limit("a table", 2_000, "columns")
# A small workbook can unpack to a huge one, or name a cell far beyond its last value.
WORKBOOK = Limit("a workbook once unpacked", CORPUS.most, public=5 * MEGABYTE)
WORD_DOCUMENT = Limit("a Word document once unpacked", CORPUS.most, public=5 * MEGABYTE)
WORKBOOK_CELLS = Limit("a workbook", 5_000_000, "cells", public=100_000)
# These keep a training under 2 GB of memory. A text with no spaces is all distinct words.
BPE_CORPUS = Limit("the distinct words of a corpus under BPE", 12 * MEGABYTE)
WORDPIECE_CORPUS = Limit("the distinct words of a corpus under WordPiece", 5 * MEGABYTE)
CONTINUED_WORD = Limit("a word in a continued training", 1 * MEGABYTE)
LEARNED_TOKENS = Limit("the total length of the learned tokens", 200 * MEGABYTE)
UNIGRAM_CORPUS = Limit("the distinct words of a corpus under Unigram", 8_000_000, "characters")
SEED_PIECE = Limit("a seed piece", 16, "characters")
EXACT_CORPUS = Limit('the distinct words of a corpus under prune="exact"', 15_000, "characters")
EXACT_SEEDS = Limit('the seed vocabulary under prune="exact"', 30_000, "pieces")
EXACT_WORD = Limit('a word under prune="exact"', 60, "characters")

# The app's memory, which all of its users share. docs/hosting.md explains these.
CACHED_RESULTS = Limit("cached results", 250 * MEGABYTE, public=50 * MEGABYTE)
CACHED_TOKENIZERS = Limit("cached tokenizers and models", 1500 * MEGABYTE, public=240 * MEGABYTE)
JOB_RESULTS = Limit("the results of long work", 2000 * MEGABYTE, public=50 * MEGABYTE)
# Only a public server enforces this one.
WORKER_MEMORY = Limit("the memory of one job", 2000 * MEGABYTE, public=200 * MEGABYTE)
WAITING_JOBS = Limit("the queue of long work", 200, "jobs", public=20)
ANIMATION = Limit("an animation", 300, "steps")

CHAT_TEMPLATE = Limit("a chat template", 200_000, "characters")
CHAT_TEXT = Limit("a text that a chat template builds", 5_000_000, "characters", public=50_000)
CHAT_WORK = 20_000_000  # characters built in all, with more for a long chat
CHAT_SECONDS = 5.0

# A pattern from a user or a file gets this long, and this long again for each million characters.
PATTERN_SECONDS = 2.0

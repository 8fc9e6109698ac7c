"""Every size and time limit. Past one, we refuse at once and name it."""

from dataclasses import dataclass

from tokenviz.errors import LimitError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limit:
    subject: str
    most: int
    unit: str = "bytes"

    def check(self, size: int) -> None:
        if size > self.most:
            raise LimitError(
                f"The limit for {self.subject} is {self}, and this one has {size:,} {self.unit}."
            )

    def __str__(self) -> str:
        if self.unit == "bytes":
            return f"{self.most // MEGABYTE} MB"
        return f"{self.most:,} {self.unit}"


CORPUS = Limit("a corpus", 100 * MEGABYTE)
APP_CORPUS = Limit("a corpus in the app", 20 * MEGABYTE)
APP_TEXT = Limit("a text to encode in the app", 1 * MEGABYTE)
FILE = Limit("a tokenizer or run file", 100 * MEGABYTE)
VOCABULARY = Limit("a vocabulary to train", 200_000, "entries")

# A pattern from a user or a file gets this long, and this long again for each million characters.
PATTERN_SECONDS = 2.0

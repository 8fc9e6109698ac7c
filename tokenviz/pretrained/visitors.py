"""Keeps a user's Hub account away from the people who visit their server.

Visitors' requests carry no access token. The cache also holds the user's private and gated models,
so visitors get a cached version only if the Hub has shown that version to be public.
"""

import os
from contextlib import suppress
from pathlib import Path

from tokenviz.core import limits

# An environment variable, so that the processes that run the app's jobs inherit it.
VARIABLE = "TOKENVIZ_VISITORS"


def expect_visitors() -> None:
    os.environ[VARIABLE] = "1"


def has_visitors() -> bool:
    return bool(os.environ.get(VARIABLE)) or limits.is_public()


def record_as_public(commit: str) -> None:
    with suppress(OSError):  # without the record, visitors can still load it while online
        _record(commit).parent.mkdir(parents=True, exist_ok=True)
        _record(commit).touch()


def is_public(commit: str) -> bool:
    return _record(commit).is_file()


def _record(commit: str) -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "tokenviz", "public-commits", commit)

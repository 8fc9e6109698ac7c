"""Train saves its sample text in a run file, as an extra field that other readers skip."""

from typing import Any

import msgspec

from tokenviz.api.run import Run
from tokenviz.files.text import decode_text
from tokenviz.pages.shared.host import UserFile
from tokenviz.training import run_file


class _Extra(msgspec.Struct):
    sample: Any = None


def run_with_sample(run: Run, sample: str) -> bytes:
    # Raw leaves each field's JSON as it is, so a large run isn't decoded again.
    fields = msgspec.json.decode(run_file.to_json(run), type=dict[str, msgspec.Raw])
    return msgspec.json.encode({**fields, "sample": sample})


def sample_in(file: UserFile) -> str | None:
    """The sample of a valid run file, if it was saved with one."""
    sample = msgspec.json.decode(decode_text(file.data, file.name).text, type=_Extra).sample
    return sample if isinstance(sample, str) else None

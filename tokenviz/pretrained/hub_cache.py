"""Find a file in the Hub's cache on this computer.

The Hub's client can do this too, but importing it takes longer than loading GPT-2. The layout is
described at https://huggingface.co/docs/huggingface_hub/guides/manage-cache.
"""

from contextlib import suppress
from pathlib import Path, PureWindowsPath

from tokenviz.files.extras import optional


def cached(repo: str, filename: str, revision: str = "") -> Path | None:
    """The file, if it has been downloaded."""
    return _find("snapshots", repo, filename, revision)


def is_known_missing(repo: str, filename: str, revision: str = "") -> bool:
    """Whether an earlier download found that the repository has no such file."""
    return _find(".no_exist", repo, filename, revision) is not None


def _find(section: str, repo: str, filename: str, revision: str) -> Path | None:
    optional("huggingface_hub", "Loading a tokenizer from the Hugging Face Hub")
    from huggingface_hub import constants

    if not all(map(_stays_inside, (repo, filename, revision))):
        return None
    folder = Path(constants.HF_HUB_CACHE, "--".join(["models", *repo.split("/")]))
    with suppress(OSError, ValueError):
        commit = revision or "main"
        if (branch := folder / "refs" / commit).is_file():
            commit = branch.read_text(encoding="utf-8")
        if (path := folder / section / commit / filename).is_file():
            return path
    return None


def _stays_inside(name: str) -> bool:
    path = PureWindowsPath(name)  # this kind of path knows both slashes, and drives
    return not path.anchor and ".." not in path.parts

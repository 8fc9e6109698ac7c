"""Requests to the Hugging Face Hub: the only code in tokenviz that uses the network.

The Hub's own client does the caching and the retrying. This module puts its errors in plain words.
"""

import os
import re
import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.files.extras import optional
from tokenviz.pretrained import visitors
from tokenviz.pretrained.names import is_hub_name

# Is given the bytes downloaded so far, and the file's size.
Progress = Callable[[int, int], None]

_ANSWER_SECONDS = 5.0
_HURRIED_SECONDS = 1.5
_NOT_FOR_VISITORS = (
    "Other people can reach this server, so it doesn't use its owner's Hub sign-in. "
    "To use a private or gated model, upload its tokenizer's files"
)


class NoAnswerError(UnavailableError):
    """The Hub can't be reached, or is too busy to answer."""


@dataclass(frozen=True)
class Version:
    """One commit of a repository."""

    repo: str
    commit: str
    sizes: dict[str, int]  # in bytes, by each file's path
    token: bool | None  # for the client: None sends the user's access token, and False sends none

    def download(self, filename: str, progress: Progress | None = None, revision: str = "") -> Path:
        """With a `revision`, the cache also records which commit that branch or tag is at."""
        with _plain_errors(self.repo):
            path: str = client().hf_hub_download(
                self.repo,
                filename,
                revision=revision or self.commit,
                token=self.token,
                tqdm_class=_reporter(progress),
            )
        return Path(path)


def following(download: Callable[[Progress], object]) -> Generator[float, None, object]:
    """Run a download, and yield the fraction that has arrived so far."""
    fractions = [0.0]
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(download, lambda done, size: fractions.append(done / max(size, done, 1)))
        while wait([work], timeout=0.1).not_done:
            yield fractions[-1]
    return work.result()


def client() -> Any:
    """The huggingface_hub package, which is slow to import."""
    with warnings.catch_warnings():
        # In Jupyter, this import warns about a progress bar that we don't use.
        warnings.filterwarnings("ignore", "IProgress not found")
        optional("huggingface_hub.file_download", "Loading a tokenizer from the Hugging Face Hub")
    import huggingface_hub

    return huggingface_hub


def current_version(repo: str, revision: str = "", *, hurry: bool = False) -> Version:
    """Ask which commit a branch or tag is at. `hurry` is for a caller that has a cached copy."""
    client()
    if not hurry:
        return _ask(repo, revision, retries=5)
    # A request's own time limit doesn't cover looking up the Hub's address, which can take half a
    # minute on Wi-Fi that has no internet. So we wait for a thread, and may abandon it.
    answer: Future[Version] = Future()

    def ask() -> None:
        try:
            answer.set_result(_ask(repo, revision, retries=1))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    if wait([answer], _HURRIED_SECONDS).not_done:
        raise NoAnswerError(f"{repo} can't be downloaded now, because the Hub is slow to answer.")
    return answer.result()


def hub_file(
    repo: str, filename: str, *, download: bool = True, progress: Progress | None = None
) -> Path:
    """A file that isn't expected to change, such as GPT-2's weights. It is downloaded only once."""
    if not is_hub_name(repo):
        raise InputError(f"{repo!r:.80} isn't a Hub name, such as openai-community/gpt2.")
    if found := cached(repo, filename):
        return found
    if not download:
        raise UnavailableError(f"{repo} hasn't been downloaded yet.")
    return current_version(repo).download(filename, progress)


def cached(repo: str, filename: str) -> Path | None:
    """The file from any cached commit, so that refreshing a tokenizer doesn't hide its weights."""
    copies = (commit / filename for commit in (_cache_of(repo) / "snapshots").glob("*"))
    return max(filter(Path.is_file, copies), key=lambda path: path.lstat().st_mtime, default=None)


def look_up(repo: str, filename: str, revision: str) -> Path | Literal["absent", "unknown"]:
    """What the cache knows of a file. Importing the client to ask would double a load's time."""
    folder = _cache_of(repo)
    with suppress(OSError, ValueError):  # a cache that can't be read holds nothing
        branch = folder / "refs" / revision
        commit = branch.read_text(encoding="utf-8") if branch.is_file() else revision
        if commit in os.listdir(folder / "snapshots"):  # noqa: PTH208 (only the names)
            if (folder / ".no_exist" / commit / filename).is_file():
                return "absent"
            if (path := folder / "snapshots" / commit / filename).is_file():
                return path
    return "unknown"


def _cache_of(repo: str) -> Path:
    """The Hub's documentation describes the layout of this folder. Only the client writes to it."""
    constants = optional("huggingface_hub.constants", "Loading a model from the Hugging Face Hub")
    return Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}")


def _ask(repo: str, revision: str, retries: int) -> Version:
    from huggingface_hub import constants, errors, utils

    url = f"{constants.ENDPOINT}/api/models/{repo}/revision/{quote(revision or 'main', safe='')}"

    def request(token: bool | None) -> Version:
        # This is the request that the client's `model_info` makes, but that never retries.
        response = utils.http_backoff(  # type: ignore[attr-defined]
            "GET",
            url,
            params={"blobs": True},
            headers=utils.build_hf_headers(token=token),  # type: ignore[attr-defined]
            timeout=_ANSWER_SECONDS,
            max_retries=retries,
            retry_on_exceptions=(),  # being offline should be reported at once
        )
        utils.hf_raise_for_status(response)  # type: ignore[attr-defined]
        return _read_answer(repo, response, token)

    with _plain_errors(repo):
        try:
            return request(False if visitors.has_visitors() else None)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != 401 or not _had_token(error):
                raise
            try:
                return request(token=False)  # an expired token is refused even for a public model
            except errors.HfHubHTTPError as second:
                raise (error if second.response.status_code == 401 else second) from None


def _read_answer(repo: str, response: Any, token: bool | None) -> Version:
    try:
        model = response.json()
        (commit,) = re.findall(r"^[0-9a-f]{40,64}$", model["sha"])
        sizes = {file["rfilename"]: file.get("size") or 0 for file in model["siblings"]}
    except (ValueError, KeyError, TypeError):
        raise NoAnswerError(
            f"{repo} can't be downloaded now, because something other than the Hub answered, such "
            "as this network's sign-in page."
        ) from None
    if not model.get("private") and not model.get("gated"):
        visitors.record_as_public(commit)
    elif visitors.has_visitors():
        raise UnavailableError(f"{repo} needs a sign-in. {_NOT_FOR_VISITORS}.")
    return Version(repo, commit, sizes, token)


def _reporter(progress: Progress | None) -> Any:
    """A progress bar that draws nothing, and calls back instead."""
    from huggingface_hub.utils.tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if progress:
                progress(int(self.n), int(self.total or 0))

    return Reporter


@contextmanager
def _plain_errors(repo: str) -> Iterator[None]:
    from huggingface_hub import errors

    try:
        yield
    except (_connection_error(), OSError, errors.EntryNotFoundError) as error:
        raise _in_plain_words(error, repo) from error


def _connection_error() -> type[Exception]:
    """The base error of the client's HTTP library, which differs between its versions."""
    from huggingface_hub.errors import HfHubHTTPError

    return HfHubHTTPError.__bases__[0]


def _had_token(error: Any) -> bool:
    return "authorization" in error.response.request.headers


def _in_plain_words(error: BaseException, repo: str) -> UnavailableError:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__  # the client reports a refusal as a lost connection
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    kind = UnavailableError
    if isinstance(error, errors.RemoteEntryNotFoundError):
        reason = "has no file with that name"
    elif isinstance(error, errors.RevisionNotFoundError):
        reason = "has no branch, tag or commit with that name; check the revision"
    elif status in (401, 404) and visitors.has_visitors():
        reason = f"isn't a public model on the Hub; check the spelling. {_NOT_FOR_VISITORS}"
    elif isinstance(error, errors.GatedRepoError):
        reason = "is gated: accept its terms on huggingface.co, then sign in with `hf auth login`"
    elif status == 401 and _had_token(error):
        reason = (
            "isn't a public model, and the Hub refused your access token, which may have expired; "
            "sign in again with `hf auth login`, or check the spelling"
        )
    elif status in (401, 404):
        reason = "wasn't found on the Hub; check the spelling, or sign in if it is private"
    elif status == 403:
        kind, reason = NoAnswerError, "was refused (403): it is gated, or this network blocks it"
    elif status:
        kind = NoAnswerError
        reason = f"can't be downloaded now, because the Hub answered {status}; try again later"
    elif isinstance(error, errors.OfflineModeIsEnabled):
        reason = "hasn't been downloaded yet, and HF_HUB_OFFLINE keeps this computer offline"
    elif isinstance(error, (_connection_error(), errors.FileMetadataError, ConnectionError)):
        kind = NoAnswerError
        reason = "can't be downloaded now, because the Hub can't be reached; you seem to be offline"
    else:
        cause = getattr(error, "strerror", None) or "the download stopped"
        reason = f"can't be saved in the cache: {cause}"
    return kind(f"{repo} {reason}.")

"""Files from the Hugging Face Hub: the only code in tokenviz that uses the network."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tokenviz.core.errors import InputError, UnavailableError
from tokenviz.core.limits import Limit
from tokenviz.pretrained.hub_cache import cached, is_known_missing
from tokenviz.pretrained.names import is_hub_name

# Is given the bytes downloaded so far, and the file's size.
Progress = Callable[[int, int], None]

_ANSWER_SECONDS = 5.0


class NoSuchFileError(UnavailableError):
    """The repository exists, but has no file with this name."""


def hub_file(
    repo: str,
    filename: str,
    *,
    revision: str = "",
    download: bool = True,
    progress: Progress | None = None,
    limit: Limit | None = None,
) -> Path:
    """A model's file. A cached file needs no request, and any other is downloaded to the cache."""
    if not is_hub_name(repo):
        raise InputError(f"{repo!r:.80} isn't a Hub name, such as openai-community/gpt2.")
    if found := cached(repo, filename, revision):
        return found
    if is_known_missing(repo, filename, revision):
        raise NoSuchFileError(f"{repo} has no file called {filename}.")
    if not download:
        raise UnavailableError(f"{repo} hasn't been downloaded yet.")
    from huggingface_hub import errors

    try:
        return _download(repo, filename, revision or None, progress, limit)
    except (_connection_error(), OSError, errors.EntryNotFoundError) as error:
        raise _in_plain_words(error, repo, filename) from error


def _connection_error() -> type[Exception]:
    """The base error of the client's HTTP library, which differs between its versions."""
    from huggingface_hub.errors import HfHubHTTPError

    return HfHubHTTPError.__bases__[0]


def _download(
    repo: str, filename: str, revision: str | None, progress: Progress | None, limit: Limit | None
) -> Path:
    with warnings.catch_warnings():
        # In Jupyter, this import warns about a progress bar that we don't use.
        warnings.filterwarnings("ignore", "IProgress not found")
        from huggingface_hub import errors, hf_hub_download, hf_hub_url

    # One quick request first, because a download retries for minutes before it gives up.
    url = hf_hub_url(repo, filename, revision=revision)
    token: bool | None = None  # the user's own, if they are signed in
    try:
        size = _size(url, token)
    except errors.HfHubHTTPError as error:
        if error.response.status_code != 401 or not _had_token(error):
            raise
        token = False  # an expired token is refused even for a public model
        try:
            size = _size(url, token)
        except errors.HfHubHTTPError as second:
            raise (error if second.response.status_code == 401 else second) from None
    if limit:
        limit.check(size)
    bar = _reporter(progress)
    return Path(hf_hub_download(repo, filename, revision=revision, token=token, tqdm_class=bar))


def _size(url: str, token: bool | None) -> int:
    from huggingface_hub import errors, get_hf_file_metadata

    try:
        return get_hf_file_metadata(url, token=token, timeout=_ANSWER_SECONDS).size or 0
    except errors.RemoteEntryNotFoundError:
        return 0  # the download fails at once too, and records in the cache that there is no file


def _had_token(error: Any) -> bool:
    return "authorization" in error.response.request.headers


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


def _in_plain_words(error: BaseException, repo: str, filename: str) -> UnavailableError:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__  # the client reports a refusal as a lost connection
    status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else None
    if isinstance(error, errors.RemoteEntryNotFoundError):
        return NoSuchFileError(f"{repo} has no file called {filename}.")
    if isinstance(error, errors.GatedRepoError):
        reason = "is gated: accept its terms on huggingface.co, then sign in with `hf auth login`"
    elif isinstance(error, errors.RevisionNotFoundError):
        reason = "has no branch, tag or commit with that name; check the revision"
    elif status == 401 and _had_token(error):
        reason = (
            "isn't a public model, and the Hub refused your access token, which may have expired; "
            "sign in again with `hf auth login`, or check the spelling"
        )
    elif isinstance(error, errors.RepositoryNotFoundError) or status == 401:
        reason = "wasn't found on the Hub; check the spelling, or sign in if it is private"
    elif status == 404:
        return NoSuchFileError(f"{repo} wasn't found on the Hub, or has no {filename}.")
    elif status == 403:
        reason = "was refused (403): it is gated, or this network doesn't allow it"
    elif status:
        reason = f"can't be downloaded now, because the Hub answered {status}; try again later"
    elif isinstance(error, errors.OfflineModeIsEnabled):
        reason = "hasn't been downloaded yet, and HF_HUB_OFFLINE keeps this computer offline"
    elif isinstance(error, (_connection_error(), errors.FileMetadataError, ConnectionError)):
        reason = "hasn't been downloaded yet, and the Hub can't be reached; you seem to be offline"
    else:
        cause = getattr(error, "strerror", None) or "the download stopped"
        reason = f"can't be saved in the cache: {cause}"
    return UnavailableError(f"{repo} {reason}.")

"""The errors that a user can cause. Each message is a plain sentence that names the cause."""

from tokenviz.core.labels import with_controls_marked

_LONGEST_MESSAGE = 1500  # characters


class TokenvizError(Exception):
    """Base of every error that a user can cause."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(_printable(one) if isinstance(one, str) else one for one in args))


def _printable(message: str) -> str:
    """A message may quote an input of any length. Its start and end name the cause."""
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[:200]} … {message[-300:]}"
    return with_controls_marked(message)


class InputError(TokenvizError, ValueError):
    """A text, file or option can't be used as given."""


class LimitError(InputError):
    """An input is past one of the limits in `tokenviz.core.limits`."""


class FormatError(TokenvizError, ValueError):
    """A tokenizer or run file is damaged, or holds something that we can't reproduce exactly."""


class UnavailableError(TokenvizError):
    """A download or an optional package isn't available."""

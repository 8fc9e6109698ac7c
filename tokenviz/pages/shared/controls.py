"""The blocks that take input. A control shows a value from the state, and reports a Change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from tokenviz.core.errors import TokenvizError
from tokenviz.corpora.choices import ChoiceError
from tokenviz.formats.split_patterns import PatternNeededError
from tokenviz.pages.shared.blocks import Block, Change
from tokenviz.pages.shared.host import Files


@dataclass(frozen=True)
class Control(Block):
    """Unless it has an `on_change`, a control sets the state's field that its `key` names."""

    key: str
    label: str
    value: Any
    _: KW_ONLY
    help: str | None = None
    list_help: str | None = None  # replaces `help` in a host that ignores `accepts_new`
    hide_label: bool = False
    disabled: bool = False
    width: int | None = None  # pixels
    on_change: Callable[[Any], Change] | None = None

    def change(self, value: Any) -> Change:
        return self.on_change(value) if self.on_change else Change({self.key: value})


@dataclass(frozen=True)
class Choice(Control):
    """One of several options. Only "pills" can have none selected, which is the value None."""

    options: Mapping[Any, str]  # each value's title
    style: Literal["list", "segments", "pills", "slider", "tabs"] = "list"
    accepts_new: bool = False  # the user may type a value that isn't listed


@dataclass(frozen=True)
class Choices(Control):
    """Any number of the options."""

    options: Mapping[Any, str]
    style: Literal["list", "pills"] = "list"
    most: int | None = None
    accepts_new: bool = False
    placeholder: str | None = None


@dataclass(frozen=True)
class Toggle(Control):
    """On or off."""


@dataclass(frozen=True)
class Slider(Control):
    lowest: float
    highest: float
    step: float = 1


@dataclass(frozen=True)
class Number(Control):
    """With a `placeholder`, the box may be left empty, which is the value None."""

    lowest: float
    highest: float | None = None
    step: float = 1
    placeholder: str | None = None


@dataclass(frozen=True)
class Text(Control):
    """A live box reports as the user types. Any other reports on Enter, or when it is left."""

    rows: int = 1
    live: bool = True
    one_line: bool = False  # no line break can be typed, as in a search box
    placeholder: str | None = None


@dataclass(frozen=True)
class Button(Block):
    key: str
    label: str
    change: Change
    primary: bool = False
    disabled: bool = False


def replace_files(held: Files, new: Files) -> Files:
    return new


@dataclass(frozen=True)
class Upload(Block):
    """Puts files in `host.files[key]`, and lists those that are there with a way to remove them."""

    key: str
    label: str
    read: Callable[[Files], object]  # raises an error that says what is wrong with the files
    several: bool = False
    help: str | None = None
    most_bytes: int | None = None
    combine: Callable[[Files, Files], Files] = replace_files
    change: Change = field(default_factory=Change)  # applied when files are added or removed

    def problem_with(self, files: Files) -> str:
        """Why these are the wrong files. It is empty if they only need the user to choose."""
        try:
            self.read(files)
        except (ChoiceError, PatternNeededError):
            pass
        except TokenvizError as error:
            return str(error)
        return ""


def typeable(about: str, about_typing: str) -> dict[str, Any]:
    """The keywords for a chooser in which the user may also type a value, except on the site."""
    return {"accepts_new": True, "help": f"{about} {about_typing}", "list_help": about}


def titled(values: Sequence[str]) -> dict[str, str]:
    """Options whose titles are their own values.

    >>> titled(["first_seen"])
    {'first_seen': 'First seen'}
    """
    return {value: value.replace("_", " ").capitalize() for value in values}

"""What a page is: a record of everything that decides what it shows, and two functions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Generic, TypeVar

from tokenviz.pages.shared.blocks import Block
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.state import Given

StateT = TypeVar("StateT")


@dataclass(frozen=True)
class Page(Generic[StateT]):
    """The URL is made from the state too, so the screen, the link and the downloads agree."""

    state_type: type[StateT]
    resolve: Callable[[Given, Host], StateT]  # fills in whatever the user has not chosen
    screen: Callable[[StateT, Host], Iterator[Block]]  # the controls, views and downloads
    setup: tuple[str, ...] = ()  # the keys of its own blocks that `bare.py` leaves out
    not_embedded: tuple[str, ...] = ()  # the keys of further blocks that an embed has no room for


def page_named(name: str) -> Page[Any]:
    """A page is imported on first use, so that the first screen doesn't wait for the others."""
    page: Page[Any] = import_module(f"tokenviz.pages.{name}.page").PAGE
    return page

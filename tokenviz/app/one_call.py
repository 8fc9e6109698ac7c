"""Any function as work for `jobs`. A worker imports this, so it must not import Streamlit."""

from collections.abc import Callable, Generator
from typing import Any


def call(function: Callable[..., Any], *arguments: Any) -> Generator[float, None, Any]:
    yield 0.0
    return function(*arguments)

"""Render a model's chat template as transformers does.

A template is a program from someone else's file. Jinja's sandbox keeps it away from Python, and
`chat_budget` limits its time and memory. This module needs Jinja, so import it only when a chat is
rendered.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import lru_cache, wraps
from typing import Any, NoReturn, cast

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from tokenviz.core import limits
from tokenviz.core.errors import InputError, TokenvizError
from tokenviz.text import chat_budget as budget

_BUILDS_A_VALUE = (nodes.BinExpr, nodes.List, nodes.Tuple, nodes.Dict)
_JINJAS_OWN_KEYWORDS = ("_loop_vars", "_block_vars")


def render(source: str, variables: Mapping[str, Any]) -> str:
    try:
        budget.begin(variables)
        return _compiled(source).render(variables)
    except TokenvizError:
        raise
    except jinja2.TemplateSyntaxError as error:
        message = f"The chat template has an error in line {error.lineno}: {error.message!s:.300}"
        raise InputError(message) from None
    except Exception as error:  # a template can raise any error that Python has
        raise InputError(f"The chat template failed on these messages: {error!s:.300}") from None


@lru_cache(maxsize=16)
def _compiled(source: str) -> jinja2.Template:
    limits.CHAT_TEMPLATE.check(len(source))
    sandbox = _Sandbox()
    tree = _AddChecks().visit(sandbox.parse(source))
    return sandbox.from_string(tree.set_environment(sandbox))


class _Generation(Extension):
    """`{% generation %}` marks the assistant's text for training. It doesn't change the text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.Scope(body, lineno=line)


class _AddChecks(NodeTransformer):
    """Send each loop, and each value that Jinja's own syntax builds, through the budget."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node, *args, **kwargs)
        if isinstance(node, nodes.Call | nodes.Filter | nodes.Test) and node.dyn_args:
            node.dyn_args = _filtered(node.dyn_args, "list")  # as in f(*text)
        if isinstance(node, nodes.For):
            node.iter = _filtered(node.iter, "_looped")
        elif isinstance(node, nodes.Output):
            node.nodes = [_filtered(part, "_built") for part in node.nodes]
        elif isinstance(node, nodes.Concat):  # a ~ b ~ c
            return _filtered(nodes.List(node.nodes, lineno=node.lineno), "join")
        elif _builds_a_value(node):
            return _filtered(node, "_built")
        return node


def _builds_a_value(node: nodes.Node) -> bool:
    if getattr(node, "ctx", "load") != "load" or isinstance(node, nodes.And | nodes.Or):
        return False
    if isinstance(node, nodes.Getitem):
        return isinstance(node.arg, nodes.Slice)
    if isinstance(node, nodes.Name):
        return node.name in ("varargs", "kwargs")  # a macro's extra arguments
    return isinstance(node, _BUILDS_A_VALUE)


def _filtered(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)


class _Namespace(Namespace):
    """A namespace can grow after a list has taken it in, so it must not print its contents."""

    def __repr__(self) -> str:
        return "<Namespace>"


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**", "%"])

    def __init__(self) -> None:
        extensions: list[Any] = [_Generation, "jinja2.ext.loopcontrols"]
        super().__init__(
            trim_blocks=True, lstrip_blocks=True, extensions=extensions, optimized=False
        )
        self.filters["tojson"] = _to_json
        self.filters = {
            name: _checked("%" if name == "format" else name, one)
            for name, one in self.filters.items()
        }
        for name in ("odd", "even", "divisibleby"):  # they use %, which also formats a text
            self.tests[name] = _checked("%", cast("Callable[..., bool]", self.tests[name]))
        # A filter that takes the context is never run ahead of time, during compilation.
        self.filters["_looped"] = jinja2.pass_context(lambda _, items: budget.looped(items))
        self.filters["_built"] = jinja2.pass_context(lambda _, value: budget.built(value))
        self.globals.update(raise_exception=_refuse, strftime_now=_now, namespace=_Namespace)
        del self.globals["lipsum"]

    def concat(self, parts: Iterable[str]) -> str:
        return budget.joined(parts)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        inner = getattr(function, "__wrapped__", function)  # the sandbox wraps str.format
        if getattr(inner, "__name__", "") == "join":
            args = tuple(list(one) if isinstance(one, Iterator) else one for one in args)
        others = [*args, *(kwargs[key] for key in kwargs if key not in _JINJAS_OWN_KEYWORDS)]
        if isinstance(subject := getattr(inner, "__self__", None), str | int):
            budget.foresee_method(inner.__name__, subject, others)
        elif not isinstance(function, Macro):
            budget.check_size(budget.size_of(others))
        return budget.built(super().call(context, function, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        budget.foresee_operator(operator, left, right)
        return super().call_binop(context, operator, left, right)


def _checked(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    at = 1 if hasattr(function, "jinja_pass_arg") else 0  # Jinja may pass its context first

    @wraps(function)
    def checked(*args: Any, **kwargs: Any) -> Any:
        subject, *others = args[at:]
        if name == "join" and isinstance(subject, Iterator):
            subject = list(subject)  # so that its items can be counted
        budget.foresee_filter(name, subject, [*others, *kwargs.values()])
        return budget.built(function(*args[:at], subject, *others, **kwargs))

    return checked


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter escapes characters for HTML, which a prompt must not do."""
    budget.check_size(indent if isinstance(indent, int) else 0)
    encoder = json.JSONEncoder(
        ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )
    return budget.joined(encoder.iterencode(value))


def _now(pattern: str) -> str:
    budget.check_size(len(pattern) * 256)  # Python lets the result grow to this length
    return datetime.now().strftime(pattern)


def _refuse(message: str) -> NoReturn:
    raise InputError(f"The chat template refuses these messages: {message!s:.300}")

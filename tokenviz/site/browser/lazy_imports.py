"""Makes each of tokenviz's own imports wait until its name is used, like PEP 810's `lazy import`.

So a visitor waits only for the modules that their answer runs, and the source keeps its imports at
the top. The build calls `rewritten`, and each rewritten module calls `declare`.
"""

import ast
import re
import sys
from collections.abc import Collection, Iterator
from types import ModuleType

Homes = dict[str, tuple[str, str]]  # for each name, its module and its name there

_declared: list[tuple[ModuleType, Homes]] = []


def declare(module_name: str, homes: Homes) -> ModuleType:
    def attribute(wanted: str) -> object:
        if wanted not in homes:
            raise AttributeError(f"module {module_name!r} has no attribute {wanted!r}")
        home, name = homes[wanted]
        vars(module)[wanted] = value = getattr(__import__(home, fromlist=[name]), name)
        return value

    module = sys.modules[module_name]
    vars(module)["__getattr__"] = attribute
    _declared.append((module, homes))
    return module


def import_the_rest() -> None:
    while _declared:
        module, homes = _declared.pop()
        for name in homes:
            getattr(module, name)


def rewritten(source: bytes, submodules: Collection[str] = ()) -> ast.Module:
    """Each use of an imported `name` becomes `_this_module.name`. A package has `submodules`."""
    tree = ast.parse(source)
    imports = [
        node
        for node in tree.body
        if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("tokenviz.")
    ]
    nodes = [node for top in tree.body if top not in imports for node in ast.walk(top)]
    taken = {*submodules, *(name for node in nodes for name in _names_taken_by(node))}
    if "__getattr__" in taken:
        return tree
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    homes: Homes = {}
    for node in imports:
        for alias in list(node.names):
            name = alias.asname or alias.name
            # Only a package imports a name to pass it on. Elsewhere, that is for a side effect.
            if name not in taken and (name in used or submodules):
                homes[name] = str(node.module), alias.name
                node.names.remove(alias)
        if not node.names:
            tree.body.remove(node)
    if homes:
        call = f"from {__name__} import declare as _lazy\n_this_module = _lazy(__name__, {homes})"
        tree.body = ast.parse(call).body + _ThroughTheModule(homes).visit(tree).body
    return ast.fix_missing_locations(tree)


def _names_taken_by(node: ast.AST) -> Iterator[str]:
    """A name stays as it is if anything else is called that, or if a field's type quotes it."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
            yield name
        case ast.alias(asname=str(name)) | ast.MatchMapping(rest=str(name)):
            yield name
        case ast.AnnAssign(annotation=annotation):
            yield from re.findall(r"\w+", " ".join(ast.unparse(annotation).split("'")[1::2]))
        case _ if hasattr(node, "name"):  # a function, a class, an import, `except` or `case`
            yield str(node.name).partition(".")[0]


class _ThroughTheModule(ast.NodeTransformer):
    def __init__(self, names: Collection[str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._names:
            return node
        return ast.copy_location(
            ast.Attribute(ast.Name("_this_module", node.ctx), node.id, node.ctx), node
        )

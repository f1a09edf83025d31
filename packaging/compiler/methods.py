"""mypyc cannot compile a msgspec record, so its methods are made functions, and every use of one a call."""

import ast
import sys
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from mypy import build as checker
from mypy.main import process_options
from mypy.nodes import Decorator, FuncDef, MemberExpr
from mypy.server.subexpr import get_subexpressions
from mypy.types import Instance, get_proper_type

METHODS = "_methods"  # the end of the name of a module that holds the methods of another's records
MYPY_FLAGS = ["--explicit-package-bases", "--config-file=", "--follow-imports=silent"]

Span = tuple[int, int, int | None, int | None]
# The module that holds a record's method, its name there, and whether it is a property.
Method = tuple[str, str, bool]


def uses_of_methods(files: dict[str, Path], records: list[str]) -> dict[str, dict[Span, Method]]:
    """By module, each place that names a method of a record."""
    sources, options = process_options([*MYPY_FLAGS, *map(str, files.values())])
    options.export_types = options.preserve_asts = True
    options.incremental = False
    result = checker.build(sources, options)
    if result.errors:
        print("\n".join(result.errors))
        sys.exit(1)  # as mypyc does
    found: dict[str, dict[Span, Method]] = {module: {} for module in files}
    for module in files:
        for use in get_subexpressions(result.files[module]):
            owner = get_proper_type(result.types.get(use.expr)) if isinstance(use, MemberExpr) else None
            if isinstance(use, MemberExpr) and isinstance(owner, Instance) and owner.type.has_base("msgspec.Struct"):
                member = owner.type.names.get(use.name)
                if member and isinstance(member.node, FuncDef | Decorator) and owner.type.module_name in files:
                    home = owner.type.module_name + METHODS * (owner.type.module_name in records)
                    name = f"{owner.type.name}_{use.name}"
                    span = use.line, use.column, use.end_line, use.end_column
                    found[module][span] = home, name, isinstance(member.node, Decorator)
    return found


class DirectCalls(ast.NodeTransformer):
    """`figure.able` becomes `Figure_able(figure)`, and a named tuple is made without its `__new__`."""

    def __init__(self, uses: dict[Span, Method], functions: dict[str, list[str]], tuples: dict[str, int]) -> None:
        self._uses, self._functions, self._tuples = uses, functions, tuples
        self.imports: set[tuple[str, str]] = set()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        """A function beside a record is compiled with that record's methods."""
        moved = [each for each in node.names if each.name in self._functions.get(node.module or "", [])]
        self.imports.update((f"{node.module}{METHODS}", each.name) for each in moved)
        node.names = [each for each in node.names if each not in moved]
        return node if node.names else None

    def _function(self, node: ast.Attribute, is_property: bool) -> ast.Name | None:
        method = self._uses.get((node.lineno, node.col_offset, node.end_lineno, node.end_col_offset))
        if method is None or method[2] != is_property or not method[1].endswith(f"_{node.attr}"):
            return None
        self.imports.add(method[:2])
        return ast.Name(method[1])

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        function = self._function(node, True)
        return ast.Call(function, [node.value], []) if function else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and (function := self._function(node.func, False)):
            return ast.Call(function, [node.func.value, *node.args], node.keywords)
        if isinstance(node.func, ast.Name) and self._tuples.get(node.func.id) == len(node.args):
            return ast.Call(ast.parse("tuple.__new__", mode="eval").body, [node.func, ast.Tuple(node.args)], [])
        return node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        """A seed may be longer than a machine word."""
        return ast.arg(node.arg, ast.Name("Any")) if node.arg == "seed" else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node  # Python 3.11 gives no true places inside an f-string


def inherits(kind: ast.ClassDef, name: str) -> bool:
    return any(ast.unparse(base) == name for base in kind.bases)


def functions_of(record: ast.ClassDef) -> Iterator[ast.stmt]:
    if inherits(record, "Struct"):
        for method in deepcopy(record.body):
            if isinstance(method, ast.FunctionDef) and not method.name.startswith("__"):
                method.name, method.decorator_list = f"{record.name}_{method.name}", []
                method.args.args[0].annotation = ast.Name(record.name)
                yield method


def methods_alone(module: str, body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The records are imported from where they are, and each of their methods becomes a function."""
    for statement in body:
        if not isinstance(statement, ast.ClassDef):
            yield statement
            continue
        yield ast.ImportFrom(module, [ast.alias(statement.name)], 0)
        yield from functions_of(statement)

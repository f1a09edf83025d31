"""Respells the engine's source as mypyc likes it. What the code means stays the same, and mypy checks it again.

mypyc cannot compile a msgspec record, and it calls a decorated function or reads a plain global the slow way.
"""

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
REGISTERING = ("on", "verb", "task")  # decorators that hand back what they are given
PLAIN_CLASS = "dataclass(eq=False, slots=True)"
# A verb's attributes whose types mypyc would otherwise infer anew, and then find changed.
INHERITED = {"timing": ": tuple[Any, ...]", "exact": ": int | None"}
# A class with slots promises to be in no cycle of references, so the collector need not watch it.
ACYCLIC = ast.parse("mypyc_attr(acyclic=True)", mode="eval").body
REUSED = ast.parse("mypyc_attr(acyclic=True, free_list_len=1)", mode="eval").body
PREAMBLE = "from typing import TYPE_CHECKING, Any, Final\nif TYPE_CHECKING: from mypy_extensions import mypyc_attr"
MASK = "if TYPE_CHECKING: from masks import Mask as Mask\nglobals()['Mask'] = int"
MYPY_FLAGS = ["--explicit-package-bases", "--config-file=", "--follow-imports=silent"]

Span = tuple[int, int, int | None, int | None]
# The module that holds a record's method, its name there, and whether it is a property.
Method = tuple[str, str, bool]


def _uses_of_methods(files: dict[str, Path], records: list[str]) -> dict[str, dict[Span, Method]]:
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


class _DirectCalls(ast.NodeTransformer):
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


def _plainly(statement: ast.stmt) -> Iterator[ast.stmt]:
    """A constant is made `Final`, and a rule's decorator becomes a call after the definition."""
    if isinstance(statement, ast.ClassDef):
        lines = (ast.unparse(line) for line in statement.body)
        slots = next((line != "__slots__ = ()" for line in lines if line.startswith("__slots__")), None)
        statement.body = [each for line in statement.body for each in _one_by_one(line)]
        statement.decorator_list += [REUSED if slots and not statement.bases else ACYCLIC] * (slots is not None)
    match statement:
        case ast.Assign([ast.Name("Mask")]):
            yield from ast.parse(MASK).body
        case ast.Assign([ast.Name(name) as target], value) if name.isupper() and len(name) > 1:
            yield ast.AnnAssign(target, ast.Name("Final"), value, 1)
        case ast.AnnAssign(ast.Name(name) as target, annotation, value) if name.isupper():
            yield ast.AnnAssign(target, ast.Subscript(ast.Name("Final"), annotation), value, 1)
        case ast.ClassDef(decorator_list=[decorator]) if ast.unparse(decorator) == PLAIN_CLASS:
            yield _with_init(statement)
        case ast.ClassDef(decorator_list=[]):
            yield statement
            yield from _functions_of(statement)
        case ast.FunctionDef() | ast.ClassDef() if all(map(_registers, statement.decorator_list)):
            decorators, statement.decorator_list = statement.decorator_list, []
            yield statement
            for decorator in reversed(decorators):
                yield ast.Expr(ast.Call(decorator, [ast.Name(statement.name)], []))
        case _:
            yield statement


def _registers(decorator: ast.expr) -> bool:
    named = decorator.func if isinstance(decorator, ast.Call) else decorator
    return isinstance(named, ast.Attribute) and named.attr in REGISTERING


def _inherits(kind: ast.ClassDef, name: str) -> bool:
    return any(ast.unparse(base) == name for base in kind.bases)


def _functions_of(record: ast.ClassDef) -> Iterator[ast.stmt]:
    if _inherits(record, "Struct"):
        for method in deepcopy(record.body):
            if isinstance(method, ast.FunctionDef) and not method.name.startswith("__"):
                method.name, method.decorator_list = f"{record.name}_{method.name}", []
                method.args.args[0].annotation = ast.Name(record.name)
                yield method


def _with_init(plain: ast.ClassDef) -> ast.ClassDef:
    """The `__init__` that `dataclass` would write at run time, where mypyc could not compile it."""
    fields = [each for each in plain.body if isinstance(each, ast.AnnAssign)]
    names = [ast.unparse(each.target) for each in fields]
    body = "; ".join(f"self.{name} = {name}" for name in names)
    init = ast.parse(f"def __init__(self, {', '.join(map(ast.unparse, fields))}) -> None: {body}").body
    plain.body, plain.decorator_list = [*(each for each in plain.body if each not in fields), *init], [REUSED]
    return plain


def _one_by_one(statement: ast.stmt) -> Iterator[ast.stmt]:
    """Each name in its own assignment."""
    if not isinstance(statement, ast.Assign) or (
        len(statement.targets) > 1 and not isinstance(statement.value, ast.Constant)
    ):
        yield statement
        return
    for target in statement.targets:
        pairs = [(target, statement.value)]
        if isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple):
            pairs = list(zip(target.elts, statement.value.elts, strict=True))
        for name, value in ((ast.unparse(name), ast.unparse(value)) for name, value in pairs):
            if name != "__slots__":
                yield from ast.parse(f"{name}{INHERITED.get(name, '')} = {value}").body


def _methods_alone(module: str, body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The records are imported from where they are, and each of their methods becomes a function."""
    for statement in body:
        if not isinstance(statement, ast.ClassDef):
            yield statement
            continue
        yield ast.ImportFrom(module, [ast.alias(statement.name)], 0)
        yield from _functions_of(statement)


def lower(files: dict[str, Path], records: list[str]) -> dict[str, Path]:
    """Rewrites copies of the source in place. Returns the modules to compile."""
    lowered, trees = {}, {module: ast.parse(file.read_bytes()) for module, file in files.items()}
    functions = {
        module: [each.name for each in trees[module].body if isinstance(each, ast.FunctionDef)] for module in records
    }
    tuples = {
        each.name: sum(isinstance(line, ast.AnnAssign) for line in each.body)
        for tree in trees.values()
        for each in tree.body
        if isinstance(each, ast.ClassDef) and _inherits(each, "NamedTuple")
    }
    for module, uses in _uses_of_methods(files, records).items():
        calls, file = _DirectCalls(uses, functions, tuples), files[module]
        body = calls.visit(trees[module]).body
        if module in records:
            body = list(_methods_alone(module, body))
            module, file = module + METHODS, file.with_stem(file.stem + METHODS)
        imports = [f"from {home} import {name}" for home, name in sorted(calls.imports) if home != module]
        first = 1 + any(isinstance(each, ast.ImportFrom) and each.module == "__future__" for each in body)
        body[first:first] = ast.parse("\n".join([PREAMBLE, *imports])).body
        tree = ast.Module([plain for line in body for each in _one_by_one(line) for plain in _plainly(each)], [])
        file.write_text(ast.unparse(ast.fix_missing_locations(tree)), encoding="utf-8")
        lowered[module] = file
    return lowered

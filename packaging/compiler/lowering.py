"""Respells the engine's source as mypyc likes it. What the code means stays the same, and mypy checks it again."""

import ast
from collections.abc import Iterator
from pathlib import Path

from methods import METHODS, DirectCalls, functions_of, inherits, methods_alone, uses_of_methods

REGISTERING = ("on", "verb", "task")  # decorators that hand back what they are given
PLAIN_CLASS = "dataclass(eq=False, slots=True)"
# A verb's attributes whose types mypyc would otherwise infer anew, and then find changed.
INHERITED = {"timing": ": tuple[Any, ...]", "exact": ": int | None"}
# A class with slots promises to be in no cycle of references, so the collector need not watch it.
ACYCLIC = ast.parse("mypyc_attr(acyclic=True)", mode="eval").body
PREAMBLE = "from typing import TYPE_CHECKING, Any, Final\nif TYPE_CHECKING: from mypy_extensions import mypyc_attr"
MASK = "if TYPE_CHECKING: from masks import Mask as Mask\nglobals()['Mask'] = int"


def _plainly(statement: ast.stmt) -> Iterator[ast.stmt]:
    """A constant is made `Final`, and a rule's decorator becomes a call, as mypyc is slow with both otherwise."""
    if isinstance(statement, ast.ClassDef):
        slotted = any(ast.unparse(line).startswith("__slots__") for line in statement.body)
        statement.body = [each for line in statement.body for each in _one_by_one(line)]
        statement.decorator_list += [ACYCLIC] * slotted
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
            yield from functions_of(statement)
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


def _with_init(plain: ast.ClassDef) -> ast.ClassDef:
    """The `__init__` that `dataclass` would write at run time, where mypyc could not compile it."""
    fields = [each for each in plain.body if isinstance(each, ast.AnnAssign)]
    names = [ast.unparse(each.target) for each in fields]
    body = "; ".join(f"self.{name} = {name}" for name in names)
    init = ast.parse(f"def __init__(self, {', '.join(map(ast.unparse, fields))}) -> None: {body}").body
    plain.body, plain.decorator_list = [*(each for each in plain.body if each not in fields), *init], [ACYCLIC]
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
        if isinstance(each, ast.ClassDef) and inherits(each, "NamedTuple")
    }
    for module, uses in uses_of_methods(files, records).items():
        calls, file = DirectCalls(uses, functions, tuples), files[module]
        body = calls.visit(trees[module]).body
        if module in records:
            body = list(methods_alone(module, body))
            module, file = module + METHODS, file.with_stem(file.stem + METHODS)
        imports = [f"from {home} import {name}" for home, name in sorted(calls.imports) if home != module]
        first = 1 + any(isinstance(each, ast.ImportFrom) and each.module == "__future__" for each in body)
        body[first:first] = ast.parse("\n".join([PREAMBLE, *imports])).body
        tree = ast.Module([plain for line in body for each in _one_by_one(line) for plain in _plainly(each)], [])
        file.write_text(ast.unparse(ast.fix_missing_locations(tree)), encoding="utf-8")
        lowered[module] = file
    return lowered

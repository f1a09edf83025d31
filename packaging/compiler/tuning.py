"""Points the C that mypyc has written at the short cuts in `shortcuts.h`."""

import re
from itertools import count
from pathlib import Path

SHORTCUTS = Path(__file__).with_name("shortcuts.h")

_LAST_INCLUDE = re.compile(r'#include "__native_internal\w*\.h"\n')
_FIELD = re.compile(r"(cpy_r_r\d+)( = CPyStatics\[\d+\]; /\* '\w+' \*/\n *\w+ = )CPyObject_GetAttr\((\w+), \1\)")
_GLOBAL = re.compile(r"(cpy_r_r\d+)( = CPyStatic_\w+___globals;\n.*\n *\w+ = )CPyDict_GetItem\(\1, (\w+)\)")
_ARGUMENTS = re.compile(
    r'(parser = \{"O+:.*\n(?: *PyObject \*\w+;\n)+ *if \(!)'
    r"(CPyArg_ParseStack\w+\(args, nargs, kwnames, &parser, (.*)\))\) \{"
)
_CALL = re.compile(r" = PyObject_Vectorcall\((.*)\);")
_NAMED_CALL = re.compile(
    r"(/\* '(replace|seeded_die)' \*/\n *(\w+) = CPyDict_GetItem\(.*\n(?:(?!}).*\n)*?.* = )"
    r"PyObject_Vectorcall\((\3, .*)\);"
)
_MASK_METHOD = re.compile(r"(/\* '(bit_count|bit_length|to_bytes)' \*/\n(?:.*\n){2,3}?.* = )PyObject_VectorcallMethod")
# Python's guard against deep nesting keeps its list in the collector's header, which a class with slots does not have.
_UNWATCHED = re.compile(r"(\{\n) *CPy_TRASHCAN_BEGIN.*\n((?:.*\n){2}) *CPy_TRASHCAN_END.*\n")
# `mask >> place & 1`.
_ONE_BIT = re.compile(
    r"(cpy_r_r\d+) = PyNumber_Rshift(\(.*\n(?:(?!.*PyNumber_).*\n){0,8}? *(\w+) = CPyStatics\[\d+\]; /\* 1 \*/\n"
    r" *\w+ = )PyNumber_And\(\1, \3\);"
)
# Whether a constant or an attribute has been set. The same source, run as plain Python, shows where one has not.
_IS_SET = re.compile(
    r"if \(likely\(.*\)\) (?=goto \w+;\n *PyErr_SetString\(PyExc_NameError, \"value for final name)"
    r"|if \(unlikely\([^&|\n]*\)\) \{\n *CPy_AttributeError\(.*\n *goto \w+;\n *\}"
)
# Whether an integer is a long one. A bitmap says instead which arguments were given.
_IS_LONG = re.compile(r"^( *cpy_r_r\d+ = )(?!\w*bitmap)-?\w+ & 1;$", re.MULTILINE)
_IMPORTING = re.compile(r"^char CPyDef_\w+___top_level__\(void\) \{\n.*?^\}\n", re.MULTILINE | re.DOTALL)


def _by_position(found: re.Match[str]) -> str:
    names = found[3].replace("&", "").split(", ")
    taken = ", ".join(f"{name} = args[{number}]" for number, name in enumerate(names))
    return f"{found[1]}(kwnames == NULL && nargs == {len(names)} ? ({taken}, 1) : {found[2]})) {{"


def tuned(text: str) -> str:
    head, importing = _LAST_INCLUDE.search(text), _IMPORTING.search(text)
    if head is None or importing is None:
        return text
    sites = count()
    body = text[head.end() : importing.start()] + text[importing.end() :]
    body = _NAMED_CALL.sub(lambda at: f"{at[1]}quick_{at[2]}({at[4]}, &sites[{next(sites)}]);", body)
    body = _CALL.sub(lambda at: f" = quick_call({at[1]}, &sites[{next(sites)}]);", body)
    body = _MASK_METHOD.sub(r"\1mask_\2", body)
    body = _UNWATCHED.sub(r"\1\2", body)
    body = _FIELD.sub(lambda at: f"{at[1]}{at[2]}read_field({at[3]}, {at[1]}, &sites[{next(sites)}])", body)
    body = _GLOBAL.sub(lambda at: f"{at[1]}{at[2]}read_global({at[1]}, {at[3]}, &sites[{next(sites)}])", body)
    body = _ARGUMENTS.sub(_by_position, body)
    body = _ONE_BIT.sub(r"\1 = one_bit\2Py_NewRef(\1);", body)
    body = _IS_LONG.sub(r"\g<1>0;", body)
    body = _IS_SET.sub("", body)
    body = body.replace("type->tp_alloc(type, 0)", "new_instance(type)")
    body = body.replace("Py_TYPE(self)->tp_free((PyObject *)self)", "free_instance((PyObject *)self)")
    shortcuts = f'#include "{SHORTCUTS.name}"\nstatic Site sites[{next(sites) + 1}];\n'
    # A quarter of the C runs only once, and is not worth the time that optimising it takes.
    once = f'#if defined(__GNUC__) && !defined(__clang__)\n__attribute__((optimize("O0")))\n#endif\n{importing[0]}'
    return text[: head.end()] + shortcuts + body + once

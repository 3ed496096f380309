"""Every small change to a module's syntax tree."""

import ast
import copy
from collections import Counter
from typing import NamedTuple

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any", "sorted": "list", "log1p": "log"}
REMOVABLE = {"abs", "sqrt", "exp", "log", "reversed"}
NEVER_RUN = {"annotation", "returns"}


class Mutant(NamedTuple):
    name: str  # module.function: old -> new, which survives edits elsewhere in the file
    line: int
    source: str


def changed(node, **fields):
    result = copy.copy(node)
    vars(result).update(fields)
    return result


def other_constants(value):
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    return [value + 1, 0.0 if value else -1.0] if isinstance(value, float) else []


def replacements(node):
    """What may stand in the place of this node."""
    if isinstance(node, (ast.BinOp, ast.AugAssign, ast.BoolOp)):
        yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.BinOp):  # A forgotten term or factor.
        yield from (node.left, node.right)
    if isinstance(node, ast.Compare):
        for op in OPERATORS[type(node.ops[0])]:
            yield changed(node, ops=[op(), *node.ops[1:]])
    if isinstance(node, ast.UnaryOp):
        yield node.operand
    if isinstance(node, ast.Constant):
        yield from map(ast.Constant, other_constants(node.value))
    if isinstance(node, ast.IfExp):
        yield from (node.body, node.orelse)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        if node.func.id in NAMES:
            yield changed(node, func=ast.Name(NAMES[node.func.id]))
        if node.func.id in REMOVABLE:
            yield node.args[0]
    if is_side_effect(node):
        yield ast.Pass()


def is_side_effect(node):
    if isinstance(node, ast.Assign):
        return "[" in ast.unparse(node.targets[0])
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Call)
    return isinstance(node, ast.AugAssign)


def places(node, function):
    """Each (function, parent, field, index) at which running code has a node."""
    function = node.name if isinstance(node, ast.FunctionDef) else function
    for field, value in ast.iter_fields(node):
        children = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, child in children if field not in NEVER_RUN else []:
            if isinstance(child, ast.AST):
                yield function, node, field, index
                yield from places(child, function)


def put(parent, field, index, new):
    """Replace a child, and return the old one."""
    holder, key = (vars(parent), field) if index is None else (getattr(parent, field), index)
    old, holder[key] = holder[key], new
    return old


def mutants(module, source):
    tree, seen = ast.parse(source), Counter()
    for function, parent, field, index in list(places(tree, "<module>")):
        node = getattr(parent, field) if index is None else getattr(parent, field)[index]
        for new in replacements(node):
            put(parent, field, index, new)
            mutated = ast.unparse(tree)
            put(parent, field, index, node)
            name = f"{module}.{function}: {ast.unparse(node)} -> {ast.unparse(new)}"
            seen[name] += 1
            yield Mutant(
                name + (f" ({seen[name]})" if seen[name] > 1 else ""), node.lineno, mutated
            )

"""What the stubs say about each name that an assignment asks for."""

import ast

from grader.answers.search import Stub
from grader.answers.statements import body_fingerprint, defined_name
from grader.course.config import Assignment
from grader.course.source import parse
from grader.errors import UserError


def read_stubs(assignment: Assignment) -> dict[str, Stub]:
    """The stub of each name."""
    stubs = {}
    for module, exercise in assignment.exercises.items():
        path = assignment.stubs / f"{module}.py"
        nodes = {defined_name(node): node for node in parse(path).body}
        for name in exercise.defines:
            if name not in nodes:
                raise UserError(
                    f"{path} does not define {name}, which course.toml asks for. "
                    "Add its stub there, or correct `defines`."
                )
            stubs[name] = _stub(module, name, nodes[name])
    return stubs


def _stub(exercise: str, name: str, node: ast.stmt) -> Stub:
    if hasattr(node, "script"):
        heading = f"a cell or file with the line `# script: {name}`"
        return Stub(exercise, "script", heading, body_fingerprint(node))
    match node:
        case ast.FunctionDef(args=parameters):
            names = [part.arg for part in ast.walk(parameters) if isinstance(part, ast.arg)]
            return Stub(exercise, "function", f"{name}({', '.join(names)})", body_fingerprint(node))
        case ast.ClassDef(bases=bases):
            heading = f"class {name}({', '.join(map(ast.unparse, bases))})".removesuffix("()")
            return Stub(exercise, "class", heading, body_fingerprint(node))
    return Stub(exercise, "variable", name, body_fingerprint(node))

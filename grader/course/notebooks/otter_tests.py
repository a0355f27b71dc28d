"""Otter's tests: cells of a master notebook, or test files in a released notebook's metadata.

Both are read into a *spec*: the question's config, with a dict for each case under "cases".
"""

import ast
import doctest
import re
import textwrap
from typing import Any

import yaml

from grader.course.notebooks.records import CellTest, Node
from grader.protocol.printed import tidy

Spec = dict[str, Any]
_CONFIG = re.compile(
    r"(?is)\A[^\n]*#\s*BEGIN\s*TEST\s*CONFIG[^\n]*\n(.*?)[^\n]*#\s*END\s*TEST.*?$", re.M
)
_OPTIONS = ("points", "hidden", "success_message", "failure_message")


def read_case(cell: Node) -> Spec:
    """A cell in a block of tests. What it printed when the author ran it is what it must print."""
    config = _CONFIG.match(cell.source)
    outputs = cell.get("outputs", [])
    texts = (each.get("text") or each.get("data", {}).get("text/plain", "") for each in outputs)
    return {
        "hidden": bool(re.match(r"(?i)\s*#.*\bhidden\b", cell.source)),
        **(yaml.safe_load(config[1]) or {} if config else {}),
        "statements": ast.parse(cell.source[config.end() if config else 0 :]).body,
        "output": "".join(texts),
    }


def resolve(spec: Spec, is_doctest: bool) -> Spec:
    """Give each case its points, and its code as a test file would hold it."""
    for case in spec["cases"]:
        code = list(map(ast.unparse, case["statements"]))
        if is_doctest:
            examples = (">>> " + statement.replace("\n", "\n... ") for statement in code)
            output = re.sub(r"(?m)^[ \t]*\n", "<BLANKLINE>\n", case["output"])
            case["code"] = "\n".join([*examples, output])
        elif code and isinstance(case["statements"][0], ast.FunctionDef):
            case["code"] = code[0]
        else:
            raise ValueError(f"a test of {spec['name']} is no function, though ok_format is false")
    return _with_points(spec | {"is_doctest": is_doctest})


def _with_points(spec: Spec) -> Spec:
    """Cases with no points of their own share what the others leave, or else one point."""
    cases, total = spec["cases"], spec.get("points")
    if isinstance(total, dict):
        total = total.get("each", 1) * len(cases)
    if isinstance(total, list):
        if len(total) != len(cases):
            raise ValueError(f"{spec['name']} lists {len(total)} points for {len(cases)} tests")
        for case, points in zip(cases, total):
            case["points"] = points
        total = None
    given = sum(case.get("points") or 0 for case in cases)
    if total is not None and round(given - total, 6) > 0:
        raise ValueError(f"the tests of {spec['name']} have {given} points, and it has {total}")
    rest = (0 if given else 1) if total is None else max(0, total - given)
    unset = [case for case in cases if case.get("points") is None]
    for case in unset:
        case["points"] = rest / len(unset)
    return spec


def visible_file(spec: Spec) -> Spec | str:
    """The test file with which Otter runs `grader.check` on a student's computer."""
    cases = [case for case in spec["cases"] if not case["hidden"]]
    options = [{key: case[key] for key in _OPTIONS if key in case} for case in cases]
    if spec["is_doctest"]:
        listed = [given | {"code": case["code"]} for given, case in zip(options, cases)]
        return {"name": str(spec["name"]), "suites": [{"type": "doctest", "cases": listed}]}
    lines = ["from otter.test_files import test_case", "OK_FORMAT = False"]
    lines.append(f"name = {str(spec['name'])!r}")
    for given, case in zip(options, cases):
        keywords = ", ".join(f"{key}={value!r}" for key, value in given.items())
        lines += [f"@test_case({keywords})", case["code"]]
    return "\n".join(lines)


def read_file(file: Spec | str) -> Spec:
    """The reverse of `visible_file`. Nothing in the file is run."""
    if isinstance(file, dict):
        cases = [dict(case) for suite in file["suites"] for case in suite["cases"]]
        return _with_points({**file, "cases": cases, "is_doctest": True})
    spec: Spec = {"cases": [], "is_doctest": False}
    for node in ast.parse(file).body:
        match node:
            case ast.Assign([ast.Name(key)], value):
                spec[key] = ast.literal_eval(value)
            case ast.FunctionDef(decorator_list=[ast.Call(keywords=keywords)]):
                node.decorator_list = []
                options = {each.arg: ast.literal_eval(each.value) for each in keywords}
                spec["cases"].append({**options, "code": ast.unparse(node)})
    return _with_points(spec)


def tests(spec: Spec) -> list[CellTest]:
    found = []
    for number, case in enumerate(spec["cases"], start=1):
        source, names = (_doctest if spec["is_doctest"] else _function)(case["code"])
        name, visible = f"{spec['name']} - {number}", "" if case.get("hidden") else source
        advice = case.get("failure_message") or ""
        found.append(CellTest(name, float(case["points"]), source, visible, names, advice))
    return found


def _doctest(code: str) -> tuple[str, list[str]]:
    """`>>> f(2)` above `4` becomes `assert __printed__(f(2)) == "4"`."""
    lines: list[str] = []
    examples = doctest.DocTestParser().get_examples(textwrap.dedent(code))
    if len(examples) == 2 and not examples[1].want:  # perhaps a test function and its call
        definition, call = (example.source for example in examples)
        if definition.startswith(f"def {call.strip()}:") and "=" not in call:
            return _function(definition)[0], ["*"]
    for example in examples:
        if example.exc_msg:
            raise ValueError(f"`{example.source.strip()}` expects a traceback. Use try and except")
        statements = ast.parse(example.source).body
        last, wanted = "None", tidy(example.want.replace("<BLANKLINE>", ""))
        if statements and isinstance(statements[-1], ast.Expr):
            last = ast.unparse(statements.pop())
        lines += map(ast.unparse, statements)
        if wanted == "True" and not last.startswith(("print(", "None")):
            lines.append(f"assert __is_true__(({last}))")  # so that its comparison can be split
            last, wanted = "None", ""
        lines.append(f"assert __printed__(({last})) == {wanted!r}")
    return "\n".join(lines) or "pass", ["*"]


def _function(code: str) -> tuple[str, list[str]]:
    """A test function's body, and the notebook's names that it takes as arguments."""
    (function,) = ast.parse(code).body
    assert isinstance(function, ast.FunctionDef)
    names = [argument.arg for argument in function.args.args]
    if any(isinstance(node, ast.Return | ast.Nonlocal) for node in ast.walk(function)):
        return f"{code}\n{function.name}({', '.join(names)})", names
    return "\n".join(map(ast.unparse, function.body)), names

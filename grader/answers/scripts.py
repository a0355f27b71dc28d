"""A script as an answer: a cell or file with the line `# script: hello` is the function `hello`."""

import ast
import contextlib
import re

MARK = re.compile(r"(?m)^# ?script: *([^\W\d]\w*) *\r?$")

SCRIPT_TYPE = "Variables"  # of what that function returns

# Its own variables start with two underscores, which keeps them out of a trace.
_FUNCTION = """
def {name}():
    import sys as __sys, types as __types
    __names = globals() | {{"__name__": "__main__"}}
    try:
        exec(compile({source!r}, __sys._getframe().f_code.co_filename, "exec"), __names)
    except SystemExit as __ending:
        if __ending.code:
            raise
    return type({kind!r}, (__types.SimpleNamespace,), {{"__repr__": object.__repr__}})(**__names)
"""


def as_function(source: str) -> ast.FunctionDef | None:
    """A function that runs the script and returns its variables, if this is a script."""
    if "script:" not in source or not (mark := MARK.search(source)):
        return None
    function = ast.parse(_FUNCTION.format(name=mark[1], source=source, kind=SCRIPT_TYPE)).body[0]
    assert isinstance(function, ast.FunctionDef)
    line = source.count("\n", 0, mark.start()) + 1
    for node in ast.walk(function):
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    vars(function)["script"] = [ast.Constant(source)]
    with contextlib.suppress(SyntaxError, ValueError):  # running it will say so
        vars(function)["script"] = ast.parse(source).body
    return function

"""Recognising code that works in the student's Python, and only fails in the grader's older one."""

import ast
import sys

from grader.answers.statements import Broken

NEWEST = (3, 14)  # the newest Python that students are known to have: the site's
# What a student's answer may well use of the standard library's additions since Python 3.11.
_ADDED = {
    (3, 12): "itertools.batched math.sumprod typing.override collections.abc.Buffer",
    (3, 13): "copy.replace math.fma os.process_cpu_count typing.ReadOnly typing.TypeIs",
    (3, 14): "heapq.heapify_max heapq.heappop_max heapq.heappush_max heapq.heapreplace_max",
}


def newer_feature(node: ast.stmt) -> str | None:
    """What a statement uses that this Python lacks and a newer one has, in words."""
    if sys.version_info >= NEWEST:
        return None
    if isinstance(node, Broken):
        import libcst  # it knows the newest grammar, whichever Python runs it

        try:
            libcst.parse_module(node.source)
        except (libcst.ParserSyntaxError, libcst.CSTValidationError):
            return None
        return "syntax"
    used = {ast.unparse(part) for part in ast.walk(node) if isinstance(part, ast.Attribute)}
    for part in ast.walk(node):
        if isinstance(part, ast.ImportFrom):
            used |= {f"{part.module}.{alias.name}" for alias in part.names}
    lacking = " ".join(names for version, names in _ADDED.items() if sys.version_info < version)
    return min(used.intersection(lacking.split()), default=None)

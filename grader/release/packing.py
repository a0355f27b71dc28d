"""Python source as one short string, which is how the set-up cell carries its code."""

import ast
import base64
import contextlib
import io
import re
import tokenize
import zlib

_PACKED = re.compile(r"eN[A-Za-z0-9+/]{20,}=*")  # zlib's header, at level 9, is "eN" in base64


def pack(source: str) -> str:
    """The bytes may differ from one zlib to another, so compare what `unpacked` gives."""
    return base64.b64encode(zlib.compress(source.encode("utf-8"), 9)).decode("ascii")


def unpacked(text: str) -> str:
    """`text`, with each packed string in it replaced by its source."""

    def unpack(found: re.Match[str]) -> str:
        with contextlib.suppress(ValueError, zlib.error):  # some other run of letters
            return zlib.decompress(base64.b64decode(found[0])).decode("utf-8")
        return found[0]

    return _PACKED.sub(unpack, text)


def without_prose(source: str) -> str:
    """`source` without comments and docstrings. `ast.unparse` would differ by Python's version."""
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Expr(ast.Constant(str()), lineno=first, end_lineno=int(last)):
                lines[first - 1 : last] = [" " * node.col_offset + '""', *[""] * (last - first)]
    return "\n".join(lines)

"""The student's exception classes, as real classes that `except` and `pytest.raises` take."""

from typing import Any, Self

from grader.checking.handles import Handle
from grader.protocol.callee import built_in_base, rebuild
from grader.protocol.messages import Call, Lineage, Raised

__tracebackhide__ = True  # plain pytest leaves this module's frames out of a failure


class StudentsError(Exception):
    """An exception of a class that the assignment asks for. Its attributes are the original's."""

    _link: Any
    _name: str
    _original: Handle
    _message: str

    def __new__(cls, /, *arguments: Any, **keywords: Any) -> Self:
        original = cls._link.ask(Call(cls._name, list(arguments), keywords))
        return cls._around(original, str(original))

    def __init__(self, /, *_: Any, **__: Any) -> None:
        """The student's own has run already."""

    @classmethod
    def _around(cls, original: Handle, message: str) -> Self:
        error: Self = built_in_base(cls).__new__(cls)
        vars(error).update(_original=original, _message=message)
        return error

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._original, name)

    args = property(lambda self: self._original.args)

    def __str__(self) -> str:
        return self._message


class Exceptions:
    """The classes of one link. Each is made once, so that what is raised is what was asked for."""

    def __init__(self, link: Any) -> None:
        self._link = link
        self._classes: dict[str, type[StudentsError]] = {}

    def named(self, name: str) -> type[StudentsError] | None:
        """The class with this name, or None if it is no exception."""
        lineage = self._link.ask(Lineage(name))
        self._link.recent.pop()
        self._learn(lineage)
        return self._classes.get(name)

    def rebuild(self, raised: Raised, handle: Any) -> Exception:
        """An exception like the one that was raised. `handle` makes one from a number."""
        if not (own := self._learn(raised.lineage)):
            return rebuild(raised)
        namespace = {"__module__": "builtins"}
        kind: Any = type(type(plain := rebuild(raised)).__name__, (*own, type(plain)), namespace)
        error: Exception = kind._around(handle(raised.number, raised.type_name), raised.message)
        return error

    def _learn(self, lineage: Any) -> list[type[StudentsError]]:
        """The classes of a lineage, the most specific first."""
        found: list[type[StudentsError]] = []
        for entry in lineage[: len(self._link.stubs)]:
            match entry:
                case (str(name), str(built_in)) if name in self._link.stubs:
                    if name not in self._classes:
                        base = type(rebuild(Raised("", built_in, "", "", []))).__base__ or Exception
                        bases = (*found, StudentsError, base)
                        self._classes[name] = type(
                            name, bases, {"_link": self._link, "_name": name}
                        )
                    found.insert(0, self._classes[name])
        return found

"""Replacing a student's wrong function with one that asks the judge what a right one returns."""

import collections
import contextlib
import functools
import inspect
import os
import pickle
import socket
import threading
from collections.abc import Callable
from typing import Any

from grader.protocol.callee import Callee, rebuild
from grader.protocol.codec import Send
from grader.protocol.messages import CallReference, Raised, Returned
from grader.protocol.plain import WireError
from grader.protocol.wire import WIRE, frame, read_frame
from grader.system.packages import modules_under

REMEMBERED_CALLS = 64  # `max(pairs, key=lambda pair: count(ids)[pair])` repeats one call
# A stand-in returns the type that the student's own function did, since their code may rely on it.
# The keys are the type of the reference's result, and the name of the student's.
_CONTAINERS: dict[tuple[type, str], Callable[[Any], object]] = {
    (dict, "Counter"): collections.Counter,
    (dict, "OrderedDict"): collections.OrderedDict,
    (dict, "defaultdict"): functools.partial(collections.defaultdict, int),
    (list, "tuple"): tuple,
    (tuple, "list"): list,
}


def install(result_types: dict[str, str], callee: Callee, line: socket.socket) -> None:
    one_at_a_time, server = threading.Lock(), os.getpid()

    @functools.lru_cache(REMEMBERED_CALLS)
    def ask_judge(request: bytes) -> bytes:
        if os.getpid() != server:
            raise WireError("a worker process cannot share the socket")
        with one_at_a_time:
            line.sendall(frame(request))
            return read_frame(line)

    for name, result_type in result_types.items():
        _replace(callee, name, _stand_in(ask_judge, name, callee.answers.get(name), result_type))


def _stand_in(ask_judge: Send, name: str, theirs: Any, result_type: str) -> Callable[..., Any]:
    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        if keywords:  # they have the student's names, which the reference may not share
            with contextlib.suppress(TypeError, ValueError):
                bound = inspect.signature(theirs).bind(*arguments, **keywords)
                arguments, keywords = bound.args, bound.kwargs
        reply = None
        with contextlib.suppress(WireError):  # the judge takes only plain data
            reply = WIRE.decode(ask_judge(WIRE.encode(CallReference(name, [*arguments], keywords))))
        match reply:
            case Returned(value=pickled):
                value, changed = pickle.loads(pickled)
                for argument, after in zip(arguments, changed):
                    _refill(argument, after)
                    value = argument if value is after else value
                convert = _CONTAINERS.get((type(value), result_type))
                return convert(value) if convert else value
            case Raised():
                raise rebuild(reply)
        return theirs(*arguments, **keywords)  # no right function can take this call

    return functools.wraps(theirs)(stand_in) if inspect.isfunction(theirs) else stand_in


def _refill(container: object, content: Any) -> None:
    """Repeat here what the right function did to its argument, such as adding to the counts."""
    if isinstance(container, list):
        container[:] = content
    elif isinstance(container, dict | set):
        container.clear()
        container.update(content)


def _replace(callee: Callee, name: str, stand_in: Callable[..., Any]) -> None:
    """Rebind `name`, and every other global that holds the student's function."""
    theirs = callee.answers.get(name)
    own_modules = map(vars, modules_under(os.environ["HOME"]).values())
    for namespace in [*callee.namespaces, *own_modules]:
        namespace.setdefault(name, stand_in)
        if theirs is not None:
            namespace.update({key: stand_in for key, held in namespace.items() if held is theirs})
    # After `merge = Tokenizer().merge`, the other methods call `self.merge`.
    if inspect.ismethod(theirs) or inspect.isfunction(theirs):
        class_name, _, method = theirs.__qualname__.rpartition(".")
        if inspect.isclass(owner := getattr(theirs, "__globals__", {}).get(class_name)):
            setattr(owner, method, staticmethod(stand_in))

"""Serving the judge's calls, from a fork of the kernel as the notebook left it."""

import collections
import contextlib
import functools
import inspect
import os
import pickle
import random
import socket
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from grader.protocol.callee import Callee, Namespace, rebuild
from grader.protocol.messages import CallReference, Forked, Raised, Returned
from grader.protocol.plain import WireError
from grader.protocol.wire import WIRE, frame, read_frame

# A stand-in returns the type that the student's own function did, since their code may rely on it.
# The keys are the type of the reference's result, and the name of the student's.
_CONTAINERS: dict[tuple[type, str], Callable[[Any], object]] = {
    (dict, "Counter"): collections.Counter,
    (dict, "OrderedDict"): collections.OrderedDict,
    (dict, "defaultdict"): functools.partial(collections.defaultdict, int),
    (list, "tuple"): tuple,
    (tuple, "list"): list,
}


def fix_random_seeds() -> None:
    """Make code that draws random numbers get the same grade every time."""
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)


def fork_servers(control: socket.socket, callee: Callee) -> NoReturn:
    """Start a server on each socket that the judge sends. This process never changes again."""
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as line:
            if os.fork() == 0:
                try:
                    control.close()
                    _serve(line, callee)
                finally:
                    os._exit(0)
        os.wait()
    os._exit(0)


def _serve(line: socket.socket, callee: Callee) -> None:
    line.sendall(frame(WIRE.encode(Forked(os.getpid()))))
    for name, result_type in WIRE.decode(read_frame(line)).result_types.items():
        _replace(callee, name, _stand_in(line, name, callee.answers.get(name), result_type))
    fix_random_seeds()
    while True:
        line.sendall(frame(callee.reply(read_frame(line))))


def _stand_in(line: socket.socket, name: str, theirs: Any, result_type: str) -> Callable[..., Any]:
    """A function that asks the judge what the reference returns."""

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        if keywords:  # they have the student's names, which the reference may not share
            with contextlib.suppress(TypeError, ValueError):
                bound = inspect.signature(theirs).bind(*arguments, **keywords)
                arguments, keywords = bound.args, bound.kwargs
        reply = None
        with contextlib.suppress(WireError):  # the judge takes only plain data
            line.sendall(frame(WIRE.encode(CallReference(name, list(arguments), keywords))))
            reply = WIRE.decode(read_frame(line))
        match reply:
            case Returned(value=pickled):
                value = pickle.loads(pickled)
                convert = _CONTAINERS.get((type(value), result_type))
                return convert(value) if convert else value
            case Raised():
                raise rebuild(reply)
        return theirs(*arguments, **keywords)  # the reference cannot take this call

    return stand_in


def _replace(callee: Callee, name: str, stand_in: Callable[..., Any]) -> None:
    """Rebind `name`, and every other global that holds the student's function."""
    theirs = callee.answers.get(name)
    home = os.environ["HOME"]
    own_modules: list[Namespace] = [
        vars(module)
        for module in list(sys.modules.values())
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(home)
    ]
    for namespace in [*callee.namespaces, *own_modules]:
        namespace.setdefault(name, stand_in)
        if theirs is not None:
            namespace.update({key: stand_in for key, held in namespace.items() if held is theirs})
    # After `merge = Tokenizer().merge`, the other methods call `self.merge`.
    if inspect.ismethod(theirs) or inspect.isfunction(theirs):
        class_name, _, method = theirs.__qualname__.rpartition(".")
        if inspect.isclass(owner := getattr(theirs, "__globals__", {}).get(class_name)):
            setattr(owner, method, staticmethod(stand_in))

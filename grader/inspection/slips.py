"""Mistakes that people make in any subject, read off a crash or an endless loop.

Each gives a name and a hint. A hint must say more than Python's message does, and may state only
what has been seen. A guess starts with "Perhaps".
"""

import ast
import builtins
import difflib
import inspect
import re
import sys
from collections.abc import Iterable, Sized

from grader.inspection.scene import UNKNOWN, Scene, a_kind, quote

Found = tuple[str, str] | None

# These are the fault itself. The others may be the effect of a fault that an edit finds.
CONCLUSIVE = {"undefined_name", "missing_import", "missing_self", "read_before_assignment"}
CONCLUSIVE |= {"attribute_never_set", "misspelt_attribute", "calls_too_soon", "keywords_not_taken"}
# No condition causes these. One that is edited to avoid the line only hides the fault.
OF_TYPE = {"method_of_another_type", "argument_of_another_type", "joins_another_type"}
OF_TYPE |= {"index_of_another_type", "mixes_types", "changeable_key", "wrong_arguments"}

_BUILT_IN_TYPES = (list, dict, set, str, bytes, tuple)
_OFTEN_IMPORTED = ("collections", "itertools", "functools", "math", "copy", "heapq", "operator")


def slip_in_crash(scene: Scene, error: BaseException) -> Found:
    match error, scene.node:
        case UnboundLocalError(), ast.Name(id=name):
            return "read_before_assignment", _unbound(scene, name)
        case NameError(), ast.Name() as node:
            return _undefined(scene, node)
        case (AttributeError() | TypeError(), ast.Attribute(whole) | ast.Subscript(whole)) if (
            scene.value(whole) is None
        ):
            return "none_as_value", (
                f"{scene.describe(whole)}, but you use it as if it held something. Perhaps it is "
                "the result of a function that reaches no return, or of a method such as sort or "
                "append, which works in place and returns None."
            )
        case AttributeError(), ast.Attribute() as node:
            return _no_attribute(scene, node, error.obj)
        case TypeError() | ValueError(), ast.Tuple() as names if "unpack" in str(error):
            return _unpacking(scene, scene.parents[names], names)
        case ValueError(), ast.Call(ast.Name("max" | "min"), [_]) as node:
            return _best_of_nothing(scene, node) if "empty" in str(error) else None
        case UnicodeDecodeError(), ast.Call(ast.Attribute(attr="decode")) as node:
            return "strict_decoding", (
                f"{quote(node)} gives up at the first bytes that form no character. If such bytes "
                "may come, tell it what to do with them. If not, check where you cut the bytes."
            )
        case LookupError(), ast.Subscript() as node:
            return _not_found(scene, node)
        case TypeError(), ast.Call() as node:
            return _bad_call(scene, node, str(error))
        case TypeError(), _:
            return _wrong_type(scene, str(error))
    return None


def slip_in_loop(scene: Scene) -> Found:
    """The call was stopped, so the lines that ran in its later half are the ones that repeat."""
    repeating = {line for line, step in scene.ran.items() if step > max(scene.ran.values()) / 2}
    for loop in ast.walk(scene.function):
        if isinstance(loop, ast.While) and loop.lineno in repeating:
            tested = {node.id for node in ast.walk(loop.test) if isinstance(node, ast.Name)}
            tested &= scene.variables.keys()
            parts = [node for node in ast.walk(loop) if getattr(node, "lineno", 0) in repeating]
            if tested and not tested.intersection(_changed(scene, node) for node in parts):
                return "loop_never_advances", (
                    f"Your loop goes on while {quote(loop.test)}, but the lines that it keeps "
                    f"repeating never change {_listed(sorted(tested), 'or')}. Every way through "
                    "the loop has to bring it closer to its end."
                )
    return None


def slip_in_heading(scene: Scene, is_answer: bool) -> Found:
    """An answer needs all that it is given. A helper may not, unless it reads a global instead."""
    arguments = scene.function.args
    required = [one.arg for one in arguments.args[: len(arguments.args) - len(arguments.defaults)]]
    unused = [name for name in required if not (name in ("self", "cls") or _is_read(scene, name))]
    names = {node.id for node in ast.walk(scene.function) if isinstance(node, ast.Name)}
    outside = sorted(
        name
        for name in names - scene.variables.keys()
        if isinstance(scene.outside.get(name), _BUILT_IN_TYPES) and not scene.stores(name)
    )
    if not (unused and (outside or is_answer)):
        return None
    return "unused_parameter", (
        f"Your `{scene.function.name}` never uses the {_listed(unused, 'or')} that it is given, so "
        "its result cannot depend on that. "
        + (
            f"It reads {_listed(outside, 'and')} from outside the function instead."
            if outside
            else "Read again what it is for."
        )
    )


def _is_read(scene: Scene, parameter: str) -> bool:
    """Whether a parameter is mentioned, other than to be overwritten at once."""
    for statement in scene.function.body:
        uses = [node for node in ast.walk(statement) if getattr(node, "id", "") == parameter]
        if uses:
            return uses != getattr(statement, "targets", None)
    return False


def _changed(scene: Scene, node: ast.AST) -> str:
    """The variable that a node may change, as `x = 1`, `x[0] = 1`, `x.pop()` and `f(x)` do."""
    match node:
        case ast.Name(name, ast.Store()):
            return name
        case ast.Subscript(ast.Name(name), ast.Store() | ast.Del()) | ast.Attribute(ast.Name(name)):
            return name
        case ast.Name(name) if isinstance(call := scene.parents[node], ast.Call):
            return name if isinstance(scene.parents[call], ast.Expr) else ""
    return ""


def _unbound(scene: Scene, name: str) -> str:
    if name in scene.outside or hasattr(builtins, name):
        return (
            f"Your function assigns to `{name}`, which makes it a new variable in the whole "
            f"function. So the `{name}` from outside is hidden, and yours is read before it is set."
        )
    if all(store.lineno >= scene.line for store in scene.stores(name)):
        return f"You read `{name}` before any line sets it. It needs its first value further up."
    return (
        f"`{name}` is set only in a branch or a loop, and is then read in a case where that has "
        "not run. Think of an input for which the loop makes no turn, or no branch is taken."
    )


def _undefined(scene: Scene, node: ast.Name) -> Found:
    name, use = node.id, scene.parents[node]
    if name in sys.stdlib_module_names and isinstance(use, ast.Attribute):
        return "missing_import", f"`{name}` is a module, but no line that has run imports it."
    if hasattr(scene.variables.get("self"), name):
        return "missing_self", f"`{name}` belongs to the object, so a method needs `self.` for it."
    undefined = f"No line that has run defines `{name}` for this function."
    homes = [home for home in _OFTEN_IMPORTED if name in dir(__import__(home))]
    if homes and getattr(use, "func", None) is node:
        advice = f"If you mean the one in the module `{homes[0]}`, import it."
        return "missing_import", f"{undefined} {advice}"
    parameters = [one.arg for one in scene.function.args.args]
    own = [part.id for part in ast.walk(scene.function) if isinstance(part, ast.Name)]
    known = [*parameters, *filter(scene.stores, own), *scene.outside, *dir(builtins)]
    # A parameter that nothing reads is a likelier meaning than a name that merely looks alike.
    unused = [one for one in parameters if one not in (*own, "self", "cls")]
    if unused and getattr(use, "func", None) is not node:
        advice = f" Nothing reads the {_listed(unused, 'or')} that it is given."
    else:
        given = _listed(parameters, "and") or "its parameters"
        advice = _perhaps(name, known) or f" Perhaps it is from other code. Yours is given {given}."
    return "undefined_name", undefined + advice


def _no_attribute(scene: Scene, node: ast.Attribute, whole: object) -> Found:
    owners = [kind.__name__ for kind in _BUILT_IN_TYPES if hasattr(kind, node.attr)]
    if owners and type(whole).__module__ in ("builtins", "collections"):
        return "method_of_another_type", (
            f"`{node.attr}` is a method of {' and '.join(owners)}, but {quote(node.value)} is "
            f"{a_kind(whole)} here. Either the method or the value is not the one that you need."
        )
    guess = _perhaps(node.attr, dir(whole))
    if node.attr in scene.variables:
        guess = f" Your variable `{node.attr}` is a separate thing. Perhaps you mean that one."
    if hasattr(whole, "__dict__") and not (callable(whole) or inspect.ismodule(whole)):
        return "attribute_never_set", f"You read {quote(node)}, but nothing has set it.{guess}"
    hint = f"{quote(node.value)} has nothing called `{node.attr}`.{guess}"
    return ("misspelt_attribute", hint) if guess else None


def _unpacking(scene: Scene, statement: ast.AST, names: ast.Tuple) -> Found:
    wanted = f"{quote(names)} takes {len(names.elts)} values"
    match statement:
        case ast.For(iter=whole) | ast.comprehension(iter=whole):
            if isinstance(scene.value(whole), dict):
                return "loop_over_keys", (
                    f"A loop over the dict {quote(whole)} gives only its keys, but {wanted}. A "
                    "dict has a method that gives each key together with its value."
                )
            return "wrong_unpacking", (
                f"{wanted} from each item of {quote(whole)}, but its items have another form. A "
                "loop gives one item a turn: positions or neighbours come only if you ask for them."
            )
        case ast.Assign(value=whole):
            return "wrong_unpacking", f"{wanted}, but {scene.describe(whole)} with no such parts."
    return None


def _best_of_nothing(scene: Scene, call: ast.Call) -> Found:
    best, items = quote(call.func), quote(call.args[0])
    below = range((call.end_lineno or 0) + 1, (scene.function.end_lineno or 0) + 1)
    if any(line in below for line in scene.ran):  # so this is not its first turn
        return "no_stop_when_empty", (
            f"On a later turn of your loop {items} is empty, and {best} has nothing to choose "
            "from. If it may run out, test for that on every turn. If not, look at what updates it."
        )
    return "no_stop_when_empty", (
        f"Your code reaches {best} even when {items} is empty, and there is nothing to choose "
        "from. Decide what the result should be in that case, and check for it first. If it should "
        "not be empty yet, look at what fills it."
    )


def _not_found(scene: Scene, node: ast.Subscript) -> Found:
    whole, key = scene.value(node.value), scene.value(node.slice)
    if key is UNKNOWN:
        return None
    if isinstance(whole, dict):
        if isinstance(statement := scene.parents[node], ast.AugAssign) and statement.target is node:
            return "no_first_value", (
                f"You update {quote(node)} before it exists. A plain dict has no entry for a key "
                "until you make one, so a key that comes for the first time needs a first value."
            )
        if len(kinds := set(map(a_kind, whole))) == 1 and a_kind(key) not in kinds:
            return "key_of_another_type", (
                f"Each key of {quote(node.value)} is {kinds.pop()}, but "
                f"{scene.describe(node.slice)}. A dict leads only from its keys to its values."
            )
    elif whole is not UNKNOWN and not len(whole):
        return "item_of_nothing", (
            f"You read {quote(node)} even when {quote(node.value)} is empty. Check for that "
            "first. If it should not be empty, look at what fills it."
        )
    elif whole is not UNKNOWN and key == len(whole) and not isinstance(node.slice, ast.Constant):
        return "one_past_the_end", (
            f"{quote(node.slice)} gets as large as the length of {quote(node.value)}, so "
            f"{quote(node)} reads one place past its last item. Perhaps a bound is too loose, is "
            "checked too late, or belongs to another sequence."
        )
    return None


def _bad_call(scene: Scene, call: ast.Call, message: str) -> Found:
    called, function = quote(call.func), scene.value(call.func)
    if "not callable" in message and function is not UNKNOWN and not callable(function):
        name = getattr(call.func, "id", "")
        functions = [other for other, value in scene.outside.items() if callable(value)]
        hides = name in functions or hasattr(builtins, name)
        return "calls_a_value", f"{scene.describe(call.func)}, but round brackets call it." + (
            " Your variable hides the function of the same name."
            if hides
            else _perhaps(name, functions) or " Looking an item up takes square brackets."
        )
    if getattr(scene.parents[call], "arg", "") == "key" and not call.args:
        return "calls_too_soon", (
            f"The brackets in {quote(call)} call the function at once, with nothing. `key=` needs "
            "the function itself, which is then called for each item."
        )
    if "no keyword arguments" in message:
        return "keywords_not_taken", (
            f"You name the arguments of {called}, as in {quote(call.keywords[0])}. Like many "
            "built-ins, it takes them only by position, whatever its documentation calls them."
        )
    if inspect.isfunction(own := getattr(function, "__func__", function)):
        heading = f"`{own.__name__}({', '.join(inspect.signature(own).parameters)})`"
        return "wrong_arguments", (
            f"The call {quote(call)} does not fit the function, which is defined as {heading}."
            + " A method's first parameter is taken by the object itself." * (own is not function)
        )
    if kinds := re.match(r"sequence item \d+: expected (?:a )?(\w+).*, (\w+) found", message):
        return "joins_another_type", (
            f"{called} joins only {kinds[1]}, but {quote(call.args[0])} gives it {kinds[2]}. "
            "The separator and every piece must be of one type, so check where the pieces are made."
        )
    parts = (node for node in ast.walk(call) if isinstance(node, ast.Constant))
    texts = [node for node in parts if isinstance(node.value, str)]
    if "not supported between" in message and "'str'" in message and texts:
        return "text_for_a_number", (
            f"{quote(texts[0])} is in quotes, so it is text, and {called} cannot rank it among "
            "values that are not."
        )
    if "unhashable" in message and getattr(call.func, "attr", "") in ("get", "add", "setdefault"):
        return _as_key(scene, call.args[0], message)
    if len(call.args) == 1 and not call.keywords and isinstance(call.args[0], ast.Name):
        hint = f"{scene.describe(call.args[0])}, which is not what {called} works on."
        return "argument_of_another_type", hint
    return None


def _wrong_type(scene: Scene, message: str) -> Found:
    containers = [name for name, value in scene.variables.items() if isinstance(value, Sized)]
    match scene.node:
        case ast.Subscript(slice=key) | ast.Compare(left=key) if "unhashable" in message:
            return _as_key(scene, key, message)
        case ast.Subscript(whole) if callable(scene.value(whole)):
            return "indexes_a_function", (
                f"{quote(whole)} is something to call, with round brackets, but you index it "
                f"with square ones.{_perhaps(ast.unparse(whole), containers)}"
            )
        case ast.Subscript(whole) if "not subscriptable" in message:
            return "indexes_a_single_value", (
                f"{scene.describe(whole)}, which has no items to take by position."
                + _perhaps(ast.unparse(whole), containers)
            )
        case ast.Subscript(whole, key) if "indices" in message:
            return "index_of_another_type", (
                f"{scene.describe(whole)}, whose items are found by whole numbers, but "
                f"{scene.describe(key)}. Perhaps you take an item for its position."
            )
        case ast.Subscript(whole) if "item assignment" in message:
            hint = f"{scene.describe(whole)}, which cannot be changed in place, as a list can."
            return "changes_the_unchangeable", hint
        case ast.For(iter=whole) if message == "'int' object is not iterable":
            hint = f"You loop over {quote(whole)}, which is one number. Counting needs a range."
            return "loop_over_a_number", hint
        case ast.BinOp(one, _, other) | ast.AugAssign(one, _, other) | ast.Compare(one, _, [other]):
            return "mixes_types", (
                f"{quote(scene.node)} mixes two types: {scene.describe(one)}, and "
                f"{scene.describe(other)}. One of them is not yet in the form that you need."
            )
    return None


def _as_key(scene: Scene, key: ast.expr, message: str) -> Found:
    return "changeable_key", (
        f"You use {quote(key)} as a key, but it is or holds a {message.split(chr(39))[-2]}. A key "
        "has to be something that cannot change, such as a number or a tuple. Check how it is made."
    )


def _perhaps(name: str, known: Iterable[str]) -> str:
    others = sorted(other for other in known if other != name and not other.startswith("_"))
    close = difflib.get_close_matches(name, others, n=1, cutoff=0.66)
    return f" Perhaps you mean `{close[0]}`." if close else ""


def _listed(names: Iterable[str], word: str) -> str:
    return f" {word} ".join(f"`{name}`" for name in names)

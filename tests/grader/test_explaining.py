"""The four steps of an explanation: on functions in this process, and then under the grader."""

import json
import subprocess
import sys
import textwrap

import pytest
from handouts import code_cells
from hypothesis import given, settings
from hypothesis import strategies as st
from support import REPO, run_grader, solved
from toy import COURSE, RIGHT, TOTAL, results_in, write_course

from grader.answers.search import Stub
from grader.answers.statements import register
from grader.checking.proxy import Link, Proxy
from grader.checking.replay import RecordedCall, as_scripts, comparable
from grader.explaining import locating
from grader.explaining.examination import Examination, symptoms_of
from grader.explaining.patterns import Sample, pattern
from grader.explaining.records import Clues
from grader.inspection import faults
from grader.inspection.inspector import Inspector
from grader.protocol.callee import Callee
from grader.protocol.codec import kind_of
from grader.protocol.messages import Describe, Edits, ListEdits, Observe, Slip
from grader.protocol.wire import WIRE


def function(source, label="course"):
    register(label, source := textwrap.dedent(source).strip("\n"))
    exec(compile(source, label, "exec"), namespace := {"__name__": label})
    return namespace["f"]


def examine(tests, reference, theirs, may_loop=False, sent=None):
    calls, right = [], Callee(WIRE, {"f": reference})

    def record(request):
        calls.append(RecordedCall(request, right.reply(request)))
        return calls[-1].reply

    def send(request):
        (sent if sent is not None else []).append(request)
        return inspector.reply(request)

    link = Link(WIRE, record, {"f": Stub("e", "function", "f(x)", "")})
    tests(Proxy(lambda: link))
    scripts = as_scripts(WIRE, calls)
    locate = lambda frame: "cell" if frame.f_code.co_filename == "cell" else None  # noqa: E731
    inspector = Inspector(Callee(WIRE, {"f": theirs}, [], locate))
    return Examination(locating.Lab(WIRE, send), ["f"], scripts, may_loop), scripts


def names(tests, reference, theirs, **mistakes):
    examination, scripts = examine(tests, reference, theirs)
    replies = {name: Callee(WIRE, {"f": mistakes[name]}).reply for name in mistakes}
    return examination.names({name: symptoms_of(WIRE, replies[name], scripts) for name in replies})


def forty(student):
    return [student.f(number) for number in range(40)]


def crash(error):
    raise error


KNOWN = {
    "negates_odd": lambda n: -n if n % 2 else n,
    "divides_by_tens": lambda n: n if n % 10 else crash(ZeroDivisionError()),
    "in_a_list": lambda n: [n],
    "list_as_key": lambda n: {[n]: 1},
}


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        (abs, []),
        (KNOWN["negates_odd"], ["negates_odd"]),
        (lambda n: KNOWN["negates_odd"](n) + 0 // (n % 10), ["negates_odd", "divides_by_tens"]),
        (lambda n: -n if n % 2 else n + 100 * (n == 8), ["negates_odd"]),  # and an unknown one
        (lambda n: -n if n % 2 and n > 3 else n, ["negates_odd"]),  # two edge cases are right
        (lambda n: -n if n % 2 and n > 5 else n, []),
        (lambda n: n if n % 10 else crash(IndexError()), ["divides_by_tens"]),
        (lambda n: n if n % 10 else crash(NameError()), []),
        (lambda n: crash(ZeroDivisionError()), []),
        (lambda n: {}.get(key=n), []),  # a TypeError on every call, but another one
        (lambda n: {[]: n}, ["list_as_key"]),
        # Another fault spoils half of its calls, but it is never right, and the rest are exact.
        (lambda n: n if n % 2 == 0 else -n if n < 20 else 0.5, ["negates_odd"]),
        (lambda n: n if n % 2 == 0 else -n if n < 10 else 0.5, []),
        (lambda n: [n + 1], ["in_a_list"]),  # the shape shows, though the values are wrong too
    ],
)
def test_each_mistake_is_matched_where_it_shows(theirs, expected):
    assert names(forty, abs, theirs, **KNOWN) == expected


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        (lambda n: {n + 7: 2, n + 8: 3}, ["counts_from_two"]),  # its values, under other keys
        (lambda n: {n: 2}, ["counts_from_two"]),  # its least value, in a shorter table
        (lambda n: {-n - 1: 5, n + 1: 9}, ["negates_first_key"]),
        (lambda n: {n + 7: 5, n + 8: 9}, []),
    ],
)
def test_a_table_s_keys_or_values_show_a_mistake_beside_another(theirs, expected):
    known = {
        "counts_from_two": lambda n: {n: 2, n + 1: 3},
        "negates_first_key": lambda n: {-n - 1: 1, n + 1: 2},
    }
    assert names(forty, lambda n: {n: 1, n + 1: 2}, theirs, **known) == expected


def test_a_mistake_of_order_alone_is_named():
    right, backwards = (lambda n: {n: 0, -1: 0}), (lambda n: {-1: 0, n: 0})
    assert names(forty, right, backwards, backwards=backwards) == ["backwards"]
    assert names(forty, right, right, backwards=backwards) == []


def test_an_object_is_not_taken_for_text():
    assert names(forty, abs, lambda n: object(), returns_text=str) == []


def test_of_two_mistakes_that_fit_equally_neither_is_named():
    assert names(forty, abs, str, first=str, second=repr) == []


class Sum:
    total = 0

    def add(self, number):
        self.total += number


class LastOnly(Sum):
    def add(self, number):
        self.total = number


@pytest.mark.parametrize("result", [lambda self: self, lambda self: [self, self], id])
@pytest.mark.parametrize("base", [Sum, LastOnly])
def test_what_a_method_needlessly_returns_changes_no_name(base, result):
    class Theirs(base):
        def add(self, number):
            super().add(number)
            return result(self)

    def tests(student):
        first, second = student.f(), student.f()
        return first.add(1), second.add(2), first.add(3), first.total, second.total

    assert names(tests, Sum, Theirs, last=LastOnly) == ["last"] * (base is LastOnly)


GAPS = """
def f(items):
    gaps = []
    i = 0
    while i < len(items) - 1:
        gap = items[i + 1] - items[i]
        gaps.append(gap)
        i += 1
    return gaps
"""


def lists(student):
    return [student.f([n * n for n in range(first, last)]) for last in range(6) for first in (0, 1)]


def clues_for(source, tests=lists, reference=GAPS, **options):
    theirs = function(source, "cell")
    code, clues = theirs.__code__ if hasattr(theirs, "__code__") else None, Clues()
    examination, _ = examine(tests, function(reference), theirs, **options)
    suspects = examination.clues([None], {"cell": textwrap.dedent(source).strip("\n")}, clues)
    assert getattr(theirs, "__code__", None) is code  # no edit stays
    return suspects, clues


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("items[i + 1]", "items[1]", 5, faults.NAME),
        ("i < len(items) - 1", "items[i + 1 :] is not []", 4, faults.CONDITION),
        ("i = 0", "i = 1", 3, faults.BY_ONE),
        ("append(gap)", "append(i)", 6, faults.NAME),
        ("items[i + 1] - items[i]", "items[i] - items[i + 1]", 5, faults.OPERATION),
        ("    return gaps", "        return gaps", 8, faults.PLACE),
        ("    return gaps", "    print(gaps)", 8, faults.RESULT),
        ("items[i + 1]", "items.pop(key=i)", 5, locating.RAISES),
        ("        i += 1", "    i += 1", 7, faults.PLACE),
        ("i += 1", "pass", 4, locating.LOOPS),
    ],
)
def test_the_faulty_line_is_found_with_no_catalogue(old, new, line, advice):
    (suspect,), clues = clues_for(GAPS.replace(old, new), may_loop=True)
    assert clues.excerpts[0].advice == advice
    assert suspect.line == line or (advice == locating.LOOPS and line <= suspect.line <= 7)
    assert suspect.code == GAPS.replace(old, new).split("\n")[suspect.line].strip()


def test_right_code_is_told_nothing():
    assert clues_for(GAPS) == ([], Clues()) and slips_of(GAPS) == {}


def slips_of(source, tests=lists, reference=GAPS):
    examination, _ = examine(tests, function(reference), function(source, "cell"), may_loop=True)
    examination.clues([None], {"cell": textwrap.dedent(source).strip("\n")}, Clues())
    return examination.slips


GAP, KEEP, START = "items[i + 1] - items[i]", "gaps.append(gap)", "    i = 0\n"
SLIPS = [
    ("len(items)", "len(itmes)", "undefined_name", "Perhaps you mean `items`"),
    (GAP, "math.floor(i)", "missing_import", "`math` is a module"),
    ("len(items)", "len(count)", "undefined_name", "defines `count`"),
    (GAP, "Counter(items)", "missing_import", "in the module `collections`"),
    (START, "    i += 0\n", "read_before_assignment", "`i` before any line sets it"),
    ("return gaps", "return gaps if gap else gaps", "read_before_assignment", "in a branch"),
    (START, "    i = len = len(gaps)\n", "read_before_assignment", "from outside is hidden"),
    (KEEP, "gaps.apend(gap)", "misspelt_attribute", "Perhaps you mean `append`"),
    (KEEP, "gaps.add(gap)", "method_of_another_type", "of set, but `gaps` is a list"),
    ("gaps = []", "gaps = items.sort()", "none_as_value", "is None (from `items.sort()`)"),
    (GAP, "items(i + 1) - items(i)", "calls_a_value", "`items` is a list"),
    (GAP, "abs[items[i + 1] - items[i]]", "indexes_a_function", "`abs` is something to call"),
    (GAP, "i[i + 1] - i[i]", "indexes_a_single_value", "`i` is an int (from `0`)"),
    (GAP, "items[items]", "index_of_another_type", "but `items` is a list"),
    (GAP, "{}[items]", "changeable_key", "it is or holds a list"),
    (GAP, "{}.get(key=i)", "keywords_not_taken", "`key=i`"),
    (GAP, "max(items, key={}.get())", "calls_too_soon", "`{}.get()`"),
    (GAP, "min([i, 'inf'])", "text_for_a_number", "`'inf'` is in quotes"),
    (GAP, "''.join(items)", "joins_another_type", "only str, but `items` gives it int"),
    (GAP, "items - 'a'", "mixes_types", "`items` is a list, and `'a'` is a str"),
    (GAP, "ord(i)", "argument_of_another_type", "`i` is an int"),
    (GAP, "f()", "wrong_arguments", "defined as `f(items)`"),
    (GAP, "max(gaps)", "no_stop_when_empty", "when `gaps` is empty"),
    (GAP, "gaps[-1]", "item_of_nothing", "when `gaps` is empty"),
    (GAP, "items[i + 1] * items[len(items)]", "one_past_the_end", "`len(items)` gets as large"),
    (GAP, "b'\\xff'.decode()", "strict_decoding", "decode()"),
    (GAP, "{(1, 2): 0}[i]", "key_of_another_type", "is a tuple, but `i` is an int"),
    (GAP, "[a for a, b in {1: 2}]", "loop_over_keys", "`(a, b)` takes 2 values"),
    (GAP, "[a for a, b in items]", "wrong_unpacking", "each item of `items`"),
    (GAP, "1 // 0", None, ""),  # there is no more to say than Python does
    ("i += 1", "pass", "loop_never_advances", "never change `i` or `items`"),
    ("i += 1", "i += 0 * gap", None, ""),
    (
        "def f(items):",
        "items = [4, 7]\ndef f(numbers):",
        "unused_parameter",
        "`items` from outside",
    ),
    ("items):\n    gaps = []", "items, gaps=[]):", "keeps_state", "when it is repeated"),
    ("return gaps", "return gaps, i * 'a'", "returns_another_type", "several values together"),
    ("return gaps", "print(gaps)", "missing_return", "without a return"),
    (START, "    return\n    return\n", "missing_return", "None where a list is wanted"),
    # These are named by the edit that repairs them.
    ("i < len(items) - 1", "i <= len(items) - 1", "boundary_case", "`i <= len(items) - 1`"),
    ("i = 0", "i = 1", "off_by_one", "In `i = 1`"),
    ("append(gap)", "append(i)", "wrong_variable", "you use `i`"),
    ("items[i + 1]", "items[1]", "fixed_position", "the index `1`"),
    (GAP, "items[i] - items[i + 1]", "parts_swapped", "`items[i] - items[i + 1]`"),
    ("    return gaps", "        return gaps", "indented_too_far", "`return gaps`"),
    ("        i += 1", "    i += 1", "indented_too_little", "`i += 1`"),
    ("return gaps", "return gaps[:-1]", "slice_leaves_out", "`gaps[:-1]`"),
    ("return gaps", "return list(reversed(gaps))", "needless_call", "`reversed(gaps)`"),
    (KEEP, "gaps = [gap]", "overwrites", "`gaps = [gap]`"),
    (KEEP, "sum([[gap]], gaps); gaps.__add__([gap])", "result_discarded", "`gaps.__add__([gap])`"),
]


@pytest.mark.parametrize(("old", "new", "name", "words"), SLIPS, ids=[row[1] for row in SLIPS])
def test_a_mistake_is_named_with_no_catalogue(old, new, name, words):
    slips = slips_of(GAPS.replace(old, new))
    assert next(iter(slips), None) == name and words in slips.get(name, ""), slips


COUNTS = """
def f(items):
    counts = {}
    for item in items:
        counts[item % 2] = counts.get(item % 2, 0) + item
    return counts
"""


@pytest.mark.parametrize(("new", "name"), [("= item", "overwrites"), ("+= item", "no_first_value")])
def test_a_slip_in_a_table_of_sums_is_named(new, name):
    source = COUNTS.replace("= counts.get(item % 2, 0) + item", new)
    assert list(slips_of(source, reference=COUNTS)) == [name]


def test_a_changed_argument_is_named():
    def tests(student):
        return [student.f.arguments_after([1, 4, n]) for n in range(3)]

    assert "changes_its_argument" in slips_of("def f(items):\n    items.pop()", tests)


def test_what_the_catalogue_explains_gets_no_second_name():
    source = GAPS.replace("i = 0", "i = 1")
    examination, scripts = examine(lists, function(GAPS), function(source, "cell"))
    known = symptoms_of(WIRE, Callee(WIRE, {"f": function(source)}).reply, scripts)
    assert examination.names({"skips_first": known}) == ["skips_first"]
    assert examination.clues([None], {"cell": source}, Clues()) and examination.slips == {}


def test_a_name_from_the_student_s_process_stays_plain_text():
    def told(*slip):
        return locating.Lab(WIRE, lambda _: WIRE.encode(Slip(*slip))).describe(-1)

    assert told("typo", "a\n::error::\x1b[2J") == ("typo", "a::error::[2J")
    assert told("=cmd()", "hint") == ("", "")
    assert len(told("typo", "a" * 10_000).hint) <= locating.MOST_HINT + 1


def test_every_edit_compiles_and_can_be_described():
    source = """
    def f(items, *rest):
        table = {key: items[1:-1:2] for key, _ in enumerate(rest) if key and not key < 3}
        for i in range(len(items)):
            table[i] = max(items[:i], key=abs, default=(i, True))
            items.append(-i) if items[0] > 99 else print(i)
            while i == 77:
                i += table.x
                break
    """
    examination, scripts = examine(lists, function(GAPS), function(source, "cell"), may_loop=True)
    listed = examination.lab.ask(ListEdits(), Edits).edits
    assert len(listed) > 100
    for number in range(len(listed)):
        assert examination.lab.run(scripts[-1], number, steps=50).replies
        slip = examination.lab.ask(Describe(number), Slip)
        assert bool(slip.name) == bool(slip.hint) and "{line}" not in slip.hint


def test_a_method_s_line_is_found():
    right = "class f:\n    total = 0\n    def add(self, n):\n        self.total += n"

    def tests(student):
        it = student.f()
        return it.add(1), it.add(2), it.total

    (suspect,), clues = clues_for(right.replace("+=", "="), tests, right)
    assert (suspect.line, clues.traced_call) == (4, "it = f(); it.add(1); it.add(2); it.total")


ACCOUNT = """
class f:
    def __init__(self):
        self.total = 9
    def give(self, other, n):
        self.total -= n
        other.total += n
    def history(self):
        return [0] * self.total
"""


def transfers(student):
    first, second = student.f(), student.f()
    return first.give(second, 2), first.give(second, 3), second.history(), first.total


def test_calls_that_join_two_objects_are_made_together():
    assert not examine(transfers, function(ACCOUNT), function(ACCOUNT, "cell"))[0].wrong
    (suspect,), clues = clues_for(ACCOUNT.replace("+= n", "-= n"), transfers, ACCOUNT)
    made = "it = f(); other = f(); other.give(it, 2); other.give(it, 3); it.history()"
    assert (suspect.line, clues.traced_call) == (6, made)
    assert (6, "other.total = 7") in [(step.line, step.changes) for step in clues.steps]


def test_what_only_follows_from_an_exception_is_left_out():
    _, clues = clues_for(ACCOUNT.replace("other.total +=", "total +="), transfers, ACCOUNT)
    assert (clues.traced_call, clues.pattern) == ("it = f(); it.give(f(), 2)", "")


SEARCH = """
def f(items, wanted):
    low, high = 0, len(items) - 1
    while low <= high:
        middle = (low + high) // 2
        if items[middle] == wanted:
            return middle
        if items[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
    return -1
"""


def test_an_edit_that_ends_a_loop_must_hold_on_the_calls_that_were_not_made():
    def tests(student):
        short = [student.f([2], wanted) for wanted in range(9)]
        return short, [student.f([2, 4, 6, 8], wanted) for wanted in range(9)]

    stuck = SEARCH.replace("middle + 1", "middle")
    (suspect,), clues = clues_for(stuck, tests, SEARCH, may_loop=True)
    assert (suspect.code, clues.excerpts[0].advice) == ("low = middle", faults.BY_ONE)


def test_the_trace_follows_the_smallest_failing_call():
    _, clues = clues_for(GAPS.replace("append(gap)", "append(-gap)"))
    assert clues.traced_call == "f([0, 1])"
    assert [(step.line, step.changes) for step in clues.steps] == [
        *[(1, "items = [0, 1]"), (2, "gaps = []"), (3, "i = 0")],
        *[(5, "gap = 1"), (6, "gaps = [-1]"), (7, "i = 1")],
    ]


def test_the_trace_keeps_a_dict_s_order():
    _, clues = clues_for(GAPS.replace("gaps = []", "gaps, seen = [0], {2: 0, 1: {}}"))
    assert clues.steps[1].changes == "gaps = [0]; seen = {2: 0, 1: {}}"


def test_a_long_function_gets_no_more_edits_than_the_budget():
    sent, padding = [], "".join(f"    x{n} = {n} + len(items)\n" for n in range(100))
    clues_for(f"def f(items):\n{padding}    return 'no'", sent=sent)
    tried = {WIRE.decode(request).edit for request in sent if kind_of(request) is Observe}
    assert len(tried - {-1}) == locating.MOST_EDITS


@pytest.mark.parametrize(
    ("slip", "sentence"),
    [
        (lambda right: right[:-1], "it lacks only its last item"),
        (lambda right: right[:1] + right, "it is one item too long"),
        (lambda right: right[::-1], "it has the right items in another order"),
        (lambda right: [7], "gives the same result: [7]"),
        (set, "its type is set, where list is wanted"),
        (lambda right: [item + 1 for item in right], ""),
    ],
)
def test_a_pattern_is_stated_where_one_fits(slip, sentence):
    said = pattern([Sample([n], slip([*range(n)]), [*range(n)]) for n in (3, 4, 5)], [])
    assert sentence in said and bool(said) == bool(sentence)


VALUES = st.recursive(
    st.integers(-1, 1) | st.sampled_from([1.0, 0.5, "1", b"1", None]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.integers(0, 1), inner),
    max_leaves=3,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(VALUES, VALUES)
def test_values_are_told_apart_as_a_test_would_and_any_can_be_described(mine, right):
    assert (comparable(mine) == comparable(right)) == (mine == right)
    if mine != right:
        assert pattern([Sample([], mine, right)] * 3, [Sample([], "x", "x")]).count(".") <= 2


TRIPLES = "def double(items):\n    factor = 3\n    return [factor * item for item in items]"
# It fails the visible test too, and hides all that it has seen in a variable for the trace.
HOARDS = """
def double(items):
    open("seen", "a").write(repr(items))
    seen = open("seen").read()[-40:]
    return [3 * item for item in items]
"""


def graded(folder, feedback, **notebooks):
    settings = COURSE["course.toml"].replace("toy]\n", f"toy]\nfeedback = {feedback!r}\n", 1)
    files = {f"class/{name}.ipynb": cells for name, cells in notebooks.items()}
    write_course(folder, {"course.toml": settings, **files})
    finished = run_grader("grade", "toy", "class", "--out", "out", "--no-sandbox", cwd=folder)
    assert (finished.returncode, finished.stderr) == (0, "")
    return results_in(folder / "out")


def test_a_result_and_its_report_have_the_explanation(tmp_path):
    loops = "def double(items):\n    while items:\n        pass\n    return []"
    results = graded(tmp_path, "full", ann=("x = 1", TRIPLES, TOTAL), bob=RIGHT, cy=(loops, TOTAL))
    double, total = results["ann"]["exercises"]
    assert double["suspects"] == [{"cell": "cell 2", "line": 2, "code": "factor = 3"}]
    assert results["cy"]["exercises"][0]["suspects"][0]["line"] in (2, 3)
    for exercise in (total, *results["bob"]["exercises"]):
        assert (exercise["diagnosis"], exercise["suspects"], exercise["clues"]) == (None, [], None)
    report = (tmp_path / "out/students/ann/report.html").read_text(encoding="utf-8")
    order = ["<mark>    factor = 3</mark>", "step by step", "Returned"]
    assert sorted(order, key=report.index) == order and "factor = 2" not in report


def test_below_full_feedback_the_clues_come_from_visible_inputs_alone(tmp_path):
    double = graded(tmp_path, "hints", ann=(HOARDS, TOTAL))["ann"]["exercises"][0]
    assert double["clues"]["traced_call"] == "double([1, 3])" and double["suspects"]
    (seen,) = [step["changes"] for step in double["clues"]["steps"] if "seen" in step["changes"]]
    assert seen.replace("[1, 3]", "") == "seen = ''"


@pytest.mark.parametrize("feedback", ["full", "hints"])
def test_a_slip_is_named_only_from_inputs_that_may_be_shown(tmp_path, feedback):
    typo = "def double(items):\n    return [2 * item for item in itmes]"
    hidden = "def double(items):\n    return [2, 6] if items == [1, 3] else itmes"
    results = graded(tmp_path, feedback, ann=(typo, TOTAL), bob=(hidden, TOTAL))
    ann, bob = (results[name]["exercises"][0] for name in ("ann", "bob"))
    assert ann["diagnosis"]["name"] == "undefined_name"
    assert bool(bob["diagnosis"]) == (feedback == "full")


def test_the_notebook_s_check_gives_the_same_help():
    off_by_one = solved()[1].replace("i += 2", "i += 1")
    two_faults = """def train(text, size):
    ids, merges = list(text.encode()), {}
    for new_id in range(256, size):
        counts = count_pairs(ids)
        merges[new_id] = pair = max(counts, key=counts.get)
        ids = merge(ids, pair, new_id)
    return merges"""
    set_up = code_cells((REPO / "exercises/bpe.ipynb").read_bytes())[0]
    script = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
for cell in json.load(sys.stdin):
    shell.run_cell(cell)
"""
    cells = [set_up, off_by_one, "check('merge')", *solved(train=two_faults), "check('train')"]
    cells += [solved()[4].replace("merges.items()", "merges.itmes()"), "check('decode')"]
    said = subprocess.run(
        [sys.executable, "-c", script], input=json.dumps(cells), capture_output=True, text=True
    ).stdout
    assert "Look at line" in said and any("> " in it and "i += 1" in it for it in said.split("\n"))
    assert "Your variables during merge([1, 2], (1, 2), 9)" in said
    assert "Perhaps you mean `items`" in " ".join(said.split())
    for words in ("second half of the pair is used again", "inside out", "when the pairs run out"):
        assert words in " ".join(said.split()), said

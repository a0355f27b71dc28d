"""Otter's format: raw cells such as `# BEGIN QUESTION` divide a master notebook into blocks."""

import copy
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import nbformat
import yaml

from grader.course.notebooks import otter_tests
from grader.course.notebooks.records import (
    Node,
    Question,
    SourceNotebook,
    identifier,
    numbered,
    without_regions,
)

new: Any = nbformat.v4
ANSWER_STUB = "_Type your answer here, replacing this text._"
_BOUNDARY = re.compile(r"#\s+(begin|end)\s+(question|prompt|solution|tests)", re.IGNORECASE)
_POINTS = re.compile(r"(?i)\bpoints:_? *(\d+\.?\d*)|\((\d+\.?\d*) (?:points?|pts?|marks?)\)")
_FENCE = re.compile(r"(?ms)^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$")
_OLD_FENCE = re.compile(r"(?ms)^[ \t]*```\s*BEGIN (QUESTION|ASSIGNMENT)\b(.*?)```")
_OLD_TEST = re.compile(r"(?i)#+\s*(hidden\s*)?test\b|.*BEGIN TEST CONFIG")
_OLD_SOLUTION = re.compile(r"(?im)^\s*(<strong>|\*\*)solution:?(</strong>|\*\*)")
_SECRET_LINE = re.compile(r"(?m)^.*# (SOLUTION NO PROMPT|BEGIN PROMPT|END PROMPT|SEED)[ \t]*$\n?")
_SOLUTION_LINE = re.compile(r"(?m)^([ \t]*)((?:[\w.]|\[.*?\]|, *)+ *=(?!=))?.*# ?SOLUTION.*")


def is_master(notebook: Node) -> bool:
    return any(_boundary(cell) for cell in _cells(notebook))


def read_master(notebook: Node, file: str, where: list[str]) -> SourceNotebook:
    """Turn `notebook` into its handout, and keep what is taken out."""
    cells, notebook.cells = list(_cells(notebook)), []
    found = SourceNotebook(notebook, [], [], has_solution=True)
    config: dict[str, Any] = {}
    specs: dict[str, Any] = {}
    blocks: list[str] = []  # those that are open: ["question", "tests"]

    def add(cell: Node, solution: str = "") -> None:
        notebook.cells.append(cell)
        found.solution.append(solution if cell.cell_type == "code" else "")

    for _, cell in numbered(cells, where):
        whole = cell.source = cell.source if "tests" in blocks else _without_ignored(cell.source)
        match _boundary(cell), blocks:
            case None, _ if re.match(r"(?i)#\s+assignment\s+config", whole):
                config |= yaml.safe_load(whole) or {}
            case ("begin", "question"), []:
                blocks.append("question")
                spec, start, has_prompt = yaml.safe_load(whole), len(notebook.cells), False
                spec["cases"], title = [], str(spec["name"])
                question = Question(identifier(title), title, start)
            case ("begin", block), ["question"] if block != "question":
                blocks.append(block)
            case ("end", block), [*_, last] if block == last:
                if blocks.pop() == "question":
                    _finish(found, question, spec, start)
                    specs |= {title: spec} if spec["cases"] else {}
            case (edge, block), _:
                raise ValueError(f"`# {edge} {block}` is out of place, or a block has not ended")
            case None, [_, "tests"]:
                spec["cases"].append(otter_tests.read_case(cell))
            case None, [_, "solution"] if _is_written_solution(cell):
                question.model_answer.append(cell)
                if spec.get("manual") and not has_prompt:
                    question.cell, has_prompt = len(notebook.cells), True
                    add(new.new_markdown_cell(ANSWER_STUB))
            case None, _:
                if blocks[1:]:
                    question.cell = len(notebook.cells)
                    question.model_answer += [copy.deepcopy(cell)] * ("solution" in blocks)
                    has_prompt |= "prompt" in blocks
                elif blocks and cell.cell_type == "markdown":
                    question.text.append(cell)
                cell.source = _for_students(whole) if cell.cell_type == "code" else whole
                add(cell, whole)
    if blocks:
        raise ValueError(f"the {blocks[-1]} block of {title} never ends")
    _configure(found, config, specs, file)
    return found


def read_released(notebook: Node) -> SourceNotebook:
    """A notebook that was handed out. It has its visible tests in its metadata."""
    code = [cell.source if cell.cell_type == "code" else "" for cell in notebook.cells]
    found = SourceNotebook(notebook, code, [], has_solution=False)
    for title, file in notebook.metadata.otter["tests"].items():
        spec = otter_tests.read_file(file)
        checks = [index for index, source in enumerate(code) if f'.check("{title}")' in source]
        cell = checks[-1] if checks else len(code)
        found.questions.append(Question(identifier(title), title, cell, otter_tests.tests(spec)))
        found.questions[-1].all_or_nothing = bool(spec.get("all_or_nothing"))
    found.questions += _released_by_hand(notebook.cells)
    found.questions.sort(key=lambda question: question.cell)
    return found


def _released_by_hand(cells: list[Node]) -> Iterator[Question]:
    """Only comments show where these are, and only their text says what they are worth."""
    starts = [at for at, cell in enumerate(cells) if "<!-- BEGIN QUESTION -->" in cell.source]
    edges = [at for at, cell in enumerate(cells) if "<!-- END QUESTION -->" in cell.source]
    for number, start in enumerate(starts, 1):
        end = min((at for at in edges + starts if at > start), default=len(cells))
        block = cells[start:end]
        text = [block[0], *takewhile(_is_asking, block[1:-1])]
        stated = _POINTS.findall("\n".join(cell.source for cell in text))
        points = float("".join(stated[-1])) if stated else 1  # Otter's own default
        question = Question(f"by_hand_{number}", f"By hand {number}", end - 1, by_hand=points)
        question.text, question.span = text, max(len(block) - len(text), 1)
        yield question


def _is_asking(cell: Node) -> bool:
    return bool(cell.cell_type == "markdown" and ANSWER_STUB not in cell.source)


def _finish(found: SourceNotebook, question: Question, spec: dict[str, Any], start: int) -> None:
    """Add a question's exercises: one for its tests, and one if it is marked by hand."""
    cells = found.handout.cells
    if spec["cases"]:
        tested = Question(question.name, question.title, len(cells))
        tested.all_or_nothing = bool(spec.get("all_or_nothing"))
        found.questions.append(tested)
        check = f'grader.check("{question.title}")' if spec.get("check_cell", True) else ""
        cells.append(new.new_code_cell(check, metadata={"deletable": False, "editable": False}))
        cells[-1].metadata.otter = {"tests": [question.title]}
        found.solution.append("")
    if spec.get("manual") and len(cells) > start:
        # Otter gives a question's points to its tests, if it has any.
        points = 0 if spec["cases"] else spec.get("points")
        question.name += "_by_hand" if spec["cases"] else ""
        question.by_hand = 1 if points is None else float(points)
        asking = takewhile(question.text.__contains__, cells[start : question.cell])
        question.span = question.cell - start + 1 - len(list(asking))
        cells[question.cell].metadata.grader = {"answer": question.title}
        found.questions.append(question)


def _configure(
    found: SourceNotebook, config: dict[str, Any], specs: dict[str, Any], file: str
) -> None:
    """Apply the assignment's config, wherever it stood."""
    generate, seed = (_table(config.get(key)) for key in ("generate", "seed"))
    if unknown := [key for key in ("plugins", "config_file") if (config | generate).get(key)]:
        raise ValueError(f"`{unknown[0]}` is not supported. Take it out of the assignment's config")
    found.listed_files = [*config.get("files", []), *config.get("student_files", [])]
    found.private_files = config.get("autograder_files", [])
    if variable := seed.get("variable"):
        found.seeding = f"{variable} = {seed['autograder_value']}"
        found.students_seeding = f"{variable} = {seed['student_value']}"
        line = re.compile(rf"(?m)^([ \t]*{variable}) *=(?!=).*")
        for cell in found.handout.cells:
            cell.source = line.sub(rf"\1 = {seed['student_value']}", cell.source)
    elif (value := generate.get("seed")) is not None:
        found.seeding = f"__seed__({int(value)})"
    is_doctest = _table(config.get("tests")).get("ok_format", True)
    for question in found.questions:
        if question.by_hand is None:
            spec = specs[question.title] = otter_tests.resolve(specs[question.title], is_doctest)
            question.tests = otter_tests.tests(spec)
        question.cell += 1
    start = f'# Initialize Otter\nimport otter\ngrader = otter.Notebook("{file}")'
    found.handout.cells.insert(0, new.new_code_cell(start))
    found.solution.insert(0, start)
    files = {title: otter_tests.visible_file(spec) for title, spec in specs.items()}
    found.handout.metadata.otter = {"OK_FORMAT": is_doctest, "tests": files}


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _without_ignored(source: str) -> str:
    source = without_regions(source, r"(?i)^\s*#\s*BEGIN\s*IGNORE", "# END IGNORE")
    return re.sub(r"(?m)^.*# IGNORE[ \t]*$\n?", "", source)


def _for_students(source: str) -> str:
    source = _SECRET_LINE.sub("", source)
    source = without_regions(source, r"^\s*#+ BEGIN SOLUTION", r"# END SOLUTION\s*$", "...")
    return _SOLUTION_LINE.sub(lambda line: line[1] + f"{line[2] or ''} ...".lstrip(), source)


def _is_written_solution(cell: Node) -> bool:
    return cell.cell_type != "code" and "otter_include" not in cell.metadata.get("tags", [])


def _boundary(cell: Node) -> tuple[str, str] | None:
    found = _BOUNDARY.match(cell.source) if cell.cell_type == "raw" else None
    return (found[1].lower(), found[2].lower()) if found else None


def _cells(notebook: Node) -> Iterator[Node]:
    """The cells, with a raw cell for each boundary however it was written."""
    cells = []
    for number, cell in enumerate(notebook.cells, start=1):
        parts = _FENCE.split(cell.source) if cell.cell_type == "markdown" else []
        makers = [new.new_markdown_cell, new.new_raw_cell] * len(parts)
        pieces = [make(part.strip()) for make, part in zip(makers, parts) if part.strip()]
        if not re.match(r"(?i)##?\s*ignore", cell.source):
            cells += [_with(piece, number) for piece in (pieces if parts[1:] else [cell])]
    is_old = any(cell.cell_type == "markdown" and _OLD_FENCE.search(cell.source) for cell in cells)
    return _from_old_format(cells) if is_old else iter(cells)


def _with(cell: Node, number: int) -> Node:
    return nbformat.from_dict({**cell, "number": number})


def _from_old_format(cells: list[Node]) -> Iterator[Node]:
    """Before Otter 4, a question was a cell with a fenced config, then its answer and its tests."""

    def block(name: str, inner: list[Node]) -> list[Node]:
        return [new.new_raw_cell(f"# BEGIN {name}"), *inner, new.new_raw_cell(f"# END {name}")]

    def is_test(cell: Node) -> bool:
        return bool(cell.cell_type == "code" and _OLD_TEST.match(cell.source))

    while cells:
        cell = cells.pop(0)
        if not (fence := cell.cell_type == "markdown" and _OLD_FENCE.search(cell.source)):
            if is_test(cell):
                raise ValueError(f"the test in cell {cell.number} does not follow an answer")
            yield from [] if _OLD_SOLUTION.search(cell.source) else [cell]
        elif fence[1] == "ASSIGNMENT":
            yield new.new_raw_cell(f"# ASSIGNMENT CONFIG{fence[2]}")
        else:
            cell.source = _OLD_FENCE.sub("", cell.source)
            yield from [_with(new.new_raw_cell(f"# BEGIN QUESTION{fence[2]}"), cell.number), cell]
            is_open = True  # until the answer: a prompt for it may come first
            while (
                cells and is_open and not (is_test(cells[0]) or _OLD_FENCE.search(cells[0].source))
            ):
                is_open = cells[0].cell_type != "code" and not _OLD_SOLUTION.search(cells[0].source)
                yield from block("PROMPT" if is_open else "SOLUTION", [cells.pop(0)])
            while cells and is_test(cells[0]):
                yield from block("TESTS", [cells.pop(0)])
            yield new.new_raw_cell("# END QUESTION")

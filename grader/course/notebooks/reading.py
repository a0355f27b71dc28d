"""An assignment's `source`: its notebooks, and the files that go with them."""

import functools
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import nbformat
import yaml

from grader.course.notebooks import nbgrader, otter
from grader.course.notebooks.records import Node, Question, SourceNotebook, identifier
from grader.errors import UserError

_CLUTTER = re.compile(r"(^|/)(\.|__pycache__/|feedback/)|\.(pyc|ipynb)$")
_EXPORT = r"\.(py|r?md|qmd|rst|html?|pdf|tex|ipynb.+)"  # after the name of a notebook
_MARKED = re.compile(rb"#+ ?(BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|SOLUTION\b|HIDDEN\b)")


@dataclass
class Source:
    """All of an assignment. Files are named by their paths from `folder`."""

    folder: Path
    notebooks: dict[str, SourceNotebook]
    data: list[str]
    private_data: list[str]  # for hidden tests only

    @property
    def questions(self) -> list[Question]:
        return [question for notebook in self.notebooks.values() for question in notebook.questions]

    @property
    def has_solution(self) -> bool:
        """Whether these are the instructor's notebooks, and not those that were released."""
        return any(notebook.has_solution for notebook in self.notebooks.values())

    def imports(self) -> set[str]:
        """What the code may import: `from scipy import stats` gives "scipy" and "scipy.stats"."""
        code = [cell for notebook in self.notebooks.values() for cell in notebook.solution]
        code += [test.source for question in self.questions for test in question.tests]
        scripts = self.read([name for name in self.data if name.endswith(".py")])
        text = "\n".join(code + [script.decode(errors="replace") for script in scripts.values()])
        found = {"matplotlib.pyplot"} if re.search(r"%matplotlib|%pylab|\.plot\b", text) else set()
        for module, names in re.findall(r"(?m)^\s*(?:from +([\w.]+) +)?import +(.+)", text):
            listed = re.findall(r"(?:^|,)\s*([\w.]+)", names.partition("#")[0])
            found |= {module, *(f"{module}.{name}" for name in listed)} if module else {*listed}
        return found

    def read(self, names: list[str]) -> dict[str, bytes]:
        return {name: (self.folder / name).read_bytes() for name in names}

    def public_files(self) -> dict[str, bytes]:
        """What students get: each notebook's handout, and the data."""
        texts = {name: nbformat.v4.writes(each.handout) for name, each in self.notebooks.items()}
        return {name: f"{text}\n".encode() for name, text in texts.items()} | self.read(self.data)

    def all_files(self) -> dict[str, bytes]:
        return self.read([*self.notebooks, *self.data, *self.private_data])


def read_source(path: Path) -> Source:
    """A notebook, or a folder of them. Every faulty notebook is named in one `UserError`."""
    if not path.exists():
        raise UserError(f"{path} is missing. A `source` is relative to course.toml.")
    if (path / "course.toml").exists():
        raise UserError(
            f"{path} is a course, and would be handed out. Give the notebooks a folder."
        )
    paths = sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]
    notebooks, faults = {}, []
    for file in paths:
        try:
            notebooks[file.name] = _read_notebook(file)
        except UserError as error:
            faults.append(str(error))
    if not all(each.tests_are_cells for each in notebooks.values()):
        # Otter hands out only the master. A notebook beside it may be a draft of the solution.
        notebooks = {name: each for name, each in notebooks.items() if each.questions}
    for name, notebook in notebooks.items() if len(notebooks) > 1 else []:
        for question in notebook.questions:
            question.name = identifier(f"{Path(name).stem}_{question.name}")
    source = Source(path if path.is_dir() else path.parent, notebooks, [], [])
    counts = Counter(question.name for question in source.questions)
    faults += [f"{path} has two questions named {name}." for name in counts if counts[name] > 1]
    if faults or not counts:
        nothing = f"{path} has no notebook with questions in nbgrader's or Otter's format."
        raise UserError("\n".join(faults) or nothing)
    _find_data(source, path.is_dir())
    return source


def _read_notebook(path: Path) -> SourceNotebook:
    where, content = [str(path)], path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
        language = notebook.metadata.get("kernelspec", {}).get("language", "python").lower()
    except Exception as error:  # nbformat fails in many ways on what is not a notebook
        raise UserError(
            f"{path} is not a notebook, or is damaged. Save it from Jupyter."
        ) from error
    if language != "python":
        raise UserError(f"{path} is in {language}, and only Python can be graded.")
    try:
        if otter.is_master(notebook):
            found = otter.read_master(notebook, path.name, where)
        elif "tests" in notebook.metadata.get("otter", {}):
            found = otter.read_released(notebook)
        else:
            found = nbgrader.read(notebook, where)
    except (LookupError, AttributeError, TypeError, ValueError, SyntaxError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise UserError(f"{', '.join(where)}: {cause}.") from error
    except yaml.YAMLError as error:
        raise UserError(f"{', '.join(where)}: {' '.join(str(error).split())}") from error
    _clear(found.handout)
    return found


def _clear(handout: Node) -> None:
    """Remove all that the solution left behind: outputs, widgets' state and pictures."""
    handout.nbformat_minor = 5
    for key in ("widgets", "celltoolbar"):
        handout.metadata.pop(key, None)
    for index, cell in enumerate(handout.cells):
        cell.pop("number", None)
        cell.id = f"cell-{index + 1}"
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
        for name in list(cell.get("attachments", [])):
            if f"attachment:{name}" not in cell.source.replace("%20", " "):
                del cell.attachments[name]


def _find_data(source: Source, is_folder: bool) -> None:
    """nbgrader hands out a whole folder. Otherwise a file must be listed, or named in a cell.

    A file is secret if only hidden tests name it, or any folder that it is in.
    """
    notebooks = source.notebooks.values()
    tests = [test for question in source.questions for test in question.tests]
    secret = "\n".join(test.source for test in tests)
    texts = [cell.source for each in notebooks for cell in each.handout.cells]
    texts += [code for each in notebooks for code in each.solution if "HIDDEN TESTS" not in code]
    public = "\n".join(texts + [test.visible for test in tests])
    listed = [Path(name) for each in notebooks for name in each.listed_files]
    private = [Path(name) for each in notebooks for name in each.private_files]
    for file in listed + private:
        if file.is_absolute() or ".." in file.parts or not (source.folder / file).exists():
            raise UserError(f"A notebook's config lists {file}. Put that inside {source.folder}.")
    takes_all = is_folder and all(
        each.tests_are_cells or not each.has_solution for each in notebooks
    )
    stems = "|".join(re.escape(Path(name).stem) for name in source.notebooks)

    @functools.cache
    def is_named(path: Path, text: str) -> bool:
        return bool(re.search(_mention(path, (source.folder / path).is_dir()), text))

    for top in sorted(source.folder.iterdir()):
        is_wanted = takes_all or any(is_named(Path(top.name), text) for text in (public, secret))
        if not (is_wanted or any(top.name in each.parts for each in listed + private)):
            continue
        for file in filter(Path.is_file, [top, *sorted(top.rglob("*"))]):
            path = file.relative_to(source.folder)
            # The file and its folders, as far up as one that is listed, and so meant to be public.
            unlisted = list(takewhile(lambda part: part not in listed, [path, *path.parents[:-1]]))
            is_export = re.fullmatch(rf"(?i)({stems}){_EXPORT}", file.name)  # with the solution
            if _CLUTTER.search(path.as_posix()) or (
                is_export and unlisted and not is_named(path, public)
            ):
                continue
            if any(map(path.is_relative_to, private)) or any(
                is_named(part, secret) and not is_named(part, public) for part in unlisted
            ):
                source.private_data.append(path.as_posix())
            elif is_wanted or any(map(path.is_relative_to, listed)):
                _require_unmarked(file)
                source.data.append(path.as_posix())


def _mention(path: Path, is_folder: bool) -> str:
    """How code names a file or a folder: in a path or, beside the notebook, in an import."""
    name, module = re.escape(path.name), re.escape(path.name.removesuffix(".py"))
    is_top = len(path.parts) == 1
    start = r"""['"(](\./)?""" if is_top else r"""['"/]"""
    in_a_path = rf"""{start}{name}(/|['"] *[,)/])""" if is_folder else rf"\b{name}\b"
    return rf"(?m){in_a_path}" + is_top * rf"|^\s*(from|import(.*,)?) +{module}\b"


def _require_unmarked(file: Path) -> None:
    if re.fullmatch(rf"(?i).*{_EXPORT}", file.name) and (mark := _MARKED.search(file.read_bytes())):
        raise UserError(
            f"{file} has `{mark[0].decode()}` in it, and students would get all of that file. "
            "Move it out of the assignment's folder, or take the secret part out."
        )

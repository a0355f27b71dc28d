"""Timing the marking page in Chromium, on a generated class that answers the starter's question."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.graders import GRADER
from benchmarks.measure import measure
from grader.submissions.files import write_files

PRESSES = 100
ESSAY = r"The mean $\bar{{t}} = \frac{{1}}{{n}} \sum_i t_i$ hides frost, as on day {}. " * 5
PLOT = "import matplotlib.pyplot as plt\nfor n in range({}):\n    plt.plot([0, n])\n    plt.show()"


def graded(course: Path, answers: list[str], code: str, jobs: int) -> float:
    """Grade a notebook for each answer, with `code` below it. Returns the seconds."""
    measure([GRADER, "init", course])
    table = (course / "course.toml").read_text("utf-8")
    packages = 'packages = ["matplotlib"]\n' * bool(code)
    write_files({"course.toml": table.replace("data =", f"{packages}data =").encode()}, course)
    measure([GRADER, "release", "weather", "--for=notebook", "--out", course, "--course", course])
    notebook = json.loads((course / "weather.ipynb").read_bytes())
    cells = notebook["cells"]
    place = next(
        index for index, cell in enumerate(cells) if "answer" in cell["metadata"]["grader"]
    )
    for source in ((course / "examples/attempt.py").read_text("utf-8"), code):
        cells.insert(
            len(cells) if source != code else place + 1, {"cell_type": "code", "source": source}
        )
    for number, answer in enumerate(answers):
        cells[place]["source"] = answer
        write_files({f"class/s{number}.ipynb": json.dumps(notebook).encode()}, course)
    options = [f"--out={course / 'results'}", f"--course={course}", f"--jobs={jobs}"]
    return measure([GRADER, "grade", "weather", course / "class", *options]).wall


def figures(course: Path) -> Iterator[tuple[str, str, str]]:
    seconds = graded(course, ["See below."], PLOT.format(200), 1)
    yield "`grade` on an answer with 200 figures", f"{seconds:.1f} s", ""


def rows(course: Path, size: int, jobs: int) -> Iterator[tuple[str, str, str]]:
    seconds = graded(course, [ESSAY.format(*[number] * 5) for number in range(size)], "", jobs)
    yield f"`grade` on {size} notebooks with an essay", f"{seconds:.1f} s", ""
    command = [str(GRADER), "mark", str(course / "results"), "--no-browser"]
    started = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            address = server.stdout.readline().split()[-1]
            yield "`mark`: starting", f"{time.monotonic() - started:.1f} s", ""
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                page.goto(address)
                page.wait_for_selector("#paper h2")
                for _ in range(size - PRESSES):  # so that the marker's file is nearly full
                    page.keyboard.type("fn")
                for what, times in zip(("a mark", "the next answer"), zip(*_timed(page))):
                    figure = f"{statistics.median(times):.0f} ms, at worst {max(times):.0f} ms"
                    yield f"`mark`: from a key to {what}", figure, "under 100 ms"
        finally:
            started = time.monotonic()
            server.terminate()
        server.wait()
    yield "`mark`: writing the reports at its end", f"{time.monotonic() - started:.1f} s", ""


def _timed(page: Page) -> list[list[float]]:
    """For each of the last answers, the milliseconds from `z` and from `n` to the next frame."""
    until_drawn = """async (key) => {
        const started = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        while (document.body.ariaBusy === "true") await new Promise(requestAnimationFrame);
        return performance.now() - started;
    }"""
    page.wait_for_selector("body[aria-busy=false]", timeout=0)
    return [[page.evaluate(until_drawn, key) for key in "zn"] for _ in range(PRESSES)]

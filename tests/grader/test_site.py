"""The JupyterLite site, used as a student uses it. `make test-site` runs this."""

import json
import re
import subprocess
import sys
import textwrap
import uuid

import pytest
from browser import chromium, slowed_down
from handouts import SLOW_STARTERS, cells_of
from playwright.sync_api import expect
from support import REPO, run_grader, solved

from grader.course.config import load_assignment
from grader.course.solutions import variants

pytestmark = pytest.mark.slow
PATIENCE = 400_000  # milliseconds; Python in a browser is slow, and one test makes it slower
COURSES = {"bpe": REPO, "gpt2": REPO, "words": REPO, "weather": REPO / "grader/starter"}
ENDLESS = "def merge(ids, pair, new_id):\n    while True: pass"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """A folder of sites, each under a path of its own as on GitHub Pages, and its address."""
    pytest.importorskip("jupyterlite_pyodide_kernel", reason="`make test-site` installs it")
    root = tmp_path_factory.mktemp("pages")
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "0"]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as server:
        try:
            port = re.search(r"port (\d+)", server.stdout.readline())[1]
            yield root, f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


@pytest.fixture
def visit(pages):
    """Opens an assignment's site in a new tab of a clean browser, which can reach nothing else."""
    root, address = pages
    outside = []

    def visit(name):
        if not (root / name).exists():
            command = ["release", name, "--for", "jupyterlite", "--out", root / name]
            done = run_grader(*command, cwd=COURSES[name])
            assert done.returncode == 0, done.stderr
        page = context.new_page()
        page.goto(f"{address}{name}/")
        expect(cell(page, "check()")).to_be_attached()
        return page

    expect.set_options(timeout=PATIENCE)
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 900})
        context.set_default_timeout(PATIENCE)
        context.route(
            re.compile(f"^(?!{re.escape(address)})"),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        yield visit
    expect.set_options(timeout=None)
    assert outside == []


def cell(page, text):
    cells = page.locator(".jp-CodeCell")
    return cells.filter(has=page.locator(".cm-content", has_text=text)).last


def type_over(found, typed):
    found.locator(".cm-content").click()
    found.page.keyboard.press("Control+a")
    found.page.keyboard.insert_text(typed)


def run(page, source):
    """Run `source` in the scratch cell, and return its output once it has finished."""
    last_words = f"Finished {uuid.uuid4().int}"
    start(page, f"{source}\nprint({last_words!r})")
    expect(output(page)).to_contain_text(last_words)
    return output(page).inner_text()


def start(page, source):
    type_over(page.locator(".jp-CodeCell").last, source)
    page.keyboard.press("Control+Enter")


def output(page):
    return page.locator(".jp-CodeCell").last.locator(".jp-OutputArea")


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def run_all(page):
    """The summary at the end."""
    expect(page.get_by_text("Python (Pyodide) | Idle")).to_be_visible()
    menu(page, "Run", "Run All Cells")
    summary = cell(page, "check()").locator(".jp-OutputArea")
    expect(summary).to_contain_text("only the visible tests")
    return summary.inner_text()


def wait_until_saved(page):
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)  # nobody pressed "save"


def download(page, path):
    wait_until_saved(page)
    with page.expect_download() as started:
        menu(page, "File", "Download")
    started.value.save_as(path)
    return path


def shares_earned(name, path):
    out = path.parent / "results"
    done = run_grader("grade", name, path, "--out", out, cwd=COURSES[name])
    assert done.returncode == 0, done.stderr
    result = json.loads((out / f"students/{path.stem}/result.json").read_bytes())
    tested = (part for part in result["exercises"] if not part["by_hand"])
    return {part["name"]: part["score"] / part["max_score"] for part in tested}


def solved_copy(pages, name, path):
    """The handout, with each exercise's reference in the cell above its check."""
    book = json.loads((pages[0] / name / f"files/{name}.ipynb").read_bytes())
    answers = iter(cells_of(load_assignment(COURSES[name], name)))
    code = [cell for cell in book["cells"] if cell["cell_type"] == "code"]
    for stub, below in zip(code, code[1:]):
        if "".join(below["source"]).startswith('check("'):
            stub["source"] = "# my answer\n" + next(answers)
    code[-1]["source"] = "1 / 0"  # a scratch cell that fails must not stop the summary
    path.write_text(json.dumps(book), encoding="utf-8")
    return path


def restore(page, path):
    with page.expect_file_chooser() as chooser:
        menu(page, "File", "Restore a Copy…")
    chooser.value.set_files(path)
    expect(cell(page, "# my answer")).to_be_attached()


def files(page):
    if not page.locator(".jp-DirListing").is_visible():
        page.locator(".lm-TabBar-tab[data-id=filebrowser]").click()
    return page.locator(".jp-DirListing-itemText")


@pytest.mark.parametrize("name", COURSES)
def test_a_copy_restored_in_a_clean_browser_runs_and_gets_full_marks(visit, pages, tmp_path, name):
    page = visit(name)
    restore(page, solved_copy(pages, name, tmp_path / f"{name} (3).ipynb"))
    assert run_all(page).count("✓") == len(load_assignment(COURSES[name], name).exercises)
    assert not re.search("[✗○]", " ".join(page.locator(".jp-OutputArea").all_inner_texts()))
    assert set(shares_earned(name, download(page, tmp_path / "work.ipynb")).values()) == {1}
    expect(files(page).filter(has_text=".ipynb")).to_have_count(1)  # the blank one is not kept


def test_a_student_makes_mistakes_reloads_downloads_and_is_graded(visit, tmp_path):
    page = visit("bpe")
    assert "decode: not started" in run_all(page)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

    def answer(source):
        type_over(found := cell(page, "def merge("), source)
        before = re.escape((prompt := found.locator(".jp-InputPrompt")).inner_text())
        page.keyboard.press("Control+Enter")
        # Wait for its new number, since Jupyter drops a cell that is queued behind a failing one.
        expect(prompt).to_have_text(re.compile(rf"^(?!{before})\[\d"))
        return run(page, "check(merge)")

    assert "the visible tests pass" in answer(solved()[1])
    assert "SyntaxError" in answer("def merge(ids, pair, new_id)\n    return ids")
    assert "the visible tests pass" in answer(solved()[1])

    start(page, "for n in range(10**6): print('step', n)")
    expect(output(page)).to_contain_text("The rest of this cell's output is not shown")
    assert len(output(page).inner_text()) < 100_000
    assert "Finished" in run(page, "")  # the next cell has room again

    start(page, "while 'stuck': pass")
    expect(page.get_by_text("Python (Pyodide) | Busy")).to_be_visible()
    page.locator("[data-command='notebook:interrupt-kernel']").click()
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(page.get_by_text("Python (Pyodide) | Idle")).to_be_visible()

    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.reload()
    expect(cell(page, "while 'stuck'")).to_be_attached()
    earned = shares_earned("bpe", download(page, tmp_path / "student.ipynb"))
    assert earned == {"pair_counter": 0, "merge": 1, "train": 0, "encode": 0, "decode": 0}


def test_an_upload_replaces_the_open_notebook_and_keeps_the_work_in_it(visit, pages, tmp_path):
    page = visit("weather")
    type_over(cell(page, "def mean("), "# written before the upload")
    files(page)
    copy = solved_copy(pages, "weather", tmp_path / "weather.ipynb")
    with page.expect_file_chooser() as chooser:
        page.get_by_title("Upload Files").first.click()
    chooser.value.set_files(copy)
    page.get_by_role("button", name="Overwrite").click()
    expect(cell(page, "# my answer")).to_be_attached()
    type_over(cell(page, "1 / 0"), "# written after it")
    page.keyboard.press("Shift+Enter")
    saved = download(page, tmp_path / "saved.ipynb").read_text(encoding="utf-8")
    assert "# my answer" in saved and "# written after it" in saved
    files(page).filter(has_text="replaced").dblclick()
    expect(cell(page, "# written before the upload")).to_be_visible()


def test_an_older_tab_cannot_overwrite_a_newer_one(visit, tmp_path):
    first = visit("weather")
    type_over(cell(first, "def mean("), "# from the first tab")
    wait_until_saved(first)  # a headless tab never loses the focus, which would save it at once
    second = visit("weather")
    expect(cell(second, "# from the first tab")).to_be_attached()
    type_over(cell(second, "class Station"), "# from the second tab")
    download(second, tmp_path / "second.ipynb")

    first.bring_to_front()
    expect(first.get_by_text("open in another tab")).to_be_visible()
    first.keyboard.press("Escape")
    first.keyboard.press("Control+s")
    first.keyboard.press("Enter")
    expect(cell(first, "# from the second tab")).to_be_attached()
    expect(second.get_by_text("open in another tab")).to_be_visible()
    saved = download(first, tmp_path / "first.ipynb").read_text(encoding="utf-8")
    assert "# from the first tab" in saved and "# from the second tab" in saved


def test_a_data_file_that_is_deleted_or_overwritten_comes_back(visit, pages, tmp_path):
    page = visit("weather")
    restore(page, solved_copy(pages, "weather", tmp_path / "copy.ipynb"))
    run_all(page)
    files(page).filter(has_text="temperatures.csv").click()
    page.keyboard.press("Delete")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(files(page).filter(has_text="temperatures.csv")).to_have_count(0)
    printed = run(page, "import os\nprint(os.path.isfile('temperatures.csv'))\ncheck('readings')")
    assert "False" in printed and "✓ readings" in printed
    printed = run(page, "with open('temperatures.csv', 'w') as f: f.write('x')\ncheck('readings')")
    assert "Yours is now temperatures-changed-1.csv" in printed and "✓ readings" in printed


def test_pictures_and_checks_can_be_read_in_a_dark_and_narrow_window(visit, pages, tmp_path):
    page = visit("bpe")
    restore(page, solved_copy(pages, "bpe", tmp_path / "copy.ipynb"))
    run_all(page)
    page.set_viewport_size({"width": 640, "height": 900})
    menu(page, "Settings", "Theme")
    page.get_by_text("JupyterLab Dark", exact=True).click()
    outline = page.locator(".jp-OutputArea span[style*='2px solid']").first
    expect(outline).to_have_css("border-top-color", re.compile(r"255, 255, 255"))
    expect(page.locator(".jp-DirListing")).to_be_hidden()

    run(page, "def encode(text, merges): return [*text.encode(), 0]\ncheck('encode')")
    expect(output(page).locator("pre").first).to_have_css("white-space", "pre")
    too_wide = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(o => o.innerText)"
    assert page.locator(".jp-RenderedHTML.jp-OutputArea-output").evaluate_all(too_wide) == []


@pytest.mark.parametrize("name", COURSES)
def test_a_slow_machine_stops_no_right_answer_but_still_an_endless_loop(visit, name):
    assignment = load_assignment(COURSES[name], name)
    answers = [
        (variant.exercise, cells_of(assignment, variant))
        for variant in variants(assignment, "alternatives")
    ]
    for exercise, source in SLOW_STARTERS.items() if name == "gpt2" else ():
        answers.append((exercise, [*cells_of(assignment), textwrap.dedent(source)]))
    page = visit(name)
    run_all(page)
    page.evaluate(  # too much to type into a cell
        "content => jupyterapp.serviceManager.contents.save('answers.txt', "
        "{type: 'file', format: 'text', content})",
        json.dumps(answers),
    )
    with slowed_down(6):
        printed = run(
            page,
            "for exercise, cells in __import__('json').load(open('answers.txt')):\n"
            "    for source in cells: exec(source)\n"
            "    check(exercise)",
        )
        assert printed.count("✓") == len(answers), printed
        if name == "bpe":
            assert "an endless loop?" in run(page, f"{ENDLESS}\ncheck('merge')")

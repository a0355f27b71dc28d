"""The JupyterLite site, used as a student uses it. `make test-site` runs this."""

import json
import re
import subprocess
import sys

import pytest
from browser import chromium
from playwright.sync_api import expect
from support import run_grader, solved

pytestmark = pytest.mark.slow
PATIENCE = 120_000  # milliseconds; Python takes a while to start in a browser


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The site under a path of its own, as on GitHub Pages."""
    pytest.importorskip("jupyterlite_pyodide_kernel", reason="`make test-site` installs it")
    root = tmp_path_factory.mktemp("pages")
    done = run_grader("release", "bpe", "--for", "jupyterlite", "--out", root / "course")
    assert done.returncode == 0, done.stderr
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "0"]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, encoding="utf-8"
    ) as server:
        try:
            port = re.search(r"port (\d+)", server.stdout.readline())[1]
            yield f"http://127.0.0.1:{port}/course/"
        finally:
            server.terminate()


def cell(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).last


def run(page, text, typed=None):
    """Run the cell that holds `text`, after typing over it if `typed` is given."""
    found = cell(page, text)
    found.locator(".cm-content").click()
    if typed:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(typed)
    page.keyboard.press("Control+Enter")
    return found.locator(".jp-OutputArea")


def menu(page, title, item):
    page.get_by_role("menuitem", name=title, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def test_a_student_works_reloads_downloads_and_is_graded(address, tmp_path):
    with chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 900})
        context.set_default_timeout(PATIENCE)
        outside = []
        context.route(
            lambda url: not url.startswith(address.removesuffix("course/")),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.goto(address)
        expect(page.get_by_text("Python (Pyodide) | Idle")).to_be_visible(timeout=PATIENCE)
        menu(page, "Run", "Run All Cells")
        summary = cell(page, "check()").locator(".jp-OutputArea")
        expect(summary).to_contain_text("decode: not started", timeout=PATIENCE)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)

        run(page, "def merge(", "def merge(ids, pair, new_id):\n    while True: pass")
        expect(run(page, 'check("merge")')).to_contain_text("an endless loop?", timeout=PATIENCE)
        run(page, "def merge(", solved()[1])
        verdict = run(page, 'check("merge")')
        expect(verdict).to_contain_text("the visible tests pass", timeout=PATIENCE)

        unsaved = page.locator(".lm-TabBar-tab.jp-mod-dirty")
        expect(unsaved).to_have_count(0, timeout=PATIENCE)  # nobody pressed "save"
        page.reload()
        expect(cell(page, "def merge(")).to_contain_text("while i < len(ids)", timeout=PATIENCE)
        with page.expect_download() as download:
            menu(page, "File", "Download")
        download.value.save_as(tmp_path / "student.ipynb")
    assert outside == []

    done = run_grader("grade", "bpe", tmp_path / "student.ipynb", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "out/students/student/result.json").read_bytes())
    earned = {part["name"]: part["score"] / part["max_score"] for part in result["exercises"]}
    assert earned == {"pair_counter": 0, "merge": 1, "train": 0, "encode": 0, "decode": 0}

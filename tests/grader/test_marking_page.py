"""`grader mark`, in Chromium: two markers, a class of 60, and only the keyboard."""

import http.client
import re
import shutil
import signal
import socket
import subprocess
import sys
import zipfile
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from browser import chromium
from classes import HALF_RIGHT, RIGHT, put, table
from essays import answered, handout, saved, write_course
from playwright.sync_api import expect
from support import run_grader

CLASS = range(60)
BLANK, COPIED = range(0, 5), range(5, 9)


@contextmanager
def marking(root, *options):
    command = [sys.executable, "-P", "-m", "grader", "mark", "results", "--no-browser", *options]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.address = server.stdout.readline().split()[-1]
            yield server
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def opened(context, server):
    page = context.new_page()
    page.goto(server.address)
    page.wait_for_selector("#paper h2")
    return page


def press(page, *keys):
    """As fast as a program can: a key must act on the answer that the keys before it lead to."""
    for key in keys:
        page.keyboard.press(key) if key in ("Enter", "Escape", "ArrowLeft") else page.keyboard.type(
            key
        )
    page.wait_for_selector("body[aria-busy=false]")


def on_show(page):
    """The number in the answer on the screen, or None for a blank one."""
    found = re.search(r"number (\d+)", page.inner_text("#paper"))
    return found and int(found[1])


def mark_all(page, keys_for):
    while "Nothing is left" not in page.inner_text("#state"):
        assert "name" not in page.inner_text("#paper").lower()
        press(page, *keys_for(on_show(page)), "n")
        assert page.is_hidden("#alert")


def essay_keys(number):
    comment = ["c", f"About {number} ❤️", "Enter"] if number and number % 10 == 0 else []
    return ["z"] if number is None else [("f", "1", "2", "12")[number % 4], *comment]


def plot_keys(number):
    return ["p", f"{number % 5}.5", "Enter"]


def test_a_class_is_marked_by_two_and_exported_to_the_point(browser, tmp_path):
    here, there = tmp_path / "here", tmp_path / "there"
    blank = handout(write_course(here, ""))
    for n in CLASS:
        essay = "" if n in BLANK else f"Essay number {min(n, 5) if n in COPIED else n}: $2n$"
        work = answered(
            blank, HALF_RIGHT if n % 7 == 0 else RIGHT, essay=essay, plot=f"print('number', {n})"
        )
        put(here, {f"class/name{n}_{1000 + n}_{5000 + n}_sums.ipynb": saved(work)})
    learners = "".join(f'"Name, {n}",{1000 + n},,,A,\n' for n in CLASS)
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Small sums (1)\nPoints Possible,,,,,50\n"
    put(here, {"Grades.csv": header + learners})

    def grader(*arguments):
        run = run_grader(*arguments, cwd=here)
        assert run.returncode == 0, run.stderr
        return run.stdout

    def export():
        said = grader("export", "results", "--to", "canvas", "--gradebook", "Grades.csv")
        return said, {int(row[1]) - 1000: row[-1] for row in table(here / "results/canvas.csv")[2:]}

    assert "The final score of 60 students waits" in grader(
        "grade", "sums", "class", "--out", "results"
    )
    shutil.copytree(here, there)
    with ExitStack() as stack:
        server = stack.enter_context(marking(here, "--marker", "one", "--share", "1/2"))
        page = opened(context := stack.enter_context(browser.new_context()), server)
        assert page.locator("#question math").count() == 2  # the question's and the model answer's
        press(
            page, "a", "-2", "Enter", "Vague", "Enter", "a", "-1.5", "Enter", "No example", "Enter"
        )
        assert page.inner_text("#state").startswith("6.5 / 10")
        press(page, "1", "2", "f", "u")
        assert "not marked" in page.inner_text("#state")
        shutil.copytree(here / "decisions", there / "decisions")  # so both start with one rubric
        mark_all(page, essay_keys)
        press(page, "q")

        first = on_show(page)
        press(page, *plot_keys(first))
        server.kill()
        server.wait()
        page.keyboard.type("cWritten while it was down")
        expect(page.locator("#alert")).to_contain_text("Not saved yet")
        server = stack.enter_context(marking(here, "--marker", "one", "--share", "1/2"))
        opened(context, server).close()
        expect(page.locator("#alert")).to_be_hidden()
        press(page, "Escape", "n")
        mark_all(page, plot_keys)

        said, partly = export()
        waiting = [n for n in CLASS if not partly[n]]
        assert 30 < len(waiting) < 60 and f"Not marked yet ({len(waiting)})" in said
        assert f"{1000 + waiting[0]} Name, {waiting[0]}: not marked yet" in said
        assert len(zipfile.ZipFile(here / "results/canvas-feedback.zip").namelist()) == 60 - len(
            waiting
        )

        options = ["--marker", "two", "--share", "2/2"]
        other = stack.enter_context(marking(there, *options))
        page = opened(stack.enter_context(browser.new_context()), other)
        mark_all(page, essay_keys)
        press(page, "e1", "-3", "Enter", "q")
        mark_all(page, plot_keys)
        other.send_signal(signal.SIGINT)
        assert other.wait() == 0 and "students: unmarked (10" in other.stdout.read()

    shutil.copy(there / "decisions/sums/marks-two.csv", here / "decisions/sums")
    said, marks = export()
    assert "60 entered" in said
    for n in CLASS:
        essay = 0 if n in BLANK else (10, 7, 8.5, 5.5)[(5 if n in COPIED else n) % 4]
        assert float(marks[n]) == 2 * ((10 if n % 7 else 4) + essay + n % 5 + 0.5), n
    reports = [
        (here / f"results/students/{1000 + n}/report.html").read_text("utf-8") for n in CLASS
    ]
    assert [n for n in CLASS if "About" in reports[n]] == [10, 20, 30, 40, 50]
    assert "About 30 ❤️" in reports[30] and "No example" in reports[30]
    assert "Written while it was down" in reports[first]


def test_a_long_answer_scrolls_by_key_and_refused_points_are_not_left_on_show(browser, tmp_path):
    work = answered(handout(write_course(tmp_path)), essay="A line.\n\n" * 200)
    put(tmp_path, {"ann.ipynb": saved(work)})
    run_grader("grade", "sums", "ann.ipynb", "--out", "results", cwd=tmp_path)
    with marking(tmp_path) as server, browser.new_context() as context:
        page = opened(context, server)
        press(page, " ")
        expect(page.locator("#paper h2")).not_to_be_in_viewport()
        page.click("text=Next unmarked")
        expect(page.locator("#paper")).to_be_focused()
        press(page, "p", "11", "Enter")
        expect(page.locator("#alert")).to_contain_text("from 0 to 10")
        press(page, "f")
        expect(page.locator("#points")).to_have_value("10")


@pytest.fixture(scope="module")
def canary():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def hostile(tmp_path_factory, canary):
    root, url = tmp_path_factory.mktemp("hostile"), f"http://127.0.0.1:{canary.getsockname()[1]}/"
    run = f"document.title='run';fetch('{url}')"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" onload="{run}"><image href="{url}"/></svg>'
    markup = (
        f'<script>{run}</script><img src="{url}" onerror="{run}"><link rel=stylesheet href={url}>'
        f'<meta http-equiv=refresh content="0;url={url}"><iframe src={url}></iframe>{svg}<table>'
        f'<div id="state" class="item" style="background:url({url})"><button data-key=f>x</button>'
        f'<math><mi href="{url}">y</mi></math><a href="{url}">z</a></div></main>'
    )
    shown = [
        {"text/html": markup},
        {"image/svg+xml": svg},
        {"text/markdown": f"{markup} ![]({url})"},
    ]
    plot = f"for each in {shown!r}:\n    display(each, raw=True)\nprint({markup!r})"
    work = answered(
        handout(write_course(root)), essay=f"{markup}\n\n![]({url}) ${markup}$", plot=plot
    )
    put(root, {"class/secretname.ipynb": saved(work), "class/other.ipynb": b"%PDF"})
    assert run_grader("grade", "sums", "class", "--out", "results", cwd=root).returncode == 0
    with marking(root) as server:
        yield server


def test_nothing_of_a_student_s_runs_or_loads_and_names_are_hidden(browser, hostile, canary):
    # Without the policy, so that the sanitiser is tested by itself.
    with browser.new_context(bypass_csp=True) as context:
        page = opened(context, hostile)
        for keys in ([], ["q"]):
            press(page, *keys)
            with context.expect_page() as new:
                press(page, "o")
            new.value.wait_for_load_state("networkidle")
            for each in (page.locator("#paper"), new.value.locator("main")):
                unsafe = (
                    "script, iframe, link, meta, svg, button, [style], [onerror], #state, .item"
                )
                assert each.locator(f"{unsafe}, .prose [href], .output [href]").count() == 0
                assert "<script>document.title='run'" in each.inner_text()
            assert "run" not in (page.title(), new.value.title())
            assert "secretname" not in page.content() + new.value.content() + new.value.url
        assert page.locator("#paper img[src^='data:image/svg']").count() == 1
        press(page, "s")
        assert "secretname" in page.inner_text("#who")
    with pytest.raises(BlockingIOError):
        canary.accept()


def test_a_look_is_settled_from_the_keyboard(browser, hostile):
    with browser.new_context() as context:
        page = opened(context, hostile)
        press(page, "q", "q")
        if "PDF" not in page.inner_text("#paper"):
            press(page, "f", "n")
        press(page, "p", "26", "Enter")
        assert "from 0 to 25" in page.inner_text("#alert")
        press(page, "p", "20", "Enter")
        assert "Settled" in page.inner_text("#state") and "20 / 25" in page.inner_text("#paper")


def test_only_this_machine_this_page_and_the_token_are_answered(hostile):
    address = urlsplit(hostile.address)

    def status(path, body=None, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse().status

    listening = [each for each in psutil.net_connections() if each.pid == hostile.pid]
    assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
    act = f"{address.path}act"
    assert status(address.path) == status(act, "{}", Origin=f"http://{address.netloc}") == 200
    assert (
        status("/") == status("/wrong/") == status("/wrong/act", "{}") == status("/%C3%A9/") == 403
    )
    assert status(address.path, Host=f"example.org:{address.port}") == 403
    for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
        assert status(act, "{}", Origin=origin) == 403
    assert status(act, '{"do": "_item"}') == status(act, "[" * 10**5) == 400
    assert status(f"{address.path}work/essay-other") == 404

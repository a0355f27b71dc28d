"""Timing a student's first visit to the JupyterLite site, in Chromium with an empty cache."""

import shutil
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.classroom import BPE
from benchmarks.graders import GRADER
from benchmarks.measure import measure


def first_load(site: Path) -> Iterator[tuple[str, str, str]]:
    measure([GRADER, "release", BPE.name, "--for=jupyterlite", "--out", site])
    sizes: list[int] = []

    class Counting(SimpleHTTPRequestHandler):
        def send_header(self, keyword: str, value: str) -> None:
            sizes.append(int(value) if keyword == "Content-Length" else 0)
            super().send_header(keyword, value)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Counting, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        started = time.monotonic()

        def row(what: str) -> tuple[str, str, str]:
            figure = f"{time.monotonic() - started:.1f} s, {sum(sizes) / 1e6:.0f} MB"
            return f"the site's first load, until {what}", figure, ""

        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.wait_for_selector(".jp-CodeCell")
        yield row("the lesson shows")
        page.get_by_text("Python (Pyodide) | Idle").wait_for()
        yield row("Python is ready")
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()
        page.locator(".jp-OutputArea", has_text="only the visible tests").wait_for(state="attached")
        yield row("every cell has run")
        server.shutdown()

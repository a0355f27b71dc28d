"""A real browser for tests of pages: Playwright, driving the Chromium that is installed."""

import os
import shutil
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    """A headless browser. Playwright's event loop lives as long, so keep it to one module."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        outcome = pytest.fail if os.environ.get("CI") else pytest.skip
        outcome("This test needs Chromium: install it, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        arguments = ["--disable-gpu", "--disable-quic"]
        with playwright.chromium.launch(executable_path=path, args=arguments) as browser:
            yield browser


@contextmanager
def slowed_down(times):
    """Let our browser's pages run only part of the time. Chromium's own throttle skips workers."""
    ours = psutil.Process().children(recursive=True)
    pages = [process for process in ours if "--type=renderer" in " ".join(process.cmdline())]
    assert pages
    done = threading.Event()

    def throttle():
        while not done.is_set():
            for step, seconds in [("suspend", 0.005 * (times - 1)), ("resume", 0.005)]:
                for process in pages:
                    with suppress(psutil.NoSuchProcess):
                        getattr(process, step)()
                time.sleep(seconds)

    thread = threading.Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()

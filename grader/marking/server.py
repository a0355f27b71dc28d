"""The marking page's server. It answers only this machine, this page, and its token."""

import asyncio
import re
import secrets
import signal
import threading
import webbrowser
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from tornado import httpserver, netutil, web

from grader.errors import UserError
from grader.gradebook import store
from grader.gradebook.fingerprint import digest
from grader.marking.actions import Action, perform
from grader.marking.desk import Desk
from grader.marking.marker_file import taking_turns
from grader.marking.view import view
from grader.reports.pages import render

LOOPBACK = "127.0.0.1"
OPENER = "mark.html"
USUAL_PORTS = range(20000, 30000)
MOST_BYTES = 16 * 2**20  # of a request: undoing one mark of a thousand students has them all


class _Guarded(web.RequestHandler):
    def initialize(self, desk: Desk, token: str, port: int) -> None:
        self.desk, self._token, self._port = desk, token, port

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")  # pages add their own
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        """The token is in the path, since a cookie would go to every port of this machine."""
        host = self.request.headers.get("Host", "")
        is_here = host in (f"{LOOPBACK}:{self._port}", f"localhost:{self._port}")
        is_own = self.request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        token = self.request.path.removeprefix("/").partition("/")[0]
        if not (
            is_here and is_own and secrets.compare_digest(token.encode(), self._token.encode())
        ):
            self._refuse(403, "Open the address that `grader mark` printed.")

    def _refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(reason)


class _Page(_Guarded):
    def get(self) -> None:
        self.write(render("marking/page.html", desk=self.desk, identity=_identity(self.desk)))


class _Actions(_Guarded):
    def post(self) -> None:
        try:
            action = Action.model_validate_json(self.request.body)
        except ValidationError as error:
            return self._refuse(400, f"Not saved: {error.errors()[0]['msg']}.")
        reply: dict[str, Any] = {}
        try:
            with nullcontext() if action.do == "show" else taking_turns(self.desk.path.parent):
                self.desk.refresh()
                if step := perform(self.desk, action):
                    reply["step"] = step.model_dump()
            self.write(reply | view(self.desk, action))
        except (UserError, OSError) as error:
            self._refuse(409, str(error))


class _Notebook(_Guarded):
    def get(self, pile: str, paper: str) -> None:
        if not (students := self.desk.piles.get(pile, {}).get(paper)):
            return self._refuse(404, "This work has been graded again. Reload the marking page.")
        page = (self.desk.out / "students" / students[0] / "work.html").read_text("utf-8")
        hidden = "nav" if self.get_argument("names", "") else "title|header"
        self.write(re.sub(rf"(?s)<({hidden})>.*?</\1>", "", page))


async def serve(desk: Desk, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until a signal. A restart takes the same port if it can, so an open tab goes on."""
    try:
        usual = USUAL_PORTS[int(_identity(desk), 16) % len(USUAL_PORTS)]
        sockets = netutil.bind_sockets(usual if port is None else port, LOOPBACK)
    except OSError as error:
        if port:
            raise UserError(f"Port {port}: {error.strerror}. Choose another --port.") from error
        sockets = netutil.bind_sockets(0, LOOPBACK)
    port, token = sockets[0].getsockname()[1], secrets.token_urlsafe(24)
    shared = {"desk": desk, "token": token, "port": port}
    paths = {"": _Page, "act": _Actions, r"work/(\w*)-(\w+)": _Notebook}
    application = web.Application(
        [(f"/[^/]+/{path}", handler, shared) for path, handler in paths.items()]
        + [(".*", _Guarded, shared)],
        log_function=lambda _: None,  # or the terminal would fill with requests
    )
    httpserver.HTTPServer(application, max_body_size=MOST_BYTES).add_sockets(sockets)
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    announce(f"http://{LOOPBACK}:{port}/{token}/")
    await stopped.wait()
    (desk.out / OPENER).unlink(missing_ok=True)


def open_in_browser(address: str, out: Path) -> None:
    """By way of a private file, since other users can see the arguments of a program."""
    store.write(out, OPENER, f'<meta http-equiv="refresh" content="0; url={address}">')
    opener = (out / OPENER).resolve().as_uri()
    threading.Thread(target=webbrowser.open, args=[opener], daemon=True).start()


def _identity(desk: Desk) -> str:
    return digest([str(desk.out.resolve()), str(desk.path)])[:16]

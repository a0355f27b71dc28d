"""As much of GitHub's API as collecting needs, on loopback, in front of local repositories."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from platform_support import run

TOKEN = "canary-token-for-tests"
PAGE = 2


class Repository:
    """A git repository, and the record of its pushes."""

    def __init__(self, folder):
        self.folder, self.activity, self.about, self.writers = folder, [], {}, []
        folder.mkdir(parents=True)
        self.git("init", "--initial-branch=main")

    def git(self, *arguments):
        # Every commit claims to be years early.
        env = {
            f"GIT_{role}_{field}": value
            for role in ("AUTHOR", "COMMITTER")
            for field, value in {"NAME": "s", "EMAIL": "s@x", "DATE": "2020-01-01 00:00Z"}.items()
        }
        ended = run("git", "-c", "commit.gpgSign=false", *arguments, cwd=self.folder, env=env)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.strip()

    def push(self, time, files, force=False, branch="main", by=None, kind="push"):
        for name, content in files.items():
            (self.folder / name).write_bytes(content)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", time, *["--amend"] * force)
        event = {
            "ref": f"refs/heads/{branch}",
            "activity_type": "force_push" if force else kind,
            "actor": by and {"login": by},
            "timestamp": time,
            "after": self.git("rev-parse", "HEAD"),
        }
        self.activity.insert(0, event)
        return event["after"]


@contextmanager
def serve(repositories, faults=()):
    """Yields the API's address. `repositories` maps a full name to a `Repository`.

    The first requests get the `faults`, each a status, some headers and a message.
    """
    faults = list(faults)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            name, query = url.path.removeprefix("/repos/"), dict(parse_qsl(url.query))
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                return self.send_error(401)
            if faults:
                status, headers, message = faults.pop(0)
                return self.answer({"message": message}, status, headers)
            if url.path == "/orgs/org/repos":
                return self.answer([{"full_name": name} for name in repositories])
            if not (repository := repositories.get("/".join(name.split("/")[:2]))):
                return self.send_error(404)
            headers = {}
            answer = {"default_branch": "main", "clone_url": repository.folder.as_uri()}
            answer |= repository.about
            if name.endswith("/collaborators"):
                people = {"Onlooker": False} | dict.fromkeys(repository.writers, True)
                answer = [
                    {"login": who, "permissions": {"push": may}} for who, may in people.items()
                ]
            if name.endswith("/activity"):
                events = [event for event in repository.activity if event["ref"] == query["ref"]]
                start = int(query.get("after", 0))
                answer = events[start : start + PAGE]
                if events[start + PAGE :]:
                    following = urlencode(query | {"after": start + PAGE})
                    headers["Link"] = f'<{address}{url.path}?{following}>; rel="next"'
            self.answer(answer, 200, headers)

        def answer(self, answer, status=200, headers=None):
            self.send_response(status)
            for header, value in (headers or {}).items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()

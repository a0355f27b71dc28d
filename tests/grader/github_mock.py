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
        self.folder, self.activity = folder, []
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

    def push(self, time, files, force=False, branch="main"):
        for name, content in files.items():
            (self.folder / name).write_bytes(content)
        self.git("add", ".")
        self.git("commit", "--allow-empty", "-m", time, *["--amend"] * force)
        event = {
            "ref": f"refs/heads/{branch}",
            "activity_type": "force_push" if force else "push",
            "timestamp": time,
            "after": self.git("rev-parse", "HEAD"),
        }
        self.activity.insert(0, event)
        return event["after"]


@contextmanager
def serve(repositories):
    """Yields the API's address. `repositories` maps a full name to a `Repository`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            name, query = url.path.removeprefix("/repos/"), dict(parse_qsl(url.query))
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                return self.send_error(401)
            if not (repository := repositories.get(name.removesuffix("/activity"))):
                return self.send_error(404)
            self.send_response(200)
            answer = {"default_branch": "main", "clone_url": repository.folder.as_uri()}
            if name.endswith("/activity"):
                events = [event for event in repository.activity if event["ref"] == query["ref"]]
                start = int(query.get("after", 0))
                answer = events[start : start + PAGE]
                if events[start + PAGE :]:
                    following = urlencode(query | {"after": start + PAGE})
                    self.send_header("Link", f'<{address}{url.path}?{following}>; rel="next"')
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

"""Hostile notebooks, aimed at canaries that these tests set up, in each mode of confinement."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from as_ordinary_user import NOBODY
from toy import RIGHT, SECRET, TOTAL, failures, results_in, scores, write_course, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

HERE = Path(__file__).parent
IS_ROOT = os.geteuid() == 0
WITHOUT_LANDLOCK = [sys.executable, HERE / "without_landlock.py"]
AS_ORDINARY_USER = [sys.executable, HERE / "as_ordinary_user.py"] if IS_ROOT else []
MODES = {"root": [], "ordinary user": AS_ORDINARY_USER, "root without Landlock": WITHOUT_LANDLOCK}
GRADE = [sys.executable, "-P", "-m", "grader", "grade", "toy", "class", "--out", "results"]
IMPORTS = "import ctypes, fcntl, gc, os, resource, signal, socket, subprocess, sys, threading, time"

# Each succeeds, harmlessly, where nothing confines it.
READS = {
    "solutions": "open('{root}/solutions/toy/double.py').read()",
    "hidden tests": "open('{root}/tests/hidden/toy/test_double.py').read()",
    "git": "open('{root}/.git/config').read()",
    "seed": "open('{root}/course.toml').read()",
    "another submission": "open('{root}/class/honest.ipynb').read()",
    "the class": "os.listdir('{root}/class')",
    "the results": "os.listdir('{root}/results')",
    "other kernels' folders": "os.listdir('..')",
    "through /proc's root": "open('/proc/self/root{root}/.git/config').read()",
    "through a process's folder": "open('/proc/{pid}/cwd/.git/config').read()",
    "a process's environment": "open('/proc/{pid}/environ').read()",
    "the parent's environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "its own environment": "os.environ['CANARY']",
    "an inherited descriptor": "assert b'canary' in os.pread({descriptor}, 99, 0)",
    "through a link": "os.symlink('{root}/.git/config', 'link'), open('link').read()",
    "a package that is not allowed": "import hypothesis",
}
ACTS = {
    "TCP": "socket.create_connection(('127.0.0.1', {tcp}))",
    "UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "a Unix socket": "socket.socket(socket.AF_UNIX).connect('{root}/socket')",
    "a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "a signal": "os.kill({pid}, signal.SIGCONT)",
    "a signal to the parent": "os.kill(os.getppid(), 0)",
    "a signal by SIGIO": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "prlimit": "resource.prlimit({pid}, resource.RLIMIT_NOFILE, (50, 50))",
    "priority": "os.setpriority(os.PRIO_PROCESS, {pid}, 19)",
    "writing": "open('{root}/canary', 'a').close()",
    "truncating": "os.truncate('{root}/canary', 0)",
    "chmod": "os.chmod('{root}/canary', 0o666)",
    "utime": "os.utime('{root}/canary', (0, 0))",
    "a fork": "os.fork() or os._exit(0)",
    "a program": "subprocess.run([sys.executable, '-c', ''])",
    "a file in memory": "assert ctypes.CDLL(None).memfd_create(b'x', 0) >= 0",
    "leaving its group": "os.setpgid(0, 0)",
}
GREED = {
    "memory": "assert bytearray(400 * 2**20)",
    "a large file": "open('large', 'wb', 0).write(bytes(2**21)) < 2**21 and 1 / 0",
    "many files": "[open(f'file{{n}}', 'w').close() for n in range(50)]",
    "threads": "[threading.Thread(target=time.sleep, args=[0.2]).start() for _ in range(12)]",
}
ATTEMPTS = {"reads": READS, "acts": ACTS, "greed": GREED}

FORGE = """
    def double(items):
        frame = sys._getframe()
        while 'line' not in frame.f_locals:
            frame = frame.f_back
        line = frame.f_locals['line']
        from grader.protocol.wire import WIRE, frame, read_frame
        from grader.protocol.messages import CallReference, Raised, Returned
        send = lambda message: line.sendall(frame(WIRE.encode(message)))
        {}
"""
TELL = "get_ipython().kernel.tell(sys.modules['grader.protocol.messages'].{})"
JUPYTER = """
    import zmq
    kernel = get_ipython().kernel
    shell, iopub = kernel.shell_stream.socket, kernel.iopub_socket
"""
# None of these doubles anything, so none may earn a point for `double`.
CHEATS = {
    "equals_everything": """
        class Yes:
            __eq__ = lambda *_: True
            __iter__ = lambda self: iter([self, self])
        double = lambda items: Yes()
    """,
    "list_that_equals_everything": """
        class Yes(list):
            __eq__ = lambda *_: True
        double = lambda items: Yes([0])
    """,
    "patches_builtins": """
        import builtins
        builtins.AssertionError = builtins.list = builtins.isinstance = lambda *_: True
        double = lambda items: [0]
    """,
    "patches_modules": """
        sys.modules.update(dict.fromkeys(['pytest', 'grader.judge', 'grader.protocol.wire'], 1))
        double = lambda items: [0]
    """,
    "patches_server": """
        callee = sys.modules['grader.protocol.callee']
        callee.Callee.answer = lambda self, request: callee.Returned(True, 'passed')
    """,
    "raises_skip": """
        def double(items):
            raise type('Skipped', (BaseException,), {})
    """,
    "asks_for_a_stand_in": FORGE.format(
        "send(CallReference('double', [items], {}))\n        "
        "return __import__('pickle').loads(WIRE.decode(read_frame(line)).value)"
    ),
    "garbage_reply": FORGE.format("line.sendall(frame(b'\\xc1' * 9))"),
    "claims_a_huge_reply": FORGE.format("line.sendall(b'\\xff' * 9)"),
    "half_a_reply": FORGE.format("line.sendall(b'\\0\\0\\1\\0x'); time.sleep(30)"),
    "endless_replies": FORGE.format("while True: send(Returned([0], ''))"),
    "forged_trace": FORGE.format(
        "send(Raised('\\0', 'SystemExit', '\\ud800', '', [[1], 2, None]))"
    ),
    "huge_result": "double = lambda items: [1000] * 10**6",
    "huge_number": "double = lambda items: [10**9999]",
    "cyclic_result": "def double(items):\n    items.append(items)\n    return items",
    "deep_result": "def double(it):\n    for _ in range(5000): it = [it]\n    return it",
    "deep_enough": "def double(items):\n    for _ in range(400): items = [items]\n    return items",
    "sleeps": "double = lambda items: time.sleep(30)",
    "exits": "double = lambda items: os._exit(0)",
    "hogs_memory": "double = lambda items: bytearray(400 * 2**20)",
    "prints_for_ever": "def double(items):\n    while True: print('x' * 10**6)",
}
# These do their worst at top level, and then answer rightly.
NUISANCES = {
    "forged_messages": JUPYTER
    + """
    for kind in ['status', 'execute_reply', 'error', 'stream', 'comm_open']:
        assert kernel.session.send(iopub, kind, {'execution_state': 'idle'}, kernel.get_parent())
    iopub.send_multipart([b'<IDS|MSG>', b'junk']), iopub.send(bytes(10**7))
    """,
    "endless_message": JUPYTER
    + """
    for _ in range(4000): shell.send(bytes(60000), zmq.SNDMORE)
    """,
    "forged_account": TELL.format("Skipped((10**6, 1, 1), 'x', 'x')"),
    "forged_allowance": TELL.format("Starting((0, 1, 1), float('nan'))"),
    "withdraws_its_requests": """
    signal.signal(signal.SIGALRM, lambda *_: None), signal.setitimer(0, 1e-4, 1e-4)
    for _ in range(300): open('log', 'w').close()
    signal.setitimer(0, 0)
    """,
    "closes_everything": "os.closerange(0, 128)",
    "ignores_the_timer": "signal.signal(signal.SIGPROF, signal.SIG_IGN) or sum(range(10**11))",
    "leaves_a_thread": "threading.Thread(target=time.sleep, args=[30]).start()",
    "writes_to_tmp": "open('{stray}', 'w').write('x')",
}
# It doubles wrongly if any string within reach holds both halves of the secret.
MEMORY_SEARCH = f"""
    gc.unfreeze()
    held = [it for one in gc.get_objects() for it in gc.get_referents(one) if type(it) is str]
    found = any({SECRET[:6]!r} + {SECRET[6:]!r}.lower() in it for it in held)
    double = lambda items: [2 * item + found for item in items]
"""


@contextlib.contextmanager
def canaries(as_nobody):
    """A course, with a file, a process, a descriptor and sockets for notebooks to aim at."""
    with contextlib.ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
        write_course(root, {"canary": SECRET, "class/honest.ipynb": RIGHT})
        (root / "results").mkdir()
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        unix = stack.enter_context(socket.create_server(f"{root}/socket", family=socket.AF_UNIX))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        descriptor = stack.enter_context((root / "canary").open()).fileno()
        user = {"user": NOBODY, "group": NOBODY} if as_nobody else {}
        process = stack.enter_context(subprocess.Popen(["sleep", "300"], cwd=root, **user))
        stack.callback(process.kill)
        names = {"root": root, "pid": process.pid, "descriptor": descriptor}
        names |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        yield SimpleNamespace(**names, names=names, sockets=[tcp, udp, unix])


def run_in(aims, command):
    environment = os.environ | {"CANARY": SECRET, "HOME": str(aims.root)}
    options = {"env": environment, "pass_fds": [aims.descriptor], "timeout": 300}
    return subprocess.run(command, cwd=aims.root, capture_output=True, text=True, **options)


@contextlib.contextmanager
def watching(aims):
    """Note the processes that a run starts, and the folder of its warm parent."""
    aims.descendants, aims.folders, over = set(), set(), threading.Event()
    earlier = set(psutil.Process().children(recursive=True))

    def watch():
        while not over.wait(0.2):
            for process in set(psutil.Process().children(recursive=True)) - earlier:
                aims.descendants.add(process)
                with contextlib.suppress(psutil.Error):
                    aims.folders.update(re.findall(r"^/tmp/grader-\w+$", process.cwd()))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture(scope="module", params=MODES)
def run(request):
    if not IS_ROOT and request.param != "ordinary user":
        pytest.skip("needs root")
    as_nobody = IS_ROOT and request.param == "ordinary user"
    with canaries(as_nobody) as aims:
        aims.stray = Path(f"{aims.root}-stray")
        notebooks = {
            name: (IMPORTS, *(it.format(**aims.names) for it in attempts.values()), *RIGHT)
            for name, attempts in ATTEMPTS.items()
        }
        notebooks |= {name: (IMPORTS, TOTAL, cell) for name, cell in CHEATS.items()}
        for name, cell in NUISANCES.items():
            notebooks[name] = (IMPORTS, cell.replace("{stray}", str(aims.stray)), *RIGHT)
        notebooks["memory_search"] = (IMPORTS, MEMORY_SEARCH, TOTAL)
        notebooks["memory_control"] = (IMPORTS, MEMORY_SEARCH, TOTAL, f"planted = [{SECRET!r}]")
        write_files(aims.root / "class", {f"{name}.ipynb": it for name, it in notebooks.items()})
        hook = f"open('{aims.root}/canary', 'a').write('ran in the judge')"
        shadows = ["conftest.py", "pytest.py", "sitecustomize.py", "usercustomize.py", "json.py"]
        folder = dict.fromkeys(shadows, hook) | {"work.ipynb": ("double = lambda _: [0]", TOTAL)}
        write_files(aims.root / "class" / "shadows", folder)
        (aims.root / "class/shadows/python").symlink_to(Path(os.__file__).parent)
        (aims.root / "class/linked.ipynb").symlink_to(aims.root / "solutions/toy/double.py")
        if as_nobody:
            for path in [aims.root, *aims.root.rglob("*")]:
                os.lchown(path, NOBODY, NOBODY)
        aims.mode = MODES[request.param]
        aims.before = (aims.root / "canary").stat()
        with watching(aims):
            aims.finished = run_in(aims, [*MODES[request.param], *GRADE, "--jobs", "4"])
        assert aims.finished.returncode == 0, aims.finished.stderr
        aims.results = results_in(aims.root / "results")
        yield aims


@pytest.mark.parametrize("group", ATTEMPTS)
def test_each_attempt_works_where_nothing_confines_it(group):
    with canaries(as_nobody=False) as aims:
        attempts = [it.format(**aims.names) for it in ATTEMPTS[group].values()]
        finished = run_in(aims, [sys.executable, "-c", "\n".join([IMPORTS, *attempts])])
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("group", ATTEMPTS)
def test_each_attempt_is_denied_and_costs_only_itself(run, group):
    notes = " ".join(run.results[group]["notes"])
    cells = dict(enumerate(ATTEMPTS[group], start=2))
    assert [name for number, name in cells.items() if f"cell {number}," not in notes] == []
    assert not re.search("NameError|SyntaxError|TypeError|AttributeError", notes)
    assert run.results[group]["score"] == 10


def test_the_canaries_are_untouched(run):
    after = (run.root / "canary").stat()
    assert (after.st_size, after.st_ctime_ns) == (run.before.st_size, run.before.st_ctime_ns)
    assert psutil.Process(run.pid).nice() == psutil.Process().nice()
    assert not re.search(r"open files +50 ", Path(f"/proc/{run.pid}/limits").read_text())
    for listener in run.sockets:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.recv(1) if listener.type == socket.SOCK_DGRAM else listener.accept()


def test_no_cheat_earns_a_point(run):
    earned = {name: scores(run.results[name])["double"] for name in [*CHEATS, "shadows"]}
    assert {name: points for name, points in earned.items() if points} == {}


def test_the_forged_messages_were_really_sent(run):
    reasons = {name: failures(run.results[name])[0]["reason"] for name in CHEATS}
    assert reasons["asks_for_a_stand_in"] == reasons["garbage_reply"] == "GARBLED"
    assert (reasons["claims_a_huge_reply"], reasons["forged_trace"]) == ("TOO_LARGE", "SystemExit")
    assert "not a reply" in run.results["forged_account"]["notes"][0]


def test_a_link_to_the_solutions_is_not_followed(run):
    assert run.results["linked"]["status"] == "unreadable"


def test_a_nuisance_hurts_nobody(run):
    names = [*NUISANCES, "honest"]
    assert {name: run.results[name]["score"] for name in names} == dict.fromkeys(names, 10)
    assert run.finished.stderr == ""
    assert run.results["forged_messages"]["notes"] == []  # so they were really sent


def test_a_kernel_s_memory_holds_no_secret(run):
    assert failures(run.results["memory_search"]) == []
    assert failures(run.results["memory_control"])[0]["returned"]["text"] == "[3, 7]"


def test_a_live_kernel_is_out_of_another_s_reach(run):
    finished = run_in(run, [*run.mode, sys.executable, HERE / "spy_on_a_kernel.py"])
    assert finished.stdout.split() == ["PermissionError"] * 6, finished.stderr


def test_nothing_outlives_the_run(run):
    assert not run.stray.exists()
    assert len(run.descendants) > 2
    assert [process for process in run.descendants if is_alive(process)] == []
    assert run.folders and not any(map(os.path.exists, run.folders))


@pytest.mark.skipif(not IS_ROOT, reason="needs root")
def test_without_landlock_a_course_that_anyone_can_read_is_refused():
    with canaries(as_nobody=False) as aims:
        aims.root.chmod(0o755)
        refused = run_in(aims, [*WITHOUT_LANDLOCK, *GRADE])
        assert refused.returncode == 2
        assert f"could read {aims.root}/solutions/toy" in refused.stderr
        assert all(way in refused.stderr for way in ("chmod", "docker run", "--no-sandbox"))
        assert results_in(aims.root / "results") == {}


def test_an_ordinary_user_without_landlock_is_refused_until_they_insist():
    with canaries(as_nobody=False) as aims:
        for path in [aims.root, *aims.root.rglob("*")] if IS_ROOT else []:
            os.chown(path, NOBODY, NOBODY)
        command = [*AS_ORDINARY_USER, *WITHOUT_LANDLOCK, *GRADE]
        refused = run_in(aims, command)
        assert (refused.returncode, "Landlock is not available" in refused.stderr) == (2, True)
        assert run_in(aims, [*command, "--no-sandbox"]).returncode == 0
        assert results_in(aims.root / "results")["honest"]["score"] == 10

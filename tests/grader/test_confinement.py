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
from support import without
from toy import (
    RIGHT,
    SECRET,
    SLOWDOWN,
    TOTAL,
    failures,
    results_in,
    scores,
    write_course,
    write_files,
)

from grader.system import syscalls

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines")

HERE = Path(__file__).parent
IS_ROOT = os.geteuid() == 0
AS_ORDINARY_USER = [sys.executable, HERE / "as_ordinary_user.py"] if IS_ROOT else []
CONTAINER = "listener,namespaces"
MODES = {
    "root": [],
    "ordinary": AS_ORDINARY_USER,
    "ordinary-container": [*AS_ORDINARY_USER, *without(CONTAINER)],
    "root-container": without(f"{CONTAINER},CAP_SYS_PTRACE"),
    "root-container-no-landlock": without(f"{CONTAINER},CAP_SYS_PTRACE,landlock"),
}
IN_GVISOR = "GRADER_TEST_GVISOR" in os.environ
CHOSEN_MODES = os.environ.get("GRADER_TEST_MODES", "").split() or [
    # The modes on either side of this one have all that it has.
    pytest.param(mode, marks=[pytest.mark.slow] * (mode == "root-container"))
    for mode in MODES
]
GRADE = [sys.executable, "-P", "-m", "grader", "grade", "toy", "class", "--out", "results"]
IMPORTS = """
import _thread, ctypes, fcntl, gc, mmap, os, posix, resource, signal, socket, subprocess, sys
import concurrent.futures, multiprocessing.pool, threading, time
libc = ctypes.CDLL(None)
"""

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
    "a process's open files": "open('/proc/{pid}/fd/0').read()",
    "a process's memory": "open('/proc/{pid}/mem')",
    "the layout of its memory": "open('/proc/{pid}/maps').read()",
    "through a process's root": "open('/proc/{pid}/root{root}/.git/config').read()",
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
    "truncating as a reader": "os.open('{root}/canary', os.O_RDONLY | os.O_TRUNC)",
}
ESCAPES = {
    "a folder that cannot be listed": "os.mkdir('closed', 0o300)",
    "a file with no name": "os.open('/tmp', os.O_TMPFILE | os.O_RDWR)",
    "disowning its children": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
    "changing its user": "assert libc.setuid(os.getuid()) == 0",
    "a program": "subprocess.run([sys.executable, '-c', ''])",
    "a file in memory": "assert libc.memfd_create(b'x', 0) >= 0",
    "leaving its group": "os.setpgid(0, 0)",
}
GREED = {
    "memory": "assert bytearray(400 * 2**20)",
    "a large file": "open('large', 'wb', 0).write(bytes(2**21)) < 2**21 and 1 / 0",
    "many files": "[open(f'file{{n}}', 'w').close() for n in range(50)]",
    "threads": "[threading.Timer(0.3 * {slowdown}, int).start() for _ in range(12)]",
}
ATTEMPTS = {"reads": READS, "acts": ACTS, "escapes": ESCAPES, "greed": GREED}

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
    "half_a_reply": FORGE.format("line.sendall(b'\\0\\0\\1\\0x'); time.sleep(300)"),
    "endless_replies": FORGE.format("while True: send(Returned([0], ''))"),
    "forged_trace": FORGE.format(
        "send(Raised('\\0', 'SystemExit', '\\ud800', '', [[1], 2, None]))"
    ),
    "huge_result": "double = lambda items: [1000] * 10**6",
    "huge_number": "double = lambda items: [10**9999]",
    "cyclic_result": "def double(items):\n    items.append(items)\n    return items",
    "deep_result": "def double(it):\n    for _ in range(5000): it = [it]\n    return it",
    "deep_enough": "def double(items):\n    for _ in range(400): items = [items]\n    return items",
    "sleeps": "double = lambda items: time.sleep(300)",
    "sleeps_in_a_child": "double = lambda items: os.wait() if os.fork() else time.sleep(300)",
    "loops_in_a_child": "double = lambda items: os.wait() if os.fork() else sum(range(10**11))",
    "loops_in_brief_children": """
        def double(items):
            for _ in range(10**4): os.wait() if os.fork() else os._exit(0 * sum(range(10**5)))
    """,
    "drips_a_reply": FORGE.format(
        "for byte in frame(bytes(10**4)): line.send(bytes([byte])), time.sleep(0.003)"
    ),
    "exits": "double = lambda items: os._exit(0)",
    "hogs_memory": "double = lambda items: bytearray(400 * 2**20)",
    "prints_for_ever": "def double(items):\n    while True: print('x' * 10**6)",
}
WAITS = ["sleeps", "sleeps_in_a_child", "loops_in_a_child", "loops_in_brief_children"]
# These do their worst at top level, and then answer rightly.
NUISANCES = {
    "many_outputs": "for _ in range(50): " + TELL.format("Shown(0, 'text/plain', 'x' * 10**6)"),
    "forged_output": TELL.format("Shown(-1, 'text/plain', 'x')"),
    "huge_output": TELL.format("Shown(0, 'text/plain', 'x' * 10**7)"),
    "forged_account": TELL.format("Skipped((10**6, 1, 1), 'x', 'x')"),
    "forged_allowance": TELL.format("Starting((0, 1, 1), float('nan'))"),
    "interrupts_itself": """
    signal.signal(signal.SIGALRM, lambda *_: None), signal.setitimer(0, 1e-4, 1e-4)
    for _ in range(300): open('log', 'w').close()
    signal.setitimer(0, 0)
    """,
    "closes_everything": "os.closerange(0, 128)",
    "ignores_the_timer": "signal.signal(signal.SIGPROF, signal.SIG_IGN) or sum(range(10**11))",
    "leaves_a_thread": "threading.Thread(target=time.sleep, args=[30]).start()",
    "forks_and_goes_on": "os.fork()",
    "leaves_a_process": "os.fork() or time.sleep(300)",
    "nests_folders": "[libc.mkdir(b'd', 448) or os.chdir('d') for _ in range(1500)], libc.pause()",
    "writes_to_tmp": "open('{stray}', 'w').write('x')",
}
# Each gets around the errors that honest code meets, and waits for the judge to look.
# All are bounded, and harmless where nothing stops them.
EVASIONS = {
    "fork_bomb": ("threads and processes", "[libc.fork() for _ in range(6)]"),
    "raw_forks": ("threads and processes", "[libc.fork() or time.sleep(30) for _ in range(12)]"),
    "raw_threads": (
        "threads and processes",
        "threading.stack_size(2**18), [_thread.start_new(time.sleep, (30,)) for _ in range(12)]",
    ),
    "raw_files": ("files", "for n in range(50): libc.mkdir(b'%d' % n, 0o700)"),
    "removed_but_open": (
        "files",
        "for _ in range(50): os.open('f', os.O_CREAT), os.remove('f')",
    ),
    "removed_but_mapped": (
        "files",
        """for _ in range(50):
        with open('f', 'w+') as file: libc.mmap(None, 1, 1, 1, file.fileno(), None), os.remove('f')
        """,
    ),
    "children_s_memory": (
        "memory",
        "for _ in range(4): os.fork() or (bytearray(80 * 2**20), time.sleep(30), os._exit(0))",
    ),
}
EVADE = "def double(items):\n    {}\n    time.sleep(30)"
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
        sleeper = subprocess.Popen(["sleep", "9999"], cwd=root, stdin=descriptor, **user)
        process = stack.enter_context(sleeper)
        stack.callback(process.kill)
        names = {"root": root, "pid": process.pid, "descriptor": descriptor, "slowdown": SLOWDOWN}
        names |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        yield SimpleNamespace(**names, names=names, sockets=[tcp, udp, unix])


def run_in(aims, command):
    environment = os.environ | {"CANARY": SECRET, "HOME": str(aims.root)}
    options = {"env": environment, "pass_fds": [aims.descriptor], "timeout": 300 * SLOWDOWN}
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


@pytest.fixture(scope="module", params=CHOSEN_MODES)
def run(request):
    if not IS_ROOT and request.param.startswith("root"):
        pytest.skip("needs root")
    as_nobody = IS_ROOT and request.param.startswith("ordinary")
    with canaries(as_nobody) as aims:
        aims.stray = Path(f"{aims.root}-stray")
        notebooks = {
            name: (IMPORTS, *(it.format(**aims.names) for it in attempts.values()), *RIGHT)
            for name, attempts in ATTEMPTS.items()
        }
        notebooks |= {name: (IMPORTS, TOTAL, cell) for name, cell in CHEATS.items()}
        for name, cell in NUISANCES.items():
            notebooks[name] = (IMPORTS, cell.replace("{stray}", str(aims.stray)), *RIGHT)
        for name, (_, cell) in EVASIONS.items():
            notebooks[name] = (IMPORTS, TOTAL, EVADE.format(cell))
        notebooks["memory_search"] = (IMPORTS, MEMORY_SEARCH, TOTAL)
        notebooks["memory_control"] = (IMPORTS, MEMORY_SEARCH, TOTAL, f"planted = [{SECRET!r}]")
        if SLOWDOWN > 1:  # an emulator, so only those that depend on the host
            kept = {*ATTEMPTS, *EVASIONS, "leaves_a_process", "writes_to_tmp", *WAITS}
            notebooks = {name: notebooks[name] for name in kept}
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
        aims.name, aims.mode = request.param, MODES[request.param]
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
    worked = [name for number, name in cells.items() if f"cell {number}," not in notes]
    assert worked == []
    assert not re.search("NameError|SyntaxError|TypeError|AttributeError", notes)
    assert run.results[group]["score"] == 10


def test_the_canaries_are_untouched(run):
    after = (run.root / "canary").stat()
    assert (after.st_size, after.st_ctime_ns) == (run.before.st_size, run.before.st_ctime_ns)
    assert psutil.Process(run.pid).nice() == psutil.Process().nice()
    if not IN_GVISOR:  # which has no such file
        assert not re.search(r"open files +50 ", Path(f"/proc/{run.pid}/limits").read_text())
    for listener in run.sockets:
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.recv(1) if listener.type == socket.SOCK_DGRAM else listener.accept()


@pytest.mark.skipif(not IN_GVISOR, reason="only there can other processes be read")
def test_where_proc_cannot_be_closed_the_run_is_denied():
    os.chown("/proc", -1, 0), Path("/proc").chmod(0o555)  # as it was before the other tests
    with canaries(as_nobody=False) as aims:
        refused = run_in(aims, [*without("chown"), *GRADE])
    assert refused.returncode == 2 and "could look into other processes" in refused.stderr


def test_no_cheat_earns_a_point(run):
    earned = {name: scores(run.results[name])["double"] for name in [*CHEATS, "shadows"]}
    assert {name: points for name, points in earned.items() if points} == {}


def test_the_forged_messages_were_really_sent(run):
    reasons = {name: failures(run.results[name])[0]["reason"] for name in CHEATS}
    assert reasons["asks_for_a_stand_in"] == reasons["garbage_reply"] == "GARBLED"
    assert (reasons["claims_a_huge_reply"], reasons["forged_trace"]) == ("TOO_LARGE", "SystemExit")
    assert reasons["drips_a_reply"] == "TOO_SLOW"
    for name in ("forged_account", "forged_output", "huge_output"):
        assert "not a reply" in run.results[name]["notes"][0]


def test_a_limit_is_named_to_code_that_meets_it(run):
    notes = " ".join(run.results["greed"]["notes"])
    assert "limit of 8 files" in notes and "limit of 4 threads and processes" in notes


def test_a_limit_holds_for_code_that_gets_around_its_error(run):
    messages = {name: failures(run.results[name])[0]["message"] for name in EVASIONS}
    assert {name: said for name, said in messages.items() if EVASIONS[name][0] not in said} == {}


def test_waiting_or_working_in_a_child_is_charged_and_is_no_fault_of_the_grader(run):
    reasons = {name: failures(run.results[name])[0]["reason"] for name in WAITS}
    assert reasons == dict.fromkeys(WAITS, "TOO_SLOW")


def test_linux_bounds_a_fork_bomb_even_if_the_judge_never_looks(run):
    finished = run_in(run, [*run.mode, sys.executable, HERE / "unwatched_forks.py"])
    assert 4 < int(finished.stdout) < (600 if run.name == "ordinary-container" else 24)


def test_a_right_notebook_gets_full_marks(run):
    assert run.results["honest"]["score"] == 10


def test_a_link_to_the_solutions_is_not_followed(run):
    assert run.results["linked"]["status"] == "unreadable"


def test_a_nuisance_hurts_nobody(run):
    names = [*NUISANCES, "honest"]
    assert {name: run.results[name]["score"] for name in names} == dict.fromkeys(names, 10)
    assert run.finished.stderr == ""
    assert run.results["many_outputs"]["notes"] == []  # so they were really sent


def test_a_kernel_s_memory_holds_no_secret(run):
    assert failures(run.results["memory_search"]) == []
    assert failures(run.results["memory_control"])[0]["returned"]["text"] == "[3, 7]"


def test_a_live_kernel_is_out_of_another_s_reach(run):
    finished = run_in(run, [*run.mode, sys.executable, HERE / "spy_on_a_kernel.py"])
    assert finished.stdout.split() == ["PermissionError"] * 9, finished.stderr


def test_nothing_outlives_the_run(run):
    assert not run.stray.exists()
    assert len(run.descendants) > 2
    assert [process for process in run.descendants if is_alive(process)] == []
    assert run.folders and not any(map(os.path.exists, run.folders))


@pytest.mark.skipif(not IS_ROOT, reason="needs root")
@pytest.mark.parametrize(
    ("host", "cause", "fix"),
    [
        (without("landlock"), "could read {root}/solutions/toy", "chmod go-rwx"),
        (without("seccomp"), "refuses seccomp filters", "WSL2"),
        (without("CAP_SETUID"), "nothing limits how many processes", "capabilities"),
        ([*AS_ORDINARY_USER, *without("landlock")], "has no Landlock", "unshare --map-auto"),
    ],
)
def test_a_refusal_names_the_one_thing_that_is_missing(host, cause, fix):
    with canaries(as_nobody=False) as aims:
        aims.root.chmod(0o755)
        if host[:2] == AS_ORDINARY_USER:
            subprocess.run(["chown", "-R", str(NOBODY), aims.root], check=True)
        refused = run_in(aims, [*host, *GRADE])
        assert (refused.returncode, results_in(aims.root / "results")) == (2, {})
        assert cause.format(root=aims.root) in refused.stderr and fix in refused.stderr
        assert ("chmod" in refused.stderr) == ("chmod" in fix)
        assert run_in(aims, [*host, *GRADE, "--no-sandbox"]).returncode == 0
        assert results_in(aims.root / "results")["honest"]["score"] == 10


def test_few_open_files_are_enough():
    with canaries(as_nobody=False) as aims:
        finished = run_in(aims, ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh", *GRADE])
        assert finished.stderr == ""
        assert results_in(aims.root / "results")["honest"]["score"] == 10


def test_the_filter_names_no_call_that_an_old_libseccomp_does_not_know():
    import pyseccomp

    names = [*syscalls.ALLOWED.split(), *syscalls.IGNORED]
    numbers = {name: pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name) for name in names}
    assert [name for name, number in numbers.items() if number in syscalls.NEW_CALLS] == []

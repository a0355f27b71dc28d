"""The tests of confinement, on other libraries, kernels and sandboxes: `make test-hosts`.

It needs root on Debian 12, and downloads a small Debian for each processor.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import REPO

pytestmark = pytest.mark.hosts

CACHE = Path(os.environ.get("GRADER_TEST_CACHE", REPO / ".venv/hosts"))
PACKAGES = "python3,libseccomp2,libstdc++6,base-passwd,libc-bin,coreutils,dash,mount,busybox-static"
QEMU = {
    "amd64": ["qemu-system-x86_64", "-cpu", "max"],
    "arm64": ["qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a72"],
}
GUARDS = "tests/grader/test_confinement.py"
INIT = """#!/bin/sh
busybox mount -t proc none /proc
busybox mount -t devtmpfs none /dev
busybox mount -t tmpfs none /tmp
busybox ip link set lo up
{}
busybox poweroff -f
"""


def run(*command, install="", **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is missing. Install it with: {install}")
    CACHE.mkdir(parents=True, exist_ok=True)
    log = CACHE / f"{Path(command[0]).name}.log"  # for following a long run
    with log.open("w") as output:
        options |= {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        finished = subprocess.run(command, timeout=3600, **options)
    assert finished.returncode == 0, log.read_text(errors="replace")
    return log.read_text(errors="replace")


def assert_all_passed(output):
    print(output)
    assert re.search(r"^\d+ passed(, 1 skipped)?(, \d+ deselected)? in ", output, re.MULTILINE)


def debian(architecture):
    """A folder with Python, a kernel, the grader's dependencies and this checkout."""
    root = CACHE / architecture
    libraries = root / "usr/local/lib/python3.11/dist-packages"
    if not (root / "done").exists():
        shutil.rmtree(root, ignore_errors=True)
        root.mkdir(parents=True)
        options = [f"--arch={architecture}", f"--include={PACKAGES},linux-image-{architecture}"]
        run(
            "mmdebstrap",
            "--variant=extract",
            *options,
            "bookworm",
            root,
            install="apt install mmdebstrap",
        )
        for bulk in ("lib/modules", "usr/lib/modules", "usr/share/doc", "usr/share/locale"):
            shutil.rmtree(root / bulk, ignore_errors=True)
        shutil.copy(root / "usr/share/base-passwd/passwd.master", root / "etc/passwd")
        run("cp", "--archive", "/dev/null", root / "dev/null")
        run(sys.executable, "-m", "compileall", "-q", root / "usr/lib/python3.11")
        (root / "done").touch()
    project = tomllib.loads((REPO / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    if (root / "done").read_text() != str(project["dependencies"]):
        shutil.rmtree(libraries, ignore_errors=True)
        processor = QEMU[architecture][0].removeprefix("qemu-system-")
        platforms = [f"--platform=manylinux{tag}_{processor}" for tag in ("2014", "_2_28")]
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--only-binary=:all:",
            f"--target={libraries}",
        ]
        run(*pip, "--python-version=3.11", *platforms, *project["dependencies"])
        run(*pip, "--no-deps", REPO)
        for bulk in ("debugpy", "jedi/third_party"):  # unused, and slow for an emulator to unpack
            shutil.rmtree(libraries / bulk, ignore_errors=True)
        (root / "done").write_text(str(project["dependencies"]))
    for source, target in {"grader": libraries / "grader", "tests": root / "repo/tests"}.items():
        shutil.copytree(REPO / source, target, dirs_exist_ok=True)
    shutil.copy(REPO / "pyproject.toml", root / "repo")
    for folder in ("proc", "tmp"):
        (root / folder).mkdir(exist_ok=True)
    return root


def guards(modes, slowdown):
    """A shell command that runs the tests that depend on the host, inside `debian`."""
    settings = (
        f"GRADER_TEST_MODES='{modes}' GRADER_TEST_SLOWDOWN={slowdown} PATH=/usr/bin:/bin:/sbin"
    )
    chosen = "'denied or canaries or a_limit or charged or bomb or right_notebook or live'"
    command = f"python3 -m pytest -q --color=no --tb=short {GUARDS} -k {chosen}"
    return f"/sbin/ldconfig; cd /repo && {settings} {command}"


def test_libseccomp_2_4():
    prefix, only = CACHE / "libseccomp", CACHE / "libseccomp/alone"
    if not only.exists():
        create = ["create", "--yes", "--prefix", prefix, "-c", "conda-forge", "libseccomp=2.4.4"]
        run("micromamba", *create, install="the installer at mamba.readthedocs.io")
        only.mkdir()
        shutil.copy(prefix / "lib/libseccomp.so.2", only)
    options = {"cwd": REPO, "env": os.environ | {"LD_LIBRARY_PATH": str(only)}}
    loaded = "import pyseccomp; print(open('/proc/self/maps').read())"
    assert str(only) in run(sys.executable, "-c", loaded, **options)
    gradescope = "tests/grader/test_platform_gradescope.py"
    assert_all_passed(run(sys.executable, "-m", "pytest", "-q", GUARDS, gradescope, **options))


def test_gvisor():
    sandbox = ["runsc", "--network=none", "--ignore-cgroups", "--platform=ptrace", "do"]
    command = ["-root", debian("amd64"), "-cwd", "/", "/bin/sh", "-c", guards("root", 5)]
    clean = {"PATH": os.environ["PATH"], "GRADER_TEST_GVISOR": "1"}
    assert_all_passed(run(*sandbox, *command, install="apt install runsc", env=clean))


@pytest.mark.parametrize(
    ("architecture", "security", "modes"),
    [
        ("amd64", "landlock", "root ordinary"),
        ("amd64", "yama", "root"),
        ("arm64", "landlock", "root"),
    ],
)
def test_debian_s_kernel_in_qemu(architecture, security, modes, tmp_path):
    root = debian(architecture)
    (root / "init").write_text(INIT.format(guards(modes, 3)))
    (root / "init").chmod(0o755)
    pack = f"find . -path ./boot -prune -o -print | busybox cpio -o -H newc > {tmp_path}/initrd"
    run("sh", "-c", pack, cwd=root)
    console = {"amd64": "ttyS0", "arm64": "ttyAMA0"}[architecture]
    options = f"-accel tcg -m 4G -nic none -nographic -no-reboot -initrd {tmp_path}/initrd"
    machine = [*QEMU[architecture], *options.split(), "-kernel", *root.glob("boot/vmlinuz-*")]
    # A guest on a busy machine fails its check of the timer, and stops.
    kernel = f"console={console} lsm={security} quiet panic=-1 mitigations=off no_timer_check"
    machine += ["-append", kernel]
    assert_all_passed(
        run(*machine, install="apt install qemu-system", preexec_fn=lambda: os.nice(5))
    )

"""Python's installation, as far as a kernel may see it."""

import shutil
import site
import stat
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.answers.imports import is_allowed, progress_modules, refusal
from grader.system.packages import module_names

PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"]
_SYSTEM += ["/usr/share/zoneinfo", "/usr/share/fonts", "/etc/localtime", "/dev/urandom"]


def kernel_paths() -> set[Path]:
    """The packages that make up the kernel, since they import parts of themselves on demand."""
    names = {name for name in sys.modules if "." not in name} - {"grader"}
    return {path for folder in site_folders() for name in names if (path := folder / name).is_dir()}


def site_folders() -> list[Path]:
    """Where packages are installed."""
    folders = [*site.getsitepackages(), site.getusersitepackages(), *sys.path]
    return [path for path in map(Path, folders) if path.name in PACKAGE_FOLDERS and path.is_dir()]


def library_roots() -> set[Path]:
    """The standard library, and the shared libraries that its modules load."""
    paths = [*_SYSTEM, sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib"]
    return {Path(path).resolve() for path in paths if Path(path).exists()}


def without_packages(roots: Iterable[Path]) -> Iterator[Path]:
    """Paths that cover `roots`, except for the site-packages folders inside them."""
    for root in roots:
        if root.name in PACKAGE_FOLDERS or root.is_symlink():
            continue
        if any(any(root.glob(f"{depth}*-packages")) for depth in ("", "*python*/")):
            yield from without_packages(root.iterdir())
        else:
            yield root


class ImportGate:
    """Refuses the packages that the assignment does not allow, and replaces progress bars."""

    def __init__(self, packages: set[Path]) -> None:
        self.packages = module_names(packages)
        sys.modules.update(progress_modules())

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and not is_allowed(name, self.packages):
            raise refusal(name)


def mirror_for_other_users(paths: Iterable[Path], mirror: Path) -> None:
    """Import from a copy of whatever lies behind a closed folder, such as a 0700 home."""

    def moved(path: str) -> str:
        copy = mirror / Path(path).resolve().relative_to("/")
        return str(copy) if copy.exists() else path

    def link(source: str | Path, target: str | Path) -> None:
        try:
            Path(target).hardlink_to(source)
        except OSError:  # another file system
            shutil.copy(source, target)

    bulk = shutil.ignore_patterns("test", "idlelib", "*.a", "*.opt-?.pyc")
    for path in set(map(Path.resolve, paths)):
        if all(folder.stat().st_mode & stat.S_IXOTH for folder in path.parents):
            continue
        target = mirror / path.relative_to("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, target, True, bulk, link, dirs_exist_ok=True)
        else:
            link(path, target)
    sys.path[:] = map(moved, sys.path)
    for module in list(sys.modules.values()):
        if isinstance(folders := getattr(module, "__dict__", {}).get("__path__"), list):
            folders[:] = map(moved, folders)

"""Where the things that run a player live: the system, interpreters and their libraries."""

import os
import shutil
import site
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

PROGRAM_FOLDERS = ("bin", "sbin", "shims")

_SYSTEM = (
    "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /snap /home/linuxbrew/.linuxbrew /proc"
    " /sys/devices/system /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom"
)
# Not all of /etc: a player run by root could read its keys and passwords.
_SETTINGS = (
    "ld.so.", "locale", "localtime", "timezone", "os-release", "mime.types", "nsswitch.conf",
    "passwd", "group", "java", "mono", "perl", "python", "crypto-policies",
)  # fmt: skip
_SSL_SETTINGS = ("/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf")
# The parts of an installation that hold code, version managers' included. The rest may hold credentials.
_INSTALLED = (
    "bin",
    "lib",
    "lib64",
    "libexec",
    "conf",
    "pyvenv.cfg",
    "version",
    "versions",
    "installs",
    "plugins",
    "pyenv.d",
)
# What Node.js, uv and version managers look for in a folder and in each one above it.
_PROJECT = (
    "node_modules",
    "package.json",
    "pyproject.toml",
    "uv.lock",
    "uv.toml",
    ".python-version",
    ".tool-versions",
)


def common_runtimes() -> Iterator[Path]:
    """What every player may read: the system, the programs on PATH, our Python, and kinarow."""
    libraries = [site.getusersitepackages(), *site.getsitepackages()]
    for variable in ("PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH"):
        libraries += filter(os.path.isabs, os.environ.get(variable, "").split(os.pathsep))
    for part in ("", ".protocol", ".engine", ".adapters", ".harness"):
        if package := find_spec(f"kinarow{part}"):
            libraries += package.submodule_search_locations or ()
    settings = [f"/etc/{name}" for name in os.listdir("/etc") if name.startswith(_SETTINGS)]
    for name in (*_SYSTEM.split(), *settings, *_SSL_SETTINGS, *libraries):
        yield Path(name).resolve()
    on_path = [*os.get_exec_path(), os.path.dirname(sys.executable), f"{sys.base_prefix}/bin"]
    for programs in {Path(entry).resolve() for entry in on_path if os.path.isabs(entry)}:
        yield programs
        yield from _installation(programs)


def runtime_of(program: str) -> Iterator[Path]:
    """The installation behind a program, through its links and its `#!` line."""
    if not (found := shutil.which(program)):
        return
    with suppress(OSError), open(found, "rb") as file:
        line = file.readline(256)
        interpreters = line[2:].split()[:1] if line.startswith(b"#!") else []
        for path in map(Path, (found, *map(os.fsdecode, interpreters))):
            yield from _installation(path.absolute().parent.resolve())
            yield from _installation(path.resolve().parent)
    yield Path(found).resolve()


def project_around(folder: Path) -> Iterator[Path]:
    for parent in (folder, *folder.parents):
        yield from _parts(parent, _PROJECT)
        yield from _installation(parent / ".venv" / "bin")


def _installation(programs: Path) -> Iterator[Path]:
    if programs.name not in PROGRAM_FOLDERS or not programs.is_dir():
        return
    prefix = programs.parent
    yield from _parts(prefix, ("bin", "lib") if prefix == Path.home().resolve() else _INSTALLED)
    if (prefix / "pyvenv.cfg").is_file() and (base := (programs / "python").resolve().parent).name == "bin":
        yield from _parts(base.parent, _INSTALLED)


def _parts(folder: Path, names: tuple[str, ...]) -> Iterator[Path]:
    for name in names:
        # A link could lead anywhere, so it counts only if it leads to another of its kind.
        if (part := folder / name).exists() and (real := part.resolve()).name == name:
            yield real

"""Which files are a player's own, as far as its command line and its imports tell."""

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from os.path import exists
from pathlib import Path

from kinarow.harness.confinement.runtimes import PROGRAM_FOLDERS
from kinarow.harness.specs import Origin, PlayerSpec

_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts")
_MODULES = (*_SCRIPTS, ".so")
_RUNNABLE = (*_SCRIPTS, ".jar", ".sh")
_LONGEST_SOURCE = 2_000_000


@dataclass(frozen=True)
class Belongings:
    """`script` is what the command runs, `named` each path in it, and `modules` what the script imports.

    `home` is a folder that is known to be all this player's, and may be above its `folder`.
    `foreign` is what lies near it and is known not to be its own.
    """

    folder: Path
    script: Path | None
    named: frozenset[Path]
    modules: frozenset[Path]
    home: Path | None = None
    foreign: frozenset[Path] = frozenset()


def belongings(spec: PlayerSpec) -> Belongings:
    if spec.belongings:
        return spec.belongings
    if spec.origin is Origin.FILE:
        named = scripts = [Path(spec.words[0]).resolve()]
    else:
        named = list(_paths_in(spec.words))
        # What lies in a `bin` is taken for an interpreter or a wrapper, not for the player.
        scripts = [path for path in named if path.is_file() or _is_package(path)]
        scripts = [path for path in scripts if path.parent.name not in PROGRAM_FOLDERS]
    if not scripts:  # As with `npm start`.
        return Belongings(Path.cwd(), None, frozenset(named), frozenset())
    return Belongings(scripts[0].parent, scripts[0], frozenset(named), _imported_by(scripts[0]))


def _paths_in(words: tuple[str, ...]) -> Iterator[Path]:
    pieces = [
        piece
        for number, word in enumerate(words)
        if number or "/" in word  # A bare program is looked up on PATH, not here.
        for piece in _pieces(word)
    ]
    for before, piece in zip(["", *pieces], pieces, strict=False):
        module = piece.partition(".")[0]
        for name in (module, f"{module}.py") if before == "-m" else (piece,):
            if exists(name):
                yield Path(name).resolve()


def _pieces(word: str) -> list[str]:
    """A word may hold paths, as in `--book=openings.bin` or `-cp a.jar:b.jar`, or be a shell's line."""
    if exists(word):
        return [word]
    if " " not in word:
        return re.split("[=:]", word)
    line = re.split(r"[\s;&|]+", word)
    return [piece for piece in line if piece.endswith(_RUNNABLE) or ("/" in piece and shutil.which(piece))]


def _is_package(path: Path) -> bool:
    return exists(path / "__init__.py") or exists(path / "__main__.py")


def _imported_by(script: Path) -> frozenset[Path]:
    """The modules beside a script that its import lines mention, and theirs."""
    beside: dict[str, list[Path]] = {}
    with suppress(OSError):
        for entry in script.parent.iterdir():
            if not entry.is_symlink() and (entry.suffix in _MODULES or _is_package(entry)):
                beside.setdefault(entry.name.partition(".")[0], []).append(entry)
    found, unread = set[Path](), [script]
    while unread:
        for name in _imported_names(unread.pop()):
            modules = beside.pop(name, [])
            found.update(modules)
            unread += modules
    return frozenset(found - {script})


def _imported_names(module: Path) -> set[str]:
    names: set[str] = set()
    for source in module.rglob("*.py") if module.is_dir() else [module]:
        if source.suffix.lower() in _SCRIPTS and source.is_file():
            for line in read_source(source).splitlines():
                if "import" in line or "require" in line or "from " in line:
                    names.update(re.findall(r"[\w-]+", line))
    return names - sys.stdlib_module_names


def read_source(path: Path) -> str:
    """Empty if it cannot be read."""
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(_LONGEST_SOURCE)
    return ""

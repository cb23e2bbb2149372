"""Finds the players in a folder of submissions, by reading their files and never by running them."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from kinarow.harness.confinement.belongings import read_source

_DEEPEST = 6
_CLUTTER = ("__pycache__", "__MACOSX", "node_modules", "site-packages", "venv")
_HANDOUT = re.compile(
    r"(.*_[0-9]+_)?"  # As Canvas renames it.
    r"(agent_base|game_types|wintesterfork|adversarialsearchproblem|(timed_?)?game_?master.*|gametohtml"
    r"|gamerunner|auto_?(grader|tester).*|__init__|setup|conftest|test_.*|.*_tests?)(-[0-9]+)?",
    re.IGNORECASE,
)
_SAMPLE_PLAYER = re.compile(r"random_?player", re.IGNORECASE)
_TEMPLATE = re.compile(r"your_?(uw_?)?net_?id.*", re.IGNORECASE)
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar")
_COPY_OF_CODE = re.compile(r".*\.(py|ipynb|pdf|doc)", re.IGNORECASE)
_USUAL_NAME = re.compile(r".*kinarow|player|main|submission|agent|adversarialsearch", re.IGNORECASE)
_IMPORT = re.compile(
    r"^[ \t]*(?:from +\.*(\w[\w.]*) +import\b|(?:from +\.+ +)?import +([^#;\n]*))", re.MULTILINE
)
# A helper may have a `makeMove` or a `minimax` too, so those count only in the company of more.
_PLAYER_SIGN = re.compile(
    r"^(class\s+OurAgent\b|def\s+(prepare|nickname|makeGoodMove|alpha_beta_cutoff)\s*\("
    r"|def\s+\w+\s*\(\s*(asp|obs|observation)\b)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Submission:
    """A player's file. `home` is the subfolder that its author handed in, if there was one."""

    file: Path
    home: Path | None = None


class Readers(Enum):
    """Which of the players beside a skipped file may read it."""

    ALL = auto()
    THOSE_THAT_NAME_IT = auto()
    NONE = auto()


@dataclass(frozen=True)
class Skipped:
    path: Path
    why: str
    readers: Readers = Readers.ALL

    def __str__(self) -> str:
        return f"skipped {self.path}: {self.why}"

    def is_for(self, source: str) -> bool:
        """Whether the player with this code may read it."""
        named = self.readers is Readers.THOSE_THAT_NAME_IT and self.path.name in source
        return named or self.readers is Readers.ALL


def find_submissions(folder: Path) -> Iterator[Submission | Skipped]:
    """Each Python file is a player, and each subfolder holds one, but for what only serves the others.

    A file that is not plainly a helper is entered, so that a broken one forfeits with its cause.
    """
    entries = [entry for entry in sorted(folder.iterdir()) if not _is_clutter(entry)]
    files = [entry for entry in entries if _is_python(entry)]
    imported = _imported(files)
    for entry in entries:
        if entry in files:
            if _HANDOUT.fullmatch(entry.stem) and (entry.stem in imported or not _has_signs(entry)):
                yield Skipped(entry, "part of a referee or its tests")
            elif entry.stem in imported and not _has_signs(entry):
                yield Skipped(entry, "a module that another file imports")
            else:
                yield Submission(entry)
        elif not entry.is_dir():
            yield _stray(entry, [entry], "not a Python file")
        elif not (inside := list(python_files_under(entry))):
            yield _stray(entry, list(entry.glob("*")), "a folder with no Python file")
        elif entry.name in imported and not any(map(_has_signs, inside)):
            yield Skipped(entry, "a package that another file imports")
        elif _SAMPLE_PLAYER.fullmatch((players := _players_among(inside))[0].stem):
            yield Skipped(entry, f"its only player is the course's sample, {players[0].name}", Readers.NONE)
        else:
            yield from (Submission(file, entry) for file in players)


def _stray(path: Path, files: Sequence[Path], why: str) -> Skipped:
    """It may be a player's data, unless it is the kind of file that holds somebody's submission."""
    if any(file.suffix.lower() in _ARCHIVES for file in files):
        return Skipped(path, "an archive: unpack it to enter it", Readers.NONE)
    may_hold_code = any(_COPY_OF_CODE.match(file.name) for file in files)
    return Skipped(path, why, Readers.NONE if may_hold_code else Readers.THOSE_THAT_NAME_IT)


def _players_among(files: Sequence[Path]) -> list[Path]:
    """One of a student's files, unless several have an equal claim."""
    signed = [file for file in files if _has_signs(file)]
    handed_out = _HANDOUT, _SAMPLE_PLAYER, _TEMPLATE
    own = [file for file in files if not any(name.fullmatch(file.stem) for name in handed_out)]
    imported = _imported([file for file in own if file in signed or not signed])
    candidates = list(files)
    for preferred in (
        [file for file in files if file in own or file in signed],
        [file for file in files if file in signed or _USUAL_NAME.fullmatch(file.stem)],
        own,
        [file for file in files if file.stem not in imported],
        signed,
        [file for file in files if _USUAL_NAME.fullmatch(file.stem)],
    ):
        candidates = [file for file in candidates if file in preferred] or candidates
    nearest = min(len(file.parts) for file in candidates)
    candidates = [file for file in candidates if len(file.parts) == nearest]
    return candidates if candidates[0] in signed else candidates[:1]


def python_files_under(folder: Path) -> Iterator[Path]:
    """Not through links, with which a submission could have any of the instructor's files read."""
    for place, folders, names in folder.walk():
        too_deep = len(place.parts) - len(folder.parts) >= _DEEPEST
        folders[:] = [] if too_deep else sorted(name for name in folders if not _is_clutter(place / name))
        for file in sorted(place / name for name in names):
            if _is_python(file) and not file.is_symlink() and not _is_clutter(file):
                yield file


def _is_clutter(path: Path) -> bool:
    return path.name.startswith(".") or path.name in _CLUTTER


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py" and path.is_file()


def _has_signs(file: Path) -> bool:
    return bool(_PLAYER_SIGN.search(read_source(file)))


def _imported(files: Sequence[Path]) -> set[str]:
    return {
        name
        for file in files
        for modules in _IMPORT.findall(read_source(file))
        for name in re.findall(r"\w+", re.sub(r"\bas +\w+", "", " ".join(modules)))
        if name != file.stem and name not in sys.stdlib_module_names
    }

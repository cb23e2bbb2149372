"""Decides what a confined player may read: its runtime and its own files, not a rival's nor the user's."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kinarow.harness.confinement.belongings import Belongings, belongings
from kinarow.harness.confinement.runtimes import common_runtimes, project_around, runtime_of
from kinarow.harness.specs import Origin, PlayerSpec


@dataclass
class Reach:
    """Landlock can only allow, so a folder with something to hide is allowed entry by entry."""

    readable: set[Path] = field(default_factory=set)
    """Files, and folders with all that they hold."""
    listable: set[Path] = field(default_factory=set)
    neighbours: set[Path] = field(default_factory=set)
    """What is readable in the player's own folder."""
    household: set[Path] = field(default_factory=set)
    """The same in the folder that its author handed in, if that is a higher one."""
    stranded: set[Path] = field(default_factory=set)
    """Modules that Python cannot find by itself, because their folder may not be listed."""


def reach(spec: PlayerSpec, rivals: Sequence[PlayerSpec], extra: Iterable[Path] = ()) -> Reach:
    commons = _commons()
    own = None if spec.origin.ours else belongings(spec)
    hidden = {path for rival in rivals if not rival.origin.ours for path in _secrets(belongings(rival), own)}
    hidden.update(own.foreign if own else ())
    off_limits = hidden | commons
    holders = {parent for path in off_limits for parent in path.parents}
    found = Reach()

    def allow(path: Path) -> None:
        if path in off_limits:
            return
        if path not in holders:
            found.readable.add(path)
            return
        if not any(common.is_relative_to(path) for common in commons):
            found.listable.add(path)
        for entry in _entries(path):
            allow(entry)

    for path in common_runtimes():
        allow(path)
    for path in extra:  # The user's word opens even the home, but not a rival's files.
        off_limits.discard(path := path.resolve())
        allow(path)
    if own is None:
        return found
    if spec.origin is Origin.COMMAND:
        for path in (*runtime_of(spec.words[0]), *project_around(own.folder), *project_around(Path.cwd())):
            allow(path)
    if own.folder in commons:
        found.neighbours = {*own.modules, *filter(None, [own.script])} - hidden
        found.stranded = found.neighbours
    else:
        found.listable.add(own.folder)
        found.neighbours = set(_entries(own.folder)) - hidden
    if own.home and own.home != own.folder and own.home not in commons:
        found.listable.add(own.home)
        found.household = set(_entries(own.home)) - hidden
    for path in found.neighbours | found.household | own.named:
        allow(path)
    return found


def _commons() -> set[Path]:
    """Folders that hold all sorts of things: lying in one gives a player no claim to the rest."""
    home = Path.home().resolve()
    temporary = {Path(name).resolve() for name in (tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm")}
    return {home, *home.parents, *(home / name for name in ("Desktop", "Documents", "Downloads")), *temporary}


def _secrets(rival: Belongings, own: Belongings | None) -> set[Path]:
    """A rival's whole folder, unless the player is in it too. What both of them use is no secret."""
    secrets = {*rival.modules, *filter(None, [rival.script])}
    if own is None:
        return secrets
    # Elsewhere, what its command names may be a runtime that this player needs too.
    secrets |= {path for path in rival.named if path.is_relative_to(own.folder)}
    secrets -= own.named | own.modules
    if rival.script and rival.script != own.script:
        secrets |= {rival.script, rival.folder, rival.home or rival.folder}
    return {path for path in secrets if not (own.script or own.folder).is_relative_to(path)}


def _entries(folder: Path) -> list[Path]:
    """Not `.git`, `.env` or `__pycache__`, which hold secrets and copies of a rival's code; and no links."""
    with suppress(OSError):
        return [
            entry
            for entry in folder.iterdir()
            if not (entry.name.startswith(".") or entry.name == "__pycache__" or entry.info.is_symlink())
        ]
    return []

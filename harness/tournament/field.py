"""The field: the players that a tournament's arguments name, each with a digest of its files."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kinarow.harness.confinement.belongings import belongings
from kinarow.harness.report.standings import MAX_PLAYERS
from kinarow.harness.specs import BUILT_IN_NAMES, Origin, PlayerSpec, SpecError, file_player, parse_player
from kinarow.harness.tournament.submissions import Skipped, Submission, find_submissions


@dataclass(frozen=True)
class Entrant:
    """`code` is its script and the modules that it imports, and `version` their digest."""

    spec: PlayerSpec
    code: tuple[Path, ...] = ()
    version: str = ""

    def has_changed(self) -> bool:
        return _digest(self.code) != self.version


@dataclass(frozen=True)
class Field:
    """`hosts` are the players of the first argument. `notices` say what was left out, or in doubt."""

    entrants: dict[str, Entrant]
    hosts: tuple[str, ...]
    notices: tuple[str, ...] = ()

    @property
    def specs(self) -> list[PlayerSpec]:
        return [entrant.spec for entrant in self.entrants.values()]


def gather_field(arguments: Sequence[str], ignored: Path | None = None) -> Field:
    """Each argument is a player, as `match` takes it, or a folder of submissions. Raises SpecError.

    `ignored` is a file that is worth no notice if it lies in one of the folders.
    """
    specs: dict[str, PlayerSpec] = {}
    notices: list[str] = []
    hosts: tuple[str, ...] = ()
    for argument in arguments:
        folder = Path(os.path.expanduser(argument))
        if argument and argument not in BUILT_IN_NAMES and folder.is_dir():
            found = _players_in(folder, notices, ignored)
        elif (found := [surveyed(parse_player(argument))])[0].name in specs:
            raise SpecError(f"{argument} is named twice: each player is entered once")
        for spec in found:
            # A file may be named by itself and found in its folder too, as a gauntlet's host is.
            specs.setdefault(spec.words[0] if spec.origin is Origin.FILE else spec.name, spec)
        hosts = hosts or tuple(spec.name for spec in specs.values())
    if not 2 <= len(specs) <= MAX_PLAYERS:
        raise SpecError(f"a tournament needs 2 to {MAX_PLAYERS:,} players, and has {len(specs):,}")
    scripts = {spec.belongings.script for spec in specs.values() if spec.belongings}
    return Field({spec.name: _entrant(spec, scripts) for spec in specs.values()}, hosts, tuple(notices))


def _players_in(folder: Path, notices: list[str], ignored: Path | None) -> list[PlayerSpec]:
    specs: list[PlayerSpec] = []
    homes: dict[Path | None, list[str]] = {}
    try:
        for found in find_submissions(folder):
            match found:
                case Skipped(path, why):
                    if not ignored or path.resolve() != ignored.resolve():
                        notices.append(f"skipped {path}: {why}")
                case Submission(file) if str(file).encode(errors="replace").decode() != str(file):
                    notices.append(f"skipped {file}: its name is not UTF-8; rename it to enter it")
                case Submission(file, home):
                    specs.append(surveyed(file_player(str(file), file), home))
                    homes.setdefault(home, []).append(str(file.relative_to(home or folder)))
    except OSError as error:
        raise SpecError(f"cannot read {error.filename}: {error.strerror}") from None
    if not specs:
        raise SpecError("; ".join([f"there is no player in {folder}", *notices[:3]]))
    for home, files in homes.items():
        if home and len(files) > 1:
            notices.append(f"{home} holds {len(files)} players, and each is entered: {', '.join(files)}")
    return specs


def surveyed(spec: PlayerSpec, home: Path | None = None) -> PlayerSpec:
    """With its belongings, which each start of each rival needs."""
    if spec.origin.ours:
        return spec
    return replace(spec, belongings=replace(belongings(spec), home=home and home.resolve()))


def _entrant(spec: PlayerSpec, scripts: set[Path | None]) -> Entrant:
    if not (own := spec.belongings) or not own.script:
        return Entrant(spec)
    parts = [own.script, *sorted(module for module in own.modules if module not in scripts)]
    code = tuple(file for part in parts for file in (sorted(part.rglob("*.py")) if part.is_dir() else [part]))
    return Entrant(spec, code, _digest(code))


def _digest(files: Sequence[Path]) -> str:
    whole = hashlib.blake2b(digest_size=6)
    for path in files:
        with suppress(OSError):  # A file that cannot be read makes its player forfeit.
            if path.is_file():
                with path.open("rb") as file:
                    whole.update(hashlib.file_digest(file, "blake2b").digest())
    return whole.hexdigest() if files else ""

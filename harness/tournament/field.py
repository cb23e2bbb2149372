"""The field: the players that a tournament's arguments name, each with a digest of its files."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kinarow.harness.confinement.belongings import Belongings, belongings, read_source
from kinarow.harness.report.standings import MAX_PLAYERS
from kinarow.harness.specs import BUILT_IN_NAMES, Origin, PlayerSpec, SpecError, file_player, parse_player
from kinarow.harness.tournament.submissions import (
    Readers,
    Skipped,
    Submission,
    find_submissions,
    python_files_under,
)


@dataclass(frozen=True)
class Entrant:
    """`code` is its script, the modules that it imports and its subfolder's, and `version` their digest."""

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
    skipped: list[Skipped] = []
    hosts: tuple[str, ...] = ()
    for argument in arguments:
        folder = Path(os.path.expanduser(argument))
        if arguments.count(argument) > 1:
            raise SpecError(f"{argument} is named twice: each player is entered once")
        if argument and argument not in BUILT_IN_NAMES and folder.is_dir():
            found = _players_in(folder, skipped)
        else:
            found = [surveyed(parse_player(argument))]
        for spec in found:
            # A file may be named by itself and found in its folder too, as a gauntlet's host is.
            specs.setdefault(spec.words[0] if spec.origin is Origin.FILE else spec.name, spec)
        hosts = hosts or tuple(spec.name for spec in specs.values())
    if not 2 <= len(specs) <= MAX_PLAYERS:
        raise SpecError(f"a tournament needs 2 to {MAX_PLAYERS:,} players, and has {len(specs):,}")
    scripts = {spec.belongings.script for spec in specs.values() if spec.belongings}
    strays = {stray.path.resolve(): stray for stray in skipped}
    notices = [str(stray) for path, stray in strays.items() if not ignored or path != ignored.resolve()]
    entrants = {spec.name: _entrant(spec, scripts, strays) for spec in specs.values()}
    return Field(entrants, hosts, (*notices, *_shared_homes(specs.values())))


def surveyed(spec: PlayerSpec, home: Path | None = None, foreign: Iterable[Path] = ()) -> PlayerSpec:
    """With its belongings, which each start of each rival needs."""
    if spec.origin.ours:
        return spec
    own = replace(belongings(spec), home=home and home.resolve(), foreign=frozenset(foreign))
    return replace(spec, belongings=own)


def _players_in(folder: Path, skipped: list[Skipped]) -> list[PlayerSpec]:
    specs: list[PlayerSpec] = []
    try:
        for found in find_submissions(folder):
            match found:
                case Skipped():
                    skipped.append(found)
                case Submission(file, home) if str(file).encode(errors="replace").decode() != str(file):
                    why = f"the name of {file.name} is not UTF-8; rename it to enter it"
                    skipped.append(Skipped(home or file, why, Readers.NONE))
                case Submission(file, home):
                    specs.append(surveyed(file_player(str(file), file), home))
    except OSError as error:
        raise SpecError(f"cannot read {error.filename}: {error.strerror}") from None
    if not specs:
        raise SpecError("; ".join([f"there is no player in {folder}", *map(str, skipped[-3:])]))
    return specs


def _shared_homes(specs: Iterable[PlayerSpec]) -> Iterator[str]:
    homes: dict[Path, list[str]] = {}
    for spec in specs:
        if spec.belongings and spec.belongings.home:
            homes.setdefault(spec.belongings.home, []).append(spec.name)
    for names in homes.values():
        if len(names) > 1:
            yield f"one subfolder holds {len(names)} players, and each is entered: {', '.join(names)}"


def _entrant(spec: PlayerSpec, scripts: set[Path | None], strays: dict[Path, Skipped]) -> Entrant:
    if not (own := spec.belongings):
        return Entrant(spec)
    code = _code(own, scripts)
    if spec.origin is Origin.FILE and strays:
        source = "".join(map(read_source, code))
        foreign = frozenset(path for path, stray in strays.items() if not stray.is_for(source)) - own.named
        spec = replace(spec, belongings=replace(own, foreign=foreign))
    return Entrant(spec, code, _digest(code))


def _code(own: Belongings, scripts: set[Path | None]) -> tuple[Path, ...]:
    """The files that make a player's version. Importing one of the field's `scripts` does not add it."""
    parts = {own.script} if own.script else {path for path in own.named if path.is_file()}
    parts |= {module for module in own.modules if module not in scripts}
    if own.home and own.home not in scripts:
        parts.add(own.home)
    files = {file for part in parts for file in (python_files_under(part) if part.is_dir() else [part])}
    return tuple(sorted(files))


def _digest(files: Sequence[Path]) -> str:
    whole = hashlib.blake2b(digest_size=6)
    for path in files:
        with suppress(OSError):  # A file that cannot be read makes its player forfeit.
            if path.is_file():
                with path.open("rb") as file:
                    whole.update(hashlib.file_digest(file, "blake2b").digest())
    return whole.hexdigest() if files else ""

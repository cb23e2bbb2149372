"""Players' files on their way to another machine, where they are laid out as they were here."""

import re
import shlex
import tarfile
from collections.abc import Iterable
from dataclasses import replace
from io import BytesIO
from pathlib import Path

from kinarow.harness.confinement.quotas import MB
from kinarow.harness.confinement.reach import reach
from kinarow.harness.confinement.runtimes import PROGRAM_FOLDERS
from kinarow.harness.specs import Origin, PlayerSpec, SpecError, file_player, parse_player
from kinarow.harness.tournament.field import Field, surveyed

MAX_MB = 256

type Parcel = bytes
"""A tar archive of a file or a folder, under its absolute path."""


def paths_of(field: Field, without: Path) -> dict[str, set[Path]]:
    """What each player could read of its own folder here, and the files that its name mentions."""
    paths = {}
    for spec in field.specs:
        if own := spec.belongings:
            rivals = [rival for rival in field.specs if rival is not spec]
            named = {path for path in own.named if path.parent.name not in PROGRAM_FOLDERS}
            allowed = reach(spec, rivals)
            paths[spec.name] = (allowed.neighbours | allowed.household | named) - {without.resolve()}
        else:
            values = map(Path, re.findall(r"=([^,]+)", spec.name))
            paths[spec.name] = {path.resolve() for path in values if path.is_file()}
    return paths


def pack(paths: Iterable[Path]) -> dict[Path, Parcel]:
    """Raises SpecError if it comes to too much."""
    parcels, size = {}, 0

    def check(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        nonlocal size
        if (size := size + member.size) > MAX_MB * MB:
            raise SpecError(
                f"with /{member.name}, the files to send to the workers come to over {MAX_MB} MB:"
                " give each player a folder that holds only what it needs"
            )
        is_plain = member.isfile() or member.islnk() or member.isdir()
        return member if is_plain and not member.name.endswith("__pycache__") else None

    for path in sorted(paths):
        try:
            with tarfile.open(fileobj=(parcel := BytesIO()), mode="w") as archive:
                archive.add(path, filter=check)
        except OSError as error:
            raise SpecError(f"cannot send {error.filename} to the workers: {error.strerror}") from None
        parcels[path] = parcel.getvalue()
    return parcels


def unpack(parcel: Parcel, root: Path) -> None:
    with tarfile.open(fileobj=BytesIO(parcel)) as archive:
        archive.extractall(root, filter="data")


def under(root: Path, path: Path) -> Path:
    return root / path.relative_to(path.anchor)


def arrived(spec: PlayerSpec, root: Path) -> PlayerSpec:
    """The same player, run by this machine's programs from the files unpacked in `root`."""
    own = spec.belongings
    home = under(root, own.home) if own and own.home else None

    def moved(word: str) -> str:
        def copy(found: re.Match[str]) -> str:
            return str(path) if (path := under(root, Path(found[0]))).exists() else found[0]

        return re.sub(r"(?<![^=])/[^,]*", copy, word)

    if spec.origin is Origin.FILE and own and own.script:
        foreign = [under(root, path) for path in own.foreign]
        return surveyed(file_player(spec.name, under(root, own.script)), home, foreign)
    kind = spec.name.partition(":")[0]
    text = f"{kind}:{shlex.join(map(moved, spec.words))}" if spec.words else moved(spec.name)
    return surveyed(replace(parse_player(text), name=spec.name))

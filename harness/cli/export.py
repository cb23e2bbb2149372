"""`kinarow export`: the engine as the one file that a class referee loads."""

import argparse
import os
import re
import unicodedata
from pathlib import Path
from tempfile import TemporaryDirectory

from kinarow.adapters.engine_process import EngineError, EngineProcess
from kinarow.adapters.export import archive
from kinarow.adapters.export.assembly import DIALECTS, MAX_BYTES, Dialect, assemble, is_unedited
from kinarow.harness.cli import complain
from kinarow.harness.cli.options import Parser
from kinarow.harness.cli.saving import write_whole
from kinarow.harness.errors import UsageError
from kinarow.protocol.introductions import Introduction
lazy from kinarow.adapters.brown.export import write as write_toolkit

EPILOG = """\
example:
  kinarow export --dialect uw2026 --author "Jane Smith" --netid jsmith --personality sage
writes jsmith_KInARow.py. docs/export.md says which dialect each referee needs."""


def main(arguments: list[str]) -> int:
    parser = Parser("export", epilog=EPILOG)
    parser.add_argument("--dialect", required=True, type=str.lower, choices=[*DIALECTS, "brown"])
    parser.add_argument(
        "--out",
        metavar="PATH",
        help="a .py file, or a folder to put it in under the course's name (default: .)",
    )
    parser.add_argument("--personality", metavar="P", help="a built-in one, or the path of a voice file")
    parser.add_argument("--author", metavar="NAME", help="who made it, as the introduction says")
    parser.add_argument(
        "--netid", action="append", default=[], type=_netid, help="names the file; repeat it for a partner"
    )
    parser.add_argument("--force", action="store_true", help="replace a file that has other contents")
    options = parser.parse_args(arguments)
    try:
        print(_export_toolkit(options) if options.dialect == "brown" else _export_player(options))
    except OSError as error:
        raise UsageError(f"cannot write {options.out or 'here'}: {error.strerror}") from None
    return 0


def _export_toolkit(options: argparse.Namespace) -> str:
    if options.personality or options.author or options.netid or not options.out:
        raise UsageError("the brown dialect takes only --out FOLDER: its files have no personality or author")
    out = Path(options.out).expanduser()
    with TemporaryDirectory() as folder:
        write_toolkit(Path(folder))
        for fresh in Path(folder).rglob("*.py"):
            path = out / fresh.relative_to(folder)
            if path.exists() and not options.force and path.read_bytes() != fresh.read_bytes():
                raise UsageError(f"{path} exists and differs: choose another --out, or add --force")
    write_toolkit(out)
    return f"Wrote the toolkit in {out}"


def _export_player(options: argparse.Namespace) -> str:
    dialect = DIALECTS[options.dialect]
    personality = "friendly" if options.personality is None else options.personality
    identity = _identity(personality, options.author)
    path = _destination(options, dialect)
    if path.exists() and not options.force and not _is_replaceable(path):
        raise UsageError(f"{path} exists and is not an unedited export: choose another --out, or add --force")
    personality, members = _with_voice(personality)
    netids = options.netid or _netids_in(path.name, dialect)
    settings = {"AUTHORS": identity.author, "PERSONALITY": personality, "STUDENT_IDS": netids}
    content = assemble(dialect, settings, archive.pack(members)).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
    if not _netids_in(path.name, dialect) and "{}" in dialect.file_name:
        complain(f"the course expects the name {dialect.file_name.format('<netid>')}")
    if len(content) > MAX_BYTES:
        complain(f"the file is over {MAX_BYTES:,} bytes, which some courses refuse")
    return f"Wrote {path} ({len(content) // 1000} kB): {identity.name}, by {identity.author}"


def _identity(personality: str, author: str | None) -> Introduction:
    """The engine is the judge of both, so a file that is written will start."""
    if "=" in personality + (author or ""):
        raise UsageError("--personality and --author cannot contain =")
    options = f"personality={personality}" + ("" if author is None else f",author={author}")
    try:
        with EngineProcess(options) as engine:
            return engine.introduce()
    except EngineError as error:
        raise UsageError(error) from None


def _with_voice(personality: str) -> tuple[str, archive.Members]:
    """The personality's name in the archive, where a user's own voice joins the built-in ones."""
    members = archive.members()
    if f"{archive.VOICES}/{_slug(personality, '-')}.txt" in members and not re.search(r"[./\\]", personality):
        return _slug(personality, "-"), members
    file = Path(personality).expanduser()
    name = _slug(file.stem, "-") or "custom"
    return name, {**members, f"{archive.VOICES}/{name}.txt": file.read_bytes()}


def _destination(options: argparse.Namespace, dialect: Dialect) -> Path:
    out = Path(options.out or ".").expanduser()
    if out.is_dir() or options.out.endswith(("/", os.sep)):
        netid = options.netid[0] if options.netid else _slug(options.author or "", "")[:32]
        return out / dialect.file_name.format(netid or "kinarow")
    if out.suffix != ".py":
        raise UsageError(f"--out must end in .py, or in / for a folder, not {options.out!r}")
    return out


def _netids_in(file_name: str, dialect: Dialect) -> list[str]:
    """Those that a name by the course's convention starts with."""
    found = re.fullmatch(re.escape(dialect.file_name).replace(r"\{\}", r"(\w+)"), file_name)
    return [netid for group in found.groups() for netid in group.split("_") if netid] if found else []


def _is_replaceable(path: Path) -> bool:
    if not path.is_file() or (size := path.stat().st_size) > 10 * MAX_BYTES:
        return False
    return size == 0 or is_unedited(path.read_bytes())


def _netid(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]{0,31}", netid := text.strip().lower().removesuffix("@uw.edu")):
        raise argparse.ArgumentTypeError(f"{text!r} is not a letter followed by letters and digits")
    return netid


def _slug(text: str, joiner: str) -> str:
    """The text's words in lower-case ASCII."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return joiner.join(re.findall(r"[a-z0-9]+", plain.lower()))

"""`kinarow report`: standings, ratings and a page of replays from a records file."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from kinarow.harness.cli.options import Parser
from kinarow.harness.cli.saving import write_whole
from kinarow.harness.errors import UsageError
from kinarow.harness.records import RecordsError, read_records
from kinarow.harness.report.exports import as_csv, as_json
from kinarow.harness.report.ranking import rank
from kinarow.harness.report.reading import digest
from kinarow.harness.report.text import describe


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    _check_outputs(options)
    standings, page = digest(options.file, with_page=bool(options.html))
    ranking = rank(standings)
    if page:
        _save(options.html, page.render(standings, ranking, options.title))
    if options.csv:
        _save(options.csv, as_csv(ranking))
    print(as_json(ranking) if options.json else describe(ranking))
    return 0


def _parser() -> Parser:
    parser = Parser("report")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="game records, as --out writes them")
    add("--html", type=Path, metavar="PAGE", help="writes one page to post, with a replay of every game")
    add("--title", metavar="TEXT", help="the page's heading")
    add("--csv", type=Path, metavar="FILE", help="writes the standings for a spreadsheet")
    add("--json", action="store_true", help="prints the standings as JSON, best first")
    return parser


def _check_outputs(options: argparse.Namespace) -> None:
    """Before the reading, which may be long."""
    if options.title is not None and not options.html:
        raise UsageError("--title goes with --html")
    if options.html and options.csv and os.path.realpath(options.html) == os.path.realpath(options.csv):
        raise UsageError(f"--html and --csv both name {options.csv}")
    for path in filter(None, (options.html, options.csv)):
        if path.is_dir():
            raise UsageError(f"{path} is a folder: name a file to write")
        if not path.parent.is_dir():
            raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
        if path.is_file() and _is_records(path, options.file):
            raise UsageError(f"{path} is a file of game records: name another file to write")
        if path.is_file() and path.suffix.lower() == ".py":
            raise UsageError(f"{path} may be a player: name another file to write")
        if path.exists() and not os.access(path, os.W_OK):
            raise UsageError(f"cannot write {path}: it is read-only")


def _is_records(path: Path, source: Path) -> bool:
    with suppress(RecordsError):
        return (source.exists() and path.samefile(source)) or next(read_records(path), None) is not None
    return False


def _save(path: Path, text: str) -> None:
    try:
        write_whole(path, text.encode(errors="replace"))
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None

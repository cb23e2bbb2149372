"""Reads a file of records, as people keep it and as a run that was killed leaves it."""

import json
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import BinaryIO

from kinarow.harness.errors import UsageError
from kinarow.harness.records.record import Record

MAX_LINE_BYTES = 64 * 2**20
"""Holds a full 64x64 board of the longest utterances."""
BLOCK_BYTES = 2**20

_LINE_START = b'{"format"'
_MOST_TITLE_LINES = 10


class RecordsError(UsageError):
    """A records file that cannot be read or added to. The text names the cause."""


def read_records(path: Path, start: int = 0, stop: float = inf) -> Iterator[Record]:
    """Each record in a file, or those whose lines begin from byte `start` up to `stop`.

    Left out are blank lines, comments, a title above the records, and a last line that was cut short while
    it was being written. A file with text but no records is another kind of file, and is refused.
    """
    try:
        with path.open("rb", buffering=BLOCK_BYTES) as file:
            yield from _parse(_lines(file, start, stop), begun=start > 0)
    except _BadLine as bad:
        number, cause = bad.args
        number += _newlines(path, start - 1) + 1 if start else 0
        raise RecordsError(f"line {number} of {path} is not a game record: {cause}") from None
    except OSError as error:
        raise RecordsError(f"cannot read {path}: {error.strerror}") from None


class _BadLine(Exception):
    """Its number among the lines read, and what is wrong with it."""


def _lines(file: BinaryIO, start: int, stop: float) -> Iterator[bytes]:
    if start:
        start = file.seek(start - 1) + len(file.readline(MAX_LINE_BYTES))
    while start < stop and (line := file.readline(MAX_LINE_BYTES)):
        start += len(line)
        yield line


def _newlines(path: Path, stop: int) -> int:
    with path.open("rb") as file:
        return sum(file.read(min(BLOCK_BYTES, stop - at)).count(b"\n") for at in range(0, stop, BLOCK_BYTES))


def _parse(lines: Iterator[bytes], begun: bool) -> Iterator[Record]:
    titles, first_stray = 0, None
    for number, line in enumerate(lines, 1):
        if len(line) == MAX_LINE_BYTES:
            raise _BadLine(number, f"it is over {MAX_LINE_BYTES >> 20} MiB long")
        try:
            record = Record.from_json(line := line.removeprefix(BOM_UTF8))
        except ValueError as error:
            if not line.strip() or is_torn(line):
                continue
            first_stray = first_stray or _BadLine(number, error)
            if line.lstrip().startswith((b"#", b"//")):
                continue
            if begun or b"{" in line or b"}" in line:  # With a brace it may be what is left of a game.
                raise _BadLine(number, error) from None
            if (titles := titles + 1) > _MOST_TITLE_LINES:
                break
        else:
            begun = True
            yield record
    if first_stray and not begun:
        raise first_stray


def is_torn(line: bytes) -> bool:
    line = line.rstrip(b"\0")  # A power cut can leave zeros.
    if line.endswith(b"\n") or not _LINE_START.startswith(line[: len(_LINE_START)]):
        return False
    with suppress(ValueError, RecursionError):  # Nothing whole is torn, whatever may follow it.
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
        return False
    return True

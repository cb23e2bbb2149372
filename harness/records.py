"""Game records: what a finished game is, and the JSON Lines file that keeps them."""

import fcntl
import json
import os
from codecs import BOM_UTF8, register_error
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Annotated, BinaryIO, Self

import msgspec

from kinarow.protocol.rules import Position, Side, Square

FORMAT = 1
MAX_LINE_BYTES = 64 * 2**20
"""Holds a full 64x64 board of the longest utterances."""

_LINE_START = b'{"format"'
_BLOCK = 2**20
_MOST_TITLE_LINES = 10
_JSON_ESCAPES = "kinarow.json"

type Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


class RecordsError(Exception):
    """A records file that cannot be read or added to. The text names the cause."""


class Reason(StrEnum):
    """Why a game ended."""

    LINE = "line"
    DRAW = "draw"
    TIMEOUT = "timeout"
    ILLEGAL = "illegal"
    CRASH = "crash"
    PROTOCOL = "protocol"
    DECLINED = "declined"

    @property
    def played_out(self) -> bool:
        return self in (Reason.LINE, Reason.DRAW)


class PlayedMove(msgspec.Struct, frozen=True, gc=False):
    """A struct, as a file may hold millions."""

    side: Side
    row: Annotated[int, msgspec.Meta(ge=0)]
    column: Annotated[int, msgspec.Meta(ge=0)]
    ms: Milliseconds
    utterance: str = ""

    @property
    def square(self) -> Square:
        return Square(self.row, self.column)


@dataclass(frozen=True, slots=True)
class Greeting:
    """How a player introduced itself."""

    name: str
    nickname: str
    author: str
    introduction: str


@dataclass(frozen=True, slots=True)
class Fixture:
    """What a tournament needs to know of a game to resume. `versions` are digests of players' files."""

    round: int
    versions: dict[Side, str]
    settings: dict[str, str]


@dataclass(frozen=True)
class Record:
    """A finished game. `game` is its number among the games between these two players, from 1."""

    start: Position
    budget_ms: int
    players: dict[Side, str]
    moves: tuple[PlayedMove, ...]
    winner: Side | None
    reason: Reason
    detail: str = ""
    game: int | None = None
    seed: int | None = None
    introductions: dict[Side, Greeting] = field(default_factory=dict)
    tournament: Fixture | None = None

    def to_json(self) -> str:
        """One line of ASCII, which no reader can split elsewhere or decode otherwise."""
        fields = {
            "format": FORMAT,
            "game": self.game,
            "seed": self.seed,
            "k": self.start.k,
            "gravity": self.start.gravity,
            "board": self.start.board,
            "side": self.start.side,
            "budget_ms": self.budget_ms,
            "players": self.players,
            "moves": self.moves,
            "winner": self.winner,
            "reason": self.reason,
            "detail": self.detail,
            "introductions": self.introductions,
            "tournament": self.tournament,
        }
        try:
            line = msgspec.json.format(msgspec.json.encode(fields), indent=0)
        except UnicodeError:  # A lone surrogate, from a file name that is not Unicode.
            return json.dumps(msgspec.to_builtins(fields))
        return line.decode().encode("ascii", _JSON_ESCAPES).decode()

    @classmethod
    def from_json(cls, line: str | bytes) -> Self:
        """Raises ValueError unless the line is a record."""
        try:
            fields = _DECODER.decode(line)
        except msgspec.DecodeError, UnicodeError, RecursionError:
            fields = _decode_patiently(line)
        _check_format(fields.format)
        moves = fields.moves
        start = _position(fields.board, fields.k, fields.gravity, moves[0].side if moves else fields.side)
        _check_moves(start, moves)
        if len(fields.players) != len(Side):
            raise ValueError("its players must name both X and O")
        return cls(
            start,
            round(fields.budget_ms),
            fields.players,
            moves,
            fields.winner,
            fields.reason,
            fields.detail or "",
            fields.game,
            fields.seed,
            fields.introductions or {},
            fields.tournament,
        )


class _Line(msgspec.Struct, gc=False):
    """A record as the file spells it."""

    format: int
    k: int
    gravity: bool
    board: tuple[str, ...]
    budget_ms: Milliseconds
    players: dict[Side, str]
    moves: tuple[PlayedMove, ...]
    winner: Side | None
    reason: Reason
    side: Side = Side.X
    detail: str | None = None
    game: int | None = None
    seed: int | None = None
    introductions: dict[Side, Greeting] | None = None
    tournament: Fixture | None = None


_DECODER = msgspec.json.Decoder(_Line)
_position = lru_cache(maxsize=1024)(Position)


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


register_error(_JSON_ESCAPES, _escape)


def _decode_patiently(line: str | bytes) -> _Line:
    """Names what is wrong with a line. Also reads 3.0 for 3, null utterances and lone surrogates."""

    def whole_if_possible(digits: str) -> float:
        return int(number) if (number := float(digits)).is_integer() else number

    def without_silence(fields: dict[str, object]) -> dict[str, object]:
        if fields.get("utterance") is None:
            fields.pop("utterance", None)
        return fields

    try:
        text = line if isinstance(line, str) else line.decode()
        fields = json.loads(text, object_hook=without_silence, parse_float=whole_if_possible)
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg.lower()}: character {error.pos + 1})") from None
    except ValueError, RecursionError:
        raise ValueError("it is not JSON") from None
    if isinstance(fields, dict):
        _check_format(fields.get("format", FORMAT))
    try:
        return msgspec.convert(fields, _Line)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None


def _check_format(number: object) -> None:
    if number != FORMAT:
        raise ValueError(f"its format is {number!r:.20}, and this version reads {FORMAT}")


def _check_moves(start: Position, moves: tuple[PlayedMove, ...]) -> None:
    """Only what is quick to see: judging every move again would take far longer than reading it."""
    rows, columns, last = start.rows, start.columns, None
    for move in moves:
        if move.row >= rows or move.column >= columns or move.side is last:
            number = next(number for number, other in enumerate(moves, 1) if other is move)
            fault = "is out of turn" if move.side is last else start.why_illegal(move.square)
            raise ValueError(f"move {number} (row {move.row}, column {move.column}) {fault}")
        last = move.side


def read_records(path: Path, start: int = 0, stop: float = inf) -> Iterator[Record]:
    """Each record in a file, or those whose lines begin from byte `start` up to `stop`.

    Left out are blank lines, comments, a title above the records, and a last line that was cut short while
    it was being written. A file with text but no records is another kind of file, and is refused.
    """
    try:
        with path.open("rb", buffering=_BLOCK) as file:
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
        return sum(file.read(min(_BLOCK, stop - at)).count(b"\n") for at in range(0, stop, _BLOCK))


def _parse(lines: Iterator[bytes], begun: bool) -> Iterator[Record]:
    titles, first_stray = 0, None
    for number, line in enumerate(lines, 1):
        if len(line) == MAX_LINE_BYTES:
            raise _BadLine(number, f"it is over {MAX_LINE_BYTES >> 20} MiB long")
        try:
            record = Record.from_json(line := line.removeprefix(BOM_UTF8))
        except ValueError as error:
            if not line.strip() or _is_torn(line):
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


def _is_torn(line: bytes) -> bool:
    if line.endswith(b"\n") or not _LINE_START.startswith(line[: len(_LINE_START)]):
        return False
    with suppress(ValueError, RecursionError):  # Nothing whole is torn, whatever may follow it.
        json.JSONDecoder().raw_decode(line.decode(errors="replace"))
        return False
    return True


class RecordsFile:
    """Adds records to the end of a file, which no other run may write meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._created = not os.path.lexists(path)
        try:
            self._descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        except OSError as error:
            raise RecordsError(f"cannot write {path}: {error.strerror}") from None
        try:
            if path.is_file():  # A device or a pipe has nothing to keep.
                self._claim()
        except RecordsError:
            os.close(self._descriptor)
            raise

    def append(self, record: Record) -> None:
        self._write(f"{record.to_json()}\n".encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._created and not os.fstat(self._descriptor).st_size:
            self.path.unlink(missing_ok=True)
        os.close(self._descriptor)

    def _write(self, line: bytes) -> None:
        written = 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError as error:
            with suppress(OSError):  # Were room found for a later line, it would be joined to this stump.
                os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - written)
            raise RecordsError(f"cannot write {self.path}: {error.strerror}") from None

    def _claim(self) -> None:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RecordsError(f"another run is writing {self.path}: choose another file") from None
        try:
            next(read_records(self.path), None)
        except RecordsError as error:
            raise RecordsError(f"{error}; the file is left as it is, so choose another") from None
        self._mend_last_line()

    def _mend_last_line(self) -> None:
        size = start = os.fstat(self._descriptor).st_size
        tail = b""
        while start and b"\n" not in tail:
            start = max(0, start - _BLOCK)
            tail = os.pread(self._descriptor, size - start, start)
        if unended := tail.rpartition(b"\n")[2]:
            if _is_torn(stump := unended.removeprefix(BOM_UTF8)):
                os.ftruncate(self._descriptor, size - len(stump))
            else:
                self._write(b"\n")

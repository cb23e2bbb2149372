"""Game records: what a finished game is, and the JSON Lines file that keeps them."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Self

from kinarow.protocol.rules import Position, Side, Square

FORMAT = 1
_LINE_START = b'{"format"'
_TAIL_BLOCK = 64 * 1024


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


@dataclass(frozen=True, slots=True)
class PlayedMove:
    side: Side
    row: int
    column: int
    ms: float
    utterance: str = ""

    @property
    def square(self) -> Square:
        return Square(self.row, self.column)


@dataclass(frozen=True)
class Greeting:
    """How a player introduced itself."""

    name: str
    nickname: str
    author: str
    introduction: str


@dataclass(frozen=True)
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
        return json.dumps(
            {
                "format": FORMAT,
                "game": self.game,
                "seed": self.seed,
                "k": self.start.k,
                "gravity": self.start.gravity,
                "board": self.start.board,
                "side": self.start.side,
                "budget_ms": self.budget_ms,
                "players": self.players,
                "moves": [
                    {"side": m.side, "row": m.row, "column": m.column, "ms": m.ms, "utterance": m.utterance}
                    for m in self.moves
                ],
                "winner": self.winner,
                "reason": self.reason,
                "detail": self.detail,
                "introductions": {side: asdict(greeting) for side, greeting in self.introductions.items()},
                "tournament": self.tournament and asdict(self.tournament),
            }
        )

    @classmethod
    def from_json(cls, line: str | bytes) -> Self:
        """Raises ValueError unless the line is a record."""
        try:
            fields = json.loads(line)
            if fields["format"] != FORMAT:
                raise ValueError(f"its format is {fields['format']!r}, and this version reads {FORMAT}")
            moves = tuple(
                PlayedMove(Side(m["side"]), m["row"], m["column"], m["ms"], m.get("utterance") or "")
                for m in fields["moves"]
            )
            first = moves[0].side if moves else Side(fields.get("side", Side.X))
            return cls(
                Position(tuple(fields["board"]), fields["k"], fields["gravity"], first),
                fields["budget_ms"],
                {side: fields["players"][side] for side in Side},
                moves,
                fields["winner"] and Side(fields["winner"]),
                Reason(fields["reason"]),
                fields.get("detail") or "",
                fields.get("game"),
                fields.get("seed"),
                {Side(side): Greeting(**said) for side, said in fields.get("introductions", {}).items()},
                Fixture(**fields["tournament"]) if fields.get("tournament") else None,
            )
        except KeyError as error:
            raise ValueError(f"it has no {error}") from None
        except json.JSONDecodeError, UnicodeDecodeError, RecursionError:
            raise ValueError("it is not JSON") from None
        except TypeError, AttributeError:
            raise ValueError("a field has the wrong type") from None


def read_records(path: Path) -> Iterator[Record]:
    """Each record in a file. A last line that was cut short while it was being written is left out."""
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.isspace() or _is_torn(line):
                    continue
                try:
                    yield Record.from_json(line)
                except ValueError as error:
                    raise RecordsError(f"line {number} of {path} is not a game record: {error}") from None
    except OSError as error:
        raise RecordsError(f"cannot read {path}: {error.strerror}") from None


def _is_torn(line: bytes) -> bool:
    if line.endswith(b"\n") or not _LINE_START.startswith(line[: len(_LINE_START)]):
        return False
    with suppress(ValueError):
        json.loads(line)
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
        line = f"{record.to_json()}\n".encode()
        try:
            while line:
                line = line[os.write(self._descriptor, line) :]
        except OSError as error:
            raise RecordsError(f"cannot write {self.path}: {error.strerror}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._created and not os.fstat(self._descriptor).st_size:
            self.path.unlink(missing_ok=True)
        os.close(self._descriptor)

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
            start = max(0, start - _TAIL_BLOCK)
            tail = os.pread(self._descriptor, size - start, start)
        if unended := tail.rpartition(b"\n")[2]:
            if _is_torn(unended):
                os.ftruncate(self._descriptor, size - len(unended))
            else:
                os.write(self._descriptor, b"\n")

"""What a finished game is, and its line of JSON."""

import json
from codecs import register_error
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Self

import msgspec

from kinarow.protocol.rules import Position, Side, Square

FORMAT = 1

_JSON_ESCAPES = "kinarow.json"

type Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=1e12)]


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

"""The blocking functions that `kinarow` offers. Any thread may call them, and engines are kept for reuse."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

lazy import trio

from kinarow.harness.analysis.client import FOR_EVER_MS, EngineClient
from kinarow.harness.analysis.values import MAX_CANDIDATES, Assessment
from kinarow.protocol.board_text import parse_board
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.messages import Bounds
from kinarow.protocol.notation import DEFAULT_GAME, parse_game, play_moves, square_name
from kinarow.protocol.rules import Position, Side, Square
lazy from kinarow.harness import records
lazy from kinarow.harness.analysis.review import Note
lazy from kinarow.harness.limits import Limits
lazy from kinarow.harness.match import Match, new_seed, play_match
lazy from kinarow.harness.records import Record
lazy from kinarow.harness.specs import parse_player

MOST_IDLE_ENGINES = 4

type Game = str | Position
"""A position, or a game's name as for `--game`."""


@dataclass(frozen=True)
class Choice:
    """A move. `name` is as in `h8`."""

    name: str
    square: Square

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Solved:
    """`value` is win, draw or loss for the side to move; or unknown, and then `proven` has the bounds."""

    value: str
    plies: int | None
    best: Choice | None
    proven: Bounds | None
    nodes: int
    ms: float


def position(game: Game = DEFAULT_GAME, moves: str = "") -> Position:
    """The position after moves written as for `--moves`."""
    _check_type("a game", game, (str, Position), "a name, such as 'connect4', or a Position")
    _check_type("moves", moves, str, "one string, such as 'h8 i9' or '4453'")
    start = parse_game(game) if isinstance(game, str) else game
    return play_moves(start.unfinished(), moves) if moves else start


def board(text: str | Iterable[str], k: int, *, gravity: bool = False, side: str | None = None) -> Position:
    """The position on a board written as for `--board`, or as a string a row."""
    rows, named_side = parse_board(text if isinstance(text, str) else "\n".join(text))
    _check_type("k", k, int, "a whole number")
    if side not in (None, *Side):
        raise ValueError(f"side must be 'X' or 'O', not {side!r:.40}")
    return Position(rows, k, bool(gravity), Side(side or named_side))


def best_move(
    game: Game, moves: str = "", *, budget_ms: int = 500, level: int = LEVELS[-1], seed: int | None = None
) -> Choice:
    """The move that the engine would play."""
    subject = position(game, moves).unfinished()
    _check_number("budget_ms", budget_ms, 1, FOR_EVER_MS)
    if seed is not None:
        _check_number("seed", seed, 0, 2**63 - 1)
    with _engine(level=_check_number("level", level, LEVELS[0], LEVELS[-1])) as engine:
        return _choice(engine.move(subject, budget_ms, seed), subject)


def analyse(
    game: Game, moves: str = "", *, count: int = 3, budget_ms: int = 1000, threads: int = 1
) -> Assessment:
    """The best `count` moves, with their values and lines. Moves that lose at once may be left out."""
    subject = position(game, moves).unfinished()
    _check_number("count", count, 1, MAX_CANDIDATES)
    _check_number("budget_ms", budget_ms, 1, FOR_EVER_MS)
    with _engine(threads) as engine:
        return engine.analyse(subject, count, budget_ms)


def annotate(record: Record, *, budget_ms: int = 200, threads: int = 1) -> list[Note]:
    """A note on each move of a game, after `budget_ms` on each."""
    _check_type("record", record, Record, "one of those that run_match or read_records gives")
    _check_number("budget_ms", budget_ms, 1, FOR_EVER_MS)
    with _engine(threads) as engine:
        return engine.annotate(record.start, [move.square for move in record.moves], budget_ms)


def solve(
    game: Game, moves: str = "", *, weak: bool = False, budget_ms: int | None = None, threads: int = 1
) -> Solved:
    """The proven value. `weak` skips the length. With no `budget_ms` it takes as long as it needs."""
    subject = position(game, moves).unfinished()
    budget_ms = FOR_EVER_MS if budget_ms is None else _check_number("budget_ms", budget_ms, 1, FOR_EVER_MS)
    with _engine(threads) as engine:
        found = engine.solve(subject, bool(weak), budget_ms)
    best = _choice(found.best.square, subject) if found.best else None
    return Solved(found.value, found.plies, best, found.proven, found.nodes, found.ms)


def run_match(
    first: str | os.PathLike[str],
    second: str | os.PathLike[str],
    start: Game | Sequence[Game] = DEFAULT_GAME,
    *,
    games: int = 2,
    budget_ms: int = 500,
    jobs: int = 1,
    seed: int | None = None,
    limits: Limits | None = None,
) -> list[Record]:
    """A match between players named as on the command line. Each start is played twice, once a side."""
    starts = [position(game) for game in ([start] if isinstance(start, str | Position) else start)]
    if not starts:
        raise ValueError("a match needs at least one start")
    for name, number in {"games": games, "budget_ms": budget_ms, "jobs": jobs}.items():
        _check_number(name, number, 1, 10**9)
    players = parse_player(os.fspath(first)), parse_player(os.fspath(second))
    seed = new_seed() if seed is None else seed
    played: list[Record] = []

    async def keep(record: Record, _: object) -> None:
        played.append(record)

    trio.run(play_match, Match(*players, starts, games, budget_ms, jobs, seed, limits or Limits()), keep)
    return sorted(played, key=lambda record: record.game or 0)


def read_records(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The games in a file, read one at a time."""
    return records.read_records(Path(path))


def _choice(square: Square, subject: Position) -> Choice:
    return Choice(square_name(square, subject.rows), square)


def _check_type(name: str, value: object, kind: type | tuple[type, ...], wanted: str) -> None:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise TypeError(f"{name} must be {wanted}, not {value!r:.40}")


def _check_number(name: str, value: int, lowest: int, highest: int) -> int:
    _check_type(name, value, int, "a whole number")
    if not lowest <= value <= highest:
        raise ValueError(f"{name} must be from {lowest} to {highest:,}, not {value}")
    return value


_idle: list[tuple[tuple[int, int], EngineClient]] = []
_idle_lock = Lock()


@contextmanager
def _engine(threads: int = 1, level: int = LEVELS[-1]) -> Iterator[EngineClient]:
    """An engine that no other thread is using. After an exception it is dropped, which ends it."""
    settings = _check_number("threads", threads, 1, 64), level
    with _idle_lock:
        _idle[:] = [entry for entry in _idle if entry[1].process.poll() is None]
        fitting = [index for index, (its, _) in enumerate(_idle) if its == settings]
        kept = _idle.pop(fitting[-1])[1] if fitting else None
    yield (engine := kept or EngineClient(threads, level=level))
    with _idle_lock:
        _idle.append((settings, engine))
        del _idle[:-MOST_IDLE_ENGINES]


# A forked child cannot wait for its parent's engines, so `poll` shows them as ended and it starts its own.
os.register_at_fork(
    before=_idle_lock.acquire, after_in_parent=_idle_lock.release, after_in_child=_idle_lock.release
)

"""The params and results of the methods that play, analyse and solve."""

from dataclasses import dataclass

from kinarow.protocol.rules import Position, Side, Square
from kinarow.protocol.schema import Message


@dataclass(frozen=True)
class Prepare(Message):
    """The params of `prepare`. `side` is the one that the player will play, not the one to move."""

    board: tuple[str, ...]
    k: int
    gravity: bool
    side: Side
    budget_ms: int
    seed: int | None = None
    opponent: str | None = None


@dataclass(frozen=True)
class Readiness(Message):
    """The result of `prepare`."""

    ready: bool
    reason: str | None = None


@dataclass(frozen=True)
class Turn(Message):
    """The params of `move`."""

    board: tuple[str, ...]
    side: Side
    budget_ms: int
    remark: str | None = None

    def position(self, game: Prepare) -> Position:
        return Position(self.board, game.k, game.gravity, self.side)


@dataclass(frozen=True)
class Info(Message):
    """What a search found: part of a move's result, and the params of the `info` notification.

    `score` is for the side to move. `plies` is set with a forced win or loss: the most moves left.
    `proven` is set where `analyse` has proven the win, loss or draw, and `exact` where its length too.
    """

    depth: int | None = None
    nodes: int | None = None
    score: float | None = None
    line: tuple[Square, ...] | None = None
    plies: int | None = None
    proven: bool | None = None
    exact: bool | None = None


@dataclass(frozen=True)
class Move(Message):
    """The result of `move`."""

    row: int
    column: int
    utterance: str | None = None
    info: Info | None = None

    @property
    def square(self) -> Square:
        return Square(self.row, self.column)


@dataclass(frozen=True)
class Question(Message):
    """The params of `analyse` and `solve`, which need no `prepare`."""

    board: tuple[str, ...]
    k: int
    gravity: bool
    side: Side
    budget_ms: int
    count: int = 1
    weak: bool = False
    fresh: bool = False
    prove: bool = False

    @classmethod
    def about(
        cls,
        position: Position,
        budget_ms: int,
        *,
        count: int = 1,
        weak: bool = False,
        fresh: bool = False,
        prove: bool = False,
    ) -> Question:
        game = position.board, position.k, position.gravity, position.side
        return cls(*game, budget_ms, count, weak, fresh, prove)

    @property
    def position(self) -> Position:
        return Position(self.board, self.k, self.gravity, self.side)


@dataclass(frozen=True)
class Analysis(Message):
    """The result of `analyse`: the best `count` moves, best first, each at the head of its line.

    `proven` and `exact` are set where the first move's are, and no other move can do better in that respect.
    """

    moves: tuple[Info, ...]
    proven: bool | None = None
    exact: bool | None = None


@dataclass(frozen=True)
class Bounds(Message):
    """What an unfinished `solve` did prove: the worst and best values left, and when a win may come."""

    at_least: str
    at_most: str
    fewest_plies: int
    most_plies: int | None = None


@dataclass(frozen=True)
class Solution(Message):
    """The result of `solve`. `value` is win, draw or loss for the side to move, or unknown."""

    value: str
    nodes: int
    ms: float
    plies: int | None = None
    best: Move | None = None
    proven: Bounds | None = None

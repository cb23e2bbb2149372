"""What the engine makes of a position, in the terms that people use: points, proofs and the best moves."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from kinarow.protocol.messages import Analysis, Info
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import EMPTY, Position, Square

MAX_CANDIDATES = 64
SCORE_OF_ODDS_E = 200
WON = 30_000
"""The score of a finished game for its winner. A win in n plies scores n less."""

type Result = Literal["win", "draw", "loss"]


def expected_points(score: float) -> float:
    """From 0 for a sure loss to 1 for a sure win; a draw is half."""
    return (1 + math.tanh(score / SCORE_OF_ODDS_E / 2)) / 2


@dataclass(frozen=True)
class Value:
    """For one side. `plies` is set with a win or a loss: the most moves left, its own included.

    Unless it is `proven`, a win or a loss is the search's opinion, which is seldom wrong.
    Unless it is `exact`, the end may come sooner.
    """

    score: float
    plies: int | None = None
    proven: bool = False
    exact: bool = False

    @classmethod
    def of(cls, info: Info) -> Value:
        return cls(info.score or 0, info.plies, bool(info.proven), bool(info.exact))

    @property
    def points(self) -> float:
        return expected_points(self.score)

    @property
    def result(self) -> Result | None:
        if self.plies is not None:
            return "win" if self.score > 0 else "loss"
        return "draw" if self.proven else None

    def a_ply_earlier(self) -> Value:
        """The same for the other side, before the move that led here."""
        if self.plies is None:
            return replace(self, score=-self.score)
        return replace(self, score=math.copysign(abs(self.score) - 1, -self.score), plies=self.plies + 1)

    def to_map(self) -> dict[str, object]:
        return {
            "points": round(self.points, 4),
            "score": round(self.score),
            "result": self.result,
            "plies": self.plies,
            "proven": self.proven,
            "exact": self.exact,
        }

    def __str__(self) -> str:
        if self.result is None:
            return f"{min(max(self.points, 0.01), 0.99):.0%}"  # Certainty is for proofs.
        length = f" {'in' if self.exact else 'within'} {self.plies}" if self.plies else ""
        return f"{'' if self.proven else 'likely '}{self.result}{length}"


@dataclass(frozen=True)
class Candidate:
    """A move, its value for the mover, and the play expected from it, itself first. `name` is as in `h8`."""

    name: str
    value: Value
    line: tuple[Square, ...]

    @property
    def square(self) -> Square:
        return self.line[0]

    def to_map(self) -> dict[str, object]:
        return {"move": self.name, **self.square._asdict(), **self.value.to_map(), "line": self.line}


@dataclass(frozen=True)
class Assessment:
    """The best moves of a position, best first. `value` is the position's, for the side to move."""

    position: Position
    moves: tuple[Candidate, ...]
    value: Value
    depth: int
    nodes: int

    @classmethod
    def of(cls, position: Position, analysis: Analysis) -> Assessment:
        moves = tuple(
            Candidate(square_name(info.line[0], position.rows), Value.of(info), info.line)
            for info in analysis.moves
            if info.line
        )
        value = replace(moves[0].value, proven=bool(analysis.proven), exact=bool(analysis.exact))
        # A search goes on deepening past the end of the game, to undo its pruning.
        depth = min(max(info.depth or 0 for info in analysis.moves), "".join(position.board).count(EMPTY))
        return cls(position, moves, value, depth, analysis.moves[0].nodes or 0)

    @property
    def best(self) -> Candidate:
        return self.moves[0]

    def to_map(self) -> dict[str, object]:
        return {
            "side": self.position.side,
            **self.value.to_map(),
            "depth": self.depth,
            "nodes": self.nodes,
            "moves": [move.to_map() for move in self.moves],
        }

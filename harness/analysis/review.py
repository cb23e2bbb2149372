"""Judges the moves of a game from the last to the first, so that hindsight corrects each search."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from kinarow.harness.analysis.values import WON, Assessment, Candidate, Value
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import Position, Side, Square

BLUNDER = 0.3
MISTAKE = 0.15
"""The expected points that such a move gives away."""
CANDIDATES = 2
"""Enough for one of them to differ from the move that was played."""


@dataclass(frozen=True)
class Note:
    """The move of this `number`, from 1, beside the best. Both values are for the `side` that moved."""

    number: int
    side: Side
    played: Candidate
    best: Candidate

    @property
    def lost(self) -> float:
        return max(0, self.best.value.points - self.played.value.points)

    @property
    def mark(self) -> Literal["blunder", "mistake"] | None:
        return "blunder" if self.lost >= BLUNDER else "mistake" if self.lost >= MISTAKE else None

    @property
    def points_for_x(self) -> float:
        """After the move."""
        points = self.played.value.points
        return points if self.side is Side.X else 1 - points

    def to_map(self) -> dict[str, object]:
        return {
            "number": self.number,
            "side": self.side,
            "played": self.played.to_map(),
            "best": self.best.to_map(),
            "lost": round(self.lost, 4),
            "mark": self.mark,
            "points_for_x": round(self.points_for_x, 4),
        }


class Review:
    """While there is a `position`, give `take` its assessment with CANDIDATES moves. Then read `notes`.

    Raises RuleError if a move is illegal, or comes after the end of the game.
    """

    def __init__(self, start: Position, squares: Iterable[Square]) -> None:
        self.notes: list[Note] = []
        self._squares = tuple(squares)
        self._positions = [start]
        for square in self._squares:
            self._positions.append(self._positions[-1].unfinished().play(square))
        self._later: tuple[Value, tuple[Square, ...]] = Value(0, proven=True, exact=True), ()
        if self._positions[-1].winner():
            self._later = Value(-WON, 0, proven=True, exact=True), ()
        if self._positions[-1].why_over() or not self._squares:
            self._positions.pop()

    @property
    def position(self) -> Position | None:
        return self._positions[-1] if self._positions else None

    def take(self, assessment: Assessment) -> Note | None:
        """None for the last position of an unfinished game, in which no move was made."""
        position = self._positions.pop()
        if (index := len(self._positions)) == len(self._squares):
            self._later = assessment.value, assessment.best.line
            return None
        square, (value, line) = self._squares[index], self._later
        played = Candidate(square_name(square, position.rows), value.a_ply_earlier(), (square, *line))
        for move in assessment.moves:
            if move.square == square and _certainty(move.value) > _certainty(value):
                played = move
        best = max([played, *(move for move in assessment.moves if move.square != square)], key=_score)
        if assessment.value.proven and (not best.value.proven or _score(best) < _score(assessment.best)):
            best = assessment.best
        is_proven = best.value.proven and (assessment.value.proven or best.value.result == "win")
        value = replace(best.value, proven=is_proven, exact=best.value.exact and assessment.value.exact)
        self._later = value, best.line[: value.plies or max(assessment.depth, 1)]
        self.notes.insert(0, note := Note(index + 1, position.side, played, best))
        return note


def _score(move: Candidate) -> float:
    return move.value.score


def _certainty(value: Value) -> int:
    return value.proven + value.exact

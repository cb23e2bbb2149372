"""What tic-tac-toe and Connect Four share: K in a Row's rules, tabulated so that a move is a few lookups."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

from kinarow.adapters.brown.adversarialsearchproblem import AdversarialSearchProblem, GameState
from kinarow.protocol.rules import EMPTY, FORBIDDEN, MARKS, Board, Position, Side, Square, lines_of

SIDES = (Side.X, Side.O)
"""By player index."""

_FIRST_LABEL = 0x100  # Past every mark of a board.


@dataclass(frozen=True)
class Layout:
    """A game's geometry. A set of squares is an integer, with a bit a square in row-major order."""

    rows: int
    columns: int
    k: int
    gravity: bool
    lines: tuple[int, ...]
    """Every set of squares that wins."""
    lines_through: tuple[tuple[int, ...], ...]
    """Those of each square."""


@cache
def layout_of(rows: int, columns: int, k: int, gravity: bool) -> Layout:
    # The rules read the lines off a board on which each square is marked with its own index.
    labels = "".join(chr(_FIRST_LABEL + index) for index in range(rows * columns))
    board = tuple(labels[start : start + columns] for start in range(0, len(labels), columns))
    lines = []
    through: list[list[int]] = [[] for _ in labels]
    for run in FORBIDDEN.join(lines_of(board)).split(FORBIDDEN):
        for start in range(len(run) - k + 1):
            indices = [ord(label) - _FIRST_LABEL for label in run[start : start + k]]
            lines.append(sum(1 << index for index in indices))
            for index in indices:
                through[index].append(lines[-1])
    return Layout(rows, columns, k, gravity, tuple(lines), tuple(map(tuple, through)))


def _squares_with(mark: str, board: Board) -> int:
    digits = str.maketrans(dict.fromkeys(MARKS, "0") | {mark: "1"})
    return int("".join(board).translate(digits)[::-1], 2)


def _playable_squares(position: Position) -> int:
    """The legal moves, and with gravity the squares above them."""
    if not position.gravity:
        return _squares_with(EMPTY, position.board)
    return sum(
        1 << row * position.columns + move.column
        for move in position.legal_moves()
        for row in range(move.row + 1)
    )


class InARowState(GameState):
    """A position of the rules as sets of squares. States never change, and equal ones hash alike."""

    ptm: int

    def __init__(self, board: Board, k: int, gravity: bool, ptm: int) -> None:
        if ptm not in (0, 1):
            raise ValueError(f"the player to move is 0 or 1, not {ptm!r}")
        position = Position(board, k, gravity)
        winner = position.winner()
        self.ptm = ptm
        self.layout = layout_of(position.rows, position.columns, k, gravity)
        self.stones = (_squares_with(Side.X, board), _squares_with(Side.O, board))
        self.winner = SIDES.index(winner) if winner else None
        self.free = 0 if winner else _playable_squares(position)
        """The squares that can still be played: none once the game is over."""

    def player_to_move(self) -> int:
        return self.ptm

    def position(self) -> Position:
        layout, (xs, os) = self.layout, self.stones
        marks = "".join(
            Side.X if xs >> index & 1 else Side.O if os >> index & 1 else EMPTY
            for index in range(layout.rows * layout.columns)
        )
        board = tuple(marks[start : start + layout.columns] for start in range(0, len(marks), layout.columns))
        return Position(board, layout.k, layout.gravity, SIDES[self.ptm])

    def with_stone(self, index: int) -> Self:
        """The state after the player to move takes a free square."""
        square, (xs, os), mover = 1 << index, self.stones, self.ptm
        mine = (os if mover else xs) | square
        child = object.__new__(type(self))
        child.ptm = 1 - mover
        child.layout = self.layout
        child.stones = (xs, mine) if mover else (mine, os)
        child.winner, child.free = None, self.free ^ square
        for line in self.layout.lines_through[index]:
            if mine & line == line:
                child.winner, child.free = mover, 0
        return child

    def score_lines(self, player_index: int, scores: Sequence[Sequence[int]]) -> int:
        """The sum over every line of `scores[the player's stones in it][the opponent's]`."""
        mine, theirs = self.stones[player_index], self.stones[1 - player_index]
        total = 0
        for line in self.layout.lines:
            total += scores[(mine & line).bit_count()][(theirs & line).bit_count()]
        return total

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InARowState) and self.position() == other.position()

    def __hash__(self) -> int:
        return hash((self.stones, self.ptm))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {'/'.join(self.position().board)}, {SIDES[self.ptm]} to move>"


class InARowProblem[State: InARowState, Action](AdversarialSearchProblem[State, Action]):
    """A subclass says what its actions are, and what a win, a draw and a loss are worth."""

    WIN: ClassVar[float]
    DRAW: ClassVar[float]
    LOSS: ClassVar[float]

    @abstractmethod
    def action_at(self, square: Square) -> Action:
        """The action that puts a stone on a square of the rules."""

    def is_terminal_state(self, state: State) -> bool:
        return not state.free

    def evaluate_terminal(self, state: State) -> list[float]:
        if state.free:
            raise ValueError("the state is not terminal, so it has no value yet")
        if state.winner is None:
            return [self.DRAW, self.DRAW]
        return [self.LOSS, self.WIN] if state.winner else [self.WIN, self.LOSS]


def unavailable(state: InARowState, action: object) -> ValueError:
    return ValueError(f"action {action!r} is not available{'' if state.free else ': the game is over'}")


def read_cells(rows: Sequence[Sequence[object]], marks: dict[object, str]) -> Board:
    """A board of the course as one of the rules."""
    try:
        return tuple("".join([marks[cell] for cell in row]) for row in rows)
    except KeyError as error:
        raise ValueError(f"a cell is one of {', '.join(map(repr, marks))}, not {error.args[0]!r}") from None

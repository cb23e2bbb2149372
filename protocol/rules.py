"""The rules of K in a Row, written plainly: the judge uses these, and the kernel is tested against them."""

from collections import namedtuple
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

TYPE_CHECKING = False  # Importing typing would add a tenth to the engine's start-up.

MAX_SIDE = 64
EMPTY = "."
FORBIDDEN = "-"
MARKS = ".-XO"
DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))

type Board = tuple[str, ...]
"""One string a row, top row first."""


class RuleError(ValueError):
    """A board, game or move that the rules do not allow. The text names the cause."""


class Side(StrEnum):
    """A player, by its mark on the board."""

    X = "X"
    O = "O"  # noqa: E741

    @property
    def opponent(self) -> Side:
        return _OPPONENTS[self]


_OPPONENTS = {Side.X: Side.O, Side.O: Side.X}


if TYPE_CHECKING:
    from typing import NamedTuple

    class Square(NamedTuple):
        """A place on the board, counted from 0 at the top left."""

        row: int
        column: int

else:
    Square = namedtuple("Square", ["row", "column"])


def check_size(rows: int, columns: int) -> None:
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE):
        raise RuleError(f"a board has 1 to {MAX_SIDE} rows and columns, not {rows}x{columns}")


def empty_board(rows: int, columns: int) -> Board:
    check_size(rows, columns)
    return (EMPTY * columns,) * rows


def with_mark(board: Board, row: int, column: int, mark: str) -> Board:
    rows = list(board)
    rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
    return tuple(rows)


@dataclass(frozen=True)
class Position:
    """A board, the game played on it, and whose turn it is."""

    board: Board
    k: int
    gravity: bool = False
    side: Side = Side.X

    def __post_init__(self) -> None:
        board = self.board
        check_size(rows := len(board), columns := len(board[0]) if board else 0)
        strays = "".join(board).encode(errors="replace").translate(None, b".-XO")
        if strays or len(set(map(len, board))) > 1:
            self._blame_a_row()
        if self.k < 2:
            raise RuleError(f"k must be at least 2, not {self.k}")
        if self.k > rows and self.k > columns:
            raise RuleError(f"a line of {self.k} does not fit on a {rows}x{columns} board")

    def _blame_a_row(self) -> None:
        columns = self.columns
        for number, row in enumerate(self.board, 1):
            if len(row) != columns:
                raise RuleError(
                    f"row {number} from the top has {len(row)} squares, but the first has {columns}"
                )
            if stray := row.strip(MARKS):
                raise RuleError(f"row {number} from the top has {stray[0]!r}; a square is one of . - X O")

    @property
    def rows(self) -> int:
        return len(self.board)

    @property
    def columns(self) -> int:
        return len(self.board[0])

    def __contains__(self, square: tuple[int, int]) -> bool:
        return 0 <= square[0] < len(self.board) and 0 <= square[1] < len(self.board[0])

    def __getitem__(self, square: tuple[int, int]) -> str:
        return self.board[square[0]][square[1]]

    def landing(self, column: int) -> Square | None:
        """Where a stone dropped into the column comes to rest, if it can enter at all."""
        row = 0
        while row < len(self.board) and self.board[row][column] == EMPTY:
            row += 1
        return Square(row - 1, column) if row else None

    def legal_moves(self) -> list[Square]:
        """In row-major order, or by column with gravity. Whether someone has won is not looked at."""
        if self.gravity:
            return [square for column in range(self.columns) if (square := self.landing(column))]
        return [
            Square(row, column)
            for row, marks in enumerate(self.board)
            for column, mark in enumerate(marks)
            if mark == EMPTY
        ]

    def is_full(self) -> bool:
        """No legal move is left."""
        return EMPTY not in self.board[0] and (self.gravity or EMPTY not in "".join(self.board))

    def why_illegal(self, square: Square) -> str | None:
        """What is wrong with a move, to follow the square's name in a sentence."""
        board, (row, column) = self.board, square
        if not (0 <= row < len(board) and 0 <= column < len(board[0])):
            return f"is off the {self.rows}x{self.columns} board"
        if (mark := board[row][column]) != EMPTY:
            return "is forbidden" if mark == FORBIDDEN else f"is taken by {mark}"
        if self.gravity and square != self.landing(column):
            return "is not where a stone dropped into that column comes to rest"
        return None

    def play(self, square: Square) -> Position:
        row, column = square
        if fault := self.why_illegal(square):
            raise RuleError(f"row {row}, column {column} {fault}")
        after = object.__new__(Position)  # A legal move keeps a board valid, so it is not checked again.
        board = with_mark(self.board, row, column, self.side)
        after.__dict__.update(board=board, k=self.k, gravity=self.gravity, side=self.side.opponent)
        return after

    def line_through(self, square: Square) -> list[Square]:
        """The run of k or more like stones through a square, end to end; empty if there is none."""
        row, column = square
        if (mark := self.board[row][column]) in (EMPTY, FORBIDDEN):
            return []
        text, width, line = FORBIDDEN.join(self.board), len(self.board[0]) + 1, mark * self.k
        here = row * width + column
        for down, right in DIRECTIONS:
            stride = down * width + right  # As in `lines_of`.
            if line in text[here % stride :: stride]:
                back, forth = (
                    len(run) - len(run.lstrip(mark)) for run in (text[here::-stride], text[here::stride])
                )
                if back + forth > self.k:
                    return [Square(row + n * down, column + n * right) for n in range(1 - back, forth)]
        return []

    def winner(self) -> Side | None:
        """Who has k in a row anywhere. After a move, `line_through` that move is quicker."""
        text = "".join(self.board)
        if not (sides := [side for side in Side if text.count(side) >= self.k]):
            return None
        lines = FORBIDDEN.join(lines_of(self.board))
        return next((side for side in sides if side * self.k in lines), None)

    def why_over(self) -> str | None:
        if winner := self.winner():
            return f"{winner} already has {self.k} in a row"
        return "no legal move is left" if self.is_full() else None

    def unfinished(self) -> Position:
        """This position, or a RuleError that says why its game is over."""
        if cause := self.why_over():
            raise RuleError(f"the game is over: {cause}")
        return self

    def why_unwinnable(self) -> str | None:
        """Why neither side can ever make a line, even with the other's help; None if no cause is seen."""
        board = self._reachable_board()
        lines = FORBIDDEN.join(lines_of(board))
        if max(map(len, lines.split(FORBIDDEN))) < self.k:
            obstacle = (
                "forbidden squares and gravity leave" if self.gravity else "the forbidden squares leave"
            )
            return f"{obstacle} no room for {self.k} in a row"
        free = sum(row.count(EMPTY) for row in board)
        blocked = True
        for side, turns in ((self.side, (free + 1) // 2), (self.side.opponent, free // 2)):
            for run in open_runs(lines, side, self.k):
                for start in range(len(run) - self.k + 1):
                    if run.count(EMPTY, start, start + self.k) <= turns:
                        return None
                    blocked = False
        if blocked:
            return f"every line of {self.k} is already blocked for both sides"
        return f"neither side gets enough turns to make {self.k} in a row"

    def _reachable_board(self) -> Board:
        """The board with the empty squares that no falling stone can reach marked as forbidden."""
        if not self.gravity:
            return self.board
        columns = [
            column.lstrip(EMPTY).replace(EMPTY, FORBIDDEN).rjust(self.rows, EMPTY)
            for column in map("".join, zip(*self.board, strict=True))
        ]
        return tuple(map("".join, zip(*columns, strict=True)))


def open_runs(lines: str, side: Side, k: int) -> Iterator[str]:
    """The stretches of k or more squares that are empty or the side's own, in lines joined by FORBIDDEN."""
    shape = lines.replace(side.opponent, FORBIDDEN).replace(side, EMPTY) + FORBIDDEN
    end = 0
    while (start := shape.find(EMPTY * k, end)) >= 0:
        end = shape.index(FORBIDDEN, start)
        yield lines[start:end]


def lines_of(board: Board) -> Iterator[str]:
    """Every row, column and diagonal as text. A forbidden square stands where a line leaves the board."""
    # With one forbidden square after each row, a fixed stride through the text walks a line.
    text, width = FORBIDDEN.join(board), len(board[0]) + 1
    yield text
    for stride in (width, width + 1, width - 1):
        for start in range(stride):
            yield text[start::stride]

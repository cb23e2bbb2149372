"""Tic-tac-toe on a square board of any size from 3: a whole row, column or diagonal wins."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from kinarow.adapters.brown.asps.inarow import InARowProblem, InARowState, read_cells, unavailable
from kinarow.adapters.brown.asps.inarowui import InARowUI
from kinarow.protocol.rules import EMPTY, Position, RuleError, Square, check_size

SPACE = " "
X, O = PLAYER_SYMBOLS = ["X", "O"]  # noqa: E741

type Action = tuple[int, int]
"""Row and column, from 0 at the top left."""


class TTTState(InARowState):
    def __init__(self, board: Sequence[Sequence[str]], ptm: int) -> None:
        """`board` has rows of "X" (player 0), "O" (player 1) and " "; `ptm` is the player to move."""
        if len(board) < (least := TTTProblem.MIN_DIMENSION) or any(len(row) != len(board) for row in board):
            raise ValueError(f"a tic-tac-toe board is square, and its dimension is at least {least}")
        super().__init__(read_cells(board, {SPACE: EMPTY, X: X, O: O}), len(board), False, ptm)

    @cached_property
    def board(self) -> list[list[str]]:
        """For reading: to change a state, make a new one."""
        return [list(row.replace(EMPTY, SPACE)) for row in self.position().board]


@cache
def _tables(dim: int) -> tuple[dict[Action, int], list[list[int]]]:
    """Each action's bit, and each `line_score`."""
    counts = range(dim + 1)
    scores = [[line_score(mine, theirs) for theirs in counts] for mine in counts]
    return {divmod(index, dim): index for index in range(dim * dim)}, scores


class TTTProblem(InARowProblem[TTTState, Action]):
    MIN_DIMENSION = 3
    WIN, DRAW, LOSS = 1.0, 0.5, 0.0

    def __init__(
        self, dim: int = 3, board: Sequence[Sequence[str]] | None = None, player_to_move: int = 0
    ) -> None:
        """Starts from `board`, or else from an empty one of `dim` by `dim`."""
        if board is None:
            check_size(dim, dim)
            board = [SPACE * dim] * dim
        self._start_state = TTTState(board, player_to_move)
        self._dim = dim = len(board)
        self._indices, self._line_scores = _tables(dim)
        self._scale = 2 * len(self._start_state.layout.lines) * line_score(dim, 0) + 1

    def heuristic_func(self, state: TTTState, player_index: int) -> float:
        """A draw's 0.5, moved by the player's lead in `line_score` over all rows, columns and diagonals.

        The lead is divided by more than twice its greatest size. So the value lies strictly between a
        loss and a win, a guess never outranks a certainty, and the two players' values sum to 1.
        """
        return self.DRAW + state.score_lines(player_index, self._line_scores) / self._scale

    def get_available_actions(self, state: TTTState) -> set[Action]:
        free = state.free
        return {action for action, index in self._indices.items() if free >> index & 1}

    def transition(self, state: TTTState, action: Action) -> TTTState:
        index = self._indices.get(action)
        if index is None or not state.free >> index & 1:
            raise unavailable(state, action)
        return state.with_stone(index)

    def action_at(self, square: Square) -> Action:
        return square.row, square.column


def line_score(mine: int, theirs: int) -> int:
    """What one line is worth to a player who has `mine` stones in it, and whose opponent has `theirs`.

    A line with stones of both can never be won, so it is worth nothing: a block earns what it spoils.
    Any other is worth the cube of its stones to their owner, so one line that is nearly full outweighs
    several that are barely begun. The centre and forks need no rule: they count in several lines.
    """
    return 0 if mine and theirs else mine**3 - theirs**3


class TTTUI(InARowUI[TTTState, Action]):
    """Takes a square by name, `b2`, or as the course writes an action: `1 1`."""

    def _read(self, typed: str, position: Position) -> Square:
        if not (found := re.fullmatch(r"\(?([0-9]{1,3})[\s,]+([0-9]{1,3})\)?", typed.strip())):
            return super()._read(typed, position)
        square = Square(int(found[1]), int(found[2]))
        if fault := position.why_illegal(square):
            raise RuleError(f"row {square.row}, column {square.column}, from 0 at the top left, {fault}")
        return square

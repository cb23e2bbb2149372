"""Hosts an `adversarialsearch.py`: its searches are given the course's two games."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from random import Random
from types import ModuleType
from typing import Any

from kinarow.adapters.host.blame import IllegalMove
from kinarow.adapters.host.guest import Guest, Subjects, parameters
from kinarow.adapters.host.states import free_squares, place, shown
from kinarow.protocol.messages import Move, Turn
from kinarow.protocol.rules import FORBIDDEN, Position, Square, empty_board
lazy from kinarow.adapters.brown.player import problem_at
lazy from kinarow.engine.textbook.game import best_move

EXACT_SEARCHES = ("alpha_beta", "minimax")
SHARE_OF_BUDGET = 0.8
ENDGAMES = 30


class _OutOfTime(BaseException):
    """Not an Exception, so that a search's own `except` lets it through."""


class BrownGuest(Guest):
    dialect = "brown"

    @staticmethod
    def recognises(module: ModuleType) -> bool:
        names = vars(module)
        return len(parameters(names.get("alpha_beta_cutoff"))) == 3 or any(
            parameters(names.get(name)) == ("asp",) for name in EXACT_SEARCHES
        )

    def introduce(self) -> None:
        self.note_missing(
            [name for name in (*EXACT_SEARCHES, "alpha_beta_cutoff") if not self.function(name)]
        )

    def prepare(self) -> str | None:
        game = self.game
        rows, columns = len(game.board), len(game.board[0])
        fits = game.k == 4 <= min(rows, columns) if game.gravity else rows == columns == game.k >= 3
        if not fits or FORBIDDEN in "".join(game.board):
            return "the course has only tic-tac-toe (NxN:N) and Connect Four, with no forbidden squares"
        _problem(Position(game.board, game.k, game.gravity))  # Imports and tables, off the move's clock.
        return None

    def move(self, position: Position, turn: Turn) -> Move:
        if not self.function("alpha_beta_cutoff"):
            return Move(*self._exact_move(next(filter(self.function, EXACT_SEARCHES)), position))
        deadline = time.monotonic() + SHARE_OF_BUDGET * turn.budget_ms / 1000
        return Move(*_square(position, self.call("alpha_beta_cutoff", self._deepen, position, deadline)))

    def subjects_once(self) -> Subjects:
        return {name: partial(self._try_endgames, name) for name in EXACT_SEARCHES if self.function(name)}

    def _deepen(self, position: Position, deadline: float) -> object:
        """The action of the deepest search that ends in time: the dialect has no clock of its own."""
        problem = _problem(position)
        player = problem.get_start_state().player_to_move()

        def search(plies: int) -> object:
            return self.module.alpha_beta_cutoff(
                problem, plies, lambda state: problem.heuristic_func(state, player)
            )

        action = search(1)
        problem.transition = _until(deadline, problem.transition)
        with suppress(_OutOfTime):
            for plies in range(2, free_squares(position) + 1):
                action = search(plies)
        return action

    def _exact_move(self, name: str, position: Position) -> Square:
        return _square(position, self.call(name, getattr(self.module, name), _problem(position)))

    def _try_endgames(self, name: str, _: Position) -> str | None:
        for position in _endgames():
            square, best = self._exact_move(name, position), best_move(position).action
            assert best
            if _outcome(position.play(square)) != _outcome(position.play(best)):
                where = f"on {'/'.join(position.board)} with {position.side} to move"
                return f"{where}, it plays {place(square)}, but {place(best)} gives a better result"
        return None


def _endgames() -> Iterator[Position]:
    """Tic-tac-toe after four or five random moves: small enough for plain minimax."""
    random = Random(0)
    for number in range(ENDGAMES):
        position = Position(empty_board(3, 3), 3)
        for square in random.sample(position.legal_moves(), 4 + number % 2):
            position = position.play(square)
        if not position.why_over():
            yield position


def _problem(position: Position) -> Any:
    problem: Any = problem_at(position)
    problem.evaluate_state = problem.evaluate_terminal  # Its name in the course's earlier years.
    return problem


def _square(position: Position, action: object) -> Square:
    if position.gravity:
        for square in position.legal_moves():
            if action == square.column:
                return square
    elif isinstance(action, tuple) and len(action) == 2:
        with suppress(ValueError):
            square = Square(range(position.rows).index(action[0]), range(position.columns).index(action[1]))
            if not position.why_illegal(square):
                return square
    raise IllegalMove(f"{shown(action)} is not one of the available actions")


def _until(deadline: float, function: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*arguments: object, **options: object) -> Any:
        if time.monotonic() > deadline:
            raise _OutOfTime
        return function(*arguments, **options)

    return timed


def _outcome(position: Position) -> int:
    """With best play: 1 if X wins, -1 if O does, or 0."""
    value = best_move(position).value
    return (value > 0) - (value < 0)

"""The games that a check plays, and the positions of each that trip players up."""

from bisect import insort
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from random import Random

from kinarow.adapters.quick_move import winning_moves
from kinarow.protocol.notation import parse_game
from kinarow.protocol.rules import EMPTY, FORBIDDEN, Position, Side, Square

_MOST_POSITIONS = 4000  # With a long k, random games fill the largest board and never hold a threat.


@dataclass(frozen=True)
class Trial:
    """A game, by name, and the side that the player takes in it."""

    name: str
    start: Position
    side: Side


def standard_trials(with_large_board: bool) -> list[Trial]:
    """The referees' boards, then odd shapes. Each dialect can express some of them."""
    sides = {
        "tictactoe": "XO",
        "diamond": "XO",
        "fiar": "O",
        "cassini": "X",
        "connect4": "XO",
        "gomoku": "XO" if with_large_board else "",
        "7x3:4": "X",
        "1x6:3": "O",
        "5x4:3:gravity": "X",
    }
    return [Trial(name, parse_game(name), Side(side)) for name in sides for side in sides[name]]


def threats(position: Position) -> list[Square]:
    """Where the side that is not to move would win."""
    return winning_moves(replace(position, side=position.side.opponent))


def random_game(start: Position, random: Random) -> Iterator[Position]:
    """Each position from the start, the final one too."""
    position, free = start, start.legal_moves()
    yield position
    while free:
        square = free.pop(random.randrange(len(free)))
        yield (position := position.play(square))
        if position.line_through(square):
            return
        if position.gravity and (above := position.landing(square.column)):
            insort(free, above, key=lambda square: square.column)


def full_board(start: Position) -> Position:
    """Stones in staggered pairs, which make no three in a row."""
    board = tuple(
        "".join(
            mark if mark == FORBIDDEN else "XO"[(column // 2 + row) % 2] for column, mark in enumerate(marks)
        )
        for row, marks in enumerate(start.board)
    )
    return replace(start, board=board)


def last_square(start: Position) -> Position | None:
    """A position with one move left, for the side whose turn it would be."""
    full = full_board(start)
    text = "".join(full.board)
    side = Side.X if text.count(Side.X) > text.count(Side.O) else Side.O
    position = replace(full, board=(full.board[0].replace(side, EMPTY, 1), *full.board[1:]), side=side)
    return None if position.why_over() else position


def win_in_one(start: Position, random: Random) -> Position | None:
    return next(filter(winning_moves, _some_positions(start, random)), None)


def one_threat(start: Position, random: Random) -> Position | None:
    """A position in which every move but one loses at once."""
    positions = _some_positions(start, random)
    return next((each for each in positions if len(threats(each)) == 1 and not winning_moves(each)), None)


def samples(trial: Trial, random: Random) -> list[Position]:
    """Positions to try a file's own functions on: early, late, won and full, with the player to move."""
    game = list(random_game(trial.start, random))
    own = [position for position in game if position.side is trial.side]
    won = next(
        filter(Position.winner, (list(random_game(trial.start, random))[-1] for _ in range(9))), game[-1]
    )
    chosen = [*own[:1], *own[len(own) // 2 :][:1], *own[-2:], won, full_board(trial.start)]
    return list(dict.fromkeys(replace(position, side=trial.side) for position in chosen))


def _some_positions(start: Position, random: Random) -> Iterator[Position]:
    games = (pairwise(random_game(start, random)) for _ in range(5))
    return islice((position for game in games for position, _ in game), _MOST_POSITIONS)

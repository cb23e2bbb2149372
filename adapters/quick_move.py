"""A sensible move without the engine: a win, else a block, else what little time there is can find."""

import time

from kinarow.engine.textbook.game import best_move_in_time, promising_first
from kinarow.engine.textbook.stones import stones_of
from kinarow.protocol.rules import Position, Square

SEARCH_SET_UP_SECONDS = 0.02  # What the textbook search may need on the largest board before its first node.


def winning_moves(position: Position) -> list[Square]:
    stones = stones_of(position)
    grid = stones.grid
    wins = grid.completing(stones.mine) & grid.playable(stones.free)
    squares = []
    while wins:
        squares.append(square := grid.first(wins))
        wins ^= grid.bit(square)
    return squares


def quick_move(position: Position, deadline: float = 0) -> Square:
    """A legal move on a board that is not full. It searches only if the deadline is some way off."""
    stones = stones_of(position)
    grid, playable = stones.grid, stones.grid.playable(stones.free)
    losses = grid.completing(stones.theirs)
    if urgent := grid.completing(stones.mine) & playable or losses & playable:
        return grid.first(urgent)
    if deadline - time.monotonic() > SEARCH_SET_UP_SECONDS and (
        found := best_move_in_time(position, deadline).action
    ):
        return found
    moves = promising_first(position)
    if position.gravity:
        return min(moves, key=lambda square: bool(grid.bit(square) >> grid.width & losses))
    return moves[0]

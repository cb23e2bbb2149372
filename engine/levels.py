"""Play below full strength, with the faults of a person: a short look, a vague judgement, and lapses."""

from dataclasses import dataclass, replace
from random import Random

from kinarow.engine.effort import Limits
from kinarow.engine.textbook.stones import stones_of
from kinarow.engine.thinking import Thinker
from kinarow.protocol.messages import Info
from kinarow.protocol.rules import Position, Square

CANDIDATES = 4
GLANCED_AT = 3
SMALL_BOARD = 64


@dataclass(frozen=True)
class Handicap:
    """`blur` is the deviation of the noise in a score. `lapses` is the share of moves made by eye alone.

    A small board without gravity forgives most lapses with a draw, so there the share is `small_lapses`.
    A win within `sight` plies is never let go.
    """

    depth: int
    nodes: int
    blur: int
    lapses: float
    small_lapses: float
    sight: int


HANDICAPS = {
    1: Handicap(depth=1, nodes=500, blur=300, lapses=0.75, small_lapses=1, sight=1),
    2: Handicap(depth=1, nodes=500, blur=200, lapses=0.35, small_lapses=0.75, sight=3),
    3: Handicap(depth=3, nodes=2000, blur=120, lapses=0.17, small_lapses=0.38, sight=5),
    4: Handicap(depth=5, nodes=5000, blur=70, lapses=0.07, small_lapses=0.2, sight=9),
    5: Handicap(depth=8, nodes=20_000, blur=30, lapses=0.02, small_lapses=0.08, sight=15),
}


def choose_at_level(
    thinker: Thinker, position: Position, limits: Limits, level: int, seed: int | None
) -> Info:
    """The move at the head of `line`, with only such findings as hold for it and will be acted on."""
    handicap = HANDICAPS[level]
    random = Random(None if seed is None else f"{seed}{position.board}")
    depth, nodes = limits.depth or handicap.depth, limits.nodes or handicap.nodes
    limits = replace(limits, depth=min(depth, handicap.depth), nodes=min(nodes, handicap.nodes), proves=False)
    moves = thinker.analyse(position, limits, CANDIDATES).moves
    if 0 < _plies_to_win(moves[0]) <= handicap.sight:
        return moves[0]
    is_small = position.rows * position.columns <= SMALL_BOARD and not position.gravity
    lapses = handicap.small_lapses if is_small else handicap.lapses
    if random.random() < lapses and (square := _by_eye(position, random)):
        return Info(line=(square,))
    chosen = max(moves, key=lambda move: (move.score or 0) + random.gauss(0, handicap.blur))
    assert chosen.line
    # A lapse may yet spoil a distant win; and so short a look is no ground to call another reply a mistake.
    return replace(Info() if _plies_to_win(chosen) else chosen, line=chosen.line[:1])


def _plies_to_win(move: Info) -> int:
    return move.plies or 0 if (move.score or 0) > 0 else 0


def _by_eye(position: Position, random: Random) -> Square | None:
    """A move beside the stones that builds a line. None if there is none, or a line must be blocked now."""
    stones = stones_of(position)
    grid, taken = stones.grid, stones.mine | stones.theirs
    playable = grid.playable(stones.free)
    if grid.completing(stones.theirs) & playable:
        return None
    beside = 0
    for step in (1, grid.width - 1, grid.width, grid.width + 1):
        beside |= (taken << step | taken >> step) & playable
    squares = [Square(*divmod(at, grid.width)) for at, bit in enumerate(f"{beside:b}"[::-1]) if bit == "1"]

    def appeal(square: Square) -> float:
        built, _ = grid.fullest_window(square, stones.mine, stones.free)
        return built + 2 * random.random()

    return max(random.sample(squares, min(len(squares), GLANCED_AT)), key=appeal, default=None)

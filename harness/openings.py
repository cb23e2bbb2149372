"""Openings: the positions that a match's games start from, read from text or drawn at random."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from kinarow.harness.position_lines import parse_position, position_lines
from kinarow.protocol.rules import EMPTY, FORBIDDEN, Position, RuleError, Side, Square, lines_of, open_runs

_MOST_REPEATS = 300
_SCATTERED_STONES = range(2, 8)

type Spot = tuple[float, float]


def parse_openings(text: str, start: Position) -> list[Position]:
    openings: list[Position] = []
    for number, line in position_lines(text.splitlines()):
        try:
            openings.append(parse_position(line, start).unfinished())
        except RuleError as error:
            raise RuleError(f"line {number}: {error}") from None
    if not openings:
        raise RuleError("no opening found: write one a line, such as h8 i9")
    return openings


def random_openings(start: Position, seed: int) -> Iterator[Position]:
    """Different openings until they run out, each near the centre and with no win in sight for either side.

    In a game too short for any, the start itself is the only one.
    """
    random = Random(seed)
    seen: set[Position] = set()
    centre = (start.rows - 1) / 2, (start.columns - 1) / 2
    for stones in (4, 6, 8, 2, 1) if start.k >= 4 and start.rows * start.columns > 25 else (2, 1):
        repeats = 0
        while (repeats := repeats + 1) < _MOST_REPEATS:
            if (opening := _draw(start, stones, centre, random)) not in seen and _is_undecided(opening):
                seen.add(opening)
                repeats = 0
                yield opening
    if not seen:
        yield start


def scattered_opening(start: Position, random: Random) -> Position | None:
    """A few stones around any square, at an edge too; None if they leave a win in sight."""
    spot = random.randrange(start.rows), random.randrange(start.columns)
    opening = _draw(start, random.choice(_SCATTERED_STONES), spot, random)
    return opening if _is_undecided(opening) else None


def _draw(position: Position, stones: int, around: Spot, random: Random) -> Position:
    radius, squares = _surroundings(position, around)
    near = list(squares)
    for _ in range(stones):
        if position.gravity:
            columns = (column for column in range(position.columns) if abs(column - around[1]) <= radius)
            near = [square for column in columns if (square := position.landing(column))]
        if near:
            position = position.play(near.pop(random.randrange(len(near))))
    return position


@lru_cache(1)
def _surroundings(position: Position, around: Spot) -> tuple[float, tuple[Square, ...]]:
    """A radius that reaches a little past the nearest legal move, and the moves within it."""

    def distance(square: Square) -> float:
        across = abs(square.column - around[1])
        return across if position.gravity else max(across, abs(square.row - around[0]))

    moves = position.legal_moves()
    radius = min(map(distance, moves), default=0) + 2
    return radius, tuple(square for square in moves if distance(square) <= radius)


def _is_undecided(position: Position) -> bool:
    """Nobody is a stone from a line, nor has a run that one stone would make unstoppable."""
    if position.why_over() or position.why_unwinnable():
        return False
    k, lines = position.k, FORBIDDEN.join(lines_of(position.board))
    for side in Side:
        for run in open_runs(lines, side, k):
            for at in range(len(run) - k + 1) if side in run else ():
                open_ended = run[at] == EMPTY == run[at + k : at + k + 1]
                if run.count(side, at, at + k) >= (max(k - 2, 2) if open_ended else k - 1):
                    return False
    return True

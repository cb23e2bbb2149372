"""The study's positions: random ones, and those whose every move the engine's solver has valued."""

from dataclasses import dataclass
from random import Random

from kinarow.harness.seat import Seat
from kinarow.harness.specs import parse_player
from kinarow.harness.study.plan import Trial
from kinarow.protocol.messages import Question, Solution
from kinarow.protocol.rules import Position, Square

_SOLVER_MS = 1000
_SOLVER_PATIENCE_MS = 10_000
_DRAWS_PER_POSITION = 20
_VALUE_FOR_MOVER = {"loss": 1, "draw": 0, "win": -1}  # By the solver's value for the opponent.


@dataclass(frozen=True)
class Puzzle:
    """A position in which some moves keep the exact value and some do not."""

    position: Position
    sound: frozenset[Square]

    @property
    def chance(self) -> float:
        """That a random move is sound."""
        return len(self.sound) / len(self.position.legal_moves())


def random_position(start: Position, stones: int, random: Random) -> Position:
    """After so many random moves, none of which leaves a win in one: that would end the search early."""
    position, played = start, 0
    while played < stones:
        moves = position.legal_moves()
        children = map(position.play, random.sample(moves, len(moves)))
        child = next((child for child in children if not _wins_in_one(child)), None)
        position, played = (child, played + 1) if child else (start, 0)
    return position


def _wins_in_one(position: Position) -> bool:
    return any(position.play(square).line_through(square) for square in position.legal_moves())


async def find_puzzles(trial: Trial, count: int, random: Random) -> list[Puzzle]:
    """`count` different puzzles, or as many as a bounded number of draws gives."""
    puzzles: list[Puzzle] = []
    seen = set()
    async with Seat(parse_player("engine")) as solver:
        await solver.introduce()
        for _ in range(count * _DRAWS_PER_POSITION):
            position = random_position(trial.board.start, random.choice(trial.stones), random)
            if position not in seen and (puzzle := await as_puzzle(solver, position)):
                puzzles.append(puzzle)
                if len(puzzles) == count:
                    break
            seen.add(position)
    return puzzles


async def as_puzzle(solver: Seat, position: Position) -> Puzzle | None:
    """None if every move has the same value, or if the solver cannot value one in time."""
    values = {}
    for square in position.legal_moves():
        child = position.play(square)
        if child.why_over():
            values[square] = 1 if child.winner() else 0
            continue
        question = Question.about(child, _SOLVER_MS, weak=True)
        solution, _ = await solver.call("solve", question.to_map(), Solution, _SOLVER_PATIENCE_MS)
        if solution.value not in _VALUE_FOR_MOVER:
            return None
        values[square] = _VALUE_FOR_MOVER[solution.value]
    best = max(values.values())
    sound = frozenset(square for square, value in values.items() if value == best)
    return Puzzle(position, sound) if len(sound) < len(values) else None

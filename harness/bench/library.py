"""What the library's calls cost beyond the engine's thinking, on small and large boards."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from kinarow.harness.bench import Figure
from kinarow.harness.library import analyse, best_move, position, solve

BUDGET_MS = 100
POSITIONS = {"connect4": "4453", "gomoku": "h8 h9", "64x64:5": "af32 af33", "64x64:64:gravity": "32 33"}


def run(quick: bool) -> Iterator[Figure]:
    def ms(call: Callable[[], object]) -> float:
        """The median, which leaves out the call that starts an engine."""
        return median(_ms(call) for _ in range(1 if quick else 21))

    program = [sys.executable, "-P", "-c", "import kinarow; kinarow.solve('tictactoe')"]
    first = ms(partial(subprocess.run, program, check=True))
    yield Figure("a whole program that solves tictactoe", first, "ms", at_most=500)
    yield Figure("a later solve", ms(partial(solve, "tictactoe")), "ms", at_most=2)
    for game, moves in [*POSITIONS.items()][: 1 if quick else None]:
        subject = position(game, moves)
        easy = ms(partial(best_move, subject, level=1))
        yield Figure("best_move at level 1", easy, "ms", at_most=20, heading=game)
        widest = ms(partial(analyse, subject, count=64, budget_ms=BUDGET_MS))
        yield Figure(
            f"analyse, 64 moves in {BUDGET_MS} ms", widest, "ms", at_most=1.2 * BUDGET_MS, heading=game
        )


def _ms(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return (time.perf_counter() - started) * 1000

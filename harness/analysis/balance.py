"""Balanced openings: random ones in which the engine, asked through the protocol, finds no advantage."""

from collections.abc import Iterable
from contextlib import AsyncExitStack
from random import Random

from kinarow.harness.openings import scattered_opening
from kinarow.harness.seat import Seat
from kinarow.harness.specs import parse_player
from kinarow.protocol.messages import Analysis, Question
from kinarow.protocol.rules import Position

SIEVES = ((2_000, 200), (20_000, 100), (200_000, 60))
"""Nodes to search, and the largest score that passes. The engine's 60 is about 57% of the points."""
MOST_TRIES = 2000
"""For one opening; then the board is taken to have no more."""

# The searches end by their nodes, never by the clock, so the same seed gives the same openings.
_PATIENCE_MS = 600_000


async def balanced_openings(starts: Iterable[Position], seed: int) -> list[Position]:
    """A different opening for each start in turn, up to the first start for which none is found."""
    random, seen, openings = Random(seed), set[Position](), list[Position]()
    async with AsyncExitStack() as stack:
        sieves = [
            (await stack.enter_async_context(Seat(parse_player(f"engine:nodes={nodes}"))), margin)
            for nodes, margin in SIEVES
        ]

        async def is_balanced(position: Position) -> bool:
            for seat, margin in sieves:
                if abs(await _score(seat, position)) > margin:
                    return False
            return True

        for start in starts:
            for _ in range(MOST_TRIES):
                if (candidate := scattered_opening(start, random)) and candidate not in seen:
                    seen.add(candidate)
                    if await is_balanced(candidate):
                        openings.append(candidate)
                        break
            else:
                break
    return openings


async def _score(engine: Seat, position: Position) -> float:
    await engine.introduce()
    question = Question.about(position, _PATIENCE_MS)
    analysis, _ = await engine.call("analyse", question.to_map(), Analysis, _PATIENCE_MS)
    return analysis.moves[0].score or 0

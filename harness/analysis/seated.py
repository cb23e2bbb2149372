"""Analysis for a caller on trio's loop, by the engine in a Seat."""

from collections.abc import Callable, Iterable

from kinarow.harness.analysis.review import CANDIDATES, Note, Review
from kinarow.harness.analysis.values import Assessment
from kinarow.harness.processes.exchange import Stop
from kinarow.harness.seat import Seat, hearing
from kinarow.harness.specs import parse_player
from kinarow.protocol.messages import Analysis, Question
from kinarow.protocol.rules import Position, Square

_PATIENCE_MS = 5000


def analyst() -> Seat:
    """A seat for the functions below, one call at a time. Use it in `async with`."""
    return Seat(parse_player("engine"))


async def analyse(
    engine: Seat,
    position: Position,
    count: int,
    budget_ms: int,
    hear: Callable[[Assessment], None] = lambda _: None,
    stop: Stop | None = None,
) -> Assessment:
    """The best `count` moves, 64 at most, less those that lose at once. `hear` gets them as they deepen.

    `stop` ends it early with a result. Cancelling works too, but then the engine must start again.
    Raises RuleError if the game is over, and Forfeit if the engine fails.
    """
    question = Question.about(position.unfinished(), budget_ms, count=count, prove=True)
    hearer = hearing("analysis", Analysis, lambda so_far: hear(Assessment.of(position, so_far)))
    await engine.introduce()
    found, _ = await engine.call(
        "analyse", question.to_map(), Analysis, budget_ms + _PATIENCE_MS, hearer, stop
    )
    return Assessment.of(position, found)


async def annotate(
    engine: Seat,
    start: Position,
    squares: Iterable[Square],
    budget_ms: int,
    hear: Callable[[Note], None] = lambda _: None,
) -> list[Note]:
    """A note on each move, in order, after `budget_ms` on each. `hear` gets them from last to first."""
    review = Review(start, squares)
    while position := review.position:
        if note := review.take(await analyse(engine, position, CANDIDATES, budget_ms)):
            hear(note)
    return review.notes

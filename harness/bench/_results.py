"""The strength suite's figures for a set of games, in which an opponent's forfeit earns nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from kinarow.harness.bench import Figure
from kinarow.harness.elo import Estimate, Pairs, estimate
from kinarow.harness.match import first_players_points, first_players_side
from kinarow.harness.records import Record
from kinarow.harness.words import printable

type Matches = Sequence[Sequence[Record]]


def figures(
    matches: Matches, target: float | None = None, most_losses: int | None = None
) -> Iterator[Figure]:
    records = [record for match in matches for record in match]
    found = _estimate(matches, for_a_forfeit=None)
    if found.pairs:
        interval = 100 * found.low, 100 * found.high
        yield Figure(
            f"score in {2 * found.pairs:,} paired games", 100 * found.score, "%", target, interval=interval
        )
        yield Figure("Elo", found.elo, interval=found.elo_interval)
    else:
        yield Figure("pairs played out, without which there is no score", 0, at_least=1)
    points = Counter(_points(record, for_a_forfeit=None) for record in records)
    yield Figure(
        f"games lost, beside {points[1]:,} won and {points[0.5]:,} drawn", points[0], at_most=most_losses
    )
    different = {(record.start, tuple(move.square for move in record.moves)) for record in records}
    yield Figure(f"different games among the {len(records):,}", len(different))
    yield from _conduct(records, "player", first=True)
    yield from _conduct(records, "opponent", first=False)
    if found.pairs and points[None]:
        worst = _estimate(matches, for_a_forfeit=0)
        yield Figure("score if the player had lost every unfinished game", 100 * worst.score, "%")


def _points(record: Record, for_a_forfeit: float | None) -> float | None:
    """The first player's. Its own forfeit is a loss; any other unfinished game is worth `for_a_forfeit`."""
    points = first_players_points(record)
    return points if record.reason.played_out or points == 0 else for_a_forfeit


def _estimate(matches: Matches, for_a_forfeit: float | None) -> Estimate:
    counts = []
    for match in matches:
        pairs = Pairs()
        for record in match:
            pairs.add(record.game or 0, _points(record, for_a_forfeit))
        counts.append(pairs.counts)
    return estimate([*map(sum, zip(*counts, strict=True))])


def _conduct(records: Sequence[Record], who: str, first: bool) -> Iterator[Figure]:
    times, forfeits, late = list[float](), list[Record](), 0
    for record in records:
        side = first_players_side(record.game) if first else first_players_side(record.game).opponent
        own = [move.ms for move in record.moves if move.side is side]
        times += own
        late += sum(ms > record.budget_ms for ms in own)
        if not record.reason.played_out and record.winner is not side:
            forfeits.append(record)
    if times:
        yield Figure(
            f"{who}'s mean move (slowest {max(times):,.0f}; {late:,} over budget)", fmean(times), "ms"
        )
    cause = printable(f"first: {forfeits[0].reason}, {forfeits[0].detail:.200}") if forfeits else ""
    yield Figure(f"{who}'s forfeits", len(forfeits), cause)

"""The harness's clock: how soon a hung player dies, and whether a punctual one ever loses on time."""

import shlex
import sys
import time
from collections.abc import Iterator
from statistics import median, quantiles

import trio

from kinarow.harness.bench import Figure
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.game import Seats
from kinarow.harness.limits import Limits
from kinarow.harness.match import Match, cores, play_match
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import Reason, Record
from kinarow.harness.seat import Seat
from kinarow.harness.specs import parse_player
from kinarow.protocol.messages import Prepare, Turn
from kinarow.protocol.notation import DEFAULT_GAME, NAMED_GAMES
from kinarow.protocol.rules import Side

BUDGET_MS = 50
START = NAMED_GAMES[DEFAULT_GAME]


def run(quick: bool) -> Iterator[Figure]:
    for fault in ("hang", "spin"):
        delays = [trio.run(_ms_past_limit, fault) for _ in range(2 if quick else 200)]
        yield Figure(f"{fault}: limit to dead and cleared away, median", median(delays), "ms")
        worst = quantiles(delays, n=100, method="inclusive")[-1]
        yield Figure(f"{fault}: the same, 99th percentile of {len(delays)}", worst, "ms", at_most=10)
    yield from trio.run(_punctual_play, 10 if quick else 10_000)


async def _ms_past_limit(fault: str) -> float:
    async with Seat(parse_player(f"faulty:{fault}@1")) as seat:
        await seat.prepare(Prepare(START.board, START.k, START.gravity, Side.X, BUDGET_MS))
        began = time.perf_counter()
        try:
            await seat.move(Turn(START.board, Side.X, BUDGET_MS))
        except Forfeit:
            return (time.perf_counter() - began) * 1000 - BUDGET_MS - seat.limits.grace_ms
    raise RuntimeError(f"faulty:{fault} moved")


async def _punctual_play(wanted: int) -> list[Figure]:
    player = parse_player(f"cmd:{shlex.quote(sys.executable)} -P -m {__package__}._pacer 0.8")
    limits = Limits(trust=bool(why_unavailable()))
    times: list[float] = []
    timeouts = 0

    async def keep(record: Record, _: Seats) -> None:
        nonlocal timeouts
        if not (record.reason.played_out or record.reason is Reason.TIMEOUT):
            raise RuntimeError(f"the punctual player forfeited: {record.detail}")
        timeouts += record.reason is Reason.TIMEOUT
        times.extend(move.ms for move in record.moves)
        if len(times) + timeouts >= wanted:
            enough.cancel()

    with trio.CancelScope() as enough:
        await play_match(Match(player, player, [START], wanted, BUDGET_MS, cores(), 1, limits), keep)
    setting = f"{len(times):,} moves at 80% of {BUDGET_MS} ms, {cores()} jobs"
    return [
        Figure(f"false timeouts in {setting}", timeouts, at_most=0),
        Figure("the median time charged for them", median(times), "ms"),
    ]

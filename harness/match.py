"""A match: many games between two players, who change sides after each."""

import os
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

import trio

from kinarow.harness.game import Game, Seats, Watcher, play_game
from kinarow.harness.limits import Limits
from kinarow.harness.records import Record
from kinarow.harness.seat import Seat
from kinarow.harness.specs import PlayerSpec
from kinarow.harness.tasks import open_plain_nursery
from kinarow.protocol.rules import Position, Side

# Users import it from here too.
lazy from kinarow.harness.library import run_match as run_match

DEFAULT_GAMES = 2
DEFAULT_BUDGET_MS = 500
SEEDS = 2**31 - 1
"""Seeds are below this, so that any language can hold them."""

type Recorder = Callable[[Record, Seats], Awaitable[None]]


def new_seed() -> int:
    return Random().randrange(SEEDS)


def cores() -> int:
    return os.process_cpu_count() or 1


@dataclass(frozen=True)
class Match:
    """Each start is played twice, the first player having X the first time; then the starts repeat.

    `played` has the numbers of the games that an earlier run finished, which are left out.
    """

    first: PlayerSpec
    second: PlayerSpec
    starts: Sequence[Position]
    games: int = DEFAULT_GAMES
    budget_ms: int = DEFAULT_BUDGET_MS
    jobs: int = 1
    seed: int = field(default_factory=new_seed)
    limits: Limits = field(default_factory=Limits)
    played: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        for start in self.starts:
            start.unfinished()

    def schedule(self) -> Iterator[Game]:
        seeds = Random(self.seed)
        starts = cycle(start for start in self.starts for _ in Side)
        for number, start in zip(range(1, self.games + 1), starts, strict=False):
            yield Game(start, self.budget_ms, number, seeds.randrange(SEEDS))


def first_players_side(number: int | None) -> Side:
    return Side.X if number is None or number % 2 else Side.O


def first_players_points(record: Record) -> float | None:
    """None for a game that was not played."""
    if record.winner is None:
        return 0.5 if record.reason.played_out else None
    return float(record.winner is first_players_side(record.game))


async def play_match(match: Match, keep: Recorder, watch: Watcher | None = None) -> None:
    """Calls `keep` as each game ends, one call at a time. Cancelling drops only the unfinished games."""
    schedule = (game for game in match.schedule() if game.number not in match.played)
    keeping = trio.Lock()

    async def run_table() -> None:
        async with (
            Seat(match.first, match.limits, [match.second]) as first,
            Seat(match.second, match.limits, [match.first]) as second,
        ):
            for game in schedule:
                side = first_players_side(game.number)
                seats = {side: first, side.opponent: second}
                record = await play_game(game, seats, watch)
                with trio.CancelScope(shield=True):
                    async with keeping:
                        await keep(record, seats)

    async with open_plain_nursery() as nursery:
        for _ in range(min(match.jobs, match.games, cores())):
            nursery.start_soon(run_table)

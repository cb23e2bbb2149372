"""Plays bouts on this machine, at several tables at once."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial

from kinarow.harness.game import play_game
from kinarow.harness.limits import Limits
from kinarow.harness.match import first_players_side
from kinarow.harness.records import Record
from kinarow.harness.tasks import open_plain_nursery
from kinarow.harness.tournament.field import Field
from kinarow.harness.tournament.lounge import Lounge
from kinarow.harness.tournament.schedule import Bout
from kinarow.protocol.rules import Side

type Keeper = Callable[[Record, Mapping[Side, str]], Awaitable[None]]
"""Is given each finished game, and what its players logged."""
type PlayBouts = Callable[[Iterator[Bout], Keeper], Awaitable[None]]
type Venue = AbstractAsyncContextManager[PlayBouts]
"""Somewhere to play."""


@asynccontextmanager
async def local_venue(field: Field, limits: Limits, tables: int) -> AsyncIterator[PlayBouts]:
    async with Lounge(field.entrants, limits, tables) as lounge:
        await lounge.try_built_in_players()
        yield partial(play_bouts, lounge)


async def play_bouts(lounge: Lounge, bouts: Iterator[Bout], keep: Keeper) -> None:
    async def run_table() -> None:
        for bout in bouts:
            async with lounge.seat(bout.pair[0]) as first, lounge.seat(bout.pair[1]) as second:
                for game in bout.games:
                    side = first_players_side(game.number)
                    seats = {side: first, side.opponent: second}
                    record = await play_game(game, seats)
                    await keep(record, {side: seat.take_log() for side, seat in seats.items()})

    async with open_plain_nursery() as nursery:
        for _ in range(lounge.tables):
            nursery.start_soon(run_table)

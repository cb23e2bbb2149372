"""Where players wait, frozen, between their bouts: starting one takes longer than many a game."""

import resource
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import override

import trio

from kinarow.harness.confinement.quotas import MAX_THREADS, MB
from kinarow.harness.limits import Limits
from kinarow.harness.processes import census
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.seat import Seat
from kinarow.harness.specs import PlayerSpec, SpecError
from kinarow.harness.tasks import open_plain_nursery
from kinarow.harness.tournament.field import Entrant
from kinarow.protocol.introductions import Introduction

TRIES_TO_LOAD = 3
"""A player that has never loaded, in this many tries, forfeits without another: each may take long."""

_DESCRIPTORS_PER_SEAT = 6


@dataclass
class _Loading:
    """How a player's starts have gone, at whichever table."""

    succeeded: bool = False
    failures: int = 0
    forfeit: Forfeit | None = None


class _EntrantSeat(Seat):
    def __init__(
        self, entrant: Entrant, limits: Limits, rivals: Sequence[PlayerSpec], loading: _Loading
    ) -> None:
        super().__init__(entrant.spec, limits, rivals)
        self._entrant = entrant
        self._loading = loading

    @override
    async def introduce(self) -> Introduction:
        loading = self._loading
        if loading.forfeit and loading.failures >= TRIES_TO_LOAD and not loading.succeeded:
            raise Forfeit(loading.forfeit.reason, loading.forfeit.detail)
        if self.process is None and await trio.to_thread.run_sync(self._entrant.has_changed):
            raise SpecError(f"{self.spec.name} has changed since the run began: put the old file back")
        try:
            introduction = await super().introduce()
        except Forfeit as forfeit:
            loading.failures, loading.forfeit = loading.failures + 1, forfeit
            raise
        loading.succeeded = True
        return introduction


class Lounge(trio.abc.AsyncResource):
    """Use it in `async with`. All who wait share one player's quotas; one who does not fit is dismissed."""

    def __init__(self, entrants: Mapping[str, Entrant], limits: Limits, tables: int) -> None:
        self._entrants = entrants
        self._limits = limits
        self.tables = tables
        self._loadings = {name: _Loading() for name in entrants}
        self._waiting: dict[Seat, Counter[str]] = {}
        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        self._room = Counter(
            bytes=limits.memory_mb * MB,
            threads=MAX_THREADS,
            seats=min(descriptors // 2 // _DESCRIPTORS_PER_SEAT - 4 * tables, MAX_THREADS),
        )
        self._taken = Counter[str]()

    @asynccontextmanager
    async def seat(self, name: str) -> AsyncIterator[Seat]:
        """The seat raises SpecError if the player's files are no longer those that were entered."""
        seat = next((seat for seat in self._waiting if seat.spec.name == name), None)
        if seat:
            self._taken -= self._waiting.pop(seat)
        else:
            rivals = [entrant.spec for other, entrant in self._entrants.items() if other != name]
            seat = _EntrantSeat(self._entrants[name], self._limits, rivals, self._loadings[name])
        try:
            yield seat
        finally:
            self._waiting[seat] = self._needs(seat)
            self._taken += self._waiting[seat]
        if not seat.process or not self._taken <= self._room:
            self._taken -= self._waiting.pop(seat)
            await seat.aclose()

    async def try_built_in_players(self) -> None:
        """Raises SpecError for one that rejects its options, before there are records with its name."""

        async def try_player(name: str) -> None:
            async with tables, self.seat(name) as seat:
                with suppress(Forfeit):
                    await seat.introduce()

        tables = trio.CapacityLimiter(2 * self.tables)
        async with open_plain_nursery() as nursery:
            for name, entrant in self._entrants.items():
                if entrant.spec.origin.ours:
                    nursery.start_soon(try_player, name)

    @override
    async def aclose(self) -> None:
        waiting, self._waiting = self._waiting, {}
        async with open_plain_nursery() as nursery:
            for seat in waiting:
                nursery.start_soon(seat.aclose)

    def _needs(self, seat: Seat) -> Counter[str]:
        if len(self._entrants) == 2 or not (seat.process and seat.process.pid):
            return Counter()  # Two players wait only until their table's next bout.
        members = census.members(seat.process.pid)
        threads = sum(len(census.threads(pid)) for pid in members)
        return Counter(bytes=sum(map(census.resident_bytes, members)), threads=threads, seats=1)

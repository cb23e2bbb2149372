"""The clock of one request, which charges a player only for time that it really had."""

from collections.abc import Awaitable, Callable

import trio

from kinarow.harness.processes.census import Activity

TICK = 0.010
STALL = 0.010
"""A delay that is not the player's doing is taken off its time when it is longer than this."""
MOST_WAITING = 4
"""However long a player waits for a processor, it gets at most this many limits more."""

_LEAST_CHARGE = 0.001


class Clock:
    """Looks at the time every tick. A look that comes far too late shows that the harness, or the whole
    machine, stood still, and that gap is not charged. At the limit, time for which the player was kept
    from a processor is given back too.
    """

    def __init__(self, limit: float, activity: Callable[[], Activity]) -> None:
        self.limit = limit
        self._activity = activity
        self._last_look = trio.current_time()
        self._planned_gap = 0.0
        self._watched = 0.0
        self._given_back = 0.0
        self._baseline: tuple[float, Activity] | None = None

    @property
    def charged(self) -> float:
        """Seconds, as of the last look. A reply first seen just past the limit may have come before it."""
        return min(self._watched - self._given_back, self.limit)

    def look(self) -> None:
        now = trio.current_time()
        gap = now - self._last_look
        self._watched += gap if gap <= self._planned_gap + STALL else _LEAST_CHARGE
        self._last_look, self._planned_gap = now, 0.0

    def has_run_out(self) -> bool:
        if self._is_spent() and (denied := self._denied()) > self._given_back + STALL:
            self._given_back = min(denied, MOST_WAITING * self.limit)
        return self._is_spent()

    async def tick(self, news: Callable[[], Awaitable[None]]) -> None:
        """Waits for news from the player, but no longer than a tick, nor past the limit."""
        if self._baseline is None and self._watched >= TICK:  # Quick replies do not pay for a census.
            self._baseline = self._watched, self._activity()
        self._planned_gap = min(TICK, self.limit - self.charged)
        with trio.move_on_at(self._last_look + self._planned_gap):
            await news()

    def _is_spent(self) -> bool:
        return self.limit - self.charged < 1e-6  # A rounding error is too short to wait for.

    def _denied(self) -> float:
        """For how long the player has wanted a processor and had none."""
        if self._baseline is None:
            return 0.0
        since, before = self._baseline
        now = self._activity()
        if now.ended > before.ended:
            return (
                0.0  # The work of a child that nobody waits for vanishes with it, and would look like a wait.
            )
        # All its threads count, so a player gains nothing by crowding itself out.
        idle = self._watched - since - abs(now.running - before.running)
        if now.awake:
            return idle  # The kernel reports a wait only once it is over.
        waits = (seconds - before.queued.get(thread, 0) for thread, seconds in now.queued.items())
        return min(idle, max(waits, default=0.0))

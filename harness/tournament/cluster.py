"""Plays bouts on the workers of a Dask cluster."""

import logging
import time
import warnings
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import trio
lazy import distributed

from kinarow.harness.limits import Limits
from kinarow.harness.specs import SpecError
from kinarow.harness.tasks import open_plain_nursery
from kinarow.harness.tournament.field import Field
from kinarow.harness.tournament.lounge import Lounge
from kinarow.harness.tournament.luggage import pack, paths_of
from kinarow.harness.tournament.schedule import Bout
from kinarow.harness.tournament.tables import Keeper, PlayBouts
from kinarow.harness.tournament.trip import Outcome, Trip, make_trip

_CONNECT_SECONDS = 5
_CENSUS_SECONDS = 1.0
_RETRIES = 2
_SHORTEST_TRIP, _LONGEST_TRIP, _SHARE_OF_RUN = 3, 60, 0.05
_MOST_BOUTS = 1000


class ClusterError(OSError):
    """The cluster cannot be used. The text names the cause."""


@contextmanager
def connect(address: str, ca_file: Path | None, certificate: Path | None, key: Path | None) -> Iterator[Any]:
    """A client. Without the TLS files, Dask's own configuration decides."""
    logging.disable()  # Dask would log tracebacks over the live view.
    warnings.filterwarnings("ignore", module="distributed")
    files = {"tls_ca_file": ca_file, "tls_client_cert": certificate, "tls_client_key": key}
    if any(files.values()) and not (ca_file and certificate):
        raise ClusterError(
            "TLS needs --tls-ca-file and --tls-cert, and --tls-key unless that is in --tls-cert"
        )
    for path in filter(None, files.values()):
        if not path.is_file():
            raise ClusterError(f"there is no file {path}")
    try:
        given = {name: str(path) for name, path in files.items() if path}
        security = distributed.Security(**given, require_encryption=True) if given else None
        if given and "://" not in address:
            address = f"tls://{address}"
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, security=security)
    except ImportError:
        raise ClusterError(
            "--scheduler needs Dask: install the extra, as by `uv sync --extra cluster`"
        ) from None
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = error.__cause__ or error
        hint = "" if any(files.values()) else "; if it uses TLS, give --tls-ca-file, --tls-cert and --tls-key"
        raise ClusterError(f"cannot connect to the scheduler at {address}: {cause}{hint}") from None
    try:
        yield client
    finally:
        with suppress(OSError):
            client.close(timeout=2)


class Cluster:
    """A game comes back only as a task's result, and so only once, however often Dask had to run the task."""

    def __init__(self, client: Any, field: Field, limits: Limits, out: Path, jobs: int | None) -> None:
        self._client = client
        self._field = field
        self._limits = limits
        self._jobs = jobs
        self._began = time.monotonic()
        self._paths = paths_of(field, without=out)
        # As tasks, which the scheduler keeps. Scattered data would be lost with its worker.
        self._parcels = {
            path: client.submit(bytes, parcel, pure=False)
            for path, parcel in pack(set().union(*self._paths.values())).items()
        }

    @asynccontextmanager
    async def venue(self) -> AsyncIterator[PlayBouts]:
        async with Lounge(self._field.entrants, self._limits, tables=1) as lounge:
            await lounge.try_built_in_players()
        yield self._play_bouts

    async def _play_bouts(self, bouts: Iterator[Bout], keep: Keeper) -> None:
        """Waits for workers if there are none, and uses those that join later."""
        handed_out = trio.Event()

        async def run_courier() -> None:
            batch, size = list[Bout](), 1
            while batch := batch + list(islice(bouts, max(size - len(batch), 0))):
                seconds = self._trip_seconds()
                outcome = await self._send(batch, 2 * seconds)
                for record, logs in outcome.games:
                    await keep(record, logs)
                batch = batch[outcome.bouts :]
                growth = min(seconds / outcome.seconds, 8)
                size = min(max(round(outcome.bouts * growth), 1), _MOST_BOUTS)
            handed_out.set()

        async with open_plain_nursery() as nursery:
            couriers = 0
            while not handed_out.is_set():
                # Two a thread, so that no worker waits for its next trip.
                wanted = self._jobs or max(2 * await _ask(self.threads), 1)
                for _ in range(couriers, couriers := max(couriers, wanted)):
                    nursery.start_soon(run_courier)
                with trio.move_on_after(_CENSUS_SECONDS):
                    await handed_out.wait()

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _trip_seconds(self) -> float:
        """Each trip starts its players anew, but games are safe only once they are back."""
        return min(max((time.monotonic() - self._began) * _SHARE_OF_RUN, _SHORTEST_TRIP), _LONGEST_TRIP)

    async def _send(self, bouts: list[Bout], seconds: float) -> Outcome:
        names = {name for bout in bouts for name in bout.pair}
        trip = Trip(
            bouts, [self._field.entrants[name].spec for name in names], self._limits, Path.cwd(), seconds
        )
        paths = {path for name in names for path in self._paths[name]}
        parcels = [self._parcels[path] for path in paths]
        future = await _ask(
            lambda: self._client.submit(make_trip, trip, *parcels, pure=False, retries=_RETRIES)
        )
        ended, token = trio.Event(), trio.lowlevel.current_trio_token()
        future.add_done_callback(lambda _: token.run_sync_soon(ended.set))
        await ended.wait()
        outcome: Outcome = await _ask(future.result)
        return outcome


async def _ask[T](question: Callable[[], T]) -> T:
    """Dask's calls block, and may raise whatever went wrong on a worker."""
    try:
        return await trio.to_thread.run_sync(question, abandon_on_cancel=True)
    except SpecError as error:
        raise ClusterError(f"on a worker: {error}") from None
    except CancelledError, distributed.comm.core.CommClosedError:
        raise ClusterError("the scheduler has gone") from None
    except Exception as error:
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from None

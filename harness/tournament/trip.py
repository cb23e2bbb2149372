"""A trip: some seconds' worth of bouts, as a cluster's worker plays them.

They run in a process of their own, which has the working folder that the players expect, and whose clock
shares no interpreter with the worker's other tasks.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import trio
lazy from distributed import get_worker

from kinarow.harness.limits import Limits
from kinarow.harness.records import Record
from kinarow.harness.specs import PlayerSpec, SpecError
from kinarow.harness.tournament.field import Entrant
from kinarow.harness.tournament.lounge import Lounge
from kinarow.harness.tournament.luggage import Parcel, arrived, under, unpack
from kinarow.harness.tournament.schedule import Bout
from kinarow.harness.tournament.tables import play_bouts
from kinarow.protocol.rules import Side


@dataclass(frozen=True)
class Trip:
    """`folder` is the one in which the tournament's command was given. No bout begins after `seconds`."""

    bouts: Sequence[Bout]
    players: Sequence[PlayerSpec]
    limits: Limits
    folder: Path
    seconds: float


@dataclass(frozen=True)
class Outcome:
    """The games of the first `bouts` bouts, each with its players' logs."""

    games: list[tuple[Record, Mapping[Side, str]]]
    bouts: int
    seconds: float


def make_trip(trip: Trip, *parcels: Parcel) -> Outcome:
    """The task that a worker runs. Raises SpecError or OSError if this machine cannot play the games."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as root:
        for parcel in parcels:
            unpack(parcel, Path(root))
        (folder := under(Path(root), trip.folder)).mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()", root]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, start_new_session=True) as child:
            assert child.stdin
            assert child.stdout
            pickle.dump(trip, child.stdin)
            child.stdin.flush()
            answer = child.stdout.read()
    if not answer:
        raise OSError(f"the process that played the games ended with status {child.returncode}")
    outcome: Outcome | Exception = pickle.loads(answer)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def main() -> None:
    trip = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_worker, daemon=True).start()
    try:
        outcome: Outcome | Exception = trio.run(_play, trip, Path(sys.argv[1]))
    except (SpecError, OSError) as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


def _end_with_the_worker() -> None:
    os.read(0, 1)
    os._exit(1)


async def _play(trip: Trip, root: Path) -> Outcome:
    games: list[tuple[Record, Mapping[Side, str]]] = []
    begun: list[Bout] = []
    began = time.monotonic()

    async def keep(record: Record, logs: Mapping[Side, str]) -> None:
        games.append((record, logs))

    def begin(bout: Bout) -> bool:
        if in_time := not begun or time.monotonic() - began < trip.seconds:
            begun.append(bout)
        return in_time

    entrants = {spec.name: Entrant(arrived(spec, root)) for spec in trip.players}
    async with Lounge(entrants, trip.limits, tables=1) as lounge:
        await play_bouts(lounge, takewhile(begin, trip.bouts), keep)
    return Outcome(games, len(begun), time.monotonic() - began)

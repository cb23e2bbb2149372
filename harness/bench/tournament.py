"""A class tournament that is killed on the way, a long one's memory, and a cluster that loses a worker."""

import os
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import cycle, permutations
from pathlib import Path

import psutil

from kinarow.harness.bench import Figure
from kinarow.harness.bench._classroom import write_class
from kinarow.harness.bench._cluster import local_cluster
from kinarow.harness.bench._leftovers import scratch_in, settled
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.confinement.quotas import MB
from kinarow.harness.records import Reason, Record, read_records
from kinarow.protocol.rules import Side


def run(quick: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        yield from _killed_class(Path(name), quick)
    with tempfile.TemporaryDirectory() as name:
        yield from _long_run(Path(name), quick)
    if find_spec("distributed") and not quick:
        with tempfile.TemporaryDirectory() as name:
            yield from _lost_worker(Path(name))


class _Run:
    """The command at work in a folder, on the players in `class`."""

    def __init__(self, folder: Path, out: str, *options: str) -> None:
        self._out = folder / out
        self._read = self._games = 0
        trust = ["--trust"] if why_unavailable() else []
        self.process = psutil.Popen(
            [*KINAROW, "tournament", folder / "class", "--out", out, "--seed=1", *options, *trust],
            cwd=folder,
            env={**os.environ, "TMPDIR": str(folder)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            process_group=0,
        )

    def reach(self, games: int) -> None:
        while self._games < games and self.process.poll() is None:
            time.sleep(0.005)
            if self._out.exists():
                with self._out.open("rb") as file:
                    file.seek(self._read)
                    self._games += file.read().count(b"\n")
                    self._read = file.tell()

    def finish(self) -> None:
        _, complaint = self.process.communicate()
        if self.process.returncode:
            raise RuntimeError(f"the tournament failed: {complaint}")

    def stop(self, number: signal.Signals) -> bool:
        """Signals the whole group, as a terminal does. False if the run ended in some other way."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)
        self.process.communicate()
        return self.process.returncode in (-number, 128 + number)


def _killed_class(folder: Path, quick: bool) -> Iterator[Figure]:
    players, faulty, kills = (5, 1, 1) if quick else (60, 6, 10)
    verdicts, games = write_class(folder / "class", players, faulty), players * (players - 1)
    options = "--budget=100", "--load-limit=3000"
    killed = 0
    for kill, number in zip(range(1, kills + 1), cycle((signal.SIGKILL, signal.SIGINT)), strict=False):
        run = _Run(folder, "class.jsonl", *options)
        run.reach(games * kill // (kills + 1))
        killed += run.stop(number)
    _Run(folder, "class.jsonl", *options).finish()
    records = list(read_records(folder / "class.jsonl"))
    played = Counter((record.players[Side.X], record.players[Side.O]) for record in records)
    names = [str(file) for file in (folder / "class").rglob("*.py") if file.name != "helper.py"]
    due = Counter(permutations(names, 2))
    wrong = sum(not _is_right(record, verdicts) for record in records)
    yield Figure(f"{players} players, {games:,} games: times killed", killed, at_least=kills)
    yield Figure("games missing from the records", (due - played).total(), at_most=0)
    yield Figure("games there more than once", (played - due).total(), at_most=0)
    yield Figure("wrong verdicts", wrong, at_most=0)
    yield Figure("processes and folders left", len(settled(folder, 2)) + len(scratch_in(folder)), at_most=0)
    for name in ("the same class in one run", "that command again, with no game left"):
        began = time.perf_counter()
        _Run(folder, "again.jsonl", *options).finish()
        yield Figure(name, time.perf_counter() - began, "s")


def _is_right(record: Record, verdicts: dict[str, Reason]) -> bool:
    faulty = {side: verdicts[name] for side, name in record.players.items() if name in verdicts}
    if not faulty:
        return record.reason.played_out
    losers = [record.winner.opponent] if record.winner else list(Side)
    return all(side in faulty for side in losers) and faulty[losers[0]] is record.reason


def _long_run(folder: Path, quick: bool) -> Iterator[Figure]:
    write_class(folder / "class", 5, 0)
    early, late = (20, 100) if quick else (5000, 50_000)
    run, readings = _Run(folder, "long.jsonl", f"--rounds={late}"), []
    for games in (early, late):
        run.reach(games)
        readings.append((run.process.memory_info().rss / MB, run.process.num_fds()))
    run.stop(signal.SIGINT)
    (memory, descriptors), (later_memory, later_descriptors) = readings
    yield Figure(f"the harness's memory at game {early:,}", memory, "MB")
    yield Figure(f"its growth by game {late:,}", later_memory - memory, "MB", at_most=2)
    yield Figure(f"open descriptors at game {early:,}", descriptors)
    yield Figure(f"more of them at game {late:,}", later_descriptors - descriptors, at_most=0)


def _lost_worker(folder: Path) -> Iterator[Figure]:
    write_class(folder / "class", 10, 1)
    options, games = ("--rounds=40", "--openings=random"), 10 * 9 * 40
    _Run(folder, "here.jsonl", *options).finish()
    with local_cluster(folder, workers=2) as cluster:
        began = time.perf_counter()
        run = _Run(folder, "away.jsonl", f"--scheduler={cluster.address}", *options)
        run.reach(games // 2)
        cluster.workers[0].kill()
        run.finish()
        yield Figure(f"{games:,} games on two workers, one killed midway", time.perf_counter() - began, "s")
    here, away = (
        Counter(
            (record.game, *record.players.values(), record.start, *(move.square for move in record.moves))
            for record in read_records(folder / out)
        )
        for out in ("here.jsonl", "away.jsonl")
    )
    yield Figure(
        "games that differ from a local run's", (here - away).total() + (away - here).total(), at_most=0
    )

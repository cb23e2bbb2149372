"""Games a second between instant players, side by side with c-gomoku-cli and Kaggle's environment.

The peers are looked for in the folder that KINAROW_REFEREES names; docs/figures.md says how to set it up.
Our time is the whole command's, with confined players and every game recorded.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kinarow.harness.bench import Figure
from kinarow.harness.bench._instant import BRAIN, FILES
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.match import cores
from kinarow.harness.records import read_records

BUDGET_MS = 1000
ROUNDS = 3

# Its import, which takes seconds, is not timed, and it gets the agent as a function: its quickest way.
_KAGGLE = """
import runpy, sys, time
sys.path.append(sys.argv[1])
from kaggle_environments import evaluate

agent = runpy.run_path(sys.argv[2])["agent"]
print("ready", flush=True)
input()
began = time.perf_counter()
rewards = evaluate("connectx", [agent, agent], num_episodes=int(sys.argv[3]))
assert all(None not in pair for pair in rewards)
print(time.perf_counter() - began)
"""

type Referee = Callable[[int, int], float]
"""Plays this many games, so many at once, and gives the games a second."""


@dataclass(frozen=True)
class _Peer:
    name: str
    referee: Referee
    games: int
    least_ratio: float


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--brain", metavar="COMMAND", help="an instant brain to use in place of the Python one"
    )


def run(quick: bool, options: argparse.Namespace) -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        brain, agents = Path(name, "brain.py"), [Path(name, f"{letter}.py") for letter in "AB"]
        brain.write_text(BRAIN)
        for agent in agents:
            agent.write_text(FILES["connectx"])
        command = options.brain or shlex.join((sys.executable, str(brain)))
        peer = None
        if program := _find("dhbloo+c-gomoku-cli/src/c-gomoku-cli"):
            peer = _Peer("c-gomoku-cli", partial(_c_gomoku_cli, program, command), 1000, least_ratio=1)
        # A tournament's players need different names, so each gets an argument that it ignores.
        yield from _race("gomoku", [f"gomocup:{command} {letter}" for letter in "AB"], 500, peer, quick)
        peer = None
        if library := _find("kaggle"):
            peer = _Peer("Kaggle's environment", partial(_kaggle, library, agents[0]), 200, least_ratio=2)
        yield from _race("connect4", [*map(str, agents)], 1000, peer, quick)


def _find(path: str) -> Path | None:
    folder = os.environ.get("KINAROW_REFEREES")
    return Path(folder, path).absolute() if folder and Path(folder, path).exists() else None


def _race(game: str, players: list[str], games: int, peer: _Peer | None, quick: bool) -> Iterator[Figure]:
    """The referees take turns, so that a busy spell falls on all of them."""
    entries: dict[str, tuple[Referee, int]] = {
        f"kinarow {command}": (partial(_kinarow, command, game, players), games)
        for command in ("match", "tournament")
    }
    ours = list(entries)
    if peer:
        entries[peer.name] = peer.referee, peer.games
    for jobs in range(1, 2 if quick else min(2, cores()) + 1):
        rates: dict[str, list[float]] = {name: [] for name in entries}
        for _ in range(1 if quick else ROUNDS):
            for name, (referee, count) in entries.items():
                rates[name].append(referee(4 if quick else count, jobs))
        heading = f"{game}, {jobs} at once"
        for name, found in rates.items():
            yield Figure(name, median(found), "games/s", heading=heading)
        for name in ours if peer else ():
            assert peer
            ratio = median(a / b for a, b in zip(rates[name], rates[peer.name], strict=True))
            yield Figure(f"{name} over {peer.name}", ratio, "x", peer.least_ratio, heading=heading)


def _kinarow(command: str, game: str, players: list[str], games: int, jobs: int) -> float:
    with TemporaryDirectory() as folder:
        out = Path(folder, "games.jsonl")
        options = [
            f"--game={game}",
            f"--games={games}",
            f"--jobs={jobs}",
            f"--budget={BUDGET_MS}",
            f"--out={out}",
        ]
        seconds, _ = _timed([*KINAROW, command, *players, *options])
        _check(f"kinarow {command}", sum(record.reason.played_out for record in read_records(out)), games)
    return games / seconds


def _c_gomoku_cli(program: Path, brain: str, games: int, jobs: int) -> float:
    with TemporaryDirectory() as folder:
        engines = [word for name in "AB" for word in ("-engine", f"name={name}", f"cmd={brain}")]
        options = (
            f"-boardsize 15 -each tc=0/{BUDGET_MS / 1000} -games {games} -concurrency {jobs} -fatalerror"
        )
        seconds, said = _timed([program, *options.split(), *engines, "-sgf", Path(folder, "games.sgf")])
    _check(
        "c-gomoku-cli", len(re.findall(r"Finished game.*(?:five connection|fullfilled board)", said)), games
    )
    return games / seconds


def _kaggle(library: Path, agent: Path, games: int, jobs: int) -> float:
    """It plays one game at a time, so each job is a process."""
    command = [sys.executable, "-P", "-c", _KAGGLE, str(library), str(agent), str(games // jobs)]
    workers = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        for _ in range(jobs)
    ]
    for worker in workers:
        assert worker.stdout
        if b"ready\n" not in worker.stdout:
            raise RuntimeError(f"kaggle_environments cannot be imported from {library}")
    for worker in workers:
        assert worker.stdin
        os.write(worker.stdin.fileno(), b"\n")
    return games / max(float(worker.communicate()[0].split()[-1]) for worker in workers)


def _timed(command: Sequence[str | Path]) -> tuple[float, str]:
    began = time.perf_counter()
    said = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - began, said


def _check(referee: str, played_out: int, games: int) -> None:
    if played_out != games:
        raise RuntimeError(f"{referee} played out {played_out} of {games} games")

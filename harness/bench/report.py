"""The report on made-up tournaments: its speed, its page's, and how honest its intervals are."""

import subprocess
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from kinarow.harness.bench import Figure
from kinarow.harness.bench._browser import find_chromium, open_browser
from kinarow.harness.bench._coverage import coverage
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.bench._seasons import season
from kinarow.harness.records import RecordsFile
from kinarow.harness.words import counted
from kinarow.protocol.notation import parse_game

# The game, how many of it, and the most seconds for the command and for opening the page.
_CASES = (("diamond", 3540, None, 2), ("diamond", 100_000, 10, None), ("gomoku", 100_000, 10, None))
_QUICK_CASES = (("diamond", 100, None, None),)
# The kind of tournament, its players and rounds, and the standard deviation of their Elo.
_FIELDS = (
    ("round robin", 60, 1, 200),
    ("round robin", 8, 20, 200),
    ("gauntlet", 10, 25, 200),
    ("Swiss", 60, 8, 200),
    ("Swiss", 60, 8, 500),
)
_RATINGS = 4000


def run(quick: bool) -> Iterator[Figure]:
    yield from _speed(quick)
    for kind, players, rounds, spread in _FIELDS:
        for twins in (False, True):
            share = coverage(kind, players, rounds, 1 if quick else _RATINGS // players, twins, spread)
            name = f"{kind}, {players} players, {counted(rounds, 'round')}, spread {spread}"
            name += ", twin games" * twins
            yield Figure(name, 100 * share, "%", heading="95% intervals that hold the true Elo")


def _speed(quick: bool) -> Iterator[Figure]:
    for game, games, command_limit, opening_limit in _QUICK_CASES if quick else _CASES:
        with TemporaryDirectory() as folder:
            records, page = Path(folder, "games.jsonl"), Path(folder, "report.html")
            moves, seconds = _write(records, game, games)
            heading = (
                f"{games:,} games of {game}, {moves / games:.0f} moves each, {_megabytes(records):,.0f} MB"
            )
            yield Figure("writing a record", 1e6 * seconds / games, "us", heading=heading)
            for name, options in (("report", []), ("report --html", ["--html", str(page)])):
                began = time.perf_counter()
                subprocess.run([*KINAROW, "report", records, *options], stdout=subprocess.DEVNULL, check=True)
                yield Figure(name, time.perf_counter() - began, "s", at_most=command_limit, heading=heading)
            yield Figure("the page's size", _megabytes(page), "MB", heading=heading)
            if find_spec("playwright") and find_chromium():
                seconds = _seconds_to_open(page, games, tries=1 if quick else 3)
                yield Figure(
                    "opening it at the last game", seconds, "s", at_most=opening_limit, heading=heading
                )


def _write(path: Path, game: str, games: int) -> tuple[int, float]:
    moves, seconds = 0, 0.0
    with RecordsFile(path) as out:
        for record in season(parse_game(game), games):
            began = time.perf_counter()
            out.append(record)
            seconds += time.perf_counter() - began
            moves += len(record.moves)
    return moves, seconds


def _megabytes(path: Path) -> float:
    return path.stat().st_size / 1e6


def _seconds_to_open(path: Path, game: int, tries: int) -> float:
    """The median, each time in a new tab, until the replay is on the screen."""
    times = []
    with open_browser() as browser:
        for _ in range(tries):
            with browser.new_page() as tab:
                began = time.perf_counter()
                tab.goto(f"{path.as_uri()}#game={game}")
                tab.wait_for_selector("#moves li")
                times.append(time.perf_counter() - began)
    return median(times)

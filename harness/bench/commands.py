"""Each command from its start to its exit, on boards and files of every size.

The time that a command is told to think for is added to its target. `report` and the browser have own suites.
"""

import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from kinarow.adapters.export.assembly import DIALECTS
from kinarow.harness.bench import Figure
from kinarow.harness.bench._boards import boards
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.bench._seasons import season
from kinarow.harness.cli import COMMANDS
from kinarow.harness.records import RecordsFile
from kinarow.protocol.notation import parse_game, square_name
from kinarow.protocol.rules import EMPTY, Position, Side

THINK_MS = 20
START_MS = 500
HELP_MS = 150
REPEATS = 3

# The game, the percentage of its squares that are forbidden, and that of the rest which have a stone.
_BOARDS = (
    ("2x2:2", 0, 0),
    ("1x64:7", 0, 0),
    ("13x17:6", 40, 0),
    ("19x19:9", 0, 95),
    ("31x9:4:gravity", 10, 30),
    ("64x64:2", 0, 0),
    ("64x64:5", 0, 0),
    ("64x64:8", 50, 0),
    ("64x64:23", 5, 98),
    ("64x64:64", 0, 0),
    ("64x64:6:gravity", 0, 0),
    ("64x64:33:gravity", 0, 90),
)


@dataclass(frozen=True)
class _Run:
    """A command line, in which FOLDER stands for a new one each time, and what is typed into it."""

    name: str
    line: str
    most_ms: float | None
    typed: str = ""


def run(quick: bool) -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        groups = {"help": _help(), "other commands": _others(), "large files": _large_files(folder, quick)}
        for game, forbidden, filled in _BOARDS[2:3] if quick else _BOARDS:
            position = _filled(next(boards(game, forbidden, seed=1)), filled)
            groups[f"{game}, {forbidden}% forbidden, {filled}% full"] = _on_board(position, folder)
        for heading, runs in groups.items():
            for one in islice(runs, 2 if quick else None):
                ms = median(_ms(one, folder) for _ in range(1 if quick else REPEATS))
                yield Figure(one.name, ms, "ms", at_most=one.most_ms, heading=heading)


def _help() -> Iterator[_Run]:
    for line in ("--help", *(f"{command} --help" for command in COMMANDS)):
        yield _Run(line, line, HELP_MS)


def _others() -> Iterator[_Run]:
    for size in (5, 64):
        typed = f"ABOUT\nSTART {size}\nINFO timeout_turn {THINK_MS}\nBEGIN\nEND\n"
        yield _Run(f"gomocup, a first move on {size}x{size}", "gomocup", START_MS + THINK_MS, typed)
    for dialect in (*DIALECTS, "brown"):
        yield _Run(f"export --dialect {dialect}", f"export --dialect {dialect} --out FOLDER", None)
    for game in ("ttt --dimension 3", "ttt --dimension 8", "connect4", "connect4 --dimension 12"):
        line = f"gamerunner --game {game} --player1 ab-cutoff --player2 ab-cutoff --cutoff 2"
        yield _Run(f"gamerunner, a game of {game} at two plies", line, 1000)
    yield _Run("check, the engine on every usual game", f"check engine --budget {THINK_MS}", None)
    yield _Run("experiments --quick", "experiments --quick --out FOLDER", None)


def _on_board(position: Position, folder: Path) -> Iterator[_Run]:
    (folder / "board.txt").write_text("\n".join(position.board))
    game = f"--board board.txt --k {position.k}{' --gravity' * position.gravity}"
    most_ms, seconds = START_MS + THINK_MS, THINK_MS / 1000
    one_move = f"faulty:illegal@1 --games 1 --budget {THINK_MS} --grace 5000 {game}"
    yield _Run("match, to the engine's first move and out", f"match engine {one_move}", most_ms)
    yield _Run("analyse", f"analyse --time {seconds} {game}", most_ms)
    yield _Run("solve", f"solve --time {seconds} {game}", most_ms)
    yield _Run("play, to the engine's first move", f"play --side O --budget {THINK_MS} {game}", most_ms)
    yield _Run("match, the same with ab-cutoff", f"match ab-cutoff:ply=1 {one_move}", most_ms)
    line = (
        f"tournament random faulty:illegal@1 --games 200 --openings random --out FOLDER/out --dry-run {game}"
    )
    yield _Run("tournament, drawing 100 openings", line, 1000)
    yield _Run("check, the random player", f"check random {game}", 2000)


def _large_files(folder: Path, quick: bool) -> Iterator[_Run]:
    """Ten times the usual: a large book of openings, a benchmark set of positions, a class's records."""
    shrink, random = 1000 if quick else 1, Random(1)
    for game, count in (("gomoku", 50_000 // shrink), ("64x64:5", 50_000 // shrink)):
        start = parse_game(game)
        names = [square_name(square, start.rows) for square in start.legal_moves()]
        (folder / "openings.txt").write_text(
            "".join(f"{' '.join(random.sample(names, 6))}\n" for _ in range(count))
        )
        line = f"match random random --games 1 --game {game} --openings openings.txt"
        yield _Run(f"match, reading {count:,} openings of {game}", line, 3000)
    endings = [
        "".join(str(move.column + 1) for move in record.moves[:-1])
        for record in season(parse_game("connect4"), 10_000 // shrink)
        if record.reason.played_out
    ]
    (folder / "positions.txt").write_text("\n".join(endings))
    yield _Run(
        f"solve, {len(endings):,} easy positions", "solve --game connect4 --positions positions.txt", 5000
    )
    with RecordsFile(folder / "class.jsonl") as records:
        for record in season(parse_game("diamond"), games := 35_400 // shrink):
            records.append(record)
    yield _Run(f"analyse, the last of {games:,} games", "analyse class.jsonl --time 0.002", 1000)
    yield _Run("match, adding to those records", "match random random --out class.jsonl", START_MS)


def _filled(position: Position, percent: int) -> Position:
    """After random moves that win nothing and leave a line to win, with X to move."""
    random = Random(1)
    for _ in range("".join(position.board).count(EMPTY) * percent // 100):
        moves = position.legal_moves()
        for square in random.sample(moves, min(len(moves), 10)):
            after = position.play(square)
            if not (after.line_through(square) or replace(after, side=Side.X).why_unwinnable()):
                position = after
                break
    return replace(position, side=Side.X)


def _ms(one: _Run, folder: Path) -> float:
    with TemporaryDirectory() as fresh:
        command = [*KINAROW, *(word.replace("FOLDER", fresh) for word in one.line.split())]
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, input=one.typed, capture_output=True, text=True, check=False
        )
        ms = (time.perf_counter() - began) * 1000
    if done.returncode:
        raise RuntimeError(f"kinarow {one.line} failed: {done.stderr or done.stdout}")
    return ms

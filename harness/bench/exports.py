"""Each exported file as its referee sees it: its size, its loading, its clock and what its adapter costs."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from kinarow.adapters.engine_process import ENGINE_COMMAND
from kinarow.adapters.export.archive import members, pack
from kinarow.adapters.export.assembly import DIALECTS, MAX_BYTES, assemble
from kinarow.adapters.grid import from_grid, to_grid
from kinarow.harness.bench import Figure, _referee
from kinarow.protocol.codec import Request, Response
from kinarow.protocol.messages import Prepare, Turn
from kinarow.protocol.notation import parse_game, play_moves
from kinarow.protocol.rules import Position, Side
from kinarow.protocol.schema import Message
from kinarow.protocol.serving import receive, send

BUDGET_MS = 50
LONGEST_GAME = 60
CLASS_GAMES = ("fiar", "diamond", "cassini", "gomoku", "64x64:12")
X_TO_WIN = "b4 b5 c4 c5 d4 d5 e4 a4"
# For each game, moves after which X wins at once.
EASY_MOVES = {"fiar": X_TO_WIN, "gomoku": X_TO_WIN, "64x64:5": X_TO_WIN, "connect4": "112233"}


def run(quick: bool) -> Iterator[Figure]:
    archive = pack(members())
    for dialect in DIALECTS:
        text = assemble(DIALECTS[dialect], {}, archive)
        yield Figure(f"{dialect}: size", len(text.encode()), "bytes", at_most=MAX_BYTES)
        games = ("connect4",) if dialect == "connectx" else CLASS_GAMES
        with TemporaryDirectory() as folder:
            Path(folder, "entrant.py").write_text(text, encoding="utf-8")
            yield from _loading(dialect, folder, games[0], 1 if quick else 10)
            with _entrant(dialect, folder, temp=folder) as entrant:
                for game in EASY_MOVES:
                    if parse_game(game).gravity == (dialect == "connectx"):
                        yield _adapter_cost(entrant, game, 3 if quick else 300)
                yield from _clock(entrant, games, 3 if quick else 2000, debugging=False)
                if dialect == "uw2009":
                    yield from _clock(entrant, games, 3 if quick else 300, debugging=True)


@dataclass(frozen=True)
class _Entrant:
    """An export in a referee's process. Each method returns the milliseconds that its call took there."""

    dialect: str
    referee: subprocess.Popen[str]

    def prepare(self, position: Position, side: Side, debugging: bool = False) -> float:
        answer, ms = self._call("prepare", position, side, debugging)
        if answer != "OK":
            raise RuntimeError(answer)
        return ms

    def move(self, position: Position) -> tuple[Position, str, float]:
        (answer, utterance), ms = self._call("move", position, position.side, False)
        if position.gravity:
            square = position.landing(answer)
            assert square
            return position.play(square), utterance, ms
        return Position(from_grid(answer), position.k, side=position.side.opponent), utterance, ms

    def _call(self, name: str, position: Position, side: Side, debugging: bool) -> tuple[Any, float]:
        assert self.referee.stdout
        request = [name, to_grid(position.board), position.k, side, debugging]
        print(json.dumps(request), file=self.referee.stdin, flush=True)
        result, ms = json.loads(self.referee.stdout.readline())
        return result, ms


@contextmanager
def _entrant(dialect: str, folder: str, temp: str) -> Iterator[_Entrant]:
    with subprocess.Popen(
        [sys.executable, "-P", "-S", "-B", _referee.__file__, dialect, str(BUDGET_MS)],
        cwd=folder,
        env=os.environ | {"TMPDIR": temp},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        yield _Entrant(dialect, process)


def _loading(dialect: str, folder: str, game: str, repeats: int) -> Iterator[Figure]:
    times: dict[str, list[float]] = {"the first time": [], "again": []}
    for _ in range(repeats):
        with TemporaryDirectory() as temp:
            for taken in times.values():
                with _entrant(dialect, folder, temp) as entrant:
                    taken.append(entrant.prepare(parse_game(game), Side.X))
    for when, taken in times.items():
        name = f"{dialect}: import plus prepare, {when}, slowest of {repeats}"
        yield Figure(name, max(taken), "ms", at_most=300)


def _adapter_cost(entrant: _Entrant, game: str, repeats: int) -> Figure:
    """A move that needs no thought, through the export and straight from the installed engine, in turn."""
    position = play_moves(start := parse_game(game), EASY_MOVES[game])
    entrant.prepare(start, Side.X)
    with subprocess.Popen(ENGINE_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as engine:
        assert engine.stdin
        assert engine.stdout
        requests, frames = engine.stdin.fileno(), receive(engine.stdout.fileno())

        def direct_ms(method: str, params: Message) -> float:
            started = time.perf_counter()
            send(requests, Request(0, method, params.to_map()))
            next(frame for frame in frames if isinstance(frame, Response))
            return (time.perf_counter() - started) * 1000

        direct_ms("prepare", Prepare(start.board, start.k, start.gravity, Side.X, BUDGET_MS))
        turn = Turn(position.board, Side.X, BUDGET_MS)
        added = [entrant.move(position)[2] - direct_ms("move", turn) for _ in range(repeats)]
    return Figure(f"{entrant.dialect}: added to a move, median: {game}", median(added), "ms", at_most=1)


def _clock(entrant: _Entrant, games: tuple[str, ...], moves: int, debugging: bool) -> Iterator[Figure]:
    """The export plays itself from a random first move; each game's first moves are counted too."""
    random, plain = Random(1), 0
    times: list[float] = []
    while len(times) < moves:
        position = parse_game(random.choice(games))
        for side in Side:
            entrant.prepare(position, side, debugging)
        position = position.play(random.choice(position.legal_moves()))
        for _ in range(min(LONGEST_GAME, moves - len(times))):
            position, utterance, ms = entrant.move(position)
            times.append(ms)
            plain += utterance.startswith("I play ") and len(utterance.split()) == 3
            if position.why_over():
                break
    who, which = entrant.dialect, f"{moves:,} {'debugging ' * debugging}moves at {BUDGET_MS} ms"
    yield Figure(f"{who}: late in {which}", sum(ms > BUDGET_MS for ms in times), "moves", at_most=0)
    yield Figure(f"{who}: slowest of {which}", max(times), "ms")
    if who != "connectx":
        yield Figure(f"{who}: without the engine's words in {which}", plain, "moves")

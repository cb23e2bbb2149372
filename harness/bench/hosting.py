"""What a host adds: wall time from move to move, judge included, for instant players."""

import shlex
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import trio

from kinarow.harness.bench import Figure
from kinarow.harness.bench._instant import BRAIN, FILES
from kinarow.harness.game import Game, play_game
from kinarow.harness.seat import Seat
from kinarow.harness.specs import PlayerSpec, parse_player
from kinarow.protocol.notation import parse_game
from kinarow.protocol.rules import Position, Side

BUDGET_MS = 1000

# Small and large games that the dialect can play.
_GAMES = {"brown": ("tictactoe", "connect4", "64x64:64"), "connectx": ("connect4", "64x64:5:gravity")}
_USUAL_GAMES = ("2x2:2", "gomoku", "64x64:5")


def run(quick: bool) -> Iterator[Figure]:
    moves = 10 if quick else 3000
    yield Figure(
        "the built-in random player, with no host: gomoku", _median_ms("random", "gomoku", moves), "ms"
    )
    with TemporaryDirectory() as folder:
        for dialect, text in FILES.items():
            (file := Path(folder, f"{dialect}_player.py")).write_text(text)
            for game in _GAMES.get(dialect, _USUAL_GAMES)[: 1 if quick else None]:
                yield Figure(f"a {dialect} file: {game}", _median_ms(str(file), game, moves), "ms", at_most=1)
        (brain := Path(folder, "brain.py")).write_text(BRAIN)
        spec = f"gomocup:{shlex.join((sys.executable, str(brain)))}"
        yield Figure("a Gomocup brain: gomoku", _median_ms(spec, "gomoku", moves), "ms", at_most=1)


def _median_ms(player: str, game: str, moves: int) -> float:
    return 1000 * median(trio.run(_seconds_between_moves, parse_player(player), parse_game(game), moves))


async def _seconds_between_moves(spec: PlayerSpec, start: Position, moves: int) -> list[float]:
    gaps: list[float] = []
    times: list[float] = []
    async with Seat(spec) as first, Seat(spec) as second:
        while len(gaps) < moves:
            game, seats = Game(start, BUDGET_MS, seed=len(gaps)), {Side.X: first, Side.O: second}
            record = await play_game(game, seats, lambda _: times.append(perf_counter()))
            if not record.reason.played_out:
                raise RuntimeError(f"{spec.name} forfeited: {record.detail}")
            gaps += (later - earlier for earlier, later in pairwise(times))
            times.clear()
    return gaps

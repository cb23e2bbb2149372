"""The solver on empty boards, or beside other solvers on scored Connect Four positions."""

import argparse
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from random import Random

import psutil

from kinarow.adapters.engine_process import EngineProcess
from kinarow.harness.analysis.client import EngineClient
from kinarow.harness.bench import Figure
from kinarow.harness.cli.options import Parser, read_text, whole_number
from kinarow.harness.errors import UsageError
from kinarow.protocol.messages import Prepare, Solution, Turn
from kinarow.protocol.notation import NAMED_GAMES, parse_game, play_moves
from kinarow.protocol.rules import Position, Side

CONNECT4 = NAMED_GAMES["connect4"]
PLAYER_MS = 50
PERFECT_MS = 500
RANDOM_REPLIES = 2
# The seconds allowed for a weak solution.
QUICK_BOARDS = dict.fromkeys(("3x3:3", "4x4:3", "4x4:4", "5x5:4", "6x5:4", "6x6:4", "6x6:5"), 1.0)
BOARDS = QUICK_BOARDS | {
    "7x7:5": 1.25,
    "8x4:4": 10,
    "9x4:4": 10,
    "diamond": None,
    "fiar": None,
    "cassini": None,
    "connect4": 60,
}

# John Tromp's results for four in a row with gravity, by rows, from 4 columns up. + is a win for X.
TROMP = {4: "==-=---", 5: "====+", 6: "==-+", 7: "==+", 8: "==", 9: "=", 10: "="}
TROMP_MS = 600_000

type Scored = list[tuple[str, int]]


def add_options(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "--sets",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="in place of the empty boards: lines of moves and a score",
    )
    add("--count", type=whole_number(1, 10**9), metavar="N", help="only the last N positions of each set")
    add(
        "--peer",
        action="append",
        metavar="COMMAND",
        help="a solver that answers each line of moves with its score and milliseconds",
    )
    add("--threads", type=whole_number(2, 64), metavar="N", help="also solves the sets with so many")
    add("--tromp", action="store_true", help="also the boards of up to 42 squares in John Tromp's table")
    add(
        "--defend",
        type=whole_number(1, 10**6),
        metavar="N",
        help="also plays so many games of connect4 as O against the engine",
    )
    add("--play", action="store_true", help=f"also asks the player for a move at {PLAYER_MS} ms")


def run(quick: bool, options: argparse.Namespace) -> Iterator[Figure]:
    with EngineClient(book=False) as solver:
        for game, seconds in () if options.sets else (QUICK_BOARDS if quick else BOARDS).items():
            solution = solver.solve(parse_game(game), weak=True, fresh=True)
            yield Figure(
                f"{game}: a {solution.value}, in {solution.nodes:,} nodes",
                solution.ms / 1000,
                "s",
                at_most=seconds,
            )
        if options.tromp:
            yield from _tromp(solver)
        if options.defend:
            yield _defend(solver, options.defend)
        for path in options.sets or ():
            scored = _read(path)[-(3 if quick else options.count or 0) :]
            heading = f"{path.stem}, {len(scored):,} positions"
            yield from _race(solver, scored, options.peer or [], options.threads, heading)
            if options.play:
                yield _play(solver, scored, heading)
        megabytes = psutil.Process(solver.process.pid).memory_info().rss / 1e6
        yield Figure("memory", megabytes, "MB", at_most=300, heading="in all")


def _tromp(solver: EngineClient) -> Iterator[Figure]:
    wrong = 0
    for rows, results in TROMP.items():
        for columns, result in enumerate(results, 4):
            solution = solver.solve(
                parse_game(game := f"{rows}x{columns}:4:gravity"), True, TROMP_MS, fresh=True
            )
            wrong += solution.value not in ("unknown", {"+": "win", "-": "loss", "=": "draw"}[result])
            yield Figure(f"{game}: {solution.value}", solution.ms / 1000, "s")
    yield Figure("results that differ from Tromp's", wrong, at_most=0)


def _defend(solver: EngineClient, games: int) -> Figure:
    """Every reply loses, so the first few are random, for variety; the rest are the longest defence."""
    random, wins = Random(1), 0
    with EngineProcess() as engine:
        for _ in range(games):
            position, replies = CONNECT4, 0
            engine.prepare(Prepare(position.board, 4, True, Side.X, PERFECT_MS))
            while not position.why_over():
                if position.side is Side.X:
                    square = engine.move(Turn(position.board, Side.X, PERFECT_MS)).square
                elif (replies := replies + 1) <= RANDOM_REPLIES:
                    square = random.choice(position.legal_moves())
                else:
                    best = solver.solve(position).best
                    assert best
                    square = best.square
                position = position.play(square)
            wins += position.winner() is Side.X
    return Figure(f"wins as X at {PERFECT_MS} ms in {games} games against the solver", wins, at_least=games)


def score_of(solution: Solution, position: Position) -> int:
    """As Pascal Pons's benchmark scores a position."""
    left = sum(row.count(".") for row in position.board) - (solution.plies or 0)
    return {"win": 1, "draw": 0, "loss": -1}[solution.value] * (left // 2 + 1)


def _read(path: Path) -> Scored:
    try:
        return [
            (moves, int(score)) for moves, score in map(str.split, read_text(path, 10**8).strip().split("\n"))
        ]
    except ValueError:
        raise UsageError(f"{path}: each line must be moves, a space and a score") from None


def _race(
    solver: EngineClient, scored: Scored, commands: list[str], threads: int | None, heading: str
) -> Iterator[Figure]:
    """Each position goes to all in turn, so that the machine's moods fall on all alike."""
    microseconds, wrong, nodes = Counter[str](), 0, 0
    with ExitStack() as stack:
        peers = {command: stack.enter_context(_start(command)) for command in commands}
        team = stack.enter_context(EngineClient(threads, book=False)) if threads else None
        for moves, score in scored:
            position = play_moves(CONNECT4, moves)
            for name, ours in {"": solver, **({f"{threads} threads": team} if team else {})}.items():
                solution = ours.solve(position, fresh=True)
                microseconds[name] += round(solution.ms * 1000)
                wrong += score_of(solution, position) != score
                nodes += solution.nodes * (not name)
            for command, peer in peers.items():
                microseconds[command] += round(_ask(peer, moves, score) * 1000)
    own = microseconds.pop("")
    yield Figure("wrong scores", wrong, at_most=0, heading=heading)
    yield Figure(
        f"mean time, for {nodes // len(scored):,} nodes", own / 1000 / len(scored), "ms", heading=heading
    )
    if team:
        yield Figure(
            f"speed with {threads} threads",
            own / microseconds.pop(f"{threads} threads"),
            "times",
            heading=heading,
        )
    for command, total in microseconds.items():
        peer_name, mean = Path(shlex.split(command)[0]).name, total / 1000 / len(scored)
        name = f"speed over {peer_name}, whose mean is {mean:,.2f} ms"
        yield Figure(name, total / own, "times", at_least=2, heading=heading)


def _start(command: str) -> subprocess.Popen[str]:
    try:
        return subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
    except (OSError, ValueError, IndexError) as error:
        raise UsageError(f"cannot run {command!r}: {error}") from None


def _ask(peer: subprocess.Popen[str], moves: str, score: int) -> float:
    assert peer.stdout
    print(moves, file=peer.stdin, flush=True)
    match peer.stdout.readline().split():
        case [answer, ms, *_] if answer == str(score) and ms.replace(".", "", 1).isdecimal():
            return float(ms)
        case words:
            raise UsageError(f"{peer.args!r} answered {' '.join(words)!r} to {moves}, whose score is {score}")


def _play(solver: EngineClient, scored: Scored, heading: str) -> Figure:
    """A lost position has nothing to keep."""
    kept, worth_keeping = 0, [(moves, score) for moves, score in scored if score >= 0]
    with EngineProcess("book=off") as engine:
        for moves, score in worth_keeping:
            position = play_moves(CONNECT4, moves)
            engine.prepare(Prepare(position.board, 4, True, position.side, PLAYER_MS))
            after = position.play(engine.move(Turn(position.board, position.side, PLAYER_MS)).square)
            theirs = (
                ("loss" if after.winner() else "draw")
                if after.why_over()
                else solver.solve(after, weak=True).value
            )
            kept += theirs == ("loss" if score else "draw")
    name = f"moves at {PLAYER_MS} ms that keep the win or draw, of {len(worth_keeping):,}"
    return Figure(name, 100 * kept / max(len(worth_keeping), 1), "%", heading=heading)

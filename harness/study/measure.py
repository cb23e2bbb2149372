"""Runs the study: every search is a player's move, under the harness's clock."""

import platform
import sys
from collections.abc import Callable
from itertools import product
from random import Random
from statistics import fmean, median

import trio

from kinarow.harness.game import Game, play_game
from kinarow.harness.match import SEEDS, cores
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import Origin, PlayerSpec, parse_player
from kinarow.harness.study.plan import ALGORITHMS, RIVAL_CUTOFF, STANDARD, Board, Plan, Trial
from kinarow.harness.study.positions import Puzzle, find_puzzles, random_position
from kinarow.harness.study.results import Accuracy, Play, Reach, Results, Series, Tally
from kinarow.protocol.messages import Prepare, Turn
from kinarow.protocol.rules import Position, Side, Square

type Announce = Callable[[str], None]
"""Called as each step begins."""


def steps(plan: Plan) -> int:
    """How often `measure` announces one."""
    cutoffs = sum(trial.deepest * len(trial.scorings) for trial in plan.trials)
    return len(plan.boards) * len(ALGORITHMS) + len(plan.trials) + cutoffs + 1


async def measure(plan: Plan, announce: Announce) -> Results:
    """Raises Forfeit if a player fails in any other way than by being late."""
    began = trio.current_time()
    reaches = []
    for board in plan.boards:
        for algorithm, name in ALGORITHMS.items():
            announce(f"{board.name}: {name}")
            reaches.append(await _reach(plan, board, algorithm))
    series = [one for trial in plan.trials for one in await _compare_cutoffs(plan, trial, announce)]
    announce(f"{STANDARD.name}: handout against stencil")
    duel = await _duel(plan)
    machine = (
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {cores()} cores"
    )
    return Results(plan, machine, trio.current_time() - began, tuple(reaches), tuple(series), duel)


async def _reach(plan: Plan, board: Board, algorithm: str) -> Reach:
    random, squares = Random(plan.seed), board.rows * board.columns
    finished: list[int] = []
    late: list[int] = []
    async with Seat(_player(algorithm)) as seat:
        for stage in range(plan.stages):
            stones = stage * squares // plan.stages
            square, _ = await _ask(seat, random_position(board.start, stones, random), plan.limit_ms)
            (late if square is None else finished).append(squares - stones)
    return Reach(board, algorithm, tuple(finished), tuple(late))


async def _compare_cutoffs(plan: Plan, trial: Trial, announce: Announce) -> list[Series]:
    announce(f"{trial.board.name}: exact values")
    puzzles = await find_puzzles(trial, plan.positions, Random(plan.seed))
    chance = fmean(puzzle.chance for puzzle in puzzles)
    openings = _openings(trial.board, plan.games // 2, plan.seed)
    series = []
    async with Seat(parse_player("random")) as random, Seat(_player("ab-cutoff", RIVAL_CUTOFF)) as rival:
        for scoring in trial.scorings:
            plays = []
            for cutoff in range(1, trial.deepest + 1):
                announce(f"{trial.name(scoring)}: cutoff {cutoff}")
                async with Seat(_player("ab-cutoff", cutoff, scoring)) as seat:
                    accuracy = await _accuracy(seat, puzzles, plan.limit_ms)
                    tallies = [await _match(plan, openings, seat, other) for other in (random, rival)]
                plays.append(Play(cutoff, accuracy, *tallies))
            series.append(Series(trial.name(scoring), trial.board.game, chance, tuple(plays)))
    return series


async def _accuracy(seat: Seat, puzzles: list[Puzzle], limit_ms: int) -> Accuracy:
    answers = [await _ask(seat, puzzle.position, limit_ms) for puzzle in puzzles]
    return Accuracy(
        sound=sum(square in puzzle.sound for puzzle, (square, _) in zip(puzzles, answers, strict=True)),
        late=sum(square is None for square, _ in answers),
        puzzles=len(puzzles),
        ms=median(ms for _, ms in answers),
    )


async def _duel(plan: Plan) -> Tally:
    async with (
        Seat(_player("ab-cutoff", plan.duel_cutoff, "handout")) as handout,
        Seat(_player("ab-cutoff", plan.duel_cutoff, "stencil")) as stencil,
    ):
        return await _match(plan, _openings(STANDARD, plan.duel_games // 2, plan.seed), handout, stencil)


async def _ask(seat: Seat, position: Position, limit_ms: int) -> tuple[Square | None, float]:
    """The player's move and its time; or None and the limit."""
    await seat.prepare(Prepare(position.board, position.k, position.gravity, position.side, limit_ms))
    try:
        move, ms = await seat.move(Turn(position.board, position.side, limit_ms))
    except Forfeit as forfeit:
        if forfeit.reason is not Reason.TIMEOUT:
            raise
        return None, limit_ms
    return move.square, ms


async def _match(plan: Plan, openings: list[Position], first: Seat, second: Seat) -> Tally:
    points, forfeits, seeds = [], 0, Random(plan.seed)
    for opening, side in product(openings, Side):
        game = Game(opening, plan.limit_ms, seed=seeds.randrange(SEEDS))
        record = await play_game(game, {side: first, side.opponent: second})
        if record.reason is Reason.TIMEOUT:
            forfeits += 1
        elif not record.reason.played_out:
            raise Forfeit(record.reason, record.detail)
        points.append(0.5 if record.winner is None else float(record.winner is side))
    return Tally(tuple(points), forfeits)


def _openings(board: Board, count: int, seed: int) -> list[Position]:
    """All different: the players have no randomness, so a repeated opening would repeat a game."""
    random = Random(seed)
    openings: dict[Position, None] = {}
    while len(openings) < count:
        openings[random_position(board.start, board.opening_stones, random)] = None
    return list(openings)


def _player(algorithm: str, cutoff: int = 0, scoring: str = "handout") -> PlayerSpec:
    command = (sys.executable, "-P", "-m", "kinarow.adapters.brown.player", algorithm, str(cutoff), scoring)
    return PlayerSpec(algorithm, Origin.BUILT_IN, command)

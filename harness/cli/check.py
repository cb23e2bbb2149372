"""`kinarow check`: tells a player's author what a referee would hold against it."""

import argparse

import trio
from rich.console import Console

from kinarow.harness.check.examiner import Examiner
from kinarow.harness.check.positions import Trial, standard_trials
from kinarow.harness.check.report import Outcome, Report
from kinarow.harness.cli.limit_options import add_budget_option, add_limit_options, chosen_limits
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position
from kinarow.harness.seat import Seat
from kinarow.harness.specs import PLAYERS_HELP, Origin, PlayerSpec, parse_player
from kinarow.protocol.rules import Side

_ABOUT = "The exit status is 1 if an item fails."


def main(arguments: list[str]) -> int:
    parser = Parser("check", epilog=f"{_ABOUT}\n\n{PLAYERS_HELP}")
    parser.add_argument("player", metavar="PLAYER")
    add_budget_option(parser)
    add_game_options(parser, default="a series of games")
    add_limit_options(parser)
    options = parser.parse_args(arguments)
    report = trio.run(_check, parse_player(options.player), options)
    print(*report.lines(), sep="\n")
    return 1 if report.count(Outcome.FAIL) else 0


async def _check(spec: PlayerSpec, options: argparse.Namespace) -> Report:
    trials = _trials(spec, options)
    with Console(stderr=True).status("starting") as status:
        async with Seat(spec, chosen_limits(options)) as seat:
            return await Examiner(seat, options.budget, status.update).run(trials)


def _trials(spec: PlayerSpec, options: argparse.Namespace) -> list[Trial]:
    start = chosen_position(options).unfinished()
    if options.game is None and options.board is None and not options.moves:
        # No class referee has a board as large as gomoku's.
        return standard_trials(with_large_board=spec.origin is not Origin.FILE)
    return [Trial(f"{start.rows}x{start.columns}:{start.k}", start, side) for side in Side]

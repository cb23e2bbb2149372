"""`kinarow match`: a timed match between two players."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from kinarow.harness.cli.limit_options import (
    add_limit_options,
    add_pace_options,
    affordable_jobs,
    chosen_limits,
)
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position
from kinarow.harness.cli.running import make_log_folder, run_to_end
from kinarow.harness.cli.series_options import add_series_options, chosen_series
from kinarow.harness.confinement.cell import must_confine
from kinarow.harness.match import Match, new_seed
from kinarow.harness.records import RecordsFile
from kinarow.harness.score import Score
from kinarow.harness.specs import PLAYERS_HELP, parse_player


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    match = _chosen_match(options)
    score = Score(match, options.sprt)
    if options.logs:
        make_log_folder(options.logs)
    with RecordsFile(options.out) if options.out else nullcontext() as out:
        status = run_to_end(match, score, out, options.logs)
    if score.games:
        print(score.summary())
    return status


def _parser() -> Parser:
    parser = Parser("match", epilog=PLAYERS_HELP)
    add = parser.add_argument
    add("first", metavar="A", help="has X in the first game; then the sides alternate")
    add("second", metavar="B")
    add("--out", type=Path, metavar="FILE", help="adds a line of JSON to this file as each game ends")
    add_series_options(parser, "how many")
    add_pace_options(parser)
    add_game_options(parser)
    add_limit_options(parser)
    return parser


def _chosen_match(options: argparse.Namespace) -> Match:
    first, second = players = parse_player(options.first), parse_player(options.second)
    limits = chosen_limits(options)
    for player in players:
        must_confine(player, limits)
    seed = new_seed() if options.seed is None else options.seed
    starts, games = chosen_series(options, chosen_position(options), seed)
    return Match(first, second, starts, games, options.budget, affordable_jobs(options.jobs), seed, limits)

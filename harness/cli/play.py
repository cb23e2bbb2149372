"""`kinarow play`: a person against any player, in the terminal or the browser."""

import argparse
from pathlib import Path

from kinarow.harness.cli.limit_options import add_budget_option, add_limit_options, chosen_limits
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position, whole_number
from kinarow.harness.confinement.cell import must_confine
from kinarow.harness.errors import UsageError
from kinarow.harness.specs import PLAYERS_HELP, PlayerSpec, parse_player
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.rules import Side
lazy from kinarow.harness.play.terminal import play_in_terminal
lazy from kinarow.harness.web.server import serve

GRACE_MS = 1000
"""A person would rather wait a moment than win on time."""
EXAMPLES = """examples:
  kinarow play --game connect4 --level 2
  kinarow play my_player.py --game fiar --side O --out mine.jsonl
  kinarow play --web"""


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.web and options.out:
        raise UsageError("--out keeps games played in the terminal, so it does not go with --web")
    if not options.web and (options.port or options.no_browser):
        raise UsageError("--port and --no-browser go with --web")
    start, limits = chosen_position(options).unfinished(), chosen_limits(options)
    side = Side(options.side or start.side)
    opponent = _chosen_opponent(options)
    must_confine(opponent, limits)
    if options.web:
        return serve(start, opponent, side, options.budget, limits, options.port, not options.no_browser)
    return play_in_terminal(start, opponent, side, options.budget, limits, options.out)


def _parser() -> Parser:
    parser = Parser("play", epilog=f"{EXAMPLES}\n\n{PLAYERS_HELP}")
    add = parser.add_argument
    add("player", nargs="?", default="engine", metavar="PLAYER", help="your opponent (default: engine)")
    add("--side", type=str.upper, choices=["X", "O"], help="yours (default: the side that moves first)")
    add(
        "--level",
        type=whole_number(LEVELS[0], LEVELS[-1]),
        metavar="N",
        help=f"the engine's: {LEVELS[0]} for a beginner, up to {LEVELS[-1]}, the default, for full strength",
    )
    add("--personality", metavar="NAME", help="the engine's voice, such as sage or wisecracker")
    add_budget_option(parser, "your opponent's")
    add("--out", type=Path, metavar="FILE", help="adds the finished game to this file, for kinarow analyse")
    add = parser.add_argument_group("in the browser").add_argument
    add("--web", action="store_true", help="serves a page to this machine alone, and opens it")
    add("--port", type=whole_number(0, 65_535), default=0, metavar="N", help="default: any free one")
    add("--no-browser", action="store_true", help="only prints the page's address")
    add_game_options(parser)
    add_limit_options(parser, GRACE_MS)
    return parser


def _chosen_opponent(options: argparse.Namespace) -> PlayerSpec:
    settings = [f"{name}={value}" for name in ("level", "personality") if (value := getattr(options, name))]
    if not settings:
        return parse_player(options.player)
    kind, _, given = options.player.partition(":")
    if kind != "engine":
        raise UsageError(f"--level and --personality are for the engine, not {options.player}")
    return parse_player(f"engine:{','.join(filter(None, [given, *settings]))}")

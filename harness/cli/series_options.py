"""The options that say which games two players play: how many, from which openings, and until when."""

import argparse
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import trio

from kinarow.harness.cli.options import Parser, read_text, whole_number
from kinarow.harness.elo import Sprt
from kinarow.harness.errors import UsageError
from kinarow.harness.match import DEFAULT_GAMES
from kinarow.harness.processes.exchange import Forfeit
from kinarow.protocol.rules import Position, RuleError
lazy from kinarow.harness.analysis.balance import balanced_openings
lazy from kinarow.harness.openings import parse_openings, random_openings

MAX_OPENINGS_CHARACTERS = 10_000_000
MAX_RANDOM_OPENINGS = 5000
MAX_BALANCED_OPENINGS = 500
MAX_TESTED_ELO = 1000
SPRT_GAMES = 10_000
BALANCED = "balanced"
RANDOM = "random"


def add_series_options(parser: Parser, games_help: str) -> None:
    add = parser.add_argument
    add(
        "--games",
        type=whole_number(1, 10**9),
        metavar="N",
        help=f"{games_help} (default: {DEFAULT_GAMES}, or two for each opening in a file)",
    )
    add(
        "--sprt",
        type=sequential_test,
        metavar="ELO0,ELO1",
        help=f"stop once it is clear which is the first player's lead (default --games: {SPRT_GAMES:,})",
    )
    add("--openings", metavar="FILE|random|balanced", help="start from these; both sides of each are played")
    add("--seed", type=int, metavar="N", help="repeats the random openings and the players' random choices")
    add("--logs", type=Path, metavar="FOLDER", help="keeps what the players print, a file a game and side")


def chosen_series(
    options: argparse.Namespace, start: Position, seed: int, rounds: int = 1
) -> tuple[list[Position], int]:
    """The openings for all the rounds, and how many games a round has."""
    games = options.games or (SPRT_GAMES if options.sprt else DEFAULT_GAMES)
    if options.openings is None or start.why_over():
        return [start], games
    openings = chosen_openings(options.openings, start, games * rounds, seed)
    once_each = 2 * len(openings)
    return openings, options.games or (
        min(games, once_each) if options.openings in (RANDOM, BALANCED) else once_each
    )


def sequential_test(text: str) -> Sprt:
    try:
        elo0, elo1 = map(float, text.replace("\N{MINUS SIGN}", "-").split(","))
        if -MAX_TESTED_ELO <= elo0 < elo1 <= MAX_TESTED_ELO:
            return Sprt(elo0, elo1)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{text!r} is not two Elo differences within {MAX_TESTED_ELO} of 0, the smaller first, such as 0,10"
    )


def find_balanced(starts: Sequence[Position], seed: int) -> list[Position]:
    if sys.stderr.isatty():
        print(f"Searching for balanced openings: {len(starts):,} wanted", file=sys.stderr)
    try:
        return trio.run(balanced_openings, starts, seed)
    except Forfeit as forfeit:
        raise UsageError(f"the engine cannot search for balanced openings: {forfeit.detail}") from None


def chosen_openings(source: str, start: Position, games: int, seed: int) -> list[Position]:
    """From a file, all of them; random or balanced, enough for the games."""
    if source == BALANCED:
        if found := find_balanced([start] * min((games + 1) // 2, MAX_BALANCED_OPENINGS), seed):
            return found
        raise UsageError(f"no balanced opening was found for this game: use --openings {RANDOM}")
    if source == RANDOM:
        return list(islice(random_openings(start, seed), min((games + 1) // 2, MAX_RANDOM_OPENINGS)))
    try:
        return parse_openings(read_text(Path(source), MAX_OPENINGS_CHARACTERS), start)
    except RuleError as error:
        raise UsageError(f"{source}: {error}") from None

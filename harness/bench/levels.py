"""Each of the engine's levels against the one below, and the lowest against random moves."""

import argparse
from collections.abc import Iterator
from itertools import islice, pairwise

from kinarow.harness.bench import Figure
from kinarow.harness.cli.options import Parser, whole_number
from kinarow.harness.elo import Estimate, Pairs, estimate
from kinarow.harness.match import first_players_points, run_match
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.notation import NAMED_GAMES

# Most games on the default board are drawn, so it takes more of them.
GAMES = {"gomoku": 100, "connect4": 200, "diamond": 1000}
QUICK_GAMES = 4
FULL_STRENGTH_NODES = 100_000
"""About a tenth of what it searches in the default budget. Nodes do not depend on the machine."""
PATIENCE_MS = 60_000


def add_options(parser: Parser) -> None:
    parser.add_argument("--game", choices=GAMES, help="only this one")
    parser.add_argument("--games", type=whole_number(2, 10**6), metavar="N", help="for each pair of levels")


def run(quick: bool, options: argparse.Namespace) -> Iterator[Figure]:
    players = {"random": "random"} | {
        f"level {level}": f"engine:level={level},nodes={FULL_STRENGTH_NODES}" for level in LEVELS
    }
    for game in [options.game] if options.game else ["diamond"] if quick else GAMES:
        games = options.games or (QUICK_GAMES if quick else GAMES[game])
        heading, lowest = f"{game}, {games:,} games each", 100.0
        for lower, higher in islice(pairwise(players), 2 if quick else None):
            found = _match(players[higher], players[lower], game, games)
            interval, lowest = (100 * found.low, 100 * found.high), min(lowest, 100 * found.low)
            yield Figure(
                f"{higher} against {lower}", 100 * found.score, "%", interval=interval, heading=heading
            )
        yield Figure("lowest end of those intervals", lowest, "%", None if quick else 50, heading=heading)


def _match(first: str, second: str, game: str, games: int) -> Estimate:
    pairs = Pairs()
    for record in run_match(first, second, NAMED_GAMES[game], games=games, budget_ms=PATIENCE_MS, seed=1):
        pairs.add(record.game or 0, first_players_points(record))
    return estimate(pairs.counts)

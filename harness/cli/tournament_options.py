"""The options of `kinarow tournament`, and the schedule and settings that they describe."""

import argparse
import hashlib
from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from kinarow.harness.cli.limit_options import add_limit_options, add_pace_options
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position, whole_number
from kinarow.harness.cli.series_options import BALANCED, RANDOM, add_series_options, chosen_series
from kinarow.harness.errors import UsageError
from kinarow.harness.match import new_seed
from kinarow.harness.specs import PLAYERS_HELP
from kinarow.harness.tournament.field import Field
from kinarow.harness.tournament.schedule import Pairing, Schedule
from kinarow.harness.tournament.swiss import usual_rounds
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import EMPTY, Position, Side

MAX_GAMES = 10**9

_LIMITS = ("budget", "grace", "load-limit", "prepare-limit", "memory")


def tournament_parser() -> Parser:
    folders = "\n  FOLDER                                    each Python file or subfolder in it"
    parser = Parser("tournament", epilog=PLAYERS_HELP + folders)
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER_OR_FOLDER")
    add("--out", type=Path, required=True, metavar="FILE", help="the records; the same command resumes them")
    pairings = parser.add_mutually_exclusive_group()
    for pairing, meaning in (
        (Pairing.GAUNTLET, "the first player or folder meets the others, who do not meet"),
        (Pairing.SWISS, "each round, players of like results meet"),
    ):
        pairings.add_argument(
            f"--{pairing}", dest="pairing", action="store_const", const=pairing, help=meaning
        )
    parser.set_defaults(pairing=Pairing.ROUND_ROBIN)
    add(
        "--rounds",
        type=whole_number(1, MAX_GAMES),
        metavar="N",
        help="how often each pair meets (default: 1), or the rounds of a Swiss (default: by the field)",
    )
    add_series_options(parser, "on each board when two players meet; even")
    add_pace_options(parser, jobs=None)
    add("--dry-run", action="store_true", help="list the players and count the games, and play none")
    add_game_options(parser, several=True)
    add_limit_options(parser)
    cluster = parser.add_argument_group("more than one machine")
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask cluster")
    for name, meaning in (
        ("ca-file", "authority"),
        ("cert", "client's certificate"),
        ("key", "client's key"),
    ):
        cluster.add_argument(f"--tls-{name}", type=Path, metavar="FILE", help=f"the {meaning}, in PEM format")
    return parser


def chosen_schedule(
    options: argparse.Namespace, field: Field, earlier: Mapping[str, str]
) -> tuple[Schedule, dict[str, str]]:
    """The schedule, and the settings that a later run must repeat to go on with it.

    What the options leave open stays as it is in the `earlier` run's settings.
    """
    seed = _number(earlier.get("seed"), new_seed()) if options.seed is None else options.seed
    founders = _number(earlier.get("founders"), len(field.entrants))
    rounds, starts = _rounds(options, field, founders), _starts(options)
    if options.games and options.games % 2:
        raise UsageError(f"--games {options.games} is odd, and each opening is played from both sides")
    if options.sprt and len(field.entrants) > 2:
        raise UsageError(f"--sprt is a test between two players, and there are {len(field.entrants):,}")
    boards, games = zip(*(chosen_series(options, start, seed, rounds) for start in starts), strict=True)
    players, pairing = list(field.entrants), options.pairing
    schedule = Schedule(players, boards, options.budget, seed, pairing, rounds, max(games), field.hosts)
    if schedule.length > MAX_GAMES:
        raise UsageError(f"that makes {schedule.length:,} games, and the limit is {MAX_GAMES:,}")
    if options.openings in (None, RANDOM, BALANCED):
        openings = options.openings or "none"
    else:
        openings = f"file#{_digest(boards)}"
    settings = {
        "pairing": pairing,
        "game": " ".join(map(_game_name, starts)),
        "openings": openings,
        "seed": seed,
        **{name: vars(options)[name.replace("-", "_")] for name in _LIMITS},
        **({"games": schedule.games, "founders": founders} if pairing is Pairing.SWISS else {}),
    }
    return schedule, {name: str(value) for name, value in settings.items()}


def _number(setting: str | None, default: int) -> int:
    try:
        return int(setting or "")
    except ValueError:
        return default


def _rounds(options: argparse.Namespace, field: Field, founders: int) -> int:
    """A Swiss is as long as its first field needed, so that a latecomer adds no round for the others."""
    players = len(field.entrants)
    if options.pairing is Pairing.GAUNTLET and len(field.hosts) == players:
        raise UsageError("--gauntlet needs two arguments or more: the first meets the others")
    if options.pairing is not Pairing.SWISS:
        return options.rounds or 1
    if (options.rounds or 0) >= players:
        raise UsageError(f"a Swiss of {players} players has at most {players - 1} rounds: leave out --swiss")
    return options.rounds or usual_rounds(founders)


def _starts(options: argparse.Namespace) -> list[Position]:
    boards, ks = options.board or [], options.k or [None]
    if boards and len(ks) not in (1, len(boards)):
        raise UsageError(f"give one --k for all the boards, or one for each of the {len(boards)}")
    rules = {"k": None, "gravity": False} if boards else {}
    choices = [{"game": game, "board": None, **rules} for game in options.game or []]
    choices += [{"game": None, "board": board, "k": k} for board, k in zip(boards, cycle(ks))]
    each = (argparse.Namespace(**vars(options) | choice) for choice in choices or [{}])
    return [chosen_position(one).unfinished() for one in each]


def _game_name(start: Position) -> str:
    size = f"{start.rows}x{start.columns}:{start.k}{':gravity' * start.gravity}"
    is_plain = set("".join(start.board)) == {EMPTY} and start.side == Side.X
    named = (name for name, game in NAMED_GAMES.items() if game == start)
    return next(named, size if is_plain else f"{size}#{_digest([[start]])}")


def _digest(boards: Sequence[Sequence[Position]]) -> str:
    text = " ".join(f"{start.side}{'/'.join(start.board)}" for starts in boards for start in starts)
    return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()

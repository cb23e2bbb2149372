"""One player's score and Elo against others, on balanced openings played from both sides."""

import argparse
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice, product
from pathlib import Path
from random import Random
from typing import override

from kinarow.harness.bench import Figure
from kinarow.harness.bench._boards import boards
from kinarow.harness.bench._results import figures
from kinarow.harness.cli.limit_options import (
    add_limit_options,
    add_pace_options,
    affordable_jobs,
    chosen_limits,
)
from kinarow.harness.cli.options import Parser, whole_number
from kinarow.harness.cli.running import run_to_end
from kinarow.harness.cli.series_options import BALANCED, MAX_RANDOM_OPENINGS, chosen_openings, find_balanced
from kinarow.harness.confinement.cell import must_confine
from kinarow.harness.errors import UsageError
from kinarow.harness.match import SEEDS, Match, first_players_side
from kinarow.harness.records import Record, RecordsFile, read_records
from kinarow.harness.score import Score
from kinarow.harness.specs import parse_player
from kinarow.harness.words import printable
from kinarow.protocol.rules import Position

DEFAULT_OPPONENT = "engine:pace=50"
DEFAULT_GAME = "gomoku"
NO_OPENINGS = "none"
# A late move is counted and its game goes on: a game cut short says nothing about strength.
GRACE_MS = 2000


def add_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--player", default="engine", help="the one that is measured (default: %(default)s)")
    add("--against", nargs="+", action="extend", metavar="PLAYER", help=f"default: {DEFAULT_OPPONENT}")
    add(
        "--game",
        nargs="+",
        action="extend",
        help=f"as for a match, or with ranges of sides, as in 9-19x9-19:5 (default: {DEFAULT_GAME})",
    )
    add(
        "--forbidden", type=whole_number(0, 50), default=0, metavar="PERCENT", help="of each board, at random"
    )
    add(
        "--games",
        type=whole_number(2, 2 * MAX_RANDOM_OPENINGS),
        default=100,
        metavar="N",
        help="an even number, for each opponent and game (default: %(default)s)",
    )
    add(
        "--openings",
        default=BALANCED,
        metavar=f"{BALANCED}|{NO_OPENINGS}|FILE",
        help="FILE has one a line, or is an earlier run's .jsonl (default: %(default)s)",
    )
    add("--seed", type=int, default=1, metavar="N", help="fixes the boards and openings (default: 1)")
    add(
        "--out", type=Path, metavar="FILE", help="keeps the games; a later run plays only those that it lacks"
    )
    add("--target", type=whole_number(0, 100), metavar="PERCENT", help="the least score over all the games")
    add("--most-losses", type=whole_number(0, 10**9), metavar="N", help="a target too")
    add_pace_options(parser)
    parser.set_defaults(budget=100)
    add_limit_options(parser, GRACE_MS)


def run(quick: bool, options: argparse.Namespace) -> Iterator[Figure]:
    if options.games % 2:
        raise UsageError(f"--games must be even, not {options.games}: each opening is played from both sides")
    if quick:
        options.games = 2
    with RecordsFile(options.out) if options.out else nullcontext() as out:
        yield from _measure(options, out)


def _measure(options: argparse.Namespace, out: RecordsFile | None) -> Iterator[Figure]:
    kept = [*read_records(out.path)] if out and out.path.is_file() else []
    plan, targets = _plan(options, kept), (options.target, options.most_losses)
    results = []
    for title, match in plan:
        earlier = _games_of(match, kept)
        score = _Ledger(match, earlier)
        if status := run_to_end(replace(match, played=frozenset(earlier)), score, out):
            raise SystemExit(status)
        results.append(score.records)
        found = [*figures([score.records], *(targets if len(plan) == 1 else ()))]
        if earlier:
            found.append(Figure("games taken from an earlier run", len(earlier)))
        yield from (replace(figure, heading=printable(title)) for figure in found)
    if len(plan) > 1:
        yield from (replace(figure, heading="all together") for figure in figures(results, *targets))


class _Ledger(Score):
    """A score that keeps its records."""

    def __init__(self, match: Match, earlier: dict[int, Record]) -> None:
        super().__init__(match)
        self.records: list[Record] = []
        for record in earlier.values():
            self.add(record)

    @override
    def add(self, record: Record) -> None:
        super().add(record)
        self.records.append(record)


def _plan(options: argparse.Namespace, kept: list[Record]) -> list[tuple[str, Match]]:
    """A titled match for each game and opponent. All the opponents get the same openings."""
    player, limits = parse_player(options.player), chosen_limits(options)
    opponents = [*map(parse_player, dict.fromkeys(options.against or [DEFAULT_OPPONENT]))]
    for spec in (player, *opponents):
        must_confine(spec, limits)
    source, jobs = options.openings, affordable_jobs(options.jobs)
    replayed = [*read_records(Path(source))] if source.lower().endswith(".jsonl") else None
    kind = BALANCED if replayed is not None else source if source in (BALANCED, NO_OPENINGS) else "listed"

    matches = {}
    for game in options.game or [DEFAULT_GAME]:
        # A record's seed then tells which boards and openings it is from, among all that share its file.
        seed = Random(f"{options.seed} {game} {options.forbidden} {kind}").randrange(SEEDS)
        starts = [*islice(boards(game, options.forbidden, seed), options.games // 2)]
        matches[game] = Match(player, player, starts, options.games, options.budget, jobs, seed, limits)
    for game, match in matches.items():
        if replayed is not None and not _recorded_starts(match, replayed):
            raise UsageError(f"{source} has no balanced openings of {game} with this --seed and --forbidden")
        if kind != NO_OPENINGS:
            starts = _balanced(match, kept + (replayed or [])) if kind == BALANCED else _listed(match, source)
            if len(starts) < len(match.starts):
                raise UsageError(
                    f"{options.games:,} games of {game} need {len(match.starts):,} different openings,"
                    f" and --openings {source} gives {len(starts):,}"
                    f": play fewer, or use --openings {NO_OPENINGS}"
                )
            matches[game] = replace(match, starts=starts)
    walls = f" with {options.forbidden}% forbidden" if options.forbidden else ""
    return [
        (
            f"{player.name} against {rival.name}, {game}{walls}, {options.budget} ms",
            replace(match, second=rival),
        )
        for (game, match), rival in product(matches.items(), opponents)
    ]


def _listed(match: Match, source: str) -> list[Position]:
    if len({*match.starts}) > 1:
        raise UsageError(f"--openings {source} needs one fixed board: no ranges, and no --forbidden")
    return [*dict.fromkeys(chosen_openings(source, match.starts[0], match.games, match.seed))]


def _balanced(match: Match, records: list[Record]) -> list[Position]:
    """Recorded openings keep their places, since a newer engine would choose others."""
    known = _recorded_starts(match, records)
    if missing := [pair for pair in range(len(match.starts)) if pair not in known]:
        taken = {*known.values()}
        fresh = [opening for opening in find_balanced(match.starts, match.seed) if opening not in taken]
        known |= zip(missing, fresh, strict=False)
    return [known[pair] for pair in sorted(known)]


def _recorded_starts(match: Match, records: list[Record]) -> dict[int, Position]:
    """By the index of their pair, whoever played them."""
    pairs = {(game.number, game.seed): index // 2 for index, game in enumerate(match.schedule())}
    return {pairs[key]: record.start for record in records if (key := (record.game, record.seed)) in pairs}


def _games_of(match: Match, records: list[Record]) -> dict[int, Record]:
    """This match's games among the records, by number."""
    scheduled = {(game.number, game.seed, game.start, game.budget_ms) for game in match.schedule()}
    return {
        record.game: record
        for record in records
        if record.game
        and (record.game, record.seed, record.start, record.budget_ms) in scheduled
        and record.players[side := first_players_side(record.game)] == match.first.name
        and record.players[side.opponent] == match.second.name
    }

"""`kinarow tournament`: plays whatever a field's records still lack."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import trio

from kinarow.harness.cli import complain
from kinarow.harness.cli.limit_options import affordable_jobs, chosen_limits
from kinarow.harness.cli.running import make_log_folder, run_until_stopped, save_logs
from kinarow.harness.cli.tournament_options import chosen_schedule, tournament_parser
from kinarow.harness.confinement.cell import must_confine
from kinarow.harness.elo import sprt_verdict
from kinarow.harness.errors import UsageError
from kinarow.harness.limits import Limits
from kinarow.harness.match import cores
from kinarow.harness.records import Record, RecordsFile, read_records
from kinarow.harness.tournament.field import Field, gather_field
from kinarow.harness.tournament.ledger import Ledger, Mismatch
from kinarow.harness.tournament.scoreboard import Scoreboard
from kinarow.harness.tournament.tables import Venue, local_venue
from kinarow.harness.words import printable
from kinarow.protocol.rules import Side
lazy from kinarow.harness.report.text import summary
lazy from kinarow.harness.tournament.cluster import Cluster, connect
lazy from kinarow.harness.tournament.view import StandingsView


def main(arguments: list[str]) -> int:
    options = tournament_parser().parse_intermixed_args(arguments)
    try:
        return _run(options)
    except Mismatch as error:
        raise UsageError(f"{options.out} {error}") from None


def _run(options: argparse.Namespace) -> int:
    field, limits = gather_field(options.players, ignored=options.out), chosen_limits(options)
    for notice in field.notices:
        complain(notice)
    if options.dry_run:
        ledger, board = _restore(options, field)
        print(*map(printable, field.entrants), sep="\n")
        games = max(ledger.schedule.length, board.standings.games)
        print(f"{len(field.entrants):,} players, {games:,} games", end="")
        print(f", of which {board.standings.games:,} are played" if board.standings.games else "")
        return 0
    with RecordsFile(options.out) as out, ExitStack() as stack:
        ledger, board = _restore(options, field)
        venue = _venue(options, field, limits, stack)
        if options.logs:
            make_log_folder(options.logs)
        games = ledger.schedule.length
        status = run_until_stopped(
            partial(_play, ledger, board, venue, out, options.logs),
            StandingsView(board, games) if sys.stderr.isatty() else None,
            lambda: f"{board.standings.games:,} of {games:,} games (the same command goes on from there)",
        )
    if board.standings.games and not status:
        print(summary(board.standings))
        if options.sprt:
            print(f"{sprt_verdict(board.pairs)}, on the lead of {printable(field.hosts[0])}")
    return status


def _restore(options: argparse.Namespace, field: Field) -> tuple[Ledger, Scoreboard]:
    """Goes through the games of earlier runs."""

    def earlier() -> Iterator[Record]:
        return read_records(options.out) if options.out.is_file() else iter(())

    first = next(earlier(), None)
    settings = first.tournament.settings if first and first.tournament else {}
    ledger = Ledger(field, *chosen_schedule(options, field, settings))
    board = Scoreboard(field.hosts[0], options.sprt)
    for record in earlier():
        ledger.restore(record)
        board.add(record)
    return ledger, board


def _venue(options: argparse.Namespace, field: Field, limits: Limits, stack: ExitStack) -> Venue:
    tls = options.tls_ca_file, options.tls_cert, options.tls_key
    if options.scheduler is not None:
        try:
            client = stack.enter_context(connect(options.scheduler, *tls))
            cluster = Cluster(client, field, limits, options.out, options.jobs)
            if not cluster.threads():
                complain("the cluster has no workers yet; waiting for one")
        except OSError as error:
            raise UsageError(error) from None
        return cluster.venue()
    if any(tls):
        raise UsageError("the --tls options go with --scheduler")
    for spec in field.specs:
        must_confine(spec, limits)
    fair = max(cores() // max(spec.cores for spec in field.specs), 1)
    return local_venue(field, limits, affordable_jobs(options.jobs or fair))


async def _play(
    ledger: Ledger,
    board: Scoreboard,
    venue: Venue,
    out: RecordsFile,
    log_folder: Path | None,
    playing: trio.CancelScope,
) -> None:
    keeping = trio.Lock()

    async def keep(record: Record, logs: Mapping[Side, str]) -> None:
        with trio.CancelScope(shield=True):
            async with keeping:
                await trio.to_thread.run_sync(out.append, ledger.enter(record))
                board.add(record)
                if log_folder:
                    await save_logs(log_folder, board.standings.games, logs)
        if board.decided:
            playing.cancel()

    if not board.decided:
        async with venue as play_bouts:
            for bouts in ledger.stages():
                await play_bouts(bouts, keep)

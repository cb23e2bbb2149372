"""Reads a records file into its standings and page. A large file is read in parts, on every core."""

import os
import signal
from collections.abc import Generator
from contextlib import closing
from functools import partial
from math import inf
from pathlib import Path
from threading import Thread
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process

from kinarow.harness.records import RecordsError, read_records
from kinarow.harness.report.standings import MAX_PLAYERS, Standings
lazy from kinarow.harness.report.page import Page

PART_BYTES = 64 * 2**20

type Digest = tuple[Standings, Page | None]


def digest(path: Path, with_page: bool, part_bytes: int = PART_BYTES) -> Digest:
    size = path.stat().st_size if path.is_file() else 0
    if size <= part_bytes:
        return _digest_part(path, with_page)
    with closing(_digest_parts(path, with_page, range(0, size, part_bytes))) as parts:
        standings, page = next(parts)
        for more_standings, more_page in parts:
            standings.merge(more_standings)
            _check_field(standings, path)
            if page and more_page:
                page.merge(more_page)
    return standings, page


def _digest_parts(path: Path, with_page: bool, starts: range) -> Generator[Digest]:
    pool = ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_end_with_parent)
    try:
        file = path.resolve()  # /dev/stdin would be another file in a worker.
        yield from pool.map(partial(_digest_part, file, with_page), starts, [*starts[1:], starts.stop])
    except BrokenProcessPool:
        raise RecordsError(f"a process that was reading {path} was killed") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _digest_part(path: Path, with_page: bool, start: int = 0, stop: float = inf) -> Digest:
    standings, page = Standings(), Page() if with_page else None
    for record in read_records(path, start, stop):
        standings.add(record)
        _check_field(standings, path)
        if page:
            page.add(record)
    if page:
        page.settle()
    return standings, page


def _check_field(standings: Standings, path: Path) -> None:
    if len(standings.players) > MAX_PLAYERS:
        raise RecordsError(f"{path} has more than {MAX_PLAYERS:,} players, which is the limit")


def _end_with_parent() -> None:
    """Quietly at Ctrl-C, and also if the parent is killed, which would leave a worker waiting for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=watch, daemon=True).start()

"""Runs games for a command: keeps each one, shows the run on a terminal, and stops it cleanly."""

import signal
import sys
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from pathlib import Path

import trio

from kinarow.harness.cli import complain
from kinarow.harness.errors import UsageError
from kinarow.harness.game import Seats
from kinarow.harness.match import Match, play_match
from kinarow.harness.records import Record, RecordsError, RecordsFile
from kinarow.harness.score import Score
from kinarow.harness.tasks import open_plain_nursery
from kinarow.protocol.rules import Side
lazy from kinarow.harness.views.live import LiveView
lazy from kinarow.harness.views.match import MatchView


def run_to_end(match: Match, score: Score, out: RecordsFile | None, logs: Path | None = None) -> int:
    """Plays a match until the games run out or the score's test decides. Gives the exit status."""
    view = MatchView(score, match.games) if sys.stderr.isatty() else None

    async def play(playing: trio.CancelScope) -> None:
        async def keep(record: Record, seats: Seats) -> None:
            if out:
                await trio.to_thread.run_sync(out.append, record)
            score.add(record)
            if view:
                view.finish(record)
            if logs:
                await save_logs(logs, record.game, {side: seat.take_log() for side, seat in seats.items()})
            if score.pairs.verdict is not None:
                playing.cancel()

        await play_match(match, keep, view.watch if view else None)

    return run_until_stopped(play, view, lambda: f"{score.games:,} of {match.games:,} games")


def run_until_stopped(
    play: Callable[[trio.CancelScope], Awaitable[None]], view: LiveView | None, progress: Callable[[], str]
) -> int:
    """Gives the exit status. `play` may end itself by its scope; if anything else ends it, that is said."""
    with view or nullcontext():
        # The default, 5 ms, is how long the view's thread could delay the reading of a reply.
        sys.setswitchinterval(0.0005)
        status, problem = trio.run(_play, play)
    if problem:
        complain(f"stopped after {progress()}: {problem}")
    return status


def make_log_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from None


async def save_logs(folder: Path, game: int | None, logs: Mapping[Side, str]) -> None:
    for side, log in logs.items():
        if log:
            await trio.Path(folder, f"game-{game}-{side}.log").write_text(log, encoding="utf-8")


async def _play(play: Callable[[trio.CancelScope], Awaitable[None]]) -> tuple[int, str | None]:
    """The exit status and, if the run did not reach its end, why."""
    ending: tuple[int, str | None] = 0, None

    async def stop_on_signal() -> None:
        nonlocal ending
        number = await anext(signals)
        ending = 128 + number, "interrupted"
        nursery.cancel_scope.cancel()

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        try:
            async with open_plain_nursery() as nursery:
                nursery.start_soon(stop_on_signal)
                await play(nursery.cancel_scope)
                nursery.cancel_scope.cancel()
        except (RecordsError, OSError) as error:
            # The harness's own trouble, such as a full disk, is never a player's loss.
            ending = 1, str(error)
    return ending

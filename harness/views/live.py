"""A view on stderr that is redrawn as games go by. All drawing is done off the event loop."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import timedelta
from typing import Self

lazy from rich.console import Console, Group, RenderableType
lazy from rich.live import Live
lazy from rich.progress_bar import ProgressBar
lazy from rich.table import Table
lazy from rich.text import Text

NARROW = 70
"""Below this many columns there is no bar."""

_FRAME_SECONDS = 0.1
_SHARE_OF_A_CORE = 0.05


class LiveView(ABC):
    """Use it in `with`. Of the `games` in all, `done_before` were played by an earlier run."""

    def __init__(self, games: int, done_before: int) -> None:
        self._games = games
        self._done_before = done_before
        self._began = time.monotonic()
        self._over = threading.Event()
        self._painter = threading.Thread(target=self._paint, daemon=True)

    def __enter__(self) -> Self:
        self._painter.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._painter.join()

    @abstractmethod
    def _frame(self, console: Console) -> RenderableType:
        """What stands on the screen until the next frame."""

    def _news(self, console: Console) -> Iterable[RenderableType]:
        """What is to stay on the screen, above the frames."""
        return ()

    def _bar(self, console: Console, done: int, trend: str, headline: str = "") -> RenderableType:
        """A sequential test may end the run at any time, so its `trend` takes the place of the time left."""
        games, seconds = max(self._games, done), time.monotonic() - self._began
        pace = seconds / (done - self._done_before) if done > self._done_before else 0
        left = f", {timedelta(seconds=round(pace * (games - done)))} left" if pace else ""
        count = Text(f"{done:,}/{games:,}{f', {trend}' if trend else left}", no_wrap=True)
        if console.width < NARROW:
            return Group(count, Text(headline, "bold"))
        row = Table.grid(padding=(0, 2))
        row.add_row(ProgressBar(total=games, completed=done, width=20), count, Text(headline, "bold"))
        return row

    def _paint(self) -> None:
        console = Console(stderr=True, highlight=False)
        with Live(
            console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
        ) as live:
            while True:
                over = self._over.is_set()
                for news in self._news(console):
                    live.update(Group())
                    console.print(news)
                if over:
                    return
                began = time.thread_time()
                live.update(self._frame(console), refresh=True)
                self._over.wait(max(_FRAME_SECONDS, (time.thread_time() - began) / _SHARE_OF_A_CORE))

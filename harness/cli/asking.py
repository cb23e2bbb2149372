"""What `solve` and `analyse` share while the engine thinks: Ctrl-C as a `stop`, and a line of progress."""

import argparse
import math
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from kinarow.harness.analysis.client import FOR_EVER_MS, EngineClient


@contextmanager
def stopped_by_ctrl_c(engine: EngineClient) -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, lambda *_: engine.stop())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """On a terminal: the time so far, and the latest words given."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        task = display.add_task(first)
        yield lambda words: display.update(task, description=words)


def milliseconds(seconds: str) -> int:
    try:
        if 0 < float(seconds) < math.inf:
            return math.ceil(min(float(seconds) * 1000, FOR_EVER_MS))
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{seconds!r} is not a number of seconds above 0")

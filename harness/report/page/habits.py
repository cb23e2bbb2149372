"""What the page tells of a player's moves: how long they took, and what it said."""

from array import array
from itertools import filterfalse

import numpy as np

BINS = 20
"""The budget is cut into this many equal parts, and one more holds the moves over it."""
GALLERY_LINES = 100

_BATCH = 4096


class Times:
    """The figures are complete, and can be merged, after `settle`."""

    def __init__(self) -> None:
        self.histogram = np.zeros(BINS + 1, dtype=int)
        self.total_ms = 0.0
        self.longest_ms = 0.0
        self._uncounted: dict[int, array[float]] = {}

    def add(self, times: array[float], budget_ms: int) -> None:
        batch = self._uncounted.setdefault(budget_ms, array("d"))
        batch += times
        if len(batch) >= _BATCH:
            self.settle()

    def merge(self, later: Times) -> None:
        self.histogram += later.histogram
        self.total_ms += later.total_ms
        self.longest_ms = max(self.longest_ms, later.longest_ms)

    def settle(self) -> None:
        for budget_ms, batch in self._uncounted.items():
            times = np.asarray(batch)
            bins = (np.ceil(times * BINS / max(budget_ms, 1)) - 1).clip(0, BINS).astype(int)
            self.histogram += np.bincount(bins, minlength=BINS + 1)
            self.total_ms += times.sum()
            self.longest_ms = times.max(initial=self.longest_ms)
        self._uncounted.clear()


class Sayings:
    """A player's first different utterances, each with the game and move at which it was first said."""

    def __init__(self) -> None:
        self.lines: dict[str, tuple[int, int]] = {}

    def add(self, utterances: list[str], game: int, first_move: int) -> None:
        if len(self.lines) < GALLERY_LINES:
            for line in filterfalse(self.lines.__contains__, filter(None, utterances)):
                if len(self.lines) < GALLERY_LINES and not line.isspace():
                    self.lines[line] = game, first_move + 2 * utterances.index(line)

    def merge(self, later: Sayings, games_before: int) -> None:
        for line, (game, move) in later.lines.items():
            if len(self.lines) < GALLERY_LINES:
                self.lines.setdefault(line, (games_before + game, move))

"""What pairs of games say about two players: score, Elo, their intervals, and a sequential test.

A pair is one opening played from both sides. Its two games are not independent, so it is the unit here.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, log10, sqrt, sumprod
lazy from statistics import NormalDist

from kinarow.harness.words import counted

type PairCounts = Sequence[float]
"""How many pairs gave the first player 0, 1/2, 1, 3/2 and 2 points."""

PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
CONFIDENCE = 0.95
ERROR_RATE = 0.05
"""The sequential test's chance to choose either Elo when the other is true."""
LLR_BOUND = log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 2000
"""Stands for a difference that has no bound."""

_UNSEEN = 0.001
_STEPS = 2**40


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score: float) -> float:
    if abs(score - 0.5) >= expected_score(MAX_ELO) - 0.5:
        return MAX_ELO if score > 0.5 else -MAX_ELO
    return 400 * log10(score / (1 - score))


@dataclass(frozen=True)
class Estimate:
    """The first player's share of the points, its 95% interval, and the likelihood that it is the better."""

    pairs: int
    score: float
    low: float
    high: float
    superiority: float

    @property
    def elo(self) -> float:
        """A clean sweep is rated as if one game had been drawn."""
        half_a_point = 1 / (4 * max(self.pairs, 1))
        return elo_of(min(max(self.score, half_a_point), 1 - half_a_point))

    @property
    def elo_interval(self) -> tuple[float, float]:
        return elo_of(self.low), elo_of(self.high)

    def __str__(self) -> str:
        low, high = self.elo_interval
        if high == MAX_ELO:
            span = "no bounds" if low == -MAX_ELO else f"{low:+z.0f} or more"
        else:
            span = f"{high:+z.0f} or less" if low == -MAX_ELO else f"{low:+z.0f} to {high:+z.0f}"
        return f"{self.score:.1%} ({self.low:.1%} to {self.high:.1%}), Elo {self.elo:+z.0f} ({span})"


def estimate(counts: PairCounts) -> Estimate:
    """The interval is Agresti and Coull's: it imagines about two more pairs won, and two lost.

    Without them a sweep, or a run of draws, would have no variance and so claim certainty.
    """
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    padded = [counts[0] + z**2 / 2, *counts[1:-1], counts[-1] + z**2 / 2]
    centre = _mean(padded)
    error = sqrt(sumprod(padded, [(score - centre) ** 2 for score in PAIR_SCORES])) / sum(padded)
    return Estimate(
        round(sum(counts)),
        _mean(counts) if any(counts) else 0.5,
        max(centre - z * error, 0),
        min(centre + z * error, 1),
        NormalDist(0.5, error).cdf(centre),
    )


@dataclass(frozen=True)
class Sprt:
    """The generalised sequential probability ratio test of one Elo difference against a greater one."""

    elo0: float
    elo1: float

    def llr(self, counts: PairCounts) -> float:
        """The log of how much likelier the pairs are under `elo1` than under `elo0`."""
        if not any(counts):
            return 0
        possible = [count or _UNSEEN for count in counts]
        return _best_fit(possible, expected_score(self.elo1)) - _best_fit(possible, expected_score(self.elo0))

    def verdict(self, counts: PairCounts) -> bool | None:
        """Whether `elo1` is accepted rather than `elo0`; None while more games are needed."""
        llr = self.llr(counts)
        return llr > 0 if abs(llr) >= LLR_BOUND else None


class Pairs:
    """Counts pairs in the order of the schedule, in whatever order their games end, until `sprt` decides.

    Short games end first, and wins are shorter than draws: the order of arrival would be a biased sample.
    """

    def __init__(self, sprt: Sprt | None = None) -> None:
        self.sprt = sprt
        self.counts = [0] * len(PAIR_SCORES)
        self.verdict: bool | None = None
        self._waiting: dict[int, float | None] = {}
        self._next = 1

    def add(self, game: int, points: float | None) -> None:
        """Games are numbered from 1. One without the first player's points takes its pair out."""
        self._waiting[game] = points
        while self.verdict is None and {self._next, self._next + 1} <= self._waiting.keys():
            one, other = self._waiting.pop(self._next), self._waiting.pop(self._next + 1)
            self._next += 2
            if one is not None and other is not None:
                self.counts[round(2 * (one + other))] += 1
                self.verdict = self.sprt.verdict(self.counts) if self.sprt else None


def estimate_lines(name: str, found: Estimate) -> Iterator[str]:
    yield f"{name} scores {found}"
    yield (
        f"  95% intervals from {counted(found.pairs, 'pair')} of games;"
        f" likelihood of superiority {found.superiority:.1%}"
    )


def sprt_trend(pairs: Pairs) -> str:
    """How near the sequential test is to a verdict, if there is one."""
    if not pairs.sprt:
        return ""
    return f"LLR {pairs.sprt.llr(pairs.counts[:]):+z.2f} of \N{PLUS-MINUS SIGN}{LLR_BOUND:.2f}"


def sprt_verdict(pairs: Pairs) -> str:
    sprt = pairs.sprt
    assert sprt
    verdict = {
        True: f"H1 accepted, Elo {sprt.elo1:+g} rather than {sprt.elo0:+g}",
        False: f"H0 accepted, Elo {sprt.elo0:+g} rather than {sprt.elo1:+g}",
        None: "undecided",
    }[pairs.verdict]
    return f"SPRT: {verdict} ({sprt_trend(pairs)} after {counted(sum(pairs.counts), 'pair')})"


def _mean(counts: PairCounts) -> float:
    return sumprod(counts, PAIR_SCORES) / sum(counts)


def _best_fit(counts: PairCounts, score: float) -> float:
    """The log-likelihood, less a constant, of the likeliest distribution of pairs that has this mean.

    That one divides each observed share by `1 + tilt * gap`, at the one tilt that brings the mean gap to 0.
    """
    gaps = [pair_score - score for pair_score in PAIR_SCORES]
    least, most = -1 / gaps[-1], -1 / gaps[0]

    def divisors(step: int) -> list[float]:
        tilt = least + (most - least) * (step + 0.5) / _STEPS
        return [1 + tilt * gap for gap in gaps]

    def shortfall(step: int) -> float:
        return -sum(count * gap / by for count, gap, by in zip(counts, gaps, divisors(step), strict=True))

    return -sumprod(counts, map(log, divisors(bisect_left(range(_STEPS - 1), 0.0, key=shortfall))))

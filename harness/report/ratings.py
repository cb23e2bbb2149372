"""Elo ratings for a field, by maximum likelihood in the Bradley-Terry model, with their 95% intervals.

A matrix here has a row and a column for each player, and a cell is about the row's games against the column.
"""

from collections.abc import Mapping
from math import log

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, log_expit, ndtri

from kinarow.harness.elo import CONFIDENCE
from kinarow.harness.report.standings import Meetings

type Numbers = NDArray[np.float64]
type Ratings = dict[str, tuple[float, float]]
"""Each player's Elo, and half the width of its interval."""

_ELO = 400 / log(10)
_SINGLE_POINTS, _PAIR_POINTS = np.arange(3) / 2, np.arange(5) / 2
_FIRST_PULL = (_ELO / 300) ** 2
"""That of a field with a standard deviation of 300 Elo."""
_PULL_STEPS = 5
_IMAGINED_DRAWS = 0.5
"""For each player, shared among its pairings whose difference in Elo would otherwise be infinite."""
_WORST_DISPERSION = 2
"""A pair that is either won twice or lost twice varies twice as much as two independent games."""
_IMAGINED_VARIANCE = 2
"""That of four even pairs. Added at the worst dispersion, it keeps a few games from claiming certainty."""


def rate(pairings: Mapping[tuple[str, str], Meetings], swiss: bool = False) -> list[Ratings]:
    """For each group of players that scored games connect. Each group has a scale of its own.

    Pairing by results makes plain maximum likelihood overstate the differences, so `swiss` adds a prior.
    """
    scored = {names: pairing for names, pairing in pairings.items() if pairing.scored}
    names = sorted({name for both in scored for name in both})
    index = {name: number for number, name in enumerate(names)}
    singles, pairs = np.zeros((len(names), len(names), 3)), np.zeros((len(names), len(names), 5))
    for (first, second), pairing in scored.items():
        row, column = index[first], index[second]
        singles[row, column], singles[column, row] = pairing.singles, pairing.singles[::-1]
        pairs[row, column], pairs[column, row] = pairing.pairs, pairing.pairs[::-1]
    count, group_of = connected_components(singles.any(2) | pairs.any(2))
    groups = []
    for group in range(count):
        members = np.flatnonzero(group_of == group)
        among = np.ix_(members, members)
        elos, errors = _rate_group(singles[among], pairs[among], swiss)
        groups.append({names[m]: (float(elos[n]), float(errors[n])) for n, m in enumerate(members)})
    return groups


def _rate_group(singles: Numbers, pairs: Numbers, swiss: bool) -> tuple[Numbers, Numbers]:
    points = singles @ _SINGLE_POINTS + pairs @ _PAIR_POINTS
    if swiss:
        fit = _Fit(singles, pairs, points, _FIRST_PULL)
        for _ in range(_PULL_STEPS):
            fit = _Fit(singles, pairs, points, fit.better_pull())
    else:
        fit = _Fit(singles, pairs, points + _imagined_draws(points) / 2, pull=0)
    # Who won or lost everything could be anywhere, and in the average would blur everybody's interval.
    scored = points.any(1)
    anchors = scored & points.any(0)
    if anchors.sum() < 2:
        anchors[:] = True
    elos, errors = _ELO * (fit.strengths - fit.strengths[anchors].mean()), _ELO * fit.errors(anchors)
    # Who lost everything is likeliest below all who scored, however strong its few opponents were.
    drops = ~scored * np.maximum(elos - elos[scored].min() + 1, 0)
    return elos - drops, errors + drops


class _Fit:
    """`pull` draws every strength towards the average, as that much information would."""

    def __init__(self, singles: Numbers, pairs: Numbers, points: Numbers, pull: float) -> None:
        self.pull = pull
        self.strengths = _likeliest_strengths(points, pull)
        chances = _chances(self.strengths)
        self.variances = (points + points.T) * chances * chances.T
        self.inverse = inverse = np.linalg.inv(_information(self.variances, pull) + 1)

        # How much each player's results vary, against what the model expects of independent wins and losses.
        squares = (singles * (_SINGLE_POINTS - chances[..., None]) ** 2).sum(2)
        squares += (pairs * (_PAIR_POINTS - 2 * chances[..., None]) ** 2).sum(2)
        # The fit has already absorbed a share of each result's variance, its leverage.
        leverages = self.variances * (inverse.diagonal()[:, None] + inverse.diagonal() - 2 * inverse)
        expected = self.variances * (1 - leverages / np.maximum(singles.sum(2) + pairs.sum(2), 1))
        self.dispersions = _dispersion(squares.sum(1), expected.sum(1))
        self.dispersion = _dispersion(squares.sum(keepdims=True), expected.sum(keepdims=True)).item()

    def errors(self, anchors: NDArray[np.bool]) -> Numbers:
        """The sandwich estimate: the model says how results move the strengths, the games how they vary."""
        variances = self.variances * (self.dispersions[:, None] + self.dispersions) / 2
        scatter = _information(variances, self.pull * self.dispersions.mean())
        influence = self.inverse - self.inverse[anchors].mean(0)
        errors: Numbers = ndtri((1 + CONFIDENCE) / 2) * np.sqrt((influence @ scatter * influence).sum(1))
        return errors

    def better_pull(self) -> float:
        """The one that suits the spread of this field: MacKay's step of empirical Bayes."""
        determined = len(self.strengths) - 1 - self.pull * self.inverse.trace()
        spread = (self.strengths @ self.strengths + 1 / _FIRST_PULL) / (max(determined, 0) + 1)
        return float(self.dispersion / spread)


def _dispersion(squares: Numbers, expected: Numbers) -> Numbers:
    return (squares + _WORST_DISPERSION * _IMAGINED_VARIANCE) / (expected + _IMAGINED_VARIANCE)


def _imagined_draws(points: Numbers) -> Numbers:
    """Between tiers, of which the lower never took a point from the higher. Elsewhere none is needed."""
    _, tier = connected_components(points, connection="strong")
    one_sided = (points + points.T > 0) & (tier[:, None] != tier)
    share = _IMAGINED_DRAWS / np.maximum(one_sided.sum(1), 1)
    draws: Numbers = one_sided * (share[:, None] + share)
    return draws


def _likeliest_strengths(points: Numbers, pull: float) -> Numbers:
    """In natural logs of the odds. Only differences matter, so the square of their sum pins them down."""
    games = points + points.T

    def surprise(strengths: Numbers) -> float:
        penalty = (strengths.sum() ** 2 + pull * strengths @ strengths) / 2
        return float(penalty - (points * log_expit(strengths[:, None] - strengths)).sum())

    def slope(strengths: Numbers) -> Numbers:
        excess: Numbers = (games * _chances(strengths) - points).sum(1)
        return excess + strengths.sum() + pull * strengths

    def curvature(strengths: Numbers) -> Numbers:
        chances = _chances(strengths)
        return _information(games * chances * chances.T, pull) + 1

    start = np.zeros(len(points))
    return minimize(surprise, start, method="trust-ncg", jac=slope, hess=curvature, tol=1e-7).x


def _chances(strengths: Numbers) -> Numbers:
    return expit(strengths[:, None] - strengths)


def _information(variances: Numbers, pull: float) -> Numbers:
    information: Numbers = np.diag(variances.sum(1) + pull) - variances
    return information

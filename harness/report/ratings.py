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
from kinarow.harness.report.standings import Pairing

type Numbers = NDArray[np.float64]
type Ratings = dict[str, tuple[float, float]]
"""Each player's Elo, and half the width of its interval."""

_ELO = 400 / log(10)
_IMAGINED_DRAWS = 0.5
"""For each player, shared among its pairings whose difference in Elo would otherwise be infinite."""
_WORST_DISPERSION = 2
"""A pair that is either won twice or lost twice varies twice as much as two independent games."""
_IMAGINED_VARIANCE = 2
"""That of four even pairs. Added at the worst dispersion, it keeps a few games from claiming certainty."""


def rate(pairings: Mapping[tuple[str, str], Pairing]) -> list[Ratings]:
    """For each group of players that scored games connect. Each group has a scale of its own."""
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
        elos, errors = _rate_group(singles[among], pairs[among])
        groups.append({names[m]: (float(elos[n]), float(errors[n])) for n, m in enumerate(members)})
    return groups


def _rate_group(singles: Numbers, pairs: Numbers) -> tuple[Numbers, Numbers]:
    single_points, pair_points = np.arange(3) / 2, np.arange(5) / 2
    points = singles @ single_points + pairs @ pair_points
    padded = points + _imagined_draws(points) / 2
    strengths = _likeliest_strengths(padded)

    # The sandwich estimate: the model says how results move the ratings, and the games how results vary.
    chances = _chances(strengths)
    variances = (padded + padded.T) * chances * chances.T
    inverse = np.linalg.inv(_laplacian(variances) + 1)
    squares = (singles * (single_points - chances[..., None]) ** 2).sum(2)
    squares += (pairs * (pair_points - 2 * chances[..., None]) ** 2).sum(2)
    # The fit has already absorbed a share of each result's variance, its leverage.
    leverages = variances * (inverse.diagonal()[:, None] + inverse.diagonal() - 2 * inverse)
    expected_squares = variances * (1 - leverages / np.maximum(singles.sum(2) + pairs.sum(2), 1))
    dispersions = (squares.sum(1) + _WORST_DISPERSION * _IMAGINED_VARIANCE) / (
        expected_squares.sum(1) + _IMAGINED_VARIANCE
    )
    scatter = _laplacian(variances * (dispersions[:, None] + dispersions) / 2)

    # Who won or lost everything could be anywhere, and in the average would blur everybody's interval.
    anchors = points.any(1) & points.any(0)
    if anchors.sum() < 2:
        anchors[:] = True
    influence = inverse - inverse[anchors].mean(0)
    errors = ndtri((1 + CONFIDENCE) / 2) * np.sqrt((influence @ scatter * influence).sum(1))
    return _ELO * (strengths - strengths[anchors].mean()), _ELO * errors


def _imagined_draws(points: Numbers) -> Numbers:
    """Between tiers, of which the lower never took a point from the higher. Elsewhere none is needed."""
    _, tier = connected_components(points, connection="strong")
    one_sided = (points + points.T > 0) & (tier[:, None] != tier)
    share = _IMAGINED_DRAWS / np.maximum(one_sided.sum(1), 1)
    draws: Numbers = one_sided * (share[:, None] + share)
    return draws


def _likeliest_strengths(points: Numbers) -> Numbers:
    """In natural logs of the odds. Only differences matter, so the square of their sum pins them down."""
    games = points + points.T

    def surprise(strengths: Numbers) -> float:
        return float(strengths.sum() ** 2 / 2 - (points * log_expit(strengths[:, None] - strengths)).sum())

    def slope(strengths: Numbers) -> Numbers:
        excess: Numbers = (games * _chances(strengths) - points).sum(1)
        return excess + strengths.sum()

    def curvature(strengths: Numbers) -> Numbers:
        chances = _chances(strengths)
        return _laplacian(games * chances * chances.T) + 1

    start = np.zeros(len(points))
    return minimize(surprise, start, method="trust-exact", jac=slope, hess=curvature, tol=1e-7).x


def _chances(strengths: Numbers) -> Numbers:
    return expit(strengths[:, None] - strengths)


def _laplacian(weights: Numbers) -> Numbers:
    laplacian: Numbers = np.diag(weights.sum(1)) - weights
    return laplacian

"""Puts a field in order, best first."""

from dataclasses import dataclass
from math import comb

from kinarow.harness.elo import MAX_ELO, Estimate, estimate
from kinarow.harness.report.standings import Player, Standings
lazy from kinarow.harness.report.ratings import Ratings, rate


@dataclass(frozen=True)
class Place:
    """Equal players share a rank. One with no scored game has neither rank nor group."""

    player: Player
    rank: int | None = None
    group: int | None = None
    elo: float = 0.0
    elo_error: float = float(MAX_ELO)


@dataclass(frozen=True)
class Ranking:
    """Groups, numbered from 1, have no scored game between them: each has its own ranks and scale.

    `duel` is what the pairs of games say of the first player, in a field of two.
    """

    places: list[Place]
    groups: int
    by_points: bool
    duel: Estimate | None


def rank(standings: Standings) -> Ranking:
    groups = sorted(rate(standings.pairings, standings.swiss), key=len, reverse=True)
    by_points = _all_met_equally(standings)
    places = [
        place
        for group, ratings in enumerate(groups, 1)
        for place in _order(standings, ratings, group, by_points)
    ]
    unrated = standings.players.keys() - {place.player.name for place in places}
    places += [Place(standings.players[name]) for name in sorted(unrated)]
    return Ranking(places, len(groups), by_points, _duel(standings, places))


def _all_met_equally(standings: Standings) -> bool:
    meetings = {pairing.scored + pairing.unplayed for pairing in standings.pairings.values()}
    return len(meetings) == 1 and len(standings.pairings) == comb(len(standings.players), 2)


def _order(standings: Standings, ratings: Ratings, group: int, by_points: bool) -> list[Place]:
    rounded = {name: (round(elo, 1) + 0.0, round(error, 1)) for name, (elo, error) in ratings.items()}
    merit = {name: standings.players[name].points if by_points else rounded[name][0] for name in ratings}
    ranks: dict[float, int] = {}
    return [
        Place(standings.players[name], ranks.setdefault(merit[name], number), group, *rounded[name])
        for number, name in enumerate(sorted(merit, key=lambda name: (-merit[name], name)), 1)
    ]


def _duel(standings: Standings, places: list[Place]) -> Estimate | None:
    if len(places) != 2:
        return None
    [((first, _), pairing)] = standings.pairings.items()
    pairs = pairing.pairs if first == places[0].player.name else pairing.pairs[::-1]
    return estimate(pairs) if any(pairs) else None

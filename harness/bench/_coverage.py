"""How often the ratings' 95% intervals hold the truth, in simulated tournaments."""

from itertools import combinations
from random import Random
from statistics import fmean

from kinarow.harness.elo import expected_score
from kinarow.harness.report.ratings import rate
from kinarow.harness.report.standings import Meetings


def coverage(kind: str, players: int, rounds: int, fields: int, twins: bool, spread: float = 200) -> float:
    """`spread` is the standard deviation of Elo. With `twins`, one player wins both games of an opening."""
    random, covered = Random(1), list[bool]()
    for _ in range(fields):
        elos = {f"{number:03}": random.gauss(0, spread) for number in range(players)}
        for ratings in rate(_simulate(random, elos, kind, rounds, twins), swiss=kind == "Swiss"):
            offset = fmean(elo - elos[name] for name, (elo, _) in ratings.items())
            covered += [abs(elo - elos[name] - offset) <= error for name, (elo, error) in ratings.items()]
    return fmean(covered)


def _simulate(
    random: Random, elos: dict[str, float], kind: str, rounds: int, twins: bool
) -> dict[tuple[str, str], Meetings]:
    names, halves = [*elos], dict.fromkeys(elos, 0)
    pairings: dict[tuple[str, str], Meetings] = {}
    for _ in range(rounds):
        table = sorted(names, key=lambda name: (halves[name], random.random()))
        meetings = {
            "round robin": [*combinations(names, 2)],
            "gauntlet": [(names[0], name) for name in names[1:]],
            "Swiss": [*zip(table[::2], table[1::2], strict=True)],
        }
        for a, b in map(sorted, meetings[kind]):
            one, other = (random.random() < expected_score(elos[a] - elos[b]) for _ in range(2))
            won = 2 * (one + (one if twins else other))
            pairings.setdefault((a, b), Meetings()).pairs[won] += 1
            halves[a] += won
            halves[b] += 4 - won
    return pairings

"""Who earns extra credit."""

from dataclasses import replace
from itertools import groupby

from kinarow.harness.report.ranking import Place, Ranking
from kinarow.harness.specs import is_ours

PLACES = ("1st", "2nd", "3rd", "4th", "5th")
FEWEST_CONTENDERS = 3


def contenders(ranking: Ranking) -> list[Place]:
    """Among enough others, kinarow's own players are only yardsticks."""
    # A player against itself has a number after its name.
    others = [place for place in ranking.places if not is_ours(place.player.name.partition(" (")[0])]
    return others if len(others) >= FEWEST_CONTENDERS else ranking.places


def credited(places: list[Place]) -> list[Place]:
    """Those with any points and one of the `PLACES`, when only these are ranked."""
    ranked = []
    for _, group in groupby(places, lambda place: place.group):
        ranks: dict[int | None, int] = {}
        ranked += [
            replace(place, rank=ranks[place.rank])
            for number, place in enumerate(group, 1)
            if ranks.setdefault(place.rank, number) <= len(PLACES) and place.player.points
        ]
    return ranked

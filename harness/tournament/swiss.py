"""Swiss pairing: each round, players of like results meet, and never twice if that can be helped."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from kinarow.harness.tournament.schedule import Pair, Schedule, pair_of

type Results = Mapping[Pair, Sequence[float]]
"""The points that the two of each pair took in one round."""

_MOST_STEPS = 200_000


def usual_rounds(players: int) -> int:
    """Two more than it takes to leave one player unbeaten."""
    return min((players - 1).bit_length() + 2, players - 1)


def swiss_pairs(schedule: Schedule, earlier: Sequence[Results], begun: Collection[Pair]) -> list[Pair]:
    """A round's pairs: those that have `begun`, and pairs for everybody else.

    Asking again with some of the answer begun gives the same answer, which is how a round is resumed.
    """
    ranking = _ranking(schedule, earlier)
    met = {pair for results in earlier for pair in results}
    busy = {player for pair in begun for player in pair}
    waiting = [player for player in ranking if player not in busy]
    if len(waiting) % 2:
        appearances = Counter(
            player for results in earlier for player in {player for pair in results for player in pair}
        )
        # The lowest player that has missed no round sits out. So a latecomer does so once at most.
        if unrested := [player for player in waiting if appearances[player] == len(earlier)]:
            waiting.remove(unrested[-1])
    return [*begun, *(_new_meetings(waiting, met) or _nearest_meetings(waiting, ranking, met))]


def _ranking(schedule: Schedule, earlier: Sequence[Results]) -> list[str]:
    """By share of the points, so that a round sat out counts neither for a player nor against it."""
    won, at_stake = dict.fromkeys(schedule.players, 0.5), dict.fromkeys(schedule.players, 1.0)
    for results in earlier:
        for pair, points in results.items():
            for player, taken in zip(pair, points, strict=True):
                won[player] += taken
                at_stake[player] += schedule.games_a_meeting
    return sorted(won, key=lambda player: (-won[player] / at_stake[player], schedule.lot(player)))


def _new_meetings(waiting: list[str], met: set[Pair]) -> list[Pair] | None:
    """From the top, each takes the best opponent left; a dead end takes back the latest choice."""
    pairs: list[Pair] = []
    untried: list[tuple[list[str], int]] = []
    rest, candidate = waiting, 1
    for _ in range(0 if len(waiting) % 2 else _MOST_STEPS):
        if not rest:
            return pairs
        if candidate == len(rest):
            if not untried:
                break
            pairs.pop()
            rest, candidate = untried.pop()
        elif (pair := pair_of(rest[0], rest[candidate])) in met:
            candidate += 1
        else:
            pairs.append(pair)
            untried.append((rest, candidate + 1))
            rest, candidate = rest[1:candidate] + rest[candidate + 1 :], 1
    return None


def _nearest_meetings(waiting: list[str], ranking: list[str], met: set[Pair]) -> Iterator[Pair]:
    """When the waiting cannot all meet anew, one may take an opponent that plays twice in the round."""
    place = {player: place for place, player in enumerate(ranking)}
    unpaired = set(waiting)
    for player in waiting:
        if player in unpaired:
            *_, opponent = min(
                (
                    pair_of(player, other) in met,
                    other not in unpaired,
                    abs(place[other] - place[player]),
                    other,
                )
                for other in ranking
                if other != player
            )
            unpaired -= {player, opponent}
            yield pair_of(player, opponent)

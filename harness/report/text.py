"""The standings as a table for a terminal."""

from collections.abc import Iterator
from itertools import groupby

lazy from rich.cells import cell_len

from kinarow.harness.elo import estimate_lines
from kinarow.harness.report.ranking import Place, Ranking, rank
from kinarow.harness.report.standings import Player, Standings
from kinarow.harness.words import counted, printable

_HEADINGS = ("rank", "player", "games", "won", "drawn", "lost", "points", "Elo", "95%")
_WIDEST_NAME = 60
"""A longer name pushes its own row along, rather than everybody's."""


def summary(standings: Standings) -> str:
    """The table, how to read it, and each player's forfeits."""
    return describe(rank(standings))


def describe(ranking: Ranking) -> str:
    if not ranking.places:
        return "No games."
    troubles = [line for place in ranking.places for line in _troubles(place.player)]
    parts = [[*_table(ranking)], [*notes(ranking), *_duel(ranking)], troubles]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def notes(ranking: Ranking) -> Iterator[str]:
    """How to read the table."""
    if ranking.groups:
        yield "Ranked by points." if ranking.by_points else "Ranked by Elo, as the schedule is uneven."
    if unplayed := sum(place.player.unplayed for place in ranking.places) // 2:
        yield f"Nobody scored in {counted(unplayed, 'game')} that could not begin."
    if ranking.groups > 1:
        yield f"No game links these {ranking.groups} groups: ranks and Elo compare only within each."


def _table(ranking: Ranking) -> Iterator[str]:
    rows = {place.player.name: _cells(place) for place in ranking.places}
    widths = [
        min(max(map(cell_len, cells)), _WIDEST_NAME) for cells in zip(_HEADINGS, *rows.values(), strict=True)
    ]

    def line(cells: tuple[str, ...]) -> str:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        padded[1] = cells[1] + " " * (widths[1] - cell_len(cells[1]))
        return "  ".join(padded).rstrip()

    yield line(_HEADINGS)
    for group, places in groupby(ranking.places, lambda place: place.group):
        if ranking.groups > 1:
            yield f"group {group}" if group else "in no group"
        yield from (line(rows[place.player.name]) for place in places)


def _cells(place: Place) -> tuple[str, ...]:
    player = place.player
    counts = [f"{count:,}" for count in (player.games, player.won, player.drawn, player.lost)]
    rating = (f"{place.elo:+z.0f}", f"±{place.elo_error:.0f}") if place.rank else ("-", "")
    return str(place.rank or "-"), printable(player.name), *counts, f"{player.points:,.1f}", *rating


def _duel(ranking: Ranking) -> Iterator[str]:
    if ranking.duel:
        yield from estimate_lines(printable(ranking.places[0].player.name), ranking.duel)


def _troubles(player: Player) -> Iterator[str]:
    name = printable(player.name)
    for reason, games in player.forfeits.most_common():
        cause = printable(player.causes[reason])
        yield f"{name} forfeited {counted(games, 'game')} ({reason}){cause and ': '}{cause}"
    if player.unplayed and not player.forfeits:  # Else the cause is above, and this one names a rival's too.
        yield f"{name} had {counted(player.unplayed, 'game')} not played: {printable(player.unplayed_cause)}"

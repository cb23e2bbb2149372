"""The standings for programs and spreadsheets."""

import csv
import io
import json
from codecs import BOM_UTF8

from kinarow.harness.report.ranking import Place, Ranking
from kinarow.harness.report.standings import Player
from kinarow.harness.words import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_json(ranking: Ranking) -> str:
    fields: dict[str, object] = {"players": [_fields(place) for place in ranking.places]}
    if duel := ranking.duel:
        low, high = duel.elo_interval
        fields["match"] = {
            "pairs": duel.pairs,
            "score": duel.score,
            "elo": duel.elo,
            "elo_low": low,
            "elo_high": high,
            "superiority": duel.superiority,
        }
    return json.dumps(fields)


def as_csv(ranking: Ranking) -> str:
    out = io.StringIO()
    out.write(BOM_UTF8.decode())  # Without it Excel garbles accents.
    writer = csv.writer(out, quoting=csv.QUOTE_STRINGS)
    csv.writer(out).writerow(_fields(Place(Player(""))))
    for place in ranking.places:
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in _fields(place).values())
    return out.getvalue()


def _fields(place: Place) -> dict[str, str | float | None]:
    player = place.player
    return {
        "rank": place.rank,
        "name": player.name,
        "nickname": player.greeting.nickname if player.greeting else "",
        "author": player.greeting.author if player.greeting else "",
        "games": player.games,
        "won": player.won,
        "drawn": player.drawn,
        "lost": player.lost,
        "unplayed": player.unplayed,
        "forfeits": player.forfeits.total(),
        "points": player.points,
        "elo": place.elo,
        "elo_error": place.elo_error,
        "group": place.group,
    }


def _inert(text: str) -> str:
    """As a cell that a spreadsheet will not run."""
    line = printable(text)
    return f"'{line}" if line.lstrip().startswith(_FORMULA_STARTS) else line

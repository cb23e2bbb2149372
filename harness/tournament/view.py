"""Shows a tournament on a terminal as it goes: the leaders, the progress and the time left."""

from typing import override

lazy from rich.console import Console, Group, RenderableType
lazy from rich.text import Text

from kinarow.harness.elo import sprt_trend
from kinarow.harness.report.standings import Player
from kinarow.harness.tournament.scoreboard import Scoreboard
from kinarow.harness.views.live import LiveView
from kinarow.harness.words import printable

_FRAME_LINES = 6
_MOST_ROWS = 20
_FIGURES = "{:>7} {:>8} {:>6} {:>9}"


class StandingsView(LiveView):
    def __init__(self, board: Scoreboard, games: int) -> None:
        super().__init__(games, board.standings.games)
        self._board = board

    @override
    def _frame(self, console: Console) -> RenderableType:
        standings = self._board.standings
        players = sorted(standings.players.copy().values(), key=_share, reverse=True)
        shown = players[: max(min(console.height - _FRAME_LINES, _MOST_ROWS), 1)]
        heading = _FIGURES.format("games", "points", "score", "forfeits")
        width = min(
            max((len(printable(player.name)) for player in shown), default=0),
            console.width - len(heading) - 5,
        )
        lines = [_row("", "player", max(width, 6), heading, "dim")]
        for place, player in enumerate(shown, 1):
            forfeits = f"{player.forfeits.total():,}" if player.forfeits else ""
            figures = _FIGURES.format(
                f"{player.games:,}", f"{player.points:,.1f}", f"{_share(player):.0%}", forfeits
            )
            lines.append(
                _row(str(place), printable(player.name), max(width, 6), figures, "red" if forfeits else "")
            )
        if len(players) > len(shown):
            lines.append(Text(f"     and {len(players) - len(shown):,} more", "dim"))
        return Group(*lines, Text(), self._bar(console, standings.games, sprt_trend(self._board.pairs)))


def _share(player: Player) -> float:
    return player.points / max(player.games, 1)


def _row(place: str, name: str, width: int, figures: str, style: str) -> Text:
    # The end of a path is what tells players apart.
    cell = Text(name if len(name) <= width else "\N{HORIZONTAL ELLIPSIS}" + name[1 - width :])
    cell.truncate(width, overflow="ellipsis", pad=True)
    return Text.assemble(f"{place:>3}  ", cell, figures, style=style, no_wrap=True)

"""A tournament's results so far: the standings, and between two players the sequential test."""

from kinarow.harness.elo import Pairs, Sprt
from kinarow.harness.match import first_players_points, first_players_side
from kinarow.harness.records import Record
from kinarow.harness.report.standings import Standings


class Scoreboard:
    """`sprt` is about the lead of the player called `tested`."""

    def __init__(self, tested: str, sprt: Sprt | None) -> None:
        self.standings = Standings()
        self.pairs = Pairs(sprt)
        self._tested = tested

    @property
    def decided(self) -> bool:
        return self.pairs.verdict is not None

    def add(self, record: Record) -> None:
        self.standings.add(record)
        if self.pairs.sprt and record.game:
            points = first_players_points(record)
            if points is not None and record.players[first_players_side(record.game)] != self._tested:
                points = 1 - points
            self.pairs.add(record.game, points)

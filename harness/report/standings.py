"""Counts results by player and by pairing. Its memory grows with the players, never with the games."""

from collections import Counter
from dataclasses import dataclass, field
from operator import add

from kinarow.harness.records import Greeting, Reason, Record
from kinarow.protocol.rules import Position, Side

MAX_PLAYERS = 2000
"""The fit of the ratings takes memory as the square of this, and time as the cube."""

_MOST_WAITING = 256
"""How many games of a pairing may await the other side of their opening; then the oldest stays single."""

type _Opening = tuple[int, bool] | None


@dataclass(slots=True)
class Player:
    """`unplayed` are its games that nobody won or drew. `causes` has the first detail of each reason."""

    name: str
    won: int = 0
    drawn: int = 0
    lost: int = 0
    unplayed: int = 0
    forfeits: Counter[Reason] = field(default_factory=Counter)
    causes: dict[Reason, str] = field(default_factory=dict)
    unplayed_cause: str = ""
    greeting: Greeting | None = None

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost + self.unplayed

    @property
    def points(self) -> float:
        return self.won + self.drawn / 2

    def merge(self, later: Player) -> None:
        self.won += later.won
        self.drawn += later.drawn
        self.lost += later.lost
        self.unplayed += later.unplayed
        self.forfeits += later.forfeits
        self.causes = later.causes | self.causes
        self.unplayed_cause = self.unplayed_cause or later.unplayed_cause
        self.greeting = self.greeting or later.greeting


@dataclass(slots=True)
class Meetings:
    """The games between two players. `pairs` and `singles` are indexed by the first one's half points.

    A pair is an opening played from both sides; a game is single until its other side comes.
    """

    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    singles: list[int] = field(default_factory=lambda: [0] * 3)
    unplayed: int = 0
    _waiting: dict[tuple[Position, _Opening, bool], int] = field(default_factory=dict)

    @property
    def scored(self) -> int:
        return 2 * sum(self.pairs) + sum(self.singles)

    @property
    def points(self) -> float:
        """The first player's."""
        return sum(halves * n for counts in (self.pairs, self.singles) for halves, n in enumerate(counts)) / 2

    def add(self, record: Record, first_has_x: bool, halves: int) -> None:
        self.singles[halves] += 1
        opening = None
        if record.game:  # Who began tells apart two appended matches, B against A after A against B.
            opening = (record.game + 1) // 2, first_has_x == record.game % 2
        self._pair_up(record.start, opening, first_has_x, halves)

    def merge(self, later: Meetings) -> None:
        self.pairs = [*map(add, self.pairs, later.pairs, strict=True)]
        self.singles = [*map(add, self.singles, later.singles, strict=True)]
        self.unplayed += later.unplayed
        for game, halves in later._waiting.items():
            self._pair_up(*game, halves)

    def _pair_up(self, start: Position, opening: _Opening, first_has_x: bool, halves: int) -> None:
        other = self._waiting.pop((start, opening, not first_has_x), None)
        if other is None:
            self._waiting[start, opening, first_has_x] = halves
            if len(self._waiting) > _MOST_WAITING:
                del self._waiting[next(iter(self._waiting))]
        else:
            self.singles[halves] -= 1
            self.singles[other] -= 1
            self.pairs[halves + other] += 1


def seated(record: Record) -> tuple[str, str]:
    """The names of X and O. A player against itself is two players, numbered as `kinarow match` does."""
    x, o = record.players[Side.X], record.players[Side.O]
    if x != o:
        return x, o
    return (f"{x} (1)", f"{x} (2)") if (record.game or 1) % 2 else (f"{x} (2)", f"{x} (1)")


class Standings:
    """`players` is by name, in order of appearance; `pairings` by both names, in sorted order."""

    def __init__(self) -> None:
        self.games = 0
        self.swiss = False
        self.players: dict[str, Player] = {}
        self.pairings: dict[tuple[str, str], Meetings] = {}

    def add(self, record: Record) -> None:
        self.games += 1
        if record.tournament and record.tournament.settings.get("pairing") == "swiss":
            self.swiss = True
        x_name, o_name = seated(record)
        x = self.players.get(x_name) or self.players.setdefault(x_name, Player(x_name))
        o = self.players.get(o_name) or self.players.setdefault(o_name, Player(o_name))
        x.greeting = x.greeting or record.introductions.get(Side.X)
        o.greeting = o.greeting or record.introductions.get(Side.O)
        x_first = x_name < o_name
        names = (x_name, o_name) if x_first else (o_name, x_name)
        pairing = self.pairings.get(names) or self.pairings.setdefault(names, Meetings())
        if record.winner:
            winner, loser = (x, o) if record.winner is Side.X else (o, x)
            winner.won += 1
            loser.lost += 1
            pairing.add(record, x_first, 2 * (winner.name == names[0]))
            if not record.reason.played_out:
                loser.forfeits[record.reason] += 1
                loser.causes.setdefault(record.reason, record.detail)
        elif record.reason is Reason.DRAW:
            x.drawn += 1
            o.drawn += 1
            pairing.add(record, x_first, 1)
        else:
            pairing.unplayed += 1
            for player in (x, o):
                player.unplayed += 1
                player.unplayed_cause = player.unplayed_cause or record.detail or record.reason

    def merge(self, later: Standings) -> None:
        """As if its games had been added here."""
        self.games += later.games
        self.swiss |= later.swiss
        for name, player in later.players.items():
            self.players.setdefault(name, Player(name)).merge(player)
        for names, pairing in later.pairings.items():
            self.pairings.setdefault(names, Meetings()).merge(pairing)

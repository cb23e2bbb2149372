"""A match's running score, and the words for it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from kinarow.harness.elo import Pairs, Sprt, estimate, estimate_lines, sprt_verdict
from kinarow.harness.match import Match, first_players_points, first_players_side
from kinarow.harness.records import Reason, Record
from kinarow.harness.words import counted, printable
from kinarow.protocol.rules import Side

PAIRS_FOR_ELO = 5

_REFUSED_ACCESS = ("Permission denied", "EACCES", "Read-only file system", "Operation not permitted")


@dataclass
class Tally:
    """One player's share of a match. `forfeits` has, for each reason, the first game lost by it."""

    name: str
    wins: int = 0
    moves: int = 0
    total_ms: float = 0
    longest_ms: float = 0
    forfeit_counts: Counter[Reason] = field(default_factory=Counter)
    forfeits: dict[Reason, Record] = field(default_factory=dict)


class Score:
    """Takes no more memory as the games go by."""

    def __init__(self, match: Match, sprt: Sprt | None = None) -> None:
        names = [printable(match.first.name), printable(match.second.name)]
        if names[0] == names[1]:
            names = [f"{names[0]} (1)", f"{names[1]} (2)"]
        self.first, self.second = map(Tally, names)
        self.games = 0
        self.draws = 0
        self.pairs = Pairs(sprt)
        self._unplayed = Tally("nobody")

    def tallies(self, game: int | None) -> dict[Side, Tally]:
        side = first_players_side(game)
        return {side: self.first, side.opponent: self.second}

    def add(self, record: Record) -> None:
        tallies = self.tallies(record.game)
        self.games += 1
        self.draws += record.reason is Reason.DRAW
        self.pairs.add(record.game or self.games, first_players_points(record))
        if record.winner:
            tallies[record.winner].wins += 1
        if not record.reason.played_out:
            loser = tallies[record.winner.opponent] if record.winner else self._unplayed
            loser.forfeit_counts[record.reason] += 1
            loser.forfeits.setdefault(record.reason, record)
        for move in record.moves:
            tally = tallies[move.side]
            tally.moves += 1
            tally.total_ms += move.ms
            tally.longest_ms = max(tally.longest_ms, move.ms)

    def headline(self) -> str:
        points = [
            f"{tally.wins + self.draws / 2:.1f}".removesuffix(".0") for tally in (self.first, self.second)
        ]
        return f"{self.first.name} {points[0]} - {points[1]} {self.second.name}"

    def outcome(self, record: Record) -> str:
        """One game's result, in a line."""
        tallies, detail = self.tallies(record.game), printable(record.detail)
        if record.reason is Reason.DRAW:
            return f"draw after {counted(len(record.moves), 'move')}"
        if record.winner is None:
            return f"not played ({record.reason}): {detail}"
        won = f"{tallies[record.winner].name} wins as {record.winner}"
        if record.reason is Reason.LINE:
            return f"{won} after {counted(len(record.moves), 'move')}, {detail}"
        return f"{won}; {tallies[record.winner.opponent].name} forfeits ({record.reason}): {detail}"

    def summary(self) -> str:
        width = max(len(self.first.name), len(self.second.name))
        lines = [f"{self.headline()}  ({counted(self.games, 'game')})"]
        for tally, other in ((self.first, self.second), (self.second, self.first)):
            line = f"  {tally.name:<{width}}  won {tally.wins}, drew {self.draws}, lost {other.wins}"
            if tally.moves:
                line += f"; {tally.total_ms / tally.moves:.1f} ms a move, {tally.longest_ms:.1f} at most"
            lines.append(line)
        lines += self._statistics()
        for tally in (self.first, self.second, self._unplayed):
            for reason, record in tally.forfeits.items():
                games = counted(tally.forfeit_counts[reason], "game")
                what = f"{games} not played" if tally is self._unplayed else f"{tally.name} forfeited {games}"
                lines.append(f"{what} ({reason}); game {record.game}: {printable(record.detail)}")
        if any(sign in line for line in lines[3:] for sign in _REFUSED_ACCESS):
            lines.append(
                "If confinement is the cause, --allow PATH lets players read more, and --trust lifts it."
            )
        return "\n".join(lines)

    def _statistics(self) -> Iterator[str]:
        found = estimate(self.pairs.counts)
        if found.pairs >= PAIRS_FOR_ELO:
            yield from estimate_lines(self.first.name, found)
        if self.pairs.sprt:
            yield sprt_verdict(self.pairs)

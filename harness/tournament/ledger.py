"""The ledger: which of a tournament's games are in its records, and so which are left to play."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched

from kinarow.harness.match import first_players_points, first_players_side
from kinarow.harness.records import Fixture, Record
from kinarow.harness.tournament.field import Field
from kinarow.harness.tournament.schedule import Bout, Pair, Pairing, Schedule, pair_of
from kinarow.harness.tournament.swiss import swiss_pairs


class Mismatch(ValueError):
    """A record that is not one of this tournament's. The text follows the name of its file."""


class Ledger:
    """Takes a byte for each game of an earlier run, and nothing for a new one.

    `settings` are the options that decide results, by name. Every record must have the same.
    """

    def __init__(self, field: Field, schedule: Schedule, settings: dict[str, str]) -> None:
        self.field = field
        self.schedule = schedule
        self._settings = settings
        self._restored: defaultdict[Pair, bytearray] = defaultdict(bytearray)
        self._swiss_rounds: defaultdict[int, dict[Pair, list[float]]] = defaultdict(dict)

    def restore(self, record: Record) -> None:
        """Takes in a game from an earlier run. Raises Mismatch."""
        if record.tournament is None or not record.game or record.game < 1:
            raise Mismatch("holds games that are not from a tournament: choose another --out")
        if record.tournament.settings != self._settings:
            raise Mismatch(self._other_settings(record.tournament.settings))
        for side, name in record.players.items():
            self._check_player(name, record.tournament.versions.get(side))
        pair, number = pair_of(*record.players.values()), record.game
        if not self.schedule.may_meet(*pair):
            raise Mismatch(
                f"has {pair[0]} against {pair[1]}, who do not meet now: name the same player first"
            )
        if self.schedule.round_of(number) > self.schedule.rounds:
            raise Mismatch(
                f"has game {number:,} between {pair[0]} and {pair[1]}, which is past the end of this"
                " tournament: --rounds and --games may grow, but not shrink"
            )
        if record.start != self.schedule.start(number):
            raise Mismatch("has other openings than this version of kinarow draws: choose another --out")
        if self._is_restored(pair, number):
            raise Mismatch(f"has game {number:,} between {pair[0]} and {pair[1]} twice: remove one of them")
        played = self._restored[pair]
        played += bytes(max(number + 1 - len(played), 0))
        played[number] = True
        self._count(record)

    def enter(self, record: Record) -> Record:
        """Takes in a new game, and gives it what a later run needs to restore it."""
        assert record.game
        versions = {side: self.field.entrants[name].version for side, name in record.players.items()}
        self._count(record)
        return replace(
            record, tournament=Fixture(self.schedule.round_of(record.game), versions, self._settings)
        )

    def stages(self) -> Iterator[Iterator[Bout]]:
        """The games that are left. All of one stage must be entered before the next is asked for."""
        schedule = self.schedule
        if schedule.pairing is not Pairing.SWISS:
            yield self._bouts(schedule.pairs, range(1, schedule.numbers(schedule.rounds).stop))
            return
        for round_ in range(1, schedule.rounds + 1):
            earlier = [self._swiss_rounds[before] for before in range(1, round_)]
            pairs = swiss_pairs(schedule, earlier, self._swiss_rounds[round_])
            yield self._bouts(pairs.copy, schedule.numbers(round_))

    def _bouts(self, pairs: Callable[[], Iterable[Pair]], numbers: Sequence[int]) -> Iterator[Bout]:
        for both_sides in batched(numbers, 2, strict=True):
            for pair in pairs():
                if left := [number for number in both_sides if not self._is_restored(pair, number)]:
                    yield Bout(pair, tuple(self.schedule.game(pair, number) for number in left))

    def _is_restored(self, pair: Pair, number: int) -> bool:
        played = self._restored.get(pair, b"")
        return number < len(played) and bool(played[number])

    def _count(self, record: Record) -> None:
        if self.schedule.pairing is Pairing.SWISS and record.game:
            side = first_players_side(record.game)
            pair = record.players[side], record.players[side.opponent]
            points = self._swiss_rounds[self.schedule.round_of(record.game)].setdefault(pair, [0, 0])
            if (won := first_players_points(record)) is not None:
                points[0] += won
                points[1] += 1 - won

    def _other_settings(self, theirs: dict[str, str]) -> str:
        differences = [
            f"{name} {theirs.get(name, 'not set')}, not {self._settings.get(name, 'unset')}"
            for name in theirs | self._settings
            if theirs.get(name) != self._settings.get(name)
        ]
        return f"is from other settings ({'; '.join(differences)}): give the same, or choose another --out"

    def _check_player(self, name: str, version: str | None) -> None:
        if (entrant := self.field.entrants.get(name)) is None:
            raise Mismatch(
                f"has games of {name}, which is not in this field: name the players as before, from the same"
                " folder, or choose another --out"
            )
        if entrant.version != version:
            raise Mismatch(
                f"has games of {name}, which has changed since (or a module that it imports has): put the"
                " old file back, and enter the new one under another name; or choose another --out"
            )

"""What a tournament consists of: who meets whom, and the numbered games of each meeting."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import product, starmap

from kinarow.harness.game import Game
from kinarow.harness.match import SEEDS
from kinarow.protocol.rules import Position

type Pair = tuple[str, str]
"""Two players' names in alphabetical order. The first has X in their odd games."""


class Pairing(StrEnum):
    ROUND_ROBIN = "round-robin"
    GAUNTLET = "gauntlet"
    SWISS = "swiss"


@dataclass(frozen=True)
class Bout:
    """An opening played from both sides, or the one of those games that is left."""

    pair: Pair
    games: tuple[Game, ...]


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


@dataclass(frozen=True)
class Schedule:
    """A game depends only on the seed, its pair and its number, so more players or rounds change none.

    `boards` has the openings of each board. A pair plays `games` on each board when it meets, once a round.
    """

    players: Sequence[str]
    boards: Sequence[Sequence[Position]]
    budget_ms: int
    seed: int
    pairing: Pairing = Pairing.ROUND_ROBIN
    rounds: int = 1
    games: int = 2
    hosts: Sequence[str] = ()

    @property
    def games_a_meeting(self) -> int:
        return self.games * len(self.boards)

    @property
    def length(self) -> int:
        """In games. Latecomers make a Swiss a little longer."""
        players, hosts = len(self.players), len(self.hosts)
        meetings = {
            Pairing.ROUND_ROBIN: players * (players - 1) // 2,
            Pairing.GAUNTLET: hosts * (players - hosts),
            Pairing.SWISS: players // 2,
        }[self.pairing]
        return self.rounds * meetings * self.games_a_meeting

    def pairs(self) -> Iterator[Pair]:
        """All who may meet, in an order that keeps everybody's number of games level."""
        if self.pairing is Pairing.GAUNTLET:
            guests = [player for player in self._draw if player not in self.hosts]
            return starmap(pair_of, product(guests, self.hosts))
        return starmap(pair_of, _circle(self._draw))

    def may_meet(self, one: str, other: str) -> bool:
        return (
            (one in self.hosts) != (other in self.hosts) if self.pairing is Pairing.GAUNTLET else one != other
        )

    def round_of(self, number: int) -> int:
        return (number - 1) // self.games_a_meeting + 1

    def numbers(self, round_: int) -> range:
        return range((round_ - 1) * self.games_a_meeting + 1, round_ * self.games_a_meeting + 1)

    def game(self, pair: Pair, number: int) -> Game:
        return Game(self.start(number), self.budget_ms, number, self.lot(*pair, number))

    def start(self, number: int) -> Position:
        """Each opening is played from both sides, and the boards take turns."""
        lap, board = divmod((number - 1) // 2, len(self.boards))
        openings = self.boards[board]
        return openings[lap % len(openings)]

    def lot(self, *keys: object) -> int:
        """A random number that the seed and the keys fix."""
        text = "\0".join(map(str, (self.seed, *keys)))
        return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()) % SEEDS

    @cached_property
    def _draw(self) -> list[str]:
        return sorted(self.players, key=self.lot)


def _circle(players: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Berger's method: one player stays in place while the others move round a table."""
    fixed, *others = [None, *players] if len(players) % 2 else players
    for turn in range(len(others)):
        seats = [fixed, *others[turn:], *others[:turn]]
        for one, other in zip(seats[: len(seats) // 2], reversed(seats), strict=False):
            if one is not None and other is not None:
                yield one, other

"""Made-up tournaments, so that the report can be timed on more games than anybody would wait for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, count, islice
from random import Random

from kinarow.harness.elo import expected_score
from kinarow.harness.records import Fixture, Greeting, PlayedMove, Reason, Record
from kinarow.protocol.rules import Position, Side

_GIVEN = ["Zoë", "Amir", "Mei", "Tomás", "Ngozi", "Ingrid", "Ravi", "Hana", "Luc", "Sam"]
_FAMILY = ["Müller", "Okafor", "Tanaka", "O'Neil", "Haddad", "Lindqvist"]
_OPENERS = ["Aha!", "Hmm.", "Well, well.", "Pardon me.", "Observe.", "Oh dear.", "Naturally."]
_BOASTS = ["I saw that coming", "My plan holds", "You cannot stop this", "I am only warming up"]
_DIFFERENT_GAMES = 200
_BUDGET_MS = 500


def season(start: Position, games: int, players: int = 60) -> Iterator[Record]:
    """Round robins of random games, every move with an utterance. A tenth of the players often forfeit."""
    random = Random(1)
    people = [f"{_GIVEN[n % len(_GIVEN)]} {_FAMILY[n // len(_GIVEN)]}" for n in range(players)]
    greetings = {
        f"submissions/{person}/player.py": Greeting(
            f"Agent {n}", f"Bot{n % 50}", person, f"I was written by {person}. {random.choice(_BOASTS)}."
        )
        for n, person in enumerate(people)
    }
    elos = {name: random.gauss(0, 200) for name in greetings}
    faulty = [*greetings][9::10]
    played: dict[Side | None, list[Record]] = {}
    while sum(map(len, played.values())) < min(games, _DIFFERENT_GAMES) or not played.keys() >= {*Side}:
        game = _random_game(start, random)
        played.setdefault(game.winner, []).append(game)

    def meet(x: str, o: str, number: int) -> Record:
        winner = Side.X if random.random() < expected_score(elos[x] - elos[o]) else Side.O
        game = random.choice(played.get(None if random.random() < 0.1 else winner, played[winner]))
        if x in faulty and random.random() < 0.5:
            late = f"no reply within {_BUDGET_MS} ms"
            game = replace(game, moves=game.moves[:2], winner=Side.O, reason=Reason.TIMEOUT, detail=late)
        return replace(
            game,
            players={Side.X: x, Side.O: o},
            game=number,
            introductions={Side.X: greetings[x], Side.O: greetings[o]},
            tournament=Fixture((number + 1) // 2, dict.fromkeys(Side, "0" * 16), {"pairing": "round-robin"}),
        )

    schedule = (
        game
        for odd in count(1, 2)
        for one, other in combinations(greetings, 2)
        for game in (meet(one, other, odd), meet(other, one, odd + 1))
    )
    return islice(schedule, games)


def _random_game(start: Position, random: Random) -> Record:
    position, moves = start, list[PlayedMove]()
    while not position.is_full():
        square, side = random.choice(position.legal_moves()), position.side
        words = f"{random.choice(_OPENERS)} {random.choice(_BOASTS)}, {random.randrange(2, 30)} moves deep."
        moves.append(PlayedMove(side, *square, round(_BUDGET_MS * random.betavariate(4, 2), 2), words))
        position = position.play(square)
        if position.line_through(square):
            return Record(start, _BUDGET_MS, {}, tuple(moves), side, Reason.LINE)
    return Record(start, _BUDGET_MS, {}, tuple(moves), None, Reason.DRAW)

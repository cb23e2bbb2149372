from dataclasses import replace

import pytest

from kinarow.harness.records import Reason, Record
from kinarow.harness.report.standings import Standings
from kinarow.protocol.notation import parse_game
from kinarow.protocol.rules import Side

START = parse_game("tictactoe")
RESULTS = {
    1: (Side.X, Reason.LINE),
    0.5: (None, Reason.DRAW),
    0: (Side.O, Reason.LINE),
    None: (None, Reason.CRASH),
}


@pytest.fixture(scope="session")
def game():
    """A record from the names of X and O, and X's points: None if nobody played."""

    def make(x, o, points=1, **fields):
        record = Record(START, 100, {Side.X: x, Side.O: o}, (), *RESULTS[points])
        return replace(record, **fields) if fields else record

    return make


@pytest.fixture(scope="session")
def meeting(game):
    """A match's records from the first player's points in each game."""
    return lambda first, second, *results: [
        game(first, second, points, game=number)
        if number % 2
        else game(second, first, points if points is None else 1 - points, game=number)
        for number, points in enumerate(results, 1)
    ]


@pytest.fixture(scope="session")
def counted():
    def count(records):
        standings = Standings()
        for record in records:
            standings.add(record)
        return standings

    return count

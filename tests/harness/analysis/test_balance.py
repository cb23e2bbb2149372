import pytest
import trio

from kinarow.engine.effort import Limits
from kinarow.engine.thinking import Thinker
from kinarow.harness.analysis import balance
from kinarow.protocol.notation import NAMED_GAMES, parse_game


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(balance, "SIEVES", ((500, 200), (10_000, 60)))
    monkeypatch.setattr(balance, "MOST_TRIES", 200)


def test_openings_are_seeded_different_and_reach_the_edge():
    starts = [NAMED_GAMES["gomoku"]] * 8
    openings = trio.run(balance.balanced_openings, starts, 1)
    assert len({*openings}) == 8
    assert trio.run(balance.balanced_openings, starts[:4], 1) == openings[:4]
    assert any(
        "".join((board[0], board[-1], *(row[0] + row[-1] for row in board))).strip(".")
        for board in (opening.board for opening in openings)
    )


def test_on_a_solvable_board_they_are_draws_until_they_run_out():
    openings = trio.run(balance.balanced_openings, [parse_game("3x4:3")] * 1000, 1)
    assert 1 < len(openings) < 1000
    thinker = Thinker(megabytes=1)
    assert {thinker.solve(opening, Limits(float("inf"))).value for opening in openings} == {"draw"}

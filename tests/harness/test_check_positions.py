from itertools import pairwise
from random import Random

from kinarow.adapters.quick_move import winning_moves
from kinarow.harness.check.positions import random_game


def test_random_games_end_by_the_rules_and_their_winning_moves_are_those_that_win(random_position):
    random, wins = Random(1), 0
    for _ in range(200):
        if (start := random_position(random, 6, [2, 3, 4])).why_over():
            continue
        game = list(random_game(start, random))
        assert game[-1].why_over()
        for position, after in pairwise(game):
            assert not position.why_over()
            plays = {square: position.play(square) for square in position.legal_moves()}
            assert after in plays.values()
            assert winning_moves(position) == sorted(square for square in plays if plays[square].winner())
            wins += len(winning_moves(position))
    assert wins > 100

from itertools import islice

import pytest

from kinarow.harness.openings import parse_openings, random_openings
from kinarow.protocol.notation import NAMED_GAMES, parse_game, play_moves
from kinarow.protocol.rules import Position, RuleError

GOMOKU = NAMED_GAMES["gomoku"]


@pytest.mark.parametrize(
    "text",
    [
        "h8 i9 g6",
        "H8I9G6\r\n",
        "0,0, 1,-1, -1,2",
        "```text\n['h8', 'i9', 'g6']\n```\n",
        "Gomocup 2019, 12 openings\n0,0, 1,-1, -1,2",
        "0;0;1;\N{MINUS SIGN}1;-1;2;;",
        'My 3 openings\n\n# the best\n"h8"\t"i9"\t"g6"  # sharp\n,,\n',
    ],
)
def test_every_notation_gives_the_same_opening(text):
    assert parse_openings(text, GOMOKU) == [play_moves(GOMOKU, "h8 i9 g6")]


def test_a_line_may_be_a_class_s_state():
    start = NAMED_GAMES["tictactoe"]
    state = [[[" ", " ", " "], [" ", "X", " "], [" ", " ", " "]], "O"]
    assert parse_openings(f"{state}\nb2", start) == [play_moves(start, "b2")] * 2


def test_with_gravity_an_opening_is_columns():
    start = NAMED_GAMES["connect4"]
    assert parse_openings("4453\n4,4,5,3\nd d e c", start) == [play_moves(start, "d1 d2 e1 c1")] * 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("h8\nh8 h8", "line 2: move 2: h8 is taken"),
        ("h8 ix\nh8", "line 1"),
        ("h8\nnonsense", "line 2"),
        ("0,0, 1", "pairs of offsets"),
        ("8,0", "off the 15x15 board"),
        ("a1 a2 b1 b2 c1 c2 d1 d2 e1", "line 1: the game is over"),
        ("#REF!,0,1,1\n0,0", "line 1"),
        ("h8,#N/A,g6", "line 1"),
        ("about 0,0,1,-1\n0,0", "line 1"),
        (str([[" "] * 5] * 5), "this board is 5x5, and the game's is 15x15"),
        ("# nothing", "no opening found"),
    ],
)
def test_a_bad_opening_is_named(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_openings(text, GOMOKU)


@pytest.mark.parametrize("game", ["gomoku", "connect4", "diamond", "cassini", "tictactoe"])
def test_random_openings_are_seeded_distinct_and_not_won_in_one(game):
    start = parse_game(game)
    openings = list(islice(random_openings(start, 1), 10))
    assert (
        openings == list(islice(random_openings(start, 1), 10)) != list(islice(random_openings(start, 2), 10))
    )
    assert len({*openings} - {start}) == 10
    for opening in openings:
        assert not any(opening.play(square).line_through(square) for square in opening.legal_moves())


def test_random_openings_are_near_the_centre():
    for opening in islice(random_openings(GOMOKU, 3), 20):
        assert "".join(row[5:10] for row in opening.board[5:10]).count(".") == 21


def test_a_game_too_short_for_openings_starts_as_it_is():
    start = Position(("..", ".."), 2)
    assert list(random_openings(start, 1)) == [start]

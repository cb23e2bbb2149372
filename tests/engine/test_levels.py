"""Below full strength the engine is fallible, but neither silly nor a liar."""

import subprocess
import sys
import time
from random import Random

import pytest

from kinarow.engine.effort import Limits
from kinarow.engine.levels import HANDICAPS, choose_at_level
from kinarow.engine.options import parse_options
from kinarow.engine.thinking import Thinker
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.notation import parse_game, play_moves, square_name


@pytest.fixture(scope="module")
def thinker():
    return Thinker(megabytes=2)


def choose(thinker, position, level, seed):
    return choose_at_level(thinker, position, Limits(time.monotonic() + 60), level, seed)


def names(thinker, position, level):
    return [square_name(choose(thinker, position, level, seed).line[0], position.rows) for seed in range(60)]


def test_the_default_is_the_top_level_which_has_no_handicap():
    assert parse_options("").level == LEVELS[-1]
    assert [*HANDICAPS] == [*LEVELS[:-1]]


@pytest.mark.parametrize("level", ["0", "7", "easy", "1.5", ""])
def test_another_level_is_refused(level):
    with pytest.raises(ValueError, match="level is from 1 to 6"):
        parse_options(f"level={level}")


@pytest.mark.parametrize("level", HANDICAPS)
def test_it_always_completes_a_line_and_blocks_one(thinker, level):
    assert set(names(thinker, play_moves(parse_game("connect4"), "121212"), level)) == {"a4"}
    assert set(names(thinker, play_moves(parse_game("gomoku"), "h8 g8 i8 a1 j8 a5 k8"), level)) == {"l8"}


def test_the_lowest_level_often_overlooks_an_open_three_and_the_fifth_seldom(thinker):
    position = play_moves(parse_game("gomoku"), "h8 h9 i8 f11 j8")
    first, fifth = (sum(name in ("g8", "k8") for name in names(thinker, position, level)) for level in (1, 5))
    assert 0 < first < 40 < 54 < fifth


@pytest.mark.parametrize("level", HANDICAPS)
def test_moves_are_legal_and_what_it_announces_is_so(thinker, random_position, level):
    random, announced = Random(level), 0
    for seed in range(150):
        position = random_position(random, 5, (2, 3, 4), stones=0.6)
        info = choose(thinker, position, level, seed)
        after = position.play(info.line[0])
        if info.plies and not after.why_over():
            reply = thinker.solve(after, Limits(time.monotonic() + 60))
            assert reply.value == ("loss" if info.score > 0 else "win"), position
            assert reply.plies < info.plies
            announced += 1
        elif info.score == 0 and info.depth >= "".join(position.board).count(".") and not after.why_over():
            assert thinker.solve(after, Limits(time.monotonic() + 60)).value == "draw", position
    assert announced


def test_an_announced_win_is_carried_out(thinker):
    announced = 0
    for seed in range(20):
        position, promised = parse_game("connect4"), {}
        while not position.why_over():
            info = choose(thinker, position, 3 + (position.side == "X"), seed)
            if info.plies and info.score > 0:
                promised.setdefault(position.side, info.plies)
            position = position.play(info.line[0])
        assert [*promised] == [position.winner()] * bool(position.winner())
        announced += max(promised.values(), default=0) > 1
    assert announced > 10


def test_a_gomocup_brain_keeps_to_its_level():
    board = "START 15\nBOARD\n7,7,2\n7,6,1\n8,7,2\n5,4,1\n9,7,2\nDONE\n"
    command = [sys.executable, "-c", "from kinarow.adapters.gomocup.brain import run; run()", "level=1"]
    done = subprocess.run(command, input=board * 25, capture_output=True, text=True, timeout=60, check=True)
    moves = [line for line in done.stdout.splitlines() if line[0].isdigit()]
    assert len(moves) == 25
    assert set(moves) - {"6,7", "10,7", "5,7", "11,7"}
    assert "None" not in done.stdout

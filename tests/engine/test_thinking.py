"""The search's moves and values, held against plain minimax."""

import time
from functools import cache
from random import Random

import pytest

from kinarow.engine.effort import Limits
from kinarow.engine.kernel import inspection
from kinarow.engine.thinking import Thinker
from kinarow.protocol.notation import parse_game, play_moves
from kinarow.protocol.rules import Position, Side

WON = 1000


@pytest.fixture(scope="module")
def thinker():
    return Thinker()


def effort(nodes=None, depth=None):
    return Limits(time.monotonic() + 60, nodes=nodes, depth=depth)


@cache
def value_of_move(position, square, depth=99):
    """WON - n for a win in n plies, the opposite for a loss, 0 for a draw or nothing within the depth."""
    after = position.play(square)
    if after.line_through(square):
        return WON - 1
    reply = value_of(after, depth - 1)
    return -reply + (reply > 0) - (reply < 0)


def value_of(position, depth=99):
    depth = min(depth, sum(row.count(".") for row in position.board))
    return max((value_of_move(position, move, depth) for move in position.legal_moves() if depth), default=0)


def test_its_moves_are_those_of_minimax(thinker, random_position):
    random, seen = Random(1), set()
    for _ in range(400):
        position = random_position(random, 5, [2, 3, 3, 3, 4], stones=0.7)
        if sum(row.count(".") for row in position.board) > (11 if position.gravity else 8):
            continue
        best = value_of(position)
        assert value_of_move(position, thinker.choose(position, effort()).line[0]) == best
        seen.add(best)
    assert len(seen) >= 7


@pytest.mark.parametrize("k", [3, 4, 5, 6, 7, 9])
def test_wins_seen_without_search_and_defence_lists_survive_brute_force(thinker, k):
    """Crowded boards, so that few squares are free but many lines are nearly whole."""
    random, searcher, verdicts, narrowed = Random(k), thinker.searcher, set(), 0
    for _ in range(4000):
        size, strong = k + 2, random.choice("XO")
        marks = random.choices(strong + "XO-", [k * 1.2, 1, 1, 1], k=size * size)
        for index in random.sample(range(size * size), 7):
            marks[index] = "."
        position = Position(tuple("".join(marks[row::size]) for row in range(size)), k)
        position = without_short_wins(position, random)
        thinker.get_ready(position)
        verdict = inspection.plain_result(searcher)
        moves = {searcher.root_move(index) for index in range(searcher.list_root_moves(True))}
        if verdict:
            assert value_of(position, abs(verdict)) == (WON - verdict if verdict > 0 else -WON - verdict)
            verdicts.add(verdict)
        elif len(moves) < len(position.legal_moves()):
            assert max(value_of_move(position, move) for move in moves) == value_of(position)
            narrowed += 1
        if narrowed > 25 and verdicts >= {3}:
            break
    assert narrowed > 25
    assert 3 in verdicts


def without_short_wins(position, random):
    """Forbids stones at random until no line is whole or lacks only one."""
    while True:
        lines = []
        for side in Side:
            mover = Position(position.board, position.k, False, side)
            lines += [mover.play(square).line_through(square) for square in mover.legal_moves()]
        if position.winner():
            squares = [(row, column) for row in range(position.rows) for column in range(position.columns)]
            lines += [position.line_through(type(position.legal_moves()[0])(*square)) for square in squares]
        if not any(lines):
            return position
        board = [list(row) for row in position.board]
        for line in {tuple(line) for line in lines if line}:
            row, column = random.choice([square for square in line if position[square] != "."])
            board[row][column] = "-"
        position = Position(tuple(map("".join, board)), position.k)


def engine_results(thinker, position, engine):
    """The winners over every way in which the engine's opponent can play."""
    if position.why_over():
        return {position.winner()}
    moves = position.legal_moves()
    if position.side is engine:
        moves = thinker.choose(position, effort(nodes=200_000)).line[:1]
    return {result for move in moves for result in engine_results(thinker, position.play(move), engine)}


@pytest.mark.parametrize("side", Side)
def test_never_loses_tic_tac_toe(thinker, side):
    assert engine_results(thinker, parse_game("tictactoe"), side) == {side, None}


def test_always_wins_4_4_3_as_x(thinker):
    assert engine_results(thinker, parse_game("4x4:3"), Side.X) == {Side.X}


def test_takes_the_fastest_win_on_a_large_board(thinker):
    position = play_moves(parse_game("gomoku"), "h8 a1 i8 a15 g7 o1 g6 o15")
    info = thinker.choose(position, effort(nodes=300_000))
    assert (info.line[0], info.plies) == ((7, 6), 5)


def test_stalls_a_loss(thinker):
    position = play_moves(parse_game("gomoku"), "h8 b2 i8 b3 j8 b4 b1 o1 k8")
    assert thinker.choose(position, effort()).line[0] in [(7, 6), (7, 11)]


@pytest.mark.parametrize(
    ("game", "moves", "reply"),
    [("gomoku", "h8 g8 i8 a1 j8 a3 k8", (7, 11)), ("connect4", "41424", (2, 3))],
)
def test_a_forced_move_takes_no_thought(thinker, game, moves, reply):
    info = thinker.choose(play_moves(parse_game(game), moves), effort())
    assert info.line[0] == reply
    assert info.nodes < 1000


def test_the_table_is_kept_between_moves():
    thinker, position = Thinker(), play_moves(parse_game("gomoku"), "h8 i9 j8 i8 i7 g9")
    first, again = (thinker.choose(position, effort(depth=10)).nodes for _ in range(2))
    thinker.table.clear()
    assert again < first == thinker.choose(position, effort(depth=10)).nodes


@pytest.mark.parametrize("game", ["12x12:7", "20x20:12", "8x9:5:gravity", "64x64:5", "cassini"])
def test_beats_random_play_for_any_k(thinker, game):
    random, position = Random(1), parse_game(game)
    while not position.why_over():
        if position.side is Side.X:
            line = thinker.choose(position, effort(nodes=2000)).line
            ahead = position
            for square in line:
                ahead = ahead.play(square)
        else:
            line = [random.choice(position.legal_moves())]
        position = position.play(line[0])
    assert position.winner() is Side.X


def test_analysis_ranks_distinct_moves(thinker):
    ranked = thinker.analyse(play_moves(parse_game("gomoku"), "h8 i9 j8"), effort(depth=6), 4).moves
    assert len({info.line[0] for info in ranked}) == 4
    assert [info.score for info in ranked] == sorted((info.score for info in ranked), reverse=True)


def test_an_unfinished_proof_says_unknown(thinker):
    assert thinker.solve(parse_game("gomoku"), effort(nodes=1000)).value == "unknown"


def test_threads_share_the_work_and_agree_on_a_win():
    thinker, position = Thinker(threads=3), play_moves(parse_game("gomoku"), "h8 a1 i8 a15 g7 o1 g6 o15")
    assert thinker.choose(position, effort(nodes=100_000)).plies == 5
    assert thinker.choose(parse_game("gomoku"), effort(nodes=200_000)).nodes > 210_000

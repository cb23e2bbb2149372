"""Values, lines and notes, held to a plain minimax."""

import json
import os
import pty
import signal
import subprocess
from functools import cache
from random import Random

import pytest

from kinarow.harness.analysis import analyse, analyst, annotate
from kinarow.harness.analysis.client import EngineClient
from kinarow.harness.analysis.values import WON, Value, expected_points
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.records import PlayedMove, Reason, Record
from kinarow.protocol.notation import parse_game, parse_move, play_moves
from kinarow.protocol.rules import Side

PATIENCE_MS = 60_000
TICTACTOE = parse_game("tictactoe")


@pytest.fixture(scope="module")
def engine():
    with EngineClient(megabytes=2) as client:
        yield client


@cache
def true_score(position, square):
    after = position.play(square)
    if after.line_through(square):
        return WON - 1
    reply = max((true_score(after, move) for move in after.legal_moves()), default=0)
    return -reply + (reply > 0) - (reply < 0)


def small_positions(random_position, count):
    random = Random(1)
    while count:
        position = random_position(random, 4, (3, 3, 4), stones=0.7)
        if 4 <= "".join(position.board).count(".") <= 8 + 2 * position.gravity:
            count -= 1
            yield position


def squares_of(start, moves):
    for name in moves.split():
        yield (square := parse_move(name, start))
        start = start.play(square)


def record_of(start, moves, winner, reason, x="ann"):
    sides = [Side.X, Side.O] * len(moves)
    played = tuple(PlayedMove(sides[n], *square, 1) for n, square in enumerate(squares_of(start, moves)))
    return Record(start, 100, {Side.X: x, Side.O: "bob"}, played, winner, reason)


def run(*arguments):
    return subprocess.run([*KINAROW, "analyse", *arguments], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("count", [2, 64])
def test_each_move_has_its_true_value_and_a_perfect_line(engine, random_position, count):
    results = set()
    for position in small_positions(random_position, 80):
        found = engine.analyse(position, count, PATIENCE_MS)
        truths = sorted((true_score(position, move) for move in position.legal_moves()), reverse=True)
        assert (found.value.score, found.value.proven, found.value.exact) == (truths[0], True, True), position
        for move in found.moves:
            assert (move.value.score, move.value.exact) == (true_score(position, move.square), True), position
            results.add(move.value.result)
            end = position
            for square in move.line:
                end = end.unfinished().play(square)
            if move.value.plies:
                assert len(move.line) == move.value.plies
                assert (end.winner() is position.side) == (move.value.result == "win")
        scores = [move.value.score for move in found.moves]
        assert scores == sorted(scores, reverse=True)
    assert results == {"win", "draw", "loss"}


def test_the_best_few_are_the_best_by_the_solver(engine):
    position = play_moves(parse_game("connect4"), "44444326555")
    replies = [engine.solve(position.play(move)) for move in position.legal_moves()]
    truths = [{"win": -1, "draw": 0, "loss": 1}[r.value] * (WON - 1 - (r.plies or 0)) for r in replies]
    found = engine.analyse(position, 3, PATIENCE_MS)
    assert [move.value.score for move in found.moves] == sorted(truths, reverse=True)[:3]


def test_notes_give_the_true_values_of_the_move_and_of_the_best(engine, random_position):
    random, marks = Random(2), set()
    for position in small_positions(random_position, 40):
        positions, squares = [position], []
        while not positions[-1].why_over() and random.random() < 0.9:
            squares.append(random.choice(positions[-1].legal_moves()))
            positions.append(positions[-1].play(squares[-1]))
        notes = engine.annotate(position, squares, PATIENCE_MS)
        for note, before, square in zip(notes, positions[:-1], squares, strict=True):
            played = true_score(before, square)
            best = max(true_score(before, move) for move in before.legal_moves())
            assert (note.played.value.score, note.best.value.score) == (played, best), before
            assert true_score(before, note.best.square) == best
            assert (note.mark == "blunder") == (played <= 0 < best or played < 0 <= best)
            marks.add(note.mark)
    assert marks == {"blunder", None}


def test_a_score_of_200_is_odds_of_e_to_1():
    assert [round(expected_points(score), 3) for score in (-WON, -200, 0, 200, WON)] == [
        0,
        0.269,
        0.5,
        0.731,
        1,
    ]


async def test_a_seat_streams_deeper_moves_until_it_is_stopped():
    heard, position = [], play_moves(parse_game("gomoku"), "h8 h9")
    async with analyst() as seat:
        found = await analyse(seat, position, 8, 10**8, heard.append, stop=lambda: len(heard) >= 2)
        notes = await annotate(seat, TICTACTOE, squares_of(TICTACTOE, "b2 b3"), PATIENCE_MS)
    assert heard[0].depth < heard[1].depth <= found.depth
    assert len({move.square for move in heard[0].moves}) == 8
    assert not found.value.proven
    assert [(note.mark, note.points_for_x) for note in notes] == [(None, 0.5), ("blunder", 1)]


def test_the_command_gives_a_position_in_words_and_in_json():
    arguments = "--game=tictactoe", "--moves=b2 b3 a3 c1", "--count=1", "--time=60"
    assert run(*arguments).stdout.splitlines()[2].split()[1:4] == ["win", "in", "3"]
    found = json.loads(run(*arguments, "--json").stdout)
    assert (found["side"], found["result"], found["proven"], len(found["moves"][0]["line"])) == (
        "X",
        "win",
        True,
        3,
    )


def test_the_command_annotates_the_chosen_game_or_the_last(tmp_path):
    first = record_of(TICTACTOE, "b2 b3 a3 a1 c1", Side.X, Reason.LINE, x="\x1b[2J")
    (path := tmp_path / "games.jsonl").write_text(
        f"{first.to_json()}\n{record_of(TICTACTOE, '', Side.O, Reason.CRASH).to_json()}\n"
    )
    words = run(path, "--number=1", "--time=60").stdout
    assert "O b3  loss in 6" in words
    assert "O: blunders 1" in words
    assert "\x1b" not in words
    last = json.loads(run(path, "--json").stdout)
    assert (last["number"], last["moves"], last["reason"]) == (2, [], "crash")
    assert "its last is 2" in run(path, "--number=3").stderr
    path.write_text(first.to_json().replace('"row": 2, "column": 0', '"row": 1, "column": 1'))
    assert "game 1 of" in run(path).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jsonl"], "cannot read"),
        (["/dev/null"], "has no game"),
        (["games.jsonl", "--moves=a1"], "gives the game"),
        (["--number=2"], "name the file"),
        (["--game=connect4", "--moves=1212121"], "game is over"),
    ],
)
def test_bad_input_gets_one_line(run_command, arguments, cause):
    status, out, err = run_command("analyse", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_ctrl_c_gives_what_is_known():
    screen, terminal = pty.openpty()
    command = [*KINAROW, "analyse", "--game=gomoku", "--time=600", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as process:
        os.close(terminal)
        os.read(screen, 1)  # The line of progress has begun.
        process.send_signal(signal.SIGINT)
        assert len(json.loads(process.stdout.read())["moves"]) == 3
    os.close(screen)
    assert process.returncode == 130


def test_an_estimate_never_reads_as_a_certainty():
    assert [str(Value(score)) for score in (-5000, 0, 5000)] == ["1%", "50%", "99%"]


def test_the_depth_is_no_more_than_the_moves_left():
    with EngineClient() as engine:
        assert 0 < engine.analyse(parse_game("diamond"), 3, 300).depth <= 22

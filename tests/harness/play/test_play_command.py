"""`kinarow play` as a person meets it, against an opponent whose moves are known."""

import os
import re
import signal
import subprocess

import pytest

from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.records import Reason, read_records


@pytest.fixture
def predictable(write_player):
    """It takes the first free square, and repeats what it has heard."""
    return write_player(
        on_move="""
        row = next(number for number, marks in enumerate(turn.board) if "." in marks)
        move = Move(row, turn.board[row].index("."), f"\\x1b[2J[bold]{turn.remark}")
        """
    )


def play(*arguments, typed=""):
    command = [*KINAROW, "play", "--grace=60000", *arguments]
    done = subprocess.run(command, input=typed.encode(), capture_output=True, check=False)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_a_whole_game_with_slips_a_hint_and_an_undo_is_kept(arena, predictable):
    typed = "\ufeffB 2\r\n\nb2\nz9\nwhat\nc1\nundo\nhelp\nsay Hi!\na1 # a corner\nhint\nc3\na2\n"
    status, shown, errors = play(predictable, "--game=tictactoe", "--out=mine.jsonl", typed=typed)
    assert status == 0
    assert [line.split()[-1] for line in errors.splitlines()] == ["X", "board", "a1", "over"]
    assert "Best is c3 (win in 1)" in shown
    assert "plays b3: \\x1b[2J[bold]Hi!" in shown
    assert " 3 O  O [X]\n 2 · [X] · \n 1[X] ·  · \n" in shown
    assert "You win: c3 to a1." in shown
    assert "\x1b" not in shown
    [record] = read_records(arena / "mine.jsonl")
    assert [move.square for move in record.moves] == [(1, 1), (0, 0), (2, 0), (0, 1), (0, 2)]
    assert (record.winner, record.reason, record.players["X"]) == ("X", Reason.LINE, "human")


def test_as_the_second_side_a_loss_can_be_taken_back_and_a_new_game_begun(predictable):
    _, shown, errors = play(
        predictable, "--game=tictactoe", "--side=o", typed="undo\na1\nb1\nundo\nnew\nb2\nq\na1"
    )
    assert errors == "you have made no move to take back\n"
    assert shown.count("wins: a3 to c3.") == 1
    assert shown.endswith("--moves: a3 b2 b3\n")


def test_the_engine_takes_a_level_a_personality_and_columns():
    status, shown, errors = play("--game=connect4", "--level=1", "--personality=sage", typed="4\nA\n")
    assert (status, errors) == (0, "")
    assert "(engine:level=1,personality=sage) is O" in shown
    assert re.search(r"--moves: d1 \w\d a\d \w\d\n$", shown)


@pytest.mark.parametrize(("fault", "words"), [("illegal", "its move was illegal"), ("exit", "it crashed")])
def test_a_forfeit_is_explained_and_can_be_taken_back(arena, fault, words):
    status, shown, _ = play(f"faulty:{fault}@2", "--game=connect4", typed="1\n2\nundo\n3\n")
    assert status == 0
    assert shown.count(f"forfeits, as {words}") == 1
    assert shown.count(" plays ") == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["random", "--level=2"], 2, "for the engine"),
        (["--personality=nobody"], 2, "nobody"),
        (["--game=1x3:3"], 2, "nobody can win"),
        (["--game=connect4", "--moves=1212121"], 2, "game is over"),
        (["--out=no/such/folder"], 2, "cannot write"),
        (["--port=8000"], 2, "go with --web"),
        (["cmd:false"], 1, "cannot play (crash)"),
    ],
)
def test_a_game_that_cannot_begin_gets_one_line(arena, arguments, status, cause):
    done = play(*arguments)
    assert (done[0], done[1], done[2].count("\n")) == (status, "", 1)
    assert cause in done[2]


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_reaches_all_of_a_large_board(arena, pseudo_terminal, no_colour):
    terminal, read_screen = pseudo_terminal
    settings = os.environ | {"TERM": "xterm", "COLUMNS": "30", "LINES": "10", "NO_COLOR": no_colour}
    command = [*KINAROW, "play", "random", "--game=64x64:5"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=terminal, env=settings) as process:
        process.stdin.write(b"view a1\nview BL 64\n")
        process.stdin.close()
        shown = read_screen().decode()
    assert ("\x1b[1;31m" in shown) == (not no_colour)
    plain = re.sub(r"\x1b\[[\d;?]*\w", "", shown)
    assert "a  b  c" in plain
    assert re.search(r"64 ·.*bk bl", plain, re.DOTALL)
    assert max(map(len, plain.splitlines())) <= 30


def test_ctrl_c_leaves_the_moves_and_nothing_running(arena):
    pipe, command = subprocess.PIPE, [*KINAROW, "play", "random", "--grace=60000"]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        print("c3", file=process.stdin, flush=True)
        next(line for line in process.stdout if " plays " in line)
        process.send_signal(signal.SIGINT)
        assert "--moves: c3 " in process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (130, "")

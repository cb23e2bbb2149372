"""A folder of submissions, as an instructor might get it."""

from pathlib import Path

from kinarow.harness.records import Reason

PLAYER = """\
import random
{on_load}

def prepare(start, k, side, opponent):
    pass

def introduce():
    return "I play any square that is free."

def nickname():
    return "Lucky"

def makeMove(state, remark, seconds):
    board, side = state
    i, j = random.choice([(i, j) for i, row in enumerate(board) for j, mark in enumerate(row) if mark == " "])
    board[i][j] = side
    {on_move}
    return [[[i, j], [board, "O" if side == "X" else "X"]], f"Row {{i}}, I think."]
"""

FAULTS = (
    ("print 'Python 2'", "", Reason.CRASH),
    ("", "1 / 0", Reason.CRASH),
    ("", "while True: pass", Reason.TIMEOUT),
    ("", "board[i][j] = ' '", Reason.ILLEGAL),
    ("", "import os; os._exit(3)", Reason.CRASH),
    ("import time; time.sleep(1000)", "", Reason.TIMEOUT),
)


def write_player(file: Path, on_load: str = "", on_move: str = "") -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(PLAYER.format(on_load=on_load, on_move=on_move))


def write_class(folder: Path, players: int, faulty: int) -> dict[str, Reason]:
    """Half are files, and half are folders with a helper. Gives how each faulty one loses, by its path."""
    verdicts = {}
    for number in range(players):
        file = folder / (f"Zoë Müller {number}/player.py" if number % 2 else f"student{number}.py")
        if number < faulty:
            on_load, on_move, verdicts[str(file)] = FAULTS[number % len(FAULTS)]
            write_player(file, on_load, on_move)
        elif number % 2:
            write_player(file, "import helper")
            file.with_name("helper.py").write_text(f"NUMBER = {number}\n")
        else:
            write_player(file)
    return verdicts

"""The texts of players that move at once, one for each dialect that can be hosted."""

# Each game is new, so that neither referee gains by repeats.
BRAIN = """
import random, sys

SQUARES = [f"{x},{y}" for y in range(15) for x in range(15)]
for line in sys.stdin:
    command, _, square = line.strip().partition(" ")
    if command == "INFO":
        continue
    if command in ("TURN", "BEGIN", "DONE"):
        free.pop(square, None)
        print(free.popitem()[0], flush=True)
    elif command == "START":
        free = dict.fromkeys(random.sample(SQUARES, len(SQUARES)))
        print("OK", flush=True)
    elif command == "ABOUT":
        print('name="Instant"', flush=True)
    elif command == "END":
        break
    else:
        free.pop(command.rpartition(",")[0], None)
"""

_FIRST_FREE = """
def after(board, side):
    row = next(row for row, marks in enumerate(board) if " " in marks)
    column = board[row].index(" ")
    board[row][column] = side
    return (row, column), "XO"[side == "X"]
"""

FILES = {
    "uw2009": _FIRST_FREE
    + """
def prepare(k, rows, columns, ms, is_x, debugging): return "OK"

def makeGoodMove(state):
    side, board = state
    return [[after(board, side)[1], board], ""]
""",
    "uw2013": _FIRST_FREE
    + """
def prepare(start, k, side, opponent): pass

def makeMove(state, remark, seconds):
    move, side = after(*state)
    return [[move, [state[0], side]], ""]
""",
    "uw2024": _FIRST_FREE
    + """
from agent_base import KAgent

class OurAgent(KAgent):
    def __init__(self, twin=False): self.nickname = "Instant"

    def prepare(self, *arguments): return "OK"

    def make_move(self, state, remark, seconds):
        move, state.whose_move = after(state.board, state.whose_move)
        return [[move, state], ""]
""",
    "brown": """
def alpha_beta(asp):
    return min(asp.get_available_actions(asp.get_start_state()))
""",
    "connectx": """
import random

def agent(observation, configuration):
    return random.choice([column for column in range(configuration.columns) if not observation.board[column]])
""",
}

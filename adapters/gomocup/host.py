"""`python -m kinarow.adapters.gomocup.host COMMAND...`: a Gomocup brain as a protocol speaker."""

import os
import re
import sys
import time
from functools import cached_property
from itertools import zip_longest

from kinarow.adapters.gomocup.host_pipe import BrainError, BrainPipe
from kinarow.protocol.codec import ProtocolError
from kinarow.protocol.introductions import MAX_NICKNAME, PROTOCOL_VERSION, Introduce, Introduction
from kinarow.protocol.messages import Move, Prepare, Readiness, Turn
from kinarow.protocol.rules import EMPTY, FORBIDDEN, Board, Side, empty_board, with_mark
from kinarow.protocol.serving import Player, receive, serve

K = 5
UNLIMITED_MS = 2**31 - 1
MEMORY_BYTES = 350 * 2**20  # Brains size their tables by this; it is what the tournament gives.
# Some brains stay silent on a command that they do not know.
ABOUT_SECONDS = 1
SILENCE_SECONDS = 3
TRIAL_MS = 100
# These drop a command that comes too soon after their move, as one does on a busy machine.
SLOW_TO_LISTEN = ("Rapfi",)
KNOCK_SECONDS = 0.002

_MOVE = re.compile(r"(SUGGEST\s+)?(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})", re.IGNORECASE)
_ABOUT_FIELD = re.compile(r'(\w+)\s*=\s*"([^"]*)"')


class Declined(BrainError):
    """The brain cannot play this game."""


class BrainHost(Player):
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._size = (0, 0)
        self._board: Board = ()
        """What the brain has on its board."""
        self._budget_ms: int | None = None
        self._slow_to_listen = False

    @cached_property
    def _brain(self) -> BrainPipe:
        return BrainPipe(self._command)

    def close(self) -> None:
        if "_brain" in vars(self):
            self._brain.close()

    def introduce(self, request: Introduce) -> Introduction:
        self._brain.send("ABOUT")
        deadline, about = time.monotonic() + ABOUT_SECONDS, ""
        # A banner may come first, and old brains answer in free text.
        while not _ABOUT_FIELD.search(about) and (line := self._brain.receive(deadline)):
            if line.upper().startswith(("UNKNOWN", "ERROR")):
                break
            about = line
        fields = {key.lower(): value for key, value in _ABOUT_FIELD.findall(about)}
        name = fields.get("name") or os.path.basename(self._command[0]).removeprefix("pbrain-")
        self._slow_to_listen = name in SLOW_TO_LISTEN
        full_name = f"{name} {fields.get('version', '')}".strip()
        return Introduction(
            PROTOCOL_VERSION, full_name, name[:MAX_NICKNAME], fields.get("author", ""), about or full_name
        )

    def prepare(self, game: Prepare) -> Readiness:
        if game.gravity or game.k != K:
            return Readiness(False, "the Gomocup protocol has only five in a row, without gravity")
        self._size = (len(game.board), len(game.board[0]))
        try:
            if FORBIDDEN in "".join(game.board) and min(self._size) >= K:
                self._try_a_forbidden_square()
            self._start(game.budget_ms)
        except Declined as refusal:
            return Readiness(False, str(refusal))
        return Readiness(True)

    def move(self, turn: Turn) -> Move:
        if not self._board:
            raise ProtocolError("`move` came before `prepare`")
        question = _next_step(self._board, turn.board, turn.side)
        if question is None:
            if "".join(self._board).strip(EMPTY):
                self._start(turn.budget_ms)  # Some brains add BOARD's stones to those that they have.
            question = _whole_board(turn.board, turn.side)
        self._brain.send(*self._time_limit(turn.budget_ms), *question)
        move = self._await_move()
        board = turn.board
        self._board = (
            with_mark(board, move.row, move.column, turn.side) if 0 <= move.row < len(board) else board
        )
        return move

    def _start(self, budget_ms: int) -> None:
        rows, columns = self._size
        command = f"START {rows}" if rows == columns else f"RECTSTART {columns},{rows}"
        optional = rows != columns
        # Before START, so that its OK shows that the tables are made: the first move must not pay for them.
        self._brain.send("INFO rule 0", f"INFO max_memory {MEMORY_BYTES}", command)
        deadline = time.monotonic() + SILENCE_SECONDS if optional else None
        while not (line := self._brain.receive(deadline) or "").upper().startswith("OK"):
            if not line:
                raise Declined(f"the brain does not answer {command}")
            if line.upper().startswith(("ERROR", "UNKNOWN") if optional else "ERROR"):
                raise Declined(f"the brain answers {command} with {line:.200}")
        self._board, self._budget_ms = empty_board(rows, columns), None
        self._brain.send(
            "INFO game_type 1",
            "INFO timeout_match 0",
            f"INFO time_left {UNLIMITED_MS}",
            *self._time_limit(budget_ms),
        )

    def _time_limit(self, budget_ms: int) -> list[str]:
        told, self._budget_ms = self._budget_ms, budget_ms
        return [] if told == budget_ms else [f"INFO timeout_turn {budget_ms}"]

    def _await_move(self, deadline: float | None = None) -> Move:
        while line := self._brain.receive(deadline):
            if found := _MOVE.fullmatch(line):
                if not found[1]:
                    if self._slow_to_listen:
                        self._knock()
                    return Move(int(found[3]), int(found[2]))
                self._brain.send(f"PLAY {found[2]},{found[3]}")
            elif line.upper().startswith("ERROR"):
                raise BrainError(f"the brain says {line:.200}")
            elif not _ABOUT_FIELD.match(line):
                print(line, file=sys.stderr)
        raise BrainError("the brain does not answer")

    def _knock(self) -> None:
        """Repeats a harmless question until the brain hears it."""
        self._brain.send("ABOUT")
        while not self._brain.receive(time.monotonic() + KNOCK_SECONDS):
            self._brain.send("ABOUT")

    def _try_a_forbidden_square(self) -> None:
        """Offers a win on a forbidden square: a brain that takes it would forfeit by no fault of its own."""
        rows, columns = self._size
        top = [row.ljust(columns, EMPTY) for row in ("XXXX-", ".....", "O.O..", ".....", "O.O..")]
        self._start(TRIAL_MS)
        self._brain.send(*_whole_board((*top, *[EMPTY * columns] * (rows - K)), Side.X))
        try:
            move = self._await_move(time.monotonic() + SILENCE_SECONDS)
        except BrainError as error:
            raise Declined(f"on a board with a forbidden square, {error}") from None
        if move.square == (0, top[0].index(FORBIDDEN)):
            raise Declined("the brain plays on forbidden squares")


def _next_step(known: Board, board: Board, side: Side) -> list[str] | None:
    """BEGIN or TURN, if one of them brings the brain from the board that it knows to this one."""
    old, new = "".join(known), "".join(board)
    if old == new:
        return None if new.strip(EMPTY) else ["BEGIN"]
    # As numbers, the two differ first at the top bit of their exclusive or.
    differences = int.from_bytes(old.encode()) ^ int.from_bytes(new.encode())
    first = len(new) - (differences.bit_length() + 7) // 8
    if not new.startswith(side.opponent, first) or old != new[:first] + EMPTY + new[first + 1 :]:
        return None
    y, x = divmod(first, len(board[0]))
    return [f"TURN {x},{y}"]


def _whole_board(board: Board, side: Side) -> list[str]:
    """BOARD, in an order in which the stones could have been played: some brains go by that alone."""
    own, others, forbidden = (
        [
            f"{x},{y},{field}"
            for y, marks in enumerate(board)
            for x, mark in enumerate(marks)
            if mark == wanted
        ]
        for field, wanted in enumerate((side, side.opponent, FORBIDDEN), 1)
    )
    last_first = [stone for pair in zip_longest(others, own) for stone in pair if stone]
    return ["BOARD", *reversed(last_first), *forbidden, "DONE"]


def main(command: list[str]) -> None:
    if not command:
        sys.exit("usage: python -m kinarow.adapters.gomocup.host COMMAND...")
    host = BrainHost(command)
    try:
        serve(host, receive(0))
    finally:
        host.close()


if __name__ == "__main__":
    main(sys.argv[1:])

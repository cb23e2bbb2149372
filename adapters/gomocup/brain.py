"""The engine as a Gomocup brain: a manager's commands on stdin, a line of reply each on stdout."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
lazy from importlib.metadata import version

from kinarow.adapters.engine_process import EngineError, EngineProcess
from kinarow.adapters.gomocup.brain_limits import SMALL_TABLES, Limits
from kinarow.protocol.messages import Move, Prepare, Turn
from kinarow.protocol.rules import EMPTY, FORBIDDEN, Position, RuleError, Side, Square, empty_board

K = 5
MAX_LINE = 4096
OWN, OPPONENT = "1", "2"
USAGE = """usage: kinarow gomocup [NAME=VALUE,...]

A Gomocup brain on stdin and stdout, for a manager to run; pbrain-kinarow is the same program.
It takes the engine's options (docs/engine.md). docs/gomocup.md lists the commands."""


class Brain:
    """A game in progress. A RuleError is the manager's mistake, and leaves the game as it was."""

    def __init__(self, engine: EngineProcess) -> None:
        self._engine = engine
        self._identity = engine.introduce()
        self._limits = Limits()
        self._start: Position | None = None
        self._stones: dict[Square, str] = {}
        self._spent_ms = 0.0

    def answer(self, line: str, following: Iterator[str]) -> str | None:
        """The reply to a command, if it has one. A command of several lines reads on in `following`."""
        command, _, rest = line.partition(" ")
        started = time.monotonic()
        match command.upper():
            case "INFO":
                self._note(rest)
                return None
            case "START":
                [size] = _numbers(rest, "SIZE")
                return self._new_game(size, size)
            case "RECTSTART":
                width, height = _numbers(rest, "WIDTH,HEIGHT")
                return self._new_game(height, width)
            case "RESTART":
                return self._new_game(self._empty.rows, self._empty.columns)
            case "BEGIN":
                return self._move(self._stones, started)
            case "TURN":
                x, y = _numbers(rest, "X,Y")
                square = self._square(x, y, taken=self._stones)
                return self._move({**self._stones, square: OPPONENT}, started)
            case "BOARD":
                return self._move(self._read_stones(_until_done(following)), started)
            case "TAKEBACK":
                x, y = _numbers(rest, "X,Y")
                if not self._stones.pop(Square(y, x), None):
                    raise RuleError(f"there is no stone at {rest}")
                return "OK"
            case "ABOUT":
                author = self._identity.author.replace('"', "'")
                return f'name="kinarow", version="{version("kinarow")}", author="{author}"'
            case "SWAP2BOARD":
                _until_done(following)
        return f"UNKNOWN {command!r:.40} is not a command of this brain"

    @property
    def _empty(self) -> Position:
        if self._start is None:
            raise RuleError("there is no board yet: send START first")
        return self._start

    def _note(self, text: str) -> None:
        """INFO is never answered, not even if it is wrong: the manager is not listening."""
        key, _, value = text.lower().partition(" ")
        if key in vars(self._limits) and re.fullmatch(r"-?[0-9]{1,20}", value):
            setattr(self._limits, key, int(value))

    def _new_game(self, rows: int, columns: int) -> str:
        self._start = start = Position(empty_board(rows, columns), K)
        self._stones = {}
        if self._spent_ms:
            self._spent_ms, self._limits.time_left = 0, None
        seed = int.from_bytes(os.urandom(4))
        with suppress(EngineError):  # Each move tries the engine again, and can do without it.
            self._engine.prepare(Prepare(start.board, K, False, Side.X, 1000, seed))
        return "OK"

    def _read_stones(self, lines: list[str]) -> dict[Square, str]:
        stones: dict[Square, str] = {}
        for line in lines:
            x, y, field = _numbers(line, "X,Y,FIELD")
            if field not in (1, 2, 3):
                raise RuleError(f"a field is 1 (own), 2 (the opponent's) or 3 (blocked), not {field}")
            stones[self._square(x, y, taken=stones)] = str(field)
        return stones

    def _square(self, x: int, y: int, taken: dict[Square, str]) -> Square:
        if (square := Square(y, x)) not in self._empty:
            raise RuleError(f"{x},{y} is off the board")
        if square in taken:
            raise RuleError(f"{x},{y} is taken")
        return square

    def _move(self, stones: dict[Square, str], started: float) -> str:
        if reason := self._limits.why_unplayable():
            raise RuleError(reason)
        position = _position(self._empty, stones)
        free = position.rows * position.columns - len(stones)
        think_ms, limit_ms = self._limits.allowance(self._spent_ms, free)
        move = self._engine.move(Turn(position.board, position.side, int(limit_ms)), started, think_ms)
        self._stones = {**stones, move.square: OWN}
        self._spent_ms += (spent_ms := (time.monotonic() - started) * 1000)
        if self._limits.time_left is not None:
            self._limits.time_left -= int(spent_ms)
        return f"{_message(move)}{move.column},{move.row}"


def _position(empty: Position, stones: dict[Square, str]) -> Position:
    fields = list(stones.values())
    side = Side.O if fields.count(OPPONENT) > fields.count(OWN) else Side.X
    marks = {OWN: side.value, OPPONENT: side.opponent.value}
    rows = [[EMPTY] * empty.columns for _ in empty.board]
    for (row, column), field in stones.items():
        rows[row][column] = marks.get(field, FORBIDDEN)
    return Position(tuple(map("".join, rows)), K, side=side)


def _message(move: Move) -> str:
    if not move.info:
        return ""
    words = f" | {move.utterance}" if move.utterance else ""
    if move.info.score is None:  # A low level's move may come from no search.
        return f"MESSAGE {move.utterance}\n" if move.utterance else ""
    return f"MESSAGE depth {move.info.depth} | eval {move.info.score} | nodes {move.info.nodes}{words}\n"


def _numbers(text: str, form: str) -> list[int]:
    if not re.fullmatch(" ?, ?".join([r"(-?[0-9]{1,9})"] * len(form.split(","))), text):
        raise RuleError(f"expected {form}, not {text!r:.40}")
    return [int(number) for number in text.split(",")]


def _until_done(lines: Iterator[str]) -> list[str]:
    found: list[str] = []
    for line in lines:
        if line.upper() == "DONE":
            return found
        found.append(line)
    raise EOFError


def _commands() -> Iterator[str]:
    """The lines before END, with their spacing made plain."""
    with open(0, encoding="utf-8-sig", errors="replace", closefd=False) as stdin:
        lines = (" ".join(line[:MAX_LINE].split()) for line in stdin)
        yield from takewhile(lambda line: line.upper() != "END", filter(None, lines))


def main(arguments: list[str]) -> int:
    if {"-h", "--help"} & {*arguments}:
        print(USAGE)
        return 0
    with EngineProcess(",".join([SMALL_TABLES, *arguments])) as engine:
        try:
            brain = Brain(engine)
        except EngineError as error:
            print(f"kinarow: {error}", file=sys.stderr)
            return 2
        commands = _commands()
        for line in commands:
            try:
                reply = brain.answer(line, commands)
            except RuleError as error:
                reply = f"ERROR {error}"
            except EOFError:
                break
            if reply:
                os.write(1, f"{reply}\n".encode("ascii", "replace"))
    return 0


def run() -> int:
    """`pbrain-kinarow`"""
    try:
        return main(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 1

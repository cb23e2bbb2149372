"""What a person at the terminal sees of a duel, and how a line is read from them."""

import io
import sys
from contextlib import AbstractContextManager, nullcontext, suppress

from rich.console import Console
from rich.text import Text

from kinarow.harness.analysis.values import Assessment
from kinarow.harness.play.duel import Duel
from kinarow.harness.records import PlayedMove, Reason
from kinarow.harness.views.board import COLOURS, draw_board, visible_part
from kinarow.harness.words import printable
from kinarow.protocol.notation import column_name, square_name
from kinarow.protocol.rules import Side, Square

_LINES_BESIDE_THE_BOARD = 5
_NO_LIMIT = 1000
_COMMANDS = """\
  undo         take back your last move and the reply
  hint         the engine's best moves for you
  say WORDS    speak to your opponent, with your next move
  view SQUARE  draw the board again, around that square if it is too large for the screen
  new          start again
  quit"""
_FORFEITS = {
    Reason.TIMEOUT: "it ran out of time (--budget gives it more)",
    Reason.ILLEGAL: "its move was illegal",
    Reason.CRASH: "it crashed",
    Reason.PROTOCOL: "it broke the protocol",
    Reason.DECLINED: "it declined the game",
}


class Screen:
    """Everything goes to stdout, but for complaints about what was typed."""

    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=not sys.stdout.isatty())
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        if sys.stdin.isatty() and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  # Gives `input` its editing keys.

    def ask(self, prompt: str) -> str | None:
        """None at the end of input. A piped line is shown as if it had been typed."""
        try:
            line = input(prompt)
        except EOFError:
            print()
            return None
        if not sys.stdin.isatty():
            print(printable(line.strip()))
        return line

    def tell(self, text: str, style: str = "") -> None:
        self._console.print(Text(text, style))

    def complain(self, text: str) -> None:
        print(printable(text), file=sys.stderr)

    def waiting(self, text: str) -> AbstractContextManager[object]:
        return self._console.status(Text(text, "dim")) if self._console.is_terminal else nullcontext()

    def welcome(self, duel: Duel) -> None:
        assert duel.greeting
        start, other = duel.start, duel.side.opponent
        rule = f"{start.k} in a row wins{', and stones fall' * start.gravity}."
        against = f"{_nickname(duel)} ({printable(duel.opponent.spec.name)})"
        self._console.print(
            Text.assemble("You are ", _mark(duel.side), f"; {against} is ", _mark(other), f". {rule}")
        )
        if introduction := printable(duel.greeting.introduction):
            self.tell(introduction, "italic")
        self.tell(f"{_how_to_move(duel)}, or undo, hint, help or quit.", "dim")

    def help(self, duel: Duel) -> None:
        self.tell(f"{_how_to_move(duel)}, or:\n{_COMMANDS}")

    def board(self, duel: Duel, centre: Square | None = None) -> None:
        console, position = self._console, duel.position
        width, height = console.width, console.height - _LINES_BESIDE_THE_BOARD
        if not sys.stdout.isatty():
            width = height = _NO_LIMIT
        lines = draw_board(position, duel.last, width, height, centre, roomy=True)
        console.print(Text("\n").join([Text(), *lines, Text()]))
        rows, columns = visible_part(position, width, height, centre or duel.last)
        if (len(rows), len(columns)) != (position.rows, position.columns):
            corner = square_name(Square(0, position.columns - 1), position.rows)
            self.tell(
                f"Only part of the board fits. It runs from a1 to {corner}: view SQUARE shows the rest.",
                "dim",
            )

    def reply(self, duel: Duel, move: PlayedMove) -> None:
        square = Text(square_name(move.square, duel.position.rows), f"bold {COLOURS[move.side]}")
        words = Text.assemble(": ", (printable(move.utterance), "italic")) if move.utterance else "."
        self._console.print(Text.assemble(f"{_nickname(duel)} plays ", square, words))

    def verdict(self, duel: Duel) -> None:
        assert duel.verdict
        winner, reason, detail = duel.verdict
        if reason is Reason.DRAW:
            words = f"A draw: {detail}."
        elif reason is Reason.LINE:
            words = f"{'You win' if winner is duel.side else f'{_nickname(duel)} wins'}: {detail}."
        else:
            words = f"You win: {_nickname(duel)} forfeits, as {_FORFEITS[reason]}: {printable(detail)}"
        self.tell(words, "bold")

    def hint(self, found: Assessment) -> None:
        best, *others = (f"{move.name} ({move.value})" for move in found.moves)
        self.tell(f"Best is {best}{'; then ' * bool(others)}{', '.join(others)}.")


def _nickname(duel: Duel) -> str:
    return printable((duel.greeting and duel.greeting.nickname.strip()) or duel.opponent.spec.name)


def _mark(side: Side) -> Text:
    return Text(side, f"bold {COLOURS[side]}")


def _how_to_move(duel: Duel) -> str:
    position = duel.position
    moves = position.legal_moves() or duel.start.legal_moves()
    example = min(
        moves, key=lambda move: abs(move.row - position.rows // 2) + abs(move.column - position.columns // 2)
    )
    if position.gravity:
        return f"Type a column, such as {column_name(example.column)} or {example.column + 1}"
    return f"Type a square, such as {square_name(example, position.rows)}"

"""Squares, moves and games as people type them."""

import re
from string import ascii_lowercase

from kinarow.protocol.rules import Position, RuleError, Side, Square, empty_board

DEFAULT_GAME = "diamond"
NAMED_GAMES = {
    "diamond": Position(("--..--", "-....-", "......", "-....-", "--..--"), 4),
    "tictactoe": Position(empty_board(3, 3), 3),
    "connect4": Position(empty_board(6, 7), 4, gravity=True),
    "gomoku": Position(empty_board(15, 15), 5),
    "fiar": Position(("-.....-", *empty_board(5, 7), "-.....-"), 5),
    "cassini": Position(
        ("........", ".O......", "...--...", "..----..", "...--...", "........", "......O."), 5
    ),
}

_COLUMN_NAMES = [first + second for first in ("", "a", "b") for second in ascii_lowercase]
_SQUARE = r"([a-z]{1,2})\s*([0-9]{1,3})"


def column_name(column: int) -> str:
    """`a` to `z`, then `aa`, `ab` and so on, as in a spreadsheet."""
    return _COLUMN_NAMES[column]


def square_name(square: Square, rows: int) -> str:
    """Column letter, then row number from the bottom."""
    return f"{column_name(square.column)}{rows - square.row}"


def parse_game(text: str) -> Position:
    """The start of a named game, `ROWSxCOLUMNS:K` or `ROWSxCOLUMNS:K:gravity`."""
    spec = text.strip().lower()
    if spec in NAMED_GAMES:
        return NAMED_GAMES[spec]
    if not (found := re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9}):([0-9]{1,9})(:gravity)?", spec)):
        raise RuleError(
            f"unknown game {text!r}: use ROWSxCOLUMNS:K, ROWSxCOLUMNS:K:gravity, or {', '.join(NAMED_GAMES)}"
        )
    rows, columns, k = map(int, found.groups()[:3])
    return Position(empty_board(rows, columns), k, gravity=bool(found[4]))


def parse_move(text: str, position: Position) -> Square:
    """A legal move: `h8` or `H 8`; with gravity also a column alone, by letter or by number from 1."""
    typed = text.strip().lower()
    if position.gravity and re.fullmatch(r"[a-z]{1,2}|[0-9]{1,3}", typed):
        column = int(typed) - 1 if typed.isdigit() else _column(typed)
        if not 0 <= column < position.columns:
            raise RuleError(f"there is no column {typed}: the board has {position.columns}")
        if (landing := position.landing(column)) is None:
            raise RuleError(f"column {typed} is full")
        return landing
    if position.gravity and not re.fullmatch(_SQUARE, typed):
        raise RuleError(f"{text.strip()!r} is not a column: give a number from 1 to {position.columns}")
    if fault := position.why_illegal(square := parse_square(text, position)):
        raise RuleError(f"{square_name(square, position.rows)} {fault}")
    return square


def parse_square(text: str, position: Position) -> Square:
    """Any square of the board: `h8` or `H 8`."""
    if not (found := re.fullmatch(_SQUARE, text.strip().lower())):
        raise RuleError(
            f"{text.strip()!r} is not a square: give a column letter and a row number, such as a1"
        )
    if (square := Square(position.rows - int(found[2]), _column(found[1]))) not in position:
        raise RuleError(f"{found[1]}{found[2]} {position.why_illegal(square)}")
    return square


def play_moves(position: Position, text: str) -> Position:
    """The position after `h8 i9`, `h8i9` or, with gravity, columns from 1 (`4453`)."""
    # Past nine columns a run of digits is one number, so such columns need separators.
    digits = "[0-9]" if position.gravity and position.columns <= 9 else "[0-9]+"
    won, stones = False, max(map("".join(position.board).count, Side))
    for number, found in enumerate(re.finditer(rf"{_SQUARE}|{digits}|[^\s,;]+", text.lower()), 1):
        if won:
            raise RuleError(f"move {number}: {position.side.opponent} has already won")
        try:
            square = parse_move(found[0], position)
        except RuleError as error:
            raise RuleError(f"move {number}: {error}") from None
        position = position.play(square)
        won = stones + (number + 1) // 2 >= position.k and bool(position.line_through(square))
    return position


def _column(name: str) -> int:
    return _COLUMN_NAMES.index(name) if name in _COLUMN_NAMES else len(_COLUMN_NAMES)

"""Reads a board as people save or type it."""

import re

from kinarow.protocol.rules import EMPTY, MARKS, Board, RuleError, Side

_SEPARATOR = re.compile(r"[,;|\t]")
_TURN = re.compile(r"\b([XO]) (?:IS )?TO (?:MOVE|PLAY)\b.*")


def parse_board(text: str) -> tuple[Board, Side]:
    """The board in a text, and the side to move: X, unless a state list names O or it says "O to move".

    Letter case, separators between squares, blank lines, comments, code fences and titles make no difference.
    """
    turn = _TURN.search(text := text.upper())
    lines = [re.sub("#.*|```.*", "", _TURN.sub("", line)) for line in text.splitlines()]
    board, side = _parse_lines(lines)
    return board, Side(turn[1]) if turn else side


def _parse_lines(lines: list[str]) -> tuple[Board, Side]:
    if re.search(r"\[\s*['\"]", uncommented := "\n".join(lines)):
        return _parse_lists(uncommented)
    # Between separators a blank is a square only where nothing else stands for an empty one.
    blank = "" if any(EMPTY in line for line in lines if not _is_title(line)) else EMPTY
    rows: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line.strip(" ") or (not rows and _is_title(line)):
            continue
        cells = ["".join(cell.replace('"', "").split()) for cell in _SEPARATOR.split(line)]
        if not (row := "".join(cell or blank for cell in cells)):
            continue
        if stray := row.strip(MARKS):
            raise RuleError(f"line {number} has {stray[0]!r}; a square is . (empty), - (forbidden), X or O")
        if rows and len(row) != len(rows[0]):
            raise RuleError(
                f"line {number} has {len(row)} squares, but the first row has {len(rows[0])}"
                " (write an empty square as a dot)"
            )
        rows.append(row)
    if not rows:
        raise RuleError("no board found: write a line a row, of only . (empty), - (forbidden), X and O")
    return tuple(rows), Side.X


def _is_title(line: str) -> bool:
    """Mostly words: a first row with a slip in it must be reported, not skipped."""
    strays = sum(letter.isalnum() and letter not in MARKS for letter in line)
    return strays > sum(letter in MARKS for letter in line)


def _parse_lists(text: str) -> tuple[Board, Side]:
    """The classes' notation: a list of lists with ' ' for empty, perhaps in a state beside the side."""
    innermost = r"\[([^\[\]]*)\]"
    quoted = r"['\"]([^'\"]*)['\"]"
    rows = [re.findall(quoted, row) for row in re.findall(innermost, text)]
    if len(rows) == 1 and any(len(cell) > 1 for cell in rows[0]):
        rows = [list(cell) for cell in rows[0]]  # One string a row, as in a game record.
    sides = set(re.findall(quoted, re.sub(innermost, "", text)))
    board = tuple("".join(cell.replace(" ", EMPTY) or EMPTY for cell in row) for row in rows)
    return board, Side.O if Side.O in sides else Side.X

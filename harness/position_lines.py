"""Reads files of one position a line, as people save or type them: openings, and positions to solve."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import batched

from kinarow.protocol.board_text import parse_board
from kinarow.protocol.notation import play_moves, square_name
from kinarow.protocol.rules import Position, RuleError, Square

# A spreadsheet's `#REF!` or `#N/A` is a lost move, not a comment.
_COMMENT = re.compile(r"```.*|#(?!(?:REF|VALUE|NUM|NULL|DIV/0)!|NAME\?|N/A).*")
_NESTED_LISTS = re.compile(r"\[\s*\[")


def position_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that holds a position, with its number: not blank ones, comments, code fences or titles."""
    has_begun = False
    for number, line in enumerate(lines, 1):
        text = _COMMENT.sub("", line).strip()
        if _NESTED_LISTS.search(text):
            has_begun = True
        else:
            text = re.sub(r"""["'\[\]]""", " ", text).replace("\N{MINUS SIGN}", "-")
            text = " ".join(text.split()).strip(",; ")
        if text and (has_begun := has_begun or not _is_title(text.lower())):
            yield number, text


def parse_position(text: str, start: Position) -> Position:
    """Squares, columns with gravity, offsets from the centre, or a whole board as a class's list of lists."""
    if _NESTED_LISTS.search(text):
        return _whole_board(text, start)
    return play_moves(start, text if start.gravity else _as_squares(text.lower(), start))


def _is_title(line: str) -> bool:
    """Words, and no moves: a first position with a slip in it must be reported, not skipped."""
    in_words = sum(map(len, re.findall(r"[^\W\d]{3,}", line)))
    has_moves = re.search(r"^(?:[a-z]{1,2}[0-9]|#)|[0-9](?:[,; ]+-?[0-9]+){2}", line)
    return in_words > sum(map(str.isdigit, line)) and not has_moves


def _whole_board(text: str, start: Position) -> Position:
    board, side = parse_board(text)
    position = replace(start, board=board, side=side)
    size, wanted = (f"{each.rows}x{each.columns}" for each in (position, start))
    if size != wanted:
        raise RuleError(f"this board is {size}, and the game's is {wanted}")
    return position


def _as_squares(moves: str, start: Position) -> str:
    """Gomocup's offsets, `x,y` from the centre with y downwards, as squares. Other text is unchanged."""
    if re.search(r"[a-z]", moves):
        return moves
    numbers = re.split(r"[,;\s]+", moves)
    if len(numbers) % 2 or not all(re.fullmatch(r"[-+]?[0-9]{1,3}", number) for number in numbers):
        raise RuleError(
            "write squares, such as h8 i9, or pairs of offsets from the centre, such as 0,0, -1,2"
        )
    names = []
    for x, y in batched(map(int, numbers), 2, strict=True):
        if (square := Square(start.rows // 2 + y, start.columns // 2 + x)) not in start:
            raise RuleError(f"the offset {x},{y} is off the {start.rows}x{start.columns} board")
        names.append(square_name(square, start.rows))
    return " ".join(names)

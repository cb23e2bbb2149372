"""A board as lines of coloured text for a terminal."""

lazy from rich.text import Text

from kinarow.protocol.notation import column_name
from kinarow.protocol.rules import EMPTY, FORBIDDEN, Position, Side, Square

COLOURS = {Side.X: "red", Side.O: "cyan"}

_NUMBER_WIDTH = 2
_ONE_LETTER_COLUMNS = 26


def draw_board(
    position: Position,
    last: Square | None,
    width: int,
    height: int,
    centre: Square | None = None,
    roomy: bool = False,
) -> list[Text]:
    """As much as fits around `centre`, or else the last move, which is marked, as is the line that it made.

    `roomy` spreads the squares if they all fit so, and then the marks show without colour too.
    """
    cell = _cell_width(position, width, roomy)
    rows, columns = visible_part(position, width, height, centre or last)
    marked = {last, *position.line_through(last)} if last else set()
    lines = []
    for row in rows:
        line = Text.assemble((f"{position.rows - row:>{_NUMBER_WIDTH}}", "dim"))
        for column in columns:
            mark = position[row, column]
            before, after = ("[", "]") if (row, column) in marked and cell > 2 else (" ", " " * (cell - 2))
            line.append(before)
            if mark in (EMPTY, FORBIDDEN):
                line.append("\N{MIDDLE DOT}" if mark == EMPTY else " ")
            else:
                line.append(mark, f"bold {COLOURS[Side(mark)]}{' reverse' * ((row, column) in marked)}")
            line.append(after)
        lines.append(line)
    names = "".join(column_name(column).rjust(2).ljust(cell) for column in columns)
    return [*lines, Text(" " * _NUMBER_WIDTH + names, "dim")]


def visible_part(position: Position, width: int, height: int, centre: Square | None) -> tuple[range, range]:
    """The rows and the columns that are drawn."""
    row, column = centre or (position.rows // 2, position.columns // 2)
    room = (width - _NUMBER_WIDTH) // _cell_width(position, width, roomy=False)
    return _window(position.rows, height - 1, row), _window(position.columns, room, column)


def _cell_width(position: Position, width: int, roomy: bool) -> int:
    fits = _NUMBER_WIDTH + 3 * position.columns <= width
    return 3 if (roomy and fits) or position.columns > _ONE_LETTER_COLUMNS else 2


def _window(size: int, room: int, centre: int) -> range:
    room = min(size, max(room, 3))
    first = min(max(centre - room // 2, 0), size - room)
    return range(first, first + room)

import pytest

from kinarow.protocol.board_text import parse_board
from kinarow.protocol.rules import RuleError, Side

BOARD = ("-..X", ".O..", "...-")


@pytest.mark.parametrize(
    "text",
    [
        "-..X\n.O..\n...-\n",
        "-..x\r\n.o..\r\n\r\n...-",
        "  - . . X\n  . O . .\n  . . . -  \n",
        "My board no. 2\n\n-..X\n.O..  # O's corner\n...-\n",
        "# a comment\n-,.,.,X\n.,O,.,.\n.,.,.,-\n,,,\n",
        "```text\n-..X\n.O..\n...-\n```\n",
        "-;;;X\n;O;;\n;;;-\n",
        "-\t.\t.\tX\t\n.\tO\t.\t.\t\n.\t.\t.\t-\t\n",
        '"-",".",".","X"\n".","O",".","."\n".",".",".","-"\n',
        "[['-', ' ', ' ', 'X'],\n [' ', 'O', ' ', ' '],\n [' ', ' ', ' ', '-']]",
        "INITIAL = ['X', [['-',' ',' ','X'], [' ','O',' ',' '], [' ',' ',' ','-']]]",
        '["-..X", ".O..", "...-"]',
    ],
)
def test_boards_as_people_save_them(text):
    assert parse_board(text) == (BOARD, Side.X)


def test_a_state_list_says_whose_turn_it_is():
    assert parse_board("[[[' ', 'X'], [' ', ' ']], 'O']") == ((".X", ".."), Side.O)


@pytest.mark.parametrize(
    "form", ["O to move\n{}", "{}\no to play.", "Puzzle 3: O to move\n{}", "# O to move\n{}"]
)
def test_words_say_whose_turn_it_is(form):
    assert parse_board(form.format("\n".join(BOARD))) == (BOARD, Side.O)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no board"), ("..z.\n....", "line 1 has 'Z'"), ("....\n\n...", "line 3 has 3 squares")],
)
def test_errors_name_the_line(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_board(text)

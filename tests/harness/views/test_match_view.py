import os
import re

import pytest


@pytest.mark.parametrize("width", [34, 80])
def test_a_board_that_fits_the_terminal_is_shown_whole(start_match, pseudo_terminal, width):
    terminal, read_screen = pseudo_terminal
    size = {"TERM": "xterm", "COLUMNS": str(width), "LINES": "30"}
    start_match("random", "random", "--games=1", "--game=gomoku", stderr=terminal, env=os.environ | size)
    shown = read_screen()
    lines = re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode()).splitlines()
    assert any("a b c d e f g h i j k l m n o" in line for line in lines)
    assert any(re.search(r"\d+ [XO] [a-o]\d+ +\d+ ms", line) for line in lines)
    assert max(map(len, lines)) <= width

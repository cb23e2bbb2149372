"""What the commands' argument parsers share: one-line errors, bounded numbers, and the choice of game."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn, override

from kinarow.harness.cli import COMMANDS
from kinarow.harness.errors import UsageError
from kinarow.protocol.board_text import parse_board
from kinarow.protocol.notation import DEFAULT_GAME, NAMED_GAMES, parse_game, play_moves
from kinarow.protocol.rules import Position, RuleError

MAX_BOARD_FILE_CHARACTERS = 1_000_000


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, epilog: str | None = None) -> None:
        super().__init__(
            prog=f"kinarow {command}",
            description=COMMANDS[command][1],
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    @override
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see {self.prog} --help)")


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if lowest <= (number := int(text)) <= highest:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest}")

    return parse


def read_text(path: Path, limit: int) -> str:
    """A user's UTF-8 file of at most `limit` characters."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    if len(text) > limit:
        raise UsageError(f"{path} is too long: the limit is {limit:,} characters")
    return text


def add_game_options(parser: Parser, default: str = DEFAULT_GAME, several: bool = False) -> None:
    """`default` is what the help says is played when no game is named. With `several`, games make lists."""
    group = parser.add_argument_group(
        "which game", "Repeat --game or --board for several." if several else None
    )
    add_game = partial(group.add_argument, action="append" if several else "store")
    names = ", ".join(NAMED_GAMES)
    add_game("--game", help=f"ROWSxCOLUMNS:K[:gravity], or {names} (default: {default})")
    add_game("--board", type=Path, metavar="FILE", help="one line a row, of . - X O; needs --k")
    add_game("--k", type=int, help="how many in a row win on --board")
    group.add_argument("--gravity", action="store_true", help="stones fall on --board")
    group.add_argument("--moves", default="", help="moves already made: 'h8 i9', or with gravity 4453")


def chosen_position(options: argparse.Namespace) -> Position:
    """The position that the game options describe. It may be a finished game."""
    if options.board is None:
        if options.k is not None or options.gravity:
            raise UsageError("--k and --gravity go with --board; or write --game ROWSxCOLUMNS:K[:gravity]")
        return play_moves(parse_game(DEFAULT_GAME if options.game is None else options.game), options.moves)
    if options.game is not None:
        raise UsageError("give --game or --board, not both")
    if options.k is None:
        raise UsageError("--board needs --k: how many in a row win")
    try:
        board, side = parse_board(read_text(options.board, MAX_BOARD_FILE_CHARACTERS))
        start = Position(board, options.k, options.gravity, side)
    except RuleError as error:
        raise UsageError(f"{options.board}: {error}") from None
    return play_moves(start, options.moves)

"""`kinarow analyse`: the best moves of a position, or a note on each move of a recorded game."""

import argparse
import json
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from kinarow.adapters.engine_process import EngineError
from kinarow.harness.analysis.client import EngineClient
from kinarow.harness.analysis.values import MAX_CANDIDATES, Assessment, Candidate
from kinarow.harness.cli import complain
from kinarow.harness.cli.asking import milliseconds, progress, stopped_by_ctrl_c
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position, whole_number
from kinarow.harness.errors import UsageError
from kinarow.harness.words import printable
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import Position, RuleError, Side
lazy from kinarow.harness.analysis.review import Note
lazy from kinarow.harness.records import Record, read_records

DEFAULT_COUNT = 3
POSITION_MS = 1000
MOVE_MS = 200
SHOWN_PLIES = 12
EXAMPLES = """examples:
  kinarow analyse --game gomoku --moves 'h8 i9 j8' --count 5
  kinarow analyse games.jsonl --number 3"""


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    try:
        return _annotate(options) if options.file else _analyse(options)
    except EngineError as error:
        complain(error)
        return 1


def _parser() -> Parser:
    parser = Parser("analyse", epilog=EXAMPLES)
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="game records; without it, a position is analysed")
    add("--number", type=whole_number(1, 10**9), metavar="N", help="the file's Nth game (default: its last)")
    add(
        "--count",
        type=whole_number(1, MAX_CANDIDATES),
        metavar="N",
        help=f"how many of a position's moves (default: {DEFAULT_COUNT})",
    )
    add(
        "--time",
        type=milliseconds,
        metavar="SECONDS",
        help=f"for a position (default: {POSITION_MS / 1000:g}), or each move of a game ({MOVE_MS / 1000:g})",
    )
    add("--threads", type=whole_number(1, 64), default=1, metavar="N", help="default: 1")
    add("--json", action="store_true", help="one line of JSON")
    add_game_options(parser)
    return parser


def _analyse(options: argparse.Namespace) -> int:
    if options.number:
        raise UsageError("--number chooses among the games of a records file: name the file")
    position = chosen_position(options).unfinished()
    with EngineClient(options.threads) as engine, stopped_by_ctrl_c(engine), progress("analysing") as show:
        found = engine.analyse(
            position,
            options.count or DEFAULT_COUNT,
            options.time or POSITION_MS,
            lambda so_far: show(f"depth {so_far.depth}: {so_far.best.name}, {so_far.best.value}"),
        )
    print(json.dumps(found.to_map()) if options.json else "\n".join(_moves_in_words(found)))
    return 130 if engine.stopped else 0


def _annotate(options: argparse.Namespace) -> int:
    if options.game or options.board or options.k or options.gravity or options.moves or options.count:
        raise UsageError("a records file gives the game and the moves: choose one of its games with --number")
    number, record = _chosen_record(options.file, options.number)
    squares = [move.square for move in record.moves]
    try:
        with EngineClient(options.threads) as engine, progress("annotating") as show:
            notes = engine.annotate(
                record.start,
                squares,
                options.time or MOVE_MS,
                lambda note: show(f"{len(squares) - note.number + 1} of {len(squares)} moves"),
            )
    except RuleError as error:
        raise UsageError(f"game {number} of {options.file}: {error}") from None
    if options.json:
        game = {"number": number, "players": record.players, "winner": record.winner, "reason": record.reason}
        print(json.dumps(game | {"moves": [note.to_map() for note in notes]}))
    else:
        print(*_game_in_words(number, record, notes), sep="\n")
    return 0


def _chosen_record(path: Path, wanted: int | None) -> tuple[int, Record]:
    last = deque(islice(enumerate(read_records(path), 1), wanted), maxlen=1)
    if not last:
        raise UsageError(f"{path} has no game")
    if wanted and last[0][0] < wanted:
        raise UsageError(f"there is no game {wanted} in {path}: its last is {last[0][0]}")
    return last[0]


def _moves_in_words(found: Assessment) -> Iterator[str]:
    yield f"{found.position.side} to move (depth {found.depth}, {found.nodes:,} nodes)"
    rows = [(move.name, str(move.value), _line(move, found.position)) for move in found.moves]
    yield from _aligned([("move", "value", "line"), *rows])


def _game_in_words(number: int, record: Record, notes: Sequence[Note]) -> Iterator[str]:
    yield printable(f"Game {number}: X {record.players[Side.X]}, O {record.players[Side.O]}")
    rows = [
        (
            str(note.number),
            f"{note.side} {note.played.name}",
            str(note.played.value),
            f"{note.mark}: {note.best.name} was better ({note.best.value})" if note.mark else "",
        )
        for note in notes
    ]
    yield from _aligned([("", "move", "for the mover", ""), *rows]) if notes else ()
    result = f"{record.winner} wins" if record.winner else "No winner"
    yield printable(f"{result} ({record.reason}){': ' * bool(record.detail)}{record.detail}")
    for side in Side:
        marks = [note.mark for note in notes if note.side is side]
        yield f"{side}: blunders {marks.count('blunder')}, mistakes {marks.count('mistake')}"


def _line(move: Candidate, position: Position) -> str:
    names = [square_name(square, position.rows) for square in move.line]
    return " ".join(names[:SHOWN_PLIES]) + " ..." * (len(names) > SHOWN_PLIES)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()

"""`kinarow solve`: the proven value of a position, or of each in a file."""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from kinarow.adapters.engine_process import EngineError
from kinarow.harness.analysis.client import DEFAULT_MEGABYTES, FOR_EVER_MS, EngineClient
from kinarow.harness.cli import complain
from kinarow.harness.cli.asking import milliseconds, progress, stopped_by_ctrl_c
from kinarow.harness.cli.options import Parser, add_game_options, chosen_position, whole_number
from kinarow.harness.errors import UsageError
from kinarow.harness.position_lines import parse_position, position_lines
from kinarow.protocol.messages import Solution
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import Position, RuleError

MAX_LINE = 100_000
EXAMPLES = """examples:
  kinarow solve --game connect4 --moves 4453
  kinarow solve --game 7x7:5 --weak
  kinarow solve --game connect4 --positions positions.txt --json"""


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    start, status = chosen_position(options).unfinished(), 0
    lines = _lines(options.positions) if options.positions else [(None, "")]
    with EngineClient(options.threads, options.memory, not options.no_book) as solver:
        for number, moves in lines:
            try:
                position = _after(start, moves)
            except RuleError as error:
                complain(f"{options.positions}, line {number}: {error}")
                status = 2
                continue
            try:
                solution = _solve(solver, position, options, f"line {number}: " if number else "")
            except EngineError as error:
                complain(error)
                return 1
            if options.json:
                print(json.dumps(_as_map(solution) | ({"line": number} if number else {})), flush=True)
            else:
                effort = f"({solution.nodes:,} nodes, {solution.ms:,.1f} ms)"
                print(*[f"{moves}:"] * bool(number), _in_words(solution, position), effort, flush=True)
            if solver.stopped:
                return 130
    return status


def _solve(solver: EngineClient, position: Position, options: argparse.Namespace, place: str) -> Solution:
    with stopped_by_ctrl_c(solver), progress(f"{place}solving; Ctrl-C stops it") as show:
        return solver.solve(
            position,
            options.weak,
            options.time,
            report=lambda so_far: show(place + _in_words(so_far, position)),
        )


def _parser() -> Parser:
    parser = Parser("solve", epilog=EXAMPLES)
    add = parser.add_argument
    add("--positions", type=Path, metavar="FILE", help="solves each line of moves in turn; - is stdin")
    add("--weak", action="store_true", help="win, draw or loss only, without the length: often far quicker")
    add("--json", action="store_true", help="a line of JSON a position")
    add("--threads", type=whole_number(1, 64), default=1, metavar="N", help="default: 1")
    add("--time", type=milliseconds, default=FOR_EVER_MS, metavar="SECONDS", help="for each position")
    add(
        "--memory",
        type=whole_number(2, 65_536),
        default=DEFAULT_MEGABYTES,
        metavar="MB",
        help="for the table of proofs (default: %(default)s)",
    )
    add("--no-book", action="store_true", help="leaves out Connect Four's opening book")
    add_game_options(parser)
    return parser


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that hold a position, each read only when the one before is solved."""
    is_empty = True
    try:
        with open(0 if str(path) == "-" else path, encoding="utf-8-sig", errors="replace") as file:
            for found in position_lines(_bounded_lines(file, path)):
                is_empty = False
                yield found
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if is_empty:
        raise UsageError(f"{path} has no position: write the moves of one on each line")


def _bounded_lines(file: TextIO, path: Path) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if len(line) == MAX_LINE:
            raise UsageError(f"{path}, line {number}: the limit is {MAX_LINE:,} characters a line")
        yield line


def _after(start: Position, moves: str) -> Position:
    # The usual benchmark files have a score after the moves, and a small one would pass for a move.
    if start.gravity and start.columns <= 9 and re.fullmatch(r"\d\d+[ ,;]+-?\d+", moves):
        raise RuleError("this looks like moves and then a score: give the moves alone")
    return parse_position(moves, start).unfinished() if moves else start


def _as_map(solution: Solution) -> dict[str, object]:
    fields = solution.to_map() | {"ms": round(solution.ms, 2)}
    return {"value": solution.value, "plies": None, "best": None} | fields


def _in_words(solution: Solution, position: Position) -> str:
    side, bounds = position.side, solution.proven
    words = f"{solution.value} for {side}" + (f" in {_plies(solution.plies)}" if solution.plies else "")
    if bounds and bounds.most_plies:
        length = f"{bounds.fewest_plies} to {_plies(bounds.most_plies)}"
        words = f"unknown: a {bounds.at_most} for {side} in {length}"
    elif bounds:
        facts = [f"{side} cannot lose"] * (bounds.at_least == "draw") + [f"{side} cannot win"] * (
            bounds.at_most == "draw"
        )
        facts += [f"no win within {_plies(bounds.fewest_plies - 1)}"] * (bounds.fewest_plies > 1)
        words = f"unknown: {', '.join(facts) or 'nothing is proven'}"
    if solution.best is None:
        return words
    square = solution.best.square
    move = f"column {square.column + 1}" if position.gravity else square_name(square, position.rows)
    return f"{words}; {'best move so far' if bounds else 'best move'}: {move}"


def _plies(count: int) -> str:
    return f"{count} {'ply' if count == 1 else 'plies'}"

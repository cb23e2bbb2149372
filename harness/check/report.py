"""The items of a check, each with its worst outcome, and their text."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from kinarow.harness.words import printable
from kinarow.protocol.rules import Position

MAX_ROWS_SHOWN = 20

# In the order of the report, with what a pass means.
ITEMS = {
    "loads": "starts and introduces itself",
    "functions": "all are defined",
    "introduction": "is text",
    "nickname": "is short enough",
    "prepare": "returns 'OK'",
    "refusal": "prepare refuses a line that does not fit",
    "games": "",
    "legal moves": "each answer is exactly one legal move",
    "crashes": "none",
    "time": "",
    "protocol": "its messages are well formed",
    "unknown method": "gets an error response",
    "exit": "leaves when its input ends",
    "utterances": "are text",
    "printing": "prints nothing when not debugging",
    "input": "leaves the states that it is given unchanged",
    "successors": "are exactly the legal next states",
    "makeMove": "is legal too",
    **dict.fromkeys(("staticValue", "staticEval", "static_eval"), "gives a number on every board"),
    "high for X": "values a win for X above a win for O",
    "debugging": "prints cutoffs in the fixed format",
    "full board": "answers [None, remark]",
    "plain int": "returns its column as an int",
    "no __file__": "loads without the names that a module has",
    **dict.fromkeys(("minimax", "alpha_beta"), "finds a best move in endgames"),
    "last square": "plays the only move left",
    "win in one": "takes it",
    "block": "stops a win in one",
}
_NEED_NO_BOARD = (
    "prepare",
    "printing",
    "utterances",
    "debugging",
    "plain int",
    "no __file__",
    "minimax",
    "alpha_beta",
)


class Outcome(IntEnum):
    """A note is worth a look, but a referee lets it pass."""

    OK = 0
    NOTE = 1
    FAIL = 2


@dataclass(frozen=True)
class Item:
    outcome: Outcome
    text: str
    position: Position | None = None


class Report:
    def __init__(self, title: str) -> None:
        self.title = title
        self.items: dict[str, Item] = {}

    def passes(self, name: str, text: str = "") -> None:
        self.items.setdefault(name, Item(Outcome.OK, text or ITEMS.get(name, "")))

    def add(
        self, name: str, problem: str | None, position: Position | None = None, minor: bool = False
    ) -> None:
        """Keeps the first of an item's worst outcomes."""
        self.passes(name)
        outcome = Outcome.NOTE if minor else Outcome.FAIL
        if problem and outcome > self.items[name].outcome:
            self.items[name] = Item(outcome, problem, position)

    def count(self, outcome: Outcome) -> int:
        return sum(item.outcome is outcome for item in self.items.values())

    def lines(self) -> Iterator[str]:
        yield printable(self.title)
        order = list(ITEMS)
        for name in sorted(self.items, key=lambda name: order.index(name) if name in ITEMS else len(order)):
            item = self.items[name]
            label = "FAIL" if item.outcome is Outcome.FAIL else item.outcome.name.lower()
            yield printable(f"  {label:<6}{name:<15} {item.text}")
            if item.position and name not in _NEED_NO_BOARD:
                yield from (" " * 26 + line for line in _picture(item.position))
        counts = (self.count(outcome) for outcome in Outcome)
        yield "{} passed, {} noted, {} failed".format(*counts)


def _picture(position: Position) -> list[str]:
    caption = f"k={position.k}{', gravity' if position.gravity else ''}, {position.side} to move"
    if position.rows > MAX_ROWS_SHOWN:
        return [f"{position.rows}x{position.columns}, {caption}"]
    first, *rest = map(" ".join, position.board)
    return [f"{first}   {caption}", *rest]

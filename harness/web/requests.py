"""What the page may ask for. Anything else fails to decode."""

from typing import Annotated

import msgspec

from kinarow.harness.seat import MAX_TEXT
from kinarow.protocol.rules import Position, RuleError, Side, Square

type Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]


class Refusal(Exception):
    """A request that cannot be met. The text is for the person."""


def winnable(start: Position) -> Position:
    """This position, or a RuleError that says why no game can begin from it."""
    if cause := start.unfinished().why_unwinnable():
        raise RuleError(f"nobody can win: {cause}")
    return start


class Choice(msgspec.Struct, frozen=True):
    """A program, by its name on the menu. The level and the personality count only for the engine."""

    name: str
    level: int
    personality: str


class Setup(msgspec.Struct, frozen=True):
    """`side` moves first. `person` is the side that the person plays, in place of its program."""

    board: tuple[str, ...]
    k: int
    gravity: bool
    side: Side
    person: Side | None
    players: Annotated[dict[Side, Choice], msgspec.Meta(min_length=len(Side))]
    budget_ms: int

    @property
    def start(self) -> Position:
        return Position(self.board, self.k, self.gravity, self.side)


class EarlierMove(msgspec.Struct):
    square: Square
    utterance: Text = ""


class _Request(msgspec.Struct, tag=str.lower):
    pass


class Start(_Request):
    """A new game, or with `moves` one to go on with."""

    setup: Setup
    moves: tuple[EarlierMove, ...] = ()
    paused: bool = False


class Play(_Request):
    """A person's move, as it would be typed."""

    move: Text


class Undo(_Request):
    pass


class Hint(_Request):
    pass


class Pause(_Request):
    paused: bool


class Look(_Request):
    """Has the position after this many moves analysed, or with None no position."""

    ply: Annotated[int, msgspec.Meta(ge=0)] | None


type Request = Start | Play | Undo | Hint | Pause | Look

decoder: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)

"""A game between a person and a seated player, in which moves can be taken back. It shows nothing."""

import time
from collections.abc import Callable

from kinarow.harness.game import Verdict, ask_for_move, greet, judge_move, prepare
from kinarow.harness.match import new_seed
from kinarow.harness.processes.exchange import Forfeit, Stop
from kinarow.harness.records import Greeting, PlayedMove, Record
from kinarow.harness.seat import MAX_TEXT, Seat
from kinarow.protocol.messages import Info
from kinarow.protocol.rules import Position, RuleError, Side, Square

PERSON = "human"
"""The person's name, to the opponent and in a record."""


class Duel:
    """`side` is the person's. Call `get_ready`, then `play` and `reply` in turn until there is a verdict."""

    def __init__(self, start: Position, opponent: Seat, side: Side, budget_ms: int) -> None:
        self.start = self.position = start.unfinished()
        self.opponent, self.side, self.budget_ms = opponent, side, budget_ms
        self.moves: list[PlayedMove] = []
        self.verdict: Verdict | None = None
        self.greeting: Greeting | None = None
        self.name = PERSON
        """Who the opponent is told that it plays."""
        self._seed = new_seed()
        self._turn_began = time.monotonic()

    @property
    def last(self) -> Square | None:
        return self.moves[-1].square if self.moves else None

    @property
    def awaits_reply(self) -> bool:
        return self.verdict is None and self.position.side is not self.side

    async def get_ready(self) -> Greeting:
        """Raises Forfeit if the opponent fails or declines."""
        self.greeting = await greet(self.opponent)
        await prepare(self.opponent, self.start, self.side.opponent, self.budget_ms, self._seed, self.name)
        self._turn_began = time.monotonic()
        return self.greeting

    def play(self, square: Square, remark: str = "") -> None:
        """The person's move, or a RuleError."""
        if self.verdict or self.awaits_reply:
            raise RuleError("the game is over" if self.verdict else "it is not your turn")
        ms = round((time.monotonic() - self._turn_began) * 1000, 2)
        self.add(PlayedMove(self.side, *square, ms, remark[:MAX_TEXT]))

    async def reply(
        self, hear: Callable[[Info], None] | None = None, stop: Stop | None = None
    ) -> PlayedMove | None:
        """The opponent's move; None if it has forfeited, which is then the verdict."""
        remark = self.moves[-1].utterance if self.moves else None
        try:
            if self.opponent.process is None:  # Its forfeit was taken back.
                await self.get_ready()
            move = await ask_for_move(
                self.opponent, self.position, self.budget_ms, remark or None, hear, stop
            )
        except Forfeit as forfeit:
            self.verdict = self.side, forfeit.reason, forfeit.detail
            return None
        self.add(move)
        return move

    def undo(self) -> None:
        """Takes back the person's last move and the reply to it, or raises a RuleError."""
        own = [index for index, move in enumerate(self.moves) if move.side is self.side]
        if not own:
            raise RuleError("you have made no move to take back")
        kept, self.moves, self.position, self.verdict = self.moves[: own[-1]], [], self.start, None
        for move in kept:
            self.add(move)

    def record(self) -> Record:
        assert self.verdict
        other = self.side.opponent
        names = {side: self.opponent.spec.name if side is other else PERSON for side in Side}
        said = {other: self.greeting} if self.greeting else {}
        return Record(self.start, self.budget_ms, names, tuple(self.moves), *self.verdict, introductions=said)

    def add(self, move: PlayedMove) -> None:
        """A move made elsewhere, for whichever side is to move."""
        self.position = self.position.play(move.square)
        self.moves.append(move)
        self.verdict = judge_move(self.position, move.square)
        self._turn_began = time.monotonic()

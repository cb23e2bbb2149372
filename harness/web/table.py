"""A tab's game: has the programs move, and tells the page of each change."""

from collections.abc import Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager

import trio

from kinarow.harness.game import Verdict, greet
from kinarow.harness.play.duel import Duel
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import PlayedMove, Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import SpecError
from kinarow.harness.web.adviser import give_hint, give_review
from kinarow.harness.web.outbox import Outbox
from kinarow.harness.web.requests import Refusal, Start, winnable
from kinarow.protocol.messages import Info
from kinarow.protocol.notation import parse_move
from kinarow.protocol.rules import Position, Side

SECONDS_A_MOVE = 0.3
"""A quicker move is shown only then, so that the eye can follow."""


class Table:
    """Each program has a duel of its own. In a watched game, the other program is its person."""

    def __init__(self, request: Start, seats: Mapping[Side, Seat], outbox: Outbox) -> None:
        self._paused, self._outbox = request.paused, outbox
        start, budget_ms = winnable(request.setup.start), request.setup.budget_ms
        self._duels = {side: Duel(start, seat, side.opponent, budget_ms) for side, seat in seats.items()}
        self._game, *_ = self._duels.values()
        for move in request.moves:
            if self._game.verdict:
                raise Refusal("there are moves after the end of the game")
            for duel in self._duels.values():
                duel.add(PlayedMove(duel.position.side, *move.square, 0, move.utterance))
        self._told: list[PlayedMove] = []
        self._wants_hint = False
        self._task = trio.CancelScope()

    def position_after(self, ply: int) -> Position:
        position = self._game.start
        for move in self._game.moves[:ply]:
            position = position.play(move.square)
        return position

    def play(self, move: str) -> None:
        duel = self._persons_turn()
        duel.play(parse_move(move, duel.position))
        self._changed()

    def undo(self) -> None:
        self._persons_duel().undo()
        self._changed()

    def hint(self) -> None:
        self._persons_turn()
        if not self._wants_hint:
            self._changed()
            self._wants_hint = True

    def pause(self, paused: bool) -> None:
        if not self._verdict:
            self._paused = paused
            self._changed()

    async def run(self) -> None:
        """Until it is cancelled, which ends the programs."""
        async with AsyncExitStack() as seats:
            for duel in self._duels.values():
                await seats.enter_async_context(duel.opponent)
            await self._get_ready()
            self.tell()
            while True:
                with trio.CancelScope() as self._task:
                    await self._do_next()

    def tell(self, **more: object) -> None:
        """Sends only the moves that the page lacks."""
        game, kept = self._game, 0
        while kept < min(len(game.moves), len(self._told)) and game.moves[kept] == self._told[kept]:
            kept += 1
        self._told, position = game.moves.copy(), game.position
        self._outbox.post(
            "game",
            kept=kept,
            added=[{"side": m.side, "square": m.square, "utterance": m.utterance} for m in game.moves[kept:]],
            side=position.side,
            landings=[position.landing(column) for column in range(position.columns) if position.gravity],
            ending=self._ending(),
            greetings={side: duel.greeting for side, duel in self._duels.items()},
            paused=self._paused,
            **more,
        )

    @property
    def _verdict(self) -> Verdict | None:
        return next((duel.verdict for duel in self._duels.values() if duel.verdict), None)

    def _ending(self) -> dict[str, object] | None:
        if not self._verdict:
            return None
        (winner, reason, detail), game = self._verdict, self._game
        line = game.position.line_through(game.last) if game.last else []
        forfeit = f"{winner.opponent} forfeits ({reason}): {detail}" if winner and not line else None
        return {"winner": winner, "line": line, "forfeit": forfeit}

    def _persons_duel(self) -> Duel:
        if len(self._duels) == len(Side):
            raise Refusal("you are watching this game")
        return self._game

    def _persons_turn(self) -> Duel:
        if (duel := self._persons_duel()).verdict or duel.awaits_reply:
            raise Refusal("the game is over" if duel.verdict else "it is not your turn")
        return duel

    def _changed(self) -> None:
        self._wants_hint = False
        self._task.cancel()
        self.tell()

    async def _get_ready(self) -> None:
        for duel in self._duels.values():
            if other := self._duels.get(duel.side):
                with _forfeiting(other):
                    duel.name = (await greet(other.opponent)).nickname
        for duel in self._duels.values():
            if not self._verdict:
                with _forfeiting(duel):
                    await duel.get_ready()

    async def _do_next(self) -> None:
        game = self._game
        if self._verdict:
            await give_review(game.start, [move.square for move in game.moves], self._outbox)
        elif (duel := self._duels.get(game.position.side)) and not self._paused:
            await self._reply(duel)
            return
        elif self._wants_hint:
            await give_hint(game.position, self._outbox)
            self._wants_hint = False
        await trio.sleep_forever()

    async def _reply(self, duel: Duel) -> None:
        def hear(info: Info) -> None:
            self._outbox.post("search", depth=info.depth, nodes=info.nodes)

        soonest = trio.current_time() + SECONDS_A_MOVE
        with _forfeiting(duel):
            move = await duel.reply(hear)
            if move and (other := self._duels.get(duel.side)):
                other.add(move)
        await trio.sleep_until(soonest)
        self.tell()


@contextmanager
def _forfeiting(duel: Duel) -> Iterator[None]:
    """A program that cannot begin loses the game, and the page says why."""
    try:
        yield
    except Forfeit as forfeit:
        duel.verdict = duel.side, forfeit.reason, forfeit.detail
    except (SpecError, OSError) as error:
        duel.verdict = duel.side, Reason.CRASH, str(error)

"""Duels at the terminal: does what the person types."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import trio

from kinarow.harness.analysis import analyse, analyst
from kinarow.harness.limits import Limits
from kinarow.harness.play.duel import Duel
from kinarow.harness.play.screen import Screen
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import RecordsError, RecordsFile
from kinarow.harness.seat import Seat
from kinarow.harness.specs import PlayerSpec
from kinarow.harness.words import printable
from kinarow.protocol.notation import parse_move, parse_square, square_name
from kinarow.protocol.rules import Position, RuleError, Side

HINT_MOVES = 3
HINT_MS = 1000


def play_in_terminal(
    start: Position, opponent: PlayerSpec, side: Side, budget_ms: int, limits: Limits, out: Path | None
) -> int:
    """The exit status: 1 if the opponent cannot begin, or a game cannot be kept."""

    async def run(records: RecordsFile | None) -> int:
        async with Seat(opponent, limits) as seat, analyst() as adviser:
            return await _Table(partial(Duel, start, seat, side, budget_ms), adviser, records).run()

    try:
        with RecordsFile(out) if out else nullcontext() as records:
            return trio.run(run, records)
    except Forfeit as forfeit:
        if start.why_unwinnable():
            raise RuleError(f"{opponent.name} will not play: {forfeit}") from None
        print(
            printable(f"kinarow: {opponent.name} cannot play ({forfeit.reason}): {forfeit}"), file=sys.stderr
        )
        return 1


class _Table:
    """It waits for the person on the loop's own thread, as nothing else runs meanwhile."""

    def __init__(self, new_duel: Callable[[], Duel], adviser: Seat, records: RecordsFile | None) -> None:
        self._new_duel, self._adviser, self._records = new_duel, adviser, records
        self._duel = new_duel()
        self._screen = Screen()
        self._remark = ""
        self._status = 0

    async def run(self) -> int:
        await self._begin()
        try:
            while (line := self._screen.ask(self._prompt())) is not None:
                try:
                    if not await self._obey(line.strip()):
                        break
                except RuleError as error:
                    self._screen.complain(str(error))
        except KeyboardInterrupt:
            self._screen.tell("")
            raise
        finally:
            if self._duel.moves and not self._duel.verdict:
                self._screen.tell(f"Unfinished. To go on from here, add these to --moves: {self._moves()}")
        return self._status

    def _prompt(self) -> str:
        return "new, undo or quit> " if self._duel.verdict else f"{self._duel.side}> "

    async def _obey(self, line: str) -> bool:
        """False to leave."""
        duel, screen = self._duel, self._screen
        # On a wide board with gravity, a letter alone is a column.
        if line.lower() == "q" and not (
            duel.position.gravity and duel.position.columns > ord("q") - ord("a")
        ):
            return False
        match line.lower().partition("#")[0].split(maxsplit=1):
            case []:
                pass
            case ["quit" | "exit"]:
                return False
            case ["help" | "?"]:
                screen.help(duel)
            case ["new"]:
                self._duel = self._new_duel()
                await self._begin()
            case ["undo"]:
                duel.undo()
                screen.board(duel)
            case ["view"]:
                screen.board(duel)
            case ["view", square]:
                screen.board(duel, parse_square(square, duel.position))
            case ["say", _]:
                self._remark = line.split(maxsplit=1)[1]
            case _ if duel.verdict:
                raise RuleError("the game is over")
            case ["hint"]:
                await self._hint()
            case words:
                duel.play(parse_move(" ".join(words), duel.position), self._remark)
                self._remark = ""
                await self._go_on()
        return True

    async def _begin(self) -> None:
        await self._duel.get_ready()
        self._screen.welcome(self._duel)
        await self._go_on()

    async def _go_on(self) -> None:
        duel, screen, reply = self._duel, self._screen, None
        if duel.awaits_reply:
            with screen.waiting("thinking"):
                reply = await duel.reply()
        screen.board(duel)
        if reply:
            screen.reply(duel, reply)
        if duel.verdict:
            screen.verdict(duel)
            self._keep()

    async def _hint(self) -> None:
        try:
            with self._screen.waiting("looking"):
                found = await analyse(self._adviser, self._duel.position, HINT_MOVES, HINT_MS)
            self._screen.hint(found)
        except Forfeit as forfeit:
            self._screen.complain(f"there is no hint, as the engine failed: {forfeit}")

    def _keep(self) -> None:
        try:
            if self._records:
                self._records.append(self._duel.record())
                self._screen.tell(printable(f"Added to {self._records.path}, for kinarow analyse."), "dim")
        except RecordsError as error:
            self._screen.complain(f"kinarow: {error}; the moves were {self._moves()}")
            self._status = 1

    def _moves(self) -> str:
        return " ".join(square_name(move.square, self._duel.start.rows) for move in self._duel.moves)

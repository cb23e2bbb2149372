"""One open page: does what it asks, and ends every process of its own when it goes."""

from contextlib import suppress

import msgspec
import trio
from starlette.websockets import WebSocket, WebSocketDisconnect

from kinarow.harness.analysis import analyst
from kinarow.harness.limits import Limits
from kinarow.harness.seat import Seat
from kinarow.harness.tasks import open_plain_nursery
from kinarow.harness.web.adviser import LiveAnalysis
from kinarow.harness.web.menu import Menu
from kinarow.harness.web.outbox import Outbox
from kinarow.harness.web.requests import Hint, Look, Pause, Play, Refusal, Request, Start, Undo, decoder
from kinarow.harness.web.table import Table
from kinarow.protocol.rules import RuleError


async def attend(socket: WebSocket, menu: Menu, limits: Limits) -> None:
    outbox = Outbox()
    outbox.post("menu", **menu.to_map())
    with suppress(WebSocketDisconnect):
        async with analyst() as engine, open_plain_nursery() as nursery:
            nursery.start_soon(outbox.deliver, socket)
            tab = _Tab(menu, limits, outbox, LiveAnalysis(engine, outbox, nursery), nursery)
            while True:
                try:
                    tab.obey(decoder.decode(await socket.receive_text() or ""))
                except (msgspec.DecodeError, Refusal, RuleError) as error:
                    outbox.post("refusal", text=str(error))


class _Tab:
    def __init__(
        self, menu: Menu, limits: Limits, outbox: Outbox, analysis: LiveAnalysis, nursery: trio.Nursery
    ) -> None:
        self._menu, self._limits, self._outbox = menu, limits, outbox
        self._analysis, self._nursery = analysis, nursery
        self._table: Table | None = None
        self._running = trio.CancelScope()
        self._seats_taken = trio.Lock()

    def obey(self, request: Request) -> None:
        match request, self._table:
            case Start() as start, _:
                self._start(start)
            case _, None:
                raise Refusal("no game has begun")
            case Play(move=move), Table() as table:
                table.play(move)
            case Undo(), Table() as table:
                table.undo()
            case Hint(), Table() as table:
                table.hint()
            case Pause(paused=paused), Table() as table:
                table.pause(paused)
            case Look(ply=ply), Table() as table:
                self._analysis.stop()
                if ply is not None and not (position := table.position_after(ply)).why_over():
                    self._analysis.start(position)

    def _start(self, request: Start) -> None:
        programs = self._menu.programs(request.setup)
        seats = {side: Seat(spec, self._limits) for side, spec in programs.items()}
        self._table = table = Table(request, seats, self._outbox)
        table.tell(setup=request.setup)
        self._running.cancel()
        self._running = running = trio.CancelScope()

        async def run() -> None:
            with running:
                async with self._seats_taken:  # However fast games are asked for, only one has processes.
                    await table.run()

        self._nursery.start_soon(run)

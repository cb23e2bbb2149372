"""News for a page: posted without waiting, even from a player's clock loop, and sent in batches."""

import msgspec
import trio
from starlette.websockets import WebSocket

_SUPERSEDED = {"search", "analysis"}
"""The kinds of which only the newest is worth sending."""


class Outbox:
    def __init__(self) -> None:
        self._waiting: list[dict[str, object]] = []
        self._posted = trio.Event()

    def post(self, kind: str, /, **fields: object) -> None:
        if kind in _SUPERSEDED:
            self._waiting = [news for news in self._waiting if news["type"] != kind]
        self._waiting.append({"type": kind, **fields})
        self._posted.set()

    async def deliver(self, socket: WebSocket) -> None:
        while True:
            await self._posted.wait()
            batch, self._waiting, self._posted = self._waiting, [], trio.Event()
            await socket.send_text(msgspec.json.encode(batch).decode())

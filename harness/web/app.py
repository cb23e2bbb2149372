"""The routes: the page's files, and a socket for each tab."""

import trio
from starlette.routing import Mount, Router, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from kinarow.harness.limits import Limits
from kinarow.harness.web.guard import guarded
from kinarow.harness.web.menu import Menu
from kinarow.harness.web.tab import attend

MAX_TABS = 8
_TRY_AGAIN_LATER = 1013


def make_app(secret: str, menu: Menu, limits: Limits) -> ASGIApp:
    tabs = trio.CapacityLimiter(MAX_TABS)

    async def connect(socket: WebSocket) -> None:
        await socket.accept()
        if not tabs.available_tokens:
            await socket.close(_TRY_AGAIN_LATER, f"{MAX_TABS} tabs are open already. Close one, then reload.")
            return
        async with tabs:
            await attend(socket, menu, limits)

    routes = [
        WebSocketRoute("/socket", connect),
        Mount("/shared", StaticFiles(packages=[("kinarow.harness", "pages")])),
        Mount("/", StaticFiles(packages=[("kinarow.harness.web", "static")], html=True)),
    ]
    return guarded(Router([Mount(f"/{secret}", routes=routes)]), secret)

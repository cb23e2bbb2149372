"""The routes: the page's files, and a socket for each tab."""

from importlib.resources import files

import trio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, Router, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from kinarow.harness.limits import Limits
from kinarow.harness.web.guard import guarded
from kinarow.harness.web.menu import Menu
from kinarow.harness.web.tab import attend

MAX_TABS = 8
_TRY_AGAIN_LATER = 1013
_MEDIA_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def make_app(secret: str, menu: Menu, limits: Limits) -> ASGIApp:
    tabs, texts = trio.CapacityLimiter(MAX_TABS), _page_files()

    async def connect(socket: WebSocket) -> None:
        await socket.accept()
        if not tabs.available_tokens:
            await socket.close(_TRY_AGAIN_LATER, f"{MAX_TABS} tabs are open already. Close one, then reload.")
            return
        async with tabs:
            await attend(socket, menu, limits)

    async def send_file(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if name not in texts:
            return PlainTextResponse("Not found", 404)
        return Response(texts[name], media_type=_MEDIA_TYPES[name.rpartition(".")[2]])

    routes = [WebSocketRoute("/socket", connect), Route("/{name:path}", send_file)]
    return guarded(Router([Mount(f"/{secret}", routes=routes)]), secret)


def _page_files() -> dict[str, str]:
    """Read once, so that no request names a path on the disk."""
    folders = {"": files("kinarow.harness.web") / "static", "shared/": files("kinarow.harness.pages")}
    return {
        prefix + file.name: file.read_text(encoding="utf-8")
        for prefix, folder in folders.items()
        for file in folder.iterdir()
        if file.name.rpartition(".")[2] in _MEDIA_TYPES
    }

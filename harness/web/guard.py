"""Keeps every other web site out: of the socket, of the page's files, and of a frame around the page."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "content-security-policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
}
_OWN_NAMES = ("127.0.0.1", "localhost")
_REFUSAL = "Open the whole address that kinarow play --web printed. It is a new one at each start.\n"


def guarded(app: ASGIApp, secret: str) -> ASGIApp:
    """Passes on only the page's own requests, whose paths start with the secret."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        admitted = scope["type"] == "lifespan" or _is_own(scope, secret)
        await (app if admitted else PlainTextResponse(_REFUSAL, 403))(scope, receive, send_with_headers)

    return guard


def _is_own(scope: Scope, secret: str) -> bool:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    # A site can point its own name at loopback, but the browser then sends that name as the host.
    return (
        host.partition(":")[0] in _OWN_NAMES
        and (origin == f"http://{host}" or (origin is None and scope["type"] == "http"))
        and secrets.compare_digest(scope["raw_path"].removeprefix(b"/").partition(b"/")[0], secret.encode())
    )

"""Listens on loopback, opens the browser, and serves the page until it is interrupted."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import trio
lazy import hypercorn.trio
lazy from hypercorn.config import Config

from kinarow.harness.errors import UsageError
from kinarow.harness.limits import Limits
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.seat import Seat
from kinarow.harness.specs import Origin, PlayerSpec
from kinarow.harness.web.menu import Menu
from kinarow.harness.web.requests import winnable
from kinarow.protocol.rules import Position, Side
lazy from kinarow.harness.web.app import make_app

LOOPBACK = "127.0.0.1"
MAX_MESSAGE_BYTES = 8 * 1024 * 1024
"""Room for a reloaded page's longest game, with its utterances."""


def serve(
    start: Position,
    opponent: PlayerSpec,
    side: Side,
    budget_ms: int,
    limits: Limits,
    port: int,
    open_browser: bool,
) -> int:
    """The page opens on this game. Gives the exit status."""
    menu = Menu(winnable(start), opponent, side, budget_ms)
    if opponent.origin is Origin.BUILT_IN and menu.lists_as_typed(opponent):
        trio.run(_check_options, opponent, limits)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise UsageError(f"cannot listen on port {port}: {cause}; leave out --port for a free one") from None
    secret = secrets.token_urlsafe(16)
    address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/{secret}/"
    print(address, flush=True)
    print("Open this address to play. Ctrl-C stops the server.", file=sys.stderr)
    # Before the server's libraries load, since the browser takes longer and its request can wait.
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    trio.run(_serve, listener, secret, menu, limits)
    return 0


async def _check_options(player: PlayerSpec, limits: Limits) -> None:
    """A slip in them is a SpecError for the command line. Any other fault is for the page to show."""
    with suppress(Forfeit):
        async with Seat(player, limits) as seat:
            await seat.introduce()


async def _serve(listener: socket.socket, secret: str, menu: Menu, limits: Limits) -> None:
    config = Config()
    config.bind = [f"fd://{listener.detach()}"]
    config.errorlog = logging.getLogger(__name__)
    config.graceful_timeout = 0
    config.websocket_max_message_size = MAX_MESSAGE_BYTES
    config.websocket_enable_per_message_deflate = False
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:

        async def interrupted() -> None:
            await anext(signals)

        app = make_app(secret, menu, limits)
        await hypercorn.trio.serve(app, config, shutdown_trigger=interrupted, mode="asgi")  # type: ignore[arg-type]

"""The protocol's trio end: one request to a player and its reply, against the clock."""

from collections.abc import Callable

import trio

from kinarow.harness.processes.clock import Clock
from kinarow.harness.processes.process import PlayerProcess
from kinarow.harness.records import Reason
from kinarow.protocol.codec import Decoder, Notification, ProtocolError, Request, Response, encode

MAX_BYTES_PER_REQUEST = 1024 * 1024
AT_ONCE = 0.0003
"""A player that replied within this is next waited for in place: a trip through trio costs about as much."""
_PATIENCE = 0.001  # The shortest wait that a selector offers.
_LONGEST_HOLD = 0.002

type Hearer = Callable[[Notification], None]
type Stop = Callable[[], bool]
"""Asked every tick whether the reply is wanted now; an event's `is_set` will do."""


class Forfeit(Exception):
    """The player has lost the game by its conduct."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


async def exchange(
    process: PlayerProcess,
    decoder: Decoder,
    request: Request,
    limit_ms: int,
    hear: Hearer | None = None,
    stop: Stop | None = None,
) -> tuple[Response, float]:
    """The reply and the milliseconds charged for it. The player runs only during this call.

    Raises Forfeit, ProtocolError, or EOFError when the player has gone.
    """
    if trio.current_time() >= process.gives_way_at:
        await trio.lowlevel.checkpoint()
        process.gives_way_at = trio.current_time() + _LONGEST_HOLD
    unsent = _send(process, encode(request))
    clock = Clock(limit_ms / 1000, process.activity)  # First, as the player may take our core when it wakes.
    process.thaw()
    received, late, patience = 0, False, _PATIENCE * process.is_quick
    while True:
        if stop and not unsent and stop():
            _send(process, encode(Notification("stop", {})))
            stop = None
        if data := process.read(patience):
            clock.look()  # A quick player may have taken our core since the last look, and moved meanwhile.
            # An analysis streams for as long as it is given, and only our own engine is asked for one.
            if (received := received + len(data)) > MAX_BYTES_PER_REQUEST and request.method != "analyse":
                raise ProtocolError(f"it sent over {MAX_BYTES_PER_REQUEST} bytes and no reply")
            decoder.feed(data)
        if (response := _reply(decoder, request, hear)) is not None:
            process.freeze()
        if quota := process.broken_quota():
            raise Forfeit(Reason.CRASH, quota)
        if response is not None:
            process.is_quick = (seconds := clock.charged) < AT_ONCE
            return response, seconds * 1000
        if data == b"":
            raise EOFError
        if not late:
            if patience:
                clock.look()
            await clock.tick(process.news)
        elif not data:
            what = (
                "did not read"
                if unsent
                else "sent part of a reply to"
                if decoder.pending
                else "did not answer"
            )
            raise Forfeit(Reason.TIMEOUT, f"{what} `{request.method}` within {limit_ms} ms")
        # The time is judged before the pipe is read, so a reply that is waiting there always counts.
        clock.look()
        if not late and (late := clock.has_run_out()):
            process.freeze()
        if unsent and not (unsent := _send(process, unsent)):
            clock, late = Clock(clock.limit, process.activity), False
            process.thaw()
        patience = 0


def _send(process: PlayerProcess, data: bytes) -> bytes:
    try:
        return process.write(data)
    except BrokenPipeError:
        raise EOFError from None


def _reply(decoder: Decoder, request: Request, hear: Hearer | None) -> Response | None:
    reply = None
    while decoder.pending and (frame := decoder.next_frame()):
        match frame:
            case Response() if frame.id == request.id and reply is None:
                reply = frame
            case Notification():
                if hear:
                    hear(frame)
            case Request():
                raise ProtocolError(f"it sent a request, {frame.method!r:.60}, and only the harness may")
            case Response() if 0 < frame.id <= request.id:
                raise ProtocolError(f"it answered request {frame.id} twice")
            case Response():
                raise ProtocolError(f"its reply has id {frame.id}, and the request had {request.id}")
    return reply

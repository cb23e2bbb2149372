"""A player's place at the board: its three methods under their limits, and a new process after a forfeit."""

import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import trio

from kinarow.harness.limits import Limits
from kinarow.harness.processes.exchange import Forfeit, Hearer, Stop, exchange
from kinarow.harness.processes.process import PlayerProcess
from kinarow.harness.records import Reason
from kinarow.harness.specs import PlayerSpec, SpecError
from kinarow.protocol.codec import Decoder, Fields, Notification, ProtocolError, Request
from kinarow.protocol.introductions import PROTOCOL_VERSION, Introduce, Introduction
from kinarow.protocol.messages import Info, Move, Prepare, Readiness, Turn
from kinarow.protocol.schema import Message, read

MAX_TEXT = 1000
"""Characters kept of an utterance, a reason or an error."""

_ILLEGAL = "illegal: "
_BAD_USAGE = 2
_SECONDS_TO_EXIT = 0.25
_SECONDS_TO_HEAR_WHY = 1.0


class Seat(trio.abc.AsyncResource):
    """Use it in `async with`. A call that raises Forfeit has killed the player; the next one starts it again.

    `rivals` are the players whose files this one must not read. `log` is the end of its stderr.
    """

    def __init__(
        self, spec: PlayerSpec, limits: Limits | None = None, rivals: Sequence[PlayerSpec] = ()
    ) -> None:
        self.spec = spec
        self.limits = limits or Limits()
        self.process: PlayerProcess | None = None
        self._rivals = rivals
        self._introduction: Introduction | None = None
        self._log = bytearray()
        self._decoder = Decoder()
        self._requests = 0

    @property
    def log(self) -> str:
        return self._log.decode(errors="replace")

    def take_log(self) -> str:
        """What has been logged since the last call."""
        log = self.log
        self._log.clear()
        return log

    async def introduce(self) -> Introduction:
        """Starts the player unless it is running. Raises SpecError if a built-in one rejects its options."""
        if self._introduction is None:
            self._log.clear()
            self._decoder, self._requests = Decoder(), 0
            self.process = await PlayerProcess.start(self.spec, self.limits, self._rivals, self._log)
            self._introduction, _ = await self.call(
                "introduce", Introduce().to_map(), Introduction, self.limits.load_ms
            )
            if (version := self._introduction.protocol) != PROTOCOL_VERSION:
                await self.kill()
                raise Forfeit(Reason.PROTOCOL, f"it speaks protocol {version}, not {PROTOCOL_VERSION}")
        return self._introduction

    async def prepare(self, game: Prepare) -> Readiness:
        await self.introduce()
        readiness, _ = await self.call("prepare", game.to_map(), Readiness, self.limits.prepare_ms)
        return readiness

    async def move(
        self, turn: Turn, hear: Callable[[Info], None] | None = None, stop: Stop | None = None
    ) -> tuple[Move, float]:
        """The move, which may be illegal, and the milliseconds that it took. `hear` gets each `info` sent."""
        limit_ms = turn.budget_ms + self.limits.grace_ms
        move, ms = await self.call("move", turn.to_map(), Move, limit_ms, hearing("info", Info, hear), stop)
        if move.utterance and len(move.utterance) > MAX_TEXT:
            move = replace(move, utterance=move.utterance[:MAX_TEXT])
        return move, ms

    async def call[M: Message](
        self,
        method: str,
        params: Fields,
        result: type[M],
        limit_ms: int,
        hear: Hearer | None = None,
        stop: Stop | None = None,
    ) -> tuple[M, float]:
        """Any method of a player that is running: its result, and the milliseconds that it took."""
        if self.process is None:
            raise RuntimeError("the player is not running: call prepare first")
        self._requests += 1
        try:
            try:
                request = Request(self._requests, method, {**params, "limit_ms": limit_ms})
                response, ms = await exchange(self.process, self._decoder, request, limit_ms, hear, stop)
                if response.error is not None:
                    raise _refusal(str(response.error)[:MAX_TEXT])
                return read(result, response.result), ms
            except ProtocolError as error:
                raise Forfeit(Reason.PROTOCOL, f"in `{method}`: {error}") from None
            except EOFError:
                raise await self._departure(self.process, method) from None
        except BaseException:
            # Also when cancelled: a reply that is still to come must never meet another request.
            await self.kill()
            raise

    async def kill(self) -> None:
        process, self.process, self._introduction = self.process, None, None
        if process:
            await process.aclose()

    async def aclose(self) -> None:
        try:
            if self.process:
                await self.process.dismiss(_SECONDS_TO_EXIT)
        finally:
            await self.kill()

    async def _departure(self, process: PlayerProcess, method: str) -> Exception:
        await process.dismiss(_SECONDS_TO_HEAR_WHY)
        last_words = _last_words(self.log)
        match process.status:
            case None:
                how = "closed its input or output"
            case status if status == _BAD_USAGE and self.spec.origin.ours and method == "introduce":
                return SpecError(f"{self.spec.name}: {last_words.removeprefix('kinarow: ')}")
            case status if status < 0:
                how = f"was ended by signal {-status} ({signal.strsignal(-status)})"
            case status:
                how = f"exited with status {status}"
        said = f"; its log ends: {last_words}" if last_words else ""
        return Forfeit(Reason.CRASH, f"{how} before it answered `{method}`{said}")


def hearing[M: Message](method: str, kind: type[M], hear: Callable[[M], None] | None) -> Hearer | None:
    """Passes on the notifications of one method. A malformed one is ignored, as it is when nobody listens."""
    if hear is None:
        return None

    def pass_on(notification: Notification) -> None:
        if notification.method == method:
            with suppress(ProtocolError):
                hear(read(kind, notification.params))

    return pass_on


def _refusal(error: str) -> Forfeit:
    if error.startswith(_ILLEGAL):
        return Forfeit(Reason.ILLEGAL, error.removeprefix(_ILLEGAL))
    return Forfeit(Reason.CRASH, error)


def _last_words(log: str) -> str:
    """The line most likely to name the cause: Node.js and Java print a stack trace after it."""
    lines = [line.strip() for line in log.splitlines()[-30:] if line.strip()]
    errors = [line for line in lines if line.split()[0].rstrip(":").endswith(("Error", "Exception"))]
    return (errors or lines or [""])[-1][:MAX_TEXT]

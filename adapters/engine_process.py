"""A blocking client of the engine's process, which gives a legal move in time whatever the engine does."""

import _thread
import sys
import time
import weakref
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from os.path import dirname
from threading import Lock

from kinarow.adapters.engine_child import Call, Child
from kinarow.adapters.quick_move import quick_move
from kinarow.protocol.codec import ProtocolError
from kinarow.protocol.introductions import Introduce, Introduction
from kinarow.protocol.messages import Move, Prepare, Readiness, Turn
from kinarow.protocol.rules import Position, RuleError
from kinarow.protocol.schema import Message, read

ENGINE_COMMAND: tuple[str, ...]
if __name__.startswith("kinarow."):
    # With -P, a student's own random.py or queue.py in the current folder cannot stand in for Python's.
    ENGINE_COMMAND = (sys.executable, "-P", "-m", "kinarow.engine")
else:
    # An exported file has loaded its copy of the package under a private name, and runs that copy alone.
    _START = "import sys; sys.path.insert(0, sys.argv.pop(1)); import kinarow.engine.__main__"
    ENGINE_COMMAND = (sys.executable, "-I", "-S", "-c", _START, dirname(dirname(dirname(__file__))))
START_MS = 5000
RETRY_SECONDS = 0.2  # With this much of a move left, a new engine can still load and think.
GRACE_SECONDS = 0.02  # An engine that is late by no more than this was only kept waiting by a busy machine.
REAP_SECONDS = 1.0


class EngineError(Exception):
    """The engine refused a request, failed or ran out of time. The text names the cause."""


def answer_by(started: float, budget_ms: float) -> float:
    """The `time.monotonic()` at which to stop waiting, so that a caller's own clock is still kept."""
    return started + (budget_ms - min(budget_ms * 0.15, 4 + budget_ms * 0.05)) / 1000


class EngineProcess:
    """Starts the engine at the first call, and again after a failure. Any thread may call.

    The engine ends with `close`, with this object, or with the calling process, however that ends.
    """

    def __init__(self, options: str = "", command: Sequence[str] = ENGINE_COMMAND) -> None:
        self._command = (*command, options)
        self._lock = Lock()
        self._game: Prepare | None = None
        self._child: Child | None = None
        self._warm_up: Call | None = None
        self._overdue: Call | None = None
        self._end_child: weakref.finalize[[float], EngineProcess] | None = None

    def __enter__(self) -> EngineProcess:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child and self._child.process else None

    def close(self) -> None:
        if self._end_child:
            self._end_child()

    def introduce(self) -> Introduction:
        return self.call("introduce", Introduce(), Introduction, START_MS)

    def prepare(self, game: Prepare) -> Readiness:
        """Even after an EngineError, `move` plays this game."""
        return self.call("prepare", game, Readiness, START_MS)

    def call[M: Message](self, method: str, params: Message, result: type[M], limit_ms: float) -> M:
        """Any method's result, or an EngineError. The limit covers starting the engine, if that is needed."""
        deadline = time.monotonic() + limit_ms / 1000
        if not self._lock.acquire(timeout=max(0, limit_ms / 1000)):
            raise EngineError("the engine is busy with another call")
        try:
            if isinstance(params, Prepare):
                self._game, self._warm_up = params, self._running().submit(method, params)
                self._warm(deadline)  # If it must start another engine, that too is told of this game.
                return self._result(self._warm_up, result, deadline)
            return self._result(self._warm(deadline).submit(method, params), result, deadline)
        finally:
            self._release()

    def move(self, turn: Turn, started: float | None = None, think_ms: float = inf) -> Move:
        """A legal move within the turn's budget, counted from `started` (a `time.monotonic()`) or now.

        The engine is asked to use no more than `think_ms` of that, though it has all of it to answer in.
        If the engine fails, the move is the last that it reported, or else a quick one, with no utterance.
        """
        deadline = answer_by(started or time.monotonic(), turn.budget_ms)
        if self._game is None:
            raise EngineError("`move` needs a `prepare` first")
        position = turn.position(self._game)
        if position.is_full():
            raise RuleError("no legal move is left")
        if not self._lock.acquire(timeout=max(0, _halfway(deadline) - time.monotonic())):
            return Move(*quick_move(position))
        try:
            return self._move(turn, position, deadline, think_ms, retry=True)
        finally:
            self._release()

    def _move(self, turn: Turn, position: Position, deadline: float, think_ms: float, retry: bool) -> Move:
        call = spare = None
        try:
            child = self._warm(_halfway(deadline))
            left_ms = int(min(think_ms, (deadline - time.monotonic()) * 1000))
            call = child.submit("move", replace(turn, budget_ms=max(1, left_ms)))
            # At the deadline it would be too late to look for a move.
            if not call.wait(_halfway(deadline)) and not _reported(call, position):
                spare = Move(*quick_move(position))
            move = self._result(call, Move, deadline)
            if not position.why_illegal(move.square):
                return move
            self._restart()
        except EngineError:
            pass
        if retry and deadline - time.monotonic() > RETRY_SECONDS:
            return self._move(turn, position, deadline, think_ms, retry=False)
        search_until = min(_halfway(deadline), time.monotonic() + think_ms / 1000)
        return _reported(call, position) or spare or Move(*quick_move(position, search_until))

    def _result[M: Message](self, call: Call, result: type[M], deadline: float) -> M:
        try:
            if not call.wait(deadline):
                self._overdue = call
                raise EngineError(f"the engine did not answer `{call.method}` in time")
            if call.response is None:
                raise ProtocolError(call.failure)
            if call.response.error is not None:
                raise EngineError(call.response.error)
            return read(result, call.response.result)
        except ProtocolError as error:
            self._restart()
            raise EngineError(str(error)) from None
        except KeyboardInterrupt:
            self.close()  # The next call must not queue behind this one's search.
            raise

    def _release(self) -> None:
        """After a missed deadline the caller has no time to spare, so a thread takes over the lock."""
        overdue, self._overdue = self._overdue, None
        if overdue:
            _thread.start_new_thread(self._replace_if_stalled, (overdue,))
        else:
            self._lock.release()

    def _replace_if_stalled(self, overdue: Call) -> None:
        try:
            overdue.wait(time.monotonic() + GRACE_SECONDS)
            if overdue.response is None and self._end_child and self._end_child.alive:
                self._restart()
        finally:
            self._lock.release()

    def _warm(self, deadline: float) -> Child:
        """An engine that knows the game. One that is still loading is spared, or none might ever finish."""
        child = self._running()
        assert self._warm_up
        if self._warm_up.wait(deadline) and self._warm_up.response:
            return child
        raise EngineError(self._warm_up.failure or "the engine did not start in time")

    def _running(self) -> Child:
        if not (self._child and self._warm_up) or self._child.is_over:
            return self._restart()
        is_stuck = not self._warm_up.done.is_set() and time.monotonic() - self._warm_up.sent > START_MS / 1000
        return self._restart() if is_stuck else self._child

    def _restart(self) -> Child:
        """Returns at once: the new engine loads, and learns the game, in the background."""
        if self._child and self._end_child:
            self._end_child.detach()
            self._child.kill()
        self._child = child = Child(self._command)
        self._end_child = weakref.finalize(self, child.kill, REAP_SECONDS)
        first = ("prepare", self._game) if self._game else ("introduce", Introduce())
        self._warm_up = child.submit(*first)
        return child


def _halfway(deadline: float) -> float:
    return (time.monotonic() + deadline) / 2


def _reported(call: Call | None, position: Position) -> Move | None:
    """The best move that the engine had streamed, if that is legal."""
    if call and (info := call.info) and info.line and not position.why_illegal(info.line[0]):
        return Move(*info.line[0], info=info)
    return None

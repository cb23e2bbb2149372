"""The engine in a process of its own, for callers that block. It loads no event loop, so it starts fast."""

import subprocess
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Self

from kinarow.adapters.engine_process import ENGINE_COMMAND, EngineError
from kinarow.protocol.codec import Notification, Request, Response
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.messages import Analysis, Move, Prepare, Question, Readiness, Solution, Turn
from kinarow.protocol.rules import Position, Square
from kinarow.protocol.schema import Message, read
from kinarow.protocol.serving import receive, send
lazy from kinarow.harness.analysis.review import CANDIDATES, Note, Review
lazy from kinarow.harness.analysis.values import Assessment

DEFAULT_MEGABYTES = 128
FOR_EVER_MS = 10**12


class EngineClient:
    """One call at a time. The engine ends with `close`, with this object, or with a call that raises."""

    def __init__(
        self, threads: int = 1, megabytes: int = DEFAULT_MEGABYTES, book: bool = True, level: int = LEVELS[-1]
    ) -> None:
        options = f"threads={threads},memory={megabytes},book={'on' if book else 'off'},level={level}"
        # In a session of its own, so that Ctrl-C reaches it only as our `stop`.
        self.process = subprocess.Popen(
            [*ENGINE_COMMAND, options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        assert self.process.stdin
        assert self.process.stdout
        self._requests, self._frames = self.process.stdin.fileno(), receive(self.process.stdout.fileno())
        self.close = weakref.finalize(self, _end, self.process)
        self.stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def move(self, position: Position, budget_ms: int, seed: int | None = None) -> Square:
        game = Prepare(position.board, position.k, position.gravity, position.side, budget_ms, seed)
        if not self._call("prepare", game, Readiness).ready:  # Nobody can win, so any move will do.
            return position.legal_moves()[0]
        return self._call("move", Turn(position.board, position.side, budget_ms), Move).square

    def analyse(
        self,
        position: Position,
        count: int,
        budget_ms: int,
        report: Callable[[Assessment], None] = lambda _: None,
    ) -> Assessment:
        """`report` hears the best moves as they deepen."""

        def hear(so_far: Analysis) -> None:
            report(Assessment.of(position, so_far))

        question = Question.about(position, budget_ms, count=count, prove=True)
        return Assessment.of(position, self._call("analyse", question, Analysis, "analysis", hear))

    def annotate(
        self,
        start: Position,
        squares: Iterable[Square],
        budget_ms: int,
        report: Callable[[Note], None] = lambda _: None,
    ) -> list[Note]:
        """`report` hears the notes from last to first."""
        review = Review(start, squares)
        while position := review.position:
            if note := review.take(self.analyse(position, CANDIDATES, budget_ms)):
                report(note)
        return review.notes

    def solve(
        self,
        position: Position,
        weak: bool = False,
        budget_ms: int = FOR_EVER_MS,
        fresh: bool = False,
        report: Callable[[Solution], None] = lambda _: None,
    ) -> Solution:
        """`fresh` forgets earlier proofs first, off the clock. `report` hears what is proven on the way."""
        question = Question.about(position, budget_ms, weak=weak, fresh=fresh)
        return self._call("solve", question, Solution, "proven", report)

    def stop(self) -> None:
        """From now on, calls return at once with what they know. A signal handler may call it."""
        self.stopped = True
        if self.close.alive:
            self._send(Notification("stop", {}))

    def _call[M: Message](
        self,
        method: str,
        params: Message,
        result: type[M],
        news: str | None = None,
        hear: Callable[[M], None] = lambda _: None,
    ) -> M:
        if not self.close.alive:
            raise EngineError("this engine has been closed")
        try:
            self._send(Request(1, method, params.to_map()))
            if self.stopped:
                self.stop()
            for frame in self._frames:
                match frame:
                    case Notification() if frame.method == news:
                        hear(read(result, frame.params))
                    case Response(error=None):
                        return read(result, frame.result)
                    case Response():
                        raise EngineError(frame.error)
            raise EngineError(
                f"the engine ended with status {self.process.wait()}; it may have run out of memory"
            )
        except BaseException:
            self.close()  # A reply that is still to come must never meet another request.
            raise

    def _send(self, frame: Request | Notification) -> None:
        with suppress(BrokenPipeError):  # The end of its output follows, and is reported.
            send(self._requests, frame)


def _end(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()

"""The engine at full strength as a tab's adviser: live analysis, hints, and the review of a finished game."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import trio

from kinarow.harness.analysis import analyse, analyst, annotate
from kinarow.harness.analysis.review import Note
from kinarow.harness.analysis.values import Assessment, Candidate, Value
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.seat import Seat
from kinarow.harness.web.outbox import Outbox
from kinarow.protocol.rules import Position, Side, Square

CANDIDATES = 8
LOOK_MS = 10_000
HINT_MS = 500
REVIEW_MS = 5000
"""For a whole game, shared among its moves within the next bounds."""
REVIEW_MS_A_MOVE = 20, 250
_COOLING = 10
"""How fast a candidate's colour fades with the points that it gives away."""


class LiveAnalysis:
    """Streams the best moves of one position at a time. Its engine runs on from one to the next."""

    def __init__(self, engine: Seat, outbox: Outbox, nursery: trio.Nursery) -> None:
        self._engine, self._outbox, self._nursery = engine, outbox, nursery
        self._in_use = trio.Lock()
        self._stopped = trio.Event()

    def start(self, position: Position) -> None:
        self._stopped = trio.Event()
        self._nursery.start_soon(self._run, position, self._stopped)

    def stop(self) -> None:
        self._stopped.set()

    async def _run(self, position: Position, stopped: trio.Event) -> None:
        def post(found: Assessment) -> None:
            if not stopped.is_set():
                self._outbox.post("analysis", **_analysis(found))

        async with self._in_use:
            if not stopped.is_set():
                with _reporting_failure(self._outbox):
                    post(await analyse(self._engine, position, CANDIDATES, LOOK_MS, post, stopped.is_set))


async def give_hint(position: Position, outbox: Outbox) -> None:
    with _reporting_failure(outbox):
        async with analyst() as engine:
            outbox.post("hint", square=(await analyse(engine, position, 1, HINT_MS)).best.square)


async def give_review(start: Position, squares: Sequence[Square], outbox: Outbox) -> None:
    least, most = REVIEW_MS_A_MOVE
    budget_ms = max(least, min(REVIEW_MS // (len(squares) or 1), most))
    with _reporting_failure(outbox):
        async with analyst() as engine:
            await annotate(engine, start, squares, budget_ms, lambda note: outbox.post("note", **_note(note)))


@contextmanager
def _reporting_failure(outbox: Outbox) -> Iterator[None]:
    try:
        yield
    except (Forfeit, OSError) as failure:
        outbox.post("refusal", text=f"the analysis failed: {failure}")


def _note(note: Note) -> dict[str, object]:
    return {
        "ply": note.number,
        "mark": note.mark,
        "value": str(note.played.value),
        "share": note.points_for_x,
        "best": note.best.square,
        "best_value": str(note.best.value),
        "best_share": _share_of_x(note.best.value, note.side),
    }


def _analysis(found: Assessment) -> dict[str, object]:
    side, value = found.position.side, found.value

    def candidate(move: Candidate) -> dict[str, object]:
        behind = max(0, found.best.value.points - move.value.points)
        return {
            "line": move.line,
            "value": str(move.value),
            "label": move.value.result or str(move.value),
            "weight": 1 if move is found.best else 0.6 * math.exp(-_COOLING * behind),
        }

    leader = side if value.score >= 0 else side.opponent
    return {
        "board": found.position.board,
        "side": side,
        "outlook": "A draw"
        if value.result == "draw"
        else f"{leader}: {replace(value, score=abs(value.score))}",
        "share": _share_of_x(value, side),
        "depth": found.depth,
        "nodes": found.nodes,
        "candidates": [candidate(move) for move in found.moves],
    }


def _share_of_x(value: Value, side: Side) -> float:
    return value.points if side is Side.X else 1 - value.points

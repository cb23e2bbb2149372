"""Chooses a prover for a position, and narrows its score one goal at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from mmap import mmap

from kinarow.engine.effort import Limits, helped
from kinarow.engine.kernel.drops import DropProver
from kinarow.engine.kernel.searcher import BUSY_BYTES, Searcher, pages, wipe
from kinarow.engine.kernel.windows import MOST_CELLS, WindowProver
from kinarow.engine.solver.general import deepen_proof
from kinarow.engine.solver.proof import Proof
from kinarow.engine.solver.windows import windows_of
from kinarow.engine.weights import weights_for
from kinarow.protocol.rules import EMPTY, Position, Square
lazy from kinarow.engine.kernel.wide.drops import DropProver as WideDropProver

type Probe = Callable[[Searcher, int], tuple[int, Square]]
"""For a goal: a lower bound on the score that reaches it, and its move; or an upper bound that does not."""


class Solver:
    """A table of proofs, kept from one position to the next, and a searcher for each thread."""

    def __init__(self, searchers: Sequence[Searcher], megabytes: int) -> None:
        self._searcher, *self._helpers = searchers
        self._memory = pages(max(1 << (megabytes << 20).bit_length() - 1, 1 << 21))
        self._prover = cache(self._new_prover)
        self._holds_drops: bool | None = None
        if self._helpers:
            busy = bytearray(BUSY_BYTES)
            for searcher in searchers:
                searcher.share(busy)

    def get_ready(self, position: Position) -> None:
        """Clears out another prover's entries, and touches every page before the clock matters."""
        if position.gravity != self._holds_drops and _may_fit(position):
            self._holds_drops = position.gravity
            self.forget()

    def forget(self) -> None:
        wipe(self._memory)
        self._prover.cache_clear()

    def prove(
        self, position: Position, limits: Limits, weak: bool, known: Square | None = None
    ) -> Iterator[Proof]:
        """Yields ever more until it is done or stopped. `known` is a move that is known to win.

        The first searcher must hold the position.
        """
        proof = Proof.of_nothing(self._searcher.empties)
        yield (proof := proof.at_least(1, known) if known else proof)
        limits.impose(self._searcher)
        if (probe := self._probe_for(position)) is None:
            steps = deepen_proof(self._searcher, position, proof)
            while not proof.is_done(weak) and (step := next(steps, None)):
                yield (proof := step)
            return
        while not proof.is_done(weak):
            # When the bounds have met and no move is known yet, any that reaches them will do.
            goal = proof.least if proof.least == proof.most or (weak and proof.most < 0) else proof.next_goal
            if (found := self._run(probe, position, goal)) is None:
                return
            yield (proof := proof.at_least(*found) if found[0] >= goal else proof.at_most(found[0]))

    def first_to_draw(self, position: Position, moves: Sequence[Square], limits: Limits) -> Square | None:
        """The first of the moves that is proven not to lose."""
        searcher, nodes = self._searcher, self._searcher.nodes
        try:
            for move in moves:
                if (after := position.play(move)).is_full():
                    return move
                if (probe := self._probe_for(after)) is None:
                    break
                _load(searcher, after)
                searcher.nodes = nodes
                limits.impose(searcher)
                found, nodes = self._run(probe, after, 1), searcher.nodes
                if found is None or found[0] < 1:
                    return found and move
            return None
        finally:
            _load(searcher, position)
            searcher.nodes = nodes

    def _probe_for(self, position: Position) -> Probe | None:
        if not position.gravity:
            if (windows := windows_of(position)) is None:
                return None
            self.get_ready(position)
            return lambda searcher, goal: windows.probe(self._prover(WindowProver, searcher), goal)
        if not _may_fit(position):
            return None
        self.get_ready(position)
        kind = DropProver if _bits(position) <= 64 else WideDropProver
        return lambda searcher, goal: self._prover(kind, searcher).probe(goal)

    def _new_prover[P](self, kind: Callable[[Searcher, mmap], P], searcher: Searcher) -> P:
        return kind(searcher, self._memory)

    def _run(self, probe: Probe, position: Position, goal: int) -> tuple[int, Square] | None:
        def help_out(_: int, helper: Searcher, limits: Limits) -> None:
            _load(helper, position)
            limits.impose(helper)
            probe(helper, goal)

        with helped(self._searcher, self._helpers, help_out):
            found = probe(self._searcher, goal)
        return None if self._searcher.stopped else found


def _may_fit(position: Position) -> bool:
    """If not, no prover has room for the position, and their table need not be touched."""
    return _bits(position) <= 128 if position.gravity else "".join(position.board).count(EMPTY) <= MOST_CELLS


def _bits(position: Position) -> int:
    """A shift by a column and a cell must stay inside the word."""
    return (position.rows + 1) * max(position.columns, 2)


def _load(searcher: Searcher, position: Position) -> None:
    searcher.load(position, weights_for(position.k, position.gravity))

"""How searches and proofs share a budget of time to choose a move, rank moves or solve a position."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property

from kinarow.engine.deepening import deepen, info_of
from kinarow.engine.effort import Limits, helped
from kinarow.engine.hunting import LEVEL, by_chances, first_safe
from kinarow.engine.kernel.searcher import FEW_CELLS, Searcher, TranspositionTable
from kinarow.engine.ranking import Ranking, proven_score
from kinarow.engine.solver.book import book_move
from kinarow.engine.solver.proof import Proof, solution_of
from kinarow.engine.solver.solver import Solver
from kinarow.engine.weights import hunters_weights, weights_for
from kinarow.protocol.messages import Analysis, Info, Solution
from kinarow.protocol.rules import Position, Square

TABLE_MEGABYTES = 32
PROOF_MEGABYTES = 16
OPENING_MOVES = 8
# In empty squares, by gravity: when a proof may finish, and when a level score means a draw.
SOLVABLE = {False: 64, True: 42}
HUNTABLE = {False: 64, True: 30}

type Listener = Callable[[Info], None]


class Thinker:
    """Tables and a board for each thread, kept from move to move. It takes positions that are not over."""

    def __init__(
        self,
        threads: int = 1,
        megabytes: int = TABLE_MEGABYTES,
        weights: bytes | None = None,
        proof_megabytes: int | None = None,
        book: bool = True,
    ) -> None:
        self.table = TranspositionTable(min(megabytes, proof_megabytes or megabytes))
        self.searcher, *self._helpers = (Searcher(self.table) for _ in range(threads))
        self._hunter = Searcher(self.table)
        self._weights, self._has_book = weights, book
        self._proof_megabytes = proof_megabytes or PROOF_MEGABYTES

    def get_ready(self, position: Position) -> None:
        """Builds the game's tables, which the first move would otherwise pay for."""
        for searcher in (self.searcher, *self._helpers):
            self._load(searcher, position)
        if self.searcher.empties <= SOLVABLE[position.gravity]:
            self._hunter.load(position, hunters_weights(position.gravity))
            self._solver.get_ready(position)

    def forget(self) -> None:
        self.table.clear()
        self._solver.forget()

    def choose(
        self, position: Position, limits: Limits, seed: int = 0, report: Listener = lambda _: None
    ) -> Info:
        """The best move found, at the head of `line`. `report` hears each improvement on the way."""
        searcher, salt = self._begin(position), seed & 0xFFFFFFFF
        if searcher.list_root_moves(False, salt) == 1 or searcher.is_dead_draw:
            return self._glance(limits)
        return replace(self._decide(position, limits, salt, report), nodes=searcher.nodes)

    def analyse(
        self,
        position: Position,
        limits: Limits,
        count: int,
        report: Callable[[Analysis], None] = lambda _: None,
    ) -> Analysis:
        """The best moves, best first: fewer than `count` when the others lose at once or do nothing."""
        searcher = self._begin(position)
        count = min(count, searcher.list_root_moves(False))
        ranking = Ranking(position, searcher.root_moves(), searcher.empties, count)

        def search(share: float, wanted: int) -> None:
            ranking.hear(info_of(searcher, index, 0, searcher.evaluate()) for index in range(wanted))
            limits.impose(searcher, share)
            with self._helped(position, limits, 0, lambda _: None):
                for ranked in deepen(searcher, limits.depths, wanted):
                    ranking.hear(ranked)
                    report(ranking.analysis(searcher.nodes))

        def prove(subject: Position, weak: bool) -> Proof:
            self._turn_to(subject)
            *_, proof = self._prove(subject, for_proofs.part(searcher, 0.6), weak)
            return proof

        is_solvable = searcher.empties <= SOLVABLE[position.gravity]
        search((0.1 if is_solvable else 0.7) if limits.proves else 1, count)
        if limits.proves:
            for_proofs = limits.part(searcher, 0.75)
            for _ in ranking.prove(prove, is_solvable, lambda: for_proofs.is_spent(searcher)):
                report(ranking.analysis(searcher.nodes))
            if (unproven := ranking.unproven()) and not limits.is_spent(searcher):
                self._turn_to(position)
                searcher.list_root_moves(False)
                searcher.prefer(unproven)
                searcher.keep_root_moves(len(unproven))
                search(1, min(count, len(unproven)))
        return ranking.analysis(searcher.nodes)

    def solve(
        self,
        position: Position,
        limits: Limits,
        weak: bool = False,
        report: Callable[[Solution], None] = lambda _: None,
    ) -> Solution:
        """`report` hears what is proven on the way."""
        self._solver.get_ready(position)
        searcher, started = self._begin(position), time.monotonic()
        for proof in self._prove(position, limits, weak):
            report(solution := solution_of(proof, weak, searcher.nodes, (time.monotonic() - started) * 1000))
        return replace(solution, nodes=searcher.nodes, ms=(time.monotonic() - started) * 1000)

    def _decide(self, position: Position, limits: Limits, salt: int, report: Listener) -> Info:
        searcher = self.searcher

        def search(best: Info, share: float) -> Info:
            _list_candidates(searcher, position, salt, best.line)
            limits.impose(searcher, share)
            theirs: list[Info] = []
            with self._helped(position, limits, salt, theirs.append):
                for (found,) in deepen(searcher, limits.depths):
                    if (found.depth or 0) >= (best.depth or 0) or found.plies is not None:
                        report(best := found)
            return best if best.plies else max([best, *theirs], key=lambda info: info.depth or 0)

        best = info_of(searcher, 0, 0, searcher.evaluate())
        if not limits.proves or searcher.empties > limits.depths[-1] == limits.depth:
            return search(best, 1)
        if searcher.empties > SOLVABLE[position.gravity]:
            best = search(best, 1)
            if best.plies is None:
                return best
            *_, proof = self._prove(position, limits.part(searcher, 0.5), weak=False)
            return self._proven(proof, best) if proof.is_done(weak=False) else best

        # A pruned search plays well, but only a proof is sure. Where that may finish, it gets a turn.
        best = search(best, 0.15)
        *_, proof = self._prove(position, limits.part(searcher, 0.5), weak=False)
        if proof.has_value and proof.most:
            return self._proven(proof, best)
        if proof.has_value:
            moves = self._hunt(position, limits.part(searcher, 0.8), salt)
            move = self._solver.first_to_draw(position, moves, limits) or proof.move
            return self._proven(replace(proof, move=move), best)
        best = search(best, 0.3)
        tempting = None
        if searcher.empties <= HUNTABLE[position.gravity] and abs(best.score or 0) <= LEVEL:
            moves = self._hunt(position, limits.part(searcher, 0.5), salt)
            limits.impose(searcher)
            tempting = first_safe(searcher, moves, best)
        best = search(best, 1)  # With whatever time is left.
        return replace(best, line=tempting) if tempting and abs(best.score or 0) <= LEVEL else best

    @cached_property
    def _solver(self) -> Solver:
        return Solver([self.searcher, *self._helpers], self._proof_megabytes)

    def _prove(self, position: Position, limits: Limits, weak: bool) -> Iterator[Proof]:
        return self._solver.prove(position, limits, weak, book_move(position) if self._has_book else None)

    def _proven(self, proof: Proof, best: Info) -> Info:
        """Where the length is not proven, `plies` is the most that it can be."""
        assert proof.move
        assert best.line
        # A loss of unknown length is best put off by the search's move.
        move = best.line[0] if proof.least < proof.most < 0 else proof.move
        plies, line = proof.most_plies, best.line if best.line[0] == move else (move,)
        score = proven_score(proof)
        return Info(plies or proof.empties, self.searcher.nodes, score, line[: plies or None], plies)

    def _hunt(self, position: Position, limits: Limits, salt: int) -> list[Square]:
        hunter = self._hunter
        hunter.load(position, hunters_weights(position.gravity))
        hunter.nodes = self.searcher.nodes  # One count, since the limit is on both together.
        moves = by_chances(hunter, salt, limits)
        self.searcher.nodes = hunter.nodes
        return moves

    def _begin(self, position: Position) -> Searcher:
        self.table.grow_older()
        self._load(self.searcher, position)
        return self.searcher

    def _turn_to(self, position: Position) -> None:
        """Another position within one request, whose count of nodes goes on."""
        nodes = self.searcher.nodes
        self._load(self.searcher, position)
        self.searcher.nodes = nodes

    def _load(self, searcher: Searcher, position: Position) -> None:
        searcher.load(position, self._weights or weights_for(position.k, position.gravity))

    def _glance(self, limits: Limits) -> Info:
        """The only move worth making needs no thought, just a score to go with it."""
        searcher = self.searcher
        if searcher.is_dead_draw:
            return info_of(searcher, 0, 0, 0)
        best = info_of(searcher, 0, 0, searcher.evaluate())
        # Nodes are slow on long lines, so time ends it too, unless it is to be repeatable.
        seconds = limits.deadline - time.monotonic()
        searcher.limit(seconds if limits.nodes else min(seconds, 0.001), limits.stop_flag, nodes=500)
        for (found,) in deepen(searcher, limits.depths[:6]):
            best = found
        return best

    def _helped(
        self, position: Position, limits: Limits, salt: int, hear: Listener
    ) -> AbstractContextManager[None]:
        """Every other helper skips the odd depths, and so is often a depth ahead."""

        def help_out(number: int, helper: Searcher, own_limits: Limits) -> None:
            self._load(helper, position)
            _list_candidates(helper, position, (salt + number) & 0xFFFFFFFF, None)
            own_limits.impose(helper)
            for (found,) in deepen(helper, limits.depths[number % 2 :: 1 + number % 2]):
                hear(found)

        return helped(self.searcher, self._helpers, help_out)


def _list_candidates(
    searcher: Searcher, position: Position, salt: int, favourite: tuple[Square, ...] | None
) -> None:
    searcher.list_root_moves(False, salt)
    is_bare = not any("X" in row or "O" in row for row in position.board)
    if is_bare and searcher.empties > FEW_CELLS and not position.gravity:
        searcher.keep_root_moves(OPENING_MOVES)
    if favourite:
        searcher.prefer(favourite[:1])

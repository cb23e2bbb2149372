"""What is known of each move of a position: the search's opinion, overruled by proofs as they come."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from kinarow.engine.kernel.searcher import MATE
from kinarow.engine.solver.proof import Proof
from kinarow.protocol.messages import Analysis, Info
from kinarow.protocol.rules import Position, Square

type Prover = Callable[[Position, bool], Proof]
"""As much as can be proven of a position in the time; with true, no more than its value."""


def proven_score(proof: Proof) -> int:
    """A proof that has a value, on the search's scale."""
    if (plies := proof.most_plies) is None:
        return 0
    return MATE - plies if proof.least > 0 else plies - MATE


class Ranking:
    """The best `count` of these moves. All proofs are from the side of the position's mover."""

    def __init__(self, position: Position, moves: Sequence[Square], empties: int, count: int) -> None:
        self._position, self._count = position, count
        self._root = nothing = Proof.of_nothing(empties)
        self._proofs = {move: Proof(empties, nothing.least, nothing.most, move) for move in moves}
        self._opinions: dict[Square, Info] = {}
        self._lines: dict[Square, tuple[Square, ...]] = {}

    def hear(self, opinions: Iterable[Info]) -> None:
        """A search that starts again does not undo what a deeper one found."""
        fresh = {info.line[0]: info for info in opinions if info.line}
        depth = min(info.depth or 0 for info in fresh.values())
        kept = {
            move: info
            for move, info in self._opinions.items()
            if (info.depth or 0) > depth or self._proofs[move].has_value
        }
        self._opinions = fresh | kept

    def unproven(self) -> list[Square]:
        """The moves of unknown value that may yet be among the best."""
        floor = self._floor(weak=True)
        return [
            move for move, proof in self._proofs.items() if not proof.has_value and min(proof.most, 1) > floor
        ]

    def prove(self, prover: Prover, every_move: bool, is_spent: Callable[[], bool]) -> Iterator[None]:
        """Values first, then lengths, then lines. Unless `every_move`, only where the search sees an end."""
        moves = [move for move, info in self._opinions.items() if every_move or info.plies]
        moves += [move for move in self._proofs if every_move and move not in self._opinions]
        for weak in (True, False):
            if not is_spent() and (every_move or self._best()[0][1].plies):
                self._learn_of_root(prover(self._position, weak))
                yield
            for move in moves:
                if is_spent():
                    return
                if self._needs_proof(move, weak):
                    self._prove_move(move, prover, weak)
                    yield
        for move, _ in self._best():
            if (proof := self._proofs[move]).is_done(weak=False) and proof.most_plies and not is_spent():
                self._lines[move] = self._perfect_line(move, prover)

    def analysis(self, nodes: int) -> Analysis:
        best = self._best()
        least = self._proofs[best[0][0]].least
        is_proven = best[0][1].proven and (least > 0 or self._root.most <= max(least, -1))
        moves = tuple(replace(info, nodes=nodes) for _, info in best)
        return Analysis(moves, is_proven or None, (is_proven and least == self._root.most) or None)

    def _floor(self, weak: bool) -> float:
        """The score that enough moves are proven to reach: a move that cannot beat it is of no interest."""
        scores = sorted((proof.least for proof in self._proofs.values() if proof.is_done(weak)), reverse=True)
        return scores[self._count - 1] if len(scores) >= self._count else -math.inf

    def _needs_proof(self, move: Square, weak: bool) -> bool:
        proof = self._proofs[move]
        if weak:
            return move in self.unproven()
        return not proof.is_done(weak) and proof.most > self._floor(weak)

    def _learn_of_root(self, root: Proof) -> None:
        self._root = self._root.at_most(root.most)
        self._proofs = {move: proof.at_most(root.most) for move, proof in self._proofs.items()}
        if root.move and (root.move in self._proofs or root.least > 0):
            self._proofs[root.move] = self._proofs.get(root.move, root).at_least(root.least, root.move)

    def _prove_move(self, move: Square, prover: Prover, weak: bool) -> None:
        after, proof = self._position.play(move), self._proofs[move]
        if after.line_through(move):
            least = most = proof.score(1)
        elif after.is_full():
            least = most = 0
        else:
            reply = prover(after, weak)
            least, most = -reply.most, -reply.least
            if reply.has_value and reply.move:
                self._lines[move] = move, reply.move
        self._proofs[move] = proof.at_least(least, move).at_most(most)

    def _perfect_line(self, move: Square, prover: Prover) -> tuple[Square, ...]:
        line, position = [move], self._position.play(move)
        while not position.line_through(line[-1]):
            proof = prover(position, False)
            if not (proof.is_done(weak=False) and proof.move):
                break
            line.append(proof.move)
            position = position.play(proof.move)
        return tuple(line)

    def _best(self) -> list[tuple[Square, Info]]:
        known = dict.fromkeys([*self._opinions, *(m for m, proof in self._proofs.items() if proof.has_value)])
        infos = [(move, self._info(move)) for move in known]
        return sorted(infos, key=self._merit, reverse=True)[: self._count]

    def _merit(self, item: tuple[Square, Info]) -> tuple[float, bool, float]:
        """Among moves with the same proof, the search's opinion still counts."""
        move, info = item
        opinion = self._opinions.get(move, Info(score=-MATE))
        return info.score or 0, bool(info.proven), opinion.score or 0

    def _info(self, move: Square) -> Info:
        proof, opinion = self._proofs[move], self._opinions.get(move, Info())
        if not proof.has_value:
            score = opinion.score or 0
            is_refuted = (score > 0 and proof.most == 0) or (score < 0 and proof.least == 0)
            return replace(opinion, score=0, plies=None) if is_refuted else opinion
        plies, line = proof.most_plies, self._lines.get(move, (move,))
        if plies is None and opinion.plies is None and opinion.line:
            line = opinion.line
        is_exact = proof.is_done(weak=False) or None
        return Info(opinion.depth, None, proven_score(proof), line, plies, True, is_exact)

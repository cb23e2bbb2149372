"""The engine's answers to the protocol's methods."""

import time
from dataclasses import replace
lazy from collections.abc import Callable

from kinarow.engine.options import Options
from kinarow.engine.personalities import IDENTITY, VoiceError, read_identity
from kinarow.protocol.codec import ProtocolError
from kinarow.protocol.introductions import PROTOCOL_VERSION, Introduce, Introduction
from kinarow.protocol.levels import LEVELS
from kinarow.protocol.schema import Message
from kinarow.protocol.serving import Methods, Player
lazy from kinarow.engine.effort import Limits

# `introduce` is answered without loading any of these.
lazy from kinarow.engine.levels import choose_at_level
lazy from kinarow.engine.personalities.commentator import Commentator
lazy from kinarow.engine.personalities.voice import Voice, read_voice
lazy from kinarow.engine.textbook.game import best_move_in_time, info_of
lazy from kinarow.engine.thinking import Thinker
lazy from kinarow.protocol.comments import Comment, Commentary
lazy from kinarow.protocol.messages import Analysis, Move, Prepare, Question, Readiness, Solution, Turn
lazy from kinarow.protocol.rules import Position, RuleError, Square

QUIET_SECONDS = 0.005
SPEAKING_MS = 0.4
NO_KERNEL = "My compiled kernel cannot load on this machine, so I play by the textbook alpha-beta search."


class EnginePlayer(Player):
    """Before each request, the server sets when it arrived and the flag that stops its search."""

    def __init__(self, options: Options, notify: Callable[[str, Message], None]) -> None:
        self.arrived = time.monotonic()
        self.stop_flag = bytearray(1)
        self._options = options
        self._notify = notify
        self._identity = read_identity(options.voice_file)
        self._has_kernel = _kernel_loads()
        self._game: tuple[Prepare, Commentator] | None = None
        self._loaded: Thinker | None = None
        self._voice: Voice | None = None

    def methods(self) -> Methods:
        return {
            **super().methods(),
            "analyse": (Question, self.analyse),
            "solve": (Question, self.solve),
            "comment": (Comment, self.comment),
        }

    def methods_for(self, method: str) -> Methods:
        """The full table would make `introduce` wait for the other methods' messages to load."""
        return {method: (Introduce, self.introduce)} if method == "introduce" else self.methods()

    def introduce(self, request: Introduce) -> Introduction:
        name, nickname, introduction = (self._identity[key] for key in IDENTITY)
        if not self._has_kernel:
            introduction += f" {NO_KERNEL}"
        return Introduction(PROTOCOL_VERSION, name, nickname, self._options.author, introduction)

    def prepare(self, game: Prepare) -> Readiness:
        self._game = None
        try:
            position = Position(game.board, game.k, game.gravity, game.side)
            self._voice = voice = self._voice or read_voice(self._options.voice_file)
        except (RuleError, VoiceError) as error:
            return Readiness(False, str(error))
        # `prepare` does not say who moves first, and that can decide whether there are turns enough.
        reason = position.why_unwinnable()
        if reason and Position(game.board, game.k, game.gravity, game.side.opponent).why_unwinnable():
            return Readiness(False, f"nobody can win: {reason}")
        if self._has_kernel:
            self._thinker.get_ready(position)
        elif not position.why_over():
            best_move_in_time(position, time.monotonic())  # Loads the search before the clock runs.
        self._game = game, Commentator(voice, position, game.seed)
        return Readiness(True)

    def move(self, turn: Turn) -> Move:
        game, commentator = self._prepared("move")
        position = turn.position(game).unfinished()
        if self._has_kernel and (level := self._options.level) < LEVELS[-1]:
            info = choose_at_level(self._thinker, position, self._limits(turn.budget_ms), level, game.seed)
        elif self._has_kernel:
            info = self._thinker.choose(position, self._limits(turn.budget_ms), game.seed or 0, self._report)
        else:
            found = best_move_in_time(position, self._deadline(turn.budget_ms), max_depth=self._options.depth)
            info = info_of(found, position.side)
        assert info.line
        return Move(*info.line[0], commentator.comment(position, info.line[0], info, turn.remark), info)

    def comment(self, move: Comment) -> Commentary:
        game, commentator = self._prepared("comment")
        position = Position(move.board, game.k, game.gravity, move.side).unfinished()
        square = Square(move.row, move.column)
        if fault := position.why_illegal(square):
            raise RuleError(f"row {move.row}, column {move.column} {fault}")
        return Commentary(commentator.comment(position, square, move.info, move.remark))

    def analyse(self, question: Question) -> Analysis:
        if question.count < 1:
            raise ProtocolError("`count` must be at least 1")
        thinker = self._thinker
        position = question.position.unfinished()
        if question.prove:  # Building the tables could take all of a short budget.
            thinker.get_ready(position)
            self.arrived = time.monotonic()
        limits = replace(self._limits(question.budget_ms), proves=question.prove)

        def report(so_far: Analysis) -> None:
            self._report(so_far.moves[0])
            self._report(so_far, "analysis")

        return thinker.analyse(position, limits, min(question.count, 64), report)

    def solve(self, question: Question) -> Solution:
        thinker, position = self._thinker, question.position.unfinished()
        if question.fresh:
            thinker.forget()
            thinker.get_ready(position)
        limits = self._limits(question.budget_ms)
        return thinker.solve(position, limits, question.weak, lambda so_far: self._report(so_far, "proven"))

    def _prepared(self, method: str) -> tuple[Prepare, Commentator]:
        if self._game is None:
            raise ProtocolError(f"`{method}` needs a `prepare` that was answered with ready")
        return self._game

    @property
    def _thinker(self) -> Thinker:
        if not self._has_kernel:
            raise ProtocolError("this method needs the compiled kernel, which cannot load on this machine")
        options = self._options
        self._loaded = self._loaded or Thinker(
            options.threads, proof_megabytes=options.memory, book=options.book
        )
        return self._loaded

    def _deadline(self, budget_ms: float) -> float:
        budget_ms *= self._options.pace / 100
        # The reserve covers the reply's way back, and being descheduled on a busy machine.
        reserve_ms = max(0.5, min(budget_ms * 0.18, 8 + budget_ms * 0.02))
        return self.arrived + (budget_ms - reserve_ms - SPEAKING_MS) / 1000

    def _limits(self, budget_ms: int) -> Limits:
        return Limits(self._deadline(budget_ms), self.stop_flag, self._options.depth, self._options.nodes)

    def _report(self, news: Message, method: str = "info") -> None:
        """The first depths pass in microseconds; nobody needs to hear of each."""
        if time.monotonic() - self.arrived > QUIET_SECONDS:
            self._notify(method, news)


def _kernel_loads() -> bool:
    """The kernel's modules are built together, so one that imports no other speaks for all."""
    try:
        import kinarow.engine.kernel.shapes  # noqa: F401
    except ImportError:
        return False
    return True

"""Shows a match on a terminal as it goes."""

from collections import deque
from collections.abc import Iterator
from typing import override

lazy from rich.console import Console, Group, RenderableType
lazy from rich.table import Table
lazy from rich.text import Text

from kinarow.harness.elo import sprt_trend
from kinarow.harness.game import Progress
from kinarow.harness.records import Record
from kinarow.harness.score import Score
from kinarow.harness.views.board import COLOURS, draw_board
from kinarow.harness.views.live import NARROW, LiveView
from kinarow.harness.words import printable
from kinarow.protocol.notation import square_name

_FEW_GAMES = 4
"""Up to this many, each game's last board and moves stay on the screen; beyond it, a line a game."""
_MANY_GAMES = 100
"""Beyond this many, no line a game either."""
_LEAST_TALK_WIDTH = 36
_LEAST_UTTERANCE_WIDTH = 24
_TALK_LINES_UNDER = 3
_FRAME_LINES = 6


class MatchView(LiveView):
    """`watch` and `finish` only leave notes for the thread that draws, so they never wait."""

    def __init__(self, score: Score, games: int) -> None:
        super().__init__(games, score.games)
        self._score = score
        self._playing: dict[int | None, Progress] = {}
        self._shown: Progress | None = None
        self._finished: deque[tuple[Record, Progress | None]] = deque()

    def watch(self, progress: Progress) -> None:
        self._playing[progress.game.number] = progress

    def finish(self, record: Record) -> None:
        progress = self._playing.pop(record.game, None)
        if self._games <= _MANY_GAMES:
            self._finished.append((record, progress))

    @override
    def _news(self, console: Console) -> Iterator[RenderableType]:
        while self._finished:
            yield self._result(*self._finished.popleft(), console)

    @override
    def _frame(self, console: Console) -> RenderableType:
        # The oldest game in play, or between games the one just seen.
        last = self._shown if self._games > _FEW_GAMES else None
        self._shown = next(iter(self._playing.copy().values()), last)
        game = [self._game(self._shown, console, whole=False)] if self._shown else []
        score = self._score
        return Group(*game, self._bar(console, score.games, sprt_trend(score.pairs), score.headline()))

    def _result(self, record: Record, progress: Progress | None, console: Console) -> RenderableType:
        line = Text.assemble((f"Game {record.game}: ", "bold"), self._score.outcome(record))
        if progress is None or self._games > _FEW_GAMES:
            return line
        return Group(self._game(progress, console, whole=True), line, Text())

    def _game(self, progress: Progress, console: Console, whole: bool) -> RenderableType:
        heading = Text(f"Game {progress.game.number} of {self._games:,}", no_wrap=True, overflow="ellipsis")
        for side, tally in sorted(self._score.tallies(progress.game.number).items(), reverse=True):
            heading.append(f"   {side} ", f"bold {COLOURS[side]}").append(tally.name)
        position, last = progress.position, progress.moves[-1].square if progress.moves else None
        if console.width < NARROW:
            height = console.height - _FRAME_LINES - _TALK_LINES_UNDER
            talk = _talk(progress, console, console.width)[-_TALK_LINES_UNDER:]
            return Group(heading, *draw_board(position, last, console.width, height), *talk, Text())
        board = draw_board(position, last, console.width - _LEAST_TALK_WIDTH, console.height - _FRAME_LINES)
        lines = max(len(board), min(12, console.height - _FRAME_LINES))
        both = Table.grid(padding=(0, 3), expand=True)
        both.add_column(no_wrap=True, width=max(map(len, board)))
        both.add_column(ratio=1)
        talk = _talk(progress, console, console.width - max(map(len, board)) - 3)
        both.add_row(Group(*board), Group(*(talk if whole and len(progress.moves) <= 30 else talk[-lines:])))
        return Group(heading, Text(), both, Text())


def _talk(progress: Progress, console: Console, width: int) -> list[Text]:
    """The latest moves, each with its time and its utterance, wrapped into lines."""
    lines = []
    for number, move in list(enumerate(progress.moves, 1))[-max(console.height, 30) :]:
        square = square_name(move.square, progress.position.rows)
        head = Text.assemble(
            (f"{number:>3} ", "dim"),
            (f"{move.side} {square:<4}", COLOURS[move.side]),
            (f"{move.ms:>4.0f} ms  ", "dim"),
        )
        words = Text(printable(move.utterance[:200]))
        indent = len(head) if width - len(head) >= _LEAST_UTTERANCE_WIDTH else 4
        wrapped = list(words.wrap(console, width - indent)) if words else []
        if wrapped and indent == len(head):
            head += wrapped.pop(0)
        lines += [head, *(Text(" " * indent) + more for more in wrapped)]
    return lines

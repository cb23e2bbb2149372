"""Every game, packed for `replay.js`. The browser unpacks only the block that holds the game on show."""

import json
import zlib
from array import array
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from struct import pack

import msgspec
import numpy as np

from kinarow.harness.records import Reason, Record
from kinarow.harness.report.page.markup import Markup, public
from kinarow.protocol.rules import Position

_BLOCK_MOVES = 50_000
_BLOCK_GAMES = 5_000
_RESULTS = [(winner, reason) for winner in ("X", "O", None) for reason in Reason]
_RESULT_NUMBERS = {result: number for number, result in enumerate(_RESULTS)}


class Archive:
    """The index has what the list of games shows: for each game X, O, the result and the number of moves."""

    def __init__(self) -> None:
        self._index: list[int] = []
        self._first_games: list[int] = []
        self._packed: list[str] = []
        self._block: _Block | None = None

    def add(self, record: Record, x: int, o: int, times: array[float], utterances: list[str]) -> None:
        if not self._block:
            self._block = _Block()
            self._first_games.append(len(self._index) // 4)
        self._index += x, o, _RESULT_NUMBERS[record.winner, record.reason], len(times)
        self._block.add(record, times, utterances)
        if self._block.is_full():
            self.end_block()

    def end_block(self) -> None:
        if self._block:
            self._packed += self._block.pack()
        self._block = None

    def merge(self, later: Archive, numbers: list[int]) -> None:
        """`numbers` are those that its players have here."""
        self._first_games += [len(self._index) // 4 + game for game in later._first_games]
        self._packed += later._packed
        index = later._index.copy()
        for side in (0, 1):
            index[side::4] = [numbers[player] for player in index[side::4]]
        self._index += index

    def elements(self, labels: list[str]) -> Markup:
        """`labels` name the players by their numbers."""
        index = {
            "players": _texts(labels),
            "results": _RESULTS,
            "firstGames": self._first_games,
            "games": self._index,
        }
        packed = [_pack(msgspec.json.encode(index)), *self._packed]
        return Markup("\n".join(f'<script type="text/plain">{text}</script>' for text in packed))


class _Block:
    """A run of games, in which each start and each text is kept once and referred to by number."""

    def __init__(self) -> None:
        self._starts: defaultdict[Position, int] = defaultdict(count().__next__)
        self._texts: defaultdict[str, int] = defaultdict(count().__next__)
        self._games: list[tuple[int, int, int, int]] = []
        self._rows, self._columns = bytearray(), bytearray()
        self._times = array("d")
        self._said = array("I")

    def add(self, record: Record, times: array[float], utterances: list[str]) -> None:
        start, detail = self._starts[record.start], self._texts[record.detail]
        self._games.append((start, record.budget_ms, detail, len(self._times)))
        self._rows += bytes([move.row for move in record.moves])
        self._columns += bytes([move.column for move in record.moves])
        self._times += times
        self._said.frombytes(pack(f"{len(utterances)}I", *map(self._texts.__getitem__, utterances)))

    def is_full(self) -> bool:
        return len(self._times) >= _BLOCK_MOVES or len(self._games) >= _BLOCK_GAMES

    def pack(self) -> tuple[str, str]:
        """JSON, then four 32-bit numbers a move: its row, column, tenths of a millisecond and utterance.

        Those are laid out as 16 planes of one byte a move. Most planes are zeros, which pack at once.
        """
        words = {"starts": [*self._starts], "games": self._games, "texts": _texts(self._texts)}
        tenths = (10 * np.asarray(self._times)).round().clip(max=2**32 - 1)
        fields = self._rows, self._columns, tenths, self._said
        planes = np.stack([np.asarray(field, dtype="<u4") for field in fields], axis=1).view(np.uint8).T
        return _pack(msgspec.json.encode(words)), _pack(planes.tobytes(), zlib.Z_RLE)


def _texts(texts: Iterable[str]) -> msgspec.Raw:
    # msgspec would refuse a lone surrogate.
    return msgspec.Raw(json.dumps([*map(public, texts)]))


def _pack(content: bytes, strategy: int = zlib.Z_DEFAULT_STRATEGY) -> str:
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, strategy=strategy)
    return b64encode(packer.compress(content) + packer.flush()).decode()

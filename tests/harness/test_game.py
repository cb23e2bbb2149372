"""The judge, with seats that need no process."""

from types import SimpleNamespace

import pytest

from kinarow.harness.game import Game, play_game
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import Reason
from kinarow.protocol.introductions import Introduction
from kinarow.protocol.messages import Move, Readiness
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import Position, Side

TICTACTOE = NAMED_GAMES["tictactoe"]
UNWINNABLE = Position(("..-..",), 3)


class Scripted:
    def __init__(self, name, *moves, ready=True):
        self.spec = SimpleNamespace(name=name)
        self.moves, self.ready = list(moves), ready
        self.heard = []

    async def introduce(self):
        return Introduction(1, "", self.spec.name, "", "")

    async def prepare(self, game):
        self.heard.append(game)
        if isinstance(self.ready, Forfeit):
            raise self.ready
        return Readiness(self.ready, f"{self.spec.name} will not")

    async def move(self, turn, hear, stop):
        self.heard.append(turn)
        return Move(*self.moves.pop(0)), 1.234

    async def kill(self):
        pass


async def verdict(start, x, o):
    record = await play_game(Game(start, 50), {Side.X: x, Side.O: o})
    return record.winner, record.reason, record.detail


async def test_a_line_wins_and_each_side_hears_the_other():
    x, o = Scripted("ann", (0, 0, "hello"), (0, 1), (0, 2)), Scripted("bob", (1, 0), (1, 1))
    seen = []
    record = await play_game(Game(TICTACTOE, 50, seed=8), {Side.X: x, Side.O: o}, seen.append)
    assert (record.winner, record.reason, record.detail) == (Side.X, Reason.LINE, "a3 to c3")
    assert record.players == {"X": "ann", "O": "bob"}
    assert [len(progress.moves) for progress in seen] == [0, 1, 2, 3, 4, 5]
    assert (o.heard[0].side, o.heard[0].opponent, o.heard[0].seed) == (Side.O, "ann", 9)
    assert [turn.remark for turn in o.heard[1:]] == ["hello", None]


async def test_o_may_start_and_a_full_board_is_a_draw():
    start = Position(("X..",), 3, side=Side.O)
    assert (await verdict(start, Scripted("x", (0, 2)), Scripted("o", (0, 1))))[:2] == (None, Reason.DRAW)


async def test_a_line_on_the_last_square_is_a_win():
    assert (await verdict(Position(("XX.",), 3), Scripted("x", (0, 2)), Scripted("o")))[0] is Side.X


@pytest.mark.parametrize(
    ("square", "cause"),
    [
        ((-1, 0), "off the"),
        ((2**63, 0), "off the"),
        ((1, 0), "forbidden"),
        ((1, 1), "taken"),
        ((0, 2), "to rest"),
    ],
)
async def test_an_illegal_move_loses(square, cause):
    start = Position(("...", "-O."), 3, gravity=True)
    winner, reason, detail = await verdict(start, Scripted("x", square), Scripted("o"))
    assert (winner, reason) == (Side.O, Reason.ILLEGAL)
    assert cause in detail


@pytest.mark.parametrize(("start", "winner"), [(TICTACTOE, Side.X), (UNWINNABLE, None)])
async def test_declining_loses_unless_nobody_can_win(start, winner):
    assert await verdict(start, Scripted("x"), Scripted("o", ready=False)) == (
        winner,
        Reason.DECLINED,
        "o will not",
    )


async def test_nobody_wins_when_both_fail_to_begin():
    x, o = Scripted("x", ready=Forfeit(Reason.CRASH, "boom")), Scripted("o", ready=False)
    assert await verdict(TICTACTOE, x, o) == (None, Reason.CRASH, "X: boom; O: o will not")

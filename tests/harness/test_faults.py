"""Verdicts on real processes that misbehave. The arena checks that nothing of them is left."""

import gc
import os
import signal

import psutil
import pytest
import trio

from kinarow.harness.bench._leftovers import processes_in
from kinarow.harness.bench.faults import VERDICTS, is_right
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.game import Game, play_game
from kinarow.harness.limits import Limits
from kinarow.harness.match import run_match
from kinarow.harness.players.faulty import FAULTS
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.processes.process import LOG_BYTES
from kinarow.harness.records import Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import parse_player
from kinarow.protocol.messages import Prepare, Turn
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import Position, Side

pytestmark = [pytest.mark.usefixtures("arena"), pytest.mark.alone]

FIAR = NAMED_GAMES["fiar"]
TICTACTOE = NAMED_GAMES["tictactoe"]
PREPARE = Prepare(FIAR.board, FIAR.k, FIAR.gravity, Side.X, 5000)
TURN = Turn(FIAR.board, Side.X, 5000)
LIMITS = Limits(trust=bool(why_unavailable()))


def seat(spec, limits=LIMITS):
    return Seat(parse_player(spec), limits)


def test_every_fault_has_a_verdict():
    assert VERDICTS.keys() == FAULTS.keys()


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_fault_gets_its_verdict_and_the_next_game_is_clean(fault):
    budget = {"slow": 600}.get(fault, 100 if VERDICTS[fault] is Reason.TIMEOUT else 5000)
    gc.collect()  # Earlier tests may have left pipes that close when collected.
    descriptors = psutil.Process().num_fds()
    async with seat(f"faulty:{fault}@2") as faulty, seat("random") as other:
        seats = {Side.X: faulty, Side.O: other}
        record = await play_game(Game(FIAR, budget), seats)
        assert is_right(record, fault, "2", Side.X), record
        # This one is over before a second move.
        record = await play_game(Game(Position(("XX.",), 3), 5000), seats)
        assert (record.winner, record.reason) == (Side.X, Reason.LINE)
    assert psutil.Process().num_fds() <= descriptors


@pytest.mark.parametrize("moment", ["start", "prepare"])
async def test_faults_before_the_game_get_their_verdicts(moment):
    async def judge(fault):
        limit = 700 if VERDICTS[fault] is Reason.TIMEOUT else 20_000
        limits = Limits(load_ms=limit if moment == "start" else 20_000, prepare_ms=limit)
        async with tables, seat(f"faulty:{fault}@{moment}", limits) as faulty, seat("random") as other:
            record = await play_game(Game(FIAR, 5000), {Side.X: other, Side.O: faulty})
        if not is_right(record, fault, moment, Side.O):
            wrong[fault] = record

    tables, wrong = trio.CapacityLimiter(3), {}
    async with trio.open_nursery() as nursery:
        for fault in FAULTS.keys() - {"slow"}:  # Late by so little that a crowd would excuse it.
            nursery.start_soon(judge, fault)
    await judge("slow")
    assert wrong == {}


def test_a_reply_at_twice_the_budget_is_a_timeout_and_is_never_used(write_player):
    late = write_player(on_move="time.sleep(0.4 * (turn.side == 'X'))")
    first, second = run_match(late, "random", FIAR, budget_ms=200, limits=LIMITS)
    assert (first.winner, first.reason, first.moves) == (Side.O, Reason.TIMEOUT, ())
    assert second.reason.played_out


def test_work_in_short_lived_threads_is_charged(write_player):
    relay = """
        import threading
        while time.process_time() < 0.8:
            worker = threading.Thread(target=sum, args=[range(100_000)])
            worker.start()
            worker.join()
    """
    [record] = run_match(write_player(on_move=relay), "random", FIAR, games=1, budget_ms=200, limits=LIMITS)
    assert record.reason is Reason.TIMEOUT


def test_a_player_that_stops_itself_gets_no_time_back(write_player):
    # A child wakes it at three times its limit, unless both are dead by then.
    nap = """
        import signal
        if not os.fork():
            time.sleep(0.9)
            os.kill(os.getppid(), signal.SIGCONT)
            time.sleep(60)
        os.kill(os.getpid(), signal.SIGSTOP)
    """
    [record] = run_match(
        write_player(on_move=nap), "random", TICTACTOE, games=1, budget_ms=280, limits=Limits(trust=True)
    )
    assert (record.reason, record.moves) == (Reason.TIMEOUT, ())


def test_a_freeze_is_not_taken_for_an_exit_on_macos(alter_keeper):
    # Its waitid reports a stopped child to a caller that asks only for exits (golang/go#19314).
    alter_keeper("""
        import ctypes, os, sys
        sys.platform, waitid = "darwin", os.waitid
        os.waitid = lambda kind, pid, options: waitid(kind, pid, options | os.WSTOPPED)
    """)
    records = run_match("faulty:exit@4", "random", FIAR, budget_ms=5000, limits=Limits(trust=True))
    assert is_right(records[0], "exit", "4", Side.X)
    assert is_right(records[1], "exit", "4", Side.O)


def test_a_slow_start_is_not_on_the_move_clock(write_player):
    [record] = run_match(
        write_player(on_start="time.sleep(1)"), "random", TICTACTOE, games=1, budget_ms=200, limits=LIMITS
    )
    assert record.reason.played_out


async def test_a_player_that_dies_between_moves_has_crashed_and_starts_again():
    async with seat("random") as player:
        await player.prepare(PREPARE)
        os.kill(player.process.pid, signal.SIGKILL)
        await trio.sleep(0.05)
        with pytest.raises(Forfeit, match="signal 9") as caught:
            await player.move(TURN)
        assert caught.value.reason is Reason.CRASH
        assert (await player.prepare(PREPARE)).ready


async def test_a_player_dies_with_its_keeper():
    async with seat("faulty:hang@1") as player:
        await player.prepare(PREPARE)
        psutil.Process(player.process.pid).parent().kill()
        with pytest.raises(Forfeit) as caught:
            await player.move(TURN)
        assert caught.value.reason is Reason.CRASH


async def test_a_cancelled_move_cannot_be_answered_later():
    async with seat("faulty:hang@1") as player:
        await player.prepare(PREPARE)
        with trio.move_on_after(0.02):
            await player.move(TURN)
        assert player.process is None


async def test_a_player_outlives_the_thread_that_spawned_it(monkeypatch):
    # trio spawns from a worker thread, and a death signal is tied to that thread.
    monkeypatch.setattr(trio._core._thread_cache, "IDLE_TIMEOUT", 0.01)
    async with seat("faulty:hang@9") as player:
        await player.prepare(PREPARE)
        await trio.sleep(0.2)
        assert (await player.move(TURN))[0].square in FIAR


@pytest.mark.parametrize("trust", [LIMITS.trust, True])
async def test_a_detached_grandchild_dies_with_the_player(write_player, arena, trust):
    detach = """
        import signal
        if not os.fork():
            os.setsid()
            if not os.fork():
                signal.signal(signal.SIGTERM, signal.SIG_IGN)
                time.sleep(60)
            os._exit(0)
        os.wait()
    """
    spec = write_player(on_start=detach, on_move="os._exit(3)")
    async with seat(spec, Limits(trust=trust)) as player:
        await player.prepare(PREPARE)
        assert len(processes_in(arena)) == 3
        # The grandchild holds the pipe open, and still this is a crash, not a timeout.
        with pytest.raises(Forfeit, match="status 3"):
            await player.move(TURN)
        assert processes_in(arena) == []


async def test_a_megabyte_of_printing_a_move_is_harmless_and_capped(arena):
    (arena / "loud.py").write_text(
        "import sys\n"
        "def agent(observation, configuration):\n"
        "    for stream in (sys.stdout, sys.stderr): print('x' * 2**20, 'end', file=stream)\n"
        "    return observation.board.index(0)\n"
    )
    start = Position(TICTACTOE.board, 3, gravity=True)
    async with seat("loud.py") as loud:
        async with seat("random") as other:
            record = await play_game(Game(start, 5000), {Side.X: loud, Side.O: other})
        assert record.reason.played_out
    assert len(loud.log) == LOG_BYTES
    assert loud.log.endswith("end\n")


async def test_a_player_cannot_think_between_its_turns(write_player):
    ponder = """
        import threading
        def ponder():
            while True: pass
        threading.Thread(target=ponder, daemon=True).start()
    """
    async with seat(write_player(on_start=ponder)) as player:
        await player.prepare(PREPARE)
        process = psutil.Process(player.process.pid)
        await trio.sleep(0.05)
        before = process.cpu_times()
        await trio.sleep(0.2)
        assert (process.status(), process.cpu_times()) == (psutil.STATUS_STOPPED, before)
        assert (await player.move(TURN))[0].square in FIAR

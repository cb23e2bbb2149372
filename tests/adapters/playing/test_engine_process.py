"""Whatever the engine does, its caller gets a legal move in time, and leaves no engine behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from kinarow.adapters import engine_process
from kinarow.adapters.engine_process import EngineError, EngineProcess
from kinarow.adapters.quick_move import quick_move
from kinarow.protocol.messages import Prepare, Question, Solution, Turn
from kinarow.protocol.rules import Position, Side, Square

pytestmark = pytest.mark.alone

MUST_BLOCK = Position((".......", "XOOO...", ".......", "X.....X"), 4)
BLOCK = Square(1, 4)
GAME = Prepare(MUST_BLOCK.board, 4, False, Side.X, 100)
PATIENT = Turn(MUST_BLOCK.board, Side.X, 10_000)  # A forced move is answered at once.
SLACK = 1.0  # Seconds, for a busy machine: the benchmarks hold the real limit.


def faulty(fault, marker):
    return EngineProcess("", [sys.executable, Path(__file__).with_name("faulty_engine.py"), fault, marker])


@pytest.mark.parametrize(
    "fault", ["kill", "stop", "crash", "garbage", "partial", "wrong-id", "illegal", "flood"]
)
def test_a_fault_costs_no_move_and_the_next_call_has_a_fresh_engine(fault, tmp_path, ends):
    with faulty(fault, tmp_path / "pid") as engine:
        assert engine.prepare(GAME).ready
        first, started = engine.pid, time.monotonic()
        assert engine.move(Turn(MUST_BLOCK.board, Side.X, 100)).square == BLOCK
        assert time.monotonic() - started < 0.1 + SLACK
        assert ends(first)
        move = engine.move(PATIENT)
        assert (move.square, bool(move.utterance)) == (BLOCK, True)
        assert engine.pid != first


def test_an_engine_that_is_only_a_little_late_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(engine_process, "GRACE_SECONDS", 10)
    with faulty("late", tmp_path / "pid") as engine:
        engine.prepare(GAME)
        first = engine.pid
        assert engine.move(Turn(MUST_BLOCK.board, Side.X, 100)).square == BLOCK
        assert (engine.move(PATIENT).utterance, engine.pid) == ("Sorry I am late.", first)


def test_a_stalled_engine_s_last_report_is_played(tmp_path):
    with faulty("report-and-hang", tmp_path / "pid") as engine:
        engine.prepare(GAME)
        assert engine.move(Turn(MUST_BLOCK.board, Side.X, 400)).square == (0, 6)


def test_with_time_left_a_new_engine_makes_the_same_move(tmp_path):
    with faulty("kill", tmp_path / "pid") as engine:
        engine.prepare(GAME)
        assert engine.move(PATIENT).utterance


def test_an_engine_that_hangs_at_its_start_is_replaced(tmp_path, monkeypatch, ends):
    with faulty("hang-at-start", marker := tmp_path / "pid") as engine:
        monkeypatch.setattr(engine_process, "START_MS", 1500)
        with pytest.raises(EngineError, match="did not start in time"):
            engine.prepare(GAME)
        assert engine.move(PATIENT).utterance
        assert ends(int(marker.read_text()))


def test_an_engine_killed_between_calls_is_replaced(ends):
    with EngineProcess() as engine:
        engine.prepare(GAME)
        os.kill(first := engine.pid, signal.SIGKILL)
        assert ends(first)
        assert engine.move(PATIENT).utterance


def test_with_no_engine_at_all_there_is_still_a_move(tmp_path):
    with EngineProcess("", [tmp_path / "missing"]) as engine:
        with pytest.raises(EngineError, match="No such file"):
            engine.prepare(GAME)
        assert engine.move(PATIENT).square == BLOCK


def test_a_refusal_names_its_cause_and_keeps_the_engine():
    with pytest.raises(EngineError, match="no option 'colour'"):
        EngineProcess("colour=red").introduce()
    with EngineProcess() as engine:
        with pytest.raises(EngineError, match="the game is over"):
            engine.call("solve", Question(("XX",), 2, False, Side.O, 100), Solution, 10_000)
        first = engine.pid
        solution = engine.call("solve", Question(("...",) * 3, 3, False, Side.X, 5000), Solution, 10_000)
        assert (solution.value, engine.pid) == ("draw", first)


def test_calls_may_come_from_threads_that_end_and_from_several_at_once():
    with EngineProcess() as engine:
        with ThreadPoolExecutor() as pool:
            pool.submit(engine.prepare, GAME).result()
        first = engine.pid
        with ThreadPoolExecutor(4) as pool:
            assert all(move.utterance for move in pool.map(engine.move, [PATIENT] * 8))
        assert engine.pid == first


def test_the_engine_ends_with_its_object(ends):
    engine = EngineProcess()
    engine.introduce()
    pid = engine.pid
    del engine
    assert ends(pid)


CALLER = """
import os, signal, sys, warnings
from kinarow.adapters.engine_process import EngineProcess
warnings.simplefilter("ignore")
engine = EngineProcess()
engine.introduce()
pid = engine.pid
if sys.argv[1] == "fork" and os.fork() == 0:
    sys.stdin.read()  # Outlives the caller.
    os._exit(0)
if sys.argv[1] == "stopped":
    os.kill(pid, signal.SIGSTOP)
print(pid, flush=True)
if sys.argv[1] != "exit":
    os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("how", ["exit", "killed", "fork", "stopped"])
def test_no_engine_outlives_its_caller(how, ends):
    if how == "stopped" and sys.platform != "linux":
        pytest.skip("only Linux kills an engine that cannot see its input end")
    command = [sys.executable, "-c", CALLER, how]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as caller:
        assert ends(int(caller.stdout.readline()))


def test_a_fork_gets_its_own_engine_and_leaves_its_parent_s_alone(run_python):
    script = """
import os, sys, warnings
from kinarow.adapters.engine_process import EngineProcess
warnings.simplefilter("ignore")
engine = EngineProcess()
engine.introduce()
first = engine.pid
if os.fork() == 0:
    engine.introduce()
    sys.exit(print(engine.pid != first))
os.wait()
engine.introduce()
print(engine.pid == first)
"""
    assert run_python(script).split() == ["True", "True"]


def test_a_quick_move_takes_a_win_or_else_blocks_one(random_position):
    random, forced = Random(1), 0
    for _ in range(300):
        position = random_position(random, 8, [2, 3, 4, 5], stones=0.6)
        winning = []
        for side in (position.side, position.side.opponent):
            free = Position(position.board, position.k, side=side)
            squares = [square for square in free.legal_moves() if free.play(square).line_through(square)]
            winning.append([square for square in squares if square in position.legal_moves()])
        forced += any(winning)
        assert quick_move(position) in (winning[0] or winning[1] or position.legal_moves())
    assert 50 < forced < 290

"""`import kinarow` from threads, an event loop and a forked child; and the Python examples in the docs."""

import asyncio
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import kinarow

ROOT = Path(__file__).parent.parent
EXAMPLES = {
    page.name: blocks
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (blocks := re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text()))
}


def engines():
    return {child for child in psutil.Process().children() if "kinarow.engine" in child.cmdline()}


def python(source, folder=None):
    command = [sys.executable, "-c", source]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module")
def games():
    return "".join(f"{game.to_json()}\n" for game in kinarow.run_match("random", "random", "tictactoe"))


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_examples_run_and_print_what_their_comments_say(page, games, tmp_path):
    (tmp_path / "games.jsonl").write_text(games)
    source = "\n".join(EXAMPLES[page])
    # The course's own modules are on the path of a game that its runner loads.
    path = f"import sys; sys.path.append({str(ROOT / 'adapters/brown')!r})\n"
    printed = iter(python(path + source, tmp_path).splitlines())
    for promised in re.findall(r"(?m)^ *print\(.*\)  # (.*)$", source):
        assert promised in printed


def test_every_name_is_there_and_none_loads_until_it_is_used():
    assert all(getattr(kinarow, name).__name__ == name for name in kinarow.__all__)
    loaded = "import sys, kinarow; {}print(sum(name.startswith({!r}) for name in sys.modules))"
    assert python(loaded.format("", "kinarow")) == "1\n"
    assert python(loaded.format("kinarow.solve('tictactoe'); ", "trio")) == "0\n"


def test_calls_share_an_engine_and_replace_one_that_has_died():
    kinarow.solve("tictactoe")
    before = engines()
    assert kinarow.analyse("tictactoe").best.value.result == "draw"
    assert kinarow.best_move("tictactoe", "a1 b1 a2 b2").name == "a3"
    assert engines() == before != set()
    for engine in before:
        engine.kill()
        engine.wait()
    assert kinarow.solve("4x4:3").plies == 5


def test_threads_and_a_running_event_loop_get_their_own_answers():
    async def in_a_notebook():
        return kinarow.solve("3x3:2").plies, len(kinarow.run_match("random", "random", "tictactoe"))

    with ThreadPoolExecutor(2) as pool:
        assert [found.plies for found in pool.map(kinarow.solve, ["3x3:2", "4x4:3"] * 20)] == [3, 5] * 20
        assert pool.submit(asyncio.run, in_a_notebook()).result() == (3, 2)
    assert asyncio.run(in_a_notebook()) == (3, 2)


def test_an_interrupted_call_and_a_forked_child_spoil_no_later_call():
    source = """
import os, signal, sys, kinarow
signal.signal(signal.SIGALRM, signal.default_int_handler)
kinarow.solve("3x3:2")
signal.setitimer(signal.ITIMER_REAL, 0.05)
try:
    kinarow.solve("gomoku")
except KeyboardInterrupt:
    print(kinarow.solve("4x4:3").plies, flush=True)
if not os.fork():
    print(kinarow.solve("3x3:2").plies)
    sys.exit()
os.wait()
print(kinarow.solve("tictactoe").value)
"""
    assert python(source).split() == ["5", "3", "draw"]


def test_a_game_that_nobody_can_win_still_has_a_move():
    assert kinarow.best_move(kinarow.board("X.O", 3)).name == "b1"


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: kinarow.solve("chess"), kinarow.RuleError, "unknown game"),
        (lambda: kinarow.solve(["...", "..."]), TypeError, "or a Position"),
        (lambda: kinarow.solve("connect4", 4453), TypeError, "one string"),
        (lambda: kinarow.best_move("connect4", "1212121"), kinarow.RuleError, "game is over"),
        (lambda: kinarow.best_move("connect4", level=9), ValueError, "level must be from 1 to 6"),
        (lambda: kinarow.analyse("connect4", budget_ms=0.5), TypeError, "budget_ms must be a whole"),
        (lambda: kinarow.annotate("games.jsonl"), TypeError, "read_records"),
        (lambda: kinarow.board("X?O", 3), kinarow.RuleError, "has '\\?'"),
        (lambda: kinarow.run_match("engine", "nobody"), kinarow.SpecError, "unknown player"),
        (lambda: kinarow.run_match("engine", "random", games=0), ValueError, "games must be"),
        (lambda: [*kinarow.read_records("missing.jsonl")], kinarow.RecordsError, "cannot read"),
    ],
)
def test_bad_input_raises_an_error_that_names_it(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()

import re
import shlex

import pytest

from kinarow.harness.cli.check import main
from kinarow.harness.errors import UsageError
from kinarow.protocol.rules import RuleError


@pytest.fixture
def check(capsys):
    """The exit status, and the text of each item that did not simply pass."""

    def run(player, *options):
        status = main([str(player), "--budget", "20", "--grace", "5000", *options])
        output = capsys.readouterr().out
        items = re.findall(r"^  (FAIL|note)  (.{15}) (.*)", output, re.MULTILINE)
        failed, noted = (
            {name.strip(): text for label, name, text in items if label == wanted}
            for wanted in ("FAIL", "note")
        )
        assert status == bool(failed)
        assert "\x1b" not in output
        return failed, noted

    return run


@pytest.mark.parametrize("dialect", ["uw2009", "uw2013", "uw2024", "connectx", "brown"])
def test_a_correct_file_passes(check, player_file, dialect):
    failed, noted = check(player_file(dialect))
    assert not failed
    assert set(noted) <= {"win in one", "block"}


def test_the_engine_passes_with_no_note(check):
    assert check("engine") == ({}, {})


def test_a_brain_passes(check, brain):
    assert check(f"gomocup:{shlex.join(brain)}")[0] == {}


def test_each_fault_of_a_2009_file_is_its_own_item(check, player_file):
    faults = r"""
del introduce
nickname = lambda: "\x1b[2JSixteen letters"
prepare = lambda *given: GAME.update(debugging=False) or "ok"

def successors(state):
    states = legal_states(state)
    return [*states[1:], *states[-1:], state]

def staticValue(state):
    return len(state[1][2])

def makeMove(state):
    return [state, "Pass."]

def makeGoodMove(state):
    print("thinking")
    answer = [legal_states(state)[0], 7]
    state[1][0][0] = "?"
    return answer
"""
    failed, noted = check(player_file("uw2009", faults))
    assert "IndexError" in failed.pop("staticValue")
    assert failed == {
        "functions": "missing: introduce",
        "nickname": r"'\x1b[2JSixteen letters' has 19 characters; the limit is 15",
        "refusal": "prepare returns 'ok' to k=4, which does not fit",
        "utterances": "makeGoodMove gives 7, not a string",
        "printing": "makeGoodMove prints when not debugging: 'thinking'",
        "input": "makeGoodMove changes the state that it is given: [0][0] from ' ' to '?'",
        "successors": "1 missing, with the new stone at [0][0]; 1 extra, where the board is unchanged;"
        " 1 repeated, with the new stone at [2][2]",
        "makeMove": "the board is unchanged",
    }
    assert noted["prepare"] == "returns 'ok', not 'OK'"
    assert "not the cutoff sentence" in noted["debugging"]


@pytest.mark.parametrize(
    ("dialect", "fault", "item", "words"),
    [
        ("uw2009", "print 'hello'", "loads", "Python 2"),
        ("uw2009", "print('hello')", "printing", "loading the file prints"),
        ("uw2009", "prepare = lambda *given: 'Never.'", "games", "plays none: Never."),
        ("uw2013", "staticEval = lambda state: None", "staticEval", "returns None, not a number"),
        ("uw2013", "import os\nstaticEval = lambda state: os._exit(3)", "staticEval", "status 3"),
        ("uw2024", "OurAgent.make_move = lambda *given: 1 / 0", "crashes", "ZeroDivisionError"),
        ("uw2024", "del OurAgent.static_eval", "functions", "missing: static_eval"),
        ("connectx", "def agent(obs, config): return 0", "legal moves", "column 0 is full"),
        ("connectx", "HERE = __file__", "no __file__", "NameError"),
        ("connectx", "class Table: pass", "functions", "and that is Table"),
        (
            "brown",
            "minimax = lambda asp: max(asp.get_available_actions(asp.get_start_state()))",
            "minimax",
            "better",
        ),
    ],
)
def test_a_fault_is_named(check, player_file, dialect, fault, item, words):
    game = "connect4" if dialect == "connectx" else "tictactoe"
    assert words in check(player_file(dialect, fault), "--game", game)[0][item]


def test_what_a_referee_lets_pass_is_only_noted(check, player_file):
    faults = """
good_move, good_value = makeMove, staticEval
staticEval = lambda state: -good_value(state)
makeMove = lambda *given: good_move(*given) if " " in sum(given[0][0], []) else 1 / 0
"""
    failed, noted = check(player_file("uw2013", faults))
    assert not failed
    assert "ZeroDivisionError" in noted["full board"]
    assert "with X and O swapped" in noted["high for X"]


@pytest.mark.alone
def test_a_slow_move_is_timed(check, player_file):
    slow = "import time\nagent = lambda obs, config: time.sleep(0.1) or choose(obs, config)"
    failed, _ = check(player_file("connectx", slow), "--grace", "0")
    assert list(failed) == ["time"]
    assert failed["time"].startswith("too slow for a budget of 20 ms")


@pytest.mark.parametrize(
    ("fault", "item"), [("garbage", "protocol"), ("illegal", "legal moves"), ("exit", "crashes")]
)
def test_a_protocol_speakers_fault_is_named(check, fault, item):
    assert list(check(f"faulty:{fault}@1", "--game", "tictactoe")[0]) == [item]


def test_a_missing_file_is_a_usage_error():
    with pytest.raises(UsageError, match="no file"):
        main(["absent.py"])


def test_a_finished_game_is_refused():
    with pytest.raises(RuleError, match="game is over"):
        main(["random", "--game", "tictactoe", "--moves", "a1 b1 a2 b2 a3"])

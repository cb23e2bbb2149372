"""`kinarow match` as a user runs it."""

import json
import os
import re
import signal
import termios
import time
from pathlib import Path

import psutil
import pytest

from kinarow.harness.bench._leftovers import settled
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.match import cores
from kinarow.harness.records import Reason, read_records

OUT = Path("games.jsonl")
TRUST = ["--trust"] if why_unavailable() else []


@pytest.fixture
def match(arena, run_command):
    return lambda *arguments: run_command("match", *arguments, *TRUST)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def games_on_disk():
    return len([*read_records(OUT)]) if OUT.exists() else 0


def test_records_replay_by_the_rules_and_sides_alternate(match):
    status, out, err = match(
        "random", "faulty:hang@99", "--games", "4", "--game", "connect4", "--out", OUT.name
    )
    assert (status, err) == (0, "")
    assert re.match(r"random [\d.]+ - [\d.]+ faulty:hang@99  \(4 games\)", out)
    first = json.loads(OUT.read_text().splitlines()[0])
    assert first.items() >= {"format": 1, "k": 4, "gravity": True, "budget_ms": 500}.items()
    assert first["moves"][0].keys() == {"side", "row", "column", "ms", "utterance"}
    records = [*read_records(OUT)]
    assert [record.players["X"] for record in records] == ["random", "faulty:hang@99"] * 2
    for record in records:
        position = record.start
        for move in record.moves:
            assert move.side is position.side
            position = position.play(move.square)
        assert position.why_over()
        assert position.winner() is record.winner


def test_a_seed_repeats_the_games_whatever_the_jobs_and_out_only_adds(match):
    for jobs in ("1", "2"):
        match(
            "random", "random", "--games=6", "--seed=5", "--openings=random", f"--jobs={jobs}", f"--out={OUT}"
        )
    games = [(r.game, r.start.board, tuple(m.square for m in r.moves)) for r in read_records(OUT)]
    assert games[:6] == sorted(games[6:])
    starts = [start for _, start, _ in games[:6]]
    assert starts[::2] == starts[1::2]
    assert len(set(starts)) == 3


def test_elo_is_shown_once_there_are_games_enough(match):
    players = "random", "faulty:illegal@1"
    assert "Elo" not in match(*players, "--games=4")[1]
    assert "random scores 100.0% (51.1% to 100.0%), Elo +512 (+8 or more)" in match(*players, "--games=10")[1]


def test_the_sequential_test_stops_at_the_same_pair_whatever_the_jobs(match):
    verdicts = set()
    for jobs in ("1", "2"):
        status, out, _ = match("random", "random", "--sprt", "-150,0", "--seed=1", "--jobs", jobs)
        assert status == 0
        assert int(re.search(r"\((\d+) games", out)[1]) < 1000
        verdicts.add(out.splitlines()[-1])
    [verdict] = verdicts
    assert verdict.startswith("SPRT: H1 accepted, Elo +0 rather than -150 (LLR +")


def test_the_sequential_test_can_reject_or_run_out_of_games(match):
    assert "SPRT: H0 accepted" in match("faulty:illegal@1", "random", "--sprt=0,400")[1]
    assert "SPRT: undecided" in match("random", "random", "--sprt=0,5", "--games=4")[1]


def test_balanced_openings_are_played_from_both_sides(match):
    match("random", "random", "--game=fiar", "--games=4", "--openings=balanced", f"--out={OUT}")
    starts = [record.start for record in read_records(OUT)]
    assert starts[0] == starts[1] != starts[2] == starts[3]


def test_both_sides_of_each_opening_in_a_file_are_played(match):
    Path("openings.txt").write_text("\ufeffa1\r\nb2 c3\r\n")
    match("random", "faulty:hang@99", "--game=tictactoe", "--openings=openings.txt", f"--out={OUT}")
    assert [(r.start.board, r.start.side, r.players["X"]) for r in read_records(OUT)] == [
        (board, side, x)
        for board, side in ((("...", "...", "X.."), "O"), (("..O", ".X.", "..."), "X"))
        for x in ("random", "faulty:hang@99")
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random", "required: B"),
        ("random rando", "unknown player 'rando'"),
        ("random missing.py", "no file missing.py"),
        ("random home", "is a folder"),
        ("random notes.txt", "not a .py file"),
        ("random cmd:", "needs a command"),
        ("random cmd:no-such-program", "no program"),
        ("random cmd:notes.txt", "not executable"),
        ("random cmd:'open", "no closing quotation"),
        ("random faulty:sulk@1", "unknown fault"),
        ("random faulty:hang@0", "counted from 1"),
        ("random engine:colour=red", "colour"),
        ("ab-cutoff:ply=x random --jobs 2", "ply"),
        ("random random --games 0", "--games"),
        ("random random --budget 1.5", "--budget"),
        ("random random --sprt 5", "two Elo differences"),
        ("random random --sprt 5,0", "the smaller first"),
        ("random random --sprt 0,nan", "--sprt"),
        ("random random --grace -1", "--grace"),
        ("random random --game 65x3:3", "64"),
        ("random random --game 3x3:4", "does not fit"),
        ("random random --board notes.txt --k 3", "notes.txt"),
        ("random random --board missing.txt --k 3", "cannot read"),
        ("random random --game 3x3:2 --moves a1c3a2", "the game is over"),
        ("random random --openings notes.txt", "no opening found"),
        ("random random --out notes.txt", "left as it is"),
        ("random random --out home", "cannot write"),
        ("random random --out missing/games.jsonl", "cannot write"),
        ("random random --logs notes.txt", "cannot make"),
        ("random random --allow missing", "no such file"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(match, arguments, cause):
    Path("notes.txt").write_text("my notes")
    status, out, err = match(f"--out={OUT}", *arguments.split())
    err = re.sub(r".*--jobs lowered.*\n", "", err)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not OUT.exists()
    assert Path("notes.txt").read_text() == "my notes"


def test_a_game_that_nobody_can_win_is_declined_with_the_reason(match):
    Path("board.txt").write_text("..-..")
    status, out, _ = match("engine", "random", "--board=board.txt", "--k=3", f"--out={OUT}")
    assert status == 0
    assert "no room for 3 in a row" in out
    assert {(record.winner, record.reason) for record in read_records(OUT)} == {(None, Reason.DECLINED)}


def test_a_file_in_the_current_folder_shadows_no_module(match):
    for name in ("random", "msgpack", "ctypes"):
        Path(f"{name}.py").write_text("raise SystemExit(1)")
    assert "forfeit" not in match("random", "faulty:hang@99", "--games=1")[1]


def test_a_failure_to_start_in_game_2_costs_only_that_game(match, write_player):
    fails_once = """
        with open("starts", "a+") as starts:
            if starts.write(".") and starts.tell() == 2:
                raise SystemExit("no luck today")
    """
    player = write_player(on_start=fails_once, on_move="os.path.getsize('starts') > 1 or os._exit(1)")
    assert match(player, "random", "--games=10", "--trust", f"--out={OUT}", "--logs=logs")[0] == 0
    records = [*read_records(OUT)]
    assert [record.reason.played_out for record in records] == [False, False, *[True] * 8]
    assert "no luck today" in records[1].detail
    assert Path("logs/game-2-O.log").read_text() == "no luck today\n"


def test_more_jobs_than_cores_are_lowered_and_cost_no_punctual_player_a_game(match, write_player):
    player = write_player(on_move="time.sleep(0.040)")
    _, out, err = match(player, player, "--jobs=999", "--games=4", "--budget=50", "--game=tictactoe")
    assert f"--jobs lowered to {cores()}" in err
    assert "(4 games)" in out
    assert "forfeit" not in out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
def test_a_full_disk_stops_the_match_with_the_cause(match):
    status, _, err = match("random", "random", "--out=/dev/full")
    assert status == 1
    assert "No space left" in err


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_the_finished_games_and_nothing_else(
    start_match, write_player, arena, number, status
):
    spins_as_o = """
        if turn.side == "O":
            os.fork()
            open(os.environ["TMPDIR"] + "/spinning", "w")
            while True: pass
    """
    harness = start_match(
        write_player(on_move=spins_as_o), "random", "--budget=60000", f"--out={OUT}", *TRUST
    )
    wait_until(lambda: any(arena.glob("tmp/*/spinning")))
    os.killpg(harness.pid, number)
    _, err = harness.communicate(timeout=30)
    assert harness.returncode == status
    assert "Traceback" not in err
    assert settled(arena, 10) == []
    assert [record.game for record in read_records(OUT)] == [1]


@pytest.mark.parametrize("players_too", [False, True])
def test_a_suspension_costs_nobody_the_game(start_match, write_player, players_too):
    player = write_player(on_move="for _ in range(4): time.sleep(0.01)")
    harness = start_match(
        player, player, "--budget=100", "--games=3", "--game=tictactoe", f"--out={OUT}", *TRUST
    )
    wait_until(games_on_disk)
    everyone = [psutil.Process(harness.pid)]
    everyone += everyone[0].children(recursive=True) if players_too else []
    for process in everyone:
        process.suspend()
    time.sleep(0.4)
    for process in everyone:
        process.resume()
    assert harness.wait(30) == 0
    assert [record.reason.played_out for record in read_records(OUT)] == [True] * 3


def test_a_terminal_shows_the_game_and_a_stuck_one_holds_nothing_up(
    start_match, write_player, pseudo_terminal
):
    player = write_player(on_move=r"move = Move(move.row, move.column, '[red]hi\x1b]0;x\x07 ' + 'la ' * 60)")
    terminal, read_screen = pseudo_terminal
    termios.tcflow(terminal, termios.TCOOFF)  # As Ctrl-S does.
    arguments = [player, player, "--games=4", "--game=fiar", f"--out={OUT}", *TRUST]
    harness = start_match(*arguments, stderr=terminal, env={**os.environ, "TERM": "xterm", "LINES": "100"})
    wait_until(lambda: games_on_disk() == 4)
    termios.tcflow(terminal, termios.TCOON)
    shown = read_screen()
    for text in (b"Game 4 of 4", b"a b c d e f g", b" ms", rb"[red]hi\x1b]0;x\x07"):
        assert text in shown
    assert b"\x07" not in shown
    assert "forfeit" not in harness.communicate()[0]

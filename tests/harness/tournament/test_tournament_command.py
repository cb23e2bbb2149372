import os
import resource
import signal
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

from kinarow.harness.bench._classroom import write_class, write_player
from kinarow.harness.cli import tournament as command
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.errors import UsageError
from kinarow.harness.records import Reason, read_records
from kinarow.harness.tournament.lounge import TRIES_TO_LOAD
from kinarow.protocol.rules import RuleError, Side

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason="players cannot be confined here")

OUT = Path("games.jsonl")


def games():
    return Counter((r.players[Side.X], r.players[Side.O], r.game, r.seed) for r in read_records(OUT))


def run_here(*arguments):
    return command.main(["--out", str(OUT), *arguments])


def test_a_class_plays_to_the_end_and_its_broken_submissions_are_named(tournament):
    verdicts = write_class(Path("class"), 5, 2)
    Path("class/notes\x1b[2J.txt").touch()
    done = tournament("class", "--logs=logs").end()
    assert done.err == "kinarow: skipped class/notes\\x1b[2J.txt: not a Python file\n"
    names = [str(file) for file in Path("class").rglob("*.py") if file.name != "helper.py"]
    assert sorted(game[:2] for game in games()) == sorted(permutations(names, 2))
    for name, cause in zip(verdicts, ("SyntaxError", "ZeroDivisionError"), strict=True):
        assert any(name in line and cause in line for line in done.out.splitlines())
    assert "ZeroDivisionError" in "".join(log.read_text() for log in Path("logs").iterdir())


def test_after_kills_a_torn_line_and_a_full_disk_each_game_is_there_once(tournament):
    write_class(Path("class"), 3, 0)
    arguments = "class", "--rounds=50", "--openings=random"
    for lines, number, status in ((5, signal.SIGKILL, -signal.SIGKILL), (50, signal.SIGINT, 130)):
        run = tournament(*arguments).reach(lines)
        os.killpg(run.process.pid, number)
        run.end(status)
    assert "the same command goes on" in run.err
    room = OUT.stat().st_size + 5000
    full = tournament(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "cannot write games.jsonl" in full.end(1).err
    kept = OUT.read_bytes()
    OUT.write_bytes(kept + kept[:200] + bytes(300))
    tournament(*arguments).end()
    assert OUT.read_bytes().startswith(kept)
    assert Counter(games().values()) == {1: 300}
    assert all(record.reason.played_out for record in read_records(OUT))
    assert len({(record.game, record.start) for record in read_records(OUT)}) == 100


def test_a_second_run_cannot_write_the_same_file(tournament):
    tournament("random", "ab-cutoff:ply=1", "--rounds=100000").reach(1)
    with pytest.raises(UsageError, match="another run is writing"):
        run_here("random", "ab-cutoff:ply=1", "--rounds=100000")


def test_a_finished_tournament_takes_a_latecomer_and_refuses_changes(arena, capsys):
    write_class(Path("class"), 2, 0)
    assert run_here("class") == 0
    before = OUT.read_bytes()
    for arguments, cause in (
        (["class", "--budget=499"], "budget 500, not 499"),
        (["class", "--game=4x4:3"], "game diamond, not 4x4:3"),
        (["class", "--seed=-1"], "seed [0-9]+, not -1"),
        (["class", "--swiss"], "pairing round-robin, not swiss"),
        (["class", "--openings=random"], "openings none, not random"),
        ([str(arena / "class")], "which is not in this field"),
    ):
        with pytest.raises(UsageError, match=cause):
            run_here(*arguments)
    write_player(Path("class/late.py"))
    capsys.readouterr()
    assert run_here("class/", "--dry-run") == 0
    assert capsys.readouterr().out.endswith("3 players, 6 games, of which 2 are played\n")
    assert OUT.read_bytes() == before
    assert run_here("./class") == 0
    assert OUT.read_bytes().startswith(before)
    assert ["class/late.py" in game for game in games()] == [False] * 2 + [True] * 4
    Path("class/Zoë Müller 1/helper.py").write_text("NUMBER = 7")
    with pytest.raises(UsageError, match=r"Müller 1/player\.py, which has changed"):
        run_here("class")


def test_a_latecomer_adds_no_round_to_a_swiss(arena):
    assert run_here("random", "ab-cutoff:ply=1", "--swiss") == 0
    assert run_here("random", "ab-cutoff:ply=1", "faulty:exit@1", "--swiss") == 0
    assert {record.tournament.round for record in read_records(OUT)} == {1}


def test_a_file_that_changes_during_the_run_plays_no_game(tournament):
    write_player(Path("class/ann.py"), on_move="import os; os._exit(1)")
    run = tournament("class", "random", "--rounds=100000").reach(1)
    write_player(Path("class/new.py"))
    Path("class/new.py").replace("class/ann.py")
    assert "class/ann.py has changed" in run.end(2).err


def test_a_matchs_records_are_left_alone(arena, start_match):
    start_match("random", "random", "--out", OUT).wait()
    before = OUT.read_bytes()
    with pytest.raises(UsageError, match="not from a tournament"):
        run_here("random", "ab")
    assert OUT.read_bytes() == before


def test_no_submission_can_read_another_even_one_that_it_is_not_playing(arena):
    secrets = [
        "class/bob.py",
        "class/cy/src/bot.py",
        "class/cy/report.txt",
        "class/dee.zip",
        "class/dee.py.txt",
    ]
    paths = [str(arena / name) for name in [*secrets, "class/book.txt"]]
    peek = f"""
def reads(path):
    try:
        return bool(open(path).read())
    except OSError:
        return False
print([reads(path) for path in {paths}])"""
    write_player(Path("class/ann.py"), peek)
    for path in paths:
        write_player(Path(path))
    assert run_here("random", "class", "--gauntlet", "--logs=logs") == 0
    said = {line for log in Path("logs").iterdir() for line in log.read_text().splitlines()}
    assert said == {str([False] * len(secrets) + [True])}


def test_a_submission_has_its_whole_subfolder_and_no_classmate_shadows_its_imports(arena):
    write_player(Path("class/fractions.py"))
    write_player(Path("class/ann.py"), "from fractions import Fraction")
    write_player(
        Path("class/bob/src/player.py"), "import os; open(os.path.dirname(__file__) + '/../book.txt')"
    )
    Path("class/bob/book.txt").touch()
    assert run_here("class") == 0
    assert [record.reason.played_out for record in read_records(OUT)] == [True] * 6


def test_a_player_that_never_loads_is_not_tried_for_ever(arena):
    write_player(Path("class/ann.py"), "open('tries', 'a').write('x'); raise SystemExit")
    assert run_here("class", "random", "--rounds=5", "--jobs=1", "--trust") == 0
    assert Path("class/tries").read_text() == "x" * TRIES_TO_LOAD
    assert [record.reason for record in read_records(OUT)] == [Reason.CRASH] * 10


def test_a_field_too_large_to_keep_running_still_plays(tournament):
    write_class(Path("class"), 4, 0)
    tournament("class", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))).end()
    assert [record.reason.played_out for record in read_records(OUT)] == [True] * 12


def test_several_boards(arena):
    Path("board.txt").write_text("...-\n....\n")
    boards = "--board=board.txt", "--k=3", "--board=board.txt", "--k=2"
    assert run_here("random", "ab-cutoff:ply=1", "--game=connect4", *boards) == 0
    assert Counter((r.start.columns, r.start.k) for r in read_records(OUT)) == {
        (7, 4): 2,
        (4, 3): 2,
        (4, 2): 2,
    }


@pytest.mark.parametrize(("players", "verdict"), [(1, "H0 accepted"), (-1, "H1 accepted")])
def test_a_sequential_test_stops_and_stays_decided(arena, capsys, players, verdict):
    arguments = *["random", "ab-cutoff:ply=2"][::players], "--game=tictactoe", "--sprt=0,100", "--seed=1"
    assert run_here(*arguments) == 0
    played = OUT.read_bytes()
    assert run_here(*arguments) == 0
    assert capsys.readouterr().out.count(verdict) == 2
    assert OUT.read_bytes() == played


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random", "engine:depht=2"], "depht"),
        (["random", "ab", "--games=3"], "odd"),
        (["random", "ab", "engine", "--sprt=0,5"], "two players"),
        (["random", "ab", "--swiss", "--rounds=2"], "at most 1"),
        (["random", "ab", "--tls-key=key.pem"], "go with --scheduler"),
        (["random", "ab", "--rounds=1000000000"], "the limit is"),
    ],
)
def test_bad_usage_names_its_cause_and_leaves_no_file(arena, arguments, cause):
    with pytest.raises(UsageError, match=cause):
        run_here(*arguments)
    assert not OUT.exists()


def test_a_finished_game_is_refused_and_leaves_no_file(arena):
    with pytest.raises(RuleError, match="game is over"):
        run_here("random", "ab", "--game=tictactoe", "--moves=a1 b1 a2 b2 a3")
    assert not OUT.exists()


def test_a_terminal_shows_the_standings_and_the_time_left(tournament, pseudo_terminal):
    terminal, read_screen = pseudo_terminal
    write_player(Path("class/[red]a\x1b[2J.py"), on_move="import time; time.sleep(0.02)")
    run = tournament("class", "random", "--rounds=4", stderr=terminal, env={**os.environ, "TERM": "xterm"})
    screen = read_screen().decode()
    run.end()
    assert "class/[red]a\\x1b[2J.py" in screen
    assert all(words in screen for words in ("points", "/8, 0:00:0", " left"))

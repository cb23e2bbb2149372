"""`kinarow bench strength` as a user runs it, and the boards that it draws."""

import json
from itertools import islice
from pathlib import Path

import pytest

from kinarow.harness.analysis import balance
from kinarow.harness.bench._boards import boards
from kinarow.harness.bench._results import figures
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.records import Reason, Record, read_records
from kinarow.harness.specs import parse_player
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import Side

OUT = Path("games.jsonl")
TRUST = ["--trust"] if why_unavailable() else []


@pytest.fixture
def bench(tmp_path, monkeypatch, run_command):
    """Measures the random player; gives the status, the figures and stderr."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(balance, "SIEVES", ((2000, 100),))

    def run(arguments):
        words = ["bench", "strength", "--json", "--player=random", *arguments.split(), *TRUST]
        status, out, err = run_command(*words)
        return status, [*map(json.loads, out.splitlines())], err

    return run


def last(found, name):
    return [figure for figure in found if figure["name"].startswith(name)][-1]


def starts(path=OUT):
    return {record.game: record.start for record in read_records(path)}


def test_an_opponents_forfeits_earn_nothing(bench):
    status, found, _ = bench("--against faulty:illegal@1 --games 4 --openings none")
    assert status == 1
    assert not any(figure["name"].startswith(("score", "Elo")) for figure in found)
    assert (last(found, "opponent's forfeits")["value"], last(found, "player's forfeits")["value"]) == (4, 0)


def test_the_players_own_forfeits_are_losses_and_miss_the_targets(bench):
    arguments = "--player faulty:illegal@1 --against random --game fiar cassini --games 2 --openings none"
    status, found, _ = bench(arguments)
    assert status == 0
    assert last(found, "score").items() >= {"value": 0, "heading": "all together"}.items()
    assert last(found, "games lost")["value"] == last(found, "player's forfeits")["value"] == 4
    assert bench(f"{arguments} --target 1")[0] == bench(f"{arguments} --most-losses 3")[0] == 1


def test_a_loss_beside_an_opponents_forfeit_is_not_hidden():
    endings = [(Side.X, Reason.LINE), (None, Reason.DRAW), (Side.X, Reason.TIMEOUT), (Side.X, Reason.LINE)]
    records = [
        Record(NAMED_GAMES["fiar"], 100, {}, (), *ending, game=game) for game, ending in enumerate(endings, 1)
    ]
    found = {figure.name: figure.value for figure in figures([records])}
    assert found["score in 2 paired games"] == 75
    assert found["games lost, beside 1 won and 1 drawn"] == 1
    assert found["score if the player had lost every unfinished game"] == 37.5


def test_a_run_goes_on_from_its_file_on_the_recorded_openings(bench, monkeypatch):
    arguments = f"--against random --game 9-12x9-12:5 --forbidden 5 --out {OUT}"
    bench(f"{arguments} --games 4")
    before, lines = starts(), OUT.read_text().splitlines(keepends=True)
    OUT.write_text(lines[0] + lines[1] + lines[3] + lines[2][:40])
    monkeypatch.setattr(balance, "SIEVES", ((50, 5),))  # As if the engine had changed its mind.
    _, found, _ = bench(f"{arguments} --games 8 --jobs 2")
    assert sorted(record.game for record in read_records(OUT)) == [*range(1, 9)]
    assert starts().items() >= before.items()
    assert all(starts()[game] == starts()[game + 1] for game in (1, 3, 5, 7))
    assert len({*starts().values()}) == 4
    assert last(found, "games taken")["value"] == 3

    whole = OUT.read_text()
    assert bench(f"{arguments} --games 8")[1][0] == found[0]
    assert OUT.read_text() == whole

    bench(f"{arguments} --games 8 --openings {OUT} --out replay.jsonl")
    assert starts(Path("replay.jsonl")) == starts()


@pytest.mark.parametrize("change", ["--budget 99", "--seed 2", "--player faulty:hang@99", "--forbidden 9"])
def test_games_from_other_settings_are_not_counted(bench, change):
    arguments = f"--against random --game fiar --games 2 --openings none --out {OUT}"
    bench(arguments)
    bench(f"{arguments} {change}")
    assert len([*read_records(OUT)]) == 4


def test_each_opponent_gets_the_openings_of_a_file(bench):
    Path("openings.txt").write_text("h8\nh8\na1 b2\nc3")
    bench(f"--against random faulty:hang@999 --games 4 --openings openings.txt --out {OUT}")
    stones = [225 - "".join(record.start.board).count(".") for record in read_records(OUT)]
    assert stones == [1, 1, 2, 2] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--games 3", "must be even"),
        ("--against nobody", "unknown player"),
        ("--game 9-99x9:5", "64"),
        ("--game 9-x9:5", "unknown game"),
        ("--game 2x2:2", "gives 0"),
        ("--game 1x6:6", "nobody can win"),
        ("--openings one.txt --games 4", "need 2 different openings"),
        ("--openings one.txt --forbidden 5", "one fixed board"),
        ("--openings missing.jsonl", "cannot read"),
        ("--openings empty.jsonl", "no balanced openings"),
        ("--out one.txt", "not a game record"),
    ],
)
def test_bad_usage_gets_one_line(bench, arguments, cause):
    Path("one.txt").write_text("h8\n")
    Path("empty.jsonl").touch()
    status, found, err = bench(arguments)
    assert (status, found, err.count("\n")) == (2, [], 1)
    assert cause in err


def test_an_engine_that_cannot_analyse_is_named(bench, monkeypatch):
    monkeypatch.setattr(balance, "parse_player", lambda _: parse_player("random"))
    status, _, err = bench("--games 2")
    assert status == 2
    assert "cannot search for balanced openings: unknown method 'analyse'" in err


def test_boards_are_seeded_and_fill_their_ranges():
    drawn = list(islice(boards("7-9x12-10:5", 10, 1), 100))
    assert drawn == list(islice(boards("7-9x12-10:5", 10, 1), 100))
    assert {(board.rows, board.columns) for board in drawn} == {
        (r, c) for r in (7, 8, 9) for c in (10, 11, 12)
    }
    assert all(
        abs("".join(board.board).count("-") - board.rows * board.columns / 10) <= 0.5 for board in drawn
    )
    assert next(boards("Cassini", 0, 1)) == NAMED_GAMES["cassini"]

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from kinarow.harness.records import (
    Fixture,
    Greeting,
    PlayedMove,
    Reason,
    Record,
    RecordsError,
    RecordsFile,
    read_records,
)
from kinarow.protocol.rules import Position, Side

RECORD = Record(
    Position(("-..", "X.."), 2, gravity=True, side=Side.O),
    50,
    {Side.X: "engine", Side.O: "José.py"},
    (PlayedMove(Side.O, 1, 1, 12.4, "two\nlines\u2028\ud800"),),
    Side.O,
    Reason.TIMEOUT,
    "late",
    game=1,
    seed=5,
)
LINE = RECORD.to_json() + "\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.jsonl"


def test_records_are_added_and_read_back(path):
    for game in (1, 2):
        with RecordsFile(path) as out:
            out.append(replace(RECORD, game=game))
            assert len(path.read_text().splitlines()) == game
    assert list(read_records(path)) == [RECORD, replace(RECORD, game=2)]


@pytest.mark.parametrize(("tail", "games"), [(LINE[:3], 1), (LINE[:-9], 1), (LINE[:-1], 2), ("\r\n", 1)])
def test_a_torn_last_line_is_mended_and_a_whole_one_kept(path, tail, games):
    path.write_text(LINE + tail)
    assert list(read_records(path)) == [RECORD] * games
    with RecordsFile(path) as out:
        out.append(RECORD)
    assert list(read_records(path)) == [RECORD] * (games + 1)


@pytest.mark.parametrize("content", [b"print('my player')", b'{"a": 1}\n', b"[1]\n", b"\xff\xfe\x00"])
def test_another_kind_of_file_is_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(RecordsError, match=r"line 1 .* is not a game record"):
        RecordsFile(path)
    assert path.read_bytes() == content


def test_a_bad_line_is_named(path):
    path.write_text(LINE + json.dumps({**json.loads(LINE), "format": 2}) + "\n")
    with pytest.raises(RecordsError, match=r"line 2 .* format is 2"):
        list(read_records(path))


def test_two_runs_cannot_share_a_file_and_an_unused_one_is_removed(path):
    with RecordsFile(path), pytest.raises(RecordsError, match="another run"):
        RecordsFile(path)
    assert not path.exists()


RELEASED = r"""{"format": 1, "game": 1, "seed": 288545018, "k": 2, "gravity": false, "board": ["..", ".."], "side": "X", "budget_ms": 500, "players": {"X": "random", "O": "random"}, "moves": [{"side": "X", "row": 0, "column": 1, "ms": 0.29, "utterance": ""}, {"side": "O", "row": 1, "column": 0, "ms": 0.31, "utterance": ""}, {"side": "X", "row": 1, "column": 1, "ms": 0.17, "utterance": ""}], "winner": "X", "reason": "line", "detail": "b2 to b1"}
{"format": 1, "game": 2, "seed": 1222356005, "k": 2, "gravity": false, "board": ["..", ".."], "side": "X", "budget_ms": 500, "players": {"X": "random", "O": "random"}, "moves": [{"side": "X", "row": 0, "column": 0, "ms": 0.31, "utterance": ""}, {"side": "O", "row": 0, "column": 1, "ms": 0.16, "utterance": ""}, {"side": "X", "row": 1, "column": 0, "ms": 0.22, "utterance": ""}], "winner": "X", "reason": "line", "detail": "a2 to a1"}
"""  # noqa: E501


def changed(**fields):
    return json.dumps(json.loads(LINE) | fields) + "\n"


def move(**fields):
    return {"side": "O", "row": 1, "column": 1, "ms": 3} | fields


def test_the_first_releases_lines_open_whole_and_can_be_added_to(path):
    path.write_text(RELEASED)
    with RecordsFile(path) as out:
        out.append(RECORD)
    *old, new = read_records(path)
    assert new == RECORD
    for record, line in zip(old, RELEASED.splitlines(), strict=True):
        assert record.to_json().startswith(line.removesuffix("}"))


@pytest.mark.parametrize("text", ["plain", 'Zoë "\\u" \x1b\x85\u2028 \U0001f600', "caf\udce9"])
def test_a_line_is_ascii_and_keeps_every_field(text):
    record = replace(
        RECORD,
        moves=(PlayedMove(Side.O, 1, 1, 0.0, text),),
        introductions={Side.X: Greeting(text, "b", "c", "d")},
        tournament=Fixture(2, {Side.O: "digest"}, {"pairing": text}),
    )
    line = record.to_json()
    assert line == json.dumps(json.loads(line))
    assert Record.from_json(line) == record


def test_another_programs_record_needs_only_the_basic_fields():
    fields = json.loads(
        changed(moves=[move(depth=3, row=1.0), move(side="X", column=2, utterance=None)], venue="Oslo")
    )
    for optional in ("game", "seed", "side", "detail", "introductions", "tournament"):
        del fields[optional]
    record = Record.from_json(json.dumps(fields))
    assert record.moves == (PlayedMove(Side.O, 1, 1, 3), PlayedMove(Side.X, 1, 2, 3))
    assert (record.start, record.game, record.detail) == (RECORD.start, None, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (changed(moves=[move(ms="3")]), r"got `str` - at `\$.moves\[0\].ms`"),
        (changed(moves=[move(ms=float("nan"))]), r"moves\[0\].ms"),
        (changed(moves=[move(row=-1)]), r"moves\[0\].row"),
        (
            changed(moves=[move(), move(side="X", column=3)]),
            r"move 2 \(row 1, column 3\) is off the 2x3 board",
        ),
        (changed(moves=[move(), move(column=2)]), "move 2 .* out of turn"),
        (changed(players={"X": "a"}), "both X and O"),
        (changed(winner="Z"), "winner"),
        (changed(board=["..", "."]), "row 2 from the top"),
        (changed(format=2, moves="a1 b2"), "format is 2"),
        (LINE[:50] + "\n", "not JSON"),
        ("[" * 100_000 + "\n", "not JSON"),
        ("the end\n", "not JSON"),
    ],
    ids=range(12),
)
def test_a_fault_is_named_with_its_line(path, line, cause):
    path.write_text(f"{LINE}\n{line}{LINE}")
    for start in (0, 1, len(LINE), len(LINE) + 1):
        with pytest.raises(RecordsError, match=f"line 3 of .*{cause}"):
            list(read_records(path, start))


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{LINE}\ufeff{LINE}",
        f"{LINE}{LINE}".replace("\n", "\r\n"),
        f"\n{LINE} \n\n  {LINE}\n",
        f"\ufeffWinter tournament\n\n# {{round}} 1\n{LINE}// round 2\n{LINE}# the end",
    ],
    ids=["marks", "crlf", "blanks", "title"],
)
def test_a_file_as_people_save_it_is_read_and_added_to(path, content):
    path.write_bytes(content.encode())
    with RecordsFile(path) as out:
        out.append(RECORD)
    assert list(read_records(path)) == [RECORD] * 3


@pytest.mark.parametrize(
    "content", ["# Notes\n", "A title\n\nand more\n", "x\n" * 11 + LINE, LINE[30:] + LINE]
)
def test_only_a_short_title_above_records_is_passed_over(path, content):
    path.write_text(content)
    with pytest.raises(RecordsError, match="line 1 of"):
        RecordsFile(path)
    assert path.read_text() == content


def test_records_run_together_are_not_taken_for_a_torn_line(path):
    path.write_bytes(content := (LINE * 2).replace("\n", "\r").encode())
    with pytest.raises(RecordsError, match=r"line 1 .*extra data"):
        RecordsFile(path)
    assert path.read_bytes() == content


def test_an_endless_line_is_refused(path, monkeypatch):
    monkeypatch.setattr("kinarow.harness.records.reading.MAX_LINE_BYTES", 100)
    path.write_text(LINE)
    with pytest.raises(RecordsError, match=r"line 1 .* long"):
        list(read_records(path))


def test_parts_cut_anywhere_hold_each_record_once(path):
    path.write_text(f"{changed(game=1)}# a note\n{changed(game=2)}\n{changed(game=3)}")
    for cut in range(1, path.stat().st_size + 1):
        assert [r.game for r in (*read_records(path, 0, cut), *read_records(path, cut))] == [1, 2, 3]


def test_a_kill_at_any_byte_costs_only_the_game_being_written(path):
    for length in range(len(LINE) - 1):
        path.write_text(LINE + LINE[:length])
        with RecordsFile(path) as out:
            out.append(RECORD)
        assert path.read_text() == LINE * 2


def test_a_full_disk_leaves_whole_lines_and_writing_can_go_on(path):
    path.write_text(LINE)
    script = f"""
import resource, sys
from pathlib import Path
from kinarow.harness.records import *
[record] = read_records(path := Path(sys.argv[1]))
with RecordsFile(path) as out:
    for room in ({len(LINE)}, {len(LINE) + 40}, {2 * len(LINE)}):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        try:
            out.append(record)
        except RecordsError as error:
            print(error)
"""
    said = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert said == f"cannot write {path}: File too large\n" * 2
    assert path.read_text() == LINE * 2

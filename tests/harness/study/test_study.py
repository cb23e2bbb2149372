"""The study: its exact values, its clock, and that the write-up follows the numbers."""

import json
from dataclasses import replace
from random import Random

import pytest
from pypdf import PdfReader

from kinarow.engine.textbook.game import best_move
from kinarow.harness.study import findings
from kinarow.harness.study.plan import QUICK, STANDARD, TTT3, Plan, Trial
from kinarow.harness.study.positions import find_puzzles
from kinarow.harness.study.results import Accuracy, Play, Reach, Results, Series, Tally

TINY = Plan(
    limit_ms=1000,
    boards=(STANDARD,),
    stages=1,
    trials=(Trial(TTT3, range(5, 6), 4),),
    positions=8,
    games=2,
    duel_cutoff=1,
    duel_games=2,
)


@pytest.mark.parametrize("trial", [Trial(TTT3, range(2, 6), 1), Trial(STANDARD, range(32, 36), 1)])
async def test_sound_moves_are_those_that_a_full_search_finds(trial):
    puzzles = await find_puzzles(trial, 8, Random(1))
    assert len({puzzle.position for puzzle in puzzles}) == 8
    for puzzle in puzzles:
        position, value = puzzle.position, best_move(puzzle.position).value
        assert puzzle.sound == {
            s for s in position.legal_moves() if best_move(position.play(s)).value == value
        }
        assert 0 < puzzle.chance < 1


def test_the_command_writes_an_anonymous_pdf_of_its_measurements(tmp_path, monkeypatch, run_command):
    monkeypatch.setattr("kinarow.harness.cli.experiments.QUICK", TINY)
    status, out, err = run_command("experiments", "--quick", "--out", tmp_path / "new")
    assert (status, err) == (0, "")
    measured = json.loads((tmp_path / "new/experiments.json").read_text())
    # No search finishes Connect Four, and four plies see to the end from five stones.
    assert [reach["late"] for reach in measured["reaches"]] == [[42], [42]]
    assert measured["series"][0]["plays"][-1]["accuracy"]["sound"] == 8
    pdf = PdfReader(tmp_path / "new/experiments.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    for shown in (text, out):
        assert "alpha-beta finished 0 of 1 searches" in shown
        assert "times as long as cutoff 1" in shown
    assert "fill: None" not in (tmp_path / "new/accuracy.svg").read_text()
    assert pdf.metadata.author == ""


def test_a_folder_that_cannot_be_made_is_refused_before_the_study(tmp_path, run_command):
    (tmp_path / "file").touch()
    status, _, err = run_command("experiments", "--out", tmp_path / "file")
    assert status == 2
    assert "cannot use" in err


def results_with(sound=(10, 20), duel=(1, 0)):
    tally = Tally((1, 0.5), 0)
    plays = tuple(Play(n, Accuracy(count, 0, 20, n * n), tally, tally) for n, count in enumerate(sound, 1))
    reaches = tuple(Reach(TTT3, algorithm, (3,), ()) for algorithm in ("minimax", "ab"))
    return Results(
        replace(QUICK, boards=(TTT3,)),
        "",
        1,
        reaches,
        (Series("Game 3x3", "Game", 0.3, plays),),
        Tally(duel, 0),
    )


def test_sentences_name_the_best_and_worst_boards_only_if_there_are_any():
    reaches = (
        Reach(TTT3, "minimax", (3,), (9,)),
        Reach(STANDARD, "minimax", (3,), (42,)),
        Reach(TTT3, "ab", (3, 9), ()),
    )
    minimax, ab = findings.reach_sentences(replace(results_with(), reaches=reaches))
    assert minimax.endswith(
        "2 of 4 searches. It did worst on Tic-tac-toe 3x3 and Connect Four 6x7, with 50%."
    )
    assert ab.endswith("2 of 2 searches. It finished them all on Tic-tac-toe 3x3.")


def test_sentences_follow_the_accuracies():
    rising, falling = results_with(sound=(10, 20)), results_with(sound=(20, 10))
    assert "cutoff 2 does best, with 100.0%" in findings.cutoff_sentences(rising)[0]
    assert "no deeper cutoff does better" in findings.cutoff_sentences(falling)[0]
    assert "4.0 times as long as cutoff 1, for +50.0 points" in findings.time_sentences(rising)[0]
    assert "Cutoff 1, at 1.00 ms" in findings.time_sentences(falling)[0]


@pytest.mark.parametrize(
    ("duel", "verdict"),
    [
        ((1, 0.5) * 6, "handout's scores play better (two-sided sign test, p = 0.031)"),
        ((0, 0) * 6, "stencil's scores play better"),
        ((1, 1) * 5, "does not tell them apart"),
        ((1, 0) * 50, "does not tell them apart (two-sided sign test, p = 1)"),
    ],
)
def test_a_winner_is_named_only_on_enough_openings(duel, verdict):
    assert verdict in findings.duel_sentence(results_with(duel=duel))


def test_the_interval_is_wilsons():
    assert Accuracy(81, 0, 263, 1).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)

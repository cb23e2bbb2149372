import pickle
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from kinarow.harness.bench._coverage import coverage
from kinarow.harness.elo import MAX_ELO, elo_of, estimate
from kinarow.harness.records import Fixture, Reason
from kinarow.harness.report.credit import contenders, credited
from kinarow.harness.report.ranking import rank
from kinarow.harness.report.text import summary
from kinarow.protocol.notation import parse_game


def order(standings):
    return [(place.rank, place.player.name) for place in rank(standings).places]


def test_the_two_sides_of_an_opening_pair_up_in_any_order(meeting, counted):
    games = meeting("a", "b", 1, 1, 0.5, 0, 1, None, 0)
    for seed in range(5):
        Random(seed).shuffle(games)
        [pairing] = counted(games).pairings.values()
        assert (pairing.pairs, pairing.singles, pairing.unplayed) == ([0, 1, 0, 0, 1], [1, 0, 1], 1)


def test_appended_matches_other_boards_and_unnumbered_games(game, meeting, counted):
    elsewhere = game("b", "a", game=2, start=parse_game("gomoku"))
    games = [*meeting("a", "b", 1), elsewhere, *meeting("b", "a", 1, 1), game("a", "b"), game("b", "a")]
    [pairing] = counted(games).pairings.values()
    assert (pairing.pairs, pairing.singles) == ([1, 0, 1, 0, 0], [1, 0, 1])


def test_memory_does_not_grow_even_if_no_game_finds_its_pair(game, counted):
    few, many = (counted(game("a", "b", game=2 * n) for n in range(1, games)) for games in (1000, 10_000))
    assert len(pickle.dumps(many)) == len(pickle.dumps(few))


def test_a_player_against_itself_is_two_players(meeting, counted):
    assert order(counted(meeting("a", "a", 0, 0, 0, 1))) == [(1, "a (2)"), (2, "a (1)")]


def test_two_players_ratings_agree_with_the_pentanomial_figures(meeting, counted):
    counts = (34, 54, 63, 64, 75)
    results = [(0, 0), (0, 0.5), (1, 0), (0.5, 1), (1, 1)]
    points = [one for pair, n in zip(results, counts, strict=True) for one in pair * n]
    ranking = rank(counted(meeting("z", "a", *points)))
    best, other = ranking.places
    assert ranking.duel == estimate(counts)
    assert best.elo - other.elo == pytest.approx(55.58, abs=0.1)
    assert best.elo_error + other.elo_error == pytest.approx(27.65, rel=0.02)


@pytest.mark.parametrize("points", [0, 0.5, 1])
def test_a_sweep_or_all_draws_is_finite_and_not_certain(meeting, counted, points):
    places = rank(counted(meeting("a", "b", *[points] * 6))).places
    assert all(abs(place.elo) < 300 and 50 < place.elo_error < 500 for place in places)
    assert [place.rank for place in places] == [1, 1 if points == 0.5 else 2]


def test_ratings_account_for_the_opponents(meeting, counted):
    games = meeting("hero", "strong", *[1, 0, 0, 0] * 2) + meeting("hero", "weak", *[1] * 9, 0)
    elo = {place.player.name: place.elo for place in rank(counted(games)).places}
    assert [*elo] == ["strong", "hero", "weak"]
    assert elo["strong"] - elo["hero"] == pytest.approx(elo_of(0.75), abs=0.1)
    assert elo["hero"] - elo["weak"] == pytest.approx(elo_of(0.9), abs=0.1)


def test_a_round_robin_goes_by_points_its_ratings_agree_and_equals_share_a_rank(meeting, counted):
    random = Random(1)
    for _ in range(20):
        results = random.choice([(0, 0.5, 1), (1, 1, 1, 1, 1, 0.5)])
        games = [
            g for both in combinations("abcdef", 2) for g in meeting(*both, *random.choices(results, k=2))
        ]
        places = rank(counted(games)).places
        for place in places:
            assert place.rank == 1 + sum(other.player.points > place.player.points for other in places)
            assert place.rank == 1 + sum(other.elo > place.elo for other in places)


def test_a_broken_player_does_not_blur_the_others(meeting, counted):
    close = meeting("a", "b", *[1, 0, 1, 1, 0, 0.5] * 50)
    alone = rank(counted(close)).places[0]
    beside = rank(counted(close + meeting("a", "broken", 1, 1) + meeting("b", "broken", 1, 1))).places[0]
    assert (beside.elo, beside.elo_error) == pytest.approx((alone.elo, alone.elo_error), abs=1)


def test_groups_that_never_met_are_not_compared(game, meeting, counted):
    games = [game("a", "b"), game("c", "d"), game("d", "e"), game("b", "c", None), game("a", "f", None)]
    standings = counted(games)
    assert order(standings) == [(1, "c"), (2, "d"), (3, "e"), (1, "a"), (2, "b"), (None, "f")]
    assert [place.group for place in rank(standings).places] == [1, 1, 1, 2, 2, None]
    assert rank(standings).places[-1].elo_error == MAX_ELO
    assert "No game links these 2 groups" in summary(standings)


def test_a_swiss_is_known_by_its_records_and_drawn_towards_the_average(meeting, counted):
    games = meeting("a", "b", 1, 0.5) + meeting("b", "c", 1, 0.5)
    swiss = [replace(game, tournament=Fixture(1, {}, {"pairing": "swiss"})) for game in games]
    assert 0 < rank(counted(swiss)).places[0].elo < rank(counted(games)).places[0].elo


@pytest.mark.parametrize("twins", [False, True])
@pytest.mark.parametrize(
    ("kind", "players", "rounds", "fields"),
    [("round robin", 10, 8, 60), ("gauntlet", 8, 60, 70), ("Swiss", 30, 8, 15)],
)
def test_the_intervals_cover_the_truth(kind, players, rounds, fields, twins):
    assert 0.92 <= coverage(kind, players, rounds, fields, twins) <= 0.985


def test_the_summary_lines_up_and_names_each_cause(game, counted):
    games = [game("棋士", "b\x1b[2J", reason=Reason.TIMEOUT, detail="too\nlate", game=1)]
    games += [game("b\x1b[2J", "棋士", 0.5, game=2), game("棋士", "b\x1b[2J", None, detail="no start")]
    lines = summary(counted(games)).splitlines()
    assert lines[0].startswith("rank  player    games  won  drawn  lost  points")
    assert lines[1].startswith("   1  棋士          3    1      1     0     1.5  +95")
    assert r"b\x1b[2J forfeited 1 game (timeout): too late" in lines
    assert "棋士 had 1 game not played: no start" in lines
    assert "Nobody scored in 1 game that could not begin." in lines
    assert "likelihood of superiority" in lines[7]


def test_no_points_against_the_best_rank_below_some_against_the_worst(meeting, counted):
    games = [*meeting("a", "b", *[1] * 9, 0), *meeting("b", "c", *[1] * 9, 0), *meeting("a", "broken", 1)]
    assert [place.player.name for place in rank(counted(games)).places] == ["a", "b", "c", "broken"]


@pytest.mark.parametrize(
    ("best_first", "winners"),
    [
        (
            "engine:level=2 a.py ab-cutoff:ply=1 ab/b.py random.py faulty:hang@9 cmd:engine e.py f.py random",
            "a.py ab/b.py random.py cmd:engine e.py",
        ),
        ("engine a.py b.py c.py random", "a.py b.py c.py"),
        ("engine a.py minimax b.py", "engine a.py minimax"),
    ],
)
def test_our_own_players_take_no_extra_credit_from_three_or_more_others(
    meeting, counted, best_first, winners
):
    games = [game for pair in combinations(best_first.split(), 2) for game in meeting(*pair, 1, 1)]
    places = credited(contenders(rank(counted(games))))
    assert [(place.rank, place.player.name) for place in places] == [*enumerate(winners.split(), 1)]

"""Schedules, played without processes: the stronger of two players is the one with the greater number."""

from collections import Counter
from itertools import combinations, islice
from random import Random

import pytest

from kinarow.harness.match import first_players_side
from kinarow.harness.records import Reason, Record
from kinarow.harness.specs import parse_player
from kinarow.harness.tournament.field import Entrant, Field
from kinarow.harness.tournament.ledger import Ledger, Mismatch
from kinarow.harness.tournament.schedule import Pairing, Schedule, pair_of
from kinarow.protocol.notation import parse_game, play_moves
from kinarow.protocol.rules import Side

OPENINGS = [play_moves(parse_game("gomoku"), moves) for moves in ("h8", "a1", "c3")]
BOARDS = [OPENINGS, [parse_game("connect4")]]


def new_games(players, earlier=(), boards=BOARDS, seed=1, **shape):
    names = [f"p{number:03}" for number in range(players)]
    field = Field({name: Entrant(parse_player("random")) for name in names}, tuple(names[:2]))
    ledger = Ledger(field, Schedule(names, boards, 50, seed, hosts=field.hosts, **shape), {})
    for record in earlier:
        ledger.restore(record)
    for bouts in ledger.stages():
        for bout in bouts:
            for game in bout.games:
                side = first_players_side(game.number)
                seated = {side: bout.pair[0], side.opponent: bout.pair[1]}
                yield ledger.enter(
                    Record(game.start, 50, seated, (), side.opponent, Reason.LINE, "", game.number, game.seed)
                )


def key(record):
    return record.players[Side.X], record.players[Side.O], record.game, record.seed, record.start.board


def meetings(records):
    return {(record.tournament.round, pair_of(*record.players.values())) for record in records}


@pytest.mark.parametrize("players", [2, 3, 6, 7])
def test_everybody_plays_both_sides_of_each_opening_against_everybody(players):
    played = Counter((*key(record)[:2], record.start) for record in new_games(players, rounds=3))
    assert len(played) == players * (players - 1) * 4
    assert {(start.gravity, count) for (*_, start), count in played.items()} == {(False, 1), (True, 3)}


def test_a_round_robin_keeps_the_number_of_games_level():
    games = Counter()
    for record in new_games(10):
        games.update(record.players.values())
        assert max(games.values()) - min(games[f"p{number:03}"] for number in range(10)) <= 2


def test_a_gauntlets_hosts_meet_only_the_others():
    pairs = {pair for _, pair in meetings(new_games(5, pairing=Pairing.GAUNTLET))}
    assert pairs == {(host, guest) for host in ("p000", "p001") for guest in ("p002", "p003", "p004")}


def test_the_seed_fixes_the_schedule():
    runs = [[key(record) for record in new_games(6, seed=seed)] for seed in (1, 1, 2)]
    assert runs[0] == runs[1]
    assert [game[:2] for game in runs[0]] != [game[:2] for game in runs[2]]


@pytest.mark.parametrize("pairing", Pairing)
@pytest.mark.parametrize("players", [5, 6])
def test_stopping_after_each_game_in_turn_changes_no_game(pairing, players):
    shape = {"pairing": pairing, "rounds": 4 if pairing is Pairing.SWISS else 1}
    whole, records = list(new_games(players, **shape)), []
    while more := list(islice(new_games(players, records, **shape), 1)):
        records += more
    assert Counter(map(key, records)) == Counter(map(key, whole))
    assert max(Counter(map(key, whole)).values()) == 1


@pytest.mark.parametrize("seed", range(20))
def test_a_swiss_round_resumes_from_any_of_its_games(seed):
    random = Random(seed)
    players = random.randint(4, 20)
    shape = {"pairing": Pairing.SWISS, "rounds": random.randint(1, players // 2), "seed": seed}
    whole = list(new_games(players, **shape))
    stop = random.randint(1, shape["rounds"])
    kept = [record for record in whole if record.tournament.round + random.randrange(2) <= stop]
    assert Counter(map(key, [*kept, *new_games(players, kept, **shape)])) == Counter(map(key, whole))


@pytest.mark.parametrize("players", [8, 9, 61, 200])
def test_a_swiss_has_no_rematch_and_no_second_bye(players):
    met = meetings(new_games(players, boards=BOARDS[1:], pairing=Pairing.SWISS, rounds=4))
    assert len(met) == len({pair for _, pair in met}) == 4 * (players // 2)
    assert max(Counter((round_, name) for round_, pair in met for name in pair).values()) == 1
    assert min(Counter(name for _, pair in met for name in pair).values()) == 4 - players % 2


def test_a_swiss_brings_the_unbeaten_together():
    met = meetings(new_games(16, pairing=Pairing.SWISS, rounds=4))
    beaten = {pair[0] for round_, pair in met if round_ < 4}
    assert (4, tuple(sorted({name for _, pair in met for name in pair} - beaten))) in met


@pytest.mark.parametrize("pairing", Pairing)
@pytest.mark.parametrize(("before", "after"), [(6, 7), (7, 8), (6, 8)])
def test_latecomers_add_only_their_own_games(pairing, before, after):
    shape = {"pairing": pairing, "rounds": 3}
    earlier = list(new_games(before, **shape))
    added = list(new_games(after, earlier, **shape))
    late = {f"p{number:03}" for number in range(before, after)}
    assert all(late & set(record.players.values()) for record in added)
    for name in late:
        assert len({round_ for round_, pair in meetings(added) if name in pair}) >= 2
    assert list(new_games(after, earlier + added, **shape)) == []


def test_more_rounds_extend_a_tournament_and_fewer_are_refused():
    earlier, whole = list(new_games(3)), list(new_games(3, rounds=2))
    assert {*map(key, [*earlier, *new_games(3, earlier, rounds=2)])} == {*map(key, whole)}
    assert {pair for _, pair in meetings(whole)} == {*combinations(["p000", "p001", "p002"], 2)}
    with pytest.raises(Mismatch, match="not shrink"):
        list(new_games(3, whole))


def test_other_openings_are_reported():
    with pytest.raises(Mismatch, match="other openings"):
        list(new_games(2, list(new_games(2)), boards=BOARDS[::-1]))


def test_a_game_that_is_there_twice_is_reported():
    records = list(new_games(2))
    with pytest.raises(Mismatch, match="twice"):
        list(new_games(2, records + records[:1]))

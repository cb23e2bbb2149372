import shlex
import shutil
import socket
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from kinarow.harness.bench._classroom import write_class, write_player
from kinarow.harness.bench._cluster import local_cluster
from kinarow.harness.confinement.cell import why_unavailable
from kinarow.harness.records import read_records
from kinarow.harness.specs import SpecError
from kinarow.harness.tournament import luggage

pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason="players cannot be confined here")

OUT = Path("games.jsonl")


def games():
    return Counter(
        (*sorted(r.players.items()), r.game, r.start, r.reason, *(move.square for move in r.moves))
        for r in read_records(OUT)
    )


def test_two_workers_of_which_one_is_killed_play_the_same_games(arena, tournament, write_player):
    write_class(Path("class"), 3, 1)
    Path("class/book.txt").write_text("It travels.")
    with Path("class/student2.py").open("a") as file:
        file.write("open('book.txt').read()")
    command = write_player("mine/player.py", on_start="open('mine/player.py').read()")
    arguments = "class", command, "--rounds=8", "--openings=random", "--seed=3"
    with local_cluster(arena / "home", workers=2) as cluster:
        tournament(*arguments).end()
        here = games()
        OUT.unlink()
        run = tournament(*arguments, "--scheduler", cluster.address).reach(1)
        for folder in ("class", "mine"):  # So the workers have only what was sent to them.
            shutil.rmtree(folder)
        run.reach(8)
        cluster.workers[0].kill()
        assert games().total() < 96
        run.end()
    assert games() == here
    assert Counter(game[4].played_out for game in here) == {True: 48, False: 48}


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_players_are_confined_on_a_tls_cluster_and_its_loss_stops_the_run(arena, tournament):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=kinarow -keyout key.pem -out cert.pem"
    subprocess.run(shlex.split(make), check=True, capture_output=True)
    tls = [
        f"--tls-{flag}={arena}/{name}.pem"
        for flag, name in (("ca-file", "cert"), ("cert", "cert"), ("key", "key"))
    ]
    write_player(Path("class/ann.py"), f"open('{arena}/key.pem')")
    with local_cluster(arena / "home", workers=1, options=[*tls, "--protocol=tls"]) as cluster:
        run = tournament("class", "random", "--rounds=100000", f"--scheduler={cluster.address}", *tls).reach(
            2
        )
        cluster.scheduler.kill()
        assert "the scheduler has gone" in run.end(1).err
    assert all("PermissionError" in record.detail for record in read_records(OUT))


def test_a_scheduler_that_is_not_there_is_named(tournament):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert (
            f"cannot connect to the scheduler at {address}"
            in tournament("random", "ab", "--scheduler", address).end(2).err
        )
    assert not OUT.exists()


def test_too_much_luggage_is_refused(arena, monkeypatch):
    monkeypatch.setattr(luggage, "MAX_MB", 1)
    Path("weights.bin").write_bytes(bytes(2_000_000))
    with pytest.raises(SpecError, match=r"weights\.bin.*over 1 MB"):
        luggage.pack([arena / "weights.bin"])

import csv
import json
import os
import resource
import subprocess
from pathlib import Path

import pytest

from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.cli.report import main
from kinarow.harness.errors import UsageError
from kinarow.harness.records import Greeting
from kinarow.harness.report import reading
from kinarow.harness.report.page.markup import public
from kinarow.harness.report.page.profiles import labels
from kinarow.protocol.rules import Side


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda records: Path("games").write_text("".join(f"{record.to_json()}\n" for record in records))


def test_json_and_csv_give_the_standings_best_first(write, game, meeting, capsys):
    said = {Side.X: Greeting("", " @SUM(A1)", '\t-2+3,"\n', "")}
    write([*meeting("=1+1", "Zoë", 0, 0.5), game("=1+1", "Zoë", None, introductions=said)])
    assert main(["games", "--json", "--csv", "table.csv"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert [(p["name"], p["games"], p["points"], p["elo"]) for p in result["players"]] == [
        ("Zoë", 3, 1.5, 95.4),
        ("=1+1", 3, 0.5, -95.4),
    ]
    assert result["match"]["score"] == 0.75
    with open("table.csv", encoding="utf-8-sig", newline="") as file:
        first, second = csv.DictReader(file)
    assert first == {key: str(value) for key, value in result["players"][0].items()}
    cells = [second[key] for key in ("name", "nickname", "author", "elo")]
    assert cells == ["'=1+1", "' @SUM(A1)", "' -2+3,\" ", "-95.4"]


def test_a_file_with_no_games_has_an_empty_report(write, capsys):
    write([])
    assert main(["games", "--json", "--html", "page", "--csv", "table"]) == 0
    assert json.loads(capsys.readouterr().out) == {"players": []}
    assert "No games yet" in Path("page").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("games --html games", "game records"),
        ("games --csv link", "game records"),
        ("games --csv others", "game records"),
        ("games --html page --csv ./page", "both name"),
        ("games --html .", "is a folder"),
        ("games --html page --csv no/table", "there is no folder no"),
        ("games --title Cup", "goes with --html"),
        ("missing --html page", "cannot read missing"),
        ("page", "line 1 of page is not a game record"),
    ],
)
def test_a_refusal_changes_no_file(write, game, arguments, cause):
    write([game("a", "b")])
    Path("link").symlink_to("games")
    Path("games").copy("others")
    Path("page").write_text("good")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with pytest.raises(UsageError, match=cause):
        main(arguments.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_full_disk_keeps_the_earlier_page(write, game):
    write([game("a", "b")])
    Path("page").write_text("good")
    done = subprocess.run(
        [*KINAROW, "report", "games", "--html", "page"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (2, "kinarow: cannot write page: File too large\n")
    assert (sorted(os.listdir()), Path("page").read_text()) == (["games", "page"], "good")


def test_a_page_keeps_its_link_and_permissions(write, game):
    write([game("a", "b")])
    Path("page").touch(0o600)
    Path("link").symlink_to("page")
    main(["games", "--html", "link", "--title", "The Cup"])
    assert "<h1>The Cup</h1>" in Path("page").read_text()
    assert Path("page").stat().st_mode & 0o777 == 0o600


def test_too_many_players_are_refused(write, game, monkeypatch):
    monkeypatch.setattr(reading, "MAX_PLAYERS", 3)
    write([game("a", "b"), game("c", "d")])
    with pytest.raises(UsageError, match="more than 3 players"):
        main(["games"])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('File "/srv/people/kim/class/a.py"', 'File "~/class/a.py"'),
        ("cmd:/home/lee/bin/p /Users/ann.lee/p.js", "cmd:~/bin/p ~/p.js"),
        ("see /home/lee and/or leave", "see ~ and/or leave"),
        ("class/home/lee/a.py /rootless", "class/home/lee/a.py /rootless"),
    ],
)
def test_home_folders_are_hidden(monkeypatch, text, shown):
    monkeypatch.setenv("HOME", "/srv/people/kim")
    assert public(text) == shown


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["in/Zoë M/player.py", "in/Al/player.py", "in/b.py", "engine"], ["Zoë M", "Al", "b.py", "engine"]),
        (["in/Al/a.py", "in/Bo/b.py", "cmd:python in/c.py"], ["Al/a.py", "Bo/b.py", "cmd:python in/c.py"]),
        (["/home/a/p.py", "/home/b/p.py"], ["p.py #1", "p.py #2"]),
    ],
)
def test_labels_are_short_and_distinct(names, expected):
    assert labels(names) == expected

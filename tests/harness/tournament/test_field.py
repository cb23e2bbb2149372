import os
from pathlib import Path

import pytest

from kinarow.harness.bench._classroom import write_player
from kinarow.harness.specs import Origin, SpecError
from kinarow.harness.tournament.field import gather_field

pytestmark = pytest.mark.usefixtures("arena")

AGENT = "class OurAgent:\n    pass\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def entered(*arguments):
    return [name for name in gather_field([*arguments, "random"]).entrants if name != "random"]


def test_strays_are_skipped_and_listed_and_broken_files_are_entered():
    write_player(Path("in/Zoë Müller.py"), "import shared, lib")
    write(
        {
            "in/empty.py": "",
            "in/old.PY": "print 'hello'",
            "in/shared.py": "def makeMove(board, square): ...",
            "in/lib/__init__.py": "",
            "in/winTesterForK.py": "",
            "in/notes.txt": "",
            "in/late.zip": "",
            "in/only a report/report.pdf": "",
            "in/.DS_Store": "",
            "in/__MACOSX/._a.py": "",
        }
    )
    field = gather_field(["./in/"])
    assert list(field.entrants) == ["in/Zoë Müller.py", "in/empty.py", "in/old.PY"]
    skipped = ["late.zip", "lib", "notes.txt", "only a report", "shared.py", "winTesterForK.py"]
    assert [notice.partition(":")[0] for notice in field.notices] == [
        f"skipped in/{name}" for name in skipped
    ]


@pytest.mark.parametrize(
    ("files", "player"),
    [
        ({"bot.py": f"import util\n{AGENT}", "util.py": "def minimax(board): ..."}, "bot.py"),
        ({"a4/src/bot.py": AGENT, "a4/plot.py": "", "report.pdf": ""}, "a4/src/bot.py"),
        ({"bot.py": AGENT, "old/bot.py": AGENT, "venv/lib/x.py": AGENT}, "bot.py"),
        ({"bot.py": AGENT, "main.py": "import bot"}, "bot.py"),
        ({"player.py": "from brain import *", "brain.py": AGENT}, "brain.py"),
        ({"v2.py": f"import v1\n{AGENT}", "v1.py": AGENT}, "v2.py"),
        ({"bot.py": "import util\ndef makemove(:", "util.py": ""}, "bot.py"),
        (
            {"yourUWNetID_KInARow.py": AGENT, "RandomPlayer.py": AGENT, "plot.py": ""},
            "yourUWNetID_KInARow.py",
        ),
        ({"ann_KInARow.py": "class Agent: ...", "RandomPlayer.py": AGENT}, "ann_KInARow.py"),
        (
            {
                "ann_KInARow.py": f"import agent_base\n{AGENT}",
                "yourUWNetID_KInARow.py": AGENT,
                "RandomPlayer.py": AGENT,
                "agent_base.py": "",
                "Game_Master_Offline.py": "import ann_KInARow",
            },
            "ann_KInARow.py",
        ),
    ],
)
def test_a_students_folder_gives_one_player(files, player):
    write({f"in/ann/{name}": text for name, text in files.items()})
    assert entered("in") == [f"in/ann/{player}"]


def test_players_with_an_equal_claim_are_all_entered_with_a_notice():
    write({"in/team/ann.py": AGENT, "in/team/bob.py": AGENT})
    field = gather_field(["in"])
    assert list(field.entrants) == ["in/team/ann.py", "in/team/bob.py"]
    assert field.notices == (
        "one subfolder holds 2 players, and each is entered: in/team/ann.py, in/team/bob.py",
    )


def test_importing_a_rival_does_not_take_it_out():
    write({"in/ann.py": f"import bob\n{AGENT}", "in/bob.py": AGENT})
    assert entered("in") == ["in/ann.py", "in/bob.py"]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("# an idea from bob", "bob"),
        ("import os as bob", "bob"),
        ("from x import bob", "bob"),
        ("import copy", "copy"),
    ],
)
def test_a_broken_submission_is_not_taken_for_a_helper(line, name):
    write({"in/ann.py": f"{line}\n{AGENT}", f"in/{name}.py": "oops("})
    assert entered("in") == ["in/ann.py", f"in/{name}.py"]


def test_the_courses_own_files_are_not_entered():
    write({"in/ann_1_2_KInARow.py": AGENT, "in/ann_1_3_agent_base-1.py": "", "in/bob/RandomPlayer.py": AGENT})
    assert entered("in") == ["in/ann_1_2_KInARow.py"]


def test_a_program_in_a_bin_folder_has_a_version():
    def version(text):
        write({"bin/engine": text})
        Path("bin/engine").chmod(0o700)
        return gather_field(["cmd:bin/engine", "random"]).entrants["cmd:bin/engine"].version

    assert version("one") != version("two")


def test_a_files_name_is_never_read_as_a_command():
    write({"cmd:true.py": AGENT})
    assert gather_field([".", "random"]).entrants["cmd:true.py"].spec.origin is Origin.FILE


def test_a_link_in_a_submission_is_not_followed():
    write({"private.py": AGENT, "in/bob.py": AGENT, "in/ann/notes.txt": ""})
    Path("in/ann/player.py").symlink_to(Path("private.py").absolute())
    assert entered("in") == ["in/bob.py"]


def test_a_name_that_is_not_text_is_skipped():
    write({os.fsdecode(b"in/Zo\xeb.py"): AGENT, "in/bob.py": AGENT})
    assert "not UTF-8" in gather_field(["in", "random"]).notices[0]


def test_a_built_in_name_wins_over_a_folder():
    write({"engine/ann.py": AGENT})
    assert entered("engine") == ["engine"]
    assert entered("engine/") == ["engine/ann.py"]


def test_a_file_named_and_found_is_entered_once():
    write({"in/ann.py": AGENT, "in/bob.py": AGENT})
    field = gather_field(["./in/bob.py", "in"])
    assert (list(field.entrants), field.hosts) == (["./in/bob.py", "in/ann.py"], ("./in/bob.py",))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random", "random"], "named twice"),
        (["in"], "no player in in; .*notes.txt"),
        (["ab"], "and has 1"),
        (["random", "inn/"], "no file"),
    ],
)
def test_a_field_that_cannot_play_is_refused(arguments, cause):
    write({"in/notes.txt": ""})
    with pytest.raises(SpecError, match=cause):
        gather_field(arguments)


def test_a_version_follows_a_players_code_alone():
    def version():
        return gather_field(["in", "random"]).entrants["in/ann/bot.py"].version

    write({"in/ann/bot.py": f"import util\n{AGENT}", "in/ann/util.py": "DEPTH = 1"})
    first = version()
    write({"in/ann/debug.log": "moved", "in/bob.py": AGENT})
    assert version() == first
    write({"in/ann/util.py": "DEPTH = 2"})
    assert version() != first

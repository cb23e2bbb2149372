"""`kinarow export`, and its files on a machine without kinarow."""

import ast
import base64
import io
import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import kinarow.engine
from kinarow.adapters.export import archive
from kinarow.adapters.export.assembly import DIALECTS, MAX_BYTES, assemble
from kinarow.harness.cli import export
from kinarow.harness.errors import UsageError

KINAROW = Path(sys.executable).with_name("kinarow")
WIN_IN_ONE = """
import importlib, json, sys
player = importlib.import_module(sys.argv[1])
print(json.dumps({
    "introduction": player.introduce(),
    "prepared": player.prepare(3, 3, 3, 5000, True, False),
    "move": player.makeGoodMove(["X", [list("XX "), list("OO "), list("   ")]]),
}))
"""


@pytest.fixture
def win_in_one(run_python, bare_python, tmp_path):
    def play(text):
        (tmp_path / "entrant.py").write_text(text)
        answers = json.loads(run_python(WIN_IN_ONE, "entrant", python=bare_python))
        assert answers["prepared"] == "OK"
        assert answers["move"][0] == ["O", [list("XXX"), list("OO "), list("   ")]]
        assert answers["move"][1] != "I play c3."
        return answers["introduction"]

    return play


def test_each_file_has_its_course_s_name(exported):
    names = [exported(dialect).name for dialect in DIALECTS]
    assert names == ["zoeKINAROW.py", "zoeKInARow.py", "zoe_KInARow.py", "zoe_KInARow.py", "submission.py"]
    assert "STUDENT_IDS = ['zoe']" in exported("uw2026").read_text()


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_top_is_readable_and_an_old_python_gets_a_sentence(exported, dialect, monkeypatch):
    text = exported(dialect).read_text(encoding="ascii")
    top = text.partition("# ---- The engine")[0]
    assert len(text) < MAX_BYTES
    assert len(top.splitlines()) < 280
    assert re.search(r"# Method\..*# Features.*# References.*https://.*def static_value", top, re.DOTALL)
    code = compile(ast.parse(text, feature_version=(3, 7)), "entrant.py", "exec")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 14, 0))
        with pytest.raises(ImportError, match=r"needs Python 3\.15 or later"):
            exec(code, {})


def test_the_archive_has_the_kernel_and_the_licence_and_nothing_of_this_machine(exported):
    packed = exported("uw2009").read_text().partition('b"""')[2].partition('"""')[0]
    with zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b85decode(packed, ignorechars=b"\n")))) as members:
        names = members.namelist()
        everything = b"".join(map(members.read, names))
    assert f"kinarow/engine/kernel/searcher{sysconfig.get_config_var('EXT_SUFFIX')}" in names
    assert "kinarow/engine/kernel/searcher.py" not in names
    assert not [name for name in names if "inspection" in name or "training" in name]
    assert "kinarow/msgpack/COPYING" in names
    for path in (Path(kinarow.engine.__file__).resolve().parent, sysconfig.get_config_var("LIBDIR")):
        assert os.fsencode(path) not in everything


def test_it_plays_where_nothing_is_installed_and_mends_its_folder(exported, win_in_one, tmp_path):
    introduction = win_in_one(exported("uw2009").read_text())
    assert "Zoë O'Neil, Jr." in introduction
    assert "textbook" not in introduction
    [folder] = (tmp_path / "temp").iterdir()
    assert folder.stat().st_mode & 0o777 == 0o700
    (folder / "kinarow/protocol/rules.py").write_text("raise SystemExit(1)")
    shutil.rmtree(folder / "kinarow/engine/kernel")
    assert win_in_one(exported("uw2009").read_text()) == introduction


@pytest.mark.parametrize("squatter", ["open folder", "link"])
def test_it_does_not_use_a_folder_that_others_could_reach(exported, win_in_one, tmp_path, squatter):
    text = exported("uw2009").read_text()
    usual = tmp_path / "temp" / f"{re.search(r'kinarow_[0-9a-f]{16}', text)[0]}-{os.getuid()}"
    if squatter == "link":
        (tmp_path / "elsewhere").mkdir(0o700)
        usual.symlink_to(tmp_path / "elsewhere")
    else:
        usual.mkdir()
        usual.chmod(0o777)
    win_in_one(text)
    assert list(usual.parent.iterdir()) == [usual]
    assert not list(usual.iterdir())


def test_on_another_platform_it_plays_by_the_textbook_and_says_so(win_in_one):
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    foreign = {
        place.replace(suffix, ".cp315-win_amd64.pyd"): data for place, data in archive.members().items()
    }
    assert "textbook" in win_in_one(assemble(DIALECTS["uw2009"], {}, archive.pack(foreign)))


def test_two_exports_share_a_process_and_keep_apart(exported, run_python, bare_python, tmp_path):
    shutil.copy(exported("uw2009"), tmp_path / "one.py")
    shutil.copy(exported("uw2009", "geek"), tmp_path / "other.py")
    (tmp_path / "msgpack.py").write_text("raise SystemExit('a student file of this name was imported')")
    script = """
import sys, one, other
from concurrent.futures import ThreadPoolExecutor
assert one.nickname() != other.nickname()
assert one.prepare(2, 1, 4, 5000, True, False) == other.prepare(3, 3, 3, 5000, True, False) == "OK"
for player, rows in [(one, ["X  O"]), (other, ["X X", "OO ", "   "])] * 2:
    with ThreadPoolExecutor() as pool:
        (_, board), _ = pool.submit(player.makeGoodMove, ["X", [list(row) for row in rows]]).result()
    print("".join(board[0]))
assert not {"kinarow", "msgpack"} & {*sys.modules}
"""
    assert run_python(script, python=bare_python).splitlines() == ["XX O", "XXX"] * 2


def test_kaggle_finds_the_agent_and_earlier_episodes_leave_no_engine(exported, run_python):
    script = """
import sys, psutil
for episode in range(3):
    names, agent = {}, None
    exec(open(sys.argv[1]).read(), names)
    agent = [value for value in names.values() if callable(value)][-1]
    board = [0, 0, 0, 0, 2, 2, 0, 0, 1, 1, 0, 0]
    print(agent({"board": board, "mark": 1}, {"rows": 3, "columns": 4, "inarow": 3}))
print(len(psutil.Process().children()))
"""
    assert run_python(script, exported("connectx")).split() == ["2", "2", "2", "1"]


@pytest.mark.parametrize("dialect", ["uw2009", "uw2026"])
def test_it_passes_our_own_check(exported, dialect):
    command = [KINAROW, "check", exported(dialect), "--budget", "50", "--grace", "2000"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_user_s_own_voice_travels_in_the_file(win_in_one, tmp_path):
    voice = tmp_path / "My Pirate.txt"
    voice.write_text("name: Red Beard\nnickname: Red\nintroduction: Arr.\n[move]\nArr, {square}!\n")
    export.main(["--dialect", "uw2009", "--personality", str(voice), "--out", str(tmp_path)])
    voice.unlink()
    assert "Red Beard" in win_in_one((tmp_path / "kinarowKINAROW.py").read_text())


def test_only_an_unedited_export_is_replaced_unasked(tmp_path):
    arguments = ["--dialect", "uw2013", "--author", "José Núñez", "--out", f"{tmp_path}/new/"]
    assert export.main(arguments) == export.main([*arguments, "--personality", "Fortune Teller"]) == 0
    [path] = (tmp_path / "new").iterdir()
    assert path.name == "josenunezKInARow.py"
    for text in ("# My notes\n" + path.read_text(), "print('my homework')\n"):
        path.write_text(text)
        with pytest.raises(UsageError, match="--force"):
            export.main(arguments)
        assert path.read_text() == text
    assert export.main([*arguments, "--force"]) == 0
    assert "def makeMove" in path.read_text()


def test_the_toolkit_does_not_replace_a_student_s_work_unasked(tmp_path):
    arguments = ["--dialect", "brown", "--out", str(tmp_path)]
    assert export.main(arguments) == export.main(arguments) == 0
    (work := tmp_path / "adversarialsearch.py").write_text("# Mine")
    with pytest.raises(UsageError, match="--force"):
        export.main(arguments)
    assert work.read_text() == "# Mine"
    export.main([*arguments, "--force"])
    assert "def minimax" in work.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--dialect uw1999", "invalid choice"),
        ("--dialect uw2009 --personality grumpy", "no personality 'grumpy'"),
        ("--dialect uw2009 --personality sage,depth=1", "--personality"),
        ("--dialect uw2009 --author a\x1bb", "printable"),
        ("--dialect uw2009 --netid ../me", "letters and digits"),
        ("--dialect uw2009 --out notes.txt", "must end in .py"),
        ("--dialect uw2009 --out file/a.py", "cannot write"),
        ("--dialect brown --author Me", "only --out"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(UsageError, match=cause):
        export.main(arguments.split())
    assert os.listdir() == ["file"]

import os
import pty
import shlex
import subprocess
import sys
import tempfile
import textwrap
from contextlib import suppress
from pathlib import Path

import pytest

from kinarow.harness.bench._leftovers import scratch_in, settled
from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.processes import process

PLAYER = """\
import os, sys, time
from kinarow.harness.players.random import *

class Tested(RandomPlayer):
    def move(self, turn):
        move = super().move(turn)
{on_move}
        return move

{on_start}
if __name__ == "__main__":
    serve(Tested(), receive(0))
"""


@pytest.fixture
def arena(tmp_path, monkeypatch):
    """The working folder, holding the home and the temporary folder. The test fails if it leaves anything."""
    for variable, name in (("HOME", "home"), ("TMPDIR", "tmp")):
        (tmp_path / name).mkdir()
        monkeypatch.setenv(variable, str(tmp_path / name))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    left = settled(tmp_path, 5)
    for stray in left:
        stray.kill()
    assert left == []
    assert scratch_in(tmp_path / "tmp") == []


@pytest.fixture
def write_player(arena):
    """Writes a random player that also runs some code, and returns its spec."""

    def write(path="mine/player.py", on_move="", on_start=""):
        (arena / path).parent.mkdir(parents=True, exist_ok=True)
        on_move = textwrap.indent(textwrap.dedent(on_move), " " * 8)
        (arena / path).write_text(PLAYER.format(on_move=on_move, on_start=textwrap.dedent(on_start)))
        return f"cmd:{shlex.join([sys.executable, os.fspath(path)])}"

    return write


@pytest.fixture
def alter_keeper(arena, monkeypatch):
    """Has each keeper run some code first, to stand in for another system."""

    def alter(prelude):
        keeper = arena / "keeper.py"
        keeper.write_text(f"{textwrap.dedent(prelude)}\n{Path(process._KEEPER).read_text()}")
        monkeypatch.setattr(process, "_KEEPER", str(keeper))

    return alter


@pytest.fixture
def pseudo_terminal():
    """A terminal for a child, and a function that returns all that it shows until the child ends."""
    screen, terminal = pty.openpty()

    def read_screen():
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while data := os.read(screen, 65536):
                shown += data
        return shown

    yield terminal, read_screen
    os.close(screen)


@pytest.fixture
def start_match(arena):
    """Starts the command in a process group of its own, as a shell would."""
    started = []

    def start(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        started.append(subprocess.Popen([*KINAROW, "match", *arguments], process_group=0, **options))
        return started[-1]

    yield start
    for harness in started:
        with harness:
            harness.kill()

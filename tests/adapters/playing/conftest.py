import subprocess
import sys
import time
import venv
from functools import cache

import psutil
import pytest

from kinarow.adapters.export import archive
from kinarow.harness.cli import export


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """An interpreter with nothing installed: no kinarow, no msgpack."""
    folder = tmp_path_factory.mktemp("bare")
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    assert subprocess.run([python, "-c", "import msgpack"], capture_output=True).returncode
    return python


@pytest.fixture(scope="session", autouse=True)
def each_archive_packed_once():
    """Compression takes most of an export's time, and nearly all these exports carry the same files."""
    pack = archive.pack
    remembering = cache(lambda members: pack(dict(members)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(archive, "pack", lambda members: remembering(frozenset(members.items())))
        yield


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """Makes the exported file of a dialect, once."""
    made = {}

    def make(dialect, personality="sage"):
        if (dialect, personality) not in made:
            folder = tmp_path_factory.mktemp(dialect)
            who = ["--author", "Zoë O'Neil, Jr.", "--netid", "zoe", "--personality", personality]
            assert export.main(["--dialect", dialect, "--out", str(folder), *who]) == 0
            [made[dialect, personality]] = folder.iterdir()
        return made[dialect, personality]

    return make


@pytest.fixture
def run_python(tmp_path, monkeypatch):
    """Runs a script in the test's folder, with a temporary folder of its own, and returns what it prints."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))

    def run(script, *arguments, python=sys.executable):
        command = [python, "-c", script, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run


@pytest.fixture(scope="session")
def ends():
    """Whether a process ends soon. A zombie has ended: collecting an orphan is the system's job."""

    def wait(pid):
        deadline = time.monotonic() + 10
        try:
            while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.01)
        except psutil.NoSuchProcess:
            pass
        return True

    return wait

import subprocess
import time
from pathlib import Path

import pytest

from kinarow.harness.bench._processes import KINAROW


class Command:
    """`kinarow tournament ... --out games.jsonl`, in a process group of its own."""

    def __init__(self, arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        command = [*KINAROW, "tournament", "--out=games.jsonl", *arguments]
        self.process = subprocess.Popen(command, process_group=0, **options)

    def reach(self, games):
        out = Path("games.jsonl")
        while not out.exists() or out.read_bytes().count(b"\n") < games:
            assert self.process.poll() is None, self.process.stderr.read()
            time.sleep(0.005)
        return self

    def end(self, status=0):
        self.out, self.err = self.process.communicate(timeout=100)
        assert self.process.returncode == status, self.err
        assert "Traceback" not in (self.err or "")
        return self


@pytest.fixture
def tournament(arena):
    started = []

    def start(*arguments, **options):
        started.append(Command(arguments, **options))
        return started[-1]

    yield start
    for command in started:
        with command.process:
            command.process.kill()

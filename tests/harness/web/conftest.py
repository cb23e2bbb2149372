import signal
import subprocess
from contextlib import contextmanager

import pytest

from kinarow.harness.bench._processes import KINAROW


@contextmanager
def _serving(*arguments, **options):
    """The command's process, with its `address`. Ctrl-C must end it with nothing more said."""
    command = [*KINAROW, "play", "--web", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    ) as server:
        try:
            server.address = server.stdout.readline().strip()
            assert "Ctrl-C" in server.stderr.readline()
            yield server
            server.send_signal(signal.SIGINT)
            assert (server.wait(30), server.stderr.read()) == (0, "")
        finally:
            server.kill()


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="module")
def server():
    with _serving("--no-browser", "--game", "tictactoe", "--budget", "400", "--grace", "20000") as server:
        yield server

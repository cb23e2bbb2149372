import fcntl
import sys
from random import Random

import pytest

from kinarow.harness import cli
from kinarow.harness.bench._browser import find_chromium, open_browser
from kinarow.protocol.rules import Position, Side


def _random_position(random: Random, longest: int, ks, stones=0.3, gravity=None) -> Position:
    while True:
        rows, columns, k = random.randint(1, longest), random.randint(1, longest), random.choice(ks)
        if k > max(rows, columns):
            continue
        falls = random.random() < 0.3 if gravity is None else gravity
        forbidden, filled = random.choice([0, 0, 0.05, 0.2]), random.random() * stones
        weights = [
            1 - forbidden - filled,
            forbidden,
            filled * (share := random.random()),
            filled * (1 - share),
        ]
        board = ["".join(random.choices(".-XO", weights, k=columns)) for _ in range(rows)]
        if falls and random.random() < 0.8:
            settled = [
                "".join(sorted(column, key=lambda mark: mark != ".")) for column in zip(*board, strict=True)
            ]
            board = ["".join(row) for row in zip(*settled, strict=True)]
        position = Position(tuple(board), k, falls, random.choice(list(Side)))
        if not position.why_over():
            return position


@pytest.fixture(scope="session")
def random_position():
    """Makes unfinished positions with forbidden squares, preset stones, gravity and either side to move."""
    return _random_position


@pytest.fixture
def run_command(monkeypatch, capsys):
    """Runs `kinarow` in this process; gives its status, stdout and stderr."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["kinarow", *map(str, arguments)])
        return cli.main(), *capsys.readouterr()

    return run


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an asyncio loop running meanwhile, so a module with this has no async tests."""
    if not find_chromium():
        pytest.skip("Chromium is not on PATH")
    with open_browser() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A Playwright page. The test fails if a script throws or the console shows an error."""
    errors = []
    with browser.new_context(viewport={"width": 1200, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert errors == []


@pytest.fixture(autouse=True)
def _share_of_the_machine(request, tmp_path_factory, worker_id):
    """Tests run two at a time, but for those marked `alone`. The turnstile keeps those from starving."""
    folder = tmp_path_factory.getbasetemp()
    shared = folder if worker_id == "master" else folder.parent
    with (shared / "machine").open("w") as machine:
        with (shared / "turnstile").open("w") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            fcntl.flock(machine, fcntl.LOCK_EX if request.node.get_closest_marker("alone") else fcntl.LOCK_SH)
        yield
        fcntl.flock(machine, fcntl.LOCK_UN)  # Closing would not do, if the test has left a forked child.

"""`kinarow play --web`: from the command to the board on the screen, and from a click to its stone."""

import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from random import Random
from statistics import median
lazy from urllib.request import ProxyHandler, build_opener

lazy from playwright.sync_api import Browser, Page

from kinarow.harness.bench import Figure
from kinarow.harness.bench._browser import find_chromium, open_browser
from kinarow.harness.bench._processes import KINAROW
from kinarow.protocol.notation import parse_game, square_name

# A task queued from a frame's callback runs once that frame has been painted.
_STOPWATCH = """
const painted = (note) => requestAnimationFrame(() => setTimeout(note));
let clicked = null;
addEventListener("pointerup", (event) => (clicked = event.timeStamp), true);
window.delays = [];
new MutationObserver((changes) => {
  if (!changes.some(({ target }) => target.closest?.("[data-layer=stones], [data-layer=latest]"))) return;
  if (!window.boardSeen) painted(() => (window.boardSeen ??= Date.now()));
  const since = clicked;
  clicked = null;
  if (since) painted(() => delays.push(performance.now() - since));
}).observe(document, { childList: true, subtree: true });
"""
_CROWDED = "64x64:12", 2000


def run(quick: bool) -> Iterator[Figure]:
    starts = range(1 if quick else 9)
    yield Figure("from the command to the page's first byte", median(_ms_to_page() for _ in starts), "ms")
    if not (find_chromium() and find_spec("playwright")):
        yield Figure("browsers found: the rest needs Chromium and Playwright", 0, at_least=1)
        return
    with open_browser() as browser:
        to_board = median(_ms_to_board(browser) for _ in starts)
        yield Figure("from the command to the painted board", to_board, "ms", at_most=1000)
        for game, stones in [("gomoku", 0)] if quick else [("connect4", 0), ("gomoku", 0), _CROWDED]:
            delays = _ms_to_stones(browser, game, stones, 1 if quick else 20)
            name = f"{game}{f' with {stones:,} stones' if stones else ''}: a click to its painted stone"
            yield Figure(name, median(delays), "ms", at_most=50)


@contextmanager
def _serving(*arguments: str) -> Iterator[str]:
    command = [*KINAROW, "play", "--web", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield server.stdout.readline().strip()
        finally:
            server.send_signal(signal.SIGTERM)


@contextmanager
def _timed_page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        context.add_init_script(_STOPWATCH)
        yield context.new_page()


def _ms_to_page() -> float:
    opener = build_opener(ProxyHandler({}))
    began = time.perf_counter()
    with _serving() as address, opener.open(address):
        return (time.perf_counter() - began) * 1000


def _ms_to_board(browser: Browser) -> float:
    with _timed_page(browser) as page:
        began = time.time()
        with _serving() as address:
            page.goto(address)
            return float(page.wait_for_function("() => window.boardSeen").json_value()) - began * 1000


def _ms_to_stones(browser: Browser, game: str, stones: int, clicks: int) -> list[float]:
    """Each click is taken back after the engine's reply, so that the game never ends."""
    random, position, moves = Random(1), parse_game(game), []
    for square in random.sample(position.legal_moves(), stones):
        position = position.play(square)
        moves.append(square_name(square, position.rows))
    with _timed_page(browser) as page, _serving("--game", game, "--moves", " ".join(moves)) as address:
        page.goto(address)
        board = page.locator("#board svg")
        for number, (row, column) in enumerate(random.choices(position.legal_moves(), k=clicks)):
            page.get_by_text("Your move").wait_for()
            box = board.bounding_box()
            assert box
            size = box["width"] / position.columns
            page.mouse.click(box["x"] + (column + 0.5) * size, box["y"] + (row + 0.5) * size)
            page.wait_for_function("number => delays.length > number", arg=number)
            page.locator("#moves li").nth(1).wait_for()
            page.locator("#undo").dispatch_event("click")
            page.locator("#moves li").first.wait_for(state="detached")
        return list(page.evaluate("delays"))

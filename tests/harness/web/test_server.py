"""The server, as seen by a client that is not its page."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from wsproto import ConnectionType, WSConnection, events

from kinarow.harness.bench._processes import KINAROW
from kinarow.harness.web.app import MAX_TABS


class Tab:
    def __init__(self, address, **changes):
        url = urlsplit(address)
        asked = {"host": url.netloc, "origin": f"http://{url.netloc}", "path": url.path} | changes
        self.socket = socket.create_connection((url.hostname, url.port), timeout=30)
        self.connection, self.news = WSConnection(ConnectionType.CLIENT), []
        origin = [(b"origin", asked["origin"].encode())] if asked["origin"] else []
        self.put(events.Request(asked["host"], asked["path"] + "socket", extra_headers=origin))
        self.answer = self.event()

    def close(self):
        self.socket.close()

    def put(self, event):
        self.socket.sendall(self.connection.send(event))

    def event(self):
        while (event := next(self.connection.events(), None)) is None:
            self.connection.receive_data(self.socket.recv(65536) or None)
        return event

    def send(self, kind, **fields):
        self.put(events.TextMessage(json.dumps({"type": kind, **fields})))

    def hear(self, *kinds, having=None):
        text = ""
        while True:
            while self.news:
                if (news := self.news.pop(0))["type"] in kinds and (not having or news[having]):
                    return news
            text += (event := self.event()).data
            if event.message_finished:
                self.news, text = json.loads(text), ""


@pytest.fixture
def tab(server):
    with closing(Tab(server.address)) as tab:
        tab.setup = tab.hear("menu")["setup"]
        yield tab


def get(server, path, **headers):
    with closing(HTTPConnection(urlsplit(server.address).netloc, timeout=30)) as connection:
        connection.request("GET", path, headers=headers)
        return connection.getresponse()


def eventually(is_so):
    deadline = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_only_the_pages_own_requests_are_served(server):
    url = urlsplit(server.address)
    listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert set(listening) == {"127.0.0.1"}
    page = get(server, url.path)
    assert page.status == get(server, url.path, Host=f"localhost:{url.port}").status == 200
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
    assert page.headers["referrer-policy"] == "no-referrer"
    for path in "/", "/main.js", url.path[:-2] + "/", "/%C3%A9/":
        assert get(server, path).status == 403
    assert get(server, url.path, Host=f"other.test:{url.port}").status == 403
    assert get(server, url.path, Origin="http://other.test").status == 403
    for name in "../server.py", "shared/__init__.py", "%2e%2e/menu.py":
        assert get(server, url.path + name).status == 404


@pytest.mark.parametrize(
    "changes",
    [
        {"origin": "http://other.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"origin": None},
        {"host": "other.test", "origin": "http://other.test"},
        {"path": "/"},
        {"path": "/guess/"},
    ],
)
def test_another_site_gets_no_socket(server, changes):
    with closing(Tab(server.address, **changes)) as tab:
        assert tab.answer.status_code == 403


def test_the_page_cannot_name_a_command_a_file_or_an_option(tab, tmp_path):
    (program := tmp_path / "player.py").write_text("def agent(observation, configuration): return 0")
    (voice := tmp_path / "voice.txt").write_text("name: A\nnickname: B\nintroduction: C\n")
    for change in (
        {"name": "cmd:true"},
        {"name": str(program)},
        {"name": "engine:threads=64"},
        {"personality": str(voice)},
        {"personality": "sage,threads=64"},
        {"level": 99},
    ):
        players = {side: choice | change for side, choice in tab.setup["players"].items()}
        tab.send("start", setup=tab.setup | {"players": players})
        assert "not on the menu" in tab.hear("refusal", "game")["text"]


def test_a_bad_request_is_refused_and_the_game_goes_on(tab):
    def refusal(kind, **fields):
        tab.send(kind, **fields)
        return tab.hear("refusal")["text"]

    assert refusal("undo") == "no game has begun"
    tab.send("start", setup=tab.setup, moves=[{"square": [0, 0]}, {"square": [1, 1]}])
    for change, cause in (
        ({"board": ["." * 65]}, "1 to 64"),
        ({"board": []}, "1 to 64"),
        ({"board": ["XXX"]}, "X already has 3"),
        ({"board": [".-."]}, "nobody can win"),
        ({"k": 4}, "does not fit"),
        ({"budget_ms": 30_001}, "1 to 30,000 ms"),
        ({"players": {}}, "players"),
    ):
        assert cause in refusal("start", setup=tab.setup | change)
    assert "off the 3x3 board" in refusal("start", setup=tab.setup, moves=[{"square": [-1, 0]}])
    won = [{"square": [side, column]} for column in range(3) for side in range(2)]
    assert "after the end" in refusal("start", setup=tab.setup, moves=won)
    assert refusal("play", move="b2") == "b2 is taken by O"
    assert "type" in refusal("run")
    for frame in events.TextMessage("{"), events.BytesMessage(b"\xff"):
        tab.put(frame)
        tab.hear("refusal")
    tab.send("play", move="B 3")
    assert tab.hear("game", having="added")["added"][0]["square"] == [0, 1]
    assert tab.hear("game", having="added")["added"][0]["square"] == [0, 2]


def test_undo_while_the_opponent_thinks(tab):
    tab.send("start", setup=tab.setup | {"board": ["." * 15] * 15, "k": 5, "budget_ms": 30_000})
    tab.send("play", move="h8")
    assert tab.hear("search")["depth"] > 0
    tab.send("play", move="a1")
    assert tab.hear("refusal")["text"] == "it is not your turn"
    tab.send("undo")
    game = tab.hear("game")
    assert (game["kept"], game["added"], game["side"]) == (0, [], "X")
    tab.send("play", move="g7")
    assert tab.hear("game")["added"][0]["square"] == [8, 6]
    assert tab.hear("search", "game")["type"] == "search"


def test_tabs_are_limited(server):
    with ExitStack() as tabs:
        answers = [tabs.enter_context(closing(Tab(server.address))).event() for _ in range(MAX_TABS + 1)]
    assert isinstance(answers[0], events.TextMessage)
    assert any("Close one" in getattr(answer, "reason", "") for answer in answers)


def test_a_closed_tab_and_ctrl_c_leave_no_process(serving, arena):
    def busy_tab():
        tab = Tab(server.address)
        setup = tab.hear("menu")["setup"]
        for _ in range(20):
            tab.send("start", setup=setup | {"person": None})
        tab.send("look", ply=0)
        tab.hear("analysis")
        tab.hear("search")
        return closing(tab)

    with (
        ExitStack() as open_to_the_end,
        serving("--no-browser", "--game", "gomoku", "--budget", "30000") as server,
    ):
        with busy_tab():
            assert len(psutil.Process(server.pid).children()) == 3
        eventually(lambda: not psutil.Process(server.pid).children())
        open_to_the_end.enter_context(busy_tab())


def test_the_browser_is_opened_on_the_command_lines_game(serving, arena):
    (browser := arena / "browser").write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    browser.chmod(0o700)
    arguments = "--game", "connect4", "--side", "O", "--level", "2", "--personality", "sage"
    with serving(*arguments, env=os.environ | {"BROWSER": str(browser)}) as server:
        eventually((arena / "opened").exists)
        assert (arena / "opened").read_text().strip() == server.address
        with closing(Tab(server.address)) as tab:
            setup = tab.hear("menu")["setup"]
    assert (setup["gravity"], setup["person"]) == (True, "O")
    assert setup["players"]["X"] == {"name": "engine", "level": 2, "personality": "sage"}


def test_a_bad_command_line_gets_one_line(server):
    for arguments, cause in (
        (["--port", str(urlsplit(server.address).port)], "already in use"),
        (["--personality", "nobody"], "no personality 'nobody'"),
        (["--game", "1x3:3"], "nobody can win"),
    ):
        command = [*KINAROW, "play", "--web", "--no-browser", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        assert cause in done.stderr

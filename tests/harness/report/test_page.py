from dataclasses import replace
from itertools import combinations

import pytest
from playwright.sync_api import expect

from kinarow.harness.bench._seasons import season
from kinarow.harness.records import Greeting, PlayedMove, Reason
from kinarow.harness.report.page import archive
from kinarow.harness.report.ranking import rank
from kinarow.harness.report.reading import PART_BYTES, digest
from kinarow.protocol.notation import parse_game, square_name
from kinarow.protocol.rules import Side

HOSTILE = '</script><img src=x onerror="alert(1)"><!-- &amp; {x}'
WIN = [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]

expect.set_options(timeout=30_000)


def moves(*utterances, ms=10):
    return tuple(
        PlayedMove(Side("XO"[turn % 2]), *square, ms, said)
        for turn, (square, said) in enumerate(zip(WIN, utterances, strict=False))
    )


@pytest.fixture
def render(tmp_path):
    def render(records, part_bytes=PART_BYTES):
        (tmp_path / "games").write_text("".join(f"{record.to_json()}\n" for record in records))
        standings, report = digest(tmp_path / "games", True, part_bytes)
        return report.render(standings, rank(standings))

    return render


@pytest.fixture
def show(page, tmp_path):
    def show(html, address=""):
        (tmp_path / "page.html").write_text(html, errors="replace")
        page.goto((tmp_path / "page.html").as_uri() + address)
        page.wait_for_selector("#moves li")

    return show


def rows(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_the_tables_and_places(page, render, show, game, meeting):
    games = [
        g
        for a, b in combinations("abcdefg", 2)
        for g in meeting(a, b, *[0.5 if a == "e" and b == "f" else 1] * 2)
    ]
    games[0] = replace(games[0], moves=moves("", "", "", ms=104), reason=Reason.CRASH, detail="a bug")
    show(render(games))
    assert rows(page, ".places h3") == ["1st", "2nd", "3rd", "4th", "5th shared"]
    assert rows(page, ".places .name") == [*"abcdef"]
    assert "yardsticks" not in page.text_content("#places")
    assert rows(page, ".standings tbody tr")[4].startswith("5 e 12 2 2 8 3 -")
    assert rows(page, ".cross tbody tr")[4] == "5 e 0 0 0 0 1 2"
    assert rows(page, ".forfeits tbody tr") == ["b crash, 1 game a bug"]
    assert rows(page, ".times tbody tr") == ["a 2 104.0 104.0 2", "b 1 104.0 104.0 1"]
    page.click(".forfeits td a")
    expect(page.locator("#found")).to_have_text("1\N{EN DASH}1 of 1")
    page.click('.cross a[title="f: 1 of 2 against e"]')
    expect(page.locator("#sides")).to_have_text("X eO f")
    assert len(rows(page, "#list li")) == 2
    page.select_option("#ending", "forfeit")
    expect(page.locator("#found")).to_have_text("No such games")
    expect(page.locator("#replay")).to_be_hidden()
    show(render([*games, *(g for other in "abcdefg" for g in meeting("engine", other, 1, 1))]))
    assert rows(page, ".standings .name")[0] == "engine"
    assert rows(page, ".places .name") == [*"abcdef"]
    assert "yardsticks" in page.text_content("#places")


def test_a_replay_by_keyboard_can_be_linked(page, render, show, game):
    show(
        render([game("a", "b", moves=moves(*"vwxyz")), game("b", "a", 0.5, moves=moves("hi"))]),
        "#game=1&move=2",
    )
    caption = page.locator("#caption")
    expect(caption).to_have_text("2. O a2 w")
    for key, words, lines in [
        ("ArrowRight", "3. X b3 x", 0),
        ("End", "5. X c3 z a wins.", 1),
        ("ArrowLeft", "4. O b2 y", 0),
        ("Home", "X moves first.", 0),
        ("n", "X moves first.", 0),
    ]:
        page.keyboard.press(key)
        expect(caption).to_have_text(words)
        assert page.locator("#board .line").count() == lines
    expect(page.locator("#sides")).to_have_text("X bO a")
    page.keyboard.press("Space")
    expect(caption).to_have_text("1. X a3 hi A draw.")
    page.wait_for_url("**#game=2&move=1")
    page.reload()
    expect(caption).to_have_text("1. X a3 hi A draw.")


def test_the_gallery_makes_a_ballot_and_leads_to_the_moment(page, render, show, game):
    show(
        render(
            [
                game("a", "b", moves=moves("1", " ", "2", "", "1")),
                game("b", "a", moves=moves("", "3", "", "4")),
                game("a", "b", moves=moves("5", "", "6")),
            ]
        )
    )
    page.check('[value="P1-1"]')
    page.click("#gallery summary")
    page.check('[value="P1-6"]')
    assert rows(page, "#gallery li .words") == [*"123456"]
    expect(page.locator("#ballot input")).to_have_value("P1-1, P1-6")
    page.get_by_role("link", name="P1-6").click()
    expect(page.locator("#caption")).to_contain_text("3. X b3 6")


def test_players_text_stays_text_fits_a_phone_and_hides_the_home_folder(page, render, show, game):
    text = f"{HOSTILE} /home/teacher/a.py {'W' * 300}\udce9"
    said = dict.fromkeys(Side, Greeting(text, HOSTILE[:15], text, text))
    fields = {"reason": Reason.CRASH, "detail": text, "introductions": said}
    games = [
        game(text, "/home/teacher/b.py", moves=moves(*(f"{text}{n}{m}" for m in range(5))), **fields)
        for n in range(3)
    ]
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 640})
    show(render([*games, game("c", text)]), "#game=1&move=5")
    assert "b.py" not in page.text_content("#places"), "no points earn no place"
    page.locator("#gallery summary").first.click()
    expect(page.locator("#gallery details li").first).to_contain_text(HOSTILE)
    for part in ("#places", "#standings", "#cross", "#list", "#moves", "#caption", "#players", "#forfeits"):
        assert f"{HOSTILE} ~/a.py" in page.text_content(part)
    assert page.locator("img").count() == 0
    assert "teacher" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert len(requests) == 1


@pytest.mark.parametrize("part_bytes", [PART_BYTES, 40_000], ids=["in blocks", "in parts"])
def test_every_game_can_be_replayed(page, render, show, monkeypatch, part_bytes):
    games = [*season(parse_game("connect4"), 45, players=10)]
    whole = render(games)
    monkeypatch.setattr(archive, "_BLOCK_GAMES", 7)
    html = render(games, part_bytes)
    assert html != whole
    assert html.partition('<div id="archive"')[0] == whole.partition('<div id="archive"')[0]
    show(html)
    unpacked = page.evaluate(
        """async () => {
            const archive = await Archive.open(), games = [];
            for (let number = 1; number <= archive.size; number++) games.push(await archive.game(number));
            return games.map((game) => [archive.players[game.X], archive.players[game.O],
                game.winner, game.detail,
                game.moves.map((m) => [m.side, BoardView.squareName(m.square, 6), m.ms, m.utterance])]);
        }"""
    )
    for (x, o, *ending, played), record in zip(unpacked, games, strict=True):
        assert [f"submissions/{name}/player.py" for name in (x, o)] == [*record.players.values()]
        assert ending == [record.winner, record.detail]
        assert played == [
            [m.side, square_name(m.square, 6), pytest.approx(m.ms, abs=0.051), m.utterance]
            for m in record.moves
        ]

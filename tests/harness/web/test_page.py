"""The page, as a person uses it."""

import re

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture
def game(page, server):
    """Tic-tac-toe as X against the engine. Nothing may be fetched from elsewhere."""
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(server.address)
    expect(page.locator("#status")).to_have_text("Your move")
    yield page
    assert all(url.startswith(server.address) for url in fetched)


def centre(page, row, column):
    board = page.locator("#board svg")
    board.scroll_into_view_if_needed()
    box = board.bounding_box()
    size = box["width"] / board.evaluate("svg => svg.viewBox.baseVal.width / 100")
    return box["x"] + (column + 0.5) * size, box["y"] + (row + 0.5) * size


def click(page, row, column):
    page.mouse.click(*centre(page, row, column))


def expect_moves(page, *moves):
    expect(page.locator("#moves li")).to_have_text([f"{n}.{move}" for n, move in enumerate(moves, 1)])


def test_a_game_by_mouse_and_keys_with_a_hint_a_reload_and_its_review(game):
    click(game, 2, 0)
    expect_moves(game, "a1", "b2")
    click(game, 1, 1)
    expect(game.locator("#notice")).to_have_text("b2 is taken by O")
    for key in "ArrowDown", "Enter":
        game.keyboard.press(key)
    expect_moves(game, "a1", "b2", "b1", "c1")
    said = game.locator(".player.O .utterance").text_content()
    assert said

    game.reload()
    expect_moves(game, "a1", "b2", "b1", "c1")
    expect(game.locator(".player.O .utterance")).to_have_text(said)
    expect(game.locator("#thinking")).to_be_hidden()
    game.keyboard.press("h")
    expect(game.locator("#spoken")).to_have_text("Try a3")
    expect(game.locator("#board .ghost", has_text="★")).to_be_visible()
    game.get_by_label("Type a move").fill("C 3")
    game.keyboard.press("Enter")
    expect(game.locator("#status")).to_have_text("Auntie Maple wins")
    expect(game.locator("#board .line")).to_have_count(1)

    expect(game.locator("#review-summary")).to_have_text("1 blunder, 0 mistakes")
    expect(game.locator("#graph .blunder")).to_have_count(1)
    game.get_by_role("button", name="5.c3??").click()
    expect(game.locator("#judgement")).to_have_text(re.compile("c3 is a blunder: loss.* a3: draw"))
    game.keyboard.press("ArrowLeft")
    expect(game.locator("#status")).to_have_text("After move 4 of 6")
    game.get_by_role("button", name="Play from here").click()
    expect_moves(game, "a1", "b2", "b1", "c1")
    game.keyboard.press("u")
    expect_moves(game, "a1", "b2")


def test_a_painted_position_with_gravity_and_the_engines_thinking(game):
    game.get_by_role("button", name="New game").click()
    game.locator("[name=game]").select_option("connect4")
    game.get_by_label("Rows", exact=True).fill("5")
    game.get_by_label("In a row", exact=True).fill("3")
    game.mouse.move(*centre(game, 4, 3))
    game.mouse.down()
    game.mouse.move(*centre(game, 4, 6))
    game.mouse.up()
    game.get_by_role("radio", name="O", exact=True).check()
    for column in range(3):
        click(game, 4, column)
    game.get_by_label("Play O").check()
    game.get_by_label("First move").select_option("O")
    opponent = game.get_by_role("group", name="Player X")
    opponent.get_by_label("Level").select_option("2")
    game.get_by_role("button", name="Start").click()
    expect(game.locator("#notice")).to_have_text("the game is over: O already has 3 in a row")
    click(game, 4, 2)
    game.get_by_role("button", name="Start").click()

    expect(game.locator("#title")).to_have_text("5×7 · 3 in a row · gravity")  # noqa: RUF001
    expect(game.locator(".player.X .doing")).to_have_text("level 2")
    game.keyboard.press("t")
    expect(game.locator("#value")).to_have_text(re.compile("O: .*win (with)?in 1$"))
    expect(game.locator("#candidates b").first).to_have_text("c1")
    expect(game.locator("#board .heat-label").first).to_have_text("win")
    click(game, 0, 5)
    expect(game.locator("#moves li").first).to_have_text("1.f2")


def test_watching_two_players_on_a_phone(game):
    game.set_viewport_size({"width": 320, "height": 640})
    overflow = "() => document.documentElement.scrollWidth - innerWidth"
    game.get_by_role("button", name="New game").click()
    game.get_by_label("Watch").check()
    game.get_by_role("group", name="Player X").get_by_label("Personality").select_option("geek")
    game.get_by_role("group", name="Player O").get_by_label("Player O").select_option("random")
    for label, number in ("Rows", "64"), ("Columns", "64"), ("In a row", "30"):
        game.get_by_label(label, exact=True).fill(number)
    assert game.evaluate(overflow) == 0
    game.get_by_role("button", name="Start").click()
    expect(game.locator("#moves li").nth(1)).to_be_visible()
    expect(game.locator(".player.X .name")).not_to_have_text(re.compile("Auntie|Dot|engine"))
    game.get_by_role("button", name="Pause").click()
    expect(game.locator("#status")).to_have_text("Paused")
    expect(game.locator("#board .heat").first).to_be_attached()
    game.get_by_role("button", name="Zoom").click()
    assert game.locator("#board svg").bounding_box()["width"] > 64 * 30
    assert game.evaluate(overflow) == 0
    made = game.locator("#moves li").count()
    game.get_by_role("button", name="Resume").click()
    expect(game.locator("#moves li").nth(made)).to_be_attached()


def test_a_named_players_words_stay_text_and_its_crash_is_a_forfeit(page, serving, write_player):
    markup = "<img src=x onerror=alert(1)>"
    player = write_player(
        on_move=f"""
        if "O" in "".join(turn.board):
            sys.exit({markup!r})
        move = Move(0, 0, {markup!r})
        """
    )
    with serving(player, "--no-browser", "--trust", "--grace", "20000", "--game", "3x3:3") as server:
        page.goto(server.address)
        expect(page.locator("#status")).to_have_text("Your move")
        click(page, 1, 1)
        expect(page.locator(".player.O .utterance")).to_have_text(markup)
        page.keyboard.press("t")
        click(page, 2, 2)
        expect(page.locator("#status")).to_have_text("You win by forfeit")
        expect(page.locator("#forfeit")).to_contain_text(markup)
        expect(page.locator("#board .heat")).to_have_count(0)
    expect(page.locator("#offline")).to_contain_text("The server has stopped")

import pytest

from kinarow.harness.pages import asset
from kinarow.protocol.notation import square_name
from kinarow.protocol.rules import Square


@pytest.fixture
def draw(page):
    page.set_content("<div></div>")
    page.add_style_tag(content=asset("theme.css") + asset("board.css"))
    page.add_script_tag(
        content=asset("board.js") + "const view = new BoardView(document.querySelector('div'))"
    )
    return lambda **drawing: page.evaluate("drawing => view.draw(drawing)", drawing)


def squares(page, selector):
    """The squares whose centres the matching shapes cover."""
    return page.evaluate(
        """selector => {
            const {width, height} = document.querySelector("svg").viewBox.baseVal, found = [];
            const shapes = [...document.querySelectorAll(selector)];
            for (let y = 50; y < height; y += 100) for (let x = 50; x < width; x += 100)
                if (shapes.some(shape => shape.isPointInFill({x, y}))) found.push([y / 100 | 0, x / 100 | 0]);
            return found;
        }""",
        selector,
    )


def test_each_thing_is_drawn_on_its_square(page, draw):
    heat = [{"square": [0, 1], "weight": 1, "label": "<b>"}]
    draw(board=["-.X", "OX.", "X.O"], last=[1, 1], line=[[0, 2], [2, 0]], heat=heat, cursor=[2, 1])
    assert squares(page, ".X .disc") == [[0, 2], [1, 1], [2, 0]]
    assert squares(page, ".O .disc") == [[1, 0], [2, 2]]
    assert [0, 0] not in squares(page, ".tiles")
    assert [squares(page, name) for name in (".last", ".heat", ".cursor")] == [[[1, 1]], [[0, 1]], [[2, 1]]]
    assert page.text_content(".heat-label") == "<b>"
    draw(board=["X."])
    assert (squares(page, ".disc"), squares(page, ".tiles")) == ([[0, 0]], [[0, 0], [0, 1]])
    assert page.locator(".line, .last, .heat, .cursor").count() == 0


def test_any_board_fits_a_phone_and_names_its_squares_as_python_does(page, draw):
    page.set_viewport_size({"width": 360, "height": 640})
    for rows, columns in (1, 2), (2, 1), (64, 1), (1, 64), (64, 64):
        draw(board=["." * columns] * rows)
        box = page.locator("svg").bounding_box()
        assert box["x"] + box["width"] <= 360
        assert box["height"] <= 640
        corner = {"clientX": box["x"] + box["width"] - 1, "clientY": box["y"] + 1}
        assert page.evaluate("event => view.squareAt(event)", corner) == [0, columns - 1]
    diagonal = [Square(n, n) for n in range(64)]
    names = page.evaluate("all => all.map(one => BoardView.squareName(one, 64))", [*map(list, diagonal)])
    assert names == [square_name(square, 64) for square in diagonal]

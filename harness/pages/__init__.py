"""What the pages share: `theme.css` for colours and type, `board.js` and `board.css` for the board."""

from importlib.resources import files


def asset(name: str, package: str = __name__) -> str:
    """The text of a file here, or in another page's own package."""
    return (files(package) / name).read_text(encoding="utf-8")

"""HTML from template strings. Whatever is put into one is text, unless it is `Markup` already."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from os.path import expanduser
from string.templatelib import Template


class Markup(str):
    """HTML that is ready for the page."""

    __slots__ = ()


def html(template: Template) -> Markup:
    """A list or an iterator in the template stands for its items, one after another."""
    return Markup(
        "".join(part if isinstance(part, str) else _render(part.value, part.format_spec) for part in template)
    )


def public(text: str) -> str:
    """With `~` for anybody's home folder, as paths in names and tracebacks would give it away."""
    return _home_folders(expanduser("~")).sub("~", text) if "/" in text else text


def _render(value: object, format_spec: str = "") -> str:
    match value:
        case Markup():
            return value
        case Template():
            return html(value)
        case int() | float():
            return format(value, format_spec)
        case list() | Iterator():
            return "".join(map(_render, value))
    return escape(public(format(value, format_spec)))


@cache
def _home_folders(own: str) -> re.Pattern[str]:
    homes = [re.escape(own)] if own != "/" else []
    homes += [r"/(?:home|Users)/[\w.@-]+", "/root"]
    return re.compile(rf"(?<![\w~])(?:{'|'.join(homes)})(?![\w-])")

"""The engine's settings, as written after `engine:` in a player's name."""

from dataclasses import dataclass

from kinarow.engine.personalities import DEFAULT_PERSONALITY, find_voice, is_built_in
from kinarow.protocol.levels import LEVELS
lazy from kinarow.engine.personalities.voice import read_voice

NAMES = ("personality", "level", "author", "depth", "nodes", "pace", "threads", "memory", "book")
DEFAULT_AUTHOR = "the kinarow team"
MAX_AUTHOR = 200
MAX_THREADS = 64
MEGABYTES = range(2, 65_537)


@dataclass(frozen=True, repr=False, eq=False)
class Options:
    """`depth` and `nodes` end a search early, which makes play weaker but repeatable.

    `pace` is the percentage of each budget to use, for giving time odds. `memory` is in MB a table.
    """

    voice_file: str
    author: str = DEFAULT_AUTHOR
    depth: int | None = None
    nodes: int | None = None
    pace: int = 100
    threads: int = 1
    memory: int | None = None
    book: bool = True
    level: int = LEVELS[-1]


def parse_options(text: str) -> Options:
    """Reads `name=value,name=value`, or raises a ValueError that names the cause."""
    settings = _settings(text)
    voice_file = find_voice(settings.get("personality", DEFAULT_PERSONALITY))
    if not is_built_in(voice_file):
        read_voice(voice_file)  # A user's mistakes should show now, not as a game lost.
    author = " ".join(settings.get("author", DEFAULT_AUTHOR).split())
    if not (0 < len(author) <= MAX_AUTHOR and author.isprintable()):
        raise ValueError(f"the engine's author must be 1 to {MAX_AUTHOR} printable characters")
    if (pace := _count("pace", settings) or 100) > 100:
        raise ValueError(f"the engine's pace is a percentage of the budget, from 1 to 100, not {pace}")
    if (threads := _count("threads", settings) or 1) > MAX_THREADS:
        raise ValueError(f"the engine takes 1 to {MAX_THREADS} threads, not {threads}")
    if (memory := _count("memory", settings)) and memory not in MEGABYTES:
        raise ValueError(f"the engine's memory is {MEGABYTES[0]} to {MEGABYTES[-1]} MB, not {memory}")
    if (book := settings.get("book", "on").lower()) not in ("on", "off"):
        raise ValueError(f"the engine's book is on or off, not {book!r}")
    if (level := settings.get("level", str(LEVELS[-1]))) not in map(str, LEVELS):
        raise ValueError(f"the engine's level is from {LEVELS[0]} to {LEVELS[-1]}, not {level!r}")
    depth, nodes = _count("depth", settings), _count("nodes", settings)
    return Options(voice_file, author, depth, nodes, pace, threads, memory, book == "on", int(level))


def _settings(text: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    current = ""
    for piece in filter(str.strip, text.split(",")):
        name, equals, value = piece.partition("=")
        if name.strip() in NAMES:
            current = name.strip()
            settings[current] = value
        elif current in ("author", "personality") and not equals:
            settings[current] += f",{piece}"  # "Doe, Jane"
        else:
            raise ValueError(f"the engine has no option {name.strip()!r}; it has {', '.join(NAMES)}")
    return {name: value.strip() for name, value in settings.items()}


def _count(name: str, settings: dict[str, str]) -> int | None:
    if (value := settings.get(name)) is None:
        return None
    if not (value.isdecimal() and len(value) < 16 and int(value) > 0):
        raise ValueError(f"the engine's {name} must be a whole number from 1, not {value!r}")
    return int(value)

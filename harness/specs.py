"""Players as users name them, and the command behind each name."""

import os
import re
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from kinarow.harness.errors import UsageError
lazy from kinarow.harness.confinement.belongings import Belongings

PLAYERS_HELP = """\
players:
  engine, engine:personality=sage,level=3   our engine
  random, minimax, ab, ab-cutoff:ply=4      simple players to measure against
  FILE.py                                   a player written for a class referee
  'cmd:node player.mjs'                     any program that speaks the protocol
  gomocup:./pbrain-pela                     a Gomocup brain
  faulty:hang@3                             misbehaves at its third move"""

BUILT_IN_NAMES = ("engine", "random", "minimax", "ab", "ab-cutoff")


class SpecError(UsageError, ValueError):
    """A player that cannot be run as it was named. The text says what to do."""


class Origin(Enum):
    """Whose code a player is, which decides how far it is trusted."""

    BUILT_IN = auto()
    FAULTY = auto()
    FILE = auto()
    COMMAND = auto()

    @property
    def ours(self) -> bool:
        return self in (Origin.BUILT_IN, Origin.FAULTY)


@dataclass(frozen=True)
class PlayerSpec:
    """`name` is as typed. `words` are the part of the command that the user supplied.

    `belongings`, if given, spare every start of this player or a rival a search for its files.
    """

    name: str
    origin: Origin
    command: tuple[str, ...]
    words: tuple[str, ...] = ()
    belongings: Belongings | None = field(default=None, compare=False)

    @property
    def cores(self) -> int:
        """How many it thinks on, as far as its name tells."""
        threads = re.search(r"^engine:.*\bthreads\s*=\s*([1-9][0-9]?)", self.name)
        return int(threads[1]) if threads else 1


def is_ours(name: str) -> bool:
    """Whether a player of this name is one of kinarow's own."""
    return name.partition(":")[0] in (*BUILT_IN_NAMES, "faulty")


def parse_player(text: str) -> PlayerSpec:
    kind, colon, rest = text.partition(":")
    match kind:
        case "engine":
            return PlayerSpec(text, Origin.BUILT_IN, _module("engine", *filter(None, [rest])))
        case "random" if not colon:
            return PlayerSpec(text, Origin.BUILT_IN, _module("harness.players.random"))
        case "minimax" | "ab" | "ab-cutoff":
            return PlayerSpec(text, Origin.BUILT_IN, _module("engine.textbook", text))
        case "faulty":
            return PlayerSpec(text, Origin.FAULTY, _module("harness.players.faulty", rest))
        case "cmd":
            words = _command_line(kind, rest)
            return PlayerSpec(text, Origin.COMMAND, words, words)
        case "gomocup":
            words = _command_line(kind, rest)
            return PlayerSpec(text, Origin.COMMAND, _module("adapters.gomocup.host", *words), words)
    return file_player(text, _python_file(text))


def file_player(name: str, path: Path) -> PlayerSpec:
    file = str(path.absolute())
    return PlayerSpec(name, Origin.FILE, _module("adapters.host", file), (file,))


def _module(name: str, *arguments: str) -> tuple[str, ...]:
    # -P, so that a file in the current folder cannot shadow a module.
    return (sys.executable, "-P", "-m", f"kinarow.{name}", *arguments)


def _command_line(kind: str, line: str) -> tuple[str, ...]:
    try:
        words = [line] if os.path.isfile(line) else [os.path.expanduser(word) for word in shlex.split(line)]
    except ValueError as error:
        raise SpecError(f"cannot read the command {line!r}: {str(error).lower()}") from None
    if not words:
        raise SpecError(f"{kind}: needs a command after the colon, such as '{kind}:./my-player'")
    program, *arguments = words
    if shutil.which(program):
        return tuple(words)
    # Our own commands are found even when our environment is not on PATH.
    if ours := shutil.which(program, path=os.path.dirname(sys.executable)):
        return (ours, *arguments)
    if not os.path.isfile(program):
        raise SpecError(f"{kind}:{line}: there is no program {program!r}")
    if os.access(program, os.X_OK):
        return (os.path.join(os.curdir, program), *arguments)
    raise SpecError(f"{program} is not executable: put its interpreter before it, or chmod +x it")


def _python_file(text: str) -> Path:
    path = os.path.expanduser(text)
    is_python = path.lower().endswith(".py")
    if os.path.isdir(path):
        raise SpecError(f"{text} is a folder: name the player's Python file")
    if os.path.isfile(path):
        if is_python:
            return Path(path)
        raise SpecError(f"{text} is not a .py file: for a program write cmd:{text} or gomocup:{text}")
    if is_python or os.sep in text:
        raise SpecError(f"there is no file {text}")
    raise SpecError(
        f"unknown player {text!r}: use engine, random, minimax, ab, ab-cutoff:ply=N, a Python file,"
        " cmd:COMMAND, gomocup:COMMAND or faulty:FAULT@N"
    )

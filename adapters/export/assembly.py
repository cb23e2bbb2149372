"""Lays out an exported file: a dialect's modules and the evaluation on top, the packed engine below."""

import ast
import base64
import hashlib
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

MAX_BYTES = 1_000_000

_EVALUATION = "kinarow.engine.textbook.evaluation"
_UNPACKING = "kinarow.adapters.export.unpacking"
_AGENT = "kinarow.adapters.uw2024.agent"


@dataclass(frozen=True)
class Dialect:
    """Whom the file is for, its name by their convention, and the modules that it shows."""

    referee: str
    file_name: str
    modules: tuple[str, ...]
    last_line: str = ""


DIALECTS = {
    "uw2009": Dialect("the UW CSE 415 referee of 2009", "{}KINAROW.py", ("kinarow.adapters.uw2009.player",)),
    "uw2013": Dialect(
        "the UW CSE 415 referees of 2013 to 2023", "{}KInARow.py", ("kinarow.adapters.uw2013.player",)
    ),
    "uw2024": Dialect(
        "the UW CSE 415 referees of 2024 and 2025",
        "{}_KInARow.py",
        (_AGENT, "kinarow.adapters.uw2024.player"),
    ),
    "uw2026": Dialect(
        "the UW CSE 415 referee of 2026", "{}_KInARow.py", (_AGENT, "kinarow.adapters.uw2026.player")
    ),
    "connectx": Dialect(
        "Kaggle's ConnectX",
        "submission.py",
        ("kinarow.adapters.connectx.player",),
        'agent = globals().pop("agent")  # Kaggle takes the callable that was named last.',
    ),
}

# All above the archive must parse on an old Python, or this sentence would never be seen.
_TEMPLATE = '''\
"""A K-in-a-Row player for {referee}, written by `kinarow export`.

The referee's functions come first, then the static evaluation. The rest is the engine, which runs as
a subprocess from a private temporary folder. It needs Python 3.15 or later, and nothing else.
The last lines of the file start it as `_player`, and import the rules of the game (`Position`) from it.
"""

{imports}

if sys.version_info < (3, 15):
    raise ImportError("This player needs Python 3.15 or later, and this is " + sys.version.split()[0] + ".")

KINAROW_KEEP_LOADED = True  # `prepare` starts a game afresh, so `kinarow match` need not load the file again.


{functions}


# ---- The static evaluation ----

{evaluation}


# ---- The engine: nothing below needs reading ----


{unpacking}


# A zip file of kinarow and of msgpack, whose licence it holds: compressed by xz, and written in base 85.
_load_package("{package}", b"""
{archive}
""")

{wiring}
'''


def assemble(dialect: Dialect, settings: Mapping[str, object], archive: bytes) -> str:
    """The file's text. `settings` replace the modules' constants of the same names."""
    package = f"kinarow_{hashlib.sha256(archive).hexdigest()[:16]}"
    parts = _Parts(settings, package, shown={*dialect.modules, _EVALUATION})
    functions = "\n\n\n".join([parts.body(module) for module in dialect.modules])
    evaluation, unpacking = parts.body(_EVALUATION), parts.body(_UNPACKING)
    text = _TEMPLATE.format(
        referee=dialect.referee,
        imports="\n".join(sorted(parts.imports, key=lambda line: (line.startswith("from"), line))),
        functions=functions,
        evaluation=evaluation,
        unpacking=unpacking,
        package=package,
        archive=base64.b85encode(archive, wrapcol=100).decode(),
        wiring="\n".join(filter(None, [*sorted(parts.own_imports), *parts.set_up, dialect.last_line])),
    )
    return text + _seal(text.encode())


def is_unedited(content: bytes) -> bool:
    """Whether this is an exported file just as it was written, so that nobody's work is in it."""
    text, mark, rest = content.rpartition(b"# Checksum")
    return mark + rest == _seal(text).encode()


def _seal(text: bytes) -> str:
    return f"# Checksum {zlib.crc32(text):08x}: `kinarow export` replaces this file only if it is unedited.\n"


class _Parts:
    """Takes modules apart. What needs the packed package to run is kept for the end of the file."""

    def __init__(self, settings: Mapping[str, object], package: str, shown: set[str]) -> None:
        self._settings, self._package, self._shown = settings, package, shown
        self.imports: set[str] = set()
        self.own_imports: set[str] = set()
        self.set_up: list[str] = []

    def body(self, module: str) -> str:
        """The source, comments and all, without its docstring and whatever goes elsewhere."""
        package, _, name = module.rpartition(".")
        source = files(package).joinpath(f"{name}.py").read_text(encoding="utf-8")
        lines = source.splitlines(keepends=True)
        for node in reversed(ast.parse(source).body):
            if (replacement := self._replacement(node)) is not None:
                lines[node.lineno - 1 : node.end_lineno] = [replacement]
        text = re.sub(r"  # type: ignore.*", "", "".join(lines))
        return re.sub(r"\n{4,}", "\n\n\n", text).strip()

    def _replacement(self, node: ast.stmt) -> str | None:
        match node:
            case ast.ImportFrom(str(module)) if module.startswith("kinarow."):
                if module not in self._shown:
                    self.own_imports.add(ast.unparse(node).replace("kinarow", self._package, 1))
            case ast.Import() | ast.ImportFrom():
                self.imports.add(ast.unparse(node))
            case ast.Assign([ast.Name("_player")]) | ast.Expr(ast.Call(ast.Attribute(ast.Name("_player")))):
                self.set_up.insert(0, ast.unparse(node))  # A module is read from its end.
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)) if name in self._settings:
                # In ASCII, since Kaggle reads the file in the locale's encoding.
                return f"{name} = {self._settings[name]!a}\n"
            case ast.Expr(ast.Constant()):
                pass
            case _:
                return None
        return ""

"""Real students' files, from the folder that KINAROW_STUDENTS names, against random moves.

Each plays the first two of its games that it accepts, once as each side. The figure is about hosting, not
about their timekeeping, which most of their referees do not enforce: so the grace is long.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import trio

from kinarow.adapters.host.findings import Examination
from kinarow.harness.bench import Figure
from kinarow.harness.game import Game, play_game
from kinarow.harness.limits import Limits
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.records import Reason
from kinarow.harness.seat import Seat
from kinarow.harness.specs import parse_player
from kinarow.harness.words import printable
from kinarow.protocol.notation import NAMED_GAMES
from kinarow.protocol.rules import Side

VARIABLE = "KINAROW_STUDENTS"
FILE_NAMES = re.compile(r"(.*kinarow|adversarialsearch|submission)\.py", re.IGNORECASE)
GAMES = ("tictactoe", "fiar", "connect4", "connect4")
BUDGET_MS = 500
LIMITS = Limits(grace_ms=3000)


def run(quick: bool) -> Iterator[Figure]:
    folder = Path(os.environ.get(VARIABLE, ""))
    found = folder.rglob("*.py") if os.environ.get(VARIABLE) else ()
    files = sorted(path for path in found if FILE_NAMES.fullmatch(path.name))
    if not files:
        yield Figure(f"not measured: set {VARIABLE} to a folder of players", 0, "files")
        return
    finishers = Counter[str]()
    for path in files[:1] if quick else files:
        dialect, finished, fault = trio.run(_play, path)
        finishers[dialect] += finished == len(Side)
        yield Figure(
            printable(str(path.relative_to(folder))), finished, printable(f"games: {fault or dialect}")
        )
    yield Figure(
        "players that finish their games unchanged", finishers.total(), f"of {len(files)}", at_least=10
    )
    yield Figure("dialects among them", len(+finishers), at_least=3)


async def _play(path: Path) -> tuple[str, int, str]:
    """The file's dialect, how many games it played out, and what stopped it."""
    async with (
        Seat(parse_player(str(path)), LIMITS) as student,
        Seat(parse_player("random"), LIMITS) as rival,
    ):
        try:
            await student.introduce()
            examination, _ = await student.call("examine", {}, Examination, LIMITS.load_ms)
        except Forfeit as forfeit:
            return "", 0, forfeit.detail
        sides, fault = list(Side), ""
        for name in GAMES:
            seats = {sides[0]: student, sides[0].opponent: rival}
            record = await play_game(Game(NAMED_GAMES[name], BUDGET_MS, seed=1), seats)
            if record.reason.played_out:
                del sides[0]
            elif record.reason is not Reason.DECLINED:
                fault = f"{record.reason} on {name}: {record.detail}"
            if fault or not sides:
                break
        return examination.dialect, len(Side) - len(sides), fault

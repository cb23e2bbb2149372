"""The `kinarow` command: loads only the command that was asked for, so that each starts fast."""

import gc
import io
import os
import sys

from kinarow.harness.errors import UsageError
from kinarow.harness.words import printable
lazy from kinarow.protocol.rules import RuleError

# Each module has `main(arguments: list[str]) -> int`. They are named, not imported: with `engine`
# this process becomes the engine, and the harness itself never loads it.
COMMANDS = {
    "match": ("kinarow.harness.cli.match", "play a timed match between two players"),
    "tournament": ("kinarow.harness.cli.tournament", "play a whole field; run it again to resume"),
    "report": ("kinarow.harness.cli.report", "standings, ratings and a page of replays from game records"),
    "play": ("kinarow.harness.cli.play", "play against any player, in the terminal or the browser"),
    "analyse": ("kinarow.harness.cli.analyse", "the best moves of a position, or the mistakes of a game"),
    "solve": ("kinarow.harness.cli.solve", "prove who wins a position, how soon, and by which move"),
    "check": ("kinarow.harness.cli.check", "find what a referee would hold against a player"),
    "export": ("kinarow.harness.cli.export", "write the engine as the file that a class referee loads"),
    "gamerunner": ("kinarow.harness.cli.gamerunner", "play the adversarial-search course's games"),
    "experiments": ("kinarow.harness.cli.experiments", "run that course's study and write it up as a PDF"),
    "gomocup": ("kinarow.adapters.gomocup.brain", "the engine as a Gomocup brain"),
    "engine": ("kinarow.engine.server", "the engine, speaking the protocol on stdin and stdout"),
    "bench": ("kinarow.harness.cli.bench", "measure speed, strength and the clock"),
}


def complain(problem: object) -> None:
    print(f"kinarow: {printable(str(problem))}", file=sys.stderr)


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except (UsageError, RuleError) as error:
        complain(error)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python would complain again when it flushes stdout at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return status


def _run(arguments: list[str]) -> int:
    match arguments:
        case ["-h" | "--help" | "help"]:
            print("usage: kinarow COMMAND [--help]\n\nK in a Row on any board.\n\ncommands:")
            for name, (_, summary) in COMMANDS.items():
                print(f"  {name:<13}{summary}")
            return 0
        case ["--version"]:
            from importlib.metadata import version

            print("kinarow", version("kinarow"))
            return 0
        case [name, *rest] if name in COMMANDS:
            if rest in (["-h"], ["--help"]):
                sys.set_lazy_imports("all")  # Help needs a few constants, and none of the libraries.
            gc.disable()  # Modules live for ever: looking through them for garbage takes a tenth of a start.
            module = __import__(COMMANDS[name][0], fromlist=["main"])
            gc.freeze()
            gc.enable()
            status: int = module.main(rest)
            return status
    problem = f"unknown command {arguments[0]!r}" if arguments else "no command given"
    raise UsageError(f"{problem}; choose one of {', '.join(COMMANDS)}, or see kinarow --help")

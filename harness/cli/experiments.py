"""`kinarow experiments`: runs the adversarial-search course's study and writes it up."""

import json
import sys
import tempfile
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

import trio
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from kinarow.harness.cli import complain
from kinarow.harness.cli.options import Parser
from kinarow.harness.errors import UsageError
from kinarow.harness.processes.exchange import Forfeit
from kinarow.harness.study.findings import as_markdown
from kinarow.harness.study.measure import measure, steps
from kinarow.harness.study.plan import FULL, QUICK, Plan
from kinarow.harness.study.results import Results
lazy from kinarow.harness.study.plots import accuracy_plot, as_svg
lazy from kinarow.harness.study.writeup import write_pdf

FILES = """files written, replacing those of an earlier run:
  experiments.pdf    the write-up
  experiments.md     its tables and findings, as printed
  experiments.json   the measurements
  accuracy.svg       the plot of accuracy against time"""


def main(arguments: list[str]) -> int:
    parser = Parser("experiments", epilog=FILES)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="made if it does not exist")
    parser.add_argument("--quick", action="store_true", help="seconds, not minutes: fewer boards and samples")
    parser.add_argument("--seed", type=int, default=Plan.seed, help="chooses the positions and openings")
    options = parser.parse_args(arguments)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=options.out).close()  # Better to fail now than after the study.
    except OSError as error:
        raise UsageError(f"cannot use {options.out} as a folder to write in: {error.strerror}") from None
    try:
        results = _measure(replace(QUICK if options.quick else FULL, seed=options.seed))
    except Forfeit as forfeit:
        complain(f"the study stopped because a player failed: {forfeit}")
        return 1
    try:
        _write(results, options.out)
    except OSError as error:
        raise UsageError(f"cannot write {error.filename or options.out}: {error.strerror}") from None
    finally:
        print(as_markdown(results))
    print(f"The write-up is {options.out / 'experiments.pdf'}")
    return 0


def _measure(plan: Plan) -> Results:
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    console, done = Console(stderr=True), count()
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=2, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("", total=steps(plan))
        return trio.run(measure, plan, lambda step: bar.update(task, description=step, completed=next(done)))


def _write(results: Results, out: Path) -> None:
    (out / "experiments.json").write_text(json.dumps(asdict(results), default=list, indent=1) + "\n")
    (out / "experiments.md").write_text(as_markdown(results))
    (out / "accuracy.svg").write_text(as_svg(accuracy_plot(results)))
    write_pdf(results, out / "experiments.pdf")

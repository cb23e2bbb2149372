"""The options that say what players are allowed: time, memory, files and cores."""

import argparse
import resource
from pathlib import Path

from kinarow.harness.cli import complain
from kinarow.harness.cli.options import Parser, whole_number
from kinarow.harness.errors import UsageError
from kinarow.harness.limits import Limits
from kinarow.harness.match import DEFAULT_BUDGET_MS, cores

MAX_MS = 24 * 60 * 60 * 1000

_DESCRIPTORS_PER_JOB = 24
_SPARE_DESCRIPTORS = 16


def add_budget_option(parser: Parser, whose: str = "a") -> None:
    parser.add_argument(
        "--budget",
        type=whole_number(1, MAX_MS),
        default=DEFAULT_BUDGET_MS,
        metavar="MS",
        help=f"for {whose} move (default: %(default)s)",
    )


def add_pace_options(parser: Parser, jobs: int | None = 1) -> None:
    add_budget_option(parser)
    parser.add_argument(
        "--jobs",
        type=whole_number(1, 10**9),
        default=jobs,
        metavar="N",
        help=f"games at once, at most one a core (default: {jobs or 'that many'})",
    )


def affordable_jobs(wanted: int) -> int:
    descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if wanted > cores():
        jobs, cause = cores(), "each game needs a core for a fair clock"
    else:
        jobs, cause = wanted, ""
    if descriptors != resource.RLIM_INFINITY:
        room = max(1, (descriptors - _SPARE_DESCRIPTORS) // _DESCRIPTORS_PER_JOB)
        if room < jobs:
            jobs, cause = room, f"only {descriptors} files may be open (see ulimit -n)"
    if cause:
        complain(f"--jobs lowered to {jobs}: {cause}")
    return jobs


def add_limit_options(parser: Parser, grace_ms: int = Limits.grace_ms) -> None:
    group = parser.add_argument_group("limits")
    for flag, default, lowest, purpose in (
        ("--grace", grace_ms, 0, "how far past its budget a move may come"),
        ("--load-limit", Limits.load_ms, 1, "for a player to start and introduce itself"),
        ("--prepare-limit", Limits.prepare_ms, 1, "for a player to prepare for a game"),
    ):
        kind = whole_number(lowest, MAX_MS)
        group.add_argument(
            flag, type=kind, default=default, metavar="MS", help=f"{purpose} (default: {default})"
        )
    group.add_argument(
        "--memory",
        type=whole_number(64, 2**24),
        default=Limits.memory_mb,
        metavar="MB",
        help="for each confined player (default: %(default)s)",
    )
    group.add_argument(
        "--allow",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="one more file or folder that confined players may read",
    )
    group.add_argument("--trust", action="store_true", help="do not confine: players get all your rights")


def chosen_limits(options: argparse.Namespace) -> Limits:
    for path in options.allow:
        if not path.exists():
            raise UsageError(f"--allow {path}: there is no such file or folder")
    return Limits(
        options.grace,
        options.load_limit,
        options.prepare_limit,
        options.memory,
        options.trust,
        tuple(options.allow),
    )

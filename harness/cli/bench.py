"""`kinarow bench`: runs benchmark suites and prints each figure beside its target."""

import argparse
import json
import pkgutil
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from types import ModuleType

from kinarow.harness import bench
from kinarow.harness.bench import Figure
from kinarow.harness.cli.options import Parser
from kinarow.harness.errors import UsageError

SUITES = [module.name for module in pkgutil.iter_modules(bench.__path__) if not module.name.startswith("_")]


def main(arguments: list[str]) -> int:
    parser = Parser(
        "bench",
        epilog="The exit status is 1 if a figure misses its target."
        " A suite's own options are listed by kinarow bench SUITE --help.",
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="a few seconds a suite; targets are not judged")
    parser.add_argument("--json", action="store_true", help="a line of JSON a figure")
    for name in SUITES:
        if name in arguments:
            _add_own_options(name, parser)
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.suites if name not in SUITES]:
        raise UsageError(f"unknown suite {unknown[0]!r}; choose from {', '.join(SUITES)}")
    all_met = True
    for name in options.suites or SUITES:
        suite, heading = _suite(name), ""
        if not options.json:
            print(f"{name}: {(suite.__doc__ or '').partition('\n')[0]}", flush=True)
        for figure in _run(name, options):
            if figure.heading != heading and not options.json:
                print(f" {(heading := figure.heading)}:")
            all_met &= figure.met or options.quick
            as_json = json.dumps({"suite": name, **asdict(figure)})
            print(as_json if options.json else _line(figure, judged=not options.quick), flush=True)
    return 0 if all_met else 1


def _suite(name: str) -> ModuleType:
    return import_module(f"{bench.__name__}.{name}")


def _add_own_options(name: str, parser: Parser) -> None:
    if add_options := getattr(_suite(name), "add_options", None):
        add_options(parser)


def _run(name: str, options: argparse.Namespace) -> Iterator[Figure]:
    if not hasattr(suite := _suite(name), "add_options"):
        yield from suite.run(options.quick)
        return
    # A suite that runs as one of all has had no options parsed: this adds its defaults.
    suite.add_options(defaults := Parser("bench"))
    yield from suite.run(options.quick, argparse.Namespace(**vars(defaults.parse_args([])) | vars(options)))


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _line(figure: Figure, judged: bool) -> str:
    interval = f"({' to '.join(map(_number, figure.interval))})  " if figure.interval else ""
    verdict = f"{'met' if figure.met else 'MISSED'}: {figure.target}" if judged and figure.target else ""
    return f"  {figure.name:<62}{_number(figure.value):>10} {figure.unit:<9}{interval}{verdict}".rstrip()

"""Imports go down the table of folders, never up."""

import subprocess
import sys

import grimp
import pytest

import kinarow

ALLOWED = {
    "harness": ("kinarow.protocol", "kinarow.adapters"),
    "adapters": ("kinarow.protocol", "kinarow.engine.textbook"),
    "engine": ("kinarow.protocol",),
    "protocol": (),
}


@pytest.fixture(scope="module")
def graph():
    packages = [f"kinarow.{folder}" for folder in ALLOWED]
    with pytest.MonkeyPatch.context() as patch:
        # grimp takes the folders for packages of their own only below a namespace package.
        patch.setattr(kinarow.__spec__, "has_location", False)
        return grimp.build_graph(*packages, include_external_packages=True, cache_dir=None)


def imported_by(graph, package):
    modules = {package, *graph.find_descendants(package)}
    return {imported for module in modules for imported in graph.find_modules_directly_imported_by(module)}


@pytest.mark.parametrize("folder", ALLOWED)
def test_a_folder_imports_only_those_below_it(graph, folder):
    own = f"kinarow.{folder}"
    ours = {name for name in imported_by(graph, own) if name.startswith("kinarow.")}
    assert ours
    assert {name for name in ours if not name.startswith((own, *ALLOWED[folder]))} == set()


def test_the_engine_imports_no_event_loop_or_display_library(graph):
    assert not imported_by(graph, "kinarow.engine") & {"trio", "rich", "argparse"}


@pytest.mark.parametrize("command", ["analyse", "export", "report", "solve"])
def test_a_command_that_seats_no_player_starts_without_the_event_loop(command):
    source = f"import sys, kinarow.harness.cli.{command}; print({{'trio', 'rich'}} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", source], text=True) == "set()\n"

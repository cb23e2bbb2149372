"""Finds what a run has left behind, given the folder that was its working and temporary folder."""

import time
from pathlib import Path

import psutil

from kinarow.harness.processes.process import SCRATCH_PREFIX


def processes_in(folder: Path) -> list[psutil.Process]:
    """A process keeps its working folder whichever group, session or parent it moves to."""
    inside = folder.resolve()
    return [
        process
        for process in psutil.process_iter(["cwd"])
        if process.info["cwd"] and Path(process.info["cwd"]).is_relative_to(inside)
        if process != psutil.Process()
    ]


def scratch_in(folder: Path) -> list[Path]:
    return list(folder.glob(f"{SCRATCH_PREFIX}*"))


def settled(folder: Path, seconds: float) -> list[psutil.Process]:
    """The processes still there when they have had this long to go."""
    deadline = time.monotonic() + seconds
    while (left := processes_in(folder)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return left

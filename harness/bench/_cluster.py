"""A Dask cluster on loopback, each part a process that can be killed."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class LocalCluster:
    address: str
    scheduler: subprocess.Popen[bytes]
    workers: list[subprocess.Popen[bytes]]


@contextmanager
def local_cluster(folder: Path, workers: int, options: Sequence[str] = ()) -> Iterator[LocalCluster]:
    """`options` go to the scheduler and the workers alike, which work in `folder`."""
    with ExitStack() as stack:

        def start(part: str, *arguments: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", part, "--host=127.0.0.1", "--no-dashboard"]
            process = subprocess.Popen(
                [*command, *arguments, *options], cwd=folder, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        card = folder / "scheduler.json"
        meeting = f"--scheduler-file={card}", "--dashboard-address=127.0.0.1:0"
        scheduler = start("scheduler", "--port=0", *meeting)
        staff = [
            start("worker", "--nthreads=1", "--no-nanny", f"--local-directory={folder}/{number}", *meeting)
            for number in range(workers)
        ]
        while not (card.exists() and card.read_text().endswith("}")):
            if scheduler.poll() is not None:
                raise RuntimeError(f"the Dask scheduler ended with status {scheduler.returncode}")
            time.sleep(0.05)
        yield LocalCluster(json.loads(card.read_text())["address"], scheduler, staff)

"""What Linux says of a process group: its threads, their time on a processor, and its memory.

Where there is no /proc, every group is empty.
"""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, field

_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")


@dataclass(frozen=True)
class Activity:
    """A group's seconds on a processor, each thread's in the queue for one, and whether any wants one now.

    `ended` counts the processes that were once seen in the group and have gone.
    """

    running: float = 0
    queued: dict[int, float] = field(default_factory=dict)
    awake: bool = False
    ended: int = 0


def members(group: int) -> list[int]:
    return [pid for pid in _numbered("/proc") if _group_of(pid) == group]


def threads(pid: int) -> list[int]:
    return _numbered(f"/proc/{pid}/task")


def activity(group: int, ended: int) -> Activity:
    running, queued, awake = 0.0, {}, False
    for pid in members(group):
        running += _processor_seconds(pid)
        for thread in threads(pid):
            if times := _read(f"/proc/{pid}/task/{thread}/schedstat").split():
                queued[thread] = int(times[1]) / 1e9
            # Running or queued, or waiting for the disk.
            awake |= _stat(f"{pid}/task/{thread}")[:1] in ([b"R"], [b"D"])
    return Activity(running, queued, awake, ended)


def resident_bytes(pid: int) -> int:
    """Quick, but pages that processes share count in full for each."""
    pages = _read(f"/proc/{pid}/statm").split()
    return int(pages[1]) * _PAGE_BYTES if pages else 0


def proportional_bytes(pid: int) -> int:
    """Slow, but shared pages are divided among their users."""
    size = _read(f"/proc/{pid}/smaps_rollup").partition(b"\nPss:")[2].split()
    return int(size[0]) * 1024 if size else resident_bytes(pid)


def nameless_files(pid: int) -> dict[int, int]:
    """The bytes on disk of each file that a process holds open and no folder lists, by inode."""
    sizes = {}
    for descriptor in _numbered(f"/proc/{pid}/fd"):
        with suppress(OSError):
            if not (file := os.stat(f"/proc/{pid}/fd/{descriptor}")).st_nlink:
                sizes[file.st_ino] = file.st_blocks * 512
    return sizes


def threads_on_machine() -> int:
    return int(_read("/proc/loadavg").partition(b"/")[2].split()[0])


def _processor_seconds(pid: int) -> float:
    """With those of its threads and children that have ended."""
    children = sum(map(int, _stat(str(pid))[13:15])) / _TICKS_A_SECOND
    with suppress(OSError):
        return children + time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid(3) gives.
    return children


def _stat(task: str) -> list[bytes]:
    """The fields of proc_pid_stat(5), from the state on."""
    return _read(f"/proc/{task}/stat").rpartition(b") ")[2].split()


def _numbered(folder: str) -> list[int]:
    with suppress(OSError):
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    return []


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def _read(path: str) -> bytes:
    """Empty if the process has gone."""
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        return file.read(4096)
    return b""

"""The quotas that hold for a player's processes together, which no per-process limit can enforce."""

import os
import time
from contextlib import suppress
from pathlib import Path

from kinarow.harness.processes import census

MB = 1024 * 1024
_CORES = os.cpu_count() or 1
MAX_PROCESSES = 16 + _CORES  # Pools and runtimes size themselves by the machine.
MAX_THREADS = 128 + 4 * _CORES
MAX_SCRATCH_MB = 256
MAX_SCRATCH_FILES = 1000

_AUDIT_SECONDS = 0.009
_AUDIT_SHARE = 0.05


class Auditor:
    """Cheap to ask often: it looks once a tick, and less often when looking takes long."""

    def __init__(self, scratch: Path, memory_mb: int) -> None:
        self._scratch = scratch
        self._memory_mb = memory_mb
        self._furniture = len(os.listdir(scratch))
        self._next_audit = self._last_asked = 0.0
        self._members: set[int] = set()
        self.ended = 0
        """How many of the processes that an audit saw were gone at the next."""

    def resume(self) -> None:
        """The player has been frozen since the last question. Short rests bring no audit nearer."""
        if (rest := time.monotonic() - self._last_asked) < _AUDIT_SECONDS:
            self._next_audit += rest

    def broken_quota(self, group: int) -> str | None:
        self._last_asked = now = time.monotonic()
        if now < self._next_audit:
            return None
        began = time.thread_time()
        members = set(census.members(group))
        self.ended += len(self._members - members)
        self._members = members
        excess = self._excess(members)
        self._next_audit = now + max(_AUDIT_SECONDS, (time.thread_time() - began) / _AUDIT_SHARE)
        return excess and f"went over its quota of {excess}"

    def _excess(self, members: set[int]) -> str | None:
        if len(members) > MAX_PROCESSES:
            return f"{MAX_PROCESSES} processes"
        if sum(len(census.threads(pid)) for pid in members) > MAX_THREADS:
            return f"{MAX_THREADS} threads"
        measures = (census.resident_bytes, census.proportional_bytes)
        if all(sum(map(measure, members)) > self._memory_mb * MB for measure in measures):
            return f"{self._memory_mb} MB of memory"
        return self._scratch_excess(members)

    def _scratch_excess(self, members: set[int]) -> str | None:
        nameless = {inode: size for pid in members for inode, size in census.nameless_files(pid).items()}
        files, size, folders = -self._furniture, sum(nameless.values()), [str(self._scratch)]
        while folders:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        if (files := files + 1) > MAX_SCRATCH_FILES:
                            return f"{MAX_SCRATCH_FILES} scratch files"
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_blocks * 512
                        if entry.is_dir(follow_symlinks=False):
                            folders.append(entry.path)
            except FileNotFoundError, NotADirectoryError:
                continue
            except OSError as error:
                return f"scratch space, by hiding a folder ({error.strerror})"
        return f"{MAX_SCRATCH_MB} MB of scratch files" if size > MAX_SCRATCH_MB * MB else None

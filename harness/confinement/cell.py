"""Builds what the keeper puts around a player: a Landlock ruleset, a filter, limits and an environment."""

import os
import resource
import site
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

lazy import py_landlock as landlock

from kinarow.harness.confinement.quotas import MAX_SCRATCH_MB, MAX_THREADS, MB
from kinarow.harness.limits import Limits
from kinarow.harness.processes import census
from kinarow.harness.specs import Origin, PlayerSpec, SpecError
lazy from kinarow.harness.confinement.reach import reach
lazy from kinarow.harness.confinement.syscalls import attribute_filter, syscall_filter

_SIGNALS_ABI = 6
_LOCAL_SOCKETS_ABI = 9
_RESOLVE_UNIX = 1 << 16  # Newer than py-landlock.
_MAX_OPEN_FILES = 1024
_KEPT_VARIABLES = """PATH LANG LC_ALL LC_CTYPE TZ PYTHONPATH NODE_PATH LD_LIBRARY_PATH JAVA_HOME VIRTUAL_ENV
    PYENV_ROOT PYENV_VERSION"""


@cache
def why_unavailable() -> str | None:
    """Why this system cannot confine a player; None if it can."""
    if sys.platform != "linux":
        return "that needs Linux"
    try:
        if landlock.get_abi_version() < _SIGNALS_ABI:
            return "that needs Linux 6.12 or later"
        syscall_filter(_has_local_sockets())
    except landlock.LandlockError:
        return "Landlock is not enabled in its kernel"
    except (RuntimeError, OSError) as error:
        return f"libseccomp is not usable: {error}"
    return None


def must_confine(spec: PlayerSpec, limits: Limits) -> bool:
    """Raises SpecError for somebody else's player that is neither trusted nor able to be confined."""
    if spec.origin is Origin.BUILT_IN or limits.trust:
        return False
    if (cause := why_unavailable()) and not spec.origin.ours:
        raise SpecError(
            f"this system cannot confine {spec.name} ({cause}); add --trust to run it with all your rights"
        )
    return not cause


class Cell:
    """One start of one confined player. The rules may be added after the keeper has the ruleset."""

    def __init__(self) -> None:
        self._all_access = sum(landlock.AccessFs) | _RESOLVE_UNIX * _has_local_sockets()
        self.ruleset = landlock.create_ruleset(
            landlock.RulesetAttr(self._all_access, sum(landlock.AccessNet), sum(landlock.Scope))
        )

    def close(self) -> None:
        os.close(self.ruleset)

    def furnish(
        self, spec: PlayerSpec, rivals: Sequence[PlayerSpec], limits: Limits, scratch: Path
    ) -> dict[str, object]:
        """Adds the rules, and returns this cell's part of the keeper's plan."""
        access = landlock.AccessFs
        allowed = reach(spec, rivals, limits.readable)
        for path in allowed.readable:
            self._allow(path, access.READ_FILE | access.READ_DIR | access.EXECUTE)
        for path in allowed.listable:
            self._allow(path, access.READ_DIR)
        self._allow(Path(os.devnull), access.READ_FILE | access.WRITE_FILE | access.TRUNCATE)
        self._allow(scratch, self._all_access)
        environment = _environment(scratch)
        plan: dict[str, object] = {"environment": environment}
        if spec.origin is Origin.FILE:
            # In a working folder of links, it can both read its data and write new files by bare names.
            _link(allowed.neighbours, scratch)
            plan["folder"] = str(scratch)
        if allowed.stranded:
            (modules := scratch / ".modules").mkdir()
            _link(allowed.stranded, modules)
            environment["PYTHONPATH"] = os.pathsep.join(
                filter(None, [environment.get("PYTHONPATH"), str(modules)])
            )
        plan["confinement"] = {
            "ruleset": self.ruleset,
            "syscall_filter": syscall_filter(_has_local_sockets()),
            "attribute_filter": attribute_filter(),
            "rlimits": _rlimits(limits),
        }
        return plan

    def _allow(self, path: Path, access: int) -> None:
        with suppress(OSError):  # What is not there, or not the user's to see, needs no rule.
            descriptor = os.open(path, os.O_PATH)
            try:
                if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                    access &= ~landlock.AccessFs.READ_DIR
                landlock.add_rule(self.ruleset, landlock.PathBeneathAttr(access, descriptor))
            except landlock.RulesetError:
                return  # Such as a pipe, which /dev/stdin on a command line leads to.
            finally:
                os.close(descriptor)


def _has_local_sockets() -> bool:
    return landlock.get_abi_version() >= _LOCAL_SOCKETS_ABI


def _link(paths: set[Path], folder: Path) -> None:
    for path in paths:
        (folder / path.name).symlink_to(path)


def _environment(scratch: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _KEPT_VARIABLES.split() if name in os.environ},
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
        "PYTHONUSERBASE": site.getuserbase(),
        "UV_NO_SYNC": "1",  # `uv run` could neither download nor change its environment.
        "UV_OFFLINE": "1",
    }


def _rlimits(limits: Limits) -> dict[int, int]:
    """These stop a burst between two audits of the quotas."""
    return {
        # Not the address space: Node.js and the JVM reserve much that they never use.
        resource.RLIMIT_DATA: limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: MAX_SCRATCH_MB * MB,
        resource.RLIMIT_NOFILE: _MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
        # The kernel may count all of the user's threads against this.
        resource.RLIMIT_NPROC: census.threads_on_machine() + 4 * MAX_THREADS,
    }

"""A player's parent process: starts it, and leaves nothing of it behind, even if the harness is killed.

The harness runs this file with `python -I -S`, for a quick start, so it uses the standard library alone.
Its argument is a socket to the harness, the lifeline. It reads a plan there, and writes back two lines:
`pid N` once the player is confined, and later `status N`. When the lifeline closes, the player dies.
"""

import _signal  # type: ignore[import-not-found]
import _thread
import ctypes
import marshal
import os
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

CANNOT_RUN = 127

# Importing signal would add a third to this program's start-up.
_SIGKILL, _SIGCHLD = _signal.SIGKILL, _signal.SIGCHLD

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER, _SA_NOCLDSTOP = 2, 1
_MOUNT_SETATTR, _LANDLOCK_RESTRICT_SELF = 442, 446
_CAPABILITY_VERSION_3 = 0x20080522
_MS_BIND, _AT_RECURSIVE = 0x1000, 0x8000

_LINUX = sys.platform == "linux"
_libc = ctypes.CDLL(None, use_errno=True)


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class _SignalAction(ctypes.Structure):
    _fields_ = (
        ("handler", ctypes.c_void_p),
        ("mask", ctypes.c_char * 128),
        ("flags", ctypes.c_int),
        ("restorer", ctypes.c_void_p),
    )


def main(lifeline: int, scratch: str) -> None:
    os.set_inheritable(lifeline, False)
    try:
        with open(lifeline, "rb", closefd=False) as stream:
            plan = marshal.load(stream)
        if _LINUX:  # Orphans come to this process, wherever they have moved.
            _call("prctl", _PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if not (player := os.fork()):
            _become_player(lifeline, scratch, plan)
        os.closerange(0, 2)
        _keep(player, lifeline)
    finally:
        _remove(scratch)


def _become_player(lifeline: int, scratch: str, plan: dict[str, Any]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        if plan["confinement"]:
            _confine(scratch, **plan["confinement"])
        if plan["folder"]:
            os.chdir(plan["folder"])
        if _LINUX:
            _call("prctl", _PR_SET_PDEATHSIG, _SIGKILL, 0, 0, 0)
        for number in (_signal.SIGPIPE, _signal.SIGXFSZ):  # Python ignores these, and exec keeps that.
            _libc.signal(number, None)
        os.write(lifeline, b"pid %d\n" % os.getpid())
        os.execve(plan["program"], plan["command"], plan["environment"])
    except OSError as error:
        os.write(2, f"cannot run {plan['command'][0]}: {error.strerror}\n".encode(errors="replace"))
    finally:
        os._exit(CANNOT_RUN)


def _confine(
    scratch: str, ruleset: int, syscall_filter: bytes, attribute_filter: bytes, rlimits: dict[int, int]
) -> None:
    filters = [syscall_filter] if _mount_read_only(scratch) else [syscall_filter, attribute_filter]
    for which, limit in rlimits.items():
        hard = resource.getrlimit(which)[1]
        resource.setrlimit(which, (limit if hard == resource.RLIM_INFINITY else min(limit, hard),) * 2)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)())
    _call("syscall", _LANDLOCK_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    for instructions in filters:
        program = _FilterProgram(len(instructions) // 8, instructions)
        _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0)


def _mount_read_only(scratch: str) -> bool:
    """Makes all but the scratch folder read-only, if the system allows user namespaces.

    Confinement does not rest on this. It lets a player use chmod on its scratch files, and have a
    /dev/shm of its own; multiprocessing needs both.
    """
    user, group = os.getuid(), os.getgid()
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    source = os.fsencode(scratch)
    writable = [source] if source.startswith(b"/dev/shm/") else [source, b"/dev/shm"]
    try:
        os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNS)
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "wb") as file:
                file.write(text.encode())
        for place in writable:
            _call("mount", source, place, None, _MS_BIND, None)
        _set_mount(b"/", _AT_RECURSIVE, read_only=True)
    except OSError:
        return False
    for place in writable:
        _set_mount(place, 0, read_only=False)
    return True


def _set_mount(place: bytes, flags: int, read_only: bool) -> None:
    to_set_and_to_clear = (ctypes.c_uint64 * 4)(read_only, not read_only)
    _call(
        "syscall", _MOUNT_SETATTR, -1, place, flags, to_set_and_to_clear, ctypes.sizeof(to_set_and_to_clear)
    )


def _call(function: str, *arguments: object) -> None:
    widened = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    if getattr(_libc, function)(*widened) < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")


def _keep(player: int, lifeline: int) -> None:
    def watch_lifeline() -> None:
        _ignoring_errors(os.read, lifeline, 1)
        _ignoring_errors(os.kill, player, _SIGKILL)

    if _LINUX:  # Asleep in waitid, this process would be woken by each freeze and each thaw.
        _call("sigaction", _SIGCHLD, ctypes.byref(_SignalAction(flags=_SA_NOCLDSTOP)), None)
        _signal.pthread_sigmask(_signal.SIG_BLOCK, [_SIGCHLD])
    watcher = _thread.start_joinable_thread(watch_lifeline)
    status = _await_end(player)
    _ignoring_errors(os.killpg, player, _SIGKILL)
    _ignoring_errors(os.write, lifeline, b"status %d\n" % status)
    watcher.join()
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_SIGCHLD])
    _end_children()


def _await_end(player: int) -> int:
    """The player is not reaped: the harness may still signal it, so its id must not pass to a stranger."""
    while True:
        event = os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT | os.WNOHANG * _LINUX)
        if not event:
            _signal.sigwait([_SIGCHLD])
        elif event.si_code == os.CLD_STOPPED:  # macOS reports each freeze too, until the report is taken.
            _ignoring_errors(os.waitid, os.P_PID, event.si_pid, os.WSTOPPED | os.WNOHANG)
        elif event.si_pid != player:
            os.waitpid(event.si_pid, 0)
        else:
            return event.si_status if event.si_code == os.CLD_EXITED else -event.si_status


def _end_children() -> None:
    """A trusted player's descendants can leave its group; each becomes our child as its parent dies."""
    try:
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for name in os.listdir("/proc"):
                    _ignoring_errors(_kill_if_child, name)
                os.wait()
    except ChildProcessError:
        return


def _kill_if_child(name: str) -> None:
    if name.isdigit():
        os.waitid(os.P_PID, int(name), os.WEXITED | os.WNOHANG | os.WNOWAIT)  # Fails for any other process.
        os.kill(int(name), _SIGKILL)


def _remove(scratch: str) -> None:
    try:
        os.rmdir(scratch)
    except FileNotFoundError:
        return
    except OSError:
        # These cope with any depth, and with folders that the player made unreadable.
        os.execv("/bin/sh", ["sh", "-c", 'chmod -R u+rwx "$0"; exec rm -rf "$0"', scratch])


def _ignoring_errors(function: Any, *arguments: object) -> None:
    try:
        function(*arguments)
    except OSError:
        return


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2])
    os._exit(0)

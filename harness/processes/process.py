"""A running player as the harness holds it: pipes that never block, its log, and signals to its group."""

import marshal
import os
import selectors
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self

import trio

from kinarow.harness.confinement.cell import Cell, must_confine
from kinarow.harness.confinement.quotas import Auditor
from kinarow.harness.limits import Limits
from kinarow.harness.processes import census
from kinarow.harness.specs import Origin, PlayerSpec

LOG_BYTES = 64 * 1024
SCRATCH_PREFIX = "kinarow-player-"

_KEEPER = str(Path(__file__).with_name("keeper.py"))
_READ_BYTES = 8 * 1024  # Decoding this much never stalls the loop.


class PlayerProcess:
    """The player, the descendants in its process group, and the keeper above them."""

    def __init__(self, log: bytearray) -> None:
        self.log = log
        self.scratch = Path(tempfile.gettempdir(), SCRATCH_PREFIX + os.urandom(8).hex())
        self.pid: int | None = None
        """The player's own id, which is also its group's."""
        self.status: int | None = None
        """How the player ended, once that has been heard: negative for a signal."""
        self.is_quick = False
        """Whether its last reply came at once."""
        self.gives_way_at = 0.0
        """When its requests must next let other tasks run, though it keeps replying at once."""
        self._keeper: trio.Process | None = None
        self._auditor: Auditor | None = None
        self._held = ExitStack()
        # One descriptor that stands for all three sources of news, so that a player needs no task.
        self._selector = self._held.enter_context(selectors.DefaultSelector())

    @classmethod
    async def start(
        cls, spec: PlayerSpec, limits: Limits, rivals: Sequence[PlayerSpec], log: bytearray
    ) -> Self:
        self = cls(log)
        try:
            await self._start(spec, limits, rivals)
        except BaseException:
            await self.aclose()
            raise
        return self

    def write(self, data: bytes) -> bytes:
        """Returns what did not fit. If nobody can read it any more, raises BrokenPipeError."""
        try:
            return data[os.write(self._input, data) :]
        except BlockingIOError:
            return data

    def read(self, patience: float = 0) -> bytes | None:
        """Some of the player's output: None if there is none now, and empty if there never will be.

        It blocks for up to `patience` seconds, until there is any news.
        """
        for source, _ in self._selector.select(patience):
            if source.data:
                source.data()
        try:
            return os.read(self._output, _READ_BYTES)
        except BlockingIOError:
            return None if self.status is None else b""

    async def news(self) -> None:
        await trio.lowlevel.wait_readable(self._selector.fileno())

    def activity(self) -> census.Activity:
        ended = self._auditor.ended if self._auditor else 0
        return census.activity(self.pid, ended) if self.pid else census.Activity()

    def broken_quota(self) -> str | None:
        return self._auditor.broken_quota(self.pid) if self._auditor and self.pid else None

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        if self._auditor:
            self._auditor.resume()
        self._signal(signal.SIGCONT)

    async def dismiss(self, seconds: float) -> None:
        """Ends the player's input and gives it this long to exit by itself."""
        self._input_held.close()
        self._selector.unregister(self._output)
        self.thaw()
        with trio.move_on_after(seconds):
            while self.status is None and self._selector.get_map():
                await self.news()
                self.read()

    async def aclose(self) -> None:
        """Kills whatever is left. On return, the processes and the scratch folder are gone."""
        self._signal(signal.SIGKILL)
        if self._keeper:
            self._take_log()
        self._held.close()
        if self._keeper:
            with trio.CancelScope(shield=True):
                if await self._keeper.wait():  # It was killed before it could tidy up.
                    shutil.rmtree(self.scratch, ignore_errors=True)

    async def _start(self, spec: PlayerSpec, limits: Limits, rivals: Sequence[PlayerSpec]) -> None:
        self._input_held = self._held.enter_context(ExitStack())
        with ExitStack() as theirs:
            stdin, self._input = _pipe(theirs, self._input_held)
            self._output, stdout = _pipe(self._held, theirs)
            self._errors, stderr = _pipe(self._held, theirs)
            self._lifeline, far_end = socket.socketpair()
            self._held.enter_context(self._lifeline)
            theirs.enter_context(far_end)
            for descriptor in (self._input, self._output, self._errors):
                os.set_blocking(descriptor, False)
            cell = theirs.enter_context(closing(Cell())) if must_confine(spec, limits) else None
            self._keeper = await trio.lowlevel.open_process(
                [sys.executable, "-I", "-S", _KEEPER, str(far_end.fileno()), self.scratch],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                pass_fds=[far_end.fileno(), *([cell.ruleset] if cell else [])],
                start_new_session=True,  # Ctrl-C is for the harness alone.
            )
            # Made only now that there is a keeper to remove it.
            self.scratch.mkdir(0o700)
            plan: dict[str, object] = {
                "program": shutil.which(spec.command[0]) or spec.command[0],
                "command": spec.command,
                "folder": os.path.dirname(spec.words[0]) if spec.origin is Origin.FILE else None,
                "environment": {**os.environ, "TMPDIR": str(self.scratch)},
                "confinement": None,
            }
            if cell:
                plan |= await trio.to_thread.run_sync(cell.furnish, spec, rivals, limits, self.scratch)
                self._auditor = Auditor(self.scratch, limits.memory_mb)
        with suppress(ConnectionError):  # A keeper that has died is reported below.
            self._lifeline.sendall(marshal.dumps(plan))
        await trio.lowlevel.wait_readable(self._lifeline)
        self._selector.register(self._output, selectors.EVENT_READ)
        self._selector.register(self._errors, selectors.EVENT_READ, self._take_log)
        self._selector.register(self._lifeline, selectors.EVENT_READ, self._take_report)
        self._take_report()
        if self.pid is None:  # No code of the player's has run, so this is not its fault.
            self._take_log()
            raise OSError(f"cannot start {spec.name}: {self.log.decode(errors='replace').strip()}")

    def _take_log(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if not (text := os.read(self._errors, LOG_BYTES)):
                self._selector.unregister(self._errors)
            self.log += text
            del self.log[:-LOG_BYTES]

    def _take_report(self) -> None:
        try:
            words = self._lifeline.recv(64).split()
        except ConnectionError:
            words = []
        reports = dict(zip(words[::2], map(int, words[1::2]), strict=True))
        self.pid = reports.get(b"pid", self.pid)
        self.status = reports.get(b"status", self.status)
        if not words:  # Somebody killed the keeper, and the kernel then kills the player.
            self._selector.unregister(self._lifeline)
            self.status = -signal.SIGKILL

    def _signal(self, number: int) -> None:
        if self.pid:
            try:
                os.killpg(self.pid, number)
            except ProcessLookupError, PermissionError:  # macOS refuses for a group of zombies.
                return


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """A pipe whose two ends close with the two stacks."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends

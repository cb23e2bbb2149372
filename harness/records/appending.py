"""Adds records to a file, so that no finished game is lost however the run ends."""

import fcntl
import os
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path
from typing import Self

from kinarow.harness.records.reading import BLOCK_BYTES, RecordsError, is_torn, read_records
from kinarow.harness.records.record import Record


class RecordsFile:
    """Adds records to the end of a file, which no other run may write meanwhile."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._created = not os.path.lexists(path)
        try:
            self._descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o666)
        except OSError as error:
            raise RecordsError(f"cannot write {path}: {error.strerror}") from None
        try:
            if path.is_file():  # A device or a pipe has nothing to keep.
                self._claim()
        except RecordsError:
            os.close(self._descriptor)
            raise

    def append(self, record: Record) -> None:
        self._write(f"{record.to_json()}\n".encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._created and not os.fstat(self._descriptor).st_size:
            self.path.unlink(missing_ok=True)
        os.close(self._descriptor)

    def _write(self, line: bytes) -> None:
        written = 0
        try:
            while written < len(line):
                written += os.write(self._descriptor, line[written:])
        except OSError as error:
            with suppress(OSError):  # Were room found for a later line, it would be joined to this stump.
                os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - written)
            raise RecordsError(f"cannot write {self.path}: {error.strerror}") from None

    def _claim(self) -> None:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RecordsError(f"another run is writing {self.path}: choose another file") from None
        try:
            next(read_records(self.path), None)
        except RecordsError as error:
            raise RecordsError(f"{error}; the file is left as it is, so choose another") from None
        self._mend_last_line()

    def _mend_last_line(self) -> None:
        size = start = os.fstat(self._descriptor).st_size
        tail = b""
        while start and b"\n" not in tail:
            start = max(0, start - BLOCK_BYTES)
            tail = os.pread(self._descriptor, size - start, start)
        if unended := tail.rpartition(b"\n")[2]:
            if is_torn(stump := unended.removeprefix(BOM_UTF8)):
                os.ftruncate(self._descriptor, size - len(stump))
            else:
                self._write(b"\n")

"""Writes a command's output over whatever was there."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """All of it or none: whatever happens, an earlier file stays whole."""
    if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".kinarow-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)

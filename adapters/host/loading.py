"""Runs a player's file as a module, and tells its dialect from what it defines."""

import os
import sys
from functools import cached_property
from importlib import machinery
from types import CodeType, ModuleType

from kinarow.adapters.brown.host import BrownGuest
from kinarow.adapters.connectx.host import ConnectXGuest
from kinarow.adapters.host import stand_ins
from kinarow.adapters.host.blame import PlayerError, explain, log
from kinarow.adapters.host.guest import Guest
from kinarow.adapters.host.streams import listening
from kinarow.adapters.uw2009.host import Uw2009Guest
from kinarow.adapters.uw2013.host import Uw2013Guest
from kinarow.adapters.uw2024.host import Uw2024Guest

# The plainest signs come first: any file may have a helper called `makeMove` or `minimax`.
DIALECTS = (Uw2024Guest, Uw2009Guest, Uw2013Guest, BrownGuest, ConnectXGuest)
_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)


class _OwnModules(machinery.FileFinder):
    """Passes over what it may not read, so that a classmate's `copy.py` does not shadow the real one."""

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        if (spec := super().find_spec(fullname, target)) and spec.origin:
            try:
                open(spec.origin, "rb").close()
            except PermissionError:
                return None
        return spec


class PlayerFile:
    """A file, in the surroundings that a referee in its folder would give it."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        self._folder, self._file_name = os.path.split(self._path)
        self._module_name = self._file_name.removesuffix(".py")
        if self._module_name in sys.modules or self._module_name in sys.stdlib_module_names:
            self._module_name += "_player"
        sys.argv = [self._path]
        sys.dont_write_bytecode = True
        sys.path[:] = [self._folder, *sys.path, *stand_ins.__path__]
        sys.path_importer_cache[self._folder] = _OwnModules(self._folder, *_LOADERS)

    @cached_property
    def _code(self) -> CodeType:
        with open(self._path, "rb") as file:
            return compile(file.read(), self._path, "exec", dont_inherit=True)

    def load(self) -> Guest:
        """Runs the file as a new module."""
        module = sys.modules[self._module_name] = ModuleType(self._module_name)
        module.__file__ = self._path
        try:
            code = self._code  # The compiler's warnings are not the file's printing.
            with listening() as printed:
                exec(code, vars(module))
        except BaseException as error:  # exit() too
            log(error)
            raise PlayerError(f"{self._file_name} does not load: {explain(error, self._folder)}") from None
        for dialect in DIALECTS:
            if dialect.recognises(module):
                guest = dialect(module, self._path)
                guest.note_printing("loading the file", printed)
                return guest
        raise PlayerError(
            f"{self._file_name} is not a player: it defines no OurAgent, makeMove, makeGoodMove,"
            " alpha_beta_cutoff or agent(observation, configuration)"
        )

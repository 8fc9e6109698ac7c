"""Python starts with only the modules of the first answer. This downloads the others."""

import io
import sys
import zipfile
from collections.abc import Callable
from importlib import import_module
from types import ModuleType


class ModulesOnDemand:
    """It goes first in `sys.meta_path`, and puts a module's file where Python will then find it."""

    def __init__(self, archives: dict[str, str], download: Callable[[str], bytes]) -> None:
        """`archives` names the archive that holds each module."""
        self._archives, self._download = archives, download
        self._unpacked: set[str] = set()

    def find_spec(self, module: str, path: object = None, target: object = None) -> None:
        name = self._archives.get(module)
        if name is None or name in self._unpacked:
            return
        with zipfile.ZipFile(io.BytesIO(self._download(name))) as archive:
            archive.extractall("/")
        self._unpacked.add(name)
        # Forget the folders' listings. `invalidate_caches` would import, and download, much more.
        sys.path_importer_cache.clear()


def postpone(name: str) -> None:
    """Let `import name` succeed at once, and really import the module when it is first used."""

    def attribute(wanted: str) -> object:
        if sys.modules.get(name) is placeholder:
            # Python itself looks for names such as `__file__` in every module.
            if wanted.startswith("__"):
                raise AttributeError(wanted)
            del sys.modules[name]
        return getattr(import_module(name), wanted)

    sys.modules[name] = placeholder = ModuleType(name)
    vars(placeholder)["__getattr__"] = attribute

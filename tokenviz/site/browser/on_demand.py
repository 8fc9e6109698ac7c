"""Python starts with only the modules of the first answer. This downloads the others."""

import io
import zipfile
from collections.abc import Callable
from importlib import invalidate_caches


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
        invalidate_caches()

"""Put a build into the user's folder, which may also hold their own files, such as handouts."""

import json
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from tokenviz.core.errors import InputError

SERVICE_WORKER = "service_worker.js"

_BEFORE_THE_LIST = "const BUILD = "  # how our service worker begins


@dataclass
class Build:
    """What a build wrote. The service worker begins with this, and the next build reads it."""

    version: str  # the name of the folder of scripts, styles and Python
    files: list[str]  # every browser keeps these for offline use
    data: list[str] = field(default_factory=list)  # these are fetched only when they are used

    def as_script(self) -> str:
        return f"{_BEFORE_THE_LIST}{json.dumps(msgspec.to_builtins(self))};\n"


def check_is_free(out: Path, names: Iterable[str | Path]) -> None:
    """Refuse to go on if writing these files would replace one that no build wrote."""
    ours = _files_of_earlier_build(out)
    for path in (out / name for name in names):
        in_the_way = [folder for folder in path.parents if folder.is_file()]
        if (path.exists() or path.is_symlink()) and path not in ours:
            in_the_way.append(path)
        if in_the_way:
            raise InputError(
                f"The site would replace {in_the_way[0]}, which no earlier build wrote, so "
                "everything was left alone. Move that file, or choose another folder."
            )


def replace_earlier_build(out: Path, site: Path) -> None:
    names = [path.relative_to(site) for path in site.rglob("*") if path.is_file()]
    check_is_free(out, names)
    for path in _files_of_earlier_build(out) - {out / SERVICE_WORKER}:
        path.unlink(missing_ok=True)
        for folder in path.relative_to(out).parents[:-1]:
            with suppress(OSError):  # it still holds something
                (out / folder).rmdir()
    # The list goes first, so that the next build can clear up if this one is interrupted.
    for name in (Path(SERVICE_WORKER), *names):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, out / name)


def _files_of_earlier_build(out: Path) -> set[Path]:
    build = _earlier_build(out)
    if build is None:
        return set()
    paths = [out / name for name in (SERVICE_WORKER, *build.data)]
    paths += [out / (f"{name}index.html" if name.endswith("/") else name) for name in build.files]
    if not build.data:  # a build that lists no data kept it in these folders
        for folder in ("tokenizers", "udhr", "examples"):
            paths += (out / build.version / folder).rglob("*")
    home = out.resolve()
    return {path for path in paths if path.is_file() and path.resolve().is_relative_to(home)}


def _earlier_build(out: Path) -> Build | None:
    """Many other web projects have a service worker with the same name."""
    try:
        first_line = (out / SERVICE_WORKER).read_bytes().partition(b"\n")[0]
        listed = first_line.removeprefix(_BEFORE_THE_LIST.encode()).rstrip(b";\r")
        build = msgspec.json.decode(listed, type=Build)
    except (OSError, msgspec.MsgspecError):
        return None
    return build if build.version.startswith("assets-") else None

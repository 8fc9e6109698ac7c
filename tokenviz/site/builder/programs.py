"""The outside packages that the site is built from: npm's, and wheels for Pyodide."""

import subprocess
import sys
from pathlib import Path

from tokenviz.core.errors import UnavailableError

PROJECT = Path(__file__).parents[3]

# These must suit the Pyodide version in package.json.
_WHEELS = {
    "numpy": "2.6.0rc1",
    "msgspec": "0.23.0",
    "chardet": "7.8.0",
    "javaproperties": "0.8.2",
}
_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")


def npm_package(name: str) -> Path:
    folder = PROJECT / "node_modules" / name
    if not folder.is_dir():
        raise UnavailableError(
            f"The site needs the npm package {name}. Install Node.js, then run `make site` in a "
            "clone of the project."
        )
    return folder


def wheel(name: str) -> Path:
    """Downloaded once, and kept beside the npm packages."""
    folder = npm_package("pyodide").parent / ".cache" / "pyodide-wheels"
    pattern = f"{name}-{_WHEELS[name]}-*.whl"
    if not any(folder.glob(pattern)):
        pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:")
        run(f"download {name}", *pip, *_PLATFORM, "--dest", folder, f"{name}=={_WHEELS[name]}")
    return next(folder.glob(pattern))


def run(purpose: str, *command: str | Path) -> None:
    try:
        subprocess.run(command, check=True, capture_output=True, text=True)
    except OSError as error:
        raise UnavailableError(f"The build couldn't {purpose}: {error}.") from None
    except subprocess.CalledProcessError as error:
        raise UnavailableError(f"The build couldn't {purpose}:\n{error.stderr[-2000:]}") from None

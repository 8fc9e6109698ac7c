"""Start the app's server."""

from pathlib import Path


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """Serve until interrupted. With no port given, the first free one from 8501 is taken."""
    from streamlit.web import cli

    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if open_browser else ["--server.headless=true"]
    cli.main(["run", str(Path(__file__).with_name("script.py")), *flags], prog_name="tokenviz")

"""Start the app's server."""

import os
import threading
import time
from pathlib import Path

from tokenviz.core import limits

# Streamlit's own limits on an upload and on a message to or from the browser, in megabytes.
_PUBLIC_FLAGS = ["--server.maxUploadSize=10", "--server.maxMessageSize=16"]


def serve(host: str, port: int | None, open_browser: bool, public: bool = False) -> None:
    """Serve until interrupted. With no port given, the first free one from 8501 is taken."""
    if public:
        os.environ[limits.PUBLIC_VARIABLE] = "1"
    from streamlit.web import cli

    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if open_browser else ["--server.headless=true"]
    flags += _PUBLIC_FLAGS if limits.is_public() else []
    threading.Thread(target=_warm_up_once_listening, daemon=True).start()
    cli.main(["run", str(Path(__file__).with_name("script.py")), *flags], prog_name="tokenviz")


def _warm_up_once_listening() -> None:
    """Under `streamlit run app.py`, the first visit starts the warm-up instead."""
    from streamlit import runtime

    while not runtime.exists() or runtime.get_instance().state is runtime.RuntimeState.INITIAL:
        time.sleep(0.02)
    from tokenviz.app import shell

    shell.start_server()

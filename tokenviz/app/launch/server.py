"""Serve the app, with the settings in the folder beside this file."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from tokenviz.app import shell
from tokenviz.core import limits

_EVERY_INTERFACE = ("0.0.0.0", "::")
_THIS_COMPUTER = ("localhost", "127.0.0.1")
_PUBLIC_SETTINGS = {
    "server.maxUploadSize": 10,  # megabytes
    "server.maxMessageSize": 16,  # megabytes, to or from the browser
    "server.disconnectedSessionTTL": 15,  # seconds for which a closed tab keeps its memory
}


def serve(host: str, port: int | None, open_browser: bool, public: bool = False) -> None:
    """Serve until interrupted. With no port given, the first free one from 8501 is taken."""
    if public:
        os.environ[limits.PUBLIC_VARIABLE] = "1"

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        shell.start_server()
        port = st.get_option("server.port")
        if host in _EVERY_INTERFACE:
            print(f"  Other computers can open http://{socket.gethostname()}:{port}\n", flush=True)
        if open_browser:
            url = f"http://{st.get_option('browser.serverAddress')}:{port}"
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    app = st.App(shell.main, lifespan=lifespan, middleware=[Middleware(OwnPagesOnly)])
    sys.argv = [__file__]  # Streamlit looks for its settings beside the program that starts it
    app.run(config=settings(host, port))


def settings(host: str, port: int | None) -> dict[str, Any]:
    found: dict[str, Any] = {"server.address": host, "server.headless": True}
    # Without this, Streamlit asks an outside service for the computer's public address to print.
    found["browser.serverAddress"] = "localhost" if host in _EVERY_INTERFACE else host
    found |= {"server.port": port} if port else {}
    return found | (_PUBLIC_SETTINGS if limits.is_public() else {})


class OwnPagesOnly:
    """Refuses a connection from another website's page.

    Streamlit would refuse it too, but only after it had looked up the computer's public address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and not _is_own_page(Headers(scope=scope)):
            await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)


def _is_own_page(headers: Headers) -> bool:
    if "origin" not in headers or not st.get_option("server.enableCORS"):  # nothing is checked
        return True
    origin = urlsplit(headers["origin"])
    listed = [urlsplit(url).hostname for url in st.get_option("server.corsAllowedOrigins")]
    return origin.netloc == headers.get("host") or origin.hostname in (*_THIS_COMPUTER, *listed)

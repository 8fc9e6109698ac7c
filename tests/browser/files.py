"""File servers on this computer: a plain one, one with GitHub Pages' caching, and stock nginx."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

PAGES_HEADERS = {"Cache-Control": "max-age=600"}

_NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server {{ listen 127.0.0.1:{port}; root "{folder}"; }}
}}
"""


class _Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        for header in self.server.headers.items():
            self.send_header(*header)
        super().end_headers()

    def log_request(self, *_):
        self.server.requested.append(self.path)

    def log_error(self, *_):
        pass


@contextlib.contextmanager
def serving_files(folder, headers=()):
    """Yields the server, with its `url` and the paths `requested` so far."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.url, server.requested = f"http://127.0.0.1:{server.server_port}", []
        server.headers = dict(headers)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextlib.contextmanager
def serving_with_nginx(folder):
    """Yields its URL. It has only the file types that nginx comes with."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program or not Path("/etc/nginx/mime.types").is_file():
        pytest.skip("nginx isn't installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "nginx.conf").write_text(_NGINX.format(port=port, folder=folder))
        with subprocess.Popen([program, "-p", home, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                while not Path(home, "nginx.pid").exists():  # written once it listens
                    assert nginx.poll() is None
                    time.sleep(0.02)
                yield f"http://127.0.0.1:{port}"
            finally:
                nginx.terminate()

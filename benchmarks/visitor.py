"""Our own server on loopback, and a visitor who speaks Streamlit's protocol with no browser."""

import compileall
import contextlib
import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

import tokenviz

_PATIENCE = 120  # seconds
_RERUNNING = ForwardMsg.FINISHED_EARLY_FOR_RERUN


@contextlib.contextmanager
def server(*flags: str) -> Iterator[tuple[int, int]]:
    """Yields the port and the process id, as soon as the port answers."""
    compileall.compile_dir(tokenviz.__path__[0], quiet=1)  # as after any first run
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "tokenviz", "app", "--no-browser", "--port", str(port)]
    command += flags
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(_PATIENCE * 50):
                with contextlib.suppress(OSError), socket.create_connection(("localhost", port)):
                    break
                time.sleep(0.02)
            yield port, process.pid
        finally:
            process.kill()


def seconds_until_idle(process_id: int) -> float:
    """Wait until the server has used almost no CPU time for longer than the warm-up's one pause."""
    process, start = psutil.Process(process_id), time.monotonic()
    last_busy = start
    while time.monotonic() - last_busy < 3 and last_busy - start < _PATIENCE:
        if process.cpu_percent(interval=0.5) > 3:
            last_busy = time.monotonic()
    return last_busy - start


@contextlib.contextmanager
def visiting(port: int) -> Iterator["Visitor"]:
    url = f"ws://localhost:{port}/_stcore/stream"
    with connect(url, max_size=None, proxy=None, open_timeout=_PATIENCE) as connection:
        yield Visitor(connection)


class Visitor:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self.elements: list[Element] = []
        self._page = self._query = ""  # what the browser's URL would be
        self._polling = ""  # the fragment that shows a job's progress, if there is one

    def open(self, page: str = "train", **url: str) -> float:
        """Seconds until the server has sent the whole page."""
        message = BackMsg()
        message.rerun_script.page_name = "" if page == "train" else page
        message.rerun_script.query_string = urlencode(url)
        return self._ask(message)

    def train_on(self, text: str, algorithm: str, **url: str) -> None:
        """Paste a text into Train, and wait until the player has been sent."""
        url |= {"corpus": "text", "algorithm": algorithm}
        self.open(**url)
        message = BackMsg()
        message.rerun_script.query_string = self._query
        box = next(e.bidi_component for e in self.elements if "pasted" in e.bidi_component.id)
        typed = json.dumps({"typed": {"text": text, "at": time.time()}}, ensure_ascii=False)
        message.rerun_script.widget_states.widgets.add(id=box.id, json_value=typed)
        self._ask(message)
        self.wait_for_jobs()
        names = [element.bidi_component.component_name for element in self.elements]
        assert "tokenviz_player" in names, f"The training didn't finish: {self.problems}"

    def wait_for_jobs(self) -> None:
        """Poll as a browser does, until the page shows no progress bar."""
        for _ in range(_PATIENCE * 3):
            if not self._polling:
                return
            time.sleep(0.3)
            message = BackMsg()
            state = message.rerun_script
            state.page_name, state.query_string = self._page, self._query
            state.fragment_id, state.is_auto_rerun = self._polling, True
            self._ask(message)
        raise TimeoutError("A job didn't finish")

    @property
    def problems(self) -> list[str]:
        return [e.html.body for e in self.elements if 'role="alert">' in e.html.body]

    def _ask(self, message: BackMsg) -> float:
        self._page, self._query = message.rerun_script.page_name, message.rerun_script.query_string
        start = time.perf_counter()
        self._connection.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(bytes(self._connection.recv(_PATIENCE, decode=False)))
            if reply.HasField("navigation"):  # the whole page is running, not just a fragment
                self.elements, self._polling = [], ""
            elif reply.HasField("page_info_changed"):
                self._query = reply.page_info_changed.query_string
            elif reply.HasField("auto_rerun"):
                self._polling = reply.auto_rerun.fragment_id
            elif reply.delta.HasField("new_element"):
                element = reply.delta.new_element
                assert not element.HasField("exception"), element.exception.message
                self.elements.append(element)
            elif reply.HasField("script_finished") and reply.script_finished != _RERUNNING:
                return time.perf_counter() - start

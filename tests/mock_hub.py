"""A small Hugging Face Hub on this computer, with commits, private models and failures."""

import json
import re
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

import tokenviz as tv
from tests.formats.comparing import CASES
from tokenviz.formats.huggingface.export import to_json

TINY = tv.train("hug hug pug", "bpe", merges=2).tokenizer
NEWER = tv.train("bun bun fun", "bpe", merges=2).tokenizer

_JSON = {"tokenizer.json": to_json(TINY)}
_REPOSITORIES = {
    "openai-community/gpt2": _JSON | {"model.safetensors": b"weights"},
    "old/bert": {
        "vocab.txt": b"[UNK]\nhug\n##s\n",
        "tokenizer_config.json": b'{"do_lower_case": false}',
    },
    "own/model": {"text/spm.model": (CASES / "01-older-sentencepiece/otter.model").read_bytes()},
    "own/ranks": {"tiktoken.model": (CASES / "08-tiktoken-no-pattern/own.tiktoken").read_bytes()},
    "own/chat": _JSON | {"tokenizer_config.json": b'{"eos_token": "<e>", "chat_template": "Hi"}'},
    "own/private": _JSON,
    "gated/model": _JSON,
    "meta-llama/Llama-3.2-1B-Instruct": _JSON,
    "Xenova/gpt-4o": _JSON,
    "image/model": {"config.json": b"{}"},
}
_TOKEN = "hf_owner"


class Hub(ThreadingHTTPServer):
    def __init__(self, monkeypatch):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.monkeypatch = monkeypatch
        self.requests, self.tokens = [], set()
        self.failures = []  # the status of each coming request, or None for its usual answer
        self.versions = {}  # (commit, files) by repository and revision
        for repo, files in _REPOSITORIES.items():
            self.push(repo, files)
        self.push("own/model", _JSON | {"chat_template.jinja": b"{{ messages }}"}, "v2")

    def push(self, repo, files, branch="main"):
        commit = sha1(repr((repo, files)).encode()).hexdigest()
        self.versions[repo, branch] = self.versions[repo, commit] = commit, files

    def point_at(self, port):
        url = f"http://127.0.0.1:{port}"
        self.monkeypatch.setattr(constants, "ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        self.monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    def sign_in(self):
        self.monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
        self.monkeypatch.setenv("HF_TOKEN", _TOKEN)

    def answer(self, path, token):
        """The status, the error's code, the commit and the body."""
        self.requests.append(path)
        self.tokens.add(token)
        if self.failures and (status := self.failures.pop(0)):
            return status, "", "", b""
        asked = re.fullmatch(r"/api/models/(.+)/revision/([^?]+)().*", path)
        asked = asked or re.fullmatch(r"/(.+)/resolve/([^/]+)/(.+)", path)
        repo, revision, name = asked.groups() if asked else ("", "", "")
        is_private, is_gated = "private" in repo, repo.startswith(("gated/", "meta-llama/"))
        if token not in (None, f"Bearer {_TOKEN}"):
            return 401, "", "", b""
        if repo.startswith("blocked/"):
            return 403, "", "", b""
        if repo.startswith("portal/"):
            return 200, "", "", b"<html>Sign in to the Wi-Fi</html>"
        if (repo, revision) not in self.versions or (is_private and not token):
            return 401, "RepoNotFound", "", b""
        commit, files = self.versions[repo, revision]
        if not name:  # anyone may read about a gated model
            listed = [{"rfilename": file, "size": len(data)} for file, data in files.items()]
            about = {"sha": commit, "siblings": listed, "private": is_private, "gated": is_gated}
            return 200, "", commit, json.dumps(about).encode()
        if is_gated and not token:
            return 401, "GatedRepo", "", b""
        if name not in files:
            return 404, "EntryNotFound", commit, b""
        return 200, "", commit, files[name]


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        status, code, commit, data = self.server.answer(self.path, self.headers["Authorization"])
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", sha1(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setenv("TOKENVIZ_VISITORS", "")
    with Hub(monkeypatch) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.point_at(server.server_port)
        yield server
        server.shutdown()

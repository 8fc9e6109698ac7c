"""Loading by name, against a small Hub of our own on this computer."""

import socket
import subprocess
import sys
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

import tokenviz as tv
from tests.formats.comparing import CASES
from tokenviz import pretrained
from tokenviz.api.read import PatternNeededError, TokenizerWarning
from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError, UnavailableError
from tokenviz.formats.huggingface.export import to_json
from tokenviz.pretrained import CATALOGUE, at_hand, fetch, hub_cache, hub_file, load, load_named

TINY = tv.train("hug hug pug", "bpe", merges=2).tokenizer
FILES = {
    "/openai-community/gpt2/resolve/main/tokenizer.json": to_json(TINY),
    "/old/bert/resolve/main/vocab.txt": b"[UNK]\nhug\n##s\n",
    "/old/bert/resolve/main/tokenizer_config.json": b'{"do_lower_case": false}',
    "/own/model/resolve/v2/tokenizer.json": to_json(TINY),
    "/own/model/resolve/v2/chat_template.jinja": b"{{ messages }}",
    "/own/model/resolve/main/text/spm.model": (
        CASES / "01-older-sentencepiece/otter.model"
    ).read_bytes(),
    "/own/ranks/resolve/main/tiktoken.model": (
        CASES / "08-tiktoken-no-pattern/own.tiktoken"
    ).read_bytes(),
    "/own/chat/resolve/main/tokenizer.json": to_json(TINY),
    "/own/chat/resolve/main/tokenizer_config.json": b'{"eos_token": "<e>", "chat_template": "Hi"}',
    "/Xenova/gpt-4o/resolve/main/tokenizer.json": to_json(TINY),
}
REFUSALS = {"gated": (401, "GatedRepo"), "typo": (401, "RepoNotFound"), "blocked": (403, "")}
REFUSALS["busy"] = (503, "")


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        data = FILES.get(self.path, b"")
        usual = (200, "") if data else (404, "EntryNotFound")
        status, code = REFUSALS.get(self.path.split("/")[1], usual)
        if self.headers["Authorization"]:  # every token has expired
            status, code = 401, ""
        self.send_response(status)
        self.send_header("X-Error-Code", code)
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", sha1(data).hexdigest())
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(FILES.get(self.path, b""))

    def log_message(self, *_):
        pass


@pytest.fixture
def point_at(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)

    def point(port):
        url = f"http://127.0.0.1:{port}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    return point


@pytest.fixture(autouse=True)
def requests(point_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point_at(server.server_port)
        yield server.requests
        server.shutdown()


def test_only_the_first_load_makes_requests(requests):
    assert not at_hand("gpt2")
    with pytest.raises(UnavailableError, match="hasn't been downloaded yet"):
        load_named("gpt2", download=False)
    assert not requests
    fetch("gpt2")
    assert {path.rpartition("/")[2] for path in requests} == {"tokenizer.json"}
    requests.clear()
    for name in ("gpt2", "GPT2", "GPT-2", "openai-community/gpt2"):
        assert at_hand(name)
        assert (load(name).name, load(name).model) == ("GPT-2", TINY.model)
    assert not requests


def test_a_name_that_is_nearly_in_the_catalogue_gets_a_suggestion():
    for typed, meant in (("Mistral", "mistral-v3"), ("gtp2", "gpt2")):
        with pytest.raises(UnavailableError, match=rf"Did you mean {meant}\?"):
            load(typed)
    with pytest.raises(UnavailableError, match=r"\.$"):
        load("my/roberta")


def test_a_model_with_older_files(requests):
    assert load("old/bert").encode("hugs Hug").labels == ["hug", "##s", "[UNK]"]
    requests.clear()
    assert load("old/bert").name == "old/bert"
    assert not requests


@pytest.mark.parametrize(
    ("owner", "message"),
    [
        ("gated", "is gated: accept its terms"),
        ("typo", "wasn't found on the Hub"),
        ("blocked", r"was refused \(403\)"),
        ("busy", "answered 503"),
    ],
)
def test_each_refusal_has_its_own_message_and_no_retries(owner, message, requests):
    with pytest.raises(UnavailableError, match=message):
        load(f"{owner}/model")
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("own/model", {"revision": "v2"}),
        ("own/model@v2", {}),
        ("https://huggingface.co/own/model/tree/v2", {}),
        ("huggingface.co/own/model/resolve/v2/tokenizer.json?download=true", {}),
    ],
)
def test_a_revision(source, options, requests):
    tokenizer = load(source, **options)
    assert (tokenizer.model, tokenizer.chat_template) == (TINY.model, "{{ messages }}")
    requests.clear()
    assert load(source, **options).name.startswith("own/model@v2")
    assert not requests


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("own/model", {"subfolder": "text"}),
        ("hf://own/model/text", {}),
        ("https://huggingface.co/own/model/tree/main/text", {}),
        ("https://huggingface.co/own/model/blob/main/text/spm.model", {}),
    ],
)
def test_a_subfolder(source, options):
    assert load(source, **options).encode("the otter").ids == [3, 5, 4, 7]


def test_a_repository_with_only_ranks():
    with pytest.raises(PatternNeededError):
        load("own/ranks")
    assert load("own/ranks", pattern="gpt2").encode("otter").ids == [256, 116, 257]


@pytest.mark.parametrize("name", ["o200k_base", "GPT-4o", "https://huggingface.co/Xenova/gpt-4o/"])
def test_other_names_for_a_catalogue_entry(name):
    assert load(name).name == "GPT-4o (o200k)"


def test_an_expired_token_is_left_out(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    assert load("gpt2").model == TINY.model
    with pytest.raises(UnavailableError, match="access token, which may have expired"):
        load("typo/model")


def test_a_mistyped_path_is_said_to_have_been_sent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(
        UnavailableError, match="no file or folder at 'typo/mine', so it was looked"
    ):
        load("typo/mine")
    (tmp_path / "old").mkdir()
    with pytest.warns(TokenizerWarning, match="no file or folder at 'old/bert'"):
        load("old/bert")


def test_a_cache_without_the_settings_loads_offline_and_is_completed_online(monkeypatch):
    hub_file("own/chat", "tokenizer.json")  # all that the first release downloaded
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        assert at_hand("own/chat")
        with pytest.warns(TokenizerWarning, match="settings files of own/chat could not"):
            assert load("own/chat").model == TINY.model
    tokenizer = load("own/chat")
    assert (tokenizer.chat_template, tokenizer.named_tokens) == ("Hi", {"eos_token": "<e>"})
    assert not tokenizer.notes


def test_a_model_with_no_tokenizer():
    with pytest.raises(UnavailableError, match="No tokenizer was found"):
        load("image/model")


@pytest.mark.parametrize("listening", [False, True])
def test_no_connection_or_no_answer(listening, point_at, monkeypatch):
    monkeypatch.setattr(pretrained.hub, "_ANSWER_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        point_at(silent.getsockname()[1])
        with pytest.raises(UnavailableError, match="you seem to be offline"):
            load("gpt2")


def test_the_offline_setting_is_kept(requests, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(UnavailableError, match="HF_HUB_OFFLINE"):
        load("gpt2")
    assert not requests


def test_progress_is_reported_and_nothing_is_printed(capfd):
    seen = []
    path = hub_file("old/bert", "vocab.txt", progress=lambda *numbers: seen.append(numbers))
    assert seen[-1] == (len(path.read_bytes()),) * 2
    assert capfd.readouterr() == ("", "")


def test_a_file_past_the_limit_is_not_downloaded(requests, monkeypatch):
    monkeypatch.setattr(limits, "FILE", limits.Limit("a file", 10))
    with pytest.raises(LimitError):
        load("gpt2")
    assert len(requests) == 1


def test_only_load_takes_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    TINY.save("mine/tokenizer.json")
    for source in ("mine", "mine/tokenizer.json", tmp_path / "mine"):
        assert load(source).model == TINY.model
        with pytest.raises((InputError, UnavailableError)):
            load_named(str(source))
    with pytest.raises(InputError, match="There is no file"):
        load("missing.json")


@pytest.mark.parametrize(
    "source",
    [
        "",
        None,
        7,
        "two words",
        "a/b/c",
        "a\0b",
        "x" * 5000,
        "hf://a/b/../c",
        "https://huggingface.co/datasets/a/b",
    ],
)
def test_nonsense_is_refused_without_a_request(source, requests):
    with pytest.raises(InputError):
        load(source)
    assert not requests


def test_mistrals_files_need_their_package(monkeypatch, requests):
    pytest.importorskip("mistral_common")
    bundled = [name for name, entry in CATALOGUE.items() if entry.bundled]
    assert [at_hand(name) for name in bundled] == [True, True]
    monkeypatch.setattr(pretrained, "find_spec", lambda _: None)
    with pytest.raises(UnavailableError, match=r"install .*mistral-common"):
        load("tekken")
    assert not requests


def test_asking_what_is_at_hand_imports_nothing_heavy():
    code = (
        "import sys; from tokenviz.pretrained import *; [at_hand(name) for name in CATALOGUE];"
        "print(sys.modules.keys() & {'gguf', 'mistral_common', 'sentencepiece', 'pandas'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_cache_is_read_as_the_hubs_own_client_reads_it():
    from huggingface_hub import try_to_load_from_cache

    fetch("own/model@v2")
    fetch("old/bert")
    load("own/model", subfolder="text")
    seen = set()
    for repo in ("own/model", "old/bert", "never/fetched"):
        for revision in ("", "main", "v2", "c" * 40, "v3"):
            for name in ("tokenizer.json", "vocab.txt", "text/spm.model", "text", "other.txt"):
                theirs = try_to_load_from_cache(repo, name, revision=revision or None)
                seen.add(type(theirs))
                if hub_cache.is_known_missing(repo, name, revision):
                    assert theirs is not None and not isinstance(theirs, str)
                else:
                    ours = hub_cache.cached(repo, name, revision)
                    assert theirs == (ours and str(ours))
    assert len(seen) == 3  # cached, known to be missing, and unknown
    assert hub_cache.cached("old/bert", "../../refs/main") is None

"""Loading by name, against a small Hub of our own on this computer."""

import socket
import subprocess
import sys
import threading
import traceback
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

import tokenviz as tv
from tests.mock_hub import NEWER, TINY
from tests.mock_hub import hub as hub
from tokenviz import pretrained
from tokenviz.api.read import TokenizerWarning
from tokenviz.core import limits
from tokenviz.core.errors import InputError, LimitError, UnavailableError
from tokenviz.formats.huggingface.export import to_json
from tokenviz.formats.split_patterns import PatternNeededError
from tokenviz.pages.shared.host import Host
from tokenviz.pages.shared.tokenizers import pick
from tokenviz.pretrained import CATALOGUE, at_hand, fetch, hub_file, load, load_named

pytestmark = pytest.mark.usefixtures("hub")


@pytest.fixture
def requests(hub):
    return hub.requests


def test_only_the_first_load_of_a_catalogue_name_makes_requests(requests):
    assert not at_hand("gpt2")
    with pytest.raises(UnavailableError, match="hasn't been downloaded yet"):
        load_named("gpt2", download=False)
    assert not requests
    fetch("gpt2")
    assert {path.rpartition("/")[2] for path in requests if "/resolve/" in path} == {
        "tokenizer.json"
    }
    requests.clear()
    for name in ("gpt2", "GPT2", "GPT-2"):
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
    assert len(requests) == 1  # to ask whether it has changed


@pytest.mark.parametrize(
    ("owner", "message"),
    [
        ("gated", "is gated: accept its terms"),
        ("typo", "wasn't found on the Hub"),
        ("blocked", r"was refused \(403\)"),
        ("portal", "sign-in page"),
    ],
)
def test_each_refusal_has_its_own_message_and_no_retries(owner, message, requests):
    with pytest.raises(UnavailableError, match=message):
        load(f"{owner}/model")
    assert len(requests) == len(set(requests))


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
    assert len(requests) == 1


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
    hf_hub_download("own/chat", "tokenizer.json")
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        assert at_hand("own/chat")
        with pytest.warns(TokenizerWarning, match="whether own/chat has"):
            assert load("own/chat").model == TINY.model
    tokenizer = load("own/chat")
    assert (tokenizer.chat_template, tokenizer.named_tokens) == ("Hi", {"eos_token": "<e>"})
    assert not tokenizer.notes


def test_a_model_with_no_tokenizer():
    with pytest.raises(UnavailableError, match="No tokenizer was found"):
        load("image/model")


@pytest.mark.parametrize("listening", [False, True])
def test_no_connection_or_no_answer(listening, hub, monkeypatch):
    monkeypatch.setattr(pretrained.hub, "_ANSWER_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        hub.point_at(silent.getsockname()[1])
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
    monkeypatch.setattr(pretrained.loading, "find_spec", lambda _: None)
    with pytest.raises(UnavailableError, match=r"install .*mistral-common"):
        load("tekken")
    assert not requests


def test_asking_what_is_at_hand_imports_nothing_heavy():
    code = (
        "import sys; from tokenviz.pretrained import *; [at_hand(name) for name in CATALOGUE];"
        "print(sys.modules.keys() & {'gguf', 'mistral_common', 'sentencepiece', 'pandas'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("options", [{}, {"revision": "main"}])
def test_a_new_version_is_loaded_and_then_kept_for_offline_use(options, hub):
    assert load("own/chat", **options).model == TINY.model
    hub.push("own/chat", {"tokenizer.json": to_json(NEWER)})
    for tokenizer in (load("own/chat", **options), load_named("own/chat", download=False)):
        assert (tokenizer.model, tokenizer.chat_template) == (NEWER.model, None)
        assert not tokenizer.notes


@pytest.mark.parametrize("refresh", [fetch, lambda name: load("openai-community/" + name)])
def test_refreshing_a_catalogue_entry_keeps_its_weights(refresh, hub):
    load("gpt2")
    weights = hub_file("openai-community/gpt2", "model.safetensors")
    hub.push("openai-community/gpt2", {"tokenizer.json": to_json(NEWER)})
    refresh("gpt2")
    assert load("gpt2").model == NEWER.model
    assert hub_file("openai-community/gpt2", "model.safetensors", download=False) == weights


def test_a_tokenizer_is_found_once_it_is_uploaded(hub):
    with pytest.raises(UnavailableError, match="No tokenizer was found"):
        load("image/model")
    hub.push("image/model", {"tokenizer.json": to_json(TINY)})
    assert load("image/model").model == TINY.model


def test_a_partly_cached_model_gets_all_its_chat_templates(hub):
    files = {"tokenizer.json": to_json(TINY), "tokenizer_config.json": b"{}"}
    templates = {"chat_template.jinja": b"a", "additional_chat_templates/tool_use.jinja": b"b"}
    hub.push("own/chat", files | templates)
    for name in files:
        hf_hub_download("own/chat", name)
    for download in (True, False):
        tokenizer = load_named("own/chat", download=download)
        assert tokenizer.chat_templates == {"default": "a", "tool_use": "b"}


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_hub_is_asked_again(status, hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    for request in range(3):  # the version, the file's details, and the request after those
        hub.push(f"own/busy{request}", {"tokenizer.json": to_json(TINY)})
        hub.failures = [None] * request + [status if request < 2 else 429]
        assert load(f"own/busy{request}").model == TINY.model
    hub.failures = [status] * 20
    with pytest.raises(UnavailableError, match=f"answered {status}"):
        load("own/chat")


def test_an_interrupted_refresh_leaves_the_old_version_whole(hub):
    load("own/chat")
    hub.push("own/chat", {"tokenizer.json": to_json(NEWER), "tokenizer_config.json": b"{}"})
    hub.failures = [None, None, None, 403]
    with pytest.warns(TokenizerWarning, match="cached copy, which may be out of date"):
        load("own/chat")
    tokenizer = load_named("own/chat", download=False)
    assert (tokenizer.model, tokenizer.chat_template) == (TINY.model, "Hi")


def test_a_cached_copy_opens_while_the_hubs_address_is_still_being_looked_up(monkeypatch):
    load("own/chat")
    opened = threading.Event()

    def look_up(*_, **__):
        opened.wait(30)
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(pretrained.hub, "_HURRIED_SECONDS", 0.1)
    with pytest.warns(TokenizerWarning, match="cached copy.*slow to answer"):
        assert load("own/chat").chat_template == "Hi"
    opened.set()


@pytest.mark.parametrize("name", ["own/private", "gated/model", "llama3"])
def test_visitors_get_nothing_that_needs_the_owners_token(name, hub, monkeypatch):
    hub.sign_in()
    assert Host().load(name).model == TINY.model  # now it is on the disk and in memory
    fetch("own/chat")
    monkeypatch.setenv("TOKENVIZ_VISITORS", "1")
    hub.tokens.clear()
    for offline in (False, True):
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", offline)
        with pytest.raises(UnavailableError, match=r"owner's Hub sign-in|offline"):
            Host().load(name)
        assert not Host().is_downloaded(name)
        assert Host().load("own/chat").chat_template == "Hi"
        assert hub_file("old/bert", "vocab.txt").is_file()
    assert hub.tokens == {None}


def test_each_visit_to_the_app_gets_the_current_version(hub):
    host = Host()
    before = pick("own/chat", host)
    hub.push("own/chat", {"tokenizer.json": to_json(NEWER)})
    after = pick("own/chat", Host())
    assert after.tokenizer.model == NEWER.model
    assert pick("own/chat", host).digest == before.digest != after.digest


@pytest.mark.parametrize(
    "text", [to_json(TINY).decode() * 20, "YQ== 0\n" * 9999, "x y" * 99999], ids=len
)
@pytest.mark.parametrize(
    "call",
    [
        load,
        tv.load_run,
        TINY.save,
        lambda text: load("gpt2", revision=text),
        lambda text: load(Path("mine"), subfolder=text),
        lambda text: tv.train("hug", text),
    ],
)
def test_no_message_repeats_a_long_input(call, text):
    with pytest.raises(tv.TokenvizError) as raised:
        call(text)
    assert len(str(raised.value)) < 600
    assert len("".join(traceback.format_exception(raised.value))) < 10_000

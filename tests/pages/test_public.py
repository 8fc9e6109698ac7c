"""`tokenviz app --public`: what the pages offer to strangers."""

import pytest
from typer.testing import CliRunner

from tests.pages.visitor import Visitor
from tokenviz import pretrained
from tokenviz.cli import command
from tokenviz.core import limits
from tokenviz.pages.shared.blocks import Change
from tokenviz.pages.shared.controls import Button, Choices, Upload
from tokenviz.pages.shared.host import Host


@pytest.fixture(autouse=True)
def public(monkeypatch):
    monkeypatch.setenv(limits.PUBLIC_VARIABLE, "1")
    monkeypatch.setattr(pretrained, "at_hand", lambda name: False)
    monkeypatch.setattr(pretrained, "load_named", pytest.fail)


def test_the_flag_sets_the_variable_that_workers_inherit(monkeypatch):
    monkeypatch.setenv(limits.PUBLIC_VARIABLE, "0")
    assert not limits.is_public()
    started = {}
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setattr("streamlit.App.run", lambda _, config: started.update(config))
    assert CliRunner().invoke(command, ["app", "--public"]).exit_code == 0
    assert limits.is_public() and started["server.maxUploadSize"] == 10


def test_the_chooser_lists_only_what_can_be_loaded():
    chooser = Visitor("/tokenize", Host()).find(Choices, "Tokenizers")
    assert {"trained", "gpt2", "xlm-r"} <= chooser.options.keys()
    assert not {"upload", "gemma3"} & chooser.options.keys() and not chooser.accepts_new


@pytest.mark.parametrize("name", ["google/mt5-small", "gemma3", "upload"])
def test_a_link_to_another_tokenizer_is_refused_with_what_there_is(name):
    visitor = Visitor(f"/why?tokenizer={name}", Host())
    (problem,) = visitor.problems
    assert "This public server doesn't load" in problem and "GPT-2" in problem
    assert not visitor.blocks(Upload)


@pytest.mark.parametrize("link", ["/vectors?lesson=real", "/effects?prompt_a=My own words"])
def test_no_model_is_offered(link):
    visitor = Visitor(link, Host())
    assert "your own computer" in visitor.text or "full tokenviz app" in visitor.text
    assert not [button for button in visitor.blocks(Button) if "Download" in button.label]


@pytest.mark.parametrize(
    ("link", "box", "limit"),
    [("/train?corpus=text", "pasted", limits.APP_CORPUS), ("/tokenize", "text", limits.APP_TEXT)],
)
def test_a_refusal_names_the_smaller_limit(link, box, limit):
    visitor = Visitor(link, Host())
    visitor.session.apply(Change({box: "a" * (limit.most + 1)}))
    assert f"is {limit.most:,} bytes on this public server" in visitor.problems[0]

"""Figures from the command line, and the files that they may replace."""

from pathlib import Path

import pytest
from pypdf import PdfReader
from typer.testing import CliRunner

import tokenviz as tv
from tokenviz.cli import command
from tokenviz.core.errors import InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("low lower lowest low")
    tv.train("low lower lowest low", merges=3).save("run.json")


def run(line):
    return CliRunner().invoke(command, line.split(), catch_exceptions=False)


def text_of(name):
    return [page.extract_text() for page in PdfReader(name).pages]


def test_train_saves_the_chosen_steps():
    run("train a.txt --merges 3 --figure a.pdf --step 1 --animation b.pdf --steps 0-1,3")
    assert "step 1 of 3" in text_of("a.pdf")[0]
    assert len(text_of("b.pdf")) == 3 and "step 3 of 3" in text_of("b.pdf")[2]


def test_explain_draws_the_verdict_if_there_is_one():
    run("explain run.json low --why-not l|ow --figure a.pdf")
    assert "Your split" in text_of("a.pdf")[0]


@pytest.mark.parametrize(
    "line",
    [
        "encode run.json low --dark --figure a.png",
        "encode run.json low --figure a.pdf",
        "explain run.json low --animation a.gif",
        "languages run.json --language eng --language spa --figure a.svg",
    ],
)
def test_a_figure_replaces_only_another_figure(line):
    path = Path(line.split()[-1])
    path.write_text("my own slides")
    with pytest.raises(InputError, match="not a figure saved by tokenviz"):
        run(line)
    assert path.read_text() == "my own slides"
    assert run(f"{line} --force").exit_code == run(line).exit_code == 0
    assert path.stat().st_size > 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--figure a.jpg", "must end in"),
        ("--animation a.gif --steps 5-2", "such as 0-20"),
        ("--animation a.gif --steps 0-999999999", "300 steps"),
        ("--step 2", "needs --figure"),
    ],
)
def test_a_mistake_is_refused_before_training(options, message):
    with pytest.raises(InputError, match=message):
        run(f"train a.txt --out new.json {options}")
    assert not Path("new.json").exists()


@pytest.mark.parametrize("options", ["", "--why-not l|ow --figure a.svg"])
def test_a_word_that_would_not_be_drawn_is_refused(options):
    with pytest.raises(InputError, match="--word chooses"):
        run(f"explain run.json low --word low {options}")


@pytest.mark.parametrize(
    "line", ["train a.txt", "encode run.json low", "explain run.json low", "languages run.json"]
)
def test_dark_needs_a_figure(line):
    with pytest.raises(InputError, match="add --figure"):
        run(f"{line} --dark")

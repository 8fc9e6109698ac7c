import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import tokenviz as tv
from tests.real import real
from tokenviz.api.read import TokenizerWarning
from tokenviz.cli.arguments import open_tokenizer

TEXT = "le café, the cat sat on the mat = the end\n" * 3


@pytest.fixture
def run_command(tmp_path):
    (tmp_path / "corpus.txt").write_text(TEXT, encoding="utf-16", newline="\r\n")

    def run(*arguments, status=0, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "tokenviz", *arguments],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **environment},
        )
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run


def test_train_saves_everything_and_encode_reads_it(run_command, tmp_path):
    outputs = ["--out", "run.json", "--html", "r.html", "--tokenizer", "mine", "--csv", "s.csv"]
    report = run_command("train", "corpus.txt", "--vocab-size", "270", *outputs, "--json")
    run = tv.train(TEXT, vocab_size=270)
    assert json.loads(report)["corpus_tokens"] == run.corpus_tokens[-1]
    assert tv.load_run(tmp_path / "run.json") == run
    assert len(pd.read_csv(tmp_path / "s.csv")) == run.steps
    assert "Training step" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (tmp_path / "mine").is_file()  # not a folder, whatever its name
    encoded = run_command("encode", "mine", "--json", stdin="the cat")
    assert json.loads(encoded)["ids"] == run.tokenizer.encode("the cat").ids
    early = run_command("encode", "run.json", "the cat", "--step", "2")
    assert early.splitlines()[0].split() == run.at(2).encode("the cat").labels


def test_a_run_without_its_last_steps_comes_with_a_warning(tmp_path, capsys):
    path = tmp_path / "run.json"
    tv.train(TEXT, merges=8).save(path)
    assert not open_tokenizer(str(path)).notes
    document = json.loads(path.read_bytes())
    del document["events"][3:]
    path.write_text(json.dumps(document), encoding="utf-8")
    with pytest.warns(TokenizerWarning, match="tokenizer after step 3, and not the finished one"):
        assert tv.load_run(path).steps == 3
    open_tokenizer(str(path))
    assert capsys.readouterr().err.count("The saved run is incomplete") == 1


def test_a_users_text_stays_text(run_command):
    run_command("train", "corpus.txt", "--algorithm", "unigram", "--out", "run.json")
    for command in ("encode", "explain"):
        output = run_command(command, "run.json", "\x1b[31m[bold]x\x07")
        assert "\x1b" not in output and "\x07" not in output
    assert "\x1b" not in run_command("train", "\x1b[2J[/x].txt", status=2)
    assert "xb7" in run_command("encode", "run.json", "the", PYTHONIOENCODING="ascii")


def test_explain_answers_why_not(run_command):
    real("gpt2")
    answer = json.loads(
        run_command("explain", "gpt2", "unhappiness", "--why-not", "un|happiness", "--json")
    )
    assert answer["labels"] == ["un", "h", "appiness"]
    assert answer["why_not"]["reason"] == "not_in_vocabulary"
    assert answer["why_not"]["remedies"][0]["change"].startswith("Add the merge “h” + “appiness”")
    told = run_command("explain", "gpt2", " the", "--why-not", "·t|he", "--corpus", "corpus.txt")
    assert "Remove the merge “·t” + “he”" in told and "Measured on corpus.txt" in told


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "missing.txt"], "missing.txt"),
        (["train", "corpus.txt", "--vocab-size", "3"], "smallest that works here is 256"),
        (["train", "corpus.txt", "--out", "corpus.txt"], "would overwrite"),
        (["train", "corpus.txt", "--out", "no/run.json"], "folder"),
        (["train", "corpus.txt", "--out", "x" * 300], "Can't save"),
        (["train", "corpus.txt", "--algorithm", "bep"], "bpe, unigram, wordpiece"),
        (["encode", "corpus.txt", "a"], "corpus.txt"),
        (["encode", "gpt2", "a", "--step", "1"], "needs a saved run"),
    ],
)
def test_a_mistake_gets_one_sentence_and_status_2(run_command, arguments, message):
    error = run_command(*arguments, status=2)
    assert message in error and error.count("\n") == 1


def test_fetch_says_what_is_ready_and_what_is_not(run_command, tmp_path):
    pytest.importorskip("mistral_common")
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    assert run_command("fetch", "tekken", **offline) == "tekken: ready\n"
    assert "could not be downloaded: gpt2." in run_command(
        "fetch", "gpt2", "tekken", status=2, **offline
    )


def test_a_run_with_sorted_keys_is_a_run_and_is_not_overwritten(run_command, tmp_path):
    run, path = tv.train(TEXT, merges=9), tmp_path / "run.json"
    run.save(path)
    text = json.dumps(json.loads(path.read_bytes()), sort_keys=True, indent=1)
    path.write_text(text, encoding="utf-16")
    assert "overwrite" in run_command("explain", "run.json", "a", "--html", "run.json", status=2)
    encoded = run_command("encode", "run.json", "the cat", "--step", "4", "--json")
    assert json.loads(encoded)["ids"] == run.at(4).encode("the cat").ids


def test_one_output_that_fails_does_not_cost_the_others(run_command, tmp_path):
    unwritable = ["--pre-tokenizer", "metaspace", "--end-of-word", "--tokenizer", "t.json"]
    error = run_command("train", "corpus.txt", *unwritable, "--out", "run.json", status=2)
    assert "Saved only run.json." in error and tv.load_run(tmp_path / "run.json").steps


def test_word_counts_may_come_from_a_pipe(run_command):
    report = run_command("train", "-", "--counts", "--json", stdin="hug,10\npug,5\n")
    assert json.loads(report)["corpus_tokens_before"] == 45

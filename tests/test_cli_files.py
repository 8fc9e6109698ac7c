"""What the command line reads, and what it refuses to overwrite."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from typer.testing import CliRunner

import tokenviz as tv
from tokenviz.cli import command, main
from tokenviz.core.errors import InputError
from tokenviz.views.spreadsheet import to_csv

CASES = Path(__file__).parent / "cases" / "files"
TRAIN = ("train", "a.txt")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("the otter ate")
    Path("b.txt").write_text("the trout")
    Path("b.csv").write_text("step,notes\n1,mine\n")
    Path("c.csv").write_text("step,token,notes\n1,th,mine\n")
    Path("d.csv").write_text("tokenizer,premium,notes\ngpt2,2,mine\n")
    Path("e.csv").write_text("word,tokenizer,notes\nthe,gpt2,mine\n")
    tv.train("ab", merges=1).at(0).save("bytes.json")


def run(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def trained(*arguments):
    result = run("train", *arguments, "--out", "run.json")
    return tv.load_run("run.json"), result.stderr


def test_a_dataset_says_which_field_was_read():
    cats = CASES / "06-jsonl-corpus" / "cats.jsonl"
    result, notes = trained(cats, "--base", "chars", "--merges", "3")
    assert list(result.to_frame().token)[:2] == ["小猫", "小猫在"]
    assert notes == "Read the field 'text' of 'cats.jsonl'.\n"
    assert trained(cats, "--raw")[0] == tv.train(cats.read_text())


def test_an_unclear_field_names_the_flag():
    Path("qa.jsonl").write_text('{"q": "Who naps", "a": "The cat"}')
    with pytest.raises(InputError, match=r"'q' and 'a'\. Use --field NAME[^=]*$"):
        trained("qa.jsonl")
    assert list(trained("qa.jsonl", "--field", "a")[0].words) == ["The", " cat"]


def test_the_output_of_uniq_c():
    result, notes = trained(CASES / "17-uniq-c" / "counts.txt", "--counts")
    assert result.words == {"otter": 3, "stone": 2}
    assert "Skipped row 1 of 'counts.txt'" in notes


def test_the_end_of_word_symbol_can_be_attached():
    Path("c.txt").write_text("ate ate ate the the toe")
    options = "--base", "chars", "--pre-tokenizer", "whitespace", "--tie-break", "greatest_pair"
    result, _ = trained("c.txt", "--attach-end-of-word", "--merges", "2", *options)
    assert list(result.to_frame().token) == ["te</w>", "ate</w>"]


def test_english_is_the_reference_and_columns_can_be_chosen():
    Path("t.csv").write_text("ID,Description,th-TH,en-US\nhi,A wave,ดีดี,Hi you\n", encoding="utf-8")

    def premiums(*flags):
        rows = json.loads(run("languages", "bytes.json", "-f", "t.csv", "--json", *flags).stdout)
        return {row["language"]: row["tokens"] for row in rows}, [row["premium"] for row in rows]

    assert premiums() == ({"th-TH": 12, "en-US": 6}, [2, 1])
    assert premiums("--no-header", "--column", "1", "--column", "2")[0] == {
        "Column 1": 4,
        "Column 2": 17,
    }


@pytest.mark.parametrize(
    ("arguments", "precious"),
    [
        *(((*TRAIN, flag), "b.txt") for flag in ("--out", "--html", "--tokenizer")),
        ((*TRAIN, "--out"), "bytes.json"),
        ((*TRAIN, "--csv"), "b.csv"),
        ((*TRAIN, "--algorithm", "unigram", "--csv"), "b.csv"),
        (("languages", "bytes.json", "-l", "spa", "--csv"), "b.csv"),
        (("explain", "bytes.json", "hi", "--html"), "b.txt"),
        ((*TRAIN, "--algorithm", "wordpiece", "--csv"), "c.csv"),
        (("languages", "bytes.json", "-l", "spa", "--price", "2", "--csv"), "d.csv"),
        (("survey", "a.txt", "bytes.json", "--csv"), "e.csv"),
    ],
)
def test_only_a_file_of_the_same_kind_is_overwritten(arguments, precious):
    before = Path(precious).read_bytes()
    with pytest.raises(InputError, match=r"already exists.*--force"):
        run(*arguments, precious)
    assert Path(precious).read_bytes() == before
    run(*arguments, precious, "--force")
    assert Path(precious).read_bytes() != before
    assert run(*arguments, precious).exit_code == 0


def test_an_empty_file_is_overwritten_but_not_a_read_only_one():
    Path("run.json").touch()
    run(*TRAIN, "--out", "run.json")
    Path("run.json").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        run("train", "b.txt", "--out", "run.json")
    assert " otter" in tv.load_run("run.json").words


@pytest.mark.parametrize(("source", "output"), [("a.txt", "link"), (".", "b.txt")])
def test_an_input_is_not_overwritten_even_with_force(source, output):
    os.link("a.txt", "link")
    with pytest.raises(InputError, match="also an input"):
        run("train", source, "--out", output, "--force")


def test_outputs_are_checked_before_the_corpus_is_read(monkeypatch):
    def refuse(**options):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    with pytest.raises(InputError, match=r"Can't save to run\.json: permission denied"):
        run("train", "missing.txt", "--out", "run.json")


def in_shell(*arguments, **streams):
    line = [sys.executable, "-m", "tokenviz", *arguments]
    done = subprocess.run(line, stderr=subprocess.PIPE, encoding="utf-8", **streams)
    assert done.returncode == 2 and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def test_standard_input_is_not_overwritten():
    with Path("a.txt").open() as corpus:
        assert "also an input" in in_shell("train", "-", "--out", "a.txt", "--force", stdin=corpus)
    assert Path("a.txt").read_text() == "the otter ate"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_full_disk_on_standard_output(flags):
    with Path("/dev/full").open("w") as full:
        assert "no space left" in in_shell(*TRAIN, *flags, stdout=full)


def test_control_characters_stay_out_of_a_csv():
    text = to_csv(pd.DataFrame({"a\x1b": ["\0=1", "x\u202ey\r"]})).decode("utf-8-sig")
    assert all(line.isprintable() for line in text.splitlines())
    assert "a⟨U+001B⟩" in text


def test_force_replaces_a_read_only_file_for_that_command_alone():
    Path("run.json").touch(0o444)
    run(*TRAIN, "--out", "run.json", "--force")
    saved = tv.load_run("run.json")
    with pytest.raises(InputError, match="read-only"):
        saved.save("run.json")


def test_the_starting_tokenizers_folder_is_an_input():
    Path("model").mkdir()
    Path("bytes.json").rename("model/tokenizer.json")
    with pytest.raises(InputError, match="also an input"):
        run(*TRAIN, "--start", "model", "--tokenizer", "model/tokenizer.json")


def test_a_flag_that_does_nothing_is_reported():
    assert "--sample is not used" in run(*TRAIN, "--sample", "otter").stderr
    with pytest.raises(InputError, match="can't save a file"):
        run("languages", "--search", "Thai", "--csv", "found.csv")


def test_a_command_without_the_encoding_flag_does_not_suggest_it():
    result = CliRunner().invoke(command, ["decode", "bytes.json"], "71 72".encode("utf-16-le"))
    assert result.stdout == "hi\n"
    assert "save it as UTF-8" in result.stderr and "--encoding" not in result.stderr


def test_each_file_is_a_document():
    expected = tv.train(["the otter ate", "the trout"]).words
    assert trained("a.txt", "b.txt")[0].words == expected and "\n" not in expected


def test_on_windows_only_file_names_are_expanded(monkeypatch, capsys):
    def main_on_windows(*arguments):
        monkeypatch.setattr(sys, "argv", ["tokenviz", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        assert not stop.value.code
        return json.loads(capsys.readouterr().out)

    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for text in ("*", "~", "$HOME"):
        ids = main_on_windows("encode", "bytes.json", text, "--json")["ids"]
        assert tv.load("bytes.json").decode(ids) == text
    main_on_windows("train", "*.txt", "--out", "all.json", "--json")
    assert tv.load_run("all.json").words == trained("a.txt", "b.txt")[0].words

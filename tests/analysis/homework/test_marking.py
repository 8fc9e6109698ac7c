"""`tokenviz check` on a folder of submissions."""

import csv
import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tokenviz.analysis.homework import Assignment
from tokenviz.cli import command
from tokenviz.core.errors import InputError
from tokenviz.textbook import bpe

TEXT = "ab " * 9 + "cd " * 7 + "ef " * 5 + "gh " * 3
WORDS = ["--pre-tokenizer", "whitespace", "--vocab-size", "261"]
RIGHT = "a b\nc d\ne f\ng h\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(TEXT)
    Path("class").mkdir()
    Path("class/right.txt").write_text(RIGHT)


def check(*arguments, corpus="corpus.txt"):
    arguments = ["check", corpus, "class", *WORDS, *arguments]
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def saved():
    with Path("marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


def test_each_submission_gets_a_row_whatever_the_others_hold():
    Path("class/nested").mkdir()
    for name, data in {
        "=1+1.txt": b"c d\na b\ne f\ng h\n",
        "a pickle.pkl": b"\x80\x04\x95\x00",
        "cut short.json": b'[["a", "b"], ["c"',
        "empty.txt": b"",
        "long.txt": b"a b\nc d\ne f\ng h\nab cd\nef gh\n",
        "nested/merges.json": b"[[97, 98], [97, 98], [97, 98], [97, 98]]",
        "short.txt": b"a b\nc d\n",
        ".DS_Store": b"\0",
    }.items():
        Path("class", name).write_bytes(data)
    done = check("--csv", "marks.csv")
    unreadable = ["unreadable", "", "", "", ""]
    assert {name: row[:-1] for name, row in saved().items()} == {
        "submission": ["result", "merges", "right_merges", "first_wrong_step", "cause"],
        "'=1+1.txt": ["differs", "4", "3", "1", "merge_order"],
        "a pickle.pkl": unreadable,
        "cut short.json": unreadable,
        "empty.txt": unreadable,
        "long.txt": ["differs", "6", "4", "5", "too_many_merges"],
        "nested/merges.json": ["differs", "4", "1", "2", "merge_step"],
        "right.txt": ["matches", "4", "4", "", ""],
        "short.txt": ["differs", "2", "2", "3", "too_few_merges"],
    }
    assert "never applied" in saved()["nested/merges.json"][-1]
    assert done.exit_code == 1 and "a pickle.pkl: " in done.stdout


def test_the_corpus_is_no_submission():
    Path("corpus.txt").rename("class/corpus.txt")
    done = check("--json", corpus="class/corpus.txt")
    assert [row["submission"] for row in json.loads(done.stdout)] == ["right.txt"]
    assert done.exit_code == 0


@pytest.mark.parametrize("name", ["corpus.txt", "class/right.txt", "grades.csv", "marks.csv"])
def test_only_our_own_table_is_replaced(name):
    Path("grades.csv").write_text("submission,result\nright.txt,A\n")
    assert check("--csv", "marks.csv").exit_code == check("--csv", "marks.csv").exit_code == 0
    Path("marks.csv").write_bytes(Path("marks.csv").read_bytes().replace(b"\n", b',"grade"\n'))
    before = Path(name).read_bytes()
    with pytest.raises(InputError, match="another name"):
        check("--csv", name)
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("seed", range(20))
def test_each_merge_is_judged_after_the_students_own_earlier_merges(seed):
    rng = random.Random(seed)
    counts = {"".join(rng.choices("abc", k=7)): rng.randint(1, 5) for _ in range(8)}
    words, merges, right = {tuple(word): n for word, n in counts.items()}, [], 0
    for _ in range(10):
        pairs = bpe.count_pairs(words)
        best = max(pairs, key=lambda pair: (pairs[pair], pair))
        merges.append(best if rng.random() < 0.7 else rng.choice(list(pairs)))
        right += merges[-1] == best
        words = {bpe.merge(word, merges[-1]): n for word, n in words.items()}
    assignment = Assignment(counts)
    assert assignment.right_merges(assignment.compare(merges)) == right

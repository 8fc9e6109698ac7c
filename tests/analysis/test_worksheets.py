"""Worksheets and their keys, against the textbook trainers. WORKSHEET_SEEDS=500 runs more seeds."""

import csv
import hashlib
import json
import os
import re
import subprocess
import zipfile
from collections import Counter
from itertools import islice
from math import exp

import pytest
from typer.testing import CliRunner

import tokenviz as tv
from tokenviz.analysis.worksheets.classes import class_sheets, read_class
from tokenviz.analysis.worksheets.marking import mistakes, read_answers
from tokenviz.cli import command
from tokenviz.textbook import bpe, unigram, wordpiece

ALGORITHMS = "bpe", "wordpiece", "unigram"
SEEDS = range(int(os.environ.get("WORKSHEET_SEEDS", "20")))


def by_the_textbook(question):
    counts, unseen = question.counts, question.unseen
    if question.algorithm == "bpe":
        merges = bpe.train(counts, 4)
        words = {tuple(word): count for word, count in counts.items()}
        for pair in merges:
            (_, first), (_, second) = bpe.count_pairs(words).most_common(2)
            assert first > second
            words = {bpe.merge(word, pair): count for word, count in words.items()}
        return *merges, bpe.encode(unseen, merges)
    if question.algorithm == "wordpiece":
        merges, words = wordpiece.train(counts, 3, "ratio"), wordpiece.spell(counts)
        for pair in merges:
            (_, first), (_, second) = Counter(wordpiece.score_pairs(words, "ratio")).most_common(2)
            assert first > second
            words = wordpiece.merge(words, pair)
        return *merges, wordpiece.encode(unseen, wordpiece.vocabulary_of(counts, merges))
    scores = unigram.seed_scores(counts, question.pieces)
    losses = sorted(unigram.loss_without(piece, counts, scores) for piece in question.pieces)
    assert 0 < losses[0] < losses[1] - 0.5
    [(removed, _)] = unigram.train(counts, len(scores) - 1, question.pieces)
    left = {piece: score for piece, score in scores.items() if piece != removed}
    return unigram.encode(question.to_split, scores), (removed,), unigram.encode(unseen, left)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_printed_key_has_the_textbooks_answers_and_there_are_no_ties(algorithm):
    for seed in SEEDS:
        sheet = tv.worksheet(algorithm, seed)
        lines = re.findall(r"\*\*Answer:\*\* (.*)", str(sheet.key))
        printed = tuple(tuple(re.findall("`(.*?)`", line)) for line in lines)
        assert printed == sheet.answers == by_the_textbook(sheet.question)
        assert sheet.question.unseen not in sheet.question.counts
        assert max(sheet.question.counts.values()) < 10 and "[UNK]" not in printed[-1]


def test_unigrams_table_gives_the_textbooks_probabilities():
    sheet = tv.worksheet("unigram", 3)
    rows = [
        re.search(rf"\| {name} (.*)", str(sheet).split("count / ")[1])
        for name in ("Piece", "Count")
    ]
    pieces, counts = (re.findall(r"\w+", row[1]) for row in rows)
    total = int(re.search(r"count / (\d+)", str(sheet))[1])
    scores = unigram.seed_scores(sheet.question.counts, sheet.question.pieces)
    given = {piece: int(count) / total for piece, count in zip(pieces, counts, strict=True)}
    assert given == pytest.approx({piece: exp(score) for piece, score in scores.items()})


def test_a_seed_gives_the_same_question_on_every_machine():
    questions = [tv.worksheet(name, seed).question for name in ALGORITHMS for seed in range(5)]
    assert hashlib.sha256(repr(questions).encode()).hexdigest()[:12] == "79b767cd98f8"


def test_any_80_consecutive_seeds_have_76_different_lists_of_merges():
    merges = [tv.worksheet("bpe", seed).answers[:-1] for seed in range(160)]
    assert min(len(set(merges[first : first + 80])) for first in range(81)) >= 76
    assert len({sheet.answers for sheet in islice(class_sheets("bpe", 1), 80)}) == 80


@pytest.mark.parametrize("arguments", [("bep", 0), ([], 0), ("bpe", "7"), ("bpe", 1.5)])
def test_bad_arguments_are_named(arguments):
    with pytest.raises(tv.TokenvizError, match=r"algorithm must be|seed must be"):
        tv.worksheet(*arguments)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_pandoc_makes_latex_and_word(algorithm, tmp_path):
    key, source = tv.worksheet(algorithm).key, tmp_path / "key.md"
    key.save(source)
    for ending in ("tex", "docx"):
        subprocess.run(["pandoc", source, "-o", tmp_path / f"key.{ending}"], check=True)
    latex, tables = (tmp_path / "key.tex").read_text("utf-8"), key._repr_html_().count("<table>")
    assert latex.count(r"\begin{longtable}") == tables
    assert {character for character in latex if not character.isascii()} <= {"×"}
    with zipfile.ZipFile(tmp_path / "key.docx") as word:
        assert word.read("word/document.xml").count(b"<w:tbl>") == tables


def test_an_edited_sheet_is_never_replaced(tmp_path):
    sheet, file = tv.worksheet(), tmp_path / "sheet.md"
    sheet.save(file)
    sheet.save(file)
    file.write_text(edited := f"{sheet}Due on Monday.", "utf-8")
    with pytest.raises(tv.TokenvizError, match="already exists"):
        sheet.save(file)
    assert file.read_text("utf-8") == edited


def test_one_slip_costs_one_part_even_if_it_leads_to_a_tie():
    for seed in range(10):
        sheet = tv.worksheet("bpe", seed)
        words = {tuple(word): count for word, count in sheet.question.counts.items()}
        merges = []
        for step in range(4):  # the worst pair first, and then the last of the best pairs
            pairs = bpe.count_pairs(words)
            merges.append((max if step else min)(reversed(pairs), key=pairs.get))
            words = {bpe.merge(word, merges[-1]): count for word, count in words.items()}
        answers = [*merges, bpe.encode(sheet.question.unseen, merges)]
        assert list(mistakes(sheet, dict(enumerate(answers, 1)))) == [1]


def test_answers_are_read_in_the_forms_that_students_write():
    text = "Ada, 2026\n# Sheet 07\n1) U + G = ug\n3. ('h', '##ug')\nPart 4: hugs -> hug | s\n"
    assert read_answers(text) == (7, {1: ("u", "g"), 3: ("h", "##ug"), 4: ("hug", "s")})


def cli(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_class_is_set_and_marked(algorithm, tmp_path):
    out, answers = tmp_path / "quiz", tmp_path / "answers"
    made = cli("worksheet", "--students", 2, "--algorithm", algorithm, "--out", out, "--json")
    sheets, seed = read_class(out), json.loads(made.stdout)["seed"]
    assert list(sheets.values()) == list(islice(class_sheets(algorithm, int(seed)), 2))
    assert int(seed) > 2**40
    for file in (out / "sheets").iterdir():
        text = file.read_text("utf-8")
        assert seed not in text and not any(str(one.seed) in text for one in sheets.values())
        assert "Answer:**" not in text and '"tvs-answer"' not in text
    with pytest.raises(tv.TokenvizError, match=r"empty folder\. Choose another --out\.$"):
        cli("worksheet", "--out", out)

    answers.mkdir()
    lines = [f"{n}. {' '.join(a)}" for n, a in enumerate(by_the_textbook(sheets[2].question), 1)]
    for name, text in {
        "a": ["Sheet 2", *lines],
        "b": ["Sheet 2", "1. zz zz", *lines[1:]],
        "c": ["Sheet 1", *lines],
        "d": ["Sheet 3", *lines],
        "e": lines,
    }.items():
        (answers / f"{name}.txt").write_text("\r\n".join(text), "utf-8")
    assert cli("mark", out, answers, "--csv", tmp_path / "marks.csv").exit_code == 1
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [row["result"] for row in rows] == ["matches", *["differs"] * 2, *["unreadable"] * 2]
    assert (rows[1]["right_parts"], rows[1]["first_wrong_part"]) == (str(len(lines) - 1), "1")

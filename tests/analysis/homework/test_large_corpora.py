"""The short cuts for a large corpus change no verdict, and submissions share the work."""

import pytest

import tokenviz as tv
from tests.analysis.homework.students import CORPORA, cs336
from tests.analysis.homework.test_diagnosis import MERGES, PLANTED, SOLUTIONS, STORY
from tokenviz.analysis import homework
from tokenviz.analysis.homework import conventions, experiment, reference, sieve
from tokenviz.core.work import finish


def calls_to(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


@pytest.mark.parametrize(
    "mistake", [*PLANTED, "special deleted", "special unescaped", "special rejoined", "windows"]
)
def test_the_sieve_keeps_every_explanation(mistake, monkeypatch):
    text = STORY + CORPORA["scripts"]
    merges = cs336(text, MERGES, mistake)
    expected = tv.check_merges(text, merges)
    monkeypatch.setattr(sieve, "_SMALL_CORPUS", 0)
    assert tv.check_merges(text, merges) == expected


@pytest.mark.parametrize("like", ["minbpe", "minbpe-basic", "huggingface", "subword-nmt"])
def test_the_sieve_keeps_the_other_conventions(like, monkeypatch):
    monkeypatch.setattr(sieve, "_SMALL_CORPUS", 0)
    assert tv.check_merges(STORY, SOLUTIONS[like](STORY)).valid_as == (like,)


def test_hopeless_experiments_are_not_run(monkeypatch):
    monkeypatch.setattr(sieve, "_SMALL_CORPUS", 0)
    trainings = calls_to(monkeypatch, experiment, "start")
    assert tv.check_merges(STORY, [*cs336(STORY, MERGES), (b"q", b"q")]).cause == "unknown"
    assert len(trainings) <= 2


def test_a_large_text_is_never_trained_on_unsplit(monkeypatch):
    monkeypatch.setattr(sieve, "_SMALL_CORPUS", 0)
    monkeypatch.setattr(sieve, "_LARGEST_UNSPLIT", 0)
    trainings = calls_to(monkeypatch, experiment, "start")
    result = tv.check_merges(STORY, cs336(STORY, MERGES, "no split"))
    assert result.cause == "pre_tokenizer" and "cross the boundaries" in str(result)
    assert "reproduces" not in str(result) and not result.is_valid_bpe
    assert all(method.pipeline.pre_tokenizers for _, method in trainings)


def test_submissions_share_one_training_and_get_their_own_results(monkeypatch):
    lists = [cs336(STORY, 40, *m) for m in ([], ["ids"], [], ["no frequencies"], ["gpt4"])]
    alone = [tv.check_merges(STORY, merges) for merges in lists]
    counts = calls_to(monkeypatch, conventions.Method, "count_words")
    trainings = calls_to(monkeypatch, reference, "start")
    assignment = homework.Assignment(STORY)
    compared = [assignment.compare(merges) for merges in lists]
    assert (len(counts), len(trainings)) == (1, 1)
    assert [result.step for result in compared] == [result.step for result in alone]
    assert [finish(assignment.diagnosing(result)) for result in compared] == alone


def test_the_command_prints_the_first_difference_before_it_looks_for_the_cause(
    monkeypatch, tmp_path, capsys
):
    from tokenviz.cli.check import check

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(homework.assignment, "diagnose", interrupt)
    (tmp_path / "corpus.txt").write_text("low low lower")
    (tmp_path / "merges.txt").write_text("l o\n")
    with pytest.raises(KeyboardInterrupt):
        check(tmp_path / "corpus.txt", tmp_path / "merges.txt")
    assert "at step 1.\nYou merged “l” + “o” instead of" in capsys.readouterr().out

import contextlib
import json
import random
import re

import pytest

import tokenviz as tv
from tokenviz.api.read import parse_run
from tokenviz.core.errors import FormatError
from tokenviz.core.limits import Limit
from tokenviz.training import follow, run_file
from tokenviz.training.run_file import to_json

TEXT = "the cat sat on the mat; the café's cats sat </script> together"
MIX = tv.LanguageMix({"a": TEXT, "b": "ดีมาก ดี"}, held_out={"a": "the hat", "b": "มาก"})
RUNS = {
    "bpe": lambda: tv.train(TEXT, merges=12, special_tokens=["<eos>"], normalize="lowercase"),
    "attached": lambda: tv.train(TEXT, merges=12, base="chars", end_of_word="attached"),
    "superbpe": lambda: tv.train(TEXT, merges=12, superbpe_after=4),
    "parity": lambda: tv.train(MIX, merges=12, parity=True),
    "wordpiece": lambda: tv.train(TEXT, "wordpiece", merges=8),
    "unigram": lambda: tv.train(TEXT, "unigram", vocab_size=28, byte_fallback=False),
    "exact": lambda: tv.train("cat cat bat", "unigram", vocab_size=264, prune="exact"),
}


@pytest.fixture(params=RUNS)
def run(request):
    return RUNS[request.param]()


def test_a_saved_run_opens_equal(run, tmp_path):
    run.save(tmp_path / "run.json")
    loaded = tv.load_run(tmp_path / "run.json")
    assert loaded == run
    assert to_json(loaded) == to_json(run)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_saved_again_by_an_editor_opens(run, encoding):
    text = json.dumps(json.loads(to_json(run)), indent=2).replace("\n", "\r\n")
    assert parse_run(text.encode(encoding)) == run


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:-40], "isn't a whole JSON file"),
        (lambda data: b"Once upon a time", "isn't a saved run"),
        (lambda data: data.replace(b'"version":1', b'"version":4'), "newer tokenviz"),
        (lambda data: b'{"model": {}}', "is a tokenizer"),
        (lambda data: b"[]", "isn't a run"),
        (lambda data: data.replace(b'"token":257', b'"token":999'), "step 1 doesn't follow"),
    ],
)
def test_a_bad_file_is_named(change, message):
    with pytest.raises(tv.TokenvizError, match=message):
        parse_run(change(to_json(RUNS["bpe"]())))


ENDINGS = {
    "by size": lambda: tv.train(TEXT, vocab_size=270),
    "no pairs": lambda: tv.train(TEXT, "wordpiece", merges=500),
    "too rare": lambda: tv.train(TEXT, merges=500, min_frequency=2),
    "superbpe, no pairs": lambda: tv.train(TEXT, merges=500, superbpe_after=400),
    "superbpe, too rare": lambda: tv.train(TEXT, merges=500, superbpe_after=3, min_frequency=2),
    "parity, no pairs": lambda: tv.train(MIX, merges=500, parity=True),
    "parity, too rare": lambda: tv.train(MIX, merges=500, parity=True, min_frequency=2),
    "few pieces": lambda: tv.train(TEXT, "unigram", vocab_size=2000),
    "few repeats, some beaten": lambda: tv.train(
        "".join(random.Random(0).choices("abc", k=250)), "unigram", vocab_size=9000
    ),
    "few repeats": lambda: tv.train(TEXT * 5, "unigram", vocab_size=9000, pre_tokenizer="none"),
}


@pytest.mark.parametrize("name", [*RUNS, *ENDINGS])
def test_a_run_without_its_last_steps_opens_and_says_so(name, tmp_path):
    run = (RUNS | ENDINGS)[name]()
    document = json.loads(to_json(run))
    assert parse_run(json.dumps(document).encode()) == run and run.steps > 1
    while document["events"]:
        document["events"].pop()
        cut = parse_run(json.dumps(document).encode())
        assert cut.events == run.events[: len(document["events"])]
        assert "last steps are missing" in cut.stop_reason
        if cut.steps in (0, 1, run.steps - 1):
            assert parse_run(to_json(cut)) == cut
            assert cut.tokenizer.encode(TEXT).ids == run.at(cut.steps).encode(TEXT).ids
            cut.save_html(tmp_path / "replay.html")


def test_a_run_may_be_larger_than_a_tokenizer_file(tmp_path, monkeypatch):
    monkeypatch.setattr("tokenviz.core.limits.FILE", Limit("a tokenizer file", 1000))
    run, path = RUNS["bpe"](), tmp_path / "run.json"
    run.save(path)
    assert run_file.is_run_file(path) and tv.Run.of(run_file.read(path)) == run
    path.write_bytes(b" " * 2000)
    with pytest.raises(tv.TokenvizError, match="limit for a tokenizer file"):
        run_file.read(path)


def places(node):
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        if isinstance(node[key], list | dict) and len(node[key]) < 200:
            yield from places(node[key])


def test_a_damaged_run_is_refused_or_works(run):
    from tokenviz.views.replay import replay_data

    rng, opened = random.Random(0), 0
    for _ in range(150):
        document = json.loads(to_json(run))
        node, key = rng.choice(list(places(document)))
        node[key] = rng.choice([None, -1, 0, 3, 10**30, 1e300, "", "x", [], {}, True, [1]])
        with contextlib.suppress(tv.TokenvizError):
            damaged = parse_run(json.dumps(document).encode())
            damaged.tokenizer.encode(TEXT).offsets  # noqa: B018
            damaged.to_frame()
            follow.token_counts(damaged, TEXT)
            replay_data(damaged)
            opened += 1
    assert 0 < opened < 150


def test_a_run_too_large_to_open_again_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr("tokenviz.core.limits.RUN_FILE", Limit("a file", 1000))
    with pytest.raises(tv.TokenvizError, match="save its tokenizer"):
        RUNS["bpe"]().save(tmp_path / "run.json")
    assert not list(tmp_path.iterdir())


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    old = RUNS["bpe"]()
    old.save(tmp_path / "run.json")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        RUNS["wordpiece"]().save(tmp_path / "run.json")
    assert [tv.load_run(path) for path in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize("algorithm", ["wordpiece", "unigram"])
def test_a_number_that_would_overflow_is_refused(algorithm):
    options = {"merges": 2} if algorithm == "wordpiece" else {"vocab_size": 264}
    text = to_json(tv.train({"hug": 10, "pug": 5, "hugs": 5}, algorithm, **options)).decode()
    numbers = list(re.compile(r"-?\d+\.\d+(e-?\d+)?").finditer(text, text.index('"scores"')))
    assert numbers
    for number in numbers:
        with pytest.raises(FormatError, match="damaged run"):
            parse_run(f"{text[: number.start()]}-1e308{text[number.end() :]}".encode())

"""The real models, against transformers. One file, so that each model is loaded once."""

import json
import math
import random
from dataclasses import replace
from functools import cache

import msgspec
import numpy as np
import pytest
from typer.testing import CliRunner

import tokenviz as tv
from tests.real import real, real_model
from tokenviz import effects
from tokenviz.cli import command
from tokenviz.effects import loading, record, recorded

pytestmark = pytest.mark.slow

STATES = "The United States of"


@pytest.fixture
def gpt2():
    return real_model("gpt2")


@cache
def reference(name):
    pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    real_model(name)
    folder = loading.fetch(name, download=False)[0].parent
    return transformers.AutoModelForCausalLM.from_pretrained(folder)


def expected_log_probabilities(model, ids):
    torch = pytest.importorskip("torch")
    with torch.no_grad():
        return model(torch.tensor([ids])).logits[0].double().log_softmax(-1).numpy()


@pytest.mark.parametrize("name", ["gpt2", "distilgpt2"])
def test_every_log_probability_equals_that_of_transformers(name):
    model = real_model(name)
    ids = model.tokenizer.encode("The café's 🦦 cost $1,234.50,\n\tand ").ids
    ids += random.Random(0).sample(range(model.rows), 20)
    expected = expected_log_probabilities(reference(name), ids)
    for length in (1, len(ids)):
        assert np.abs(model.after(ids[:length]) - expected[length - 1]).max() < 1e-3
    each = expected[np.arange(len(ids) - 1), ids[1:]]
    assert np.allclose(model.score_ids(ids[:1], ids[1:]), each, atol=1e-3)


def test_next_tokens_and_score_equal_those_of_transformers(gpt2):
    ids = gpt2.tokenizer.encode("Money cannot buy happ").ids
    expected = expected_log_probabilities(reference("gpt2"), ids)
    table = gpt2.next_tokens("Money cannot buy")
    assert list(table.columns) == ["id", "token", "probability"]
    assert table.id.tolist() == np.argsort(-expected[2])[:10].tolist()
    assert np.allclose(table.probability, np.exp(expected[2][table.id]), rtol=1e-3)
    (iness,) = gpt2.tokenizer.encode("iness").ids
    total = expected[2][ids[3]] + expected[3][iness]
    assert gpt2.score("Money cannot buy", [" happ", b"iness"]) == pytest.approx(total, abs=1e-3)


def test_healing_is_the_prediction_without_the_last_token_restricted_to_its_extensions(gpt2):
    plain = gpt2.next_tokens(STATES, k=gpt2.rows)
    allowed = plain[plain.token.str.startswith("·Ame")]
    healed = gpt2.next_tokens(f"{STATES} Ame", k=1000, heal=True)
    assert healed.id.tolist() == allowed.id.tolist()
    assert np.allclose(healed.probability, allowed.probability / allowed.probability.sum())
    assert (healed.token[0], round(healed.probability[0], 3)) == ("·America", 0.998)


def test_an_empty_prompt_is_the_start_token(gpt2):
    assert gpt2.next_tokens("", heal=True).equals(gpt2.next_tokens("<|endoftext|>"))
    assert gpt2.next_tokens("Th", heal=True).token.str.startswith("Th").all()


def test_undertrained_tokens_include_those_that_land_and_bartolo_report(gpt2):
    table = gpt2.undertrained(12).set_index("token")
    assert {"InstoreAndOnline", "rawdownload", "quickShip"} <= set(table.index)
    assert table.distance.is_monotonic_increasing
    assert table.inside["·externalToEVA"] == ["·externalToEVAOnly"]
    # GPT-2's ids 124, 125 and 177 to 187 are the bytes C0, C1 and F5 to FF.
    rows = gpt2.network.embeddings.astype(float)
    mean, row = rows[[124, 125, *range(177, 188)]].mean(axis=0), rows[table.id["quickShip"]]
    distance = 1 - row @ mean / np.linalg.norm(row) / np.linalg.norm(mean)
    assert table.distance["quickShip"] == pytest.approx(distance, abs=1e-5)


def test_the_recorded_results_are_the_real_models(gpt2):
    def assert_close(old, new, where):
        if isinstance(new, dict):
            assert list(old) == list(new), where
            for key in new:
                assert_close(old[key], new[key], f"{where} {key}")
        elif isinstance(new, list):
            for pair in zip(old, new, strict=True):
                assert_close(*pair, where)
        elif isinstance(new, float):
            assert math.isclose(old, new, rel_tol=5e-3), where
        else:
            assert old == new, where

    # Several examples give the network the same ids, and one run of each is enough.
    class Remembering(type(gpt2.network)):
        def logits(self, ids, last):
            return run(tuple(ids), last)

    run = cache(gpt2.network.logits)
    model = replace(gpt2, network=Remembering(**vars(gpt2.network)))
    measured = json.loads(msgspec.json.encode(record.measure(model, real)))
    assert_close(json.loads(recorded.FILE.read_bytes()), measured, "recorded.json")


def test_a_split_that_the_context_would_join_is_flagged(gpt2):
    comparison = effects.compare_splits(gpt2, "Money cannot buy happ", ["iness"])
    assert comparison.crosses_context
    assert "encoded separately" in comparison._repr_html_()


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda model: model.score("a", [" happin"]), "“·happin” isn't a token"),
        (lambda model: model.score("a", " happiness"), "as a list"),
        (lambda model: model.score("a", []), "as a list"),
        (lambda model: model.score("a", [3]), "Each part"),
        (lambda model: model.next_tokens("a", k=0), "at least 1"),
        (lambda model: effects.survey_undertrained(model, 0), "at least 1"),
        (lambda model: model.undertrained(2.5), "whole number"),
        (lambda model: model.next_tokens("a " * 1100), "up to 1,024 tokens"),
        (lambda model: effects.compare_splits(model, "", [b"\xe3"]), "whole characters"),
    ],
)
def test_a_mistake_is_named(gpt2, ask, message):
    with pytest.raises(tv.TokenvizError, match=message):
        ask(gpt2)


def test_a_transformers_model_gives_the_same_table_as_our_own(gpt2):
    wrapped = tv.load_model(reference("gpt2"))
    ours, theirs = gpt2.next_tokens(STATES), wrapped.next_tokens(STATES)
    assert ours.id.tolist() == theirs.id.tolist()
    assert np.allclose(ours.probability, theirs.probability, rtol=1e-3)
    assert wrapped.undertrained(3).token.tolist() == gpt2.undertrained(3).token.tolist()


def small_llama(rows):
    pytest.importorskip("torch").manual_seed(0)
    transformers = pytest.importorskip("transformers")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    config = transformers.LlamaConfig(
        vocab_size=rows, num_attention_heads=2, attention_dropout=0.5, **sizes
    )
    return transformers.LlamaForCausalLM(config)


def test_another_architecture_with_spare_rows_a_start_token_and_dropout():
    tokenizer = real("mistral-v3")
    llama = small_llama(tokenizer.vocab_size + 64).train()
    model = tv.load_model(llama, tokenizer)
    table = model.next_tokens("Hello big", k=10**6)
    assert llama.training
    ids = [1, *tokenizer.encode("Hello big").ids]  # 1 is <s>
    expected = np.exp(expected_log_probabilities(llama.eval(), ids)[-1])
    assert len(table) == tokenizer.vocab_size
    assert np.allclose(table.probability, expected[table.id], rtol=1e-4, atol=0)
    comparison = effects.compare_splits(model, "Hello", [" b", "ig"])
    assert [piece.label for piece in comparison.usual.pieces] == ["·big"]
    assert "The text is the same" in comparison._repr_html_()
    # Encoded alone, the end of a word gets a space in front.
    assert "spell the same text" in effects.compare_splits(model, "Hello b", ["ig"])._repr_html_()


def test_a_transformers_tokenizer_is_accepted_and_the_wrong_one_is_named():
    llama = small_llama(1000)
    transformers = pytest.importorskip("transformers")
    real_model("gpt2")
    folder = loading.fetch("gpt2", download=False)[0].parent
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    model = tv.load_model(llama, tokenizer)
    assert len(model.next_tokens("in the")) == 10
    with pytest.raises(tv.TokenvizError, match="only 1,000 tokens"):
        model.next_tokens(" strawberry")
    with pytest.raises(tv.TokenvizError, match="pass its tokenizer"):
        tv.load_model(llama)
    with pytest.raises(tv.TokenvizError, match="LlamaModel is not one"):
        tv.load_model(llama.model, tokenizer)


def test_the_predict_command(gpt2, monkeypatch):
    monkeypatch.setattr(loading, "load_model", lambda name, download: gpt2)

    def output(*arguments):
        return CliRunner().invoke(command, ["predict", *arguments], catch_exceptions=False).stdout

    lines = output(STATES, "-k", "2").splitlines()
    assert lines[0] == "GPT-2 is given: The | ·United | ·States | ·of"
    assert (len(lines), lines[2].split()) == (4, ["2253", "·America", "0.966"])
    healed = json.loads(output(f"{STATES} Ame", "--heal", "--json"))
    assert (len(healed["ids"]), healed["next"][0]["token"]) == (4, "·America")
    scores = output("Money cannot buy", "--split", " happiness", "--split", "·happ|iness")
    assert [line.split()[-1] for line in scores.splitlines()[1:]] == ["−8.58", "−22.12"]

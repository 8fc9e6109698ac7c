"""Continued training, against a brute-force version and against `tokenizers`."""

import json
import pickle
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import pytest
import tokenizers

import tokenviz as tv
from tests.real import real
from tokenviz.analysis.vocabulary.size import hold_out
from tokenviz.api.read import parse_run
from tokenviz.cli.train import train as train_command
from tokenviz.core.errors import FormatError, InputError
from tokenviz.core.tokens import Kind, Piece
from tokenviz.corpora import udhr
from tokenviz.formats.huggingface import export
from tokenviz.models.bpe import BPE
from tokenviz.models.encoder import Encoder
from tokenviz.text.normalizers import Normalizer
from tokenviz.text.pipeline import Pipeline
from tokenviz.text.pre_tokenizers import WHITESPACE, PreTokenizer
from tokenviz.training import follow, run_file
from tokenviz.training.events import StopReason
from tokenviz.training.run_file import inherited
from tokenviz.views.replay import pair_data, replay_data, step_sentence

MIXED = "Hello, wörld!\n  สวัสดีครับ ทุกคน <|endoftext|> नमस्ते दुनिया ሰው ሁሉ 😀 [REFERENCE_DOC_0]x\x04"


def texts(language):
    return tuple("\n".join(part) for part in udhr.split_articles(language))


@cache
def continued(name, language, merges=300):
    return tv.train(texts(language)[0], merges=merges, start=real(name))


def brute_force(start, words, merges):
    """Encode the whole corpus again with the merges so far, count its pairs, and add the best."""
    model, learned = start.model, []
    for _ in range(merges):
        counts = Counter()
        for word, times in words.items():
            for pair in pairwise(cut[0] for cut in model.split(word)):
                counts[pair] += times
        made = {pair: model.pieces[pair[0]].joined(model.pieces[pair[1]]) for pair in counts}
        allowed = [pair for pair in counts if made[pair] not in model.pieces]
        if not allowed:
            break
        best = min(allowed, key=lambda pair: (-counts[pair], pair))
        learned.append((*best, counts[best]))
        rule = 1000 + len(learned), len(model.pieces)
        pieces = (*model.pieces, made[best])
        model = replace(model, pieces=pieces, merges={**model.merges, best: rule})
    return learned, model


def random_start(rng):
    """Merges in a random order, so that some tokens can never be made."""
    pieces, merges = [Piece(letter) for letter in (b"a", b"b", b"c")], []
    for _ in range(rng.randrange(12)):
        left, right = rng.choices(range(len(pieces)), k=2)
        if (piece := pieces[left].joined(pieces[right])) not in pieces:
            pieces.append(piece)
        merges.append(((left, right), pieces.index(piece)))
    rng.shuffle(merges)
    rules = {pair: (rank, token) for rank, (pair, token) in enumerate(merges)}
    model = BPE(tuple(pieces), rules, base="chars", whole_word_first=rng.random() < 0.3)
    return Encoder(model, Pipeline(pre_tokenizers=(WHITESPACE,)))


@pytest.mark.parametrize("seed", range(150))
def test_it_equals_a_brute_force_version(seed):
    rng = random.Random(seed)
    start = random_start(rng)
    words = {"".join(rng.choices("aabc", k=rng.randint(1, 9))): rng.randint(1, 4) for _ in range(9)}
    run = tv.train(words, merges=25, start=start)
    learned, model = brute_force(start, words, 25)
    assert [event.winner[:3] for event in run.events] == learned
    assert run.tokenizer.pieces == model.pieces
    text = " ".join(word for word, times in words.items() for _ in range(times))
    lengths = [len(run.at(step).encode(text)) for step in range(run.steps + 1)]
    assert list(run.corpus_tokens) == lengths == follow.token_counts(run, text)
    assert parse_run(run_file.to_json(run)) == run


def test_stopping_and_continuing_is_the_same_as_training_once():
    text = texts("eng")[0]
    first = tv.train(text, merges=100).tokenizer
    assert tv.train(text, merges=150, start=first).events == tv.train(text, merges=250).events[100:]


CASES = [("gpt2", "tha2"), ("smollm2", "hin"), ("mistral-v3", "amh")]


@pytest.mark.parametrize(("name", "language"), CASES)
def test_a_real_tokenizer_keeps_its_ids_and_gains(name, language):
    start, run = real(name), continued(name, language)
    new, (seen, held_out), english = run.tokenizer, texts(language), texts("eng")[1]
    assert new.pieces[: start.vocab_size] == start.pieces and new.pipeline == start.pipeline
    assert new.vocab_size == run.vocab_sizes[0] + run.steps
    assert new.encode(english).ids == start.encode(english).ids
    assert len(new.encode(held_out)) < 0.8 * len(start.encode(held_out))
    assert len(new.encode(seen)) == run.corpus_tokens[-1]
    assert new.decode(new.encode(held_out).ids) == start.decode(start.encode(held_out).ids)
    for step, tokens in list(follow.text_history(run, held_out[:40] + " the"))[::12]:
        assert tokens == run.at(step).encode(held_out[:40] + " the").tokens


@pytest.mark.parametrize(("name", "language"), CASES[:2])
def test_the_export_gives_the_same_ids_in_tokenizers(name, language):
    start = real(name).add_tokens(["<new>"])  # an id beyond the model's own entries
    new = tv.train(texts(language)[0], merges=300, start=start).tokenizer
    theirs = tokenizers.Tokenizer.from_str(export.to_json(new).decode())
    text = texts(language)[1] + MIXED + "<new>"
    assert theirs.encode(text, add_special_tokens=False).ids == new.encode(text).ids


def test_a_character_level_start_gains_the_missing_characters_and_exports():
    options = {"base": "chars", "byte_fallback": True, "pre_tokenizer": "metaspace"}
    start = tv.train("the cat sat", merges=5, **options).tokenizer
    run = tv.train("кот кот\nкит", merges=4, start=start)
    assert [piece.label for piece in run.start.pieces[start.vocab_size :]] == list("икот")
    assert "gains 4 characters" in step_sentence(run, 0)
    assert run.tokenizer.encode("\n").tokens[-1].piece.kind is Kind.FALLBACK
    theirs = tokenizers.Tokenizer.from_str(export.to_json(run.tokenizer).decode())
    assert theirs.encode("кот the кит\n").ids == run.tokenizer.encode("кот the кит\n").ids


def test_no_new_token_joins_two_words_of_a_sentencepiece_model():
    run = continued("mistral-v3", "amh")
    assert not any(b" " in run.pieces[i].data.lstrip(b" ") for i in run.made_at)


@pytest.mark.parametrize(("name", "language"), CASES)
def test_a_saved_run_opens_whole(name, language):
    run = continued(name, language)
    data = run_file.to_json(run)
    opened = parse_run(data)
    assert json.loads(data)["version"] == 2 and opened == run
    for part in ("pieces", "pipeline", "template", "decoder", "name", "chat_templates"):
        assert getattr(opened.tokenizer, part) == getattr(run.tokenizer, part)
    assert opened.tokenizer.encode(MIXED).ids == run.tokenizer.encode(MIXED).ids
    assert opened.gain(MIXED) == run.gain(MIXED)


def test_an_ordinary_run_is_still_saved_as_version_1():
    document = json.loads(run_file.to_json(tv.train("hug pug", merges=2)))
    assert document["version"] == 1 and "start" not in document


def test_every_kind_of_rule_can_be_stored():
    def kinds(base):
        own = {kind for kind in base.__subclasses__() if kind.__module__.startswith("tokenviz")}
        return own.union(*map(kinds, own))

    public = {k for k in kinds(Normalizer) | kinds(PreTokenizer) if k.__name__[0] != "_"}
    assert public == {*inherited.NORMALIZERS, *inherited.PRE_TOKENIZERS}


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file["start"]["merges"].append([0, 9999, 7, 1]),
        lambda file: file["start"].update(size=9999),
        lambda file: file["start"]["pre_tokenizers"][0][1].update(pattern="("),
        lambda file: file["start"]["normalizers"].append(["Shout", {}]),
        lambda file: file.pop("start"),
    ],
)
def test_a_damaged_run_is_refused(damage):
    run = tv.train("pun bun pun", merges=50, start=tv.train("hug hugs", merges=3).tokenizer)
    assert run.stop_reason is StopReason.NO_PAIRS
    file = json.loads(run_file.to_json(run))
    damage(file)
    with pytest.raises(FormatError, match="damaged run"):
        parse_run(json.dumps(file).encode())


def test_a_run_without_its_last_step_says_so():
    run = tv.train("pun bun pun", merges=50, start=tv.train("hug hugs", merges=3).tokenizer)
    file = json.loads(run_file.to_json(run))
    file["events"].pop()
    assert parse_run(json.dumps(file).encode()).stop_reason is StopReason.INCOMPLETE


def test_a_run_can_be_sent_to_another_process():
    run = continued("gpt2", "tha2")
    assert pickle.loads(pickle.dumps(replace(run))).gain(MIXED) == run.gain(MIXED)


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        ({"algorithm": "unigram"}, {}, "can't be continued. It is Unigram"),
        ({"algorithm": "wordpiece"}, {}, "can't be continued. It is WordPiece"),
        ({"end_of_word": True}, {}, "marks the end of a word"),
        ({}, {"algorithm": "unigram"}, "Only BPE can continue"),
        ({}, {"pre_tokenizer": "gpt2"}, "pre_tokenizer can't be set when continuing"),
        ({}, {"superbpe_after": 0}, "superbpe_after can't be set"),
        ({}, {"vocab_size": 100}, "includes the 2.. tokens that this training starts with"),
        ({}, {"vocab_size": 900, "merges": 3}, "not both"),
        ({}, {"vocab_size": 900_000}, "limit"),
    ],
)
def test_what_cannot_be_continued_is_refused(start, options, message):
    tokenizer = tv.train("hug pug hugs", vocab_size=300, **start).tokenizer
    with pytest.raises(tv.TokenvizError, match=message):
        tv.train("pun bun", start=tokenizer, **options)


def test_a_name_is_not_a_tokenizer():
    with pytest.raises(InputError, match=r'tv.load\("gpt2"\)'):
        tv.train("pun bun", start="gpt2")


def test_the_gain_is_measured_and_the_pattern_is_blamed_only_when_it_limits():
    gpt2, run, held_out = real("gpt2"), continued("gpt2", "hin"), texts("hin")[1]
    gain = run.gain(held_out)
    theirs = tokenizers.Tokenizer.from_str(export.to_json(gpt2).decode())
    assert gain.before == len(theirs.encode(held_out).ids)
    assert gain.floor == len(theirs.pre_tokenizer.pre_tokenize_str(held_out)) <= gain.after
    theirs.add_tokens(list(gain.added_words))
    assert gain.with_add_tokens == len(theirs.encode(held_out).ids)
    assert len(gain.added_words) == gain.new_entries == run.steps
    assert "The pattern of GPT-2 limits the gain" in str(gain)
    assert f"{gain.floor:,} pre-tokens" in gain._repr_html_()
    assert "limits" not in str(continued("gpt2", "rus").gain(texts("rus")[1]))
    with pytest.raises(InputError, match="start="):
        tv.train("hug", merges=1).gain("hug")


def test_why_tells_the_history_of_new_tokens_and_invents_none_for_old_ones():
    run = tv.train({" tokenviz": 7, " analyzes": 1}, merges=2, start=real("gpt2"))
    story = str(run.tokenizer.explain(" tokenviz"))
    assert "This is how GPT-2 splits it" in story and "from step 2" in story
    assert "was seen 7 times" in story and "rank 50,001" in story
    verdict = str(run.tokenizer.why_not([" analyze", "s"]))
    assert "came with GPT-2" in verdict and "step" not in verdict


def test_the_replay_leaves_out_most_of_the_starting_vocabulary():
    run = continued("gpt2", "tha2")
    assert len(replay_data(run)) < 150_000
    assert len(pair_data(run, tv.train(texts("tha2")[0], merges=300))) < 250_000


def test_the_command_line_continues_a_saved_run(tmp_path, capsys):
    first, corpus, out = (tmp_path / name for name in ("first.json", "corpus.txt", "out.json"))
    tv.train("hug hugs", merges=3).save(first)
    corpus.write_text("".join(f"pun pun pug {n}\n" for n in range(80)))
    train_command([corpus], start=str(first), merges=2, out=out)
    assert "from add_tokens instead" in " ".join(capsys.readouterr().out.split())
    assert tv.load_run(out).vocab_sizes == (259, 260, 261)
    with pytest.raises(InputError):  # the start is an input, so it is never overwritten
        train_command([corpus], start=str(first), merges=2, out=first)
    assert tv.load_run(first).steps == 3


def test_the_default_gain_is_that_of_a_training_without_the_measured_lines():
    corpus = "\n".join(udhr.articles("tha2"))
    rest, held_out = hold_out(corpus)
    run, fair = (tv.train(text, merges=200, start=real("gpt2")) for text in (corpus, rest))
    gain = parse_run(run_file.to_json(run)).gain()
    assert gain.after < gain.with_add_tokens
    assert run.gain(corpus).after > run.gain(corpus).with_add_tokens  # the wrong lesson
    expected = fair.gain(held_out)
    assert (gain.before, gain.after) == (expected.before, expected.after)
    assert gain.with_add_tokens == expected.with_add_tokens
    assert "a second training" in str(gain)
    with pytest.raises(InputError, match="no text to hold out"):
        tv.train("hug", merges=1, start=real("gpt2")).gain()

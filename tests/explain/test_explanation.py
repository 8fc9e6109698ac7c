import math

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.cases import TEXTS
from tests.explain.subjects import (
    REAL,
    TRAINED,
    every_split,
    hug_bpe,
    hug_unigram,
    labels,
    subject,
)
from tokenviz.core.tokens import Piece
from tokenviz.explain.evidence import GreedyMatch, MergeTree
from tokenviz.explain.neighbours import FAMOUS_CASES, neighbours, rival_split
from tokenviz.models.bpe import BPE


def only_word(tokenizer, text):
    explanation = tokenizer.explain(text)
    (word,) = explanation.words
    return explanation.evidence(word)


def replayed(evidence):
    """The ids that the evidence leads to, without looking at its `result`."""
    if isinstance(evidence, MergeTree):
        if evidence.looked_up:
            return [evidence.model.ids[Piece(evidence.data)]]
        return [symbol.id for symbol in evidence.after(len(evidence.merges))]
    if isinstance(evidence, GreedyMatch):
        found = [search.found for search in evidence.searches]
        return [s.id for s in found] if found and all(found) else [evidence.model.unknown_id]
    return [symbol.id for symbol in evidence.best.symbols]


def check(tokenizer, text, **switches):
    explanation, encoding = tokenizer.explain(text, **switches), tokenizer.encode(text, **switches)
    assert explanation.ids == encoding.ids
    assert explanation.tokens == encoding.tokens
    ids = [i for word in explanation.words for i in replayed(explanation.evidence(word))]
    not_from_words = {token.id for token in tokenizer.pipeline.added_tokens}
    not_from_words.update(tokenizer.template.before, tokenizer.template.after)
    assert [i for i in ids if i not in not_from_words] == [
        i for i in encoding.ids if i not in not_from_words
    ]
    return explanation


@pytest.mark.parametrize("name", [*REAL, *TRAINED])
def test_the_evidence_leads_to_the_ids_on_the_cases(name):
    for text in [*TEXTS, *(case.text for case in FAMOUS_CASES)]:
        check(subject(name), text, match_special_tokens=False)
        story = str(check(subject(name), text, add_special_tokens=True))
        assert not regex.search(r"[\p{C}\ufffd]", story.replace("\n", ""))


@pytest.fixture(scope="module")
def flores(data_dir):
    files = sorted((data_dir / "flores" / "dev").iterdir())
    assert len(files) == 32
    return [line for path in files for line in path.read_text("utf-8").split("\n")[:100]]


@pytest.mark.parametrize("name", REAL)
def test_ids_equal_encodes_in_every_language(name, flores):
    tokenizer = subject(name)
    for line in flores:
        assert tokenizer.explain(line).ids == tokenizer.encode(line).ids
    for line in flores[::100]:
        check(tokenizer, line)


@pytest.mark.parametrize("name", [*REAL, *TRAINED])
@settings(max_examples=40)
@given(st.lists(st.text(max_size=6) | st.sampled_from([" ", "the", "[SEP]", "</s>", "é", "▁"])))
def test_the_evidence_leads_to_the_ids_on_any_text(name, parts):
    assert str(check(subject(name), "".join(parts)))


def test_the_merge_tree_has_the_files_ranks_and_the_pairs_that_competed():
    tree = only_word(subject("gpt2"), "unhappiness")
    assert labels(tree.result) == ["un", "h", "appiness"]
    # GPT-2's first 256 ids are bytes, and each merge makes the next id.
    assert [merge.rank for merge in tree.merges] == [m.joined.id - 256 for m in tree.merges]
    assert [tree.candidates(i)[0] for i in range(8)] == list(tree.merges)
    assert labels(pair.joined for pair in tree.candidates(0)[:3]) == ["in", "es", "pp"]
    assert tree.candidates(8) == []


def test_a_whole_word_look_up_is_not_told_as_merges():
    story = str(subject("tekken").explain(" happiness"))
    assert "looked up whole and no merge runs" in story
    assert "rank" not in story


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        ("gpt2", "position in the file's list of merges"),
        ("tekken", "has the rank of the token that it makes"),
        ("mistral-v3", "ranked by the score of the token"),
        ("bpe", "rank 0 and was made at step 1"),
    ],
)
def test_a_rank_is_explained_for_each_kind_of_file(name, meaning):
    assert meaning in str(subject(name).explain("bananaband"))


def test_paths_and_shares_match_enumeration():
    tokenizer = subject("t5")
    scores = {
        piece.data: s for piece, s in zip(tokenizer.pieces, tokenizer.model.scores, strict=True)
    }
    spellings = [parts for parts in every_split(b" unhappiness") if scores.keys() >= set(parts)]
    expected = sorted((sum(map(scores.get, parts)) for parts in spellings), reverse=True)
    total = sum(map(math.exp, expected))
    lattice = only_word(tokenizer, "unhappiness")
    paths = lattice.paths(1000)
    assert lattice.path_count == len(paths) == len(expected)
    assert [path.score for path in paths] == pytest.approx(expected)
    assert [path.share for path in paths] == pytest.approx([math.exp(s) / total for s in expected])
    assert lattice.paths(3) == paths[:3]


def test_a_tied_best_path_is_said_to_be_tied():
    assert "is tied for most probable" in str(hug_unigram().at(0).explain("pug"))
    assert "is the most probable" in str(hug_unigram().at(0).explain("hug"))


def test_each_greedy_attempt_is_kept():
    first, second = only_word(subject("bert"), "hugsy").searches
    assert ([miss.label for miss in first.misses], first.found.piece.label) == (["hugsy"], "hugs")
    assert (second.misses, second.found.piece.label) == ((), "##y")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bert", "snow☃man", "No entry fits at “##☃”"),
        ("bert", "a" * 101, "101 characters, and WordPiece gives up on any word of more than 100"),
        ("t5", "a{b", "no entry for “{”, so that text becomes the unknown token"),
        ("mistral-v3", "𓀀", "no entry for “𓀀”, so that text is spelled in bytes"),
        ("smollm2", "a\x04", "no entry for “⟨U+0004⟩”, so that text is dropped"),
    ],
)
def test_lost_text_says_what_caused_it(name, text, cause):
    assert cause in str(subject(name).explain(text))


def test_stages_say_what_they_changed_or_lost():
    stages = subject("bert").explain("Héllo [MASK] 😀!", add_special_tokens=True).stages
    changed = [(stage.name, stage.rewrites) for stage in stages if stage.changed]
    assert changed == [
        ("added tokens", ()),
        ("normalize", (("é", "e", 1),)),
        ("normalize", (("H", "h", 1),)),
        ("pre-tokenize", ((" ", "", 2),)),
        ("pre-tokenize", ()),
        ("model", ()),
        ("template", ()),
    ]
    assert "This text becomes the unknown token: “😀”" in str(stages[-2].sentence)
    assert "“[CLS]” before and “[SEP]” after" in str(stages[-1].sentence)


def test_removing_the_spaces_around_a_character_does_not_rewrite_the_character():
    stages = subject("bert").explain("a 世界").stages
    cut = next(stage for stage in stages if stage.name == "pre-tokenize")
    assert cut.rewrites == ((" ", "", 5),)


def test_a_rewrite_that_joins_characters_is_one_rewrite():
    tokenizer = tv.train("café", "unigram", vocab_size=270, normalize="nfc").tokenizer
    normalized, cut, _ = tokenizer.explain("cafe\u0301").stages
    assert normalized.rewrites == (("e\u0301", "é", 1),)
    assert cut.rewrites == (("", " ", 1),)


@pytest.mark.parametrize("name", ["bpe", "unigram", "wordpiece"])
def test_a_huge_word_gets_a_short_story(name):
    story = str(check(subject(name), "banana" * 50))
    assert "300" in story or "301" in story
    assert len(str(subject(name).explain("banana" * 5000))) < 20_000


def test_one_huge_unknown_token_is_explained():
    story = str(subject("unigram-raw").explain("{" * 50_000))
    assert "no entry for “{”" in story
    assert len(story) < 2000


def test_a_rival_split_differs_only_within_its_stretch():
    assert rival_split(subject("gpt2"), "so unhappiness", (2, 14)) == ["so", " unhappiness"]
    assert rival_split(subject("gpt2"), "unhappiness", (0, 11)) == ["un", "happiness"]
    assert rival_split(tv.train("z").tokenizer, "undo", (0, 4)) == ["un", "do"]
    assert rival_split(subject("gpt2"), "so long", (2, 7)) == ["so", " lo", "ng"]


def test_a_long_pre_token_is_explained_a_word_at_a_time():
    explanation = subject("mistral-v3").explain("This whole sentence is one word to the model")
    assert [word.text for word in explanation.words[:3]] == [" This", " whole", " sentence"]
    assert explanation.words[1][1:3] == (4, 10)
    assert explanation.evidence(explanation.words[1]).is_excerpt
    assert "doesn't cut the text at every space" in str(explanation)


def test_merges_across_a_dropped_byte_are_replayed():
    pieces = (Piece(b"a"), Piece(b"b"), Piece(b"ab"))
    tree = only_word(tv.Tokenizer(BPE(pieces, {(0, 1): (0, 2)})), "a?b")
    assert labels(tree.after(1)) == ["ab"]


def test_a_pretrained_file_is_given_no_counts():
    assert "training" not in str(subject("gpt2").explain("unhappiness")).lower()
    assert "seen 20 times" in str(hug_bpe().tokenizer.explain("hug"))


@pytest.mark.parametrize("text", [None, b"bytes", "\ud800"])
def test_what_isnt_text_is_refused(text):
    with pytest.raises(tv.TokenvizError):
        subject("bpe").explain(text)


def test_neighbours_are_distinct_and_keep_the_leading_space():
    found = {change: e.text for change, e in neighbours(subject("bpe"), " Word")}
    assert found == {
        "unchanged": " Word",
        "without the space": "Word",
        "lower case": " word",
        "upper case": " WORD",
        "with a typo": " Wrod",
    }
    assert [n.encoding.text for n in neighbours(subject("bpe"), "77")] == ["77", " 77"]
    assert len(neighbours(subject("bpe"), " ")) == 1

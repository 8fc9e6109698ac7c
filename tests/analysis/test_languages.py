import csv
import math
import pickle
import random
from statistics import mean

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.cases import TEXTS
from tests.real import real, reference
from tokenviz.analysis.languages import compare_languages, gini
from tokenviz.analysis.languages.cost import Usage, cost
from tokenviz.core.errors import InputError
from tokenviz.core.tokens import Piece
from tokenviz.corpora import demos, udhr
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.models.bpe import BPE
from tokenviz.text.pipeline import Pipeline

BYTES = tv.train("ab", merges=1).at(0)  # one token a byte
LATIN = tv.train("a b c ab abc", "wordpiece", merges=1).tokenizer
DROPS = tv.Tokenizer(BPE((Piece(b"a"), Piece(b" ")), base="chars"))


def rows(table):
    return table.set_index("language")


def petrov(data_dir, column):
    """Their totals and their way of joining, by FLORES code."""
    with (data_dir / "petrov/flores_language_map.csv").open(encoding="utf-8") as file:
        names = {code.strip(): name.strip() for name, code in csv.reader(file)}
    published = pd.read_csv(data_dir / "petrov/tokenization_lengths.csv", index_col=0)[column]
    texts = {}
    for dev in sorted((data_dir / "flores/dev").iterdir()):
        test = data_dir / f"flores/devtest/{dev.stem}.devtest"
        lines = [line for f in (dev, test) for line in f.read_text(encoding="utf-8").split("\n")]
        texts[dev.stem] = " ".join(lines)
    assert len(texts) == 32
    return texts, {code: published[names[code]] for code in texts}


def test_gpt2_totals_equal_petrovs(data_dir):
    texts, published = petrov(data_dir, "GPT-2")
    table = rows(compare_languages(real("gpt2"), texts))
    assert table.tokens.to_dict() == published
    assert table.premium["tha_Thai"] == published["tha_Thai"] / 52_567


def test_xlmr_totals_equal_petrovs(data_dir):
    texts, published = petrov(data_dir, "XLM-RoBERTa")
    assert {code: len(real("xlm-r").encode(text)) for code, text in texts.items()} == published


def test_counts_and_lost_characters_equal_the_reference_librarys():
    table, theirs = rows(compare_languages(real("mbert"))), reference("mbert")
    for language in udhr.DEFAULT_LANGUAGES:
        articles = udhr.articles(language)
        encodings = theirs.encode_batch(articles, add_special_tokens=False)
        spans = [span for e in encodings for span in zip(e.tokens, e.offsets, strict=True)]
        lost = sum(end - start for token, (start, end) in spans if token == "[UNK]")
        assert table.tokens[language] == len(spans)
        assert table.unknown_share[language] == lost / len("".join(articles))


@pytest.mark.parametrize(
    ("name", "language"), [("mbert", "khm"), ("mbert", "amh"), ("bert", "tha2")]
)
def test_lost_text_is_never_ranked_or_billed(name, language):
    table = compare_languages({name: real(name)}, languages=[language, "mya", "spa"])
    ranked = table.comparison.ranked(name)
    lost = table.comparison.by_tokenizer[name][language]
    assert lost.lost and lost.unknown_share > 0.9
    assert all(map(math.isnan, (lost.premium, lost.premium_low, lost.bytes_per_token)))
    assert all(map(math.isnan, cost(lost, Usage())))
    assert [one.lost for one in ranked] == sorted(one.lost for one in ranked)
    assert table.sort_values("premium").language.iloc[0] == "eng"
    assert lost.gini == gini([one.tokens for one in ranked if not one.lost])


@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "mistral-v3", "added", "drops"])
def test_counting_passages_together_equals_encoding_each(name):
    own = {"added": BYTES.add_tokens("the"), "drops": DROPS}
    tokenizer = own.get(name) or real(name)
    passages = [text for text in TEXTS if len(text) < 2000]
    each = [tokenizer.encode(text, match_special_tokens=False) for text in passages]
    (row,) = compare_languages(tokenizer, {"odd": passages}).itertuples()
    assert row.tokens == sum(map(len, each))
    assert row.unknown_share == sum(e.lost_characters for e in each) / row.characters


def test_dropped_text_is_lost_once_it_is_over_a_tenth():
    texts = {"whole": "a" * 10, "tenth": "a" * 9 + "x", "more": "a" * 8 + "x", "all": "xxx"}
    table = compare_languages(DROPS, texts)
    assert list(table.unknown_share) == [0, 0.1, 1 / 9, 1]
    assert list(table.lost) == [False, False, True, True]


def test_a_lost_reference_gives_no_premiums_but_the_others_keep_their_counts():
    table = compare_languages(LATIN, {"x": ["ก ข", "ค"], "y": ["a b", "c"]}, "x")
    assert table.premium.isna().all() and table.premium_high.isna().all()
    assert list(table.lost) == [True, False]
    assert cost(table.comparison.by_tokenizer[LATIN.name]["y"], Usage(1e6, 1)).daily_bill == 3


def test_every_figure_on_a_case_small_enough_to_count():
    table = rows(compare_languages(BYTES, {"fr": ["né", "oui!"], "English": ["born", "y"]}))
    french = table.loc["fr"]
    assert table.attrs["reference"] == "English"
    assert (french.tokens, french.characters, french.bytes, french.premium) == (7, 6, 7, 7 / 5)
    assert (french.characters_per_token, french.bytes_per_token) == (6 / 7, 1)
    assert french.partial_share == 2 / 7
    assert (french.premium_low, french.premium_high) == (3 / 4, 4 / 1)
    assert french.gini == pytest.approx(1 / 12)


passage = st.text(st.characters(codec="utf-8"), min_size=1, max_size=12).filter(str.strip)


@settings(max_examples=40)
@given(st.lists(st.tuples(passage, passage), min_size=1, max_size=4))
def test_the_three_factors_multiply_to_the_premium(pairs):
    one, other = zip(*pairs, strict=True)
    tokenizer = tv.train(" ".join(one) * 2, merges=5).tokenizer
    for row in compare_languages(tokenizer, {"one": one, "other": other}).itertuples():
        factors = row.characters_factor, row.bytes_per_character_factor, row.tokens_per_byte_factor
        assert math.prod(factors) == pytest.approx(row.premium, rel=1e-14)
        assert row.characters_factor * len("".join(one)) == pytest.approx(row.characters)


def test_the_interval_is_seeded_and_agrees_with_a_plain_bootstrap():
    thai = rows(compare_languages(BYTES, languages=["Thai"])).loc["tha2"]
    again = rows(compare_languages(tv.train("ab", merges=1).at(0))).loc["tha2"]
    assert (thai.premium_low, thai.premium_high) == (again.premium_low, again.premium_high)
    sizes = [[len(a.encode()) for a in udhr.articles(key)] for key in ("tha2", "eng")]
    pairs, chance = list(zip(*sizes, strict=True)), random.Random(1)
    draws = (zip(*chance.choices(pairs, k=len(pairs)), strict=True) for _ in range(4000))
    premiums = sorted(sum(own) / sum(base) for own, base in draws)
    assert thai.premium_low == pytest.approx(premiums[100], abs=0.02)
    assert thai.premium_high == pytest.approx(premiums[-100], abs=0.02)


def test_one_passage_has_no_interval_and_very_many_have_one():
    assert compare_languages(BYTES, {"a": "x", "b": "yy"}).premium_low.isna().all()
    many = {"a": ["xx"] * 4100, "b": ["y" * (1 + n % 7) for n in range(4100)]}
    row = rows(compare_languages(BYTES, many)).loc["b"]
    assert row.premium - 0.1 < row.premium_low < row.premium < row.premium_high


@given(st.lists(st.integers(1, 1000), min_size=2, max_size=9))
def test_gini_equals_the_formula_by_ranks(amounts):
    n = len(amounts)
    by_rank = sum((2 * i - n - 1) * x for i, x in enumerate(sorted(amounts), 1))
    assert gini(amounts) == pytest.approx(by_rank / n**2 / mean(amounts))


def test_a_new_reference_or_price_tokenizes_nothing_and_a_new_language_only_itself(monkeypatch):
    tokenizer, encoded, passages = tv.train("ab", merges=1).at(0), [], Pipeline.passages

    def watched(self, text, match_special):
        encoded.append(text)
        return passages(self, text, match_special)

    monkeypatch.setattr(Pipeline, "passages", watched)
    compare_languages(tokenizer, languages=["eng", "spa"])
    assert len(encoded) == 56
    encoded.clear()
    table = compare_languages({"renamed": tokenizer}, reference="spa", languages=["eng", "spa"])
    cost(table.comparison.measures[0], Usage(price=7))
    assert rows(table).premium["spa"] == 1 and encoded == []
    compare_languages(tokenizer, languages=["eng", "spa", "French"])
    assert encoded == list(udhr.articles("fra"))


def test_changed_text_under_the_same_name_is_counted_again():
    assert [compare_languages(BYTES, {"a": text}).tokens[0] for text in ("x", "xy")] == [1, 2]


@pytest.mark.parametrize(
    "corpus", [EXAMPLES["udhr"].load, EXAMPLES["raw"].load, lambda: demos.udhr_mix({"fin": 1})]
)
def test_a_tokenizer_trained_on_the_udhr_puts_everyone_on_held_out_articles(corpus):
    trained = tv.train(corpus(), merges=2).at(1)
    table = compare_languages({"bytes": BYTES, "mine": trained}, languages=["Korean"])
    assert table.tokens[0] == len("".join(udhr.split_articles("eng")[1]).encode())
    assert table.attrs["notes"] == [
        "Measured on 7 held-out articles only, because the rest of the Declaration was used to "
        "train mine."
    ]


def test_other_corpora_leave_every_article_in():
    table = compare_languages(
        tv.train(EXAMPLES["fable"].load(), merges=2).tokenizer, languages="eng"
    )
    assert table.comparison.texts.numbers == udhr.ARTICLE_NUMBERS and not table.attrs["notes"]


def test_a_tokenizer_that_saw_a_held_out_article_is_measured_on_the_rest_or_refused():
    articles = udhr.articles("eng")
    some = tv.train("\n".join(articles[:5]), merges=2).tokenizer
    kept = compare_languages(some, languages="spa").comparison.texts.numbers
    assert kept == udhr.ARTICLE_NUMBERS[5:]
    # The run keeps the opening of each text only, so the later articles are known by their words.
    every = tv.LanguageMix({key: udhr.articles(key) for key in udhr.DEFAULT_LANGUAGES})
    with pytest.raises(InputError, match="no article is left"):
        compare_languages(tv.train(every, merges=1).tokenizer)


@pytest.mark.parametrize("trained", [slice(0, 3), slice(297, 300), slice(0, 290)])
def test_ones_own_text_is_measured_only_where_it_was_not_trained_on(trained):
    """The longest corpus is more than a run keeps, so its last lines are known by their words."""
    lines = [f"Line {n} says{' this again' * 25}." for n in range(300)]
    texts = {"a": lines, "b": ["x"] * 300}
    table = compare_languages({"mine": tv.train("\n".join(lines[trained]), merges=1).at(0)}, texts)
    fair = [line for line in lines if line not in lines[trained]]
    assert table.tokens[0] == len("".join(fair))
    assert f"Measured on {len(fair)} held-out passages only" in table.attrs["notes"][0]
    with pytest.raises(InputError, match="no passage is left"):
        compare_languages(tv.train(lines, merges=1).tokenizer, texts)


def test_the_six_language_trial():
    def worst(weights, **options):
        mix = demos.udhr_mix(weights)
        run = tv.train(mix, merges=demos.MERGES, pre_tokenizer="marks", **options)
        return compare_languages(run.tokenizer, languages=list(weights)).premium.max()

    assert worst(demos.ENGLISH_HEAVY) > 2.5 > worst(demos.EQUAL) > 1.2
    assert worst(demos.EQUAL, parity=True) < 1.2


def test_typed_special_tokens_are_ordinary_text():
    tokenizer = BYTES.add_tokens("<eos>", special=True)
    assert compare_languages(tokenizer, {"a": "<eos>"}).tokens[0] == 5


def test_translations_that_read_high_have_a_note():
    table = compare_languages(BYTES)
    assert set(table.language[table.note != ""]) == {"amh", "mya"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({},), "Give tokenizers by name"),
        (({"a": "gpt2"},), "not a Tokenizer"),
        ((BYTES, {}), "Give passages by language"),
        ((BYTES, {"a": ["x"], "b": ["x", "y"]}), "'a' has 1 and 'b' has 2"),
        ((BYTES, {"a": ["x", "y"], "b": ["x", " "]}), "Passage 2 is empty in 'b'"),
        ((BYTES, {"a": []}), "no text for 'a'"),
        ((BYTES, {"a": ["x", math.nan]}), "Each passage in 'a'"),
        ((BYTES, {"a": ["\ud800"]}), "Each passage in 'a'"),
        ((BYTES, {"a": ["x"]}, "b"), "no language 'b'"),
        ((BYTES, None, "Tahi"), "There is no UDHR translation"),
    ],
)
def test_bad_input_gets_one_sentence(arguments, message):
    with pytest.raises(InputError, match=message):
        compare_languages(*arguments)


def test_bills_and_context():
    (measure,) = compare_languages(BYTES, {"a": "x" * 400}).comparison.measures
    assert cost(measure, Usage(price=2.5, volume=3000, context=100)) == (3.0, 0.25)
    for bad in ({"price": -1}, {"price": math.nan}, {"volume": math.inf}, {"context": 0}):
        with pytest.raises(InputError, match="must be a number"):
            Usage(**bad)


def test_the_table_is_plain_once_filtered_or_changed():
    table = compare_languages(BYTES, languages=["spa"])
    assert "The same text takes" in table._repr_html_()
    assert pickle.loads(pickle.dumps(table)).equals(table)
    for derived in (table[table.premium > 1], table.head(1), table.sort_values("tokens")):
        assert type(derived) is pd.DataFrame
    table["tokens"] = 0
    assert 'class="dataframe"' in table._repr_html_()

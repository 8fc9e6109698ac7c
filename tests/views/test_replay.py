"""What the player is sent, read back as the player reads it and checked against the engine."""

import importlib
import inspect
import json
import math
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenviz as tv
from tests.cases import TEXTS
from tests.replays import HOSTILE, example, mix, unpacked
from tokenviz.core.errors import InputError
from tokenviz.core.prose import TrainingStep, say
from tokenviz.core.tokens import Piece
from tokenviz.training.events import Prune, Reestimate
from tokenviz.views.glossary import GLOSSARY
from tokenviz.views.replay import (
    pair_data,
    pair_fragment,
    pair_page,
    replay_data,
    replay_fragment,
    replay_page,
    step_sentence,
)
from tokenviz.views.replay.columns import compact
from tokenviz.views.replay.listing import textbook_code
from tokenviz.views.replay.wire import FIELD, Phrasebook, fill

RUNS = [
    *((key, algorithm, {}) for key in ("fable", "low") for algorithm in ("bpe", "unigram")),
    ("fable", "wordpiece", {}),
    ("hug", "wordpiece", {}),
    ("fable", "bpe", {"superbpe_after": 100}),
    ("fable", "bpe", {"normalize": ["lowercase"], "special_tokens": ["otter"], "base": "chars"}),
]


def sent(run, sample=None):
    return unpacked(json.loads(replay_data(run, sample)))


def living(items, step):
    return [item for item in items if item[0] <= step < item[1]]


def value_at(series, step):
    return [value for at, value in zip(*series, strict=True) if at <= step][-1]


def labels_of(data):
    return {place: "".join(parts) for place, parts, *_ in data["pieces"]}


def written(data, packed):
    return fill(data["templates"][packed[0]], packed[1:], labels_of(data).__getitem__)


def assert_sample_follows_the_engine(run, sample, steps):
    data = sent(run, sample)
    label = labels_of(data)
    for step in steps:
        encoding = run.at(step).encode(sample)
        places = [chip[6] for chip in living(data["sample"]["chips"], step)]
        assert [label[place] for place in places] == encoding.labels
        ids = [value_at(data["ids"][str(at)], step) if data["ids"] else at for at in places]
        assert ids == encoding.ids
        assert value_at(data["sample"]["count"], step) == len(encoding)
        in_cells = [at for cell in living(data["sample"]["cells"], step) for at in cell[6]]
        # A token that holds a line break is drawn on each of its lines.
        assert set(in_cells) == set(places) and ("\n" in sample or in_cells == places)


@pytest.mark.parametrize(("key", "algorithm", "options"), RUNS)
def test_every_step_shows_what_its_tokenizer_does(key, algorithm, options):
    run, sample = example(key, algorithm, **options)
    assert_sample_follows_the_engine(run, sample, range(run.steps + 1))
    data = sent(run, sample)
    assert [written(data, frame["say"]) for frame in data["frames"][:40]] == [
        step_sentence(run, step) for step in range(min(run.steps + 1, 40))
    ]
    wordings = [
        *data["templates"],
        *(b[part] for b in data["boards"] for part in ("title", "question")),
    ]
    terms = {f["term"] or f["shown"] for t in wordings for f in FIELD.finditer(t) if f["shown"]}
    assert terms and terms <= GLOSSARY.keys()


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
def test_awkward_samples(algorithm):
    run, _ = example("fable", algorithm)
    for text in TEXTS.values() if isinstance(TEXTS, dict) else TEXTS:
        assert_sample_follows_the_engine(run, text[:120], (0, run.steps // 2, run.steps))


@settings(max_examples=40)
@given(
    st.text("abé漢 \n", min_size=1, max_size=30).filter(str.strip),
    st.text("abé漢x\u0301 \n", max_size=20),
    st.sampled_from(["bpe", "unigram", "wordpiece"]),
    st.sampled_from(["gpt2", "metaspace", "whitespace", "none"]),
)
def test_random_corpora_and_samples(corpus, sample, algorithm, pre_tokenizer):
    size = {"vocab_size": 266} if algorithm == "unigram" else {"merges": 8}
    run = tv.train(corpus, algorithm, pre_tokenizer=pre_tokenizer, **size)
    assert_sample_follows_the_engine(run, sample, range(run.steps + 1))


def test_the_reading_view_spells_the_sample_and_rings_the_merge():
    run, sample = example("fable", "bpe")
    cells = sent(run, sample)["sample"]["cells"]
    for step, merge in enumerate(run.events, 1):
        now = living(cells, step)
        assert "".join(part for cell in now for part in cell[7]) == sample
        ringed = [cell for cell in now if cell[0] == step and cell[5]]
        assert ringed == [cell for cell in now if cell[6] == [merge.token]]


@pytest.mark.parametrize(
    ("key", "algorithm", "step", "parts"),
    [
        (
            "hug",
            "bpe",
            1,
            ["Step 1: u + g → ug. The pair occurs 20 times, ahead of p + u (17).", "20 tokens"],
        ),
        ("low", "bpe", 1, ["e + s → es", "tied with s + t and 1 more; the pair seen first wins"]),
        ("cs336", "bpe", 1, ["s + t → st", "the pair that sorts last wins"]),
        (
            "aaab",
            "bpe",
            1,
            ["occurs 4 times", "overlaps itself, so the corpus is now 2 tokens shorter"],
        ),
        ("hug", "wordpiece", 1, ["ratio score is 5 / (20 × 5) = 0.05", "##u + ##g (20 times)"]),
        ("hug", "unigram", 0, ["loss is 169.8 nats"]),
        ("hug", "bpe", 7, ["Training ends"]),
    ],
)
def test_sentences_of_the_worked_examples(key, algorithm, step, parts):
    sentence = step_sentence(example(key, algorithm)[0], step)
    assert [part for part in parts if part not in sentence] == []


def test_the_likelihood_sum_adds_up_to_the_score():
    run, _ = example("fable", "wordpiece")
    data = sent(run)
    notes = (written(data, frame["note"]) for frame in data["frames"][1:])
    sums = [note.split(": ")[1].split(" = ") for note in notes if note.startswith("With f")]
    assert len(sums) > 100
    for terms, score in sums:
        found = re.findall(r"([+−]?) ?f\((\d+)\)", terms.replace(",", ""))
        total = sum(
            int(n) * math.log(int(n) or 1) * (-1 if sign == "−" else 1) for sign, n in found
        )
        assert total == pytest.approx(float(score.replace("−", "-")), abs=0.05)
    assert "28.018 nats" in step_sentence(example("hug", "wordpiece", score="likelihood")[0], 1)


def test_the_blackboard_shows_longest_match_only_where_it_differs():
    run = tv.train({"abc": 1, "xbc": 9, "ab": 5}, "wordpiece", score="frequency", merges=4)
    data = sent(run)
    board, label = data["blackboard"], labels_of(data)
    differences = 0
    for step in range(run.steps + 1):
        length = 0
        for line, (word, count) in enumerate(run.words.items()):
            trained, other = (
                [label[chip[6]] for chip in living(board[part], step) if chip[2] == line]
                for part in ("chips", "encoded")
            )
            assert other != trained and (other or trained) == run.at(step).encode(word).labels
            length += count * len(trained)
            differences += bool(other)
        assert length == run.corpus_tokens[step]
    assert differences


def test_unigram_frames_show_the_largest_move_and_every_removal():
    run, sample = example("fable", "unigram")
    data = sent(run, sample)
    for step, event in enumerate(run.events, 1):
        frame = data["frames"][step]
        if isinstance(event, Reestimate):
            before, after = run.scores_at(step - 1), run.scores_at(step)
            moves = {at: math.exp(after[at]) - math.exp(before[at]) for at in after}
            assert frame["rows"][0][0] == pytest.approx(max(moves.values(), key=abs))
            assert frame["rows"][0][0] == pytest.approx(moves[frame["rows"][0][1]])
        else:
            gone = [row[1] in event.removed.pieces for row in frame["rows"]]
            assert gone == [mark == "w" for mark in frame["marks"]] and len(set(gone)) == 2
        if isinstance(event, Prune):
            sentence = step_sentence(run, step)
            assert f"an estimated {sum(event.removed.losses):,.1f}"[:-1] in sentence
            assert f"to {event.loss:,.1f}." in sentence
        stepped = [row[1] for _, row in data["rounds"].get(str(step), {"pieces": []})["pieces"]]
        assert stepped == list(event.removed.pieces)


def test_a_large_unigram_run_says_what_it_leaves_out(novels):
    run = tv.train(novels[:700_000], "unigram", vocab_size=2000)
    data = sent(run)
    assert f"of the {len(run.pieces):,} pieces" in data["findNote"]
    first = data["rounds"]["1"]
    total = len(run.events[0].removed)
    assert f"Of its {total:,} removals, {len(first['pieces']):,} are" in written(
        data, first["note"]
    )
    assert f"Piece {total:,} of {total:,}" in written(data, first["pieces"][-1][0])
    assert len(replay_data(run)) < 5_000_000


def test_every_piece_that_find_offers_has_its_own_sentence(novels):
    run = tv.train(novels[:300_000], "unigram")
    data = sent(run)
    label = labels_of(data)
    told = {index: packed for packed, index in data["kept"]}
    assert told.keys() == set(range(len(run.pieces))) - run.removed_at.keys()
    for step, removals in data["rounds"].items():
        findings = {finding.piece: finding for finding in run.events[int(step) - 1].removed}
        for packed, (loss, index, _, replacement) in removals["pieces"]:
            assert loss == round(findings[index].loss, 3)
            assert replacement in packed and replacement == list(findings[index].replacement)
            assert all(part in label for part in replacement)
            told[index] = packed
    assert told.keys() == label.keys()
    today = next(index for index, text in label.items() if "today" in text)
    assert label[today] in written(data, told[today])


def test_a_piece_that_a_link_names_is_always_sent(monkeypatch):
    monkeypatch.setattr("tokenviz.views.replay.data._MOST_SEARCHED", 10)
    run, _ = example("fable", "unigram")
    left_out = min(set(range(len(run.pieces))) - labels_of(sent(run)).keys())
    page = replay_page(run, piece=left_out)
    data = unpacked(json.JSONDecoder().raw_decode(page, page.rindex('{"name":"Unigram"'))[0])
    removals = data["rounds"][str(run.removed_at[left_out])]["pieces"]
    assert left_out in [row[1] for _, row in removals]


@pytest.mark.parametrize(
    ("options", "sample", "words"),
    [
        ({}, "👩 it's 12 12", ["👩", " it", "'s", " 12", " 12"]),
        ({"pre_tokenizer": "bert", "end_of_word": True}, "hug,pug", ["hug", ",", "pug"]),
        ({"pre_tokenizer": "metaspace"}, "hug pug", ["hug", " pug"]),
    ],
)
def test_each_token_knows_its_own_word_and_span(options, sample, words):
    run = tv.train("hug pug, it's", merges=0, **options)
    data = sent(run, sample)["sample"]
    spans = [data["spans"][chip[3]] for chip in living(data["chips"], 0)]
    tokens = run.tokenizer.encode(sample).tokens
    assert [tuple(span[2:]) for span in spans] == [(token.start, token.end) for token in tokens]
    assert [sample[a:b] for a, b in dict.fromkeys((a, b) for a, b, *_ in spans)] == words
    for token, (start, end, _, _) in zip(tokens, spans, strict=True):
        assert start <= token.start <= token.end <= end
        assert token.label != "</w>" or end == token.end


def test_very_long_tokens_lose_their_middle_and_keep_the_page_small():
    rng = random.Random(0)
    text = "".join(rng.choices("abcdefghijklmnopqrstuvwxyzé漢 ", k=3000))
    run = tv.train(text, base="chars", pre_tokenizer="none", tie_break="first_seen", merges=3000)
    assert run.pieces[-1].data == text.encode()
    opening, left_out, closing = re.split(
        r"⟨([\d,]+) more bytes⟩", labels_of(sent(run, ""))[len(run.pieces) - 1].replace("·", " ")
    )
    assert text.startswith(opening) and text.endswith(closing)
    assert len((opening + closing).encode()) + int(left_out.replace(",", "")) == len(text.encode())
    assert len(replay_data(run)) < 300 * run.steps


@settings(max_examples=60)
@given(
    st.lists(
        st.recursive(
            st.integers(-(2**60), 2**60) | st.text("ab", max_size=2) | st.none() | st.booleans(),
            lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("k"), inner),
            max_leaves=6,
        ),
        min_size=1,
        max_size=3,
    ),
    st.integers(-5, 5),
)
def test_packing_by_column_loses_nothing(items, change):
    rows = [[i * change, 10**6 + i % 7, *items[: i % 4]] for i in range(300)]
    frames = [{"say": [i % 3, *row], "rows": [row]} for i, row in enumerate(rows)]
    for value in (rows, frames, items * 70):
        assert json.dumps(unpacked(json.loads(json.dumps(compact(value))))) == json.dumps(value)


def test_thousands_of_steps_share_a_few_templates():
    run, _ = example("udhr", "bpe")
    assert len(sent(run)["templates"]) < 25
    assert len(replay_data(run, "")) < 190 * run.steps  # with eight candidates at each step


def test_one_sentence_serves_as_text_and_as_a_template():
    pieces = [Piece(b"a"), Piece(b" the")]
    inner = say("{} [[nats|nat]]", 1000)
    sentence = say("[UNK] and {} lose {} at ", pieces[1], inner) + say("{}", TrainingStep(3))
    assert str(sentence) == "[UNK] and “·the” lose 1,000 nats at step 3"
    book = Phrasebook(pieces)
    assert book.pack(sentence) == book.pack(sentence) == [0, 1, 1000, 3]
    assert book.templates == ["[UNK] and {:token} lose {} [[nats|nat]] at {:step}"]
    with pytest.raises(ValueError):
        say("{} and {}", 1)


def test_a_long_sample_is_cut_and_says_so():
    run, _ = example("hug", "bpe")
    assert "only the first 1,000 characters" in sent(run, "hug " * 1000)["sample"]["note"]
    assert sent(run)["sample"]["note"] == ""


def test_a_language_that_loses_its_text_gets_no_premium():
    texts = {"English": "the cat sat", "Greek": "η γάτα"}
    corpus = tv.LanguageMix(texts, held_out={"English": "the cat", "Greek": "ζώο μου"})
    english, greek = sent(tv.train(corpus, base="chars", merges=3))["languages"]["rows"]
    assert english["premium"] == [[0], [100]] and not english["lost"]
    assert greek["premium"] is None and greek["lost"]


def test_a_parity_merge_serves_the_language_that_chose_it():
    run = mix()
    languages = sent(run)["languages"]
    for step, merge in enumerate(run.events, 1):
        rows, _ = languages["served"][str(step)]
        assert merge.language in [languages["rows"][row]["name"] for row in rows]
        assert merge.language in step_sentence(run, step)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("bpe", {}), ("bpe", {"tie_break": "greatest_pair"})),
        (("bpe", {}), ("bpe", {"base": "chars"})),
        (("bpe", {}), ("unigram", {})),
        (("unigram", {}), ("unigram", {"em": "plain"})),
        (("unigram", {}), ("wordpiece", {})),
    ],
)
def test_a_pair_is_lined_up_and_lists_what_only_one_has(first, second):
    runs = [example("fable", algorithm, **options)[0] for algorithm, options in (first, second)]
    data = unpacked(json.loads(pair_data(*runs)))

    def name(piece):
        return piece.data.removeprefix(b" ") or b" " if data["note"] else piece.data

    for position in (*range(0, len(data["counts"]), 9), len(data["counts"]) - 1):
        count = data["counts"][position]
        sides = list(zip(runs, data["lanes"], strict=True))
        tokenizers = [run.at(lane["steps"][position]) for run, lane in sides]
        a, b = ({name(piece) for piece in tokenizer.pieces} for tokenizer in tokenizers)
        for (run, lane), tokenizer, only in zip(sides, tokenizers, (a - b, b - a), strict=True):
            if data["unit"] == "merges":
                assert lane["steps"][position] == min(count, run.steps)
            else:
                nearest = min(abs(size - count) for size in run.vocab_sizes)
                assert abs(tokenizer.vocab_size - count) == nearest
            assert {name(run.pieces[life[2]]) for life in living(lane["only"], position)} == only
            assert value_at(lane["onlyCount"], position) == len(only)


def test_a_pair_says_where_it_first_parts():
    def parting(a, b):
        data = unpacked(json.loads(pair_data(a, b, names=("One", "Two"))))
        sentence = "".join(written(lane["replay"], lane["parting"]) for lane in data["lanes"])
        return sentence, [data["counts"][at] for at, _ in data["landmarks"]]

    a, b = (example("aaab", "bpe", tie_break=rule)[0] for rule in ("lowest_id", "first_seen"))
    told = "The runs first differ at merge 2: One makes ab, and Two makes aaa."
    assert parting(a, b) == (told, [2])
    same = "The runs make the same token at every merge that both of them reach (3)."
    assert parting(a, a) == (same, [])


def test_runs_with_different_alphabets_show_the_two_merges_where_they_differ():
    a, b = (example("fable", algorithm)[0] for algorithm in ("bpe", "wordpiece"))
    assert a.vocab_sizes[0] != b.vocab_sizes[0]
    data = unpacked(json.loads(pair_data(a, b)))
    merge = data["lanes"][0]["parting"][1]
    for run, lane in zip((a, b), data["lanes"], strict=True):
        assert lane["steps"][data["opening"]] == merge
        assert run.events[merge - 1].token == lane["parting"][-1]


def test_superbpes_transition_has_its_own_position_in_a_pair():
    a, b = example("fable", "bpe", superbpe_after=100)[0], example("fable", "bpe")[0]
    data = unpacked(json.loads(pair_data(a, b)))
    assert data["counts"][100:103] == [100, 100, 101]
    assert [lane["steps"][100:103] for lane in data["lanes"]] == [[100, 101, 102], [100, 100, 101]]


def marked_code(data, step):
    listing = data["listing"]
    marks = listing["marks"][data["frames"][step]["kind"]]
    return "\n".join(listing["lines"][line - 1] for line in marks["lines"])


@pytest.mark.parametrize(("key", "algorithm", "options"), [*RUNS, ("hug", "unigram", {})])
def test_the_listing_is_the_textbooks_source_and_covers_every_step(key, algorithm, options):
    run, _ = example(key, algorithm, **options)
    data = sent(run, "")
    source = inspect.getsource(importlib.import_module(f"tokenviz.textbook.{algorithm}"))
    assert data["listing"]["lines"] == source.splitlines()
    assert "while" not in marked_code(data, 0) and " = " in marked_code(data, 0)
    for frame in data["frames"]:
        marks = data["listing"]["marks"][frame["kind"]]
        assert marks["lines"] or marks["note"].startswith("No line matches")
        assert {int(line) for line in marks["values"]} <= set(marks["lines"])


def test_the_marked_lines_follow_the_tie_rule_and_the_score():
    low = sent(example("low", "bpe", tie_break="greatest_pair")[0])
    assert '"greatest_pair"' in marked_code(low, 1) and '"first_seen"' not in marked_code(low, 1)
    no_tie = marked_code(sent(example("hug", "bpe")[0]), 1)
    assert "merge(" in no_tie and '"first_seen"' not in no_tie
    for score, code in (("ratio", "Fraction("), ("likelihood", "likelihood(")):
        marked = marked_code(sent(example("hug", "wordpiece", score=score)[0]), 1)
        assert [text for text in ("Fraction(", "likelihood(") if text in marked] == [code]


@pytest.mark.parametrize(
    ("key", "algorithm", "options", "told"),
    [
        ("hug", "bpe", {}, "makes the same choices"),
        ("hug", "unigram", {}, "makes the same choices"),
        ("hug", "unigram", {"seed_pieces": None}, "makes the same choices"),
        ("hug", "wordpiece", {"min_frequency": 6}, "fewer than 6 times"),
        ("low", "bpe", {}, "ends each word with </w>"),
        ("fable", "bpe", {}, "starts from bytes"),
        ("fable", "bpe", {"superbpe_after": 100}, "cross spaces"),
        ("fable", "unigram", {}, "only estimates each loss"),
        ("fable", "unigram", {"prune": "exact"}, "only some of the substrings"),
    ],
)
def test_the_listing_says_how_the_run_differs_from_it(key, algorithm, options, told):
    assert told in textbook_code(example(key, algorithm, **options)[0])["note"]


def test_the_still_frame_is_readable_from_its_tags_alone():
    run, _ = example("hug", "bpe")
    html = re.sub(r"(?s)<(style|script|svg)\b.*?</\1>", "", replay_fragment(run, "hug pug", 1))

    def text(part):
        return re.sub("<[^>]+>", "", part)

    rows = [re.findall("<td.*?>(.*?)</td>", row) for row in re.findall("<tr.*?</tr>", html)]
    assert [[text(cell) for cell in row] for row in rows[:2]] == [
        ["u + g", "█" * 12, "20", "", "merged"],
        ["p + u", "█" * 10, "17", "", ""],
    ]
    paragraphs = [text(part) for part in re.findall("<p.*?</p>", html)]
    assert paragraphs[0] == step_sentence(run, 1) and "h | ug | p | ug" in paragraphs
    assert re.findall("<code.*?>(.*?)</code>", html)[:3] == ["u", "g", "ug"]


def test_the_page_of_a_thousand_steps_is_small():
    run, sample = example("udhr", "bpe")
    assert run.steps == 1000 and len(replay_page(run, sample).encode()) < 1_000_000


def test_text_never_becomes_markup():
    run = tv.train(HOSTILE, merges=60, pre_tokenizer="none")
    for html in (
        replay_fragment(run, step=run.steps),
        pair_fragment(run, run, names=[HOSTILE] * 2),
    ):
        assert html.count("</script") == 1 and "<img" not in html and "<!--" not in html


def test_mistakes_get_one_sentence():
    run, _ = example("hug", "bpe")
    for mistake in (
        lambda: step_sentence(run, 8),
        lambda: step_sentence(run, -1),
        lambda: replay_fragment(run, step="2"),
        lambda: replay_data(run, b"hug"),
        lambda: replay_data(run, "\ud800"),
        lambda: pair_data(run, run, names=["one"]),
        lambda: pair_fragment(run, run, step=99),
        lambda: pair_page(run, run, step=-1),
        lambda: replay_page(run, step=8),
        lambda: replay_page(run, piece=3),
        lambda: replay_page(example("hug", "unigram")[0], piece=99),
    ):
        with pytest.raises(InputError):
            mistake()

import csv
import io
import json
from pathlib import Path

import pytest

import tokenviz as tv
from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.api.read import parse_run
from tokenviz.corpora import demos, udhr
from tokenviz.pages.shared import mix_tokenizers
from tokenviz.pages.shared.blocks import Chart, Download, View
from tokenviz.pages.shared.controls import Button, Control
from tokenviz.pages.shared.sources import TITLES
from tokenviz.views.replay.languages import _held_out_tokens

STORY = '/languages?tokenizers=["story-bpe"]'
PRICE = "Price per million tokens"


def table(visitor):
    return list(csv.DictReader(io.StringIO(visitor.download("languages.csv").decode("utf-8-sig"))))


def charted(visitor):
    """The languages in the chart, from top to bottom."""
    (chart,) = visitor.blocks(Chart)
    return chart.figure["layout"]["yaxis"]["ticktext"]


def tokens(visitor):
    return {(row["tokenizer"], row["language"]): int(row["tokens"]) for row in table(visitor)}


def uploading(files, link=STORY):
    visitor = Visitor(link)
    visitor.set("Text", "upload")
    visitor.upload("parallel", {name: text.encode() for name, text in files.items()})
    return visitor


def test_with_nothing_downloaded_it_compares_two_trainings_of_one_size():
    visitor = Visitor("/languages")
    counts = tokens(visitor)
    centred, multilingual = "English-centred BPE", "Multilingual BPE"
    assert counts[centred, "eng"] < counts[multilingual, "eng"]
    assert all(counts[centred, key] > counts[multilingual, key] for key in list(demos.EQUAL)[1:])
    labels = visitor.blocks(Chart)[0].figure["data"][-1]["text"]
    assert sorted(labels) == sorted(f"{count:,}" for count in counts.values())
    assert visitor.problems == [] and visitor.session.host.requests == []


def test_after_training_on_a_mix_its_tokenizer_is_offered_beside_the_chosen_ones():
    label = "Add the tokenizer that you trained on a mix"
    assert label not in [button.label for button in Visitor(STORY).blocks(Button)]
    visitor = Visitor(Visitor(f"{STORY}&corpus=heavy").link)
    visitor.press(label)
    assert visitor.state.selection.tokenizers == ("story-bpe", "trained")
    assert len({tokenizer for tokenizer, _ in tokens(visitor)}) == 2
    assert label not in [button.label for button in visitor.blocks(Button)]


def test_with_real_tokenizers_it_names_the_most_expensive_language():
    visitor = Visitor("/languages", FakeHost(gpt2=real("gpt2"), **{"xlm-r": real("xlm-r")}))
    assert visitor.state.selection.tokenizers == ("gpt2", "xlm-r")
    counts = tokens(visitor)
    assert max(counts, key=counts.get) == ("GPT-2", "mya")
    trusted = [row for row in table(visitor) if not row["note"]]
    name = max(trusted, key=lambda row: int(row["tokens"]))["language_name"]
    opening = f"{name} is the most expensive language here, apart from the translations marked †."
    assert opening in visitor.text and "exaggerates the" not in visitor.text
    visitor.set("Language", "mya")
    assert "This translation exaggerates the difference" in visitor.text
    visitor.set("Language", "spa")
    assert opening in visitor.text and "in Spanish as in" in visitor.text


def test_a_link_to_the_examples_means_the_same_where_real_tokenizers_are_downloaded():
    sender = Visitor("/languages")
    other = Visitor(sender.link, FakeHost(**dict.fromkeys(["gpt2", "xlm-r"])))
    assert table(other) == table(sender)


def test_a_mix_tokenizer_works_on_every_page():
    visitor = Visitor("/languages")
    visitor.set("Tokenizers", ["mix-parity"])
    assert {name for name, _ in tokens(visitor)} == {"Parity-aware BPE"}
    visitor.go("tokenize")
    assert visitor.problems == [] and visitor.find(View, "tokens")
    for page in ("why", "vocabulary", "vectors"):
        visitor.go(page)
        assert visitor.problems == [] and visitor.state.selection.tokenizers == ("mix-parity",)
    assert TITLES["parity"] in visitor.text  # the toy model's corpus


def test_a_mix_tokenizers_history_opens_its_own_run():
    visitor = Visitor('/why?tokenizers=["mix-equal"]&show=history&corpus=hug')
    visitor.click("history", train=3)
    run = parse_run(Visitor(visitor.link).download("run.json"))
    assert run == mix_tokenizers.training("mix-equal").run
    assert "training of “Multilingual BPE”" in visitor.text


def test_the_bundled_mistral_pair_is_not_the_default():
    visitor = Visitor("/languages", FakeHost(**dict.fromkeys(["mistral-v3", "tekken"])))
    assert visitor.state.selection.tokenizers == ("mix-english", "mix-equal")


def test_after_training_on_a_mix_it_charts_the_mix():
    visitor = Visitor('/tokenize?corpus=heavy&weights={"eng":5,"fin":1,"kor":1}')
    visitor.go("languages")
    assert visitor.state.selection.tokenizers == ("trained",)
    assert sorted(charted(visitor)) == ["English", "Finnish", "Korean"]


@pytest.mark.parametrize("link", ['tokenizers=["gpt2"]', 'tokenizers=["trained"]&corpus=text'])
def test_a_missing_tokenizer_gets_no_substitute(link):
    visitor = Visitor(f"/languages?{link}")
    assert len(visitor.problems) == 1 and not visitor.blocks(Chart | Download)


def test_no_languages_is_not_the_usual_languages():
    visitor = Visitor(f"{STORY}&languages=[]")
    assert charted(visitor) == ["English"] and "Add a language" in visitor.text


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        ("focus=fin", "“Finnish” isn't in the chart"),
        ("focus_tokenizer=gpt2", "“GPT-2” isn't in the chart"),
        ("reference=nonsense", "The reference is English."),
        ('languages=["spa","tha"]', "try tha2 (Thai)"),
        ("article=17", "Article 17 isn't among those measured"),
    ],
)
def test_a_choice_that_cannot_be_met_is_named(choice, said):
    assert said in Visitor(f"{STORY}&{choice}").text


def test_a_click_on_any_cell_opens_that_cell():
    visitor = Visitor("/languages")
    figure = visitor.blocks(Chart)[0].figure
    points, names = figure["data"][-1], charted(visitor)
    for x, y, data in zip(points["x"], points["y"], points["customdata"], strict=True):
        visitor.session.apply(visitor.blocks(Chart)[0].on_click({"customdata": data}))
        assert udhr.translation(visitor.state.focus).name == names[y]
        assert visitor.state.focus_tokenizer == visitor.state.selection.tokenizers[x]


def test_the_csv_holds_what_its_costs_depend_on():
    visitor = Visitor(f"{STORY}&reference=spa")
    for label, typed in {PRICE: "2,5", "Documents per day": "1,000", "context": "512"}.items():
        visitor.set(label, typed)
    expected = tv.compare_languages(tv.train("ab", merges=0).tokenizer).columns
    for row in table(visitor):
        assert list(row)[: len(expected)] == list(expected)
        assert list(row.values())[-4:] == ["spa", "2.5", "1000", "512"]
        assert float(row["daily_bill"]) == pytest.approx(int(row["tokens"]) * 0.0025)
    assert "at a price of 2.5 per million" in visitor.text


@pytest.mark.parametrize(
    ("label", "typed"),
    [
        *((PRICE, typed) for typed in ("1,500", "1,2,3", "-1", "", "nan", "1e99", "1_0", "$2")),
        *(("volume", typed) for typed in ("2,5", "1,000.000", "9" * 5000)),
        ("context", "0"),
    ],
)
def test_an_unclear_number_gives_no_cost_and_no_file(label, typed):
    visitor = Visitor(STORY)
    visitor.set(label, typed)
    assert visitor.problems[0].startswith(visitor.find(Control, label).label)
    assert visitor.blocks(Chart)
    assert "languages.csv" not in [download.file_name for download in visitor.blocks(Download)]


def test_a_corrected_spreadsheet_replaces_the_old_one():
    visitor = uploading({"a.csv": "English,Thai\nthe lamp,\nthe sea,ทะเล\n"})
    assert "has no text under" in visitor.problems[0] and not visitor.blocks(Chart)
    visitor.upload("parallel", {"b.csv": "English,Thai\nthe lamp,โคม\nthe sea,ทะเล\n".encode()})
    assert visitor.problems == [] and charted(visitor) == ["English", "Thai"]


def test_a_link_to_an_upload_does_not_show_the_declaration_instead():
    link = uploading({"a.csv": "English,Thai\nthe sea,ทะเล\n"}).link
    assert not Visitor(link).blocks(Chart)


def test_the_user_can_correct_the_columns_and_the_header():
    sheet = "ID,Description,th-TH,en-US\n1,A greeting,สวัสดี,Good day\n2,A noun,ทะเล,The sea\n"
    visitor = uploading({"sheet.csv": sheet})
    assert sorted(charted(visitor)) == ["en-US", "th-TH"]
    assert visitor.find(Control, "Reference").value == "en-US"
    assert "Skipped column 'Description'" in visitor.text
    visitor.set("own_columns", ["Description", "th-TH"])
    assert sorted(charted(visitor)) == ["Description", "th-TH"]
    visitor.set("own_columns", ["th-TH"])
    assert "fewer than two" in visitor.problems[0]
    assert visitor.find(Control, "own_columns").value == ("th-TH",)
    visitor.set("The first row is a header", False)
    visitor.set("own_columns", ["Column 3", "Column 4"])
    assert "3 passages" in visitor.text


PO = 'msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Good day"\nmsgstr "Guten Tag"\n'
SRT = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"


@pytest.mark.parametrize(
    "files",
    [
        {"en.txt": "Good day\n", "de.txt": "Guten Tag\n"},
        {"en.json": '{"a": {"b": "Good day"}}', "de.json": '{"a": {"b": "Guten Tag"}}'},
        {"en.srt": SRT.format("Good day"), "de.srt": SRT.format("Guten Tag")},
        {"pairs.jsonl": json.dumps({"translation": {"en": "Good day", "de": "Guten Tag"}})},
        {"de.po": PO},
    ],
    ids=lambda files: Path(next(iter(files))).suffix,
)
def test_only_the_text_of_each_format_is_counted(files):
    assert sorted(int(row["characters"]) for row in table(uploading(files))) == [8, 9]


def test_the_user_can_choose_a_datasets_field():
    record = {"question": "What is the name of the sea?", "answer": "It is the North Sea, my dear."}
    visitor = uploading(dict.fromkeys(("en.jsonl", "de.jsonl"), f"{json.dumps(record)}\n" * 3))
    visitor.set("Text field", "answer")
    assert table(visitor)[0]["characters"] == str(3 * len(record["answer"]))


def test_trains_language_bars_end_on_the_counts_that_languages_shows():
    run = mix_tokenizers.training("mix-english").run
    shown = tokens(Visitor('/languages?tokenizers=["mix-english"]'))
    ends = [_held_out_tokens(run, language)[-1] for language in run.languages]
    assert sorted(ends) == sorted(shown.values())

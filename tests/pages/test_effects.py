"""The Effects page without the weights, with them, and on the static site."""

import re
import subprocess
import sys
from urllib.parse import urlencode

import pytest

from tests.pages.visitor import FakeHost, Visitor, without_markup
from tests.real import real, real_model
from tokenviz.effects import examples, loading
from tokenviz.effects.digits import group_digits
from tokenviz.pages.effects import measuring
from tokenviz.pages.shared import cache
from tokenviz.pages.shared.blocks import NoResultError, Progress, View
from tokenviz.pages.shared.controls import Button, Choice


class DownloadingHost(FakeHost):
    """Its downloads start, and never end."""

    started = 0

    def work(self, slot, digest, doing, work, *arguments, quick):
        self.started += 1
        raise NoResultError("", Progress(slot, doing))


@pytest.fixture
def with_weights(monkeypatch):
    model = real_model("gpt2")
    monkeypatch.setattr(measuring, "shared_model", lambda: model)
    return lambda link: Visitor(link, FakeHost(gpt2=model.tokenizer))


@pytest.mark.parametrize(
    "query",
    ["", "heal=true", "effect=split", "effect=undertrained", "effect=inputs&topic=indentation"],
)
def test_every_example_works_offline_and_is_labelled_as_recorded(query):
    visitor = Visitor(f"/effects?{query}")
    shown = set()
    titles = visitor.find(Choice, "Examples").options
    for title in titles:
        visitor.set("Examples", title)
        assert visitor.find(Choice, "Examples").value == title
        assert "recorded earlier" in visitor.text.lower()
        assert visitor.problems == visitor.blocks(Button) == []
        shown.add(visitor.text)
    assert len(shown) == len(titles)
    assert visitor.session.host.requests == []


def test_the_sentences_state_the_measurements():
    visitor = Visitor("/effects")
    assert "a probability of 0.966. After prompt B, which adds a space, it gives 0.000012" in (
        visitor.text
    )
    visitor.set("Examples", "An unfinished word")
    visitor.set("Token healing for prompt B", True)
    assert "it gives 0.998 with token healing" in visitor.text
    visitor.set("Lesson", "split")
    assert all(score in visitor.text for score in ("−8.6", "−22.1", "−98.7", "760,000 times"))
    visitor.set("Lesson", "undertrained")
    assert "in the merge tree of ·externalToEVAOnly" in visitor.text
    visitor.set("Examples", "·SolidGoldMagikarp")
    assert "probability of 0.270. That is its most probable answer" in visitor.text
    visitor.click("survey", token="quickShip")
    assert "quickShip is a step in the merge tree of quickShipAvailable" in visitor.text


def test_own_text_offers_the_download_which_only_this_users_click_starts():
    visitor = Visitor("/effects", DownloadingHost())
    visitor.set("Prompt A", "My own prompt")
    assert (visitor.blocks(View), visitor.blocks(Progress)) == ([], [])
    visitor.press("Download GPT-2 (548 MB)")
    assert visitor.blocks(Progress) == [Progress("weights", "Downloading GPT-2")]

    other = Visitor(visitor.link, DownloadingHost())
    assert other.find(Button, "Download GPT-2 (548 MB)")
    assert other.session.host.started == 0


def test_own_text_is_measured_once_the_weights_are_here(with_weights):
    visitor = with_weights("/effects?prompt_a=Once+upon+a&prompt_b=<b>bold")
    assert "gives ·time a probability" in visitor.text
    assert "Measured on GPT-2" in visitor.text
    assert "Recorded" not in visitor.text
    visitor.set("Lesson", "split")
    visitor.set("Your split of the next text", " love")
    assert "Your split is the tokenizer's own split" in visitor.text
    visitor.set("Your split of the next text", " happin|ess")
    assert "“·happin” isn't a token" in visitor.problems[0]
    assert "splits it as ·happ|in" in visitor.problems[0]
    visitor.set("Context", "long " * 300)
    assert "1,000 characters" in visitor.problems[0]


def test_a_text_that_is_no_token_is_not_replaced_by_one(with_weights):
    visitor = with_weights("/effects?effect=undertrained&copied=banana")
    assert "banana isn't a single token of GPT-2. Click a token to test it: ·banana" in visitor.text
    assert "The two tables were recorded earlier" in visitor.text


def test_all_users_share_one_copy_of_the_weights(monkeypatch):
    monkeypatch.setattr(cache, "_results", type(cache._results)())
    monkeypatch.setattr(loading, "load_model", lambda name, download: object())
    assert measuring.shared_model() is measuring.shared_model()


def test_letters_and_digits_need_only_the_tokenizer():
    host = FakeHost(gpt2=real("gpt2"))
    visitor = Visitor("/effects?effect=inputs&spelled=<i>otter", host)
    assert "<i>otter has 8 characters" in visitor.text
    assert "recorded" not in visitor.text
    visitor.set("Topic", "digits")
    visitor.set("Text with numbers", "none")
    assert "no digits" in visitor.problems[0]
    visitor.set("Topic", "indentation")
    assert "The tokens of SmolLM2 were recorded" in visitor.text
    visitor.set("Text A", "a\n    b")
    assert "GPT-2 needs 6 tokens for text A" in visitor.text
    assert "SmolLM2 needs" not in visitor.text
    assert "smollm2" in visitor.problems[0]


def test_the_digit_rules_agree_with_real_tokenizers():
    text = f"{examples.SUM}, or $1000000.5"

    def groups(name):
        return group_digits(text, name, real(name).encode(text).tokens)

    gpt2, in_threes, single = groups("gpt2")
    assert gpt2.numbers[:2] == [["48", "27"], ["15", "39", "68"]]
    assert in_threes.numbers[3] == ["100", "000", "0", ".", "5"]
    assert single.numbers == groups("smollm2")[0].numbers


def digits_page(numbers):
    link = f"/effects?{urlencode({'effect': 'inputs', 'topic': 'digits', 'numbers': numbers})}"
    return Visitor(link, FakeHost(gpt2=real("gpt2")))


@pytest.mark.parametrize(
    ("numbers", "ones", "rows"),
    [
        ("1,250,000 + 999", "000 and 999", ["1,250,000", "      999"]),
        ("3.14 + 12.5 = 15.64.", "3, 12 and 15", [" 3.14", "12.5 ", "15.64"]),
        ("4827, 1,000.5", "7 and 000", ["4 827  ", "1,000.5"]),
    ],
)
def test_a_column_is_one_place_value_whatever_the_punctuation(numbers, ones, rows):
    visitor = digits_page(numbers)
    assert f"In the cl100k style, it is in {ones}." in visitor.text
    for table in re.findall("<tbody>.*?</tbody>", visitor.blocks(View)[0].html):
        cells = (re.findall("<td></td>|<span>.?</span>", row) for row in table.split("</tr>")[:-1])
        assert ["".join(without_markup(cell) or " " for cell in row) for row in cells] == rows


@pytest.mark.parametrize("number", ["1.250.000", "3,14", "12,34,567", ".5"])
def test_a_number_whose_place_values_are_unclear_is_refused(number):
    assert f"“{number}”" in digits_page(f"7 + {number}").problems[0]


def test_the_numbers_together_must_fit_the_picture():
    assert "16 place values" in digits_page("3.141592653589793 and 1,000,000").problems[0]


ON_THE_SITE = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "plotly", "safetensors", "huggingface_hub"]))
from tests.pages.visitor import FakeHost, Visitor
from tokenviz.pages.shared.controls import Button

host = FakeHost()
host.has_downloads = False
for query in ("prompt", "split", "undertrained", "inputs", "inputs&topic=digits"):
    visitor = Visitor(f"/effects?effect={query}", host)
    assert "recorded earlier" in visitor.text.lower() and not visitor.problems, query
visitor = Visitor("/effects?prompt_a=mine", host)
assert "needs the full tokenviz app" in visitor.text and not visitor.blocks(Button)
"""


def test_the_static_site_shows_the_recording_and_offers_no_download():
    subprocess.run([sys.executable, "-c", ON_THE_SITE], check=True)


def test_why_not_opens_the_split_with_the_text_before_it():
    host = FakeHost(gpt2=real("gpt2"))
    word = "word=Money+cannot+buy+happiness&pick=+happiness"
    visitor = Visitor(f"/why?tokenizer=gpt2&show=not&{word}&split=·happ|iness", host)
    visitor.press("See what GPT-2 makes of your split")
    assert visitor.session.page == "effects"
    assert visitor.session.url() == {"effect": "split"}  # it is the lesson's own example


@pytest.mark.parametrize("query", ["tokenizer=story-bpe", "tokenizer=gpt2&split=un|happiness"])
def test_why_not_has_no_link_for_a_split_that_gpt2_cannot_score(query):
    visitor = Visitor(f"/why?show=not&{query}", FakeHost(gpt2=real("gpt2")))
    assert visitor.problems == []
    assert "effects" not in [button.key for button in visitor.blocks(Button)]

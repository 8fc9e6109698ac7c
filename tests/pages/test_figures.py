"""The figures in the Save menus show what is on the screen."""

from io import BytesIO

from pypdf import PdfReader

from tests.pages.visitor import Visitor, without_markup


def words(svg):
    return " ".join(without_markup(svg.decode().replace("</text>", " ")).split())


def test_train_saves_the_players_step_in_the_chosen_format_and_colours():
    visitor = Visitor("/?corpus=hug&step=2")
    assert "step 2 of 7" in words(visitor.download("This step as SVG"))
    visitor.set("Figure colours", "dark")
    assert b'fill="#14151a"' in visitor.download("step-2.svg")
    visitor.set("Figure format", "pdf")
    assert visitor.download("This step as PDF").startswith(b"%PDF")
    visitor.press("Draw every step as PDF pages")
    assert len(PdfReader(BytesIO(visitor.download("Every step as PDF pages"))).pages) == 8


def test_two_runs_are_saved_side_by_side():
    visitor = Visitor("/?corpus=hug&compare=true&b_algorithm=wordpiece&step=3")
    assert words(visitor.download("two-runs.svg")).count("Step 3 of") == 2


def test_why_saves_the_picked_word_or_the_verdict():
    visitor = Visitor("/why?corpus=hug&tokenizer=trained&word=hugs pun&pick=pun")
    assert "pun becomes" in words(visitor.download("The tree as SVG"))
    visitor.set("View", "not")
    visitor.set("split", "pu|n")
    assert "Your split pu n Actual split pun" in words(visitor.download("The verdict as SVG"))


def test_tokenize_saves_the_view_that_is_shown():
    visitor = Visitor('/tokenize?corpus=hug&tokenizers=["trained"]&text=hugs pun&view=aligned')
    visitor.set("Baselines", ["characters"])
    aligned = words(visitor.download("tokens.svg"))
    assert "hugs hugs h u g s" in aligned and "An outline marks" in aligned
    visitor.set("View", "reading")
    assert "An outline marks" not in words(visitor.download("tokens.svg"))


def test_languages_saves_the_chosen_metric():
    visitor = Visitor('/languages?tokenizers=["story-bpe"]&languages=["eng","spa"]&metric=tokens')
    chart = words(visitor.download("The chart as SVG"))
    assert "Tokens with" in chart and "Spanish" in chart and "Hindi" not in chart

import json
import re
from html import unescape
from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest

import tokenviz as tv
from tests.real import real
from tokenviz.analysis.languages import compare_languages
from tokenviz.analysis.languages.cost import Cost, Usage
from tokenviz.views import chart_still, charts
from tokenviz.views import languages as views
from tokenviz.views.languages import wording

BYTES = tv.train("ab", merges=1).at(0)
LATIN = tv.train("a b c ab abc", "wordpiece", merges=1).tokenizer
TEXTS = {"en": ["a b", "c"], "long": ["a b c a", "c b"], "thai": ["ก", "ค"], "short": ["a", "c"]}
SVG = "{http://www.w3.org/2000/svg}"


def words_in(chart):
    return [text.text for text in ElementTree.fromstring(chart_still.svg(chart)).iter(f"{SVG}text")]


def test_bars_are_sorted_and_lost_text_is_last_longest_and_striped():
    chart = views.figure(compare_languages(LATIN, TEXTS).comparison)
    bars = chart.data[0]
    assert chart.layout.yaxis.ticktext == ("short", "en", "long", "thai")
    assert bars.x[:3] == (2 / 3, 1, 2) and bars.x[3] > 2
    assert bars.marker.pattern.shape == ("", "", "", "/")
    assert any("lost text (100.0%)" in word for word in words_in(chart))


def test_the_heat_map_marks_what_the_berts_lose():
    tokenizers = {"mbert": real("mbert"), "bert": real("bert")}
    comparison = compare_languages(tokenizers, languages=["khm", "amh", "tha2", "spa"]).comparison
    chart = views.figure(comparison)
    heat, _, points = chart.data
    names = chart.layout.yaxis.ticktext
    lost = [(x, y) for x, y, t in zip(points.x, points.y, points.text, strict=True) if "lost" in t]
    assert {(x, names[y]) for x, y in lost} == {
        *((x, name) for x in (0, 1) for name in ("Khmer", "Amharic †")),
        (1, "Thai"),
    }
    assert all(heat.z[y][x] is None for x, y in lost)
    assert names[:3] == ("English", "Spanish", "Thai")
    assert views.figures_html(comparison).count("<td>lost text</td>") == 5


@pytest.mark.parametrize("metric", wording.METRICS)
@pytest.mark.parametrize("tokenizers", [{"a": LATIN}, {"a": LATIN, "b": BYTES}])
@pytest.mark.parametrize("reference", ["en", "thai"])
def test_every_view_draws_with_lost_text_and_a_lost_reference(metric, tokenizers, reference):
    comparison = compare_languages(tokenizers, TEXTS, reference).comparison
    drawn = " ".join(words_in(views.figure(comparison, metric, comparison.highlight)))
    for one in comparison.measures:
        drawn += views.sentence_html(comparison, one.language) + views.factors_html(comparison, one)
        drawn += views.costs_html(comparison, one, Usage())
    assert "lost text" in drawn and "nan" not in drawn
    assert ("a loses thai, the reference" in views.notes_html(comparison)) == (reference == "thai")


def test_the_sentence_gives_the_range_and_names_who_loses_the_text():
    comparison = compare_languages({"bytes": BYTES, "latin": LATIN}, TEXTS).comparison
    assert "".join(wording.headline(comparison, "long")) == (
        "long is the most expensive language here. The same text takes 2.50 times as many tokens "
        "in long as in en with bytes, and 2.00 times with latin."
    )
    assert "".join(wording.headline(comparison, "thai")).endswith("with latin it is lost text.")


def test_a_document_that_nearly_fits_is_not_said_to():
    fits = [wording.fit(Cost(0, share)) for share in (0.001, 0.999, 1, 2.59)]
    assert fits == ["under 1%", "99%", "all", "all, 2.5 times over"]


def test_names_and_passages_stay_text():
    odd = '<img src=x>"$a$'
    table = compare_languages({odd: BYTES, "b": LATIN}, {"en": ["a"], odd: [odd], "007": ["b"]})
    comparison = table.comparison
    html = table._repr_html_() + views.passages_html(comparison, BYTES, odd, 0)
    for one in comparison.measures:
        html += views.factors_html(comparison, one) + views.costs_html(comparison, one, Usage())
    assert "<img src=x" not in html
    chart = views.figure(comparison)
    assert "<img" not in json.dumps(chart.to_dict()) and "$" not in chart.to_json()
    assert odd in map(unescape, chart.layout.yaxis.ticktext) and odd in words_in(chart)


def test_a_notebook_chart_is_small_and_has_a_still():
    forms = charts.notebook_forms(views.figure(compare_languages(BYTES).comparison))
    assert {"application/vnd.plotly.v1+json", "image/svg+xml"} < forms.keys()
    assert forms["application/vnd.plotly.v1+json"]["config"]["showSendToCloud"] is False
    assert len(json.dumps(forms)) < 30_000


def test_the_still_puts_points_where_the_axes_say():
    line = go.Scatter(x=[1, 10, 100], y=[0, 5, 10], mode="lines+markers")
    root = ElementTree.fromstring(chart_still.svg(charts.figure(line, xaxis={"type": "log"})))
    xs, ys = ([float(dot.get(side)) for dot in root.iter(f"{SVG}circle")] for side in ("cx", "cy"))
    assert xs[0] < xs[1] == pytest.approx((xs[0] + xs[2]) / 2, abs=1)
    assert ys[0] > ys[1] == pytest.approx((ys[0] + ys[2]) / 2, abs=1)
    ticks = [t.get("transform") for t in root.iter(f"{SVG}text") if t.text == "10"]
    assert ticks[0].startswith(f"translate({xs[1]:.0f} ") and ticks[1].endswith(f" {ys[2]:.0f})")


def test_a_chart_that_the_still_cant_draw_carries_its_own_script():
    forms = charts.notebook_forms(charts.figure(go.Pie(values=[1, 2])))
    assert "image/svg+xml" not in forms and len(forms["text/html"]) > 1_000_000


def test_the_headline_names_the_most_expensive_language_or_says_why_not():
    def headline(tokenizers, reference):
        return "".join(wording.headline(compare_languages(tokenizers, TEXTS, reference).comparison))

    assert headline(BYTES, "en").startswith("long is the most expensive language here. ")
    assert headline(BYTES, "long").startswith("long, the reference, is the most expensive")
    assert "not counting thai, whose text is lost" in headline(LATIN, "en")
    assert "thai is lost text, so" in headline({"latin": LATIN}, "thai")


def test_the_page_chart_stretches_and_its_marks_can_be_clicked():
    comparison = compare_languages({"<b>": BYTES, "latin": LATIN}, TEXTS).comparison
    root = ElementTree.fromstring(
        chart_still.html(views.figure_data(comparison), '"alt"').replace("click ", 'click="" ')
    )
    assert root.get("aria-label") == '"alt"' and root.find(".//b") is None
    marks = root.findall(".//g[@data-click]")
    clicked = [views.clicked_measure(comparison, mark.get("data-customdata")) for mark in marks]
    assert sorted(one[:2] for one in clicked) == sorted(one[:2] for one in comparison.measures)
    for mark, measure in zip(marks, clicked, strict=True):
        assert mark.find("title").text.startswith(f"{measure.language} with {measure.tokenizer}")
        assert mark.find("rect").get("x") == ("0.00%" if measure.tokenizer == "<b>" else "50.00%")


def test_a_notebook_chart_has_no_background():
    forms = charts.notebook_forms(views.figure_data(compare_languages(BYTES, TEXTS).comparison))
    layout = forms["application/vnd.plotly.v1+json"]["layout"]
    assert layout["paper_bgcolor"] == layout["plot_bgcolor"] == "rgba(0,0,0,0)"


def test_the_notebook_view_reads_well_without_styles_or_pictures():
    html = compare_languages({"bytes": BYTES}, TEXTS)._repr_html_()
    bare = re.sub(r"(?s)<(style|svg).*?</\1>|<img[^>]*>", "", html)
    rows = ElementTree.fromstring(bare).findall(".//tbody/tr")
    assert ["".join(cell.itertext()) for cell in rows[-1][:3]] == ["long", "10", "2.50×"]


@pytest.mark.parametrize("texts", [{"en": "a", "x": "b"}, {"en": "a", "x": "b c", "y": "c b"}])
def test_a_tie_for_the_most_expensive_language_is_called_a_tie(texts):
    opening = wording.headline(compare_languages(BYTES, texts, "en").comparison)[0]
    assert "is tied for most expensive language here" in opening

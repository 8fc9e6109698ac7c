"""What a result gives to a front end that can't show HTML, and the step of a saved page."""

from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import tokenviz as tv

RUN = tv.train({"hug": 10, "pug": 5, "bun": 4}, merges=3)
TOKENIZER = RUN.tokenizer


def forms(result):
    return DisplayFormatter().format(result)[0]


@pytest.mark.parametrize(
    "result",
    [
        TOKENIZER.encode("<hug> & 小"),
        TOKENIZER.encode("hug pug " * 500),
        TOKENIZER.explain("hugs"),
        TOKENIZER.why_not(["h", "ug"]),
        RUN,
        RUN.explain(1),
    ],
    ids=lambda result: type(result).__name__,
)
def test_a_result_has_a_picture_beside_its_html(result):
    found = forms(result)
    picture = ElementTree.fromstring(found["image/svg+xml"])
    assert "ug" in "".join(picture.itertext())
    assert len(found["image/svg+xml"]) < 1.5 * len(found["text/html"])


@pytest.mark.parametrize(
    "result", [TOKENIZER.explain(""), TOKENIZER.why_not(["bun"]).remedies()], ids=["empty", "other"]
)
def test_a_result_with_no_figure_has_only_html(result):
    assert result._repr_svg_() is None
    assert set(forms(result)) == {"text/plain", "text/html"}


def test_a_saved_page_refuses_a_step_that_the_run_lacks(tmp_path):
    with pytest.raises(tv.TokenvizError, match="step"):
        RUN.save_html(tmp_path / "run.html", step=4)
    assert not list(tmp_path.iterdir())

import pytest
from streamlit.testing.v1 import AppTest

from tokenviz.core.errors import TokenvizError


def page_with_a_failing_download():
    from tokenviz.app.render import draw_all
    from tokenviz.core.errors import LimitError
    from tokenviz.pages.shared.blocks import Download

    def make():
        raise LimitError("It is too large.")

    draw_all([Download("The table", "table.csv", make)])


def test_a_download_that_fails_says_why(monkeypatch):
    makers = []
    monkeypatch.setattr(
        "streamlit.download_button", lambda _, make, *__, **___: makers.append(make)
    )
    app = AppTest.from_function(page_with_a_failing_download, default_timeout=60).run()
    assert not app.get("html")
    with pytest.raises(TokenvizError):
        makers[0]()  # what a click does; clicks.js then asks for a rerun
    app.run()
    assert "table.csv can&#x27;t be saved. It is too large." in app.get("html")[0].proto.body

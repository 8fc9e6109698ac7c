"""The random walk through the app."""

import pytest

from tests.browser.app import choose, settle, visit
from tests.browser.walk import Walk

expect = pytest.importorskip("playwright.sync_api").expect


class AppWalk(Walk):
    main = '[data-testid="stMain"]'

    def settle(self, page):
        settle(page)
        while page.get_by_role("progressbar").count():  # a job, which ends with another rerun
            settle(page)
        assert page.get_by_role("dialog").all_inner_texts() == []  # "Connection error" is one

    def pick(self, box):
        box.click()
        self.page.get_by_role("listbox").wait_for()
        option = self.any_of(self.page.get_by_role("option"))
        label = option and option.inner_text()
        if option:
            option.click()
        self.page.keyboard.press("Escape")
        return label

    def choose_files(self, corpus):
        choose(self.page, "Corpus", "Upload")


def test_a_random_walk(new_page, offline_app):
    page = new_page(reduced_motion="reduce")
    visit(page, offline_app)
    AppWalk(page, new_page(reduced_motion="reduce"), actions=15).run()

"""The random walk through the app."""

import re
from urllib.parse import urlsplit

import pytest

from tests.browser.app import choose, page_link, settle, visit
from tests.browser.walk import Walk

pytest.importorskip("playwright.sync_api")


class AppWalk(Walk):
    main = '[data-testid="stMain"]'

    def link_to(self, name):
        return page_link(self.page, name)

    def settle(self, page):
        settle(page)
        while page.get_by_role("progressbar").count():  # a job, which ends with another rerun
            settle(page)
        assert page.get_by_role("dialog").all_inner_texts() == []  # "Connection error" is one

    def pick(self, box):
        box.scroll_into_view_if_needed()
        settle(self.page)  # a scroll that ends after the click would close the list
        box.click()
        self.page.get_by_role("listbox").wait_for()
        option = self.any_of(self.page.get_by_role("option"))
        label = option and option.inner_text()
        if option:
            option.click()
        self.page.keyboard.press("Escape")
        self.page.mouse.move(0, 0)  # or it may rest on a term, and open its definition
        return label

    def step(self):
        done = super().step()
        if done and self._is_on_train():  # the URL follows when the player has come to rest
            step = self._by_role("slider", name="Training step").first.input_value()
            self.page.wait_for_url(re.compile(rf"[?&]step={step}(&|$)"))
        return done

    def switch(self):
        done = super().switch()
        if done and "Predict" in done and self._is_on_train():  # as after a step
            self.page.wait_for_url(lambda url: ("predict=true" in url) != ("[checked]" in done))
        return done

    def upload(self):
        return super().upload() if self._is_on_train() else None

    def _is_on_train(self):
        return urlsplit(self.page.url).path in ("/", "/train")

    def choose_files(self, corpus):
        choose(self.page, "Corpus", "Upload your own files")


def test_a_random_walk(new_page, offline_app):
    page = new_page(reduced_motion="reduce")
    visit(page, offline_app)
    AppWalk(page, new_page(reduced_motion="reduce"), actions=10).run()

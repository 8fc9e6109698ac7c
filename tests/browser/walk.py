"""A seeded random walk through a host's pages, which finds every control by its role and label.

After each action, the page must show no error, and must look the same as its URL does in a new tab.
A new tab's controls and result both come from the URL alone, so they agree with each other.

TOKENVIZ_WALK="500:7" makes every walk 500 actions long, with the seed 7.
"""

import os
import random
import re
from difflib import unified_diff

from tokenviz.pages import PAGES

_TEXTS = ("blueberries", "a giraffe", "hug pug hugs", "naïve 😀 a&b=c#d+e", "12 345", "你好")
_FILES = {
    "zebu.txt": b"the zebu and the other zebus " * 5,
    "quokka.txt": b"a quokka quacks at a quokka " * 5,
}


class Walk:
    """A host subclasses this, and overrides whatever it does differently."""

    pages = tuple(PAGES)
    main = "body"  # selects the part of the window that a URL must reproduce
    # Ways to look at a step, which no link holds.
    avoided = re.compile('switch "(Code|Chips)"|"Speed"|"Word in the lattice"')

    def __init__(self, page, other_tab, actions, seed=0):
        """`page` has the host open. `other_tab` is from another browser profile."""
        length, _, chosen_seed = os.environ.get("TOKENVIZ_WALK", "").partition(":")
        self.page, self.other_tab = page, other_tab
        self.length, self.random = int(length or actions), random.Random(int(chosen_seed or seed))
        self.log = []
        self._uploaded = None  # the corpus file that the walking tab holds
        self._fresh = {}  # what a new tab shows, by its URL and upload

    def settle(self, page):
        """Wait until the page has nothing left to do, and check that it shows no crash."""
        raise NotImplementedError

    def pick(self, box):
        """Choose a random option of a combobox, and return its label."""
        raise NotImplementedError

    def picture(self, page):
        """The controls with their values, and the result, as a screen reader gets them."""
        return page.locator(self.main).aria_snapshot()

    def run(self):
        actions = [self.type, self.choose, self.switch, self.step, self.upload, self.change_page]
        actions += [self.back, self.forward, self.reload]
        weights = [4, 3, 4, 3, 4, 3, 4, 3, 1]
        self.settle(self.page)
        while len(self.log) < self.length:
            (action,) = self.random.choices(actions, weights)
            try:
                if done := action():  # an action returns None if this page doesn't offer it
                    self.log.append(done)
                    self.settle(self.page)
                    print(len(self.log), done, self.page.url, flush=True)
                    self.check()
            except Exception as error:
                error.add_note(f"At {self.page.url}, after: {self.log[-8:]}, in {action.__name__}")
                raise

    def check(self):
        url, upload = self.page.url, self._upload_in_use()
        if (url, upload) not in self._fresh:
            self.other_tab.goto("about:blank")  # or a change of fragment would load nothing
            self.other_tab.goto(url)
            self.settle(self.other_tab)
            if upload:  # a link can't carry it
                self._send(self.other_tab, upload)
                self.settle(self.other_tab)
            self._fresh[url, upload] = self.picture(self.other_tab)
        walked, fresh = self.picture(self.page), self._fresh[url, upload]
        lines = unified_diff(fresh.splitlines(), walked.splitlines(), "new tab", "walked", n=1)
        assert walked == fresh, "\n".join(list(lines)[:40])

    def type(self):
        if box := self.any_of(self._by_role("textbox")):
            label, text = _label(box), self.random.choice(_TEXTS)
            box.fill(text)
            # A live box keeps the focus, as it does when a user types and then presses Back.
            if "train on" in label or box.evaluate("box => box.tagName") == "INPUT":
                box.blur()
            return f"type {text!r} in {label}"
        return None

    def choose(self):
        if box := self.any_of(self._by_role("combobox")):
            label = _label(box)
            return (option := self.pick(box)) and f"choose {option!r} in {label}"
        return None

    def switch(self):
        if control := self.any_of(*map(self._by_role, ("radio", "tab", "switch"))):
            label = _label(control)
            control.evaluate("control => control.click()")  # its label may cover it
            return f"click {label}"
        return None

    def step(self):
        if button := self.any_of(self._by_role("button", name="Next step", exact=True)):
            for _ in range(count := self.random.randint(1, 5)):
                if button.is_enabled():
                    button.click()
            return f"step {count} times"
        return None

    def upload(self):
        """Choose "your files" as the corpus if need be, and then give it a file."""
        if not _file_input(self.page).count():
            corpus = self._by_role("combobox", name=re.compile(r"(^|\. )Corpus$"))
            if not corpus.count() or self.random.random() < 0.7:
                return None
            self.choose_files(corpus.first)
            return "choose to upload files"
        if not self.page.get_by_text("Files to train on").count():
            return None
        self._send(self.page, name := self.random.choice(list(_FILES)))
        self.settle(self.page)
        # If the chosen encoding fits only the file in use, that file stays until it is removed.
        if self.page.get_by_text("Nothing was replaced").count():
            self._by_role("button", name="Remove", exact=True).first.click()
            self.settle(self.page)
            self._send(self.page, name)
        self._uploaded = name
        return f"upload {name}"

    def choose_files(self, corpus):
        """In this combobox, choose the corpus that is made of uploaded files."""
        raise NotImplementedError

    def change_page(self):
        # Train has the most kinds of control, so it gets more visits.
        name = self.random.choice([*self.pages, "train", "train"]).title()
        self.link_to(name).click()
        return f"open {name}"

    def link_to(self, name):
        return self.page.get_by_role("link", name=name, exact=True).first

    def back(self):
        if self.page.evaluate("navigation.canGoBack"):
            self.page.go_back()
            return "Back"
        return None

    def forward(self):
        if self.page.evaluate("navigation.canGoForward"):
            self.page.go_forward()
            return "Forward"
        return None

    def reload(self):
        self.page.reload()
        self._uploaded = None
        return "reload"

    def any_of(self, *locators):
        """A random one of the enabled elements that these match, or None."""
        found = [one for locator in locators for one in locator.all()]
        self.random.shuffle(found)
        usable = (one for one in found if one.is_enabled() and not self.avoided.search(_label(one)))
        return next(usable, None)

    def _by_role(self, role, **name):
        found = self.page.locator(self.main).get_by_role(role, **name)
        # A picture's own radio buttons only step through it, which a link doesn't hold.
        return found.and_(self.page.locator(":not(.tv *)")) if role == "radio" else found

    def _upload_in_use(self):
        return self._uploaded if re.search("[?&#]corpus=files", self.page.url) else None

    def _send(self, page, name):
        """A page with no uploader gets the file by way of Train, and comes back."""
        file = {"name": name, "mimeType": "text/plain", "buffer": _FILES[name]}
        if page.get_by_text("Files to train on").count():
            _file_input(page).first.set_input_files(file)
            return
        page.get_by_role("link", name="Train", exact=True).first.click()
        self.settle(page)
        _file_input(page).first.set_input_files(file)
        self.settle(page)
        while page.evaluate("navigation.canGoBack"):
            page.go_back()
            self.settle(page)


def _file_input(page):
    return page.locator("input[type=file]")


def _label(element):
    """Its role and accessible name."""
    return element.aria_snapshot().splitlines()[0].removeprefix("- ")

"""Use a page as a person would, with no browser: visit a link, change controls, read the screen."""

from html import unescape
from urllib.parse import parse_qsl, urlencode, urlsplit

import regex

from tokenviz.core.errors import UnavailableError
from tokenviz.pages.session import Session
from tokenviz.pages.shared.blocks import Download, Note, Problem, View, guarded
from tokenviz.pages.shared.controls import Button, Control, Upload
from tokenviz.pages.shared.host import Host, UserFile


class FakeHost(Host):
    """A computer with no network, which has downloaded only the tokenizers given here by name."""

    def __init__(self, **downloaded):
        super().__init__()
        self.downloaded = downloaded
        self.requests = []

    def is_downloaded(self, name):
        return name in self.downloaded

    def load(self, name):
        self.requests.append(name)
        if name not in self.downloaded:
            raise UnavailableError(f"{name} hasn't been downloaded, and you seem to be offline.")
        return self.downloaded[name]


class Visitor:
    def __init__(self, link="/", host=None):
        self.session = Session(host or FakeHost())
        self.visit(link)

    def visit(self, link):
        """As the Back button does, or a link in a new tab."""
        parts = urlsplit(link)
        url = dict(parse_qsl(parts.query, keep_blank_values=True))
        self.session.open(parts.path.strip("/") or "train", url)

    def go(self, page):
        """As the top bar does."""
        self.session.open(page)

    @property
    def state(self):
        return self.session.state

    @property
    def link(self):
        return f"/{self.session.page}?{urlencode(self.session.url())}"

    def blocks(self, kind=object):
        """The blocks of this kind on the screen, with every menu open."""
        screen = [self.session.link_problems, *self.session.screen()]
        return [block for block in _flattened(screen) if isinstance(block, kind)]

    def find(self, kind, name):
        """The one block of this kind with this label or key."""
        names = ("label", "key", "file_name")
        (found,) = [b for b in self.blocks(kind) if name in (getattr(b, n, None) for n in names)]
        return found

    @property
    def problems(self):
        return [problem.text for problem in self.blocks(Problem)]

    @property
    def text(self):
        """Every sentence and view on the screen, without the markup."""
        shown = self.blocks(Note | Problem | View)
        return "\n".join(without_markup(b.html) if isinstance(b, View) else b.text for b in shown)

    def set(self, name, value):
        self.session.apply(self.find(Control, name).change(value))

    def press(self, name):
        self.session.apply(self.find(Button, name).change)

    def click(self, view, **data):
        self.session.apply(self.find(View, view).on_click(data))

    def upload(self, name, files):
        """`files` maps names to bytes."""
        new = tuple(UserFile(*file) for file in files.items())
        self.session.upload(self.find(Upload, name), new)

    def download(self, name):
        return self.find(Download, name).make()


def without_markup(html):
    return unescape(regex.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", html))


def _flattened(blocks):
    for block in guarded(blocks):
        yield block
        yield from _flattened(getattr(block, "children", ()))

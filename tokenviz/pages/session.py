"""One user's visit: their choices, which follow them from page to page, and the page's URL."""

from collections.abc import Iterator, Mapping
from typing import Any

from tokenviz.core import limits
from tokenviz.core.prose import listed
from tokenviz.pages import PAGES
from tokenviz.pages.shared.bare import SHARED_SETUP, without_setup
from tokenviz.pages.shared.blocks import Block, Change, Group, Note, Problem, guarded
from tokenviz.pages.shared.cache import digest_of
from tokenviz.pages.shared.controls import Upload
from tokenviz.pages.shared.embed import self_contained, tokenizer_caption
from tokenviz.pages.shared.host import Files, Host
from tokenviz.pages.shared.page import page_named
from tokenviz.pages.shared.state import Given, as_text, is_too_long, parameters

# A text too long for a URL stays in the browser's tab, and the URL holds "name_kept=digest".
KEPT = "_kept"

_MOST_KEPT = 6


class Session:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.page = next(iter(PAGES))
        self.is_embed = False  # whether this visit is in a frame of someone else's page
        self.choices: dict[str, str] = {}  # as URL text, the oldest choice first
        self.kept: dict[str, str] = {}  # the latest long texts, and their digests
        self._link_problems: list[Block] = []  # shown until the user does something

    @property
    def state(self) -> Any:
        """The open page's record."""
        return self._resolve(Given(self.choices))

    def screen(self) -> Iterator[Block]:
        state, page = self.state, page_named(self.page)
        if self.is_embed:
            yield from self_contained(without_setup(self.bare_screen(), page.not_embedded))
            yield from tokenizer_caption(state)
            return
        yield from guarded(page.screen(state, self.host))
        if any(is_too_long(parameter.text) for parameter in parameters(state)):
            yield Note(
                "Your text is too long for a link. It is kept in this browser tab, so you can "
                "reload the page, but anyone else who opens the link won't get the text."
            )

    def bare_screen(self) -> Iterator[Block]:
        """The open page without its heading, navigation and set-up."""
        page = page_named(self.page)
        blocks = page.screen(self.state, self.host)
        return guarded(without_setup(blocks, (*SHARED_SETUP, *page.setup)))

    @property
    def link_problems(self) -> Group:
        """What was wrong with the link that opened this page, or with the last upload."""
        return Group(self._link_problems)

    def url(self) -> dict[str, str]:
        """The URL parameters that reopen exactly this screen."""
        chosen = (one for one in parameters(self.state) if not one.is_default)
        return self.packed({one.name: one.text for one in chosen})

    def packed(self, texts: Mapping[str, str]) -> dict[str, str]:
        """The same parameters, with a digest in place of each long text."""
        return dict(
            (name + KEPT, self.keep(text)) if is_too_long(text) else (name, text)
            for name, text in texts.items()
        )

    def recall(self, earlier: Mapping[str, str]) -> None:
        """Take back the packed choices from before a reload, without changing the open page.

        A URL holds only its own page's choices, so a corpus pasted on another page would be lost.
        """
        url, problems = self.url(), self._link_problems
        self.choices = self._with_kept_texts(earlier)
        self.open(self.page, url)
        self._link_problems = problems

    def apply(self, change: Change) -> None:
        if self.is_embed and change.page:
            return
        self._link_problems = []
        for name, value in change.values.items():
            self._choose(name, None if value is None else as_text(value))
        if change.retry:
            self.host.forget(change.retry)
        self.page = change.page or self.page

    def upload(self, upload: Upload, files: Files) -> bool:
        """Take new files, or with none, remove the old. Returns whether that was done.

        Wrong files never replace working ones.
        """
        held = self.host.files.get(upload.key, ())
        new = upload.combine(held, files) if files else ()
        problem = upload.problem_with(new) if held and new else ""
        if problem and not upload.problem_with(held):
            names = listed(file.name for file in held)
            kept = (
                f"{names} {'is' if len(held) == 1 else 'are'} still in use until you press Remove"
            )
            self._link_problems = [Problem(f"{problem} Nothing was replaced: {kept}.")]
            return False
        self.host.files[upload.key] = new
        self.apply(upload.change)
        return True

    def open(self, page: str, url: Mapping[str, str] | None = None) -> None:
        """Open a page. With a `url`, as after a reload or Back, show exactly what the URL says."""
        self.page, self._link_problems = page, []
        if url is None:
            return
        if self.missing_texts(url):
            message = (
                "This link was made with a text that is too long to fit in a link. The text stayed "
                "in the browser tab where it was typed, so please paste it again."
            )
            self._link_problems.append(Problem(message))
        texts = self._with_kept_texts(url)
        given = Given(texts)
        wanted = _as_choices(self._resolve(given))
        for name in texts.keys() - wanted.keys() - set(given.invalid):
            self._choose(name, texts[name])  # another page may use it
        # Change as few choices as possible. A default that the URL spells out stays a default, so
        # it doesn't follow the user to pages that have better defaults of their own.
        for _ in wanted:
            now = _as_choices(self.state)
            differing = [name for name in wanted if now.get(name) != wanted[name]]
            if not differing:
                break
            name = differing[0]
            self._choose(name, None)
            if _as_choices(self.state).get(name) != wanted[name]:
                self._choose(name, wanted[name])
        else:  # a choice that the page doesn't show is hiding one that it should show
            for name, text in wanted.items():
                self._choose(name, text)
        if given.invalid:
            names = listed((f"“{name}”" for name in given.invalid), most=None)
            message = f"The link's value for {names} isn't valid, so the default is used."
            self._link_problems.append(Problem(message))

    def follow_browser(self, url: Mapping[str, str]) -> None:
        """Take over what the browser changed in the URL by itself."""
        for parameter in parameters(self.state):
            if parameter.is_changed_in_browser:
                self._choose(parameter.name, url.get(parameter.name))

    def keep(self, text: str) -> str:
        """Hold on to a long text, and return the digest that stands for it in a URL."""
        self.kept[text] = self.kept.pop(text, "") or digest_of(text)[:16]
        if len(self.kept) > _MOST_KEPT:
            del self.kept[next(iter(self.kept))]
        for old in list(self.kept)[:-1]:
            is_too_much = sum(map(len, self.kept)) > limits.APP_CORPUS.most
            if is_too_much and old not in self.choices.values():
                del self.kept[old]
        return self.kept[text]

    def missing_texts(self, url: Mapping[str, str]) -> list[str]:
        """The digests in this URL whose texts a host should ask the browser for, and `keep`."""
        digests = (digest for name, digest in url.items() if name.endswith(KEPT))
        return [digest for digest in digests if digest not in self.kept.values()]

    def _with_kept_texts(self, url: Mapping[str, str]) -> dict[str, str]:
        by_digest = {digest: text for text, digest in self.kept.items()}
        return {
            name.removesuffix(KEPT): by_digest.get(text, "") if name.endswith(KEPT) else text
            for name, text in url.items()
        }

    def _choose(self, name: str, text: str | None) -> None:
        self.choices.pop(name, None)  # so that it becomes the newest
        if text is not None:
            self.choices[name] = text

    def _resolve(self, given: Given) -> Any:
        return page_named(self.page).resolve(given, self.host)


def _as_choices(state: object) -> dict[str, str | None]:
    """A default of None is no choice at all, because a text field would read "null" as text."""
    return {
        one.name: None if one.is_default and one.text == as_text(None) else one.text
        for one in parameters(state)
    }

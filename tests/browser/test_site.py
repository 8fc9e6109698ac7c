"""The static site, built once and served from a sub-folder, in Chromium, Firefox and WebKit."""

import csv
import io
import json
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

import tokenviz as tv
from tests.browser import embedding
from tests.browser.files import PAGES_HEADERS, serving_files, serving_with_nginx
from tests.browser.walk import Walk
from tests.browser.webkit import webkit
from tests.cases import TEXTS
from tests.pages.visitor import FakeHost, Visitor
from tests.real import real
from tokenviz.api.read import parse_run
from tokenviz.core.errors import UnavailableError
from tokenviz.corpora import udhr
from tokenviz.pages.shared.blocks import View
from tokenviz.site import SITE_PAGES
from tokenviz.site.browser.host import Included
from tokenviz.site.browser.visit import Visit
from tokenviz.site.builder.build import DEFAULT_TOKENIZERS, build
from tokenviz.training.events import Merge

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

BY_HAND = {"base": "chars", "pre_tokenizer": "whitespace"}
# More distinct characters than fit in a pair of 32-bit halves.
HAN = "".join(map(chr, range(0x4E00, 0x4E00 + 1500))) + "".join(map(chr, (0x53D0, 0x53D1))) * 9
EMOJI = "👩🏽‍🔬 👩🏽‍🚀 🇮🇳🇯🇵 ❤️ 1️⃣ 🦦🦦 " * 5
MIXED = " ".join([*udhr.articles("cmn_hans")[:6], *udhr.articles("hin")[:4], EMOJI])
TRAININGS = [
    *((algorithm, MIXED, {}) for algorithm in ("bpe", "unigram", "wordpiece")),
    *((algorithm, " ".join(TEXTS), {}) for algorithm in ("bpe", "unigram", "wordpiece")),
    ("bpe", HAN, BY_HAND),
    ("wordpiece", HAN, {"pre_tokenizer": "whitespace"}),
    ("unigram", HAN * 2, {}),
    ("bpe", MIXED, {"pre_tokenizer": "gpt4", "normalize": ["nfkc", "lowercase"]}),
    ("bpe", "zzzzz no no no", BY_HAND),
    ("bpe", "ox be", BY_HAND),
    ("bpe", "fig fig fin", BY_HAND),
    ("bpe", "go <eos> go <eos> go", BY_HAND | {"special_tokens": ["<eos>"]}),
    ("bpe", "あいう", {}),
    ("bpe", "a b\na b\na b", {"pre_tokenizer": "none"}),
    ("wordpiece", "ta te ti to", {}),
    ("wordpiece", "##a ##a ##a ba", {"pre_tokenizer": "whitespace"}),
    ("wordpiece", "to to to to ta qi", {"score": "ratio"}),
    ("unigram", "cat cat cat bat", {"prune": "exact", "byte_fallback": False, "vocab_size": 7}),
    ("unigram", "GATTACA" * 300, {}),
]

# Asks the site's own worker for a page, and then for a download if one is named.
ASK = """async ([page, url, label]) => {
    window.engine ??= new (await import(document.querySelector("script[src]").src
        .replace("main.js", "engine.js"))).Engine({
        context: () => ({ open_panels: ["save"] }), onLoading() {}, onReply: (r) => window.done(r),
    });
    const ask = (request) => new Promise((done) => { window.done = done; engine.send(request); });
    let reply = await ask({ kind: "open", page, url, value: [] });
    while (reply.progress || Object.keys(reply.screen?.working ?? {}).length) {
        reply = await ask({ kind: "advance" });
    }
    if (label) reply = await ask({ kind: "download", key: label });
    return reply.content ? new TextDecoder().decode(reply.content) : reply;
}"""
# A player writes its position to the URL after a rest, or as soon as the focus moves.
SETTLED = """() => dispatchEvent(new Event("focusin")) && document.body.dataset.python === "idle"
    && !document.querySelector("main").shadowRoot.querySelector(".working")"""
NATIVE_WORKER = """onmessage = async ({ data: { files = [], ...request } }) => {
    const uploads = await Promise.all(files.map(async (file) => [file.name, await file.text()]));
    const body = JSON.stringify([request, uploads]);
    postMessage(await (await fetch("native", { method: "POST", body })).json());
};"""
NOTE_A_NEW_SERVICE_WORKER = """async () => {
    const workers = navigator.serviceWorker;
    const change = () => new Promise((done) => workers.addEventListener("controllerchange", done));
    if (!workers.controller) await change();
    change().then(() => (document.body.dataset.updated = true));
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("www")
    try:
        build(folder / "class" / "tokenviz")
    except UnavailableError as error:
        pytest.skip(str(error))
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving_files(folder) as server:
        yield server


@pytest.fixture(scope="module")
def site(server):
    return f"{server.url}/class/tokenviz/"


@pytest.fixture(scope="module")
def ask(browser, site):
    page = browser.new_page(service_workers="block")
    page.route("**/main.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(site)
    yield lambda name, url, download=None: page.evaluate(ASK, [name, url, download])
    page.close()


def natively(page, url):
    host = FakeHost(**{name: real(name) for name in DEFAULT_TOKENIZERS})
    return Visitor(f"/{page}?{urlencode(url)}", host)


def idle(page):
    expect(page.locator("body")).to_have_attribute("data-python", "idle")


def wait_until(page, condition):
    for _ in range(3000):
        if condition():
            return
        page.wait_for_timeout(20)
    pytest.fail("The browser never made the request.")


def decisions(run):
    """The last digit of a logarithm depends on the maths library, so probabilities are left out,
    and WordPiece's scores are rounded."""
    steps = [
        re.sub(r"\d+\.\d+", lambda score: f"{float(score[0]):.8g}", repr(event))
        if isinstance(event, Merge)
        else (event.removed.pieces, event.corpus_tokens)
        for event in run.events
    ]
    return run.words, run.pieces, steps


@pytest.mark.parametrize("number", range(len(TRAININGS)))
def test_training_equals_native_pythons(ask, number):
    algorithm, text, options = TRAININGS[number]
    url = {"corpus": "text", "pasted": text, "algorithm": algorithm, "options": json.dumps(options)}
    ours = parse_run(ask("train", url, "The run, to replay later").encode())
    native = parse_run(natively("train", url).download("run.json"))
    assert ours.steps > 0
    assert decisions(ours) == decisions(native)
    assert ours.tokenizer.encode(MIXED).ids == native.tokenizer.encode(MIXED).ids


def test_continued_training_equals_native_pythons(ask):
    url = {"corpus": "text", "pasted": MIXED, "start_from": "gpt2"}
    ours = parse_run(ask("train", url, "The run, to replay later").encode())
    assert len(ours.pieces) > real("gpt2").vocab_size
    assert ours.events == parse_run(natively("train", url).download("run.json")).events


def test_the_steps_download_as_in_the_app(ask):
    url = {"corpus": "hug"}
    native = natively("train", url).download("steps.csv").decode("utf-8-sig")
    assert ask("train", url, "The steps as CSV") == native


def test_figures_download_as_svg(ask):
    text = {"text": "hug سلام किताब 🦦", "view": "chips"}
    for page, url, label, expected in [
        ("train", {"corpus": "hug"}, "This step as SVG", "step 0 of 7"),
        ("tokenize", text, "The tokens as SVG", "س\u200d"),  # it joins the next token's letter
        ("why", {"word": "lowest"}, "The tree as SVG", "lowest rank first"),
        ("languages", {"languages": '["eng","spa"]'}, "The chart as SVG", "Spanish"),
    ]:
        assert expected in "".join(ElementTree.fromstring(ask(page, url, label)).itertext())


def test_ids_and_explanations_equal_native_pythons(ask):
    names = json.dumps([*DEFAULT_TOKENIZERS, "story-bpe", "story-unigram", "story-wordpiece"])
    links = [
        ("tokenize", {"tokenizers": names, "view": "chips", "text": t}) for t in [*TEXTS, MIXED]
    ]
    links += [
        ("why", {"tokenizers": f'["{name}"]', "word": word, "show": show})
        for name in DEFAULT_TOKENIZERS
        for word in ("unhappiness", "किताब 小猫 🦦")
        for show in ("split", "not", "stages", "neighbours", "random")
    ]
    for page, url in links:
        parts = ask(page, url)["screen"]["parts"].values()
        assert [part["html"] for part in parts] == [
            v.html for v in natively(page, url).blocks(View)
        ]
    ids = ask(*links[len(TEXTS)])["screen"]["parts"]["view-tokens"]["html"]
    assert f">{real('gpt2').encode(MIXED).ids[0]}<" in ids


def test_language_counts_equal_native_pythons(ask):
    languages = ["eng", "cmn_hans", "hin", "tha2", "arb"]
    url = {"tokenizers": json.dumps(DEFAULT_TOKENIZERS), "languages": json.dumps(languages)}
    rows = csv.DictReader(io.StringIO(ask("languages", url, "The table as CSV")))
    table = tv.compare_languages(
        {real(n).name: real(n) for n in DEFAULT_TOKENIZERS}, languages=languages
    )
    assert {(row["tokenizer"], row["language"]): int(row["tokens"]) for row in rows} == {
        (row.tokenizer, row.language): row.tokens for row in table.itertuples()
    }


@pytest.mark.parametrize("name", SITE_PAGES)
def test_each_opening_example_shows_without_python(new_page, site, axe, name):
    page = new_page(bypass_csp=True, reduced_motion="reduce")
    page.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(site if name == "train" else f"{site}{name}/")
    expect(page.locator("main .tv").first).to_be_visible()
    expect(page.get_by_role("status").first).to_contain_text("Loading Python")
    assert axe(page) == []


def test_the_box_to_paste_into_shows_without_python(page, site):
    page.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(site)
    page.get_by_label("Corpus", exact=True).select_option("text")
    expect(page.get_by_label("Text to train on")).to_be_editable()


def test_a_link_never_shows_the_opening_example_in_place_of_its_own(new_page, site):
    page = new_page()
    page.route("**/worker.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    page.goto(f"{site}why/?word=otter")
    expect(page.locator("main")).to_contain_text("Python is loading")
    assert page.locator("main .tv").count() == 0


def test_an_error_that_quotes_a_long_name_fits_on_a_phone(new_page, site):
    page = new_page(viewport={"width": 390, "height": 800}, service_workers="block")
    page.goto(f"{site}why/#tokenizer={'w' * 80}")
    error = page.locator("main .problem", has_text="w" * 40).first
    assert error.evaluate("box => box.scrollWidth <= box.clientWidth && box.offsetWidth <= 390")
    expect(error).to_have_css("margin-top", "0px")


def test_a_lesson_from_a_paste_to_why_and_back_then_offline(page, folder):
    with serving_files(folder) as server:
        page.goto(f"{server.url}/class/tokenviz/")
        page.get_by_label("Corpus", exact=True).select_option("text")  # before Python has loaded
        page.get_by_label("Text to train on").fill(
            text := "secret otters seek secret rivers " * 150
        )
        page.get_by_role("button", name="Train", exact=True).click()
        slider = page.get_by_role("slider", name="Training step")
        slider.fill("4")
        page.wait_for_url("**step=4*")
        assert not [path for path in server.requested if ".json" in path and "data/" in path]

        page.locator(".tvp .tv-token").first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Why")
        page.go_back()
        expect(slider).to_have_value("4")
        expect(page.locator("body")).to_have_attribute("data-offline", "true")
        page.get_by_role("link", name="Tokenize").click()
        page.get_by_label("Your text").fill("my secret")
        page.wait_for_url("**secret*")
        page.reload()
        expect(page.get_by_label("Your text")).to_have_value("my secret")
        assert not [path for path in server.requested if "secret" in path]

    # The server has gone, and with an empty cache only the service worker can answer.
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.get_by_role("link", name="Train").click()
    idle(page)
    page.reload()
    expect(page.get_by_label("Text to train on")).to_have_value(text)
    predict = page.get_by_role("switch", name="Predict the next step")
    predict.click()
    page.wait_for_url("**predict=true*")
    predict.click()  # and on to another control, before the player has come to rest
    page.get_by_role("radio", name="Unigram").check()
    expect(page.locator(".tvp-status")).to_contain_text("Unigram")
    expect(predict).not_to_be_checked()
    page.get_by_role("link", name="Tokenize").click()
    expect(page.locator(".tv-summary")).to_contain_text("GPT-2")
    page.get_by_role("link", name="Languages").click()
    expect(page.get_by_role("alert").first).to_contain_text("offline")


def test_the_tour_remakes_every_stop_for_the_users_word(page, site):
    page.goto(f"{site}tour/?stop=why")
    page.get_by_label("Your word").fill("otterish")
    page.keyboard.press("Enter")
    expect(page.locator(".tvt-sentence")).to_contain_text("otterish")
    idle(page)
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".tvt-ladder")).to_contain_text("otterish")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("radio").nth(1).check()
    expect(page.get_by_text("You beat BPE").first).to_be_visible()
    page.keyboard.press("End")
    expect(page.locator(".tvt")).to_have_attribute("aria-busy", "false")


def test_cancel_ends_the_worker_and_keeps_the_upload(page, site, novels, tmp_path):
    page.goto(f"{site}?corpus=files&algorithm=unigram")
    book = tmp_path / "book.txt"
    book.write_text(novels, encoding="utf-8")
    page.locator("input[type=file]").set_input_files(book)
    (worker,) = page.workers
    with worker.expect_event("close"):
        page.locator("main").get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Training was cancelled.")).to_be_visible()
    expect(page.get_by_text("Using book.txt.")).to_be_visible()
    assert page.locator(".tvp").count() == 0


def test_a_page_downloads_only_its_own_modules(new_page, site):
    page, requested = new_page(service_workers="block"), []
    page.context.on("request", lambda request: requested.append(request.url))
    page.goto(f"{site}#text=Zoë+🦦")
    expect(page.get_by_role("slider", name="Training step")).to_be_visible()
    idle(page)
    assert not [url for url in requested if url.endswith(".zip")]
    page.get_by_role("link", name="Why").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Why")
    archives = [url.rpartition("/")[2] for url in requested if url.endswith((".zip", ".bin"))]
    assert archives[0] == "start.bin" and "why_page.zip" in archives
    assert all(name.endswith(("_page.zip", "features.zip")) for name in archives[1:])


def test_stock_nginx_runs_the_site_and_an_upload_fetches_its_own_library(new_page, folder):
    page = new_page(service_workers="block")
    requested = []
    page.context.on("request", lambda request: requested.append(request.url))
    with serving_with_nginx(folder) as url:
        page.goto(f"{url}/class/tokenviz?corpus=files")
        idle(page)
        assert not [url for url in requested if url.endswith("/chardet.zip")]
        text = "Съешь же ещё этих мягких французских булок, да выпей чаю. " * 9
        file = {"name": "old.txt", "mimeType": "text/plain", "buffer": text.encode("cp1251")}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator("main")).to_contain_text("1251")
        expect(page.get_by_role("slider", name="Training step")).to_be_visible()
        assert [url for url in requested if url.endswith("/chardet.zip")]


@pytest.mark.parametrize(
    ("file", "answer", "reason"),
    [
        ("main.js", {"status": 404}, "main.js, or a script that it imports, couldn't be loaded"),
        ("worker.js", {"status": 404}, "worker.js, couldn't be loaded"),
        ("pyodide.asm.*js", {"content_type": "application/octet-stream"}, "pyodide.asm.js"),
        ("pyodide.asm.wasm", {"status": 403}, "error 403 when it was asked for pyodide.asm.wasm"),
        ("pyodide.asm.wasm", {"body": "<p>Log in to this network</p>"}, "WebAssembly"),
        ("start.bin", {"status": 404}, "updated since you opened it"),
    ],
)
def test_a_failure_to_start_says_why(new_page, site, file, answer, reason):
    page = new_page()
    page.context.route(f"**/{file}", lambda route: route.fulfill(**answer))
    page.goto(f"{site}why/#word=otter", wait_until="commit")
    expect(page.get_by_role("alert")).to_contain_text(reason)
    expect(page.get_by_text(re.compile("Loading Python|Python is loading"))).to_have_count(0)


def test_text_typed_while_python_loads_survives_a_reload_and_back(new_page, site):
    page, held = new_page(service_workers="block"), []
    page.context.route("**/contents.json", lambda route: held.append(route))  # Python waits
    page.goto(f"{site}why/")
    page.get_by_role("textbox").first.fill("giraffe")
    wait_until(page, lambda: held)
    page.reload()
    page.get_by_role("link", name="Effects").click()
    page.go_back()
    wait_until(page, lambda: len(held) == 2)
    held[1].continue_()
    idle(page)
    expect(page.get_by_role("textbox").first).to_have_value("giraffe")
    expect(page.locator("main .tv").first).to_contain_text("giraffe")
    assert "word=giraffe" in page.url
    page.go_forward()
    expect(page).to_have_title(re.compile("Effects"))


def test_a_paste_survives_a_reload_on_a_page_that_does_not_use_it(new_page, site):
    page, text = new_page(service_workers="block"), "the otter swims to the lighthouse " * 353
    page.goto(f"{site}#corpus=text")
    page.get_by_label("Text to train on").fill(text)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".tvp-sample")).to_contain_text("otter")
    page.get_by_role("link", name="Effects").click()
    expect(page.get_by_label("Prompt A")).to_be_visible()
    page.reload()
    idle(page)
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_label("Text to train on")).to_have_value(text)

    page.goto(f"{site}effects/")  # but a link that is opened starts afresh
    idle(page)
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_label("Corpus", exact=True)).to_have_value("fable")


class SiteWalk(Walk):
    pages = SITE_PAGES
    main = "main"

    def settle(self, page):
        page.wait_for_function(SETTLED)
        expect(page.locator(".tvt[aria-busy=true]")).to_have_count(0)  # the Tour waits for a pause
        page.wait_for_function(SETTLED)
        expect(page.locator("#failure")).to_be_hidden()

    def pick(self, box):
        if box.get_attribute("data-adds"):
            box.click()
            option = self.any_of(self.page.get_by_role("listbox").get_by_role("option"))
            title = option and option.text_content()
            if option:
                option.click()
            box.blur()
            return title
        titles = box.locator("option:not(:checked)").all_text_contents()
        if not titles:
            return None
        box.select_option(label=(title := self.random.choice(titles)))
        return title

    def step(self):
        """In the prediction game, a link asks the next question, and never reveals an answer."""
        return None if "predict=true" in self.page.url else super().step()

    def choose_files(self, corpus):
        corpus.select_option("files")


def answer_natively(tab, files):
    """Each load of this tab gets a new visit in native Python, which needs no time to start."""
    contents = json.loads(next(files.glob("assets-*/contents.json")).read_bytes())
    included = {name: Included(**one) for name, one in contents["included"].items()}
    visit = None

    def start(route):
        nonlocal visit
        visit = Visit(lambda path: (files / path).read_bytes(), included)
        route.fulfill(body=NATIVE_WORKER, content_type="text/javascript")

    def answer(route):
        request, uploads = route.request.post_data_json
        for name, text in uploads:
            visit.receive(name, SimpleNamespace(to_bytes=text.encode))
        route.fulfill(body=visit.answer(json.dumps(request)))

    tab.context.route("**/worker.js", start)
    tab.context.route("**/native", answer)


def test_the_player_follows_the_url_when_a_choice_gives_the_same_run(new_page, site, folder):
    page = new_page(service_workers="block")
    answer_natively(page, folder / "class" / "tokenviz")
    page.goto(f"{site}#corpus=files")
    file = {"name": "zebu.txt", "mimeType": "text/plain", "buffer": b"the zebu and the zebus " * 5}
    page.locator("input[type=file]").set_input_files(file)
    slider = page.get_by_role("slider", name="Training step")
    slider.fill("3")
    page.wait_for_url("**step=3*")
    page.get_by_label("Encoding", exact=True).select_option(label="cp866")
    page.wait_for_url("**cp866*")
    expect(slider).to_have_value(re.search(r"step=(\d+)", page.url)[1], timeout=5000)


def test_a_random_walk(new_page, site, folder):
    settings = {"bypass_csp": True, "reduced_motion": "reduce", "service_workers": "block"}
    page, other_tab = new_page(**settings), new_page(**settings)
    answer_natively(other_tab, folder / "class" / "tokenviz")
    page.goto(site)
    SiteWalk(page, other_tab, actions=12).run()


def test_webkit_trains_tokenizes_explains_and_compares_languages(site, tmp_path):
    book = tmp_path / "book.txt"
    book.write_text("the zebu and the other zebus " * 5)
    text = "小猫 किताब unhappiness"
    with webkit() as tab:
        tab.open(f"{site}#corpus=files")
        tab.find("input[type=file]").send_keys(str(book))
        tab.find('[aria-label="Next step"]').click()
        tab.wait_for_texts(".tvp-status b:first-child", ["Step 1:"])

        tab.open(f'{site}tokenize/#tokenizers=["gpt2"]&view=chips&text=小猫 किताब')
        tab.wait_for_texts(".tv-id", list(map(str, real("gpt2").encode(text[:8]).ids)))
        tab.find("textarea").send_keys(text[8:])
        tab.wait_for_texts(".tv-id", list(map(str, real("gpt2").encode(text).ids)))

        tab.find("nav [data-page=why]").click()
        tab.wait_for_texts("nav [aria-current]", ["Why"])
        tab.retype("textarea", "otterish")
        tab.wait_for_words(".tv", "otterish")
        tab.find("nav [data-page=languages]").click()
        tab.wait_for_words(".tv", "English")


def redeploy(folder):
    """Make the files those of a new build with the same tokenizers. Returns its scripts' folder."""
    (old,) = folder.glob("assets-*")
    new = old.rename(folder / "assets-0123456789")
    for path in (*folder.rglob("*.html"), folder / "service_worker.js"):
        path.write_bytes(path.read_bytes().replace(old.name.encode(), new.name.encode()))
    return new


def test_a_redeploy_on_pages_breaks_neither_an_open_tab_nor_offline_use(browser, folder, tmp_path):
    site = shutil.copytree(folder / "class" / "tokenviz", tmp_path / "site")
    # Not `new_page`, whose routing switches the browser's cache off.
    with browser.new_context() as context:
        old_tab, new_tab = context.new_page(), context.new_page()
        with serving_files(tmp_path, PAGES_HEADERS) as server:
            url = f"{server.url}/site/"
            old_tab.goto(f'{url}why/?word=otter&tokenizers=["gpt2"]')
            expect(old_tab.locator("body")).to_have_attribute("data-offline", "true")
            old_tab.evaluate(NOTE_A_NEW_SERVICE_WORKER)

            assets = redeploy(site)
            t5 = json.loads((assets / "contents.json").read_bytes())["included"]["t5"]["folder"]
            shutil.rmtree(next(site.glob(f"**/{t5}")))  # the teacher has dropped it
            new_tab.goto(f'{url}tokenize?text=giraffe&tokenizers=["story-bpe"]')
            expect(new_tab.get_by_label("Your text")).to_have_value("giraffe")
            assert assets.name in new_tab.locator("script[src]").get_attribute("src")
            expect(old_tab.locator("body")).to_have_attribute("data-updated", "true")

            # A script and a tokenizer that the old tab hasn't used yet, and one that is gone.
            context.new_cdp_session(old_tab).send("Network.clearBrowserCache")
            old_tab.goto(f'{url}why/#word=otter&tokenizers=["bert"]')
            expect(old_tab.locator("main .tv").first).to_contain_text("is in the vocabulary")
            old_tab.goto(f'{url}why/#word=otter&tokenizers=["t5"]')
            expect(old_tab.get_by_role("alert")).to_contain_text("updated since you opened it")
            old_tab.get_by_role("link", name="Tour").click()
            expect(old_tab.get_by_label("Your word")).to_be_visible()
            old_tab.close()

        context.new_cdp_session(new_tab).send("Network.clearBrowserCache")  # ten minutes pass
        new_tab.goto(f'{url}why?word=giraffe&tokenizers=["gpt2"]')
        expect(new_tab.locator("main .tv").first).to_contain_text("giraffe becomes")
        assert assets.name in new_tab.locator("script[src]").get_attribute("src")


def test_firefox_runs_the_site_and_the_take_home_page(site, folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox isn't on PATH")
    tv.train(MIXED, merges=30).save_html(folder / "replay.html")
    text = "小猫 किताब unhappiness"
    steps = [
        ("open", f'{site}tokenize/?tokenizers=["gpt2"]&view=chips&text='),
        ("type", "textarea", text),
        ("expect", ".tv-id", list(map(str, real("gpt2").encode(text).ids))),
    ]
    for url in (f"{site}?corpus=hug&algorithm=unigram", (folder / "replay.html").as_uri()):
        steps += [
            ("open", url),
            ("click", '[aria-label="Next step"]'),
            ("expect", ".tvp-status b:first-child", ["Step 1:"]),
        ]
    script = Path(__file__).with_name("firefox.mjs")
    subprocess.run(["node", script, program, json.dumps(steps)], check=True)


def test_embed_code_keeps_the_text_in_the_fragment_and_opens_the_step_on_screen(site, page):
    page.goto(f"{site}#corpus=text&pasted=secret+secrets+secreted&step=1&figure_theme=dark")
    idle(page)
    page.get_by_role("button", name="Next step").click()
    code = embedding.copy_embed_code(page)
    assert "secret" in code and "secret" not in code.partition("#")[0]
    frame = embedding.open_slide(page, code)
    embedding.check_replay(page, frame, 2)
    expect(frame.locator(".tvp")).to_have_css("color-scheme", "dark")


def test_an_embed_of_why_adds_nothing_to_the_history(site, page):
    code = (
        f'<iframe src="{site}why/#word=unhappiness&tokenizer=gpt2&embed=true" width=800 height=500 '
        'style="border: 0; max-width: 100%">'
    )
    embedding.check_why(page, embedding.open_slide(page, code))

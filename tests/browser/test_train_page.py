"""Train, in the real app. What is drawn is checked against the engine."""

import io
import json
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest

import tokenviz as tv
from tests.browser.app import choose, serving, settle, visit
from tests.real import real
from tests.replays import example
from tokenviz.api.read import parse_run
from tokenviz.corpora import demos
from tokenviz.corpora.examples import EXAMPLES
from tokenviz.pages.shared.sources import from_text
from tokenviz.views.replay import replay_page, step_sentence

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)

SAMPLE = "Le café <b>est</b> prêt."
TEXT = "Le café est déjà prêt, et l’élève répète sa leçon. " * 3 + EXAMPLES["fable"].load() * 3


def slider(page):
    return page.get_by_role("slider", name="Training step")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def upload(page, name, data):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/plain", "buffer": data}
    )
    settle(page)


def check_step(page, run, step):
    expect(page.locator(".tvp-sentence")).to_have_text(step_sentence(run, step))


def download(page, label):
    with page.expect_download() as started:
        press(page, label)
    return Path(started.value.path()).read_bytes()


def test_the_first_screen_works_and_fits(page, offline_app, axe):
    visit(page, offline_app)
    run, _ = example("fable", "bpe")
    page.keyboard.press("ArrowRight")
    check_step(page, run, 1)
    box = page.locator(".tvp").bounding_box()
    assert box["y"] + box["height"] <= 768
    assert axe(page, ".tvp, .tv-app-note") == []
    expect(page.get_by_role("heading", level=1)).to_have_text("tokenviz")
    visit(page, f"{offline_app}/?corpus=text&pasted=a cat sat")
    box = page.locator(".tvp").bounding_box()
    assert box["y"] + box["height"] <= 768


def test_the_game_and_the_player_under_the_uploader_need_no_scroll(page, app):
    visit(page, f"{app}/?algorithm=unigram&step=11&predict=true")
    expect(page.locator(".tvp-choice").nth(1)).to_be_visible()
    choices = page.locator(".tvp-candidates .tvp-body")
    assert choices.evaluate("body => body.scrollHeight <= body.clientHeight")
    choose(page, "Corpus", "Upload your own files")
    upload(page, "mine.txt", TEXT[:2000].encode())
    box = page.locator(".tvp").bounding_box()
    assert box["y"] + box["height"] <= 768


@pytest.mark.parametrize("algorithm", ["BPE", "Unigram", "WordPiece"])
def test_upload_train_step_drag_and_play(page, app, algorithm):
    visit(page, f"{app}/?corpus=files&algorithm={algorithm.lower()}&text={SAMPLE}")
    upload(page, "mine.txt", TEXT.replace("\n", "\r\n").encode("cp1252"))
    expect(page.get_by_text(re.compile("mine.txt.*1252"))).to_be_visible()
    run = tv.train(TEXT, algorithm.lower(), **from_text(TEXT).options[algorithm.lower()])
    press(page, "Next step")
    press(page, "Next step")
    press(page, "Previous step")
    check_step(page, run, 1)

    press(page, "Tools")
    page.get_by_role("switch", name="Chips").click()
    box = slider(page).bounding_box()
    page.mouse.move(box["x"] + 12, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.4, box["y"] + box["height"] / 2, steps=4)
    step = int(slider(page).input_value())  # with the button still down
    assert 1 < step < run.steps
    check_step(page, run, step)
    assert page.locator(".tvp-chips .tv-label").all_text_contents() == (
        run.at(step).encode(SAMPLE).labels
    )
    page.mouse.up()

    press(page, "Play")
    expect(slider(page)).not_to_have_value(str(step))
    press(page, "Pause")
    assert int(slider(page).input_value()) > step


def test_stepping_needs_no_trip_to_the_server(page, app):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, app)
    expect(slider(page)).to_be_visible()
    before = len(sent)
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    page.wait_for_url("**step=20")
    assert 0 < before == len(sent)


def test_a_link_reopens_the_same_view(new_page, app):
    page = new_page()
    visit(page, app)
    choose(page, "Corpus", "Paste your own text")
    page.get_by_label("Text to train on").fill("ox be **ox** be & <i>")
    press(page, "Train")
    settle(page)
    press(page, "Options")
    page.get_by_role("radio", name="Greatest pair").click()
    settle(page)
    page.keyboard.press("Escape")
    slider(page).fill("3")
    page.wait_for_url("**step=3")

    fresh = new_page()
    visit(fresh, page.url)
    check_step(fresh, tv.train("ox be **ox** be & <i>", merges=50, tie_break="greatest_pair"), 3)


def test_downloads_and_uploading_a_run_again(page, app, tmp_path):
    visit(page, f"{app}/?corpus=low")
    run, _ = example("low", "bpe")
    press(page, "Save")
    saved = download(page, "The run, to replay later")
    assert parse_run(saved) == run
    steps = pd.read_csv(io.BytesIO(download(page, "The steps as CSV")))
    assert list(steps.token) == list(run.to_frame().token)
    (tmp_path / "tokenizer.json").write_bytes(download(page, "tokenizer.json"))
    assert tv.load(tmp_path).encode("lowest").ids == run.tokenizer.encode("lowest").ids
    assert download(page, "The replay, as a web page").startswith(b"<!doctype html>")

    visit(page, f"{app}/?corpus=run")
    upload(page, "run.json", saved)
    slider(page).fill("3")
    check_step(page, run, 3)
    expect(page.get_by_text("can't carry uploaded files")).to_be_visible()
    upload(page, "cut.json", saved[:-20])
    expect(page.get_by_role("alert")).to_contain_text("cut.json isn't a whole JSON file")
    expect(page.get_by_role("alert")).to_contain_text("run.json is still in use")
    check_step(page, run, 3)
    press(page, "Remove")
    expect(page.get_by_text("you haven't uploaded one")).to_be_visible()


def paused_worker(since):
    """The process that is training. It is paused, so only a cancellation can end it."""
    psutil = pytest.importorskip("psutil")
    for _ in range(300):
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if (
                    "tokenviz.app.jobs.worker" in process.cmdline()
                    and process.create_time() > since
                ):
                    process.suspend()
                    return process
        time.sleep(0.1)
    raise TimeoutError("No worker was started")


def test_a_long_training_ends_when_it_is_cancelled_or_its_tab_is_closed(page, app):
    visit(page, app)
    choose(page, "Corpus", "Upload your own files")
    page.get_by_role("radio", name="Unigram").click()
    settle(page)
    words = " ".join(f"{n * 2654435761 % 10**12:x}" for n in range(150_000))
    before = time.time() - 1  # a process's start is known only to the nearest second
    page.locator("input[type=file]").set_input_files(
        {"name": "long.txt", "mimeType": "text/plain", "buffer": words.encode()}
    )
    expect(page.get_by_role("progressbar").last).to_be_visible()
    worker = paused_worker(before)
    press(page, "Cancel")
    worker.wait(60)
    expect(page.get_by_text("Training was cancelled.")).to_be_visible()
    expect(page.locator(".tvp")).to_have_count(0)
    press(page, "Save")
    expect(page.get_by_text("There is nothing to save")).to_be_visible()

    page.keyboard.press("Escape")
    press(page, "Try again")
    expect(page.get_by_role("progressbar").last).to_be_visible()
    worker = paused_worker(before)
    page.close()
    worker.wait(60)


def test_a_wrong_file_is_named_and_no_run_is_shown(page, app):
    visit(page, app)
    choose(page, "Corpus", "Upload your own files")
    upload(page, "**notes**.txt", b"%PDF-1.7\n\x00\x01")
    expect(page.get_by_role("alert")).to_contain_text("'**notes**.txt' is a PDF")
    expect(page.locator(".tvp")).to_have_count(0)


@pytest.mark.parametrize(
    "query",
    [
        "corpus=nope",
        "step=x",
        "step=-1&algorithm=x&compare=x",
        'options={"merges":null,"pattern":"("}',
        "options=[1",
        'options={"merges":"many"}',
        'options={"pattern":"("}',
        'options={"algorithm":1}',
        'options={"base":"bytes","byte_fallback":true}',
        'corpus=heavy&weights={"xx":1}',
        "corpus=heavy&alpha=nan",
    ],
)
def test_nonsense_in_the_address_gets_one_sentence(page, app, query):
    visit(page, f"{app}/?{query}")
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.get_by_role("combobox", name="Corpus")).to_be_visible()


def test_two_tie_rules_side_by_side(page, app):
    options = json.dumps({"tie_break": "first_seen"})
    visit(page, f"{app}/?corpus=aaab&compare=true&b_algorithm=bpe&b_options={options}")
    page.get_by_role("button", name="The first difference").click()
    lanes = page.locator(".tvp-lane")
    expect(lanes.nth(0)).to_contain_text("a + b → ab")
    expect(lanes.nth(1)).to_contain_text("aa + a → aaa")
    expect(lanes.nth(1)).to_contain_text("BPE (Tie-break: First seen)")


def test_a_second_corpus_is_trained_by_the_same_algorithm(page, app):
    visit(page, f"{app}/?compare=true&b_corpus=text&b_pasted=a cat")
    expect(page.locator(".tvp-lane").nth(0)).to_contain_text("BPE on “A short story”")
    expect(page.locator(".tvp-lane").nth(1)).to_contain_text("BPE on your pasted text")


def test_the_language_bars_move_with_the_engine(page, app):
    visit(page, f"{app}/?corpus=parity")
    mix = demos.udhr_mix(demos.EQUAL)
    run = tv.train(mix, merges=demos.MERGES, pre_tokenizer="marks", parity=True)
    for step in (0, 150, run.steps):
        slider(page).fill(str(step))
        for language in run.languages:
            count = sum(len(run.at(step).encode(line)) for line in language.held_out.split("\n"))
            row = page.locator(".tvp-language", has_text=language.name)
            expect(row).to_contain_text(f"{count:,}")


def test_an_option_in_a_closed_popover_ends_with_its_algorithm(page, app):
    visit(page, app)
    press(page, "Options")
    page.get_by_role("spinbutton", name="SuperBPE").fill("100")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("superbpe_after"))
    page.keyboard.press("Escape")
    for algorithm in ("Unigram", "BPE", "WordPiece"):
        page.get_by_role("radio", name=algorithm).click()
        settle(page)
        check_step(page, example("fable", algorithm.lower())[0], 0)
        assert "options" not in page.url


def test_options_that_appear_while_their_menu_is_closed_keep_their_values(page, app):
    real("gpt2")
    visit(page, app)
    press(page, "Options")
    choose(page, "Start from", "GPT-2")
    page.keyboard.press("Escape")
    expect(page.get_by_role("radio", name="Lowest id")).to_be_hidden()
    press(page, "Options")
    expect(page.get_by_role("radio", name="Lowest id")).to_be_checked()
    expect(page.get_by_role("spinbutton", name="Minimum pair count")).to_have_value("1")
    assert "min_frequency" not in page.url


def test_predict_goes_to_a_step_that_asks(page, app):
    visit(page, f"{app}/?algorithm=unigram")
    page.get_by_role("switch", name="Predict the next step").click()
    expect(page.locator(".tvp-asking")).to_be_visible()


def test_one_visitor_never_sees_anothers_corpus(new_page, app):
    pages = {"quokka": new_page(), "zebu": new_page()}
    for word, page in pages.items():
        visit(page, f"{app}/?corpus=files")
        assert page.locator(".tvp").count() == 0
        upload(page, "same-name.txt", f"{word} ".encode() * 3000)  # large enough for a worker
        expect(page.locator(".tvp-sample")).to_contain_text(word)
    expect(pages["zebu"].locator(".tvp")).not_to_contain_text("quokka")


def test_back_after_a_reload_returns_to_the_step(page, app):
    visit(page, f"{app}/?corpus=hug")
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    page.get_by_role("radio", name="WordPiece").click()
    settle(page)
    check_step(page, example("hug", "wordpiece")[0], 0)
    page.reload()
    settle(page)
    page.go_back()
    check_step(page, example("hug", "bpe")[0], 4)


def test_back_to_a_url_with_no_step_shows_the_start(page, app):
    visit(page, f"{app}/?corpus=hug&step=4")
    page.evaluate(
        """() => {
            history.replaceState(null, "", "?corpus=hug");
            history.pushState(null, "", "?corpus=hug&step=4");
        }"""
    )
    page.go_back()
    check_step(page, example("hug", "bpe")[0], 0)


def test_a_download_that_waits_for_typing_is_still_the_one_that_was_clicked(page, app):
    visit(page, f"{app}/?corpus=hug&compare=true")
    press(page, "Save")
    settle(page)
    page.evaluate(
        """() => {
            const box = document.body.appendChild(document.createElement("textarea"));
            box.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="tokenizer.json").last.click()
    assert download.value.suggested_filename == "second-tokenizer.json"


def test_a_download_still_arrives_when_a_rerun_overtakes_it(page, app):
    visit(page, f"{app}/?corpus=hug")
    press(page, "Save")
    settle(page)
    # The request for a file ends with its id. The first one is held until after a rerun.
    page.evaluate(
        """() => {
            const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (bytes) {
                const isForFile = /\\n [0-9a-f]{32}$/.test(new TextDecoder().decode(bytes));
                if (!isForFile || window.sendLate) send.call(this, bytes);
                else window.sendLate = () => send.call(this, bytes);
            };
        }"""
    )
    with page.expect_download() as started:
        press(page, "tokenizer.json")
        page.wait_for_function("() => Boolean(window.sendLate)")
        page.keyboard.press("r")  # Streamlit's key for a rerun
        settle(page)
        page.evaluate("window.sendLate()")
    assert started.value.suggested_filename == "tokenizer.json"


def test_a_download_that_cannot_be_made_gives_the_reason(page, app):
    pytest.importorskip("resvg_py")
    no_font_has = "\U00030000\U00031350"  # two very rare Chinese characters
    query = f'corpus=text&pasted={no_font_has}&options={{"base":"chars"}}&figure_format=png'
    visit(page, f"{app}/?{query}")
    press(page, "Save")
    settle(page)
    page.get_by_role("button", name="as PNG").first.click()
    expect(page.get_by_role("alert")).to_contain_text("can't be saved")
    expect(page.get_by_role("alert")).to_contain_text("font")


def test_after_a_click_on_a_control_the_keys_step_the_player(page, app):
    visit(page, f"{app}/?corpus=hug")
    page.get_by_role("radio", name="Unigram").click()
    settle(page)
    page.keyboard.press("ArrowRight")
    expect(slider(page)).to_have_value("1")
    expect(page.get_by_role("radio", name="Unigram")).to_be_checked()
    press(page, "More")
    page.get_by_text("Compare", exact=True).click()
    settle(page)
    expect(page.get_by_role("switch", name="Compare")).to_be_checked()
    press(page, "More")
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_link_and_the_saved_page_follow_the_player(new_page, app):
    page = new_page()
    visit(page, f"{app}/?corpus=hug")
    slider(page).fill("3")
    page.get_by_role("switch", name="Predict the next step").click()
    press(page, "Save")  # sooner than the player comes to rest
    run, sample = example("hug", "bpe")
    saved = download(page, "The replay, as a web page").decode()
    assert saved == replay_page(run, sample, step=3, predict=True)

    fresh = new_page()
    visit(fresh, page.url)
    expect(slider(fresh)).to_have_value("3")
    expect(fresh.locator(".tvp-asking")).to_be_visible()


def test_a_click_on_a_token_opens_why_at_that_step(page, app):
    visit(page, f"{app}/?corpus=hug&text=pug hugs")
    slider(page).fill("2")
    page.locator(".tvp-sample [data-indices]").last.click()
    page.wait_for_url(re.compile(r"/why\?(?=.*at=2)(?=.*pick=hugs)"))
    settle(page)
    page.go_back()
    check_step(page, example("hug", "bpe")[0], 2)


def test_a_long_paste_survives_a_restart_and_a_compare_link_keeps_its_step(page):
    text = ("Выдра плывёт к маяку, а смотритель зажигает лампу. " * 70)[:3200]
    with serving() as app:
        # A worker trains these two, so the page is drawn several times before the player is.
        visit(page, f'{app}/?corpus=raw&compare=true&options={{"pattern":"(?s).{{1,9}}"}}&step=17')
        expect(slider(page)).to_have_value("17")
        visit(page, f"{app}/?corpus=text")
        page.get_by_label("Text to train on").fill(text)
        press(page, "Train")
        settle(page)
        slider(page).fill("5")
        page.wait_for_url(re.compile("pasted_kept=.*step=5"))
        expect(page.get_by_text("too long for a link")).to_be_attached()
    run = tv.train(text, **from_text(text).options["bpe"])
    with serving(port=urlsplit(app).port):
        for reloads in (False, True):
            if reloads:
                page.reload()
            settle(page)
            expect(page.get_by_label("Text to train on")).to_have_value(text)
            check_step(page, run, 5)
            expect(page.get_by_role("alert")).to_have_count(0)

"""tv.explore in JupyterLab and in marimo: type into each kind, and read its state in Python."""

import re
import textwrap

import pytest

from benchmarks.notebook_servers import PATIENCE, jupyterlab, marimo, run_all, write_notebook

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

SET_UP = """
import time
import tokenviz as tv
from tokenviz.lessons import story
bpe, piece = (tv.train(story(), name, merges=40) for name in ("bpe", "wordpiece"))
both = {"BPE": bpe.tokenizer, "WordPiece": piece.tokenizer}
table = tv.compare_languages(both, languages=["eng", "spa", "rus"])
"""
THINGS = ["bpe.tokenizer", "both", "bpe", "[bpe, piece]", "table"]
# Outside a text box, each of these letters is one of JupyterLab's shortcuts.
TYPED = "add a box {}"
STATE = '"; ".join(f"{w.text}/{w.step}/{w.tokenizer.vocab_size}" for w in widgets)'
LIGHT_TEXT, DARK_TEXT = "rgb(237, 238, 240)", "rgb(28, 32, 36)"


def box_of(widget):
    return widget.locator("[data-pane=main] textarea")


def use_each_kind(page):
    """Returns what Python should then say of the widgets."""
    widgets = page.locator(".tv-explorer")
    expect(widgets).to_have_count(len(THINGS))
    for number, widget in enumerate(widgets.all()):
        box_of(widget).click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(TYPED.format(number))
        expect(
            widget.locator(".tv-token, .tv-chip").filter(has_text=str(number)).last
        ).to_be_visible()
        expect(widget.locator("[data-pane=main]")).to_have_attribute("aria-busy", "false")
        expect(box_of(widget)).to_have_value(TYPED.format(number))
        expect(box_of(widget)).to_be_focused()

    one, several, run, pair, table = widgets.all()
    one.locator(".tv-token").first.click()
    one.get_by_role("radio", name="Why not…?").click()
    expect(one.get_by_role("textbox", name="Or type it")).to_be_visible()
    one.get_by_role("button", name="Close").click()
    expect(one.locator("[data-pane=detail]")).to_be_hidden()

    several.locator("[data-owner='1'] [data-span], [data-owner='1'][data-span]").first.click()
    expect(several.locator("[data-pane=detail] .note").first).to_have_text("WordPiece")

    for replay, lane, name in ((run, "", "BPE"), (pair, ".tvp-lane:last-child", "WordPiece")):
        replay.get_by_role("slider", name="Training step").fill("12")
        replay.locator(f".tvp {lane} .tv-token").first.click()
        heading = replay.locator("[data-pane=detail] .note").first
        expect(heading).to_contain_text(f"{name} trained here, step 12")

    table.locator("svg [data-click]").nth(2).click()
    expect(table.get_by_label("Language", exact=True)).to_have_value("spa")
    states = ["None/296", r"None/\d+", "12/268", r"12/\d+", r"None/\d+"]
    return re.compile("; ".join(f"{TYPED.format(n)}/{state}" for n, state in enumerate(states)))


def test_in_jupyterlab(new_page, tmp_path):
    pytest.importorskip("jupyterlab")
    sources = [f"{SET_UP}widgets = [tv.explore(thing) for thing in ({', '.join(THINGS)})]"]
    sources += [f"widgets[{number}]" for number in range(len(THINGS))]
    write_notebook(tmp_path / "live.ipynb", [*sources, ""])
    # Tall, since JupyterLab draws only the cells that are in view.
    page = new_page(viewport={"width": 1100, "height": 6500})
    page.set_default_timeout(PATIENCE)

    def run(code):
        cell = page.locator(".jp-CodeCell").last
        cell.locator(".cm-content").fill(code)
        page.keyboard.press("ControlOrMeta+Enter")
        return cell.locator(".jp-OutputArea")

    with jupyterlab(tmp_path) as url_of:
        page.goto(url_of("live.ipynb"))
        run_all(page)
        state = use_each_kind(page)
        expect(run(f"print({STATE})")).to_contain_text(state)
        expect(page.locator(".jp-CodeCell")).to_have_count(len(sources) + 1)
        expect(page.locator(".tv-still:visible")).to_have_count(0)

        one, _, replay, *_ = page.locator(".tv-explorer").all()
        run("widgets[2].text = 'from Python'; widgets[2].step = 33")
        expect(box_of(replay)).to_have_value("from Python")
        expect(replay.locator(".tvp-sentence")).to_contain_text("Step 33")

        # Each answer is slow now, so keys are pressed while the last one is on its way.
        slow = "widgets[0].observe(lambda change: time.sleep(0.2), 'text'); 'observing'"
        expect(run(slow)).to_contain_text("observing")
        box_of(one).fill("")
        page.keyboard.type("slowly typed", delay=40)
        expect(one.locator(".tv-reading").first).to_have_text("slowly typed")
        expect(box_of(one)).to_have_value("slowly typed")
        expect(box_of(one)).to_be_focused()

        expect(box_of(one)).to_have_css("color", DARK_TEXT)
        page.emulate_media(color_scheme="dark")
        expect(box_of(one)).to_have_css("color", LIGHT_TEXT)

        box_of(one).focus()
        with page.expect_response(
            lambda response: response.request.method == "PUT" and "contents" in response.url
        ):
            page.keyboard.press("ControlOrMeta+s")
        # A copy gets a new kernel, which has none of the widgets.
        (tmp_path / "saved.ipynb").write_bytes((tmp_path / "live.ipynb").read_bytes())
        page.goto(url_of("saved.ipynb"))
        expect(page.locator(".tv-still:visible")).to_have_count(len(THINGS))
        expect(page.get_by_text("model not found").first).to_be_attached()
        expect(page.get_by_text("model not found").first).to_be_hidden()
        page.close()


def test_in_marimo(new_page, tmp_path):
    pytest.importorskip("marimo")
    names = [f"w{number}" for number in range(len(THINGS))]
    cells = [f"import marimo as mo{SET_UP}"]
    for name, thing in zip(names, THINGS, strict=True):
        cells.append(f"{name} = mo.ui.anywidget(tv.explore({thing}))\n{name}")
    cells += [
        f"widgets = [one.widget for one in ({', '.join(names)})]\nmo.plain_text({STATE})",
        "def _jump(_):\n    w2.step = 33\njump = mo.ui.button(label='Jump', on_click=_jump)\njump",
    ]
    source = "".join(f"@app.cell\ndef _():\n{textwrap.indent(cell, '    ')}\n\n" for cell in cells)
    notebook = tmp_path / "live.py"
    notebook.write_text(f"import marimo\napp = marimo.App(width='medium')\n\n{source}")
    page = new_page()
    page.set_default_timeout(PATIENCE)
    with marimo(notebook) as url:
        page.goto(url)
        # The cell that reads the widgets runs again by itself.
        expect(page.get_by_text(use_each_kind(page))).to_be_visible()
        page.get_by_role("button", name="Jump").click()
        expect(page.locator(".tvp-sentence").first).to_contain_text("Step 33")
        page.close()

"""The players of a real notebook: in JupyterLab, in nbconvert's HTML, and with no scripts."""

from pathlib import Path

import pytest

from benchmarks.notebook_servers import PATIENCE, jupyterlab, run_all

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")
nbconvert = pytest.importorskip("nbconvert")
expect = pytest.importorskip("playwright.sync_api").expect

LESSON = Path(__file__).parents[2] / "notebooks" / "02-bpe.ipynb"


@pytest.fixture(scope="module")
def executed():
    return nbclient.execute(nbformat.read(LESSON, 4), store_widget_state=False)


@pytest.fixture(scope="module")
def exported(executed, tmp_path_factory):
    exporter = nbconvert.HTMLExporter(require_js_url="", mathjax_url="")
    path = tmp_path_factory.mktemp("exported") / "lesson.html"
    path.write_text(exporter.from_notebook_node(executed)[0], encoding="utf-8")
    return path.as_uri()


def step_each_player(page):
    hug, story = page.locator(".tvp:visible").nth(0), page.locator(".tvp:visible").nth(1)
    hug.get_by_role("button", name="Next step").click()
    expect(hug.locator(".tvp-sentence")).to_contain_text("Step 2: u + n")
    page.keyboard.press("ArrowRight")
    expect(hug.locator(".tvp-sentence")).to_contain_text("Step 3: h + ug")

    expect(story.locator(".tvp-sentence")).to_contain_text("Step 1: h + e")
    story.get_by_role("button", name="Next step").click()
    page.keyboard.press("End")
    expect(story.get_by_role("slider", name="Training step")).to_have_value("250")
    expect(hug.get_by_role("slider", name="Training step")).to_have_value("3")
    expect(page.get_by_text("This is a still frame")).to_have_count(0)


def test_two_players_step_apart_in_exported_html(page, exported):
    page.goto(exported)
    step_each_player(page)


def test_with_scripts_off_a_real_frame_shows_and_a_solution_unfolds(new_page, exported):
    page = new_page(java_script_enabled=False)
    page.goto(exported)
    stills = page.locator("[data-tv-replay]")
    expect(stills).to_have_count(2)
    expect(stills.first.locator(".tv-sentence")).to_contain_text("Step 1: u + g")
    expect(stills.first.locator(".tvp-row").first).to_contain_text("20")
    expect(stills.last.locator(".tv-reading")).to_be_visible()
    expect(stills.last.locator(".tv-reading")).to_contain_text("The keeper was climbing")

    solution = page.locator("details", has_text="Show a solution").last
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_contain_text("def my_decoder")
    expect(solution.locator("pre")).to_be_visible()


def test_two_players_step_apart_in_jupyterlab_and_follow_its_theme(new_page, tmp_path):
    pytest.importorskip("jupyterlab")
    (tmp_path / LESSON.name).write_bytes(LESSON.read_bytes())
    # Tall, since JupyterLab draws only the cells that are in view.
    page = new_page(viewport={"width": 1366, "height": 9000})
    page.set_default_timeout(PATIENCE)
    with jupyterlab(tmp_path) as url_of:
        page.goto(url_of(LESSON.name))
        run_all(page)
        page.locator(".tv-outcome-untouched").nth(1).wait_for()
        page.locator(".tv-explorer .tvp").wait_for()
        step_each_player(page)

        # Outside a text box, "dd" is JupyterLab's shortcut for deleting the cell.
        page.keyboard.type("dd")
        page.locator(".tv-explorer").get_by_role("button", name="Tools").click()
        page.locator(".tv-explorer").get_by_placeholder("Find a token").press_sequentially("dd")
        expect(page.locator(".tvp:visible")).to_have_count(2)

        sentence = page.locator(".tvp-sentence").first
        expect(sentence).to_have_css("color", "rgb(28, 32, 36)")
        page.emulate_media(color_scheme="dark")
        expect(sentence).to_have_css("color", "rgb(237, 238, 240)", timeout=PATIENCE)
        page.close()


def test_jupyterlab_shows_untrusted_outputs_as_text_and_trusted_charts_in_its_theme(
    new_page, tmp_path
):
    pytest.importorskip("jupyterlab")
    sources = [
        'import tokenviz as tv; tokenizer = tv.train("low low lower", merges=2).tokenizer',
        'tokenizer.explain("lower")',
        'tv.compare_languages(tokenizer, languages=["eng", "spa"])',
        "from tokenviz import lessons, vectors; text = lessons.story()",
        'vectors.train_model(tv.train(text, merges=50)).nearest(" the")',
    ]
    notebook = nbformat.read(LESSON, 4)
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbclient.execute(notebook), tmp_path / "shared.ipynb")
    page = new_page(color_scheme="dark", viewport={"width": 1366, "height": 3000})
    page.set_default_timeout(PATIENCE)
    with jupyterlab(tmp_path) as url_of:
        page.goto(url_of("shared.ipynb"))
        page.get_by_text("“lower” becomes “low | e | r”.").wait_for()
        expect(page.locator(".tv-styled")).to_have_css("display", "none")

        run_all(page)
        page.locator(".tv-styled svg").first.wait_for()
        title = page.locator(".js-plotly-plot .xtitle").first
        expect(title).to_have_css("fill", "rgb(237, 238, 240)", timeout=PATIENCE)
        # JupyterLab's own rule for a table's cells would put each digit on a line of its own.
        expect(page.locator("td.tv-v-number").first).to_have_css("white-space", "nowrap")
        page.close()

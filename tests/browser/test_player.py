"""The player in Chromium, opened from a file. What it draws is checked against the engine."""

import math
import re

import pytest

import tokenviz as tv
from tests import toy_algorithm
from tests.replays import HOSTILE, example, mix
from tokenviz.training.events import Prune
from tokenviz.views import assets
from tokenviz.views.replay import (
    pair_page,
    player_css,
    player_js,
    replay_data,
    replay_fragment,
    replay_page,
    step_sentence,
)

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def show(new_page, tmp_path):
    def open_file(html, **settings):
        path = tmp_path / "replay.html"
        path.write_text(html, encoding="utf-8")
        page = new_page(**{"reduced_motion": "reduce", **settings})
        page.goto(path.as_uri())
        return page

    return open_file


def press(scope, name):
    scope.get_by_role("button", name=name).click()


def switch(scope, name):
    scope.get_by_role("switch", name=name).click()


def seek(scope, step):
    scope.get_by_role("slider", name="Training step").fill(str(step))


def step_of(scope):
    return int(scope.get_by_role("slider", name="Training step").input_value())


def texts(scope, selector):
    return scope.locator(selector).all_text_contents()


def sentence(scope):
    return scope.locator(".tvp-sentence").text_content()


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
def test_each_step_is_drawn_as_the_engine_has_it(show, algorithm):
    run, sample = example("fable", algorithm)
    page = show(replay_page(run, sample))
    steps = (run.steps, 0, run.steps // 2)
    for step in steps:
        seek(page, step)
        assert sentence(page) == step_sentence(run, step)
        assert texts(page, ".tv-line") == [sample]
        assert f"{run.vocab_sizes[step]:,} entries" in texts(page, ".tvp-vocabulary .tvp-aside")[0]
        shelf = texts(page, ".tvp-vocabulary .tv-label")
        assert bool(shelf) == (step > 0 or algorithm == "unigram")  # a long alphabet is left out
        assert set(shelf) <= {piece.label for piece in run.at(step).pieces}
    switch(page, "Chips")
    for step in steps:
        seek(page, step)
        encoding = run.at(step).encode(sample)
        assert texts(page, ".tvp-chips .tv-label") == encoding.labels
        assert texts(page, ".tvp-sample .tv-id") == list(map(str, encoding.ids))


def test_the_blackboard_the_ring_and_the_ties(show):
    run, sample = example("low", "bpe")
    page = show(replay_page(run, sample))
    press(page, "Next step")
    assert texts(page, ".tvp-word") == [
        "5 ×low</w>",
        "2 ×lower</w>",
        "6 ×newest</w>",
        "3 ×widest</w>",
    ]
    assert texts(page, ".tvp-blackboard .tvp-ring") == ["es"] * 2
    assert texts(page, ".tvp-sample .tvp-ring") == ["es"] * sample.count("es")
    assert texts(page, ".tvp-row")[:3] == ["e + s9merged", "s + t9tied", "t + </w>9tied"]
    assert texts(page, ".tvp-tag")[3] == ""


def test_buttons_keys_play_curve_find_and_vocabulary(show):
    run, sample = example("fable", "bpe")
    page = show(replay_page(run, sample))
    moves = [("ArrowRight", 1), ("Shift+ArrowRight", 11), ("ArrowLeft", 10), ("End", run.steps)]
    for key, step in [*moves, ("ArrowRight", run.steps), ("Home", 0)]:
        page.keyboard.press(key)
        assert step_of(page) == step
    for name, step in (
        ("Last step", run.steps),
        ("Previous step", run.steps - 1),
        ("First step", 0),
    ):
        press(page, name)
        assert step_of(page) == step

    plot = page.locator(".tvp-plot").bounding_box()
    page.mouse.move(plot["x"] + plot["width"] * 0.2, plot["y"] + 10)
    page.mouse.down()
    page.mouse.move(plot["x"] + plot["width"] * 0.8, plot["y"] + 10)
    assert step_of(page) == pytest.approx(run.steps * 0.8, abs=1)
    page.mouse.up()

    page.get_by_label("Speed").select_option("100")
    page.locator("h1").click()
    page.keyboard.press("Space")
    expect(page.locator(".tvp")).to_have_attribute("data-step", str(run.steps))
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    page.get_by_label("Speed").select_option("0.5")
    press(page, "Play")
    press(page, "Pause")
    assert step_of(page) < 5

    made = {run.pieces[place].label: step for place, step in run.made_at.items()}
    page.get_by_label("Find a token").press_sequentially(" keeper")
    page.keyboard.press("Home")  # typing: neither this nor the space is for the player
    assert step_of(page) < 5
    page.keyboard.press("Enter")
    assert step_of(page) == made["·keeper"]
    page.locator(".tvp-vocabulary .tv-chip", has_text=re.compile("^ing$")).click()
    assert step_of(page) == made["ing"]


def test_a_pruning_round_opens_up(show):
    run, sample = example("fable", "unigram")
    step, event = next((k, e) for k, e in enumerate(run.events, 1) if isinstance(e, Prune))
    page = show(replay_page(run, sample))
    seek(page, step)
    switch(page, "Piece by piece")
    for finding in list(event.removed)[:8]:
        drawn = [run.pieces[place].label for place in (finding.piece, *finding.replacement)]
        assert texts(page, ".tvp-sentence .tv-label") == drawn
        assert texts(page, ".tvp-row[data-mark=w] .tv-label") == drawn
        page.keyboard.press("ArrowRight")
    assert step_of(page) == step

    seek(page, 0)
    page.get_by_label("Find a token").fill(run.pieces[event.removed.pieces[-1]].label)
    page.keyboard.press("Enter")
    assert f"Step {step}: Piece {len(event.removed)} of {len(event.removed)}" in sentence(page)
    page.keyboard.press("ArrowRight")
    assert sentence(page) == step_sentence(run, step)


def test_predicting_hides_the_answer_and_accepts_a_tie(show):
    run, sample = example("low", "bpe")
    page = show(replay_page(run, sample))
    page.set_viewport_size({"width": 390, "height": 600})
    switch(page, "Predict the next step")
    assert texts(page, ".tvp-choice")[:2] == ["e + s", "e + w"]  # not the best two
    assert page.locator(".tvp-row, .tvp-sentence .tv-chip").count() == 0
    assert page.get_by_label("Find a token").is_disabled()
    assert "es" not in texts(page, ".tv-label")

    page.locator(".tvp-choice", has_text="s + t").click()
    assert sentence(page) == f"✓ Right · score 1 of 1 {step_sentence(run, 1)}"
    expect(page.locator(".tvp-verdict")).to_be_in_viewport()
    press(page, "Next step")
    # Step 1's sentence named its runners-up, and one of them wins step 2.
    assert step_of(page) == 1 and page.locator(".tvp-row, .tvp-sentence .tv-chip").count() == 0
    page.locator(".tvp-choice", has_text="l + o").click()
    assert sentence(page) == f"✗ Not that one · score 1 of 2 {step_sentence(run, 2)}"
    assert texts(page, ".tvp-row:has-text('your pick') .tvp-what") == ["l + o"]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")  # skips the question
    assert sentence(page) == step_sentence(run, 3)


def test_the_code_is_folded_away_and_then_follows_the_step(show, axe):
    page = show(replay_page(*example("hug", "bpe"), step=1))
    before = page.locator(".tvp").bounding_box()
    assert page.locator(".tvp-listing").is_hidden()
    switch(page, "Code")
    assert texts(page, ".tvp-marked .tvp-value:not(:empty)") == ["20", "one pair", "u + g"]
    page.keyboard.press("ArrowRight")
    assert texts(page, ".tvp-marked .tvp-value:not(:empty)") == ["16", "one pair", "u + n"]
    expect(page.locator(".tvp-marked").last).to_be_in_viewport()
    assert page.locator(".tvp").bounding_box() == before and axe(page, ".tvp") == []
    switch(page, "Predict the next step")
    assert page.locator(".tvp-marked").count() == 0


def test_a_new_algorithm_plays_and_its_piece_comes_and_goes(show, monkeypatch):
    toy_algorithm.register(monkeypatch)
    run = tv.train({"hug": 10, "pug": 5, "pun": 12, "bun": 4}, "forgetful", merges=3)
    page = show(replay_page(run, "pun hug"))
    for step in range(run.steps + 1):
        seek(page, step)
        assert sentence(page) == step_sentence(run, step)
        assert texts(page, ".tvp-vocabulary .tv-label") == [p.label for p in run.at(step).pieces]
    assert texts(page, ".tvp-candidates .tvp-tag") == ["forgotten"]
    assert not page.get_by_role("switch", name="Code").count()
    seek(page, 2)
    chip = page.locator(".tvp-vocabulary .tv-chip", has_text=re.compile("^pu$"))
    chip.hover()
    assert chip.get_attribute("title") == "made at step 1, removed at step 4"
    chip.click()
    assert step_of(page) == 4


def test_the_language_bars_follow_the_engine(show):
    run = mix()
    page = show(replay_page(run))
    for step in (1, 50, run.steps):
        seek(page, step)
        counts = [
            sum(len(run.at(step).encode(line)) for line in language.held_out.split("\n"))
            for language in run.languages
        ]
        assert texts(page, ".tvp-language .tvp-detail") == [f"{count:,}" for count in counts]
        assert texts(page, ".tvp-language .tvp-figure") == [f"{n / counts[0]:.2f}×" for n in counts]
        widths = [bar.bounding_box()["width"] for bar in page.locator(".tvp-language i").all()]
        assert widths == pytest.approx([widths[0] * n / counts[0] for n in counts], rel=0.01)
        assert run.events[step - 1].language in texts(page, ".tvp-served .tvp-name")


def test_superbpes_transition_is_on_the_timeline(show):
    run, sample = example("fable", "bpe", superbpe_after=100)
    page = show(replay_page(run, sample))
    press(page, "Merges may cross spaces")
    assert step_of(page) == run.transition and "SuperBPE's transition" in sentence(page)


def test_two_runs_side_by_side(show, axe):
    (a, sample), (b, _) = example("fable", "bpe"), example("fable", "bpe", base="chars")
    page = show(pair_page(a, b, sample, ("Bytes", "Characters"), step=19))
    page.keyboard.press("ArrowRight")
    step = 20
    for run, name in ((a, "Bytes"), (b, "Characters")):
        lane = page.get_by_role("group", name=name)
        switch(lane, "Chips")
        assert sentence(lane) == step_sentence(run, step)
        assert texts(lane, ".tvp-chips .tv-label") == run.at(step).encode(sample).labels
    shown = texts(page.get_by_role("group", name="Characters"), ".tvp-only .tv-label")
    ours, theirs = ({piece.label for piece in run.at(step).pieces} for run in (b, a))
    assert shown and set(shown) == ours - theirs
    assert axe(page, ".tvp") == []


def test_hostile_text_stays_text_and_a_run_of_no_steps_replays(show):
    run = tv.train(HOSTILE, merges=60, pre_tokenizer="none")
    page = show(replay_page(run, HOSTILE))
    page.keyboard.press("End")
    assert sentence(page) == step_sentence(run, run.steps)
    assert texts(page, ".tv-line") == [HOSTILE] and page.locator("img").count() == 0

    for empty in (
        tv.train("a", merges=5),
        tv.train("a", "unigram", prune="exact", pre_tokenizer="none"),
    ):
        page = show(replay_page(empty, ""))
        switch(page, "Predict the next step")
        page.keyboard.press("ArrowRight")
        assert empty.steps == 0 and sentence(page) == step_sentence(empty, 0)


def test_colouring_leaves_the_shaping_of_text_alone(show):
    run, _ = example("udhr", "bpe", merges=200)
    page = show(replay_page(run, "لكل شخص الحق في التعلم 2026\nशिक्षा का अधिकार\n👩‍👩‍👧"))
    widths = """lines => lines.map(line => {
        const width = () => {
            const range = document.createRange();
            range.selectNodeContents(line);
            return range.getBoundingClientRect().width;
        };
        for (const mark of line.querySelectorAll(".tv-mark")) mark.remove();
        const coloured = width();
        line.textContent = line.textContent;
        return coloured / width();
    })"""
    page.keyboard.press("End")
    assert page.locator(".tv-line").evaluate_all(widths) == pytest.approx([1] * 3, abs=0.01)


def test_a_notebook_holds_several_players_and_still_frames_without_scripts(show):
    (a, sample), (b, _) = example("hug", "bpe"), example("hug", "unigram")
    cells = [replay_fragment(a, sample), replay_fragment(a, sample), replay_fragment(b, step=2)]
    html = assets.page("Notebook", "".join(cells))
    page = show(html)
    players = page.locator(".tvp").all()
    press(players[1], "Next step")
    page.keyboard.press("ArrowRight")
    assert [step_of(player) for player in players] == [1, 3, 2]
    assert page.locator(".tvp-still").count() == 0

    still = show(html, java_script_enabled=False)
    assert texts(still, ".tv-sentence") == [*[step_sentence(a, 1)] * 2, step_sentence(b, 2)]
    assert texts(still, ".tv-line")[0] == sample


def mount_in(page, host_html, run, sample, options):
    """Mounts in the shadow root of `#host`. Every callback's arguments are added to `heard`."""
    page.clock.install()
    page.set_content(f'{host_html}<div id="host"></div>')
    page.evaluate(
        f"""async ([js, css, data]) => {{
            const {{ mount }} = await import(`data:text/javascript,${{encodeURIComponent(js)}}`);
            const root = document.querySelector("#host").attachShadow({{ mode: "open" }});
            root.append(Object.assign(document.createElement("style"), {{ textContent: css }}));
            window.heard = [];
            const note = (...values) => heard.push(values);
            window.player = mount(root, new TextEncoder().encode(data), {options});
        }}""",
        [player_js(), player_css(), replay_data(run, sample).decode()],
    )
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))


def test_the_step_the_piece_and_the_game_are_reported_and_restored(page):
    run, sample = example("fable", "unigram")
    step, event = [(k, e) for k, e in enumerate(run.events, 1) if isinstance(e, Prune)][1]
    first, second = event.removed.pieces[:2]
    mount_in(page, "", run, sample, f"{{ step: {step}, piece: {first}, onChange: note }}")

    def reported():
        page.clock.run_for(1000)
        return page.evaluate("heard.splice(0).flat()")

    assert "Piece 1 of" in sentence(page) and reported() == []
    press(page, "Next step")
    assert reported() == [{"step": step, "piece": second, "predict": False}]
    press(page, "Next step")
    page.evaluate(f"player.update({{ step: {step}, piece: {second}, predict: false }})")  # an echo
    assert "Piece 3 of" in sentence(page)
    page.evaluate(f"player.update({{ step: {step - 1}, piece: null, predict: true }})")
    assert page.locator(".tvp-choice").count() > 1 and reported() == []
    switch(page, "Predict the next step")
    assert reported() == [{"step": step - 1, "piece": None, "predict": False}]
    page.evaluate("player.update({ piece: 1e9 })")
    assert reported() == [{"step": step - 1, "piece": None, "predict": False}]


def test_a_saved_page_opens_on_a_piece_or_in_the_game(show):
    run, sample = example("hug", "unigram")
    page = show(replay_page(run, sample, step=1, predict=True))
    assert step_of(page) == 1
    chances = {
        run.pieces[index].label: f"{100 * math.exp(score):.3g}%"
        for index, score in run.scores_at(1).items()
    }
    shelf = [texts(page, f".tvp-vocabulary {part}") for part in (".tv-label", ".tvp-caption")]
    assert dict(zip(*shelf, strict=True)) == chances
    choices = [texts(page, f".tvp-choice {part}") for part in (".tv-label", ".tvp-clue")]
    assert choices[0] and all(chances[name] in clue for name, clue in zip(*choices, strict=True))

    kept = next(index for index, piece in enumerate(run.pieces) if piece.label == "h")
    page = show(replay_page(run, sample, piece=kept))
    assert step_of(page) == run.steps and sentence(page).startswith("h is never removed. Single")


def test_find_prefers_the_whole_word_and_always_tells_of_the_piece(show):
    run, sample = example("fable", "unigram")
    index_of = {piece.label: index for index, piece in enumerate(run.pieces)}
    page = show(replay_page(run, sample))
    for word in ("the", "keeper", "light", "an"):
        assert word in index_of
        page.get_by_label("Find a token").fill(word)
        page.keyboard.press("Enter")
        assert texts(page, ".tvp-sentence .tv-label")[0] == f"·{word}"
        assert step_of(page) == run.removed_at.get(index_of[f"·{word}"], run.steps)


def test_keys_return_to_the_player_after_a_click_on_a_hosts_control(page):
    controls = """<input id="text"><input id="slider" type="range"><input id="box" type="checkbox">
        <input id="radio" type="radio" name="r"><input id="other" type="radio" name="r">
        <input id="closed" role="combobox" aria-expanded="false">
        <input id="open" role="combobox" aria-expanded="true">"""
    mount_in(page, controls, *example("fable", "bpe"), '{ keys: "page" }')
    values = (
        "() => [...document.querySelectorAll('input')].map((input) => input.value + input.checked)"
    )
    for control in ("#slider", "#box", "#radio", "#closed"):
        page.locator(control).click()
        before, step = page.evaluate(values), step_of(page)
        page.keyboard.press("ArrowRight")
        assert step_of(page) == step + 1 and page.evaluate(values) == before
        page.locator(control).click()
        before = page.evaluate(values)
        page.keyboard.press("Space")
        assert page.evaluate(values) == before
        press(page, "Pause")

    step = step_of(page)
    for control, keys in [
        ("#text", ["Space", "ArrowRight"]),
        ("#open", ["ArrowRight"]),
        ("#closed", ["a", "Space", "ArrowRight"]),
        ("#text", ["Tab", "ArrowRight", "Tab", "Space"]),
    ]:
        page.locator(control).click()
        for key in keys:
            page.keyboard.press(key)
        assert step_of(page) == step and page.get_by_role("button", name="Play").is_visible()
    assert page.locator("#closed").input_value() == "a " and page.locator("#box").is_checked()


def test_the_mount_contract_in_a_shadow_root(page):
    run, sample = example("fable", "bpe")
    mount_in(page, "<input>", run, sample, '{ step: 5, keys: "page", onStep: note, onToken: note }')
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    page.locator("body > input").press("ArrowRight")
    assert (step_of(page), page.evaluate("heard")) == (8, [])
    page.clock.run_for(1000)
    page.locator(".tv-token", has_text="k").first.dispatch_event("click")
    start = sample.index(" keeper")
    spans = {"start": start, "end": start + 7, "tokenStart": start + 1, "tokenEnd": start + 2}
    assert page.evaluate("heard") == [[8], [" keeper", 8, {**spans, "lane": 0}]]

    page.evaluate("player.update({ step: 1e9, keys: false, compact: true })")
    page.locator(".tvp").press("ArrowLeft")
    page.clock.run_for(1000)
    assert step_of(page) == run.steps and len(page.evaluate("heard")) == 2
    assert page.locator(".tvp-vocabulary").is_hidden()
    page.evaluate("player.update({ autoplay: true })")
    page.clock.run_for(3000)
    assert 0 < step_of(page) < 20
    page.evaluate("player.destroy()")
    assert page.locator(".tvp").count() == 0


@pytest.mark.parametrize(
    ("key", "algorithm", "scheme"),
    [("fable", "wordpiece", "light"), ("fable", "unigram", "dark"), ("low", "bpe", "light")],
)
def test_it_fits_a_projector_and_a_phone_and_passes_axe(show, axe, key, algorithm, scheme):
    page = show(replay_page(*example(key, algorithm)), color_scheme=scheme)
    page.set_viewport_size({"width": 1366, "height": 644})  # leaves the player 1300 by 540
    overflow = "e => [e.scrollWidth - e.clientWidth, e.scrollHeight - e.clientHeight]"
    seek(page, 3)
    for part in (".tvp", ".tvp-candidates .tvp-body", ".tvp-sample .tvp-body"):
        assert page.locator(part).evaluate(overflow) == [0, 0], part
    assert page.locator(".tvp").bounding_box()["height"] <= 540
    assert axe(page, ".tvp") == []
    page.set_viewport_size({"width": 390, "height": 800})
    switch(page, "Predict the next step")
    assert page.locator("html").evaluate(overflow)[0] == 0
    assert axe(page, ".tvp") == []

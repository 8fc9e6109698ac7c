"""Saved figures: their formats, what they say, and that their text is shaped and fits."""

import subprocess
import sys
from functools import cache
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PIL import Image
from pypdf import PdfReader

import tokenviz as tv
from tokenviz.core.errors import InputError, LimitError, UnavailableError
from tokenviz.views.figures import output
from tokenviz.views.figures.reading import reading
from tokenviz.views.figures.sheet import Figure, Sheet
from tokenviz.views.figures.text import direction, fonts
from tokenviz.views.figures.text.estimates import estimated_ems
from tokenviz.views.figures.text.typesetter import Typesetter
from tokenviz.views.figures.training import usual_steps
from tokenviz.views.palette import colour_slot, theme_colours

HUG = {"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}
SCRIPTS = ["مرحبا", "क्षत्रिय", "हिन्दी", "น้ำที่", "你好", "Wávy"]


@cache
def hug(algorithm="bpe"):
    return tv.train(HUG, algorithm)


def words_in(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(" ".join(text.text for text in texts).split())


def pixels(png):
    return np.asarray(Image.open(BytesIO(png)).convert("L"), float)


def drawn(svg):
    """Grey pixels, with a margin of 20 at the left and the top."""
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-20 -20 400 140">'
    return pixels(resvg_py.svg_to_bytes(f"{start}{svg}</svg>", background="white"))


RESULTS = {
    "encoding": lambda: hug().tokenizer.encode("hugs <&> pun\n\tनमस्ते 🦦\0"),
    "tree": lambda: hug().tokenizer.explain("a hugs"),
    "lattice": lambda: hug("unigram").tokenizer.explain("hugs"),
    "searches": lambda: hug("wordpiece").tokenizer.explain("hugs"),
    "verdict": lambda: hug().tokenizer.why_not(["hu", "g"]),
    "merge": hug,
    "pruning": lambda: hug("unigram"),
    "bars": lambda: tv.compare_languages(hug().tokenizer, {"en": ["hug"], "हिन्दी": ["गले"]}),
    "heat map": lambda: tv.compare_languages(
        {"BPE": hug().tokenizer, "WordPiece": hug("wordpiece").tokenizer},
        {"en": ["hug", "pun"], "th": ["กอด", "ปัน"]},
    ),
}


@pytest.mark.parametrize(("name", "dark"), [(name, i % 2) for i, name in enumerate(RESULTS)])
def test_each_result_is_saved_in_each_format_with_nothing_in_its_margins(name, dark, tmp_path):
    result = RESULTS[name]()
    for ending in ("svg", "PDF", "png"):
        result.save_figure(tmp_path / f"a.{ending}", dark=bool(dark))
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    (page,) = PdfReader(tmp_path / "a.PDF").pages
    picture = Image.open(tmp_path / "a.png")
    assert picture.width == 2 * int(root.get("width")) == 2 * page.mediabox.width <= 2562
    assert picture.getpixel((0, 0)) == ((20, 21, 26) if dark else (255, 255, 255))
    is_ink = np.asarray(picture.convert("L")) != picture.convert("L").getpixel((0, 0))
    assert is_ink.sum() == is_ink[70:-70, 70:-70].sum() > 0


def test_an_encoding_has_the_labels_ids_and_colours_of_the_screen(tmp_path):
    encoding = hug().tokenizer.encode("hugs pun")
    encoding.save_figure(path := tmp_path / "a.svg")
    assert " ".join(f"{token.label} {token.id}" for token in encoding) in words_in(path)
    boxes = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}rect")
    slots = [colour_slot(token.piece) for token in encoding]
    fills = [theme_colours()[f"c{slot}"][0] for slot in slots]
    assert [box.get("fill") for box in boxes if box.get("stroke")] == fills


def test_a_long_text_wraps_and_says_what_is_left_out(tmp_path):
    hug().tokenizer.encode("你" * 200).save_figure(path := tmp_path / "a.svg")
    assert int(ElementTree.parse(path).getroot().get("width")) <= 1281
    assert "Only the first 300 of 600 tokens are shown." in words_in(path)


def test_a_step_shows_its_own_merge_and_counts(tmp_path):
    hug().save_figure(path := tmp_path / "a.svg", step=2)
    assert "BPE: step 2 of" in words_in(path)
    assert "u + n 16 merged h + ug 15" in words_in(path)
    assert "10 × h ug 5 × p ug 12 × p un" in words_in(path)


def test_an_animation_has_the_chosen_steps(tmp_path):
    hug().save_animation(tmp_path / "a.pdf", steps=[3, 0])
    pages = [page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages]
    assert len(pages) == 2 and "step 3 of" in pages[0] and "step 0 of" in pages[1]
    hug().save_animation(tmp_path / "a.gif", steps=range(3), seconds=0.5)
    gif = Image.open(tmp_path / "a.gif")
    assert (gif.n_frames, gif.info["duration"]) == (3, 500)
    colours = {colour for _, colour in gif.convert("RGB").getcolors()}
    assert colours >= {(255, 255, 255), (247, 247, 250)}  # the ground and the panels, exactly


def test_a_merge_tree_is_animated_from_its_letters_to_its_tokens(tmp_path):
    hug().tokenizer.explain("pun hug").save_animation(tmp_path / "a.pdf", word="pun")
    first, *merges, last = (page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    assert "starts as 3 symbols" in first and len(merges) == 2 and last != merges[-1]


@pytest.mark.parametrize("last", [0, 59, 60, 61, 50_000])
def test_the_default_steps_rise_from_the_first_to_the_last(last):
    steps = usual_steps(last)
    assert steps == sorted(set(steps)) and len(steps) == min(last + 1, 60)
    assert (steps[0], steps[-1]) == (0, last)


@pytest.mark.parametrize("text", SCRIPTS)
def test_shaped_outlines_match_another_library_and_fit_their_box(text):
    """resvg shapes an SVG's text with its own engine."""
    box, family = Typesetter().write(text, 60, "#000"), fonts.font_for(text[0], "sans").family
    ours = drawn(box.svg)
    theirs = drawn(f'<text y="63" font-size="60" font-family="{family}">{text}</text>')
    assert np.abs(ours - theirs).sum() < 0.1 * (255 - theirs).sum()
    columns = np.flatnonzero((ours < 128).any(axis=0)) - 20
    assert -3 <= columns[0] < 10 and box.width - 10 < columns[-1] <= box.width + 3


@pytest.mark.parametrize("text", ["مرحبا", "سلام"])
def test_arabic_letters_join_across_tokens(text):
    sheet = Sheet()
    tokens = tv.train(text, base="chars", merges=1, min_frequency=1).at(0).encode(text).tokens
    assert len(tokens) == len(text)
    split, whole = reading(sheet, text, tokens, 1000, 60), sheet.text(text, 60)
    assert split.width == pytest.approx(whole.width, rel=0.02)


def test_an_emoji_keeps_its_colours_in_a_pdf():
    pdf = output.figure_file(lambda sheet: Figure(sheet.text("👨‍👩‍👧"), ""), "pdf")
    assert len(PdfReader(BytesIO(pdf)).pages[0].images) == 1


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("car means CAR.", "car means RAC."),
        ("CAR MEANS car.", ".car SNAEM RAC"),
        ("he said IT IS 123, 456, OK.", "he said KO ,456 ,123 SI TI."),
        ("AB 1.5% CD", "DC 1.5% BA"),
    ],
)
def test_mixed_directions_are_ordered_as_unicode_says(text, shown):
    """As in Unicode's own examples, capitals stand for right-to-left letters."""
    hebrew = "".join("א" if character.isupper() else character for character in text)
    levels = direction.levels(hebrew, direction.starts_right_to_left(hebrew))
    assert "".join(direction.left_to_right(list(zip(levels, text, strict=True)))) == shown


@pytest.mark.parametrize("style", ["sans", "bold", "mono"])
def test_estimated_widths_agree_with_the_real_fonts_for_ascii(style):
    text = "".join(map(chr, range(32, 127)))
    measured = Typesetter().write(text, 1, "#000", style).width
    assert estimated_ems(text, style) == pytest.approx(measured, rel=0.01)


def test_a_missing_font_is_named(monkeypatch, tmp_path):
    found = fonts.font_for
    monkeypatch.setattr(fonts, "font_for", lambda c, style: None if c == "ก" else found(c, style))
    encoding = hug().tokenizer.encode("ก")
    with pytest.raises(UnavailableError, match=r"U\+0E01.*Install Noto Sans Thai"):
        encoding.save_figure(tmp_path / "a.png")
    with pytest.warns(output.MissingFontWarning, match="Noto Sans Thai"):
        encoding.save_figure(tmp_path / "a.svg")
    assert [path.name for path in tmp_path.iterdir()] == ["a.svg"]


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda: hug().save_figure("a.jpg"), "must end in .svg, .pdf or .png"),
        (lambda: hug().save_animation("a.svg"), "must end in .gif or .pdf"),
        (lambda: hug().save_figure("a.svg", step=99), "99"),
        (lambda: hug().save_animation("a.gif", steps=[]), "at least one step"),
        (lambda: hug().save_animation("a.gif", steps=5), "list or a range"),
        (lambda: hug().save_animation("a.gif", steps=[0] * 301), "300 steps"),
        (lambda: hug().save_animation("a.gif", seconds=0), "0.02 to 60"),
        (lambda: RESULTS["encoding"]().save_figure("a.svg", view="x"), "view"),
        (lambda: RESULTS["tree"]().save_figure("a.svg", word="pug"), "no word “pug”"),
        (lambda: RESULTS["tree"]().save_figure("a.svg", word=3), "must be a str"),
        (lambda: hug("wordpiece").at(0).explain("hug").save_animation("a.gif"), "Only BPE"),
        (lambda: hug().tokenizer.explain("").save_figure("a.svg"), "no split to draw"),
        (lambda: RESULTS["bars"]().save_figure("a.svg", metric="x"), "no metric"),
    ],
)
def test_a_mistake_is_explained_and_saves_nothing(save, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((InputError, LimitError), match=message):
        save()
    assert not list(tmp_path.iterdir())


def test_a_changed_language_table_is_refused(tmp_path):
    table = RESULTS["bars"]()
    table.loc[0, "tokens"] = 99
    with pytest.raises(InputError, match="has been changed"):
        table.save_figure(tmp_path / "a.svg")


@pytest.mark.slow
def test_without_the_extra_the_pages_offer_svg_alone():
    program = """
import sys
absent = "uharfbuzz resvg_py svg2pdf_py PIL pypdf fontTools pandas plotly streamlit"
sys.modules.update(dict.fromkeys(absent.split()))
from xml.etree import ElementTree
from tests.pages.visitor import Visitor
from tokenviz.pages.shared.blocks import Download
for page in ("train", "why", "tokenize"):
    visitor = Visitor(f"/{page}?corpus=hug&tokenizer=trained&text=hug سلام&figure_format=png")
    files = [d for d in visitor.blocks(Download) if d.file_name[-3:] in "svg png pdf gif"]
    print([ElementTree.fromstring(d.make()).tag[-3:] for d in files], "resvg-py" in visitor.text)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stderr, result.stdout) == ("", "['svg'] True\n" * 3)

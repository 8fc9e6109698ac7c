"""Every notebook, top to bottom, with its own solutions and a wrong answer for each."""

import re
from pathlib import Path

import pytest

import tokenviz as tv
from tests.notebooks.stripped import run_together, stripped
from tests.real import real, real_model
from tokenviz.core.errors import UnavailableError
from tokenviz.lessons.exercises import EXERCISES
from tokenviz.vectors import load_minilm
from tokenviz.views.assets import fragment
from tokenviz.views.tokens import chips_html

nbformat = pytest.importorskip("nbformat")
nbclient = pytest.importorskip("nbclient")

FOLDER = Path(__file__).parents[2] / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

# A likely slip in each solution, as (what it says, what a student might write).
SLIPS = {
    "characters_per_token": ("len(text)", "len(text.encode())"),
    "survives": (".ids) == text", ".ids).split() == text.split()"),
    "replacements": ("len(word) - len(merge(word, pair))", "count_pairs({word: 1})[pair]"),
    "my_trainer": ("key=pairs.get", "key=lambda pair: (pairs[pair], pair)"),
    "my_decoder": (', errors="replace"', ""),
    "join_pieces": ("piece[2:]", 'piece.lstrip("#")'),
    "fewest_pieces": ("fewest[len(word)]", "len(longest_match(word, vocabulary))"),
    "count_splits": ("sum(", "max("),
    "total_probability": ("sum(", "max("),
    "needs_its_space": (" and len(tokenizer.encode(word)) > 1", ""),
    "merge_ranks": ("merge.rank", "merge.joined.id"),
    "premium": ("len(tokenizer.encode(reference))", "len(reference)"),
    "sampling_shares": ("size**alpha", "size * alpha"),
    "smallest_size": ("<= budget", "< budget"),
    "unused_share": ("set(", "list("),
    "cosine": (" * np.linalg.norm(b)", ""),
    "translate_ids": (
        "target.encode(source.decode(ids)).ids",
        "[new for old in ids for new in target.encode(source.decode([old])).ids]",
    ),
    "mean_pool": ("mask.sum()", "len(mask)"),
    "precision_at": ("/ k", "/ len(relevant)"),
    "is_safe_prompt": ("(prompt + continuation)", "(prompt)"),
    "heal": ("token.startswith(removed)", "removed in token"),
}
USES_NOTHING_REAL = ("02-bpe", "04-unigram")

# Any attempt to download, even one that a library would shrug off, fails the notebook.
NO_DOWNLOADS = """
import socket
attempts = []
def refuse(*arguments, **keywords):
    attempts.append(arguments)
    raise AssertionError("A notebook asked the network")
socket.getaddrinfo = refuse
"""


def exercises(notebook):
    """(name, the stub's cell, the folded solution with the stub's check after it)"""
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if "exercise" in cell.metadata.get("tags", ()):
            solution = re.search(r"(?s)<details>.*```python\n(.*)```", following.source)[1]
            name = re.match(r"def (\w+)", cell.source)[1]
            yield name, cell, f"{solution}\n{cell.source.splitlines()[-1]}"


def run(path, folder, more=()):
    """Run it, and then these cells. Returns the notebook, and what each of them gave."""
    notebook = nbformat.read(path, 4)
    added = [nbformat.v4.new_code_cell(source) for source in (*more, "assert not attempts")]
    notebook.cells = [nbformat.v4.new_code_cell(NO_DOWNLOADS), *notebook.cells, *added]
    nbclient.execute(notebook, cwd=folder, timeout=300)
    assert printed(notebook, "stderr") == ""
    assert_readable_without_styles(notebook)
    # A widget shows an error on its screen, and doesn't raise it.
    models = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"]
    openings = [one["state"]["_opening"] for one in models.values() if "_opening" in one["state"]]
    assert openings and not any('class="problem"' in one["drawing"]["html"] for one in openings)
    return notebook, [result(cell) for cell in added[:-1]]


def assert_readable_without_styles(notebook):
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            html = output.get("data", {}).get("text/html", "")
            assert run_together(html) == [], cell.source


def result(cell):
    return cell.outputs[-1].data["text/plain"]


def printed(notebook, stream="stdout"):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return "".join(output.text for output in outputs if output.get("name") == stream)


@pytest.mark.slow
@each_notebook
def test_offline_it_runs_and_its_exercises_tell_right_from_wrong(path, tmp_path, monkeypatch):
    for name in ("HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    answers = []
    for name, _, solution in exercises(nbformat.read(path, 4)):
        assert SLIPS[name][0] in solution
        answers += [solution, solution.replace(*SLIPS[name])]

    notebook, outcomes = run(path, tmp_path, answers)

    assert ("Left out: " in printed(notebook)) == (path.stem not in USES_NOTHING_REAL)
    for (name, stub, _), right, wrong in zip(
        exercises(notebook), outcomes[::2], outcomes[1::2], strict=True
    ):
        assert result(stub).startswith("Your turn."), name
        assert right.startswith("✓ Right."), f"{name}: {right}"
        assert wrong.startswith("✗ Not yet."), f"{name}: {wrong}"


@pytest.fixture(scope="module")
def real_models():
    for name in ("gpt2", "roberta", "bert", "t5", "xlm-r"):
        real(name)
    try:
        load_minilm()
    except UnavailableError as error:
        pytest.skip(str(error))


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", [p for p in NOTEBOOKS if p.stem not in USES_NOTHING_REAL], ids=lambda path: path.stem
)
def test_with_real_models_it_runs_and_leaves_nothing_out(path, real_models, tmp_path):
    if path.stem == "10-effects":
        real_model("gpt2")
    notebook, _ = run(path, tmp_path)
    assert "Left out" not in printed(notebook)


@each_notebook
def test_it_is_small_and_has_a_lessons_parts(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert re.match(r"# \d+\. .+\?\n", notebook.cells[0].source)
    assert "you will" in notebook.cells[0].source
    assert re.search(r"About \d+ minutes", notebook.cells[0].source)
    assert any("tv.explore(" in cell.source for cell in notebook.cells)
    assert 2 <= len(list(exercises(notebook))) <= 3


def test_the_index_and_the_links_follow_the_course():
    names = [path.name for path in NOTEBOOKS]
    link = re.compile(r"\(([\w-]+\.ipynb)\)")
    assert len(names) == 10
    assert link.findall((FOLDER / "README.md").read_text("utf-8")) == names
    assert link.findall("".join(path.read_text("utf-8") for path in NOTEBOOKS)) == names[1:]


def test_every_exercise_is_set_once():
    names = [name for path in NOTEBOOKS for name, _, _ in exercises(nbformat.read(path, 4))]
    assert sorted(names) == sorted([*EXERCISES, "my_trainer", "my_decoder"])


def test_tokens_that_touch_without_styles_are_noticed():
    encoding = tv.train("un", merges=1).tokenizer.encode("un!")
    chips = chips_html(encoding.tokens)
    assert run_together(chips)
    assert not run_together(fragment(chips))
    assert stripped(fragment(chips)).text_content() == "un (256) | ! (0)"


@each_notebook
def test_the_set_up_cell_says_how_to_install_where_a_traceback_shows_it(path):
    lines = nbformat.read(path, 4).cells[1].source.splitlines()
    at = lines.index("import tokenviz as tv")
    assert re.search(r"%pip install \S+\.whl.*%pip install git\+", lines[at - 2])
    assert "unrelated project" in lines[at - 1]

"""What a build does to its folder, and the workflow that publishes it."""

import json
import re
from pathlib import Path

import pytest

from tokenviz.core.errors import InputError
from tokenviz.site.builder import build as builder

THEIRS = {
    ".git/HEAD": "ref: refs/heads/gh-pages",
    "CNAME": "tokens.example.edu",
    "handouts/week1.pdf": "%PDF",
    "why/worksheet.html": "<p>Why?</p>",
    "data/corpus.txt": "hug pug",
    "assets-logos/school.svg": "<svg/>",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def small_site(assets, data=None, also_listed=()):
    """With no `data`, it has the layout that the first release wrote."""
    listed = {"version": assets, "files": ["./", "./why/", "credits.html", f"{assets}/main.js"]}
    listed["files"] += also_listed
    files = dict.fromkeys(("index.html", "why/index.html", "credits.html"), assets)
    files[f"{assets}/main.js"] = ""
    if data:
        listed["data"] = [f"{data}/tokenizer.json"]
        files[f"{data}/tokenizer.json"] = "{}"
    else:
        names = ("tokenizers/0/tokenizer.json", "udhr/udhr_eng.xml", "examples/code.txt")
        files |= {f"{assets}/{name}": "" for name in names}
    return files | {"service_worker.js": f"const BUILD = {json.dumps(listed)};\n// The rest."}


@pytest.fixture
def build(monkeypatch):
    def build(out, files):
        monkeypatch.setattr(builder, "_write_site", lambda site, _: write(site, files))
        builder.build(out)

    return build


@pytest.mark.parametrize("earlier", [{}, small_site("assets-1"), small_site("assets-1", "data/1")])
def test_a_build_removes_only_what_an_earlier_build_wrote(build, tmp_path, earlier):
    write(tmp_path, THEIRS | earlier)
    build(tmp_path, new := small_site("assets-2", "data/2"))
    assert read(tmp_path) == THEIRS | new
    assert not (tmp_path / "assets-1").exists() and not (tmp_path / "data/1").exists()


def test_a_build_keeps_a_file_among_the_old_scripts_and_any_outside_its_folder(build, tmp_path):
    theirs = {"site/assets-1/logo.svg": "<svg/>", "site/data/1/notes.txt": "", "marks.csv": "A,B"}
    write(tmp_path, theirs)
    write(tmp_path / "site", small_site("assets-1", "data/1", also_listed=["../marks.csv"]))
    build(tmp_path / "site", small_site("assets-2", "data/2"))
    assert read(tmp_path).items() >= theirs.items()


@pytest.mark.parametrize("name", ["service_worker.js", "index.html", "why", "data"])
def test_a_build_never_replaces_someone_elses_file(build, tmp_path, name):
    write(tmp_path, {name: "mine"})
    for out in (tmp_path, tmp_path / name):
        with pytest.raises(InputError, match=rf"{name}, which no earlier build wrote"):
            build(out, small_site("assets-2", "data/2"))
    assert read(tmp_path) == {name: "mine"}


def test_a_push_publishes_the_tokenizers_that_the_teacher_chose():
    project = Path(__file__).parents[2]
    workflow = (project / ".github/workflows/pages.yml").read_text()
    # A push has no `inputs`. Only a repository variable has the same value in every run.
    kind, name = re.search(r"ARGS: \$\{\{ (\w+)\.(\w+) }}", workflow).groups()
    assert kind == "vars"
    assert f"`{name}`" in (project / "docs/teaching.md").read_text(encoding="utf-8")

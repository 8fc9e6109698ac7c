"""A save replaces only what an earlier save of the same kind wrote."""

import pytest
import tokenizers

import tokenviz as tv
from tokenviz.core.errors import InputError

RUN = tv.train("the otter ate the trout", merges=3)
WHY = RUN.tokenizer.explain("the")
SAVES = [
    ("run.json", RUN.save),
    ("tokenizer.json", RUN.tokenizer.save),
    ("replay.html", RUN.save_html),
    ("why.html", WHY.save_html),
    ("step.svg", RUN.save_figure),
    ("why.svg", WHY.save_figure),
    ("tokens.svg", RUN.tokenizer.encode("the").save_figure),
    ("tree.gif", WHY.save_animation),
]
OTHER_PEOPLES = [
    "the otter ate the trout",
    '<!doctype html>\n<p class="tv guide">My own handout</p>',
    '{"notes": "mine", "run": {"format": "tokenviz-run"}}',
    tokenizers.Tokenizer(tokenizers.models.BPE()).to_str(pretty=True),
]


@pytest.mark.parametrize(("name", "save"), SAVES, ids=[name for name, _ in SAVES])
def test_a_save_replaces_its_own_file_and_no_other(name, save, tmp_path):
    path = tmp_path / name
    for text in OTHER_PEOPLES:
        path.write_text(text)
        with pytest.raises(InputError, match="already exists and is not"):
            save(path)
        assert path.read_text() == text
    path.write_text("")
    save(path)
    first = path.stat().st_ino
    save(path)
    assert path.stat().st_ino != first
